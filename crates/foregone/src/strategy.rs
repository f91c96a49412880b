//! Writes down the strategies that prove a value, from what an oracle knows.

use std::collections::BTreeMap;

use foregone_core::{Halt, Outcome};
use foregone_proof::{Goal, Proof};
use rustc_hash::FxHashSet;

use crate::family::{Cited, Family, Names, Shortfall, Stop};
use crate::proving::is_decided;
use crate::solver::{Reader, for_parent};

/// More would not fit the largest text that is read.
const MOST_BYTES: usize = 240 << 20;
/// Past this, a position that is in a table is proved by that table alone.
const MOST_BYTES_WITHIN_TABLES: usize = 8 << 20;

/// A proof of the value of `root`.
pub(crate) fn write<F: Family>(
    reader: &mut Reader<F>,
    root: &F::Position,
    names: &Names,
) -> Result<Proof, Stop> {
    if !is_decided(reader.known(root)?) {
        reader.finish(root, |reader| Ok(is_decided(reader.known(root)?)))?;
    }
    reader.restart_clock();
    let (game, sign) = (reader.game, reader.known(root)?[0].sign());
    let is_stored = game.citable(root, true, &reader.options)?.outcome(root, false)?.is_some();
    let mut attempt = |may_hold_root: bool, most_bytes: usize| {
        let mut cited = game.citable(root, may_hold_root, &reader.options)?;
        let value = ["loss", "draw", "win"][(sign as i8 + 1) as usize];
        let mut proof = Proof::new(names.full.clone(), game.write_position(root), value);
        let mut writer =
            Writer { reader: &mut *reader, cited: &mut *cited, bytes_left: most_bytes };
        for goal in Goal::for_value(value).unwrap_or_default() {
            *proof.moves_mut(goal) = writer.policy(root, goal)?;
        }
        (proof.tables, proof.file) = (cited.names(), names.file.as_deref().map(str::to_owned));
        Ok(proof)
    };
    match is_stored {
        true => attempt(false, MOST_BYTES_WITHIN_TABLES).or_else(|stop: Stop| {
            stop.shortfall().map_err(Stop::from).and_then(|_| attempt(true, MOST_BYTES))
        }),
        false => attempt(false, MOST_BYTES),
    }
}

struct Writer<'a, 'b, F: Family> {
    reader: &'a mut Reader<'b, F>,
    cited: &'a mut dyn Cited<F::Position>,
    bytes_left: usize,
}

impl<F: Family> Writer<'_, '_, F> {
    fn policy(&mut self, root: &F::Position, goal: Goal) -> Result<BTreeMap<String, String>, Stop> {
        let (game, mut policy) = (self.reader.game, BTreeMap::new());
        let mut seen = [FxHashSet::default(), FxHashSet::default()];
        let mut waiting = std::collections::VecDeque::from([(root.clone(), goal.is_mover)]);
        seen[usize::from(goal.is_mover)].insert(root.clone());
        while let Some((position, is_own)) = waiting.pop_front() {
            self.reader.budget.check()?;
            let mut moves = game.moves(&position).map_err(Halt::from)?;
            if moves.is_empty() || self.cited.outcome(&position, true)?.is_some() {
                continue;
            } else if is_own {
                let at = self.choose(&position, &moves, goal, &seen)?;
                let (key, name) = (
                    game.write_position(&position),
                    game.write_moves(&position, &moves).swap_remove(at),
                );
                let too_large =
                    || Stop::Undecided(Shortfall::new("the proof would be too large for a file"));
                self.bytes_left = self
                    .bytes_left
                    .checked_sub(key.len() + name.len() + 12)
                    .ok_or_else(too_large)?;
                policy.insert(key, name);
                moves = vec![moves.swap_remove(at)];
            }
            let children = moves.iter().map(|chosen| game.play(&position, chosen));
            waiting.extend(
                children
                    .filter(|child| seen[usize::from(!is_own)].insert(child.clone()))
                    .map(|child| (child, !is_own)),
            );
        }
        Ok(policy)
    }

    /// A move that keeps to the goal, and adds as little as it can to the proof. A winning one
    /// also lowers the bound on the plies, so that no line can return.
    fn choose(
        &mut self,
        position: &F::Position,
        moves: &[F::Move],
        goal: Goal,
        seen: &[FxHashSet<F::Position>; 2],
    ) -> Result<usize, Stop> {
        let game = self.reader.game;
        let floor = if goal.must_win { Outcome::ANY_WIN } else { Outcome::Draw };
        let mut sound = Vec::new();
        for (at, child) in moves.iter().map(|chosen| game.play(position, chosen)).enumerate() {
            let [least, _] = for_parent(self.reader.known(&child)?);
            sound.extend((least >= floor).then_some((at, least, child)));
        }
        let fastest = sound.iter().map(|it| it.1).max().filter(|_| goal.must_win);
        let mut best = None;
        for (at, least, child) in sound {
            let is_free =
                |this: &mut Self, position: &F::Position, is_own: bool| -> Result<bool, Stop> {
                    Ok(seen[usize::from(is_own)].contains(position)
                        || this.cited.outcome(position, false)?.is_some())
                };
            if self.cited.outcome(&child, false)?.is_some() {
                return Ok(at);
            } else if fastest.is_some_and(|fastest| least < fastest) {
                continue;
            } else if is_free(self, &child, false)? {
                return Ok(at);
            }
            let mut new = 0;
            for reply in game.moves(&child).map_err(Halt::from)? {
                new += usize::from(!is_free(self, &game.play(&child, &reply), true)?);
            }
            best = best.into_iter().chain([(new, at)]).min();
        }
        match best {
            Some((_, at)) => Ok(at),
            None => Ok(self.reader.best_move(position, moves, floor)?.ok_or(Halt::OutOfTime)?),
        }
    }
}
