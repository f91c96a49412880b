//! A game whose whole graph is written out.

use foregone_core::{Game, Indexed, Retractable, Symmetric, Visit, Visited};

/// A token moves along arcs; a player with no arc loses.
pub struct Graph(pub Vec<Vec<usize>>);

impl Symmetric for Graph {}

impl Game for Graph {
    type Position = usize;
    type Move = usize;

    fn visit_moves(&self, &vertex: &usize, visit: impl Visit<usize>) -> Visited {
        let _ = self.0[vertex].iter().copied().try_for_each(visit);
        Ok(())
    }

    fn play(&self, _: &usize, &target: &usize) -> usize {
        target
    }
}

impl Indexed for Graph {
    type Game = Self;
    type Position = usize;
    type Slice = ();

    fn game(&self) -> &Self {
        self
    }

    fn slice_size(&self, (): ()) -> u64 {
        self.0.len() as u64
    }

    fn locate(&self, &vertex: &usize) -> Option<((), u64)> {
        Some(((), vertex as u64))
    }

    fn position_at(&self, (): (), index: u64) -> Option<usize> {
        Some(index as usize)
    }
}

impl Retractable for Graph {
    fn visit_parents(&self, vertex: &usize, visit: impl FnMut(usize)) {
        (0..self.0.len()).filter(|&parent| self.0[parent].contains(vertex)).for_each(visit);
    }
}
