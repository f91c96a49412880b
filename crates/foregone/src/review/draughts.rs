//! Draughts in PDN.

use std::cmp::Ordering;

use foregone_core::{InputError, Notation};
use foregone_draughts::pdn::{self, Record, Replay};
use foregone_draughts::{Form, Position, Rules, Sparse};
use foregone_formats::Span;

use super::recorded::{Played, Recorded, bare, score};

/// A game with this many legal moves under other rules than the rest of its file has those rules.
const CONVINCING_PLIES: usize = 12;
/// So has a problem with this many pieces off the board of the rest.
const CONVINCING_PIECES: usize = 3;

/// Plays a record under the `given` rules, or else its own, or else the `usual` ones of its file.
pub(super) fn replay(
    record: &Record,
    given: Option<Rules>,
    usual: Rules,
) -> Result<Replay, InputError> {
    let stated = if given.is_none() { record.stated_rules()? } else { None };
    let mut replay =
        record.fault.clone().map_or_else(|| record.replay(stated.unwrap_or(usual)), Err);
    let is_sound = |replay: &Result<Replay, _>| replay.as_ref().is_ok_and(|it| it.fault.is_none());
    let is_convincing = |other: &Replay| {
        let indices = other.start.pieces().iter().map(|it| other.rules.board.index(it.0));
        let outside = indices.filter(|&index| index >= usual.board.squares()).count();
        other.plies.len() >= CONVINCING_PLIES
            || (record.setup().is_some() && outside >= CONVINCING_PIECES)
    };
    if let Some(stated) = stated.filter(|_| !is_sound(&replay) && record.fault.is_none()) {
        replay = record.replay_as_usual(stated).map_or(replay, Ok);
    }
    if !is_sound(&replay) && stated.or(given).is_none() && record.fault.is_none() {
        let other = record.replay(pdn::infer_rules(&[record]));
        if is_sound(&other) && other.as_ref().is_ok_and(is_convincing) {
            replay = other;
        }
    }
    replay.and_then(|replay| replay.fault.clone().map_or(Ok(replay), Err))
}

pub(super) fn played(record: &Record, replay: &Replay) -> Played<Position> {
    Played {
        start: replay.start.clone(),
        plies: replay.plies.iter().map(|it| (it.name.clone(), it.after.clone())).collect(),
        is_set_up: record.setup().is_some(),
        has_turn: replay.has_turn,
        recorded: record
            .result_for(replay.start.to_move(), &replay.rules)
            .filter(|_| replay.has_turn),
        mate: None,
    }
}

impl Recorded for Sparse {
    fn pieces(position: &Position) -> usize {
        position.pieces().len()
    }

    fn write_problem(
        &self,
        title: &str,
        start: &Position,
        value: Ordering,
        line: &[String],
    ) -> String {
        let (rules, fen) = (*self.rules(), self.write_position(start));
        let tags = [("Event", title), ("Result", score(value, start.to_move() == rules.first))];
        let tags = tags.map(|(name, value)| (Span::whole(name), Span::whole(value))).to_vec();
        let (plies, inferred, fault) = Default::default();
        let replay = Replay { rules, start: start.clone(), has_turn: true, plies, inferred, fault };
        Record::of_position(Span::whole(&fen), tags).annotated(&replay, &bare(line))
    }
}
