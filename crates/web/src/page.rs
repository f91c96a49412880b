//! The page's files, which are part of the binary.

use axum::Router;
use axum::http::header;
use axum::routing::get;

macro_rules! embedded {
    ($($name:literal),* $(,)?) => { [$(($name, include_str!(concat!("../page/", $name)))),*] };
}

const FILES: &[(&str, &str)] = &embedded![
    "address.js",
    "api.js",
    "board/badges.js",
    "board/board.css",
    "board/board.js",
    "board/drawing.js",
    "board/entry.js",
    "board/geometry.js",
    "board/gestures.js",
    "board/viewport.js",
    "dom.js",
    "icon.svg",
    "index.html",
    "main.js",
    "parts/activity.js",
    "parts/analysis.js",
    "parts/desk.js",
    "parts/files.js",
    "parts/line.js",
    "parts/picker.js",
    "parts/room.js",
    "parts/settings.js",
    "parts/setup.js",
    "parts/tables.js",
    "style.css",
    "views/explore.js",
    "views/play.js",
    "views/reduction.js",
    "views/review.js",
    "views/views.css",
    "views/walks.js",
    "words.js",
];

pub(crate) fn routes() -> Router {
    FILES.iter().fold(Router::new(), |routes, &(name, text)| {
        let (path, kind) = match name.rsplit('.').next() {
            Some("html") => ("", "text/html; charset=utf-8"),
            Some("css") => (name, "text/css; charset=utf-8"),
            Some("svg") => (name, "image/svg+xml"),
            _ => (name, "text/javascript; charset=utf-8"),
        };
        routes.route(&format!("/{path}"), get(async move || ([(header::CONTENT_TYPE, kind)], text)))
    })
}
