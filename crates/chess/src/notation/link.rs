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
