//! A Markov chain with whole-number weights. An arc's chance is its share of its row's total.

use dashu_int::UBig;
use foregone_core::Arrange;
use rustc_hash::FxHashMap;

/// A weight, as its place in a chain's palette. Most chains have few different weights, so each
/// solver converts the palette once and keeps its arcs small.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Weight(u32);

impl Weight {
    #[inline(always)]
    pub(crate) fn pick<T>(self, palette: &[T]) -> &T {
        &palette[self.0 as usize]
    }
}

/// A step that a state can take.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Arc {
    pub(crate) to: u32,
    pub(crate) weight: Weight,
}

/// The weights below this are their own places in every palette.
const SMALL_WEIGHTS: u32 = 64;

/// States from 0, and the arcs out of each. A state with no arc ends the walk.
#[derive(Clone, Debug)]
pub struct Chain {
    starts: Vec<usize>,
    arcs: Vec<Arc>,
    totals: Vec<Weight>,
    palette: Vec<UBig>,
    places: FxHashMap<UBig, Weight>,
    /// Whether every arc between two states is known to have a twin of the same weight back.
    pub(crate) is_symmetric: bool,
}

impl Default for Chain {
    fn default() -> Self {
        Self {
            starts: vec![0],
            arcs: Vec::new(),
            totals: Vec::new(),
            palette: (0..SMALL_WEIGHTS).map(UBig::from).collect(),
            places: FxHashMap::default(),
            is_symmetric: false,
        }
    }
}

impl Chain {
    /// Adds a state with some weighted arcs. Arcs to one state are merged.
    pub fn push(&mut self, arcs: impl IntoIterator<Item = (u32, UBig)>) {
        let mut total = UBig::ZERO;
        for (to, weight) in merged(arcs) {
            total += &weight;
            let weight = self.intern(weight);
            self.arcs.push(Arc { to, weight });
        }
        let total = self.intern(total);
        self.end_row(total);
    }

    /// Adds a state that steps to each of some states, given in order, with the same chance.
    pub fn push_uniform(&mut self, targets: &[u32]) {
        self.arcs.extend(targets.iter().map(|&to| Arc { to, weight: Weight(1) }));
        let total = self.intern(targets.len().into());
        self.end_row(total);
    }

    fn end_row(&mut self, total: Weight) {
        self.totals.push(total);
        self.starts.push(self.arcs.len());
    }

    fn intern(&mut self, weight: UBig) -> Weight {
        match u32::try_from(&weight) {
            Ok(small) if small < SMALL_WEIGHTS => Weight(small),
            _ => *self.places.entry(weight).or_insert_with_key(|weight| {
                self.palette.push(weight.clone());
                Weight(self.palette.len() as u32 - 1)
            }),
        }
    }

    /// The rows of some states, with each arc sent where `rename` says. Arcs are not merged.
    pub(crate) fn excerpt(&self, states: &[u32], rename: &[u32]) -> Self {
        let mut part = Self {
            palette: self.palette.clone(),
            is_symmetric: self.is_symmetric,
            ..Self::default()
        };
        part.arcs.reserve_exact(states.iter().map(|&state| self.row(state).len()).sum());
        for &state in states {
            part.arcs.extend(
                self.row(state).iter().map(|arc| Arc { to: rename[arc.to as usize], ..*arc }),
            );
            part.end_row(self.totals[state as usize]);
        }
        part
    }

    /// The number of states.
    pub fn states(&self) -> u32 {
        self.totals.len() as u32
    }

    /// The number of arcs.
    pub fn arc_count(&self) -> usize {
        self.arcs.len()
    }

    /// Where a state can go, and with what weight.
    pub fn arcs(&self, state: u32) -> impl Iterator<Item = (u32, &UBig)> + Clone {
        self.row(state).iter().map(|arc| (arc.to, arc.weight.pick(&self.palette)))
    }

    /// The weight of one arc, in a chain whose rows are in order as [`Chain::push`] leaves them.
    pub(crate) fn weight_between(&self, from: u32, to: u32) -> Option<&UBig> {
        let row = self.row(from);
        row.binary_search_by_key(&to, |arc| arc.to)
            .ok()
            .map(|at| row[at].weight.pick(&self.palette))
    }

    /// The sum of a state's weights.
    pub fn total(&self, state: u32) -> &UBig {
        self.total_weight(state).pick(&self.palette)
    }

    #[inline(always)]
    pub(crate) fn row(&self, state: u32) -> &[Arc] {
        &self.arcs[self.starts[state as usize]..self.starts[state as usize + 1]]
    }

    #[inline(always)]
    pub(crate) fn total_weight(&self, state: u32) -> Weight {
        self.totals[state as usize]
    }

    /// Every weight in another form, for [`Weight::pick`].
    pub(crate) fn palette<T>(&self, convert: impl FnMut(&UBig) -> T) -> Vec<T> {
        self.palette.iter().map(convert).collect()
    }

    /// The weight of a state's arcs to the states that pass a test.
    pub(crate) fn weight_to(&self, state: u32, passes: impl Fn(u32) -> bool) -> UBig {
        self.arcs(state).filter(|arc| passes(arc.0)).map(|arc| arc.1).sum()
    }
}

/// Arcs in order, with one for each state and none of weight zero.
pub(crate) fn merged(arcs: impl IntoIterator<Item = (u32, UBig)>) -> Vec<(u32, UBig)> {
    let mut arcs: Vec<_> = arcs.into_iter().filter(|arc| !arc.1.is_zero()).collect();
    arcs.arrange_by(|arc| arc.0);
    arcs.dedup_by(|later, kept| {
        let is_repeat = later.0 == kept.0;
        if is_repeat {
            kept.1 += &later.1;
        }
        is_repeat
    });
    arcs
}
