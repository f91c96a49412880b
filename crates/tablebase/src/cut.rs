//! Cuts a material into parts that are solved one at a time.
//!
//! The two slowest digits of its index are ranks that no move lowers, such as those of each side's
//! men. So any ranges of them will do: play never returns to a part that it has left.

use std::ops::Range;

use foregone_core::Arrange;

use crate::Scheme;

const MOST_PARTS: u32 = 1024;

/// A material, with each of its two ranks cut into equal ranges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Cut<M> {
    /// What is cut.
    pub material: M,
    /// The number of ranges of each.
    pub counts: [u32; 2],
    /// The number of ranks of each.
    pub ranks: [u64; 2],
}

/// One range of each rank.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Part<M> {
    /// What it is a part of.
    pub cut: Cut<M>,
    /// Which ranges, from 0.
    pub numbers: [u32; 2],
}

/// What one job does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Work<M> {
    /// Solves a material, and writes its tables.
    Whole(M),
    /// Solves a part, and writes its files.
    Part(Part<M>),
    /// Copies the parts' files into the material's tables, and deletes them.
    Join(Cut<M>),
}

/// The ranks that one file holds, in the order of its table's index.
pub type Window = [Range<u64>; 2];

/// One of `count` ranges that share `total` ranks evenly.
pub fn share_of(total: u64, count: u32, number: u32) -> Range<u64> {
    let start = |number: u32| total * u64::from(number) / u64::from(count);
    start(number)..start(number + 1)
}

/// The two ranks in the order of an index, which may be [turned](Scheme::is_turned).
pub(crate) fn axes(is_turned: bool) -> [usize; 2] {
    [is_turned.into(), (!is_turned).into()]
}

impl<M: Copy> Cut<M> {
    /// None unless the kernel can solve such parts.
    pub fn new(scheme: &impl Scheme<Material = M>, material: M, counts: [u32; 2]) -> Option<Self> {
        let cut = Self { material, counts, ranks: scheme.ranks(material) };
        let fits = |axis: usize| u64::from(counts[axis]) <= cut.ranks[axis];
        let is_sound = (2..=MOST_PARTS).contains(&cut.size()) && fits(0) && fits(1);
        (is_sound && scheme.allows(cut)).then_some(cut)
    }

    /// The number of parts.
    pub fn size(self) -> u32 {
        self.counts[0].saturating_mul(self.counts[1])
    }

    fn parts_among(self, [firsts, seconds]: [Range<u32>; 2]) -> Vec<Part<M>> {
        let all = firsts.flat_map(|first| seconds.clone().map(move |second| [first, second]));
        all.map(|numbers| Part { cut: self, numbers }).collect()
    }

    /// Every part, each after those that it leads to.
    pub fn parts(self) -> Vec<Part<M>> {
        let mut parts = self.parts_among(self.counts.map(|count| 0..count));
        parts.arrange_by(|part| std::cmp::Reverse(part.numbers[0] + part.numbers[1]));
        parts
    }

    /// The parts that hold some of a window of one of the material's tables.
    pub fn parts_in(self, is_turned: bool, window: &Window) -> Vec<Part<M>> {
        let mut numbers = [0..0, 0..0];
        for (axis, ranks) in axes(is_turned).into_iter().zip(window) {
            let (total, count) = (self.ranks[axis], u64::from(self.counts[axis]));
            let number = |rank: u64| (((rank + 1) * count - 1) / total) as u32;
            numbers[axis] = number(ranks.start)..number(ranks.end - 1) + 1;
        }
        self.parts_among(numbers)
    }
}

impl<M> Part<M> {
    /// What it holds of one of the material's tables.
    pub fn window(&self, is_turned: bool) -> Window {
        let Self { cut, numbers } = self;
        axes(is_turned).map(|axis| share_of(cut.ranks[axis], cut.counts[axis], numbers[axis]))
    }

    /// Such as `2of4.1of3`.
    pub(crate) fn label(&self) -> String {
        let axis = |axis: usize| format!("{}of{}", self.numbers[axis] + 1, self.cut.counts[axis]);
        format!("{}.{}", axis(0), axis(1))
    }
}

impl<M: Copy> Work<M> {
    /// The material that it works on.
    pub fn material(self) -> M {
        match self {
            Self::Whole(material) => material,
            Self::Part(Part { cut, .. }) | Self::Join(cut) => cut.material,
        }
    }

    /// `KKMvKMM`, `KKMvKMM.2of4.1of3` or `KKMvKMM.4x3`.
    pub fn name(self, scheme: &impl Scheme<Material = M>) -> String {
        let table = scheme.name(scheme.slices(self.material())[0]);
        match self {
            Self::Whole(_) => table,
            Self::Part(part) => format!("{table}.{}", part.label()),
            Self::Join(Cut { counts: [first, second], .. }) => format!("{table}.{first}x{second}"),
        }
    }

    /// The work with a [`Work::name`]. Either of a material's tables names the whole.
    pub fn from_name(scheme: &impl Scheme<Material = M>, name: &str) -> Option<Self> {
        let pair = |text: &str, between: &str| {
            let (first, second) = text.split_once(between)?;
            Some([first.parse::<u32>().ok()?, second.parse().ok()?])
        };
        let mut words = name.split('.');
        let material = scheme.material(scheme.slice_called(words.next()?)?);
        let work = match words.collect::<Vec<_>>()[..] {
            [] => return Some(Self::Whole(material)),
            [counts] => Self::Join(Cut::new(scheme, material, pair(counts, "x")?)?),
            [first, second] => {
                let axes = [pair(first, "of")?, pair(second, "of")?];
                let number =
                    |[place, count]: [u32; 2]| place.checked_sub(1).filter(|&it| it < count);
                Self::Part(Part {
                    cut: Cut::new(scheme, material, axes.map(|axis| axis[1]))?,
                    numbers: [number(axes[0])?, number(axes[1])?],
                })
            }
            _ => return None,
        };
        (work.name(scheme) == name).then_some(work)
    }
}
