//! Saves a picture as SVG or PNG.

use std::path::{Path, PathBuf};

use foregone::{Error, ErrorKind, Picture};
use resvg::{tiny_skia, usvg};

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
        let bytes = if self.is_png { png(picture) } else { Ok(picture.svg().as_bytes().to_vec()) };
        save(&self.path, bytes)
    }
}

/// Writes a file, unless its contents could not be made.
pub(crate) fn save(
    path: &Path,
    bytes: Result<Vec<u8>, Box<dyn std::error::Error>>,
) -> Result<(), Error> {
    bytes.and_then(|bytes| Ok(std::fs::write(path, bytes)?)).map_err(|reason| {
        Error::new(ErrorKind::File, format!("cannot write {}: {reason}", path.display()))
    })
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
