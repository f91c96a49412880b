//! What captures leave of the armies in a block.
//!
//! Taking the same squares from several armies keeps their order. So the values of a word of them
//! are gathered from a word of the smaller table, and spread out again, in two instructions.

use foregone_core::bits::{Row, ones};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::party::Party;
use crate::army::Army;

/// Some armies in one word of the block, whose remainders are in one word of a smaller table.
#[derive(Clone, Copy)]
pub(super) struct Segment {
    pub(super) armies: u64,
    pub(super) remainders: u64,
    pub(super) word: u8,
    pub(super) remainder_word: u8,
    /// Its place in [`Remainders::sources`].
    pub(super) source: u32,
}

pub(super) struct Remainders {
    /// The [kind](Party::kind) and the number of each block that has a remainder.
    pub(super) sources: Vec<(usize, u32)>,
    /// By the product of the primes of the squares that are taken.
    sets: FxHashMap<u64, (u32, u32)>,
    segments: Vec<Segment>,
}

impl Remainders {
    pub(super) fn new(party: &Party, armies: &[Option<Army>]) -> Self {
        let (geometry, board) = (party.geometry, party.geometry.rules.board);
        // Where one table serves both colours, they see the same board.
        let primes = geometry.primes(party.armies.side.other());
        let (mut sets, mut numbers) =
            (FxHashMap::<u64, SmallVec<[Segment; 2]>>::default(), FxHashMap::default());
        let is_odd: Vec<_> = (0..geometry.edge)
            .map(|it| board.square(board.view(party.armies.side, it.into())).row % 2 == 1)
            .collect();
        let mut sources: Vec<(usize, u32)> = Vec::new();
        for (column, army) in armies.iter().enumerate() {
            let Some(army) = army else { continue };
            let prime = |piece: usize| {
                primes[usize::from(geometry.opposite[usize::from(army.squares()[piece])])]
            };
            // Short jumps take pieces only from every other row.
            let mut takeable = [0_u32; 2];
            for (piece, &square) in army.squares().iter().enumerate() {
                let rows = usize::from(!geometry.rules.flying_kings && is_odd[usize::from(square)]);
                takeable[rows] |= u32::from(prime(piece) != 0) << piece;
            }
            for taken in takeable.into_iter().flat_map(subsets) {
                let (kind, [men, kings]) = (party.kind(taken), army.ranks_without(geometry, taken));
                let index = party.remainders[kind].index_of_ranks(men, kings) as usize;
                let block = (kind, (index / Row::BITS) as u32);
                let (word, remainder_word) = ((column / 64) as u8, (index / 64 % 8) as u8);
                let (armies, remainders) = (1 << (column % 64), 1 << (index % 64));
                let set = ones(taken.into()).map(prime).product();
                match sets.get_mut(&set).and_then(|it| it.last_mut()) {
                    Some(last)
                        if (last.word, last.remainder_word) == (word, remainder_word)
                            && sources[last.source as usize] == block
                            && last.remainders < remainders =>
                    {
                        (last.armies, last.remainders) =
                            (last.armies | armies, last.remainders | remainders);
                    }
                    _ => {
                        let source = *numbers.entry(block).or_insert(sources.len() as u32);
                        sources.extend((source as usize == sources.len()).then_some(block));
                        sets.entry(set).or_default().push(Segment {
                            armies,
                            remainders,
                            word,
                            remainder_word,
                            source,
                        });
                    }
                }
            }
        }
        let mut segments = Vec::with_capacity(sets.values().map(SmallVec::len).sum());
        let append = |(set, own): (u64, SmallVec<[Segment; 2]>)| {
            segments.extend_from_slice(&own);
            (set, ((segments.len() - own.len()) as u32, segments.len() as u32))
        };
        Self { sources, sets: sets.into_iter().map(append).collect(), segments }
    }

    /// The armies that have pieces on a set of squares.
    #[inline(always)]
    pub(super) fn without(&self, set: u64) -> &[Segment] {
        self.sets
            .get(&set)
            .map_or(&[], |&(start, end)| &self.segments[start as usize..end as usize])
    }
}

/// The subsets of some bits, but for the empty one.
fn subsets(all: u32) -> impl Iterator<Item = u32> {
    std::iter::successors(Some(all), move |it| Some(it.wrapping_sub(1) & all))
        .take_while(|&it| it != 0)
}
