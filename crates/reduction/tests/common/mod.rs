//! Random games of Bipartite Planar Geography.

use fastrand::Rng;
use foregone_core::Budget;
use foregone_graph::{Digraph, Link};
use foregone_reduction::Instance;

pub fn graph(arcs: &[[u32; 2]]) -> Digraph {
    let vertices = arcs.as_flattened().iter().max().unwrap() + 1;
    let links = arcs.iter().map(|&ends| Link { ends, is_two_way: false });
    Digraph::new((0..vertices).map(|it| format!("v{it}")).collect(), links.collect())
}

/// Grows a tree, and then adds whichever of some random arcs keep the graph legal.
pub fn random_arcs(random: &mut Rng, vertices: u32) -> Vec<[u32; 2]> {
    let mut arcs = vec![[0, 1]];
    let is_legal = |arcs: &[[u32; 2]]| Instance::check(&graph(arcs), &Budget::unlimited()).is_ok();
    while (arcs.len() as u32) < vertices - 1 {
        let new = arcs.len() as u32 + 1;
        arcs.push([random.u32(new.saturating_sub(4).max(1)..new), new]);
        arcs.truncate(arcs.len() - usize::from(!is_legal(&arcs)));
    }
    for _ in 0..12 * vertices {
        arcs.push([random.u32(1..vertices), random.u32(1..vertices)]);
        arcs.truncate(arcs.len() - usize::from(!is_legal(&arcs)));
    }
    arcs
}
