//! The names of the settings that have a few values, which Python shares. Aliases follow a name.
#![allow(missing_docs, reason = "each is a list of names")]

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use foregone::{Builder, ChainFormat, Finish, Method, Player, Value};

pub type Choices<T> = &'static [(&'static [&'static str], T)];

pub const PLAYERS: Choices<Player> = &[(&["random"], Player::Random), (&["best"], Player::Best)];
pub const VALUES: Choices<Value> =
    &[(&["win"], Value::Win), (&["draw"], Value::Draw), (&["loss"], Value::Loss)];
pub const FINISHES: Choices<Finish> =
    &[(&["stay"], Finish::Stay), (&["bounce"], Finish::Bounce), (&["pass"], Finish::Pass)];
pub const FORMATS: Choices<ChainFormat> = &[
    (&["matrix"], ChainFormat::Matrix),
    (&["edges", "edgelist", "edge-list", "long"], ChainFormat::Edges),
    (&["dot"], ChainFormat::Dot),
    (&["mtx", "matrix-market"], ChainFormat::MatrixMarket),
    (&["tra"], ChainFormat::Tra),
    (&["drn"], ChainFormat::Drn),
];
pub const METHODS: Choices<Method> = &[
    (&["auto"], Method::Auto),
    (&["linear", "equations"], Method::Linear),
    (&["reversible", "shortcut"], Method::Reversible),
    (&["simulation", "simulate"], Method::Simulation),
    (&["all"], Method::All),
];
pub(crate) const BUILDERS: Choices<Builder> = &[
    (&["auto"], Builder::Auto),
    (&["avx512"], Builder::Avx512),
    (&["avx2"], Builder::Avx2),
    (&["portable"], Builder::Portable),
    (&["general"], Builder::General),
];

/// The value with a name, in any case.
pub fn find<T: Copy>(choices: Choices<T>, name: &str) -> Option<T> {
    let has_name = |names: &[&str]| names.iter().any(|it| it.eq_ignore_ascii_case(name));
    choices.iter().find(|choice| has_name(choice.0)).map(|choice| choice.1)
}

pub(crate) fn one_of<T: Copy + Send + Sync>(
    choices: Choices<T>,
) -> impl TypedValueParser<Value = T> {
    let names = choices.iter().map(|it| PossibleValue::new(it.0[0]).aliases(&it.0[1..]));
    PossibleValuesParser::new(names).try_map(|name| find(choices, &name).ok_or("no such value"))
}
