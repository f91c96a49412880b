//! How play stops, as terms: a game's endings and results, and state that leaves its range.

use foregone_machine::Status;

use super::paths::fault;
use super::terms::{FALSE, Id, ZERO};
use super::values::{Evaluator, Scope};
use crate::reading::syntax::Parsed;
use crate::reading::{Ending, Verdict};

const MOST_SCORE: i64 = 30_000;

impl Evaluator<'_> {
    /// The result that a verdict gives the side to move, in 16 bits.
    pub(crate) fn result(&mut self, scope: &Scope, verdict: Verdict) -> Parsed<Id> {
        let sign = match (verdict, &self.rules.score) {
            (Verdict::Score, Some(score)) => {
                let id = self.number(scope, score)?;
                let fits = self.terms.range(id).iter().all(|it| it.abs() <= MOST_SCORE);
                return if fits {
                    Ok(id)
                } else {
                    fault(&score.place, "this score could pass 30,000", "use smaller numbers")
                };
            }
            (Verdict::Draw, _) => 0,
            (Verdict::Win, _) => 1,
            (Verdict::Loss | Verdict::Score, _) => -1,
            (Verdict::WonBy(side), _) => {
                if side == scope.side {
                    1
                } else {
                    -1
                }
            }
        };
        Ok(self.terms.number(sign))
    }

    /// Whether the game is over before the side moves, and if so its result.
    pub(crate) fn ending(&mut self, scope: &Scope) -> Parsed<[Id; 2]> {
        let (mut is_over, mut result) = (FALSE, ZERO);
        for Ending { test, verdict } in self.rules.endings.iter().rev() {
            let (holds, given) = (self.truth(scope, test)?, self.result(scope, *verdict)?);
            (is_over, result) =
                (self.terms.or(&[is_over, holds]), self.terms.select(holds, given, result));
        }
        Ok([is_over, result])
    }

    /// The bits of a status that say which entries have left their ranges.
    pub(crate) fn fault_bits(&mut self, faults: &[Id]) -> Id {
        let bit = |(&fault, place): (&Id, u32)| {
            let bit = self.terms.number(1 << place);
            self.terms.select(fault, bit, ZERO)
        };
        let bits = Vec::from_iter(faults.iter().zip(Status::FIRST_FAULT..).map(bit));
        self.terms.sum(&bits)
    }
}
