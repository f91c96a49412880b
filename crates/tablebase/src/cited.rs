//! The tables at which a proof's lines end.

use foregone_core::{Arrange, Budget, Error, ErrorKind, Options, Outcome, Stop, excerpt};
use rustc_hash::FxHashSet;

use crate::{Folder, Reader, Scheme};

/// Which tables a proof may end at.
#[derive(Clone, Copy)]
pub enum Citations<'a, P> {
    /// Those on disk that are smaller than a position's own, or with `true` no larger.
    Below(&'a P, bool),
    /// Those with some names. Any that are missing are built.
    Named(&'a [String]),
}

/// Some tables, and which of them a proof has relied on.
pub trait Cited<P>: Send {
    /// The outcome of a position, if one of the tables has it.
    fn outcome(&mut self, _: &P, _is_relied_on: bool) -> Result<Option<Outcome>, Stop> {
        Ok(None)
    }

    /// The names of those that were relied on.
    fn names(&self) -> Vec<String> {
        Vec::new()
    }

    /// Rechecks them, and all below them.
    fn recheck(&self, _: &Options, _: &Budget) -> Result<(), Stop> {
        Ok(())
    }
}

/// For a game with no tables.
impl<P> Cited<P> for () {}

struct Used<S: Scheme>(Reader<S>, FxHashSet<S::Slice>);

impl<S: Scheme> Folder<S> {
    /// Builds those of some tables that are missing, with all below them, if that is allowed.
    pub fn supply(
        &self,
        slices: &[S::Slice],
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let missing: Vec<_> =
            slices.iter().filter(|&&it| !self.has(it)).map(|&it| self.material(it)).collect();
        if !options.may_build() && !missing.is_empty() {
            let names = slices.iter().filter(|&&it| !self.has(it)).map(|&it| self.name(it));
            let last = names.last().unwrap_or_default();
            let cause = format!("the proof relies on tables that are not on disk, such as {last}");
            return Err(Error::new(ErrorKind::File, cause)
                .with_fix("allow tables to be built")
                .into());
        }
        self.build(&self.plan_from(&missing), budget).map(drop)
    }

    /// Some tables, and all below them.
    pub fn with_all_below(&self, mut seen: FxHashSet<S::Slice>) -> Vec<S::Slice> {
        let (mut slices, mut next) = (Vec::from_iter(seen.iter().copied()), 0);
        while let Some(&slice) = slices.get(next) {
            slices.extend(self.children(slice).into_iter().filter(|&it| seen.insert(it)));
            next += 1;
        }
        slices
    }

    /// Checks every value of those, which are built if need be.
    pub fn recheck(
        &self,
        slices: FxHashSet<S::Slice>,
        options: &Options,
        budget: &Budget,
    ) -> Result<(), Stop> {
        let slices = self.with_all_below(slices);
        self.supply(&slices, options, budget)?;
        self.verify(&slices, budget)
    }

    /// Opens tables for a proof.
    pub fn cite(
        &self,
        which: Citations<S::Position>,
        options: &Options,
        budget: &Budget,
    ) -> Result<Box<dyn Cited<S::Position>>, Stop> {
        let called = |name: &String| {
            self.slice_called(name).filter(|_| self.is_exact() && S::MOST_PIECES > 0).ok_or_else(
                || {
                    let cause = format!(
                        "the proof relies on `{}`, which is no table of its game",
                        excerpt(name)
                    );
                    Error::new(ErrorKind::Input, cause)
                },
            )
        };
        let slices: Vec<_> = match which {
            Citations::Below(root, may_hold_root) => {
                // A position that no table holds, such as one that may castle, is above those of its size.
                let own = self.slice_of(root);
                let is_above = self.has(own) && self.address(&self.index(own), root).is_none();
                let limit = self.pieces_in(own) + u32::from(may_hold_root || is_above);
                let is_below = |&it: &_| self.pieces_in(it) < limit && S::MOST_PIECES > 0;
                self.list()?.into_iter().filter(|it| self.is_exact() && is_below(it)).collect()
            }
            Citations::Named(names) => names.iter().map(called).collect::<Result<_, _>>()?,
        };
        self.supply(&slices, options, budget)?;
        Ok(Box::new(Used(self.reader(slices, budget.memory / 4), FxHashSet::default())))
    }
}

impl<S: Scheme> Cited<S::Position> for Used<S> {
    fn outcome(
        &mut self,
        position: &S::Position,
        is_relied_on: bool,
    ) -> Result<Option<Outcome>, Stop> {
        let outcome = self.0.outcome(position)?;
        self.1
            .extend((is_relied_on && outcome.is_some()).then(|| self.0.folder.slice_of(position)));
        Ok(outcome)
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> = self.1.iter().map(|&slice| self.0.folder.name(slice)).collect();
        names.arrange_with(|a, b| (a.len(), a) < (b.len(), b));
        names
    }

    fn recheck(&self, options: &Options, budget: &Budget) -> Result<(), Stop> {
        self.0.folder.recheck(self.1.clone(), options, budget)
    }
}
