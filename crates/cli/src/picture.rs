//! Saves a picture as SVG or PNG.

use std::path::PathBuf;

use foregone::{Error, Picture};
use resvg::{tiny_skia, usvg};

use crate::files::{save, unwritable};

/// Pixels for each unit of the drawing, and the most along a side.
const PNG_SCALE: f32 = 2.0;
const MOST_PIXELS: f32 = 5000.0;

/// A file to draw in, whose ending has been checked.
#[derive(Clone)]
pub(crate) struct PictureFile {
    path: PathBuf,
    is_png: bool,
}

impl PictureFile {
    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let path = PathBuf::from(text);
        match path.extension().map(std::ffi::OsStr::to_ascii_lowercase) {
            Some(ending) if ending == "svg" || ending == "png" => {
                Ok(Self { is_png: ending == "png", path })
            }
            _ => Err("the name must end in .svg or .png".to_owned()),
        }
    }

    pub(crate) fn save(&self, picture: &Picture) -> Result<(), Error> {
        match self.is_png {
            true => {
                save(&self.path, png(picture).map_err(|reason| unwritable(&self.path, reason))?)
            }
            false => save(&self.path, picture.svg()),
        }
    }
}

fn png(picture: &Picture) -> Result<Vec<u8>, Box<dyn std::error::Error>> {
    // The font is built in, so that a machine with none still draws the text.
    let mut options = usvg::Options::default();
    options.fontdb_mut().load_font_data(dejavu::sans::regular().to_vec());
    let tree = usvg::Tree::from_str(picture.svg(), &options)?;
    let size = tree.size();
    let scale = PNG_SCALE.min(MOST_PIXELS / size.width().max(size.height()));
    let [width, height] = [size.width(), size.height()].map(|side| (side * scale).ceil() as u32);
    let mut pixels = tiny_skia::Pixmap::new(width, height).ok_or("the picture is empty")?;
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    Ok(pixels.encode_png()?)
}
