//! Rules files of format 2, and the games that are bundled as such. This crate is internal: use
//! `foregone`. `docs/rules-language.md` describes the language.
//!
//! `reading` parses a file. `compile` runs each side's rules on symbols, which gives straight paths
//! of terms over sets of squares. It proves symmetries on those, and lowers them for the machine.

mod compile;
mod game;
mod layout;
pub mod library;
mod notation;
mod reading;
mod sample;
#[cfg(test)]
mod tests;

pub use compile::Fold;
pub use game::{Move, Position, Scripted};
pub use layout::Mark;
pub use notation::{Contents, Named};
pub use reading::{Look, is_format_2};
pub use sample::Sample;
