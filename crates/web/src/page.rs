//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;
use include_dir::{Dir, include_dir};

static PAGE: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/page");

pub(crate) fn routes() -> Router {
    with_folder(Router::new(), &PAGE)
}

fn with_folder(routes: Router, folder: &'static Dir<'_>) -> Router {
    folder.files().fold(folder.dirs().fold(routes, with_folder), |routes, file| {
        let (name, bytes) = (file.path().to_string_lossy(), file.contents());
        let (path, kind) = match name.rsplit_once('.') {
            Some(("index", "html")) => ("", "text/html; charset=utf-8"),
            Some((_, "css")) => (&*name, "text/css; charset=utf-8"),
            Some((_, "svg")) => (&*name, "image/svg+xml"),
            // Only the type checker reads `types.js`.
            Some((stem, "js")) if stem != "types" => (&*name, "text/javascript; charset=utf-8"),
            _ => return routes,
        };
        let reply = async move || ([(header::CONTENT_TYPE, kind)], bytes);
        routes.route(&format!("/{path}"), get(reply))
    })
}
