//! What is proved of an outcome.

use std::cmp::Ordering;

use crate::Outcome;

/// The least and the most that an outcome can be. They may give its value and no distance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bounds {
    /// The worst for the side to move.
    pub least: Outcome,
    /// The best for it.
    pub most: Outcome,
}

impl Bounds {
    /// What holds of any position.
    pub const UNKNOWN: Self = Self::new(Outcome::Loss(0), Outcome::Win(0));
    /// A win of any length.
    pub const WIN: Self = Self::new(Outcome::ANY_WIN, Outcome::Win(0));
    /// A loss of any length.
    pub const LOSS: Self = Self::new(Outcome::Loss(0), Outcome::ANY_LOSS);

    /// From one outcome up to another.
    pub const fn new(least: Outcome, most: Outcome) -> Self {
        Self { least, most }
    }

    /// Whether the value and the distance are both proved.
    pub fn is_exact(self) -> bool {
        self.least == self.most
    }

    /// The outcome, if it is proved.
    pub fn exact(self) -> Option<Outcome> {
        self.is_exact().then_some(self.least)
    }

    /// Whether the value is proved.
    #[inline]
    pub fn is_decided(self) -> bool {
        self.least.sign() == self.most.sign()
    }

    /// The [`Outcome::sign`], if the value is proved.
    #[inline]
    pub fn value(self) -> Option<Ordering> {
        self.is_decided().then(|| self.least.sign())
    }

    /// The slowest that a proved win or loss can be, unless no distance is known.
    pub fn plies_at_most(self) -> Option<u32> {
        self.slowest().filter(|&plies| plies < Outcome::UNMEASURED)
    }

    /// Whether it is a win or a loss that rests on a table of values alone.
    pub fn is_unmeasured(self) -> bool {
        self.slowest().is_some_and(|plies| plies >= Outcome::UNMEASURED)
    }

    fn slowest(self) -> Option<u32> {
        let slowest = self.least.plies().max(self.most.plies());
        slowest.filter(|&plies| self.is_decided() && Outcome::Win(plies) > Outcome::ANY_WIN)
    }

    /// What a table of values alone says.
    #[inline]
    pub fn of_value(value: Ordering) -> Self {
        let (slowest, quickest) = (Outcome::unmeasured(value), Outcome::ended(value));
        Self::new(slowest.min(quickest), slowest.max(quickest))
    }

    /// What a move to this position is worth to the player who makes it.
    #[must_use]
    #[inline]
    pub fn for_parent(self) -> Self {
        let back = |bound: Outcome| match bound.for_parent() {
            worth if worth > Outcome::Draw => worth.max(Outcome::ANY_WIN),
            worth if worth < Outcome::Draw => worth.min(Outcome::ANY_LOSS),
            draw => draw,
        };
        Self::new(back(self.most), back(self.least))
    }

    /// What two proofs give together.
    #[inline]
    #[must_use]
    pub fn and(self, other: Self) -> Self {
        Self::new(self.least.max(other.least), self.most.min(other.most))
    }

    /// What the better of two moves is worth, if there is a second.
    #[inline]
    #[must_use]
    pub fn or(self, other: Option<Self>) -> Self {
        other.map_or(self, |it| Self::new(self.least.max(it.least), self.most.max(it.most)))
    }

    /// Adds a search's answer: a lower bound if it reaches `target`, and otherwise an upper one.
    #[inline]
    pub fn tighten(&mut self, bound: Outcome, target: Outcome) {
        match bound >= target {
            true => self.least = self.least.max(bound),
            false => self.most = self.most.min(bound),
        }
    }

    /// The bound that puts the outcome on one side of `target`, if there is one.
    #[inline]
    pub fn settle(self, target: Outcome) -> Option<Outcome> {
        (self.least >= target).then_some(self.least).or((self.most < target).then_some(self.most))
    }

    /// Orders moves by what is proved of them. An unknown one comes between draws and losses.
    pub fn rank(self) -> (Outcome, Outcome) {
        (self.least.max(self.most.min(Outcome::Draw)), self.least)
    }
}

impl From<Outcome> for Bounds {
    #[inline]
    fn from(outcome: Outcome) -> Self {
        Self::new(outcome, outcome)
    }
}

impl From<Option<Outcome>> for Bounds {
    fn from(outcome: Option<Outcome>) -> Self {
        outcome.map_or(Self::UNKNOWN, Self::from)
    }
}
