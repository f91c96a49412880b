//! Finds the FEN in a link to an analysis board.

use percent_encoding::percent_decode_str;

pub(super) fn is_link(word: &str) -> bool {
    let host = word.split('/').next().unwrap_or_default();
    word.contains("://") || [".org", ".com", ".net", ".info"].iter().any(|it| host.ends_with(it))
}

/// The link's `fen` parameter, or else the end of its path.
pub(super) fn fen_in(link: &str) -> Option<String> {
    let decode = |part: &str| percent_decode_str(part).decode_utf8_lossy().replace('+', " ");
    let mut parts = link.split(['?', '&', '#']);
    let path = parts.next()?;
    if let Some(fen) = parts.find_map(|it| it.strip_prefix("fen=")) {
        return Some(decode(fen));
    }
    let path = decode(path);
    let path = path.trim_end_matches('/');
    let (before_board, _) = path.rmatch_indices('/').nth(7)?;
    Some(path[before_board + 1..].to_owned())
}

/// The link's `variant` parameter, or else what stands between lichess's page and the board.
pub(super) fn variant_in(link: &str) -> Option<String> {
    let mut parts = link.split(['?', '&', '#']);
    let path = percent_decode_str(parts.next()?).decode_utf8_lossy();
    let in_path = || {
        let (_, rest) = path.split_once("/analysis/").or(path.split_once("/editor/"))?;
        let mut steps = rest.trim_end_matches('/').split('/');
        // A board has eight steps, and a crazyhouse board one more.
        steps.next().filter(|_| steps.count() != 7)
    };
    let is_name = |name: &&str| {
        name.starts_with(char::is_alphabetic) && name.len() > 3 && !name.contains(' ')
    };
    let stated = parts.find_map(|it| it.strip_prefix("variant="));
    stated
        .or_else(|| in_path().filter(is_name).filter(|_| path.contains("lichess")))
        .map(str::to_owned)
}
