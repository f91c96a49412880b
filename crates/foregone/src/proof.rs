//! Proofs that anyone can check.

use std::fmt;

use foregone_core::{Error, Message, Options, Remedy};
use foregone_formats::Text;
use foregone_present::report::Verdict;
use foregone_proof::Unreadable;

use crate::handles::Game;

/// A position's value, with the evidence for it. It prints as the text of a proof file.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) foregone_proof::Proof);

impl Proof {
    /// Reads a proof file.
    pub fn read(file: &Text) -> Result<Self, Error> {
        foregone_proof::Proof::parse(file.content()).map(Self).map_err(|fault| {
            let error = match fault {
                Unreadable::TooNew(version) => Error::input(
                    format!("this release cannot read version {version} of proofs"),
                    "upgrade foregone",
                ),
                Unreadable::Malformed(cause) => Error::input(
                    format!("this is not a whole proof: {cause}"),
                    Message::advice("give a file that {} wrote", Remedy::Proof),
                ),
            };
            error.in_file(file.name(), 1)
        })
    }

    /// Checks it against every defence, with the rules and the tables that it names. Any of those
    /// that are missing are built.
    pub fn verify(&self, options: &Options) -> Result<Verdict, Error> {
        self.check(false, options)
    }

    /// As [`Proof::verify`], and also rechecks every value in those tables and all below them.
    pub fn verify_deeply(&self, options: &Options) -> Result<Verdict, Error> {
        self.check(true, options)
    }

    fn check(&self, is_deep: bool, options: &Options) -> Result<Verdict, Error> {
        let game = Game::from_text(&self.0.game, self.0.file.as_deref().unwrap_or_default())?;
        let position = game.position(&self.0.position)?;
        let checked = options.on_threads(|| position.0.check(&self.0, is_deep, options))?;
        Ok(Verdict::new(&*position.0, checked, is_deep, options.chosen_wording()))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.write())
    }
}
