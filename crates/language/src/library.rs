//! The rules files that are bundled. Each is `games/NAME.toml`.

use foregone_core::Arrange;
use include_dir::{Dir, include_dir};

static GAMES: Dir = include_dir!("$CARGO_MANIFEST_DIR/games");

/// Each game's name and its file, in order.
pub fn games() -> Vec<(&'static str, &'static str)> {
    let mut games = Vec::from_iter(
        GAMES.files().filter_map(|it| it.path().file_stem()?.to_str().zip(it.contents_utf8())),
    );
    games.arrange();
    games
}

/// A file's title, and the line on the game that its first comment gives.
pub fn heading(file: &str) -> [&str; 2] {
    let after = |lead: &str| file.lines().find_map(|it| it.strip_prefix(lead)).unwrap_or_default();
    [after("title = ").trim_matches('"'), after("# ")]
}

/// The name and the file of a game, in any case.
pub fn find(name: &str) -> Option<(&'static str, &'static str)> {
    games().into_iter().find(|it| it.0.eq_ignore_ascii_case(name.trim()))
}
