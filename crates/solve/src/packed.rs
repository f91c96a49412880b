//! Does the work that needs only a game's moves on its fastest form, behind its plain positions.

use foregone_core::{Budget, Outcome, Stop, Symmetric};

use crate::{Census, Graph, Limits, Size, explore, perft, reach, unless_too_large};

/// A form `G` of a game whose plain positions are `P`.
pub struct Packed<G: Symmetric, P> {
    /// The form.
    pub form: G,
    /// A position in it.
    pub pack: fn(&G, &P) -> G::Position,
    /// The bytes that such a position holds outside itself.
    pub heap_bytes: fn(&G, &P) -> usize,
}

impl<G: Symmetric> Packed<G, G::Position> {
    /// A game that has only one form.
    pub fn plain(form: G) -> Self {
        Self { form, pack: |_, position| position.clone(), heap_bytes: |_, _| 0 }
    }
}

/// The outcome of each position that was listed.
pub type Listed<P> = Box<dyn Fn(&P) -> Option<Outcome> + Send>;

/// The node of each position in a graph.
pub type Locator<P> = Box<dyn Fn(&P) -> Option<u32> + Send>;

/// A [`Packed`] game, whatever its form. A `size` is an estimate, if there is one.
pub trait Fastest<P>: Send + Sync {
    /// The number of lines of play of so many plies.
    fn perft(&self, root: &P, depth: u32, budget: &Budget) -> Result<u128, Stop>;

    /// Counts the positions and the games.
    fn census(
        &self,
        root: &P,
        depth: Option<u32>,
        size: Option<Size>,
        budget: &Budget,
    ) -> Result<Census, Stop>;

    /// Lists all that play can reach.
    fn graph(
        &self,
        root: &P,
        size: Option<Size>,
        budget: &Budget,
    ) -> Result<(Graph, Locator<P>), Stop>;

    /// Solves all that play can reach. If it `explains`, a game that is too large has its size judged.
    fn solve(&self, root: &P, explains: bool, budget: &Budget) -> Result<Listed<P>, Stop>;
}

impl<G: Symmetric, P> Packed<G, P> {
    fn start(&self, root: &P, depth: Option<u32>) -> (G::Position, Limits) {
        let heap_bytes = (self.heap_bytes)(&self.form, root);
        ((self.pack)(&self.form, root), Limits { depth, heap_bytes })
    }
}

impl<G: Symmetric<Move: Sync> + Clone + Send + 'static, P: 'static> Fastest<P> for Packed<G, P> {
    fn perft(&self, root: &P, depth: u32, budget: &Budget) -> Result<u128, Stop> {
        perft(&self.form, &self.start(root, None).0, depth, budget)
    }

    fn census(
        &self,
        root: &P,
        depth: Option<u32>,
        size: Option<Size>,
        budget: &Budget,
    ) -> Result<Census, Stop> {
        let (form, (root, limits)) = (&self.form, self.start(root, depth));
        unless_too_large((form, &root), limits, size, budget, |it| {
            Census::take(form, &root, limits, it)
        })
    }

    fn graph(
        &self,
        root: &P,
        size: Option<Size>,
        budget: &Budget,
    ) -> Result<(Graph, Locator<P>), Stop> {
        let (form, pack, (root, limits)) = (self.form.clone(), self.pack, self.start(root, None));
        let list = |budget: &Budget| reach(&form, &root, limits, budget);
        let (positions, graph) = unless_too_large((&form, &root), limits, size, budget, list)?;
        let locate = move |it: &P| {
            Some(positions.get_index_of(&form.representative(pack(&form, it)))? as u32)
        };
        Ok((graph, Box::new(locate)))
    }

    fn solve(&self, root: &P, explains: bool, budget: &Budget) -> Result<Listed<P>, Stop> {
        let (form, pack, (root, limits)) = (self.form.clone(), self.pack, self.start(root, None));
        let list = |budget: &Budget| explore(&form, &root, limits, budget);
        let explored = match explains {
            true => unless_too_large((&form, &root), limits, None, budget, list)?,
            false => list(budget)?,
        };
        Ok(Box::new(move |position| explored.outcome(&form, pack(&form, position))))
    }
}
