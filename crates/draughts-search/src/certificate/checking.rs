//! Gives the checker of certificates its tables.

use std::cmp::Ordering;
use std::io::Read;

use foregone_core::{Arrange, Budget, Options, Stop};
use foregone_draughts::{Bitboards, Form, Position, Rules, Sparse};
use foregone_draughts_tables::{Material, Slice};
use foregone_draughts_values::Tiers;
use foregone_proof::certificate::Table;
use foregone_proof::{Rejection, Tables, check_lemmas};
use foregone_tablebase::Scheme;
use rustc_hash::FxHashSet;

use crate::cited::PREFIX;
use crate::values::Libraries;

/// The tables that lemmas have named. Each is read from the kind that is on disk, and tables of
/// values are built for those that are not.
struct Named<'a, F> {
    form: &'a F,
    options: &'a Options,
    budget: &'a Budget,
    libraries: Libraries,
    tiers: Tiers,
    measured: FxHashSet<Slice>,
    unmeasured: FxHashSet<Slice>,
}

impl<F: Form> Tables<F> for Named<'_, F> {
    fn open(&mut self, tables: &[Table]) -> Result<(), Rejection> {
        let (distances, values) =
            (self.libraries.distances.reader(), self.libraries.values.tables.reader());
        let (board, mut new) = (self.form.rules().board, FxHashSet::default());
        for slice in
            tables.iter().map(|&(counts, side)| Material(counts).with_turn(side).stored(board))
        {
            if distances.has(slice) {
                self.measured.insert(slice);
            } else if !self.unmeasured.contains(&slice) {
                let is_table =
                    values.folder.slice_called(&values.folder.name(slice)) == Some(slice);
                let no_table = || {
                    Rejection::Flaw(format!(
                        "it relies on {}, which is no table of its game",
                        slice.pieces_name()
                    ))
                };
                new.insert(is_table.then_some(slice).ok_or_else(no_table)?);
            }
        }
        self.unmeasured.extend(&new);
        let needed = values.folder.with_all_below(new);
        if !needed.iter().all(|&it| values.has(it)) {
            values.folder.supply(&needed, self.options, self.budget)?;
            self.libraries = Libraries::open(*self.form.rules(), self.options)?;
            self.tiers = self.libraries.on_disk();
        }
        Ok(())
    }

    fn value(&self, position: &F::Position) -> Result<Option<Ordering>, Stop> {
        Ok(self.tiers.bounds(self.form, position, Material(F::counts(position)))?.value())
    }
}

/// What a check of a root's value is given.
type Claim<'a> = (&'a Position, Ordering);

/// Checks the lemmas that follow a heading, and with `is_deep` their tables too. It gives the
/// number of positions, and the names of the tables.
pub fn check(
    rules: Rules,
    claim: Claim,
    input: &mut dyn Read,
    (options, is_deep): (&Options, bool),
) -> Result<(u64, Vec<String>), Rejection> {
    match Bitboards::<u64>::new(rules) {
        Some(form) => check_on(&form, claim, input, (options, is_deep)),
        None => check_on(&Sparse::new(rules), claim, input, (options, is_deep)),
    }
}

fn check_on<F: Form>(
    form: &F,
    (root, value): Claim,
    input: &mut dyn Read,
    (options, is_deep): (&Options, bool),
) -> Result<(u64, Vec<String>), Rejection> {
    let (libraries, budget) = (Libraries::open(*form.rules(), options)?, &options.budget(None));
    let (tiers, (measured, unmeasured)) = (libraries.on_disk(), Default::default());
    let mut named = Named { form, options, budget, libraries, tiers, measured, unmeasured };
    let positions =
        check_lemmas(form, (root, &super::aims(value, root.to_move())), input, &mut named, budget)?;
    let (distances, values) =
        (named.libraries.distances.reader(), named.libraries.values.tables.reader());
    let mut names = Vec::from_iter(named.measured.iter().map(|&it| distances.folder.name(it)));
    names.extend(named.unmeasured.iter().map(|&it| format!("{PREFIX}{}", values.folder.name(it))));
    names.arrange_with(|a, b| (a.len(), a) < (b.len(), b));
    if is_deep {
        distances.folder.recheck(named.measured, options, budget).map_err(Rejection::of_recheck)?;
        values.folder.recheck(named.unmeasured, options, budget).map_err(Rejection::of_recheck)?;
    }
    Ok((positions, names))
}
