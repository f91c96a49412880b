//! Hints for the proof search: outcomes from the tables on disk, and guesses above them.

use std::ops::ControlFlow;
use std::sync::Arc;

use foregone_core::{Outcome, Stop};
use foregone_draughts::{Form, Piece};
use foregone_draughts_tables::{Material, Reader};
use foregone_draughts_values::Reader as Values;
use foregone_solve::proving::{Advisor, Hint};
use smallvec::SmallVec;

use super::formula::Formula;
use super::network::Network;
use super::{Features, Work};

/// The pieces in the tables that the network was trained on.
const NETWORK_TABLE_PIECES: u32 = 6;
/// The two guesses make different mistakes, so a blend needs fewer positions than either.
const NETWORK_SHARE: f32 = 0.25;
const FORMULA_SHARE: f32 = 0.6;

/// Advises the search on one form of a game.
pub struct Leaves<F> {
    form: F,
    /// The tables in which lines end, and the pieces in the largest of distances.
    tables: Arc<Reader>,
    values: Option<Arc<Values>>,
    most_pieces: u32,
    formula: Formula,
    network: Option<Arc<Network>>,
}

impl<F: Form> Leaves<F> {
    /// Ends lines in some tables.
    pub fn new(form: F, tables: Arc<Reader>, values: Option<Arc<Values>>) -> Self {
        let most_pieces = tables.slices().map(|it| it.material.pieces()).max().unwrap_or(0);
        let reach = values.as_ref().map_or(0, |it| it.most_pieces()).max(most_pieces);
        let has_network = Features::suit(form.rules()) && reach >= NETWORK_TABLE_PIECES;
        let formula = Formula::new(form.rules().board, reach);
        Self {
            network: has_network.then(Network::trained),
            formula,
            form,
            tables,
            values,
            most_pieces,
        }
    }

    /// Whether it reads these very tables.
    pub(crate) fn reads(&self, tables: &Arc<Reader>, values: Option<&Arc<Values>>) -> bool {
        Arc::ptr_eq(&self.tables, tables)
            && self.values.as_ref().map(Arc::as_ptr) == values.map(Arc::as_ptr)
    }

    /// The same, with a network whatever the tables. The game must [suit](Features::suit) it.
    #[must_use]
    pub fn with_network(self, network: Arc<Network>) -> Self {
        Self { network: Some(network), ..self }
    }

    #[inline]
    fn material(&self, position: &F::Position) -> Material {
        let mut material = Material([0; 4]);
        for piece in Piece::ALL {
            self.form.visit_squares(position, piece, |_| material.0[piece.kind()] += 1);
        }
        material
    }

    /// The outcome that a table holds, or the slowest that its value allows.
    #[inline]
    fn stored(&self, position: &F::Position, material: Material) -> Result<Option<Outcome>, Stop> {
        let outcome = self.with_distance(position, material)?;
        let has_table = |it: &&Arc<Values>| {
            material.pieces() <= it.most_pieces()
                && it.has(material.with_turn(F::to_move(position)))
        };
        match self.values.as_ref().filter(|it| outcome.is_none() && has_table(it)) {
            Some(values) => Ok(values.value(&self.form, position)?.map(Outcome::unmeasured)),
            None => Ok(outcome),
        }
    }

    #[inline]
    fn with_distance(
        &self,
        position: &F::Position,
        material: Material,
    ) -> Result<Option<Outcome>, Stop> {
        let Reader { folder, cache, .. } = &*self.tables;
        if material.pieces() > self.most_pieces {
            return Ok(None);
        }
        let slice = material.with_turn(F::to_move(position)).stored(folder.rules().board);
        let Some((file, ())) = self.tables.table(slice)? else { return Ok(None) };
        let place = folder.indexer().locate(&self.form, position);
        Ok(place.map_or(Ok(None), |(_, index)| cache.outcome(file, index.into()))?)
    }

    /// The work that a network sees in a position, once all captures have been played out.
    fn foresee(&self, network: &Network, position: &F::Position) -> Result<Work, Stop> {
        match self.stored(position, self.material(position))? {
            Some(outcome) => Ok(Work::known(outcome)),
            None if self.form.count_moves(position)? == 0 => {
                Ok(Work::known(self.form.ending(position)))
            }
            None => self.foresee_above_tables(network, position),
        }
    }

    #[inline]
    fn foresee_above_tables(
        &self,
        network: &Network,
        position: &F::Position,
    ) -> Result<Work, Stop> {
        if !self.form.must_capture(position) {
            return Ok(Work::from_outputs(network.outputs(&Features::of(&self.form, position))));
        }
        let (mut children, mut stop) = (SmallVec::<[Work; 8]>::new(), None);
        self.form.visit_moves(position, |capture| {
            match self.foresee(network, &self.form.play(position, &capture)) {
                Ok(work) => children.push(work),
                Err(cause) => stop = Some(cause),
            }
            ControlFlow::Continue(())
        })?;
        stop.map_or_else(|| Ok(Work::above(&children)), Err)
    }
}

impl<F: Form> Advisor<F> for Leaves<F> {
    #[inline]
    fn hint(&self, position: &F::Position, moves: u64) -> Result<Hint, Stop> {
        let material = self.material(position);
        if let Some(outcome) = self.stored(position, material)? {
            return Ok(Hint::Known(outcome));
        }
        let mut logs = self.formula.work(&self.form, position, material, moves).0;
        if let Some(network) = &self.network {
            let foreseen = self.foresee_above_tables(network, position)?.0;
            logs =
                std::array::from_fn(|at| FORMULA_SHARE * logs[at] + NETWORK_SHARE * foreseen[at]);
        }
        Ok(Hint::Guess([[logs[0], logs[1]], [logs[2], logs[3]]]))
    }
}
