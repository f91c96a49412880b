//! The tables of every game. This crate is internal: use `foregone`.
//!
//! A game implements [`Scheme`], and its [`Folder`] does the rest.

mod build;
mod cited;
mod cut;
mod cutter;
mod folder;
mod parts;
mod plain;
mod plan;
pub mod rates;
mod reader;
mod scan;
mod scheme;
mod whole;

pub use build::Order;
pub use cited::{Citations, Cited};
pub use cut::{Cut, Part, Window, Work, share_of};
pub use folder::Folder;
pub use parts::Placing;
pub use plan::{Job, OPTIMISM, Plan};
pub use reader::Reader;
pub use scan::Mined;
pub use scheme::{Method, PartNeeds, Scheme, no_general_resets};
pub use whole::{Keyed, Whole, merged};
