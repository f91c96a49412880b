//! Writes down the strategies that prove a value, from what an oracle knows.

use std::collections::BTreeMap;

use foregone_core::{Names, Notation, Outcome, Stop};
use foregone_proof::{Goal, Proof};
use foregone_tablebase::Cited;
use rustc_hash::FxHashSet;

use crate::Analysis;

/// More would not fit the largest text that is read.
const MOST_BYTES: usize = 240 << 20;
/// Past this, a position that is in a table is proved by that table alone.
const MOST_BYTES_WITHIN_TABLES: usize = 8 << 20;

/// Opens the tables at which a proof may end. It is told whether they may hold the root itself.
type Cite<'a, P> = &'a dyn Fn(bool) -> Result<Box<dyn Cited<P>>, Stop>;

type Ends<'a, P> = &'a mut dyn FnMut(&P) -> Result<bool, Stop>;

impl<G: Notation> Analysis<'_, G> {
    /// A proof of the value of `root`.
    pub fn prove(
        &mut self,
        root: &G::Position,
        names: &Names,
        cite: Cite<G::Position>,
    ) -> Result<Proof, Stop> {
        let known = self.settle(root)?;
        let mut attempt = |may_hold_root: bool, bytes_left: usize| {
            let mut cited = cite(may_hold_root)?;
            let value = ["loss", "draw", "win"][(known.least.sign() as i8 + 1) as usize];
            let mut proof = Proof::new(names.full.clone(), self.game.write_position(root), value);
            let mut writer = Writer { analysis: &mut *self, cited: &mut *cited, bytes_left };
            for goal in Goal::for_value(value).unwrap_or_default() {
                *proof.moves_mut(goal) = writer.policy(root, goal)?;
            }
            (proof.tables, proof.file) = (cited.names(), names.file.as_deref().map(str::to_owned));
            Ok::<_, Stop>(proof)
        };
        if cite(true)?.outcome(root, false)?.is_none() {
            return attempt(false, MOST_BYTES);
        }
        foregone_core::in_limits(attempt(false, MOST_BYTES_WITHIN_TABLES))?
            .map_or_else(|| attempt(true, MOST_BYTES), Ok)
    }
}

struct Writer<'a, 'b, G: Notation> {
    analysis: &'a mut Analysis<'b, G>,
    cited: &'a mut dyn Cited<G::Position>,
    bytes_left: usize,
}

impl<G: Notation> Writer<'_, '_, G> {
    fn policy(&mut self, root: &G::Position, goal: Goal) -> Result<BTreeMap<String, String>, Stop> {
        let (game, mut policy) = (self.analysis.game, BTreeMap::new());
        let mut seen = [FxHashSet::default(), FxHashSet::default()];
        let mut waiting = std::collections::VecDeque::from([(root.clone(), goal.is_mover)]);
        seen[usize::from(goal.is_mover)].insert(root.clone());
        while let Some((position, is_own)) = waiting.pop_front() {
            self.analysis.query.budget.check()?;
            let mut moves = game.moves(&position)?;
            if moves.is_empty() || self.cited.outcome(&position, true)?.is_some() {
                continue;
            } else if is_own {
                let ends = &mut |it: &_| Ok(self.cited.outcome(it, false)?.is_some());
                let is_seen = &|it: &_, is_own: bool| seen[usize::from(is_own)].contains(it);
                let at =
                    self.analysis.proof_move(&position, &moves, goal.must_win, ends, is_seen)?;
                let (key, name) = (
                    game.write_position(&position),
                    game.write_moves(&position, &moves).swap_remove(at),
                );
                let too_large = || Stop::undecided("the proof would be too large for a file");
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
}

impl<G: Notation> Analysis<'_, G> {
    /// A move that wins or holds, and adds as little as it can to a proof. A winning one also lowers
    /// the bound on the plies, so that no line can return.
    ///
    /// It is told whether a line `ends` at a position, and whether the proof has one already, with
    /// the prover to move or not.
    pub fn proof_move(
        &mut self,
        position: &G::Position,
        moves: &[G::Move],
        must_win: bool,
        ends: Ends<G::Position>,
        is_seen: &dyn Fn(&G::Position, bool) -> bool,
    ) -> Result<usize, Stop> {
        let (game, mut sound) = (self.game, Vec::new());
        let floor = if must_win { Outcome::ANY_WIN } else { Outcome::Draw };
        for (at, child) in moves.iter().map(|chosen| game.play(position, chosen)).enumerate() {
            let least = self.known(&child)?.for_parent().least;
            sound.extend((least >= floor).then_some((at, least, child)));
        }
        let fastest = sound.iter().map(|it| it.1).max().filter(|_| must_win);
        let (known, mut best) = (self.known(position)?, None);
        let needs_progress = must_win && known.is_unmeasured();
        for (at, least, child) in sound {
            if ends(&child)? {
                return Ok(at);
            } else if needs_progress || fastest.is_some_and(|fastest| least < fastest) {
                continue;
            } else if is_seen(&child, false) {
                return Ok(at);
            }
            let mut new = 0;
            for reply in game.moves(&child)?.iter().map(|it| game.play(&child, it)) {
                new += usize::from(!is_seen(&reply, true) && !ends(&reply)?);
            }
            best = best.into_iter().chain([(new, at)]).min();
        }
        match best {
            Some((_, at)) => Ok(at),
            None if needs_progress => {
                self.sound_move(position, moves, known)?.ok_or(Stop::OutOfTime)
            }
            None => self.best_move(position, moves, floor)?.ok_or(Stop::OutOfTime),
        }
    }
}
