//! The compiler and the machine, against plain ways to the same answers.

mod faults;
mod moves;
mod solvers;

use foregone_formats::Span;

use crate::{Scripted, library};

/// A bundled game, such as `hex:3x3`.
fn bundled(name: &str) -> Scripted {
    let (own, options) = name.split_at(name.find([':', ',']).unwrap_or(name.len()));
    Scripted::new(own, library::find(own).unwrap().1, Span::whole(options)).unwrap()
}
