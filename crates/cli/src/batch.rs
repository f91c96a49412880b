//! Solves a file of positions, one to a line, with one line of output for each.

use foregone::{Error, ErrorKind, Game, Position, Report, Solution, Text};

use crate::output::{Exit, Output};

/// A line that cannot be used is reported, and the rest go on. A fault in the tables stops all.
pub(crate) fn solve(
    game: &Game,
    file: &Text,
    mut answer: impl FnMut(Position) -> Result<Solution, Error>,
    output: &Output,
) -> Result<Exit, Error> {
    let (mut has_bad_line, mut has_unknown, mut is_empty) = (false, false, true);
    let has_scores = has_scores(game, file);
    if has_scores {
        output.notify(&["the second column was taken as scores, and ignored".to_owned()]);
    }
    for (number, line) in (1..).zip(file.content().lines()) {
        if holds_no_position(line, is_empty) {
            continue;
        }
        is_empty = false;
        let line = before_score(line).filter(|_| has_scores).unwrap_or(line);
        match game.position(line).and_then(&mut answer) {
            Ok(solution) => {
                has_unknown |= !solution.is_decided();
                output.line(&solution, || summary(&solution))?;
            }
            Err(error) if error.kind() == ErrorKind::Input => {
                has_bad_line = true;
                output.fail(&error.in_file(file.name(), number));
            }
            Err(error) => return Err(error),
        }
    }
    match (is_empty, has_bad_line, has_unknown) {
        (true, ..) => {
            let error = Error::new(ErrorKind::Input, "there is no position to solve");
            Err(error.with_fix("put one position on each line").in_file(file.name(), 1))
        }
        (_, true, _) => Ok(Exit::BadInput),
        (_, _, true) => Ok(Exit::Undecided),
        _ => Ok(Exit::Answered),
    }
}

/// The columns played, if a line has those and then a small number.
fn before_score(line: &str) -> Option<&str> {
    let (columns, score) = line.trim().split_once([' ', '\t', ',', ';'])?;
    (columns.bytes().all(|it| it.is_ascii_digit()) && score.trim().parse::<i8>().is_ok())
        .then_some(columns)
}

/// Whether the file is a Connect Four test set. The game refuses such a line by itself.
fn has_scores(game: &Game, file: &Text) -> bool {
    let lines = || file.content().lines().filter(|line| !holds_no_position(line, true));
    let needs_split = |line: &str| {
        game.position(line).is_err()
            && before_score(line).is_some_and(|it| game.position(it).is_ok())
    };
    !game.name().starts_with("geography:")
        && lines().skip(1).all(|line| before_score(line).is_some())
        && lines().any(needs_split)
}

/// Whether a line is blank, a comment, or the heading of a spreadsheet's column.
fn holds_no_position(line: &str, may_be_heading: bool) -> bool {
    let bare = line.trim_matches(|it: char| it.is_whitespace() || "\u{feff}\",;".contains(it));
    let is_heading =
        || ["fen", "position", "positions", "sep="].iter().any(|it| bare.eq_ignore_ascii_case(it));
    bare.is_empty()
        || bare.starts_with(['#', '%'])
        || bare.starts_with("```")
        || (may_be_heading && is_heading())
}

fn summary(solution: &Solution) -> String {
    let reason = solution.reason.as_ref().filter(|_| !solution.is_decided());
    let reason = reason.map(|reason| format!(" ({reason})")).unwrap_or_default();
    let estimate = solution.assessment_sentence().map(|it| format!(" {it}")).unwrap_or_default();
    format!("{}\t{}{reason}{estimate}", solution.position, solution.sentence())
}
