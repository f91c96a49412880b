//! What a node knows of the position after one of its moves, in one word.

use foregone_core::Outcome;

use super::Hint;

const NODE: u64 = 1 << 63;
const LEAF: u64 = 1 << 62;
const GUESS: u64 = 1 << 61;

/// One of four things. Most moves are never searched, so only those that are get a node.
///
/// - Nothing yet, which is 0.
/// - A guess: four works, each the top 15 bits of a positive float. That of a refuted claim is 0.
/// - An outcome: its plies times 4, and 0, 1 or 2 for its sign.
/// - A node: the place of its words.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Link(pub(super) u64);

/// That one side can force a win from a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Claim {
    /// The position.
    pub node: Link,
    /// 0 for the side to move, and 1 for its opponent.
    pub attacker: u8,
}

impl Claim {
    /// The same side's claim after a move.
    #[inline(always)]
    #[must_use]
    pub fn at(self, child: Link) -> Self {
        Self { node: child, attacker: 1 - self.attacker }
    }
}

/// How a claim stands.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Standing {
    /// Estimates of the work to prove it, and to refute it. Both are positive.
    Open([f32; 2]),
    /// It holds, within so many plies.
    Won(u32),
    /// The defender holds out, if some repetitions do.
    Trusted,
    /// The defender holds out.
    Held,
}

impl Standing {
    /// The high half is 0 for a claim that is settled.
    #[inline(always)]
    pub(super) fn bits(self) -> u64 {
        match self {
            Self::Open([proof, refutation]) => {
                u64::from(proof.to_bits()) << 32 | u64::from(refutation.to_bits())
            }
            Self::Won(plies) => u64::from(plies) + 1,
            Self::Trusted => u64::MAX,
            Self::Held => 0,
        }
    }

    #[inline(always)]
    pub(super) fn of(bits: u64) -> Self {
        match bits {
            0 => Self::Held,
            u64::MAX => Self::Trusted,
            1..=0xffff_ffff => Self::Won(bits as u32 - 1),
            _ => Self::Open([(bits >> 32) as u32, bits as u32].map(f32::from_bits)),
        }
    }
}

/// About the exponential of a logarithm. A float's bits are nearly its own logarithm already.
#[inline(always)]
fn work(log: f32) -> u64 {
    // A NaN would compare as neither better nor worse, and so hide a move.
    let log = if log.is_nan() { 0.0 } else { log.clamp(-10.0, 30.0) };
    u64::from(((log * std::f32::consts::LOG2_E + 126.96) * 128.0) as u16)
}

impl Link {
    /// That of a move that has not been looked at.
    pub const UNSEEN: Self = Self(0);

    #[inline(always)]
    pub(super) fn to_node(place: u32) -> Self {
        Self(NODE | u64::from(place))
    }

    #[inline(always)]
    pub(super) fn of(Hint { bounds, logs }: Hint) -> Self {
        if let Some(sign) = bounds.value() {
            let plies = if sign.is_gt() { bounds.least } else { bounds.most }.plies();
            return Self(LEAF | u64::from(plies.unwrap_or(0)) << 2 | (sign as i64 + 1) as u64);
        }
        let is_held = [bounds.most <= Outcome::Draw, bounds.least >= Outcome::Draw];
        let half =
            |at: usize| if is_held[at] { 0 } else { work(logs[at][0]) << 15 | work(logs[at][1]) };
        Self(GUESS | half(1) << 30 | half(0))
    }

    /// The place of its node, if it has one.
    #[inline(always)]
    pub(super) fn place(self) -> Option<u32> {
        (self.0 & NODE != 0).then_some(self.0 as u32)
    }

    /// How a claim stands where there is no node.
    #[inline(always)]
    pub(super) fn standing(self, attacker: u8) -> Standing {
        let half = (self.0 >> (30 * attacker)) as u32 & 0x3fff_ffff;
        match self.0 & (LEAF | GUESS) {
            GUESS if half != 0 => {
                Standing::Open([half >> 15, half & 0x7fff].map(|it| f32::from_bits(it << 16)))
            }
            LEAF if self.0 & 3 == 2 - 2 * u64::from(attacker) => {
                Standing::Won((self.0 >> 2) as u32)
            }
            0 => Standing::Open([1.0; 2]),
            _ => Standing::Held,
        }
    }
}
