//! Finds the FEN in a link to an analysis board.

use percent_encoding::percent_decode_str;

/// Games that sites name anywhere in a path, without their dashes.
const VARIANTS: [&str; 14] = [
    "antichess",
    "atomic",
    "bughouse",
    "chess960",
    "crazyhouse",
    "duck",
    "fogofwar",
    "giveaway",
    "horde",
    "kingofthehill",
    "racingkings",
    "suicide",
    "threecheck",
    "3check",
];

pub(super) fn is_link(word: &str) -> bool {
    let host = word.split('/').next().unwrap_or_default();
    word.contains("://")
        || [".org", ".com", ".net", ".info", ".ovh"].iter().any(|it| host.ends_with(it))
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

/// Each name that a link gives its game: in a `variant` parameter, or in its path.
pub(super) fn variants_in(link: &str) -> Vec<String> {
    let mut parts = link.split(['?', '&', '#']);
    let path = percent_decode_str(parts.next().unwrap_or_default()).decode_utf8_lossy();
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
    let steps = || path.split('/');
    let is_parent = |step: &&str| step.starts_with("tablebase.lichess.") || *step == "variants";
    let named = steps().skip_while(|step| !is_parent(step)).nth(1).filter(is_name);
    let known = steps().find(|step| VARIANTS.contains(&&*step.to_lowercase().replace('-', "")));
    let on_page = in_path().filter(is_name).filter(|_| path.contains("lichess"));
    [stated, on_page, named, known].into_iter().flatten().map(str::to_owned).collect()
}
