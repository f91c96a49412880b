//! Proof files and their checker. It shares only the rules with the code that writes proofs.
//! This crate is internal: use `foregone`.
//!
//! `docs/proofs.md` gives the format.

mod file;
mod mill;
mod policy;
mod tree;

pub use file::{Mill, Node, Proof, Unreadable};
use foregone_core::Stop;
pub use mill::check_mill;
pub use policy::{Goal, check_policy};
pub use tree::{Tally, check_tree};

/// Why a proof was not accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Rejection {
    /// It is wrong, for this reason.
    Flaw(String),
    /// The check was stopped.
    Stop(Stop),
}

impl<H: Into<Stop>> From<H> for Rejection {
    fn from(stop: H) -> Self {
        Self::Stop(stop.into())
    }
}

fn flaw<T>(reason: impl Into<String>) -> Result<T, Rejection> {
    Err(Rejection::Flaw(reason.into()))
}

fn require(holds: bool, reason: &str) -> Result<(), Rejection> {
    if holds { Ok(()) } else { flaw(reason) }
}
