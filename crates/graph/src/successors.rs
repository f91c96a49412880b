//! Graphs that give several arcs on a line: `a: b c`, `a -> b, c` and `a -> b -> c`.

use foregone_core::Budget;
use foregone_formats::{Graph, Numbers, ReadError, Span, dictionary, dot, number, uncommented};
use foregone_markov::read::NamedArcs;
use rustc_hash::FxHashSet;

use crate::lists;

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
pub(crate) fn read<'a>(
    text: &'a str,
    is_two_way: bool,
    budget: &'a Budget,
) -> Result<Option<NamedArcs>, ReadError> {
    let all = || Span::whole(text).lines().filter(|line| !bare(*line).text.is_empty());
    let is_sound = |line| uncommented(line).is_some() || stages(line).is_some();
    if dot::is_dot(text) || dictionary::find(text).is_some() || !all().all(is_sound) {
        return Ok(None);
    }
    let mut graph = Graph::new(text, Numbers::Nothing, budget);
    // A line that starts like a comment is a row if its first name is met elsewhere.
    let words =
        all().flat_map(|line| line.words(|it| it.is_whitespace() || ",;:".contains(it)).skip(1));
    let is_marked = |&word: &Span| uncommented(word).is_some_and(|rest| !rest.text.is_empty());
    let marked: FxHashSet<_> = words.filter(is_marked).map(Span::name).collect();
    let is_row = |line: &Span| {
        uncommented(*line).is_none()
            || stages(*line).is_some_and(|row| marked.contains(&row[0].name()))
    };
    let rows = || all().filter(is_row).filter_map(|line| Some((line, stages(line)?)));
    let (mut tails, mut has_commas, mut has_colons) = (FxHashSet::default(), false, true);
    for (line, row) in rows() {
        has_commas |= row.iter().any(|stage| stage.text.contains(','));
        has_colons &= !line.text.contains(['>', '→']);
        graph.spend(if tails.insert(row[0].name()) { 2 * size_of::<Span>() } else { 0 })?;
    }
    let is_name = |part: Span| {
        tails.contains(&part.name())
            || ((has_commas || !has_colons) && !part.text.contains([',', ';']))
    };
    let names = |stage| lists::split(stage, is_name).into_iter().map(bare).collect::<Vec<_>>();
    let are_numbered = tails.iter().all(|tail| number::is_number(Span::whole(tail)));
    let is_weight =
        |last: Span| number::is_number(last) && (last.text.contains(['.', '/']) || !are_numbered);
    let is_single = |(_, row): (_, Vec<Span<'a>>)| match (row.len(), &names(row[1])[..]) {
        (2, [_]) => true,
        (2, [_, last]) => is_weight(*last),
        _ => false,
    };
    if tails.is_empty() || (!has_colons && rows().all(is_single)) {
        return Ok(None);
    }
    for (line, row) in rows() {
        let mut before = vec![graph.vertex(row[0])?];
        for &stage in &row[1..] {
            let heads = names(stage).into_iter().map(|name| graph.vertex(name));
            let heads: Vec<_> = heads.collect::<Result<_, _>>()?;
            if before.len() > 1 && heads.len() > 1 {
                return Ok(None);
            }
            for &tail in &before {
                heads
                    .iter()
                    .try_for_each(|&head| graph.link([tail, head], None, stage, is_two_way))?;
            }
            before = heads;
        }
        graph.ledger.used(line);
    }
    // A comment that could be a row is left for the ledger to name.
    let is_plain = |&line: &Span| {
        uncommented(line).is_some_and(|it| it.text.starts_with(' ') || stages(it).is_none())
    };
    all().filter(is_plain).for_each(|line| graph.ledger.used(line));
    let (edges, (names, ledger)) = (std::mem::take(&mut graph.edges), graph.close());
    Ok(Some(NamedArcs { names, edges, notices: ledger.close() }))
}
