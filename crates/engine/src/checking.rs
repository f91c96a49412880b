//! Checks a proof with the rules and the tables that it names, and none of the oracle.

use foregone_core::{Budget, Error, Notation, Options, Outcome};
use foregone_proof::{Goal, Mill, Proof, Rejection, Tally, check_policy, check_tree};
use foregone_tablebase::Cited;

type MillCheck<'a, P> = dyn Fn(&P, &Mill) -> Result<(), Rejection> + Sync + 'a;

/// What came of checking a proof.
#[derive(Clone, Debug, Default)]
pub struct Checked {
    /// Whether it holds, unless the check was stopped.
    pub valid: Option<bool>,
    /// If it does, an outcome with the value that it proves.
    pub value: Option<Outcome>,
    /// The positions that were checked one by one.
    pub positions: u64,
    /// The lines that ended in a mill.
    pub mills: u64,
    /// The tables that it relies on.
    pub tables: Vec<String>,
    /// The flaw, or why the check was stopped.
    pub reason: Option<String>,
}

/// Checks a proof of `root`. With `recheck`, it also checks every table below it.
pub fn check_proof<G: Notation>(
    (game, root): (&G, &G::Position),
    proof: &Proof,
    (cited, recheck): (&mut dyn Cited<G::Position>, Option<&Options>),
    check_mill: &MillCheck<G::Position>,
    budget: &Budget,
) -> Result<Checked, Error> {
    let mut check_all = || {
        let no_value = || Rejection::Flaw("its value is not win, draw or loss".to_owned());
        let mut tally = Tally::default();
        for goal in Goal::for_value(&proof.value).ok_or_else(no_value)? {
            if goal.must_win && !proof.tree.is_empty() {
                return check_tree(game, (root, goal.is_mover), &proof.tree, check_mill, budget);
            }
            let known = |position: &_| Ok(cited.outcome(position, true)?);
            tally.positions += check_policy(game, (root, goal), proof.moves(goal), known, budget)?;
        }
        recheck
            .map(|options| cited.recheck(options, budget))
            .transpose()
            .map_err(Rejection::of_recheck)?;
        Ok(tally)
    };
    let result = check_all();
    Checked::new(&proof.value, result, cited.names())
}

impl Checked {
    /// From the check of a claim to some value, which relied on some tables.
    pub fn new(
        value: &str,
        result: Result<Tally, Rejection>,
        tables: Vec<String>,
    ) -> Result<Self, Error> {
        let blank = Self { tables, ..Self::default() };
        Ok(match result {
            Ok(Tally { positions, mills }) => {
                let value = match value {
                    "win" => Outcome::ANY_WIN,
                    "draw" => Outcome::Draw,
                    _ => Outcome::ANY_LOSS,
                };
                Self { valid: Some(true), value: Some(value), positions, mills, ..blank }
            }
            Err(Rejection::Flaw(reason)) => {
                Self { valid: Some(false), reason: Some(reason), ..blank }
            }
            Err(Rejection::Stop(stop)) => {
                Self { reason: Some(stop.shortfall()?.reason.text), ..blank }
            }
            Err(Rejection::Unreadable(fault)) => return Err(fault.into()),
        })
    }
}
