//! Follows a strategy against every defence, and writes its moves in the order of a check.

use foregone_core::{Budget, Stop};
use foregone_draughts::Form;
use foregone_draughts_tables::Material;
use foregone_draughts_values::Tiers;
use foregone_proof::certificate::{Aim, Lemma, MOST_POSITIONS, put_number};
use rustc_hash::FxHashSet;

use super::Sink;

/// A test of a position.
pub(super) type Test<'a, F> = &'a dyn Fn(&<F as foregone_core::Game>::Position) -> bool;
/// A lemma, and the positions that it leaves to later ones.
pub(super) type Written<F> = Result<(Lemma, Vec<<F as foregone_core::Game>::Position>), Stop>;
type WriteOne<'a, F> =
    &'a mut dyn FnMut(Vec<<F as foregone_core::Game>::Position>, Test<F>) -> Written<F>;

/// A position in which a strategy has several moves.
pub(super) struct Choice<'a, F: Form> {
    pub(super) aim: Aim,
    pub(super) position: &'a F::Position,
    pub(super) moves: &'a [F::Move],
    /// Whether a line ends at a position, and whether the lemma has that already.
    pub(super) ends: Test<'a, F>,
    pub(super) is_seen: Test<'a, F>,
}

pub(super) trait Strategy<F: Form> {
    /// Whether it still has its moves from a position that it has led to.
    fn knows(&self, _aim: Aim, _position: &F::Position) -> Result<bool, Stop> {
        Ok(true)
    }

    /// A move that keeps to the aim. Winning moves never go round in a circle.
    fn choose(&mut self, choice: &Choice<F>) -> Result<usize, Stop>;
}

pub(super) struct Writer<'a, F> {
    pub(super) form: &'a F,
    pub(super) tiers: &'a Tiers,
    pub(super) aim: Aim,
    pub(super) budget: &'a Budget,
    pub(super) most_positions: u64,
}

impl<'a, F: Form> Writer<'a, F> {
    pub(super) fn new(form: &'a F, tiers: &'a Tiers, aim: Aim, budget: &'a Budget) -> Self {
        /// A check in the same memory has room for lemmas of this many bytes a position.
        const BYTES: u64 = 300;
        Self {
            form,
            tiers,
            aim,
            budget,
            most_positions: MOST_POSITIONS.min(budget.memory / BYTES).max(2),
        }
    }

    /// Has lemmas written for some positions, and then for all that those leave. Some positions are
    /// shown by lemmas that will follow them all.
    pub(super) fn all(
        &self,
        mut left: Vec<F::Position>,
        is_shown: Test<F>,
        sink: Sink,
        write: WriteOne<F>,
    ) -> Result<(), Stop> {
        // Only a defence may lean on an earlier lemma, or on one that is still owed.
        let mut held = FxHashSet::default();
        while !left.is_empty() {
            held.extend(left.iter().filter(|_| !self.aim.must_win).cloned());
            let (lemma, later) = write(left, &|it| is_shown(it) || held.contains(it))?;
            sink(lemma)?;
            left = later;
        }
        Ok(())
    }

    fn is_in_tables(&self, position: &F::Position) -> bool {
        self.tiers.has(Material(F::counts(position)).with_turn(F::to_move(position)))
    }

    /// A lemma for at least the first of some positions, and for as many more as it has room for.
    pub(super) fn lemma(
        &self,
        strategy: &mut dyn Strategy<F>,
        mut claims: Vec<F::Position>,
        is_shown: Test<F>,
    ) -> Written<F> {
        let (Self { form, aim, .. }, mut later) =
            (self, claims.split_off(claims.len().min(self.most_positions as usize / 2)));
        let (own, mut tasks) = (
            FxHashSet::from_iter(claims.iter().cloned()),
            Vec::from_iter(claims.iter().rev().cloned()),
        );
        let (mut seen, mut tables, mut cites, mut choices) =
            (FxHashSet::default(), FxHashSet::default(), Vec::new(), Vec::new());
        let mut positions = 0_u64;
        while let Some(position) = tasks.pop() {
            if self.is_in_tables(&position) {
                tables.insert((F::counts(&position), F::to_move(&position)));
                continue;
            }
            let mut moves =
                if seen.contains(&position) { Vec::new() } else { form.moves(&position)? };
            if moves.is_empty() {
                continue;
            }
            seen.insert(position.clone());
            let is_full = positions + claims.len() as u64 >= self.most_positions;
            if !own.contains(&position)
                && (is_shown(&position) || is_full || !strategy.knows(*aim, &position)?)
            {
                cites.push(form.unpack(&position));
                later.extend(Some(position).filter(|it| !is_shown(it)));
                continue;
            }
            F::put_in_order(&mut moves);
            if F::to_move(&position) == aim.side && moves.len() > 1 {
                let ends: Test<F> =
                    &|it| self.is_in_tables(it) || (is_shown(it) && !own.contains(it));
                let choice = Choice {
                    aim: *aim,
                    position: &position,
                    moves: &moves,
                    ends,
                    is_seen: &|it| seen.contains(it),
                };
                let at = strategy.choose(&choice)?;
                put_number(&mut choices, at as u64);
                moves = vec![moves.swap_remove(at)];
            }
            positions += 1;
            if F::heap_bytes(1) > 0 || positions.is_multiple_of(1024) {
                self.budget.check()?;
                self.budget.note("writing the proof", positions);
            }
            tasks.extend(moves.iter().rev().map(|it| form.play(&position, it)));
        }
        let (claims, tables) =
            (claims.iter().map(|it| form.unpack(it)).collect(), tables.into_iter().collect());
        let mut owed = FxHashSet::default();
        later.retain(|it| owed.insert(it.clone()));
        Ok((Lemma { aim: *aim, positions, claims, cites, tables, choices }, later))
    }
}
