//! Lets a proof end in tables of either kind.

use foregone_core::{Arrange, Budget, Options, Outcome, Stop};
use foregone_draughts::{Position, Rules};
use foregone_draughts_tables::{Endgames, Slice};
use foregone_draughts_values::{Folder, Reader, Values};
use foregone_tablebase::{Citations, Cited, Scheme};
use rustc_hash::FxHashSet;

/// Starts the name of a table of values in a proof.
pub(crate) const PREFIX: &str = "wdl:";

struct Both {
    distances: Box<dyn Cited<Position>>,
    folder: Folder,
    values: Reader,
    /// The tables of values at which a line may end, and those at which one has.
    allowed: FxHashSet<Slice>,
    used: FxHashSet<Slice>,
}

/// Opens tables for a proof.
pub fn cite(
    rules: Rules,
    which: Citations<Position>,
    options: &Options,
    budget: &Budget,
) -> Result<Box<dyn Cited<Position>>, Stop> {
    let distances = foregone_draughts_tables::Folder::new(Endgames::new(rules), options)?;
    let (folder, mut others) = (Folder::new(Values::new(rules, None), options)?, Vec::new());
    let (mut allowed, is_exact) = (FxHashSet::default(), distances.is_exact());
    let which = match which {
        Citations::Below(root, may_hold_root) => {
            let limit = root.pieces().len() as u32 + u32::from(may_hold_root);
            allowed.extend(
                folder.list()?.into_iter().filter(|it| is_exact && it.material.pieces() < limit),
            );
            which
        }
        Citations::Named(names) => {
            for name in names {
                match name
                    .strip_prefix(PREFIX)
                    .and_then(|it| folder.slice_called(it))
                    .filter(|_| is_exact)
                {
                    Some(slice) => allowed.extend([slice]),
                    None => others.push(name.clone()),
                }
            }
            Citations::Named(&others)
        }
    };
    let slices = folder.with_all_below(allowed.clone());
    if let Citations::Named(_) = which {
        folder.supply(&slices, options, budget)?;
    }
    let distances = distances.cite(which, options, budget)?;
    let Some(values) = Reader::open(&folder, &slices, budget.memory / 4) else {
        return Ok(distances);
    };
    Ok(Box::new(Both { distances, folder, values, allowed, used: FxHashSet::default() }))
}

impl Cited<Position> for Both {
    fn outcome(
        &mut self,
        position: &Position,
        is_relied_on: bool,
    ) -> Result<Option<Outcome>, Stop> {
        let (outcome, slice) =
            (self.distances.outcome(position, is_relied_on)?, self.folder.slice_of(position));
        if outcome.is_some() || !self.allowed.contains(&slice) {
            return Ok(outcome);
        }
        let value = self.values.value(self.folder.game(), position)?;
        self.used.extend((is_relied_on && value.is_some()).then_some(slice));
        Ok(value.map(Outcome::unmeasured))
    }

    fn names(&self) -> Vec<String> {
        let mut names: Vec<_> =
            self.used.iter().map(|&it| format!("{PREFIX}{}", self.folder.name(it))).collect();
        names.arrange_with(|a, b| (a.len(), a) < (b.len(), b));
        [self.distances.names(), names].concat()
    }

    fn recheck(&self, options: &Options, budget: &Budget) -> Result<(), Stop> {
        self.distances.recheck(options, budget)?;
        self.folder.recheck(self.used.clone(), options, budget)
    }
}
