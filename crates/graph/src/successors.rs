//! Graphs that give several arcs on a line: `a: b c`, `a -> b, c` and `a -> b -> c`.

use foregone_formats::edges::Graph;
use foregone_formats::{Span, dot, number};

use crate::{Digraph, Link, lists};

fn bare(name: Span<'_>) -> Span<'_> {
    name.trim_by(|it| it.is_whitespace() || "{}[](),;'\u{feff}".contains(it))
}

/// The parts of a line between its arrows, or before and after its colon.
fn stages(line: Span<'_>) -> Option<Vec<Span<'_>>> {
    let mark = ["->", "→", "=>", ":"].into_iter().find(|mark| line.text.contains(mark))?;
    let cuts = line.text.match_indices(mark).map(|found| found.0).chain([line.text.len()]);
    let mut start = 0;
    let stage = |end: usize| bare(line.part(std::mem::replace(&mut start, end + mark.len())..end));
    let stages: Vec<_> = cuts.map(stage).collect();
    let is_sound = match mark {
        ":" => stages.len() == 2 && !stages[0].text.contains([',', '{', '\t', ';']),
        _ => !line.text.contains("<-") && !line.text.contains("-->"),
    };
    (is_sound && !stages[0].text.is_empty()).then_some(stages)
}

/// None unless every line has such a form, and a list of single edges would misread it.
pub(crate) fn read<'a>(text: &'a str, is_two_way: bool) -> Option<Digraph> {
    let is_kept =
        |line: &Span| !bare(*line).text.is_empty() && !bare(*line).text.starts_with(['#', '%']);
    let lines = || Span::whole(text).split('\n').filter(is_kept);
    let rows: Vec<_> = lines().map(stages).collect::<Option<_>>().filter(|_| !dot::is_dot(text))?;
    let tails: rustc_hash::FxHashSet<_> = rows.iter().map(|row| row[0].unquoted()).collect();
    let has_commas = rows.iter().flatten().any(|stage| stage.text.contains(','));
    let has_colons = lines().all(|line| !line.text.contains(['>', '→']));
    let is_name = |part: Span| {
        tails.contains(&part.unquoted())
            || ((has_commas || !has_colons) && !part.text.contains([',', ';']))
    };
    let names = |stage| lists::split(stage, is_name).into_iter().map(bare).collect::<Vec<_>>();
    let is_weight = |last: Span| {
        number::is_number(last)
            && (last.text.contains(['.', '/']) || !rows.iter().all(|row| number::is_number(row[0])))
    };
    let is_single = |row: &Vec<Span<'a>>| match (row.len(), &names(row[1])[..]) {
        (2, [_]) => true,
        (2, [_, last]) => is_weight(*last),
        _ => false,
    };
    if rows.is_empty() || (!has_colons && rows.iter().all(is_single)) {
        return None;
    }
    let (mut graph, mut links) = (Graph::default(), Vec::new());
    for row in &rows {
        let mut before = vec![graph.vertex(row[0])];
        for &stage in &row[1..] {
            let heads: Vec<_> = names(stage).into_iter().map(|name| graph.vertex(name)).collect();
            if before.len() > 1 && heads.len() > 1 {
                return None;
            }
            let from = |&tail: &u32| {
                heads.iter().map(move |&head| Link { ends: [tail, head], is_two_way })
            };
            links.extend(before.iter().flat_map(from));
            before = heads;
        }
    }
    Some(Digraph::new(graph.vertices.into_iter().map(|vertex| vertex.0).collect(), links))
}
