//! Proofs that anyone can check.

use std::fmt;
use std::io::{BufReader, Read};

use foregone_core::{Error, ErrorKind, Options};
use foregone_draughts::{Form, Sparse};
use foregone_engine::Checked;
use foregone_formats::Text;
use foregone_present::report::Verdict;
use foregone_proof::certificate::{Heading, MAGIC};
use foregone_proof::{Rejection, Tally, Unreadable};

use crate::handles::Game;

/// A position's value, with the evidence for it. It prints as the text of a proof file.
#[derive(Clone, Debug)]
pub struct Proof(pub(crate) foregone_proof::Proof);

impl Proof {
    /// Reads a proof file.
    pub fn read(file: &Text) -> Result<Self, Error> {
        let read = foregone_proof::Proof::parse(file.content());
        read.map(Self).map_err(|fault| Error::from(fault).in_file(file.name(), 1))
    }

    /// Checks a proof file of any version as [`Proof::verify`] does, or with `is_deep` as
    /// [`Proof::verify_deeply`] does. A certificate is checked as it is read, on all threads.
    pub fn verify_file(
        name: &str,
        mut input: impl Read + Send,
        is_deep: bool,
        options: &Options,
    ) -> Result<Verdict, Error> {
        Self::check_file(
            name,
            &mut BufReader::new(&mut input as &mut (dyn Read + Send)),
            is_deep,
            options,
        )
    }

    fn check_file(
        name: &str,
        input: &mut (dyn Read + Send),
        is_deep: bool,
        options: &Options,
    ) -> Result<Verdict, Error> {
        let (mut start, in_file) = (Vec::new(), |error: Error| error.in_file(name, 1));
        let read = input.take(MAGIC.len() as u64).read_to_end(&mut start);
        read.map_err(|reason| {
            Error::new(ErrorKind::File, format!("cannot read {name}: {reason}"))
        })?;
        if start != MAGIC && start.starts_with(&MAGIC[..4]) {
            let cause = "this certificate has been changed as if it were text";
            return Err(in_file(Error::input(cause, "copy it again, as a binary file")));
        } else if start != MAGIC {
            return Self::read(&Text::from_reader(name, start.chain(input))?)?
                .check(is_deep, options);
        }
        let heading = Heading::read(input).map_err(|it| in_file(it.into()))?;
        let position = Game::built_in(&heading.game)
            .and_then(|it| it.position(&heading.position))
            .map_err(in_file)?;
        let subject = position.in_family::<Sparse>().filter(|it| it.0.rules().drawing().is_none());
        let malformed =
            || in_file(Unreadable::Malformed("its game has no certificates".to_owned()).into());
        let (game, root) = subject.ok_or_else(malformed)?;
        let value =
            ["loss", "draw", "win"].iter().position(|&it| it == heading.value).map(|it| it.cmp(&1));
        let result = options.on_threads(|| {
            let value = value
                .ok_or_else(|| Rejection::Flaw("its value is not win, draw or loss".to_owned()))?;
            foregone_draughts_search::check(*game.rules(), (root, value), input, (options, is_deep))
        });
        let (result, tables) = match result {
            Ok((positions, tables)) => (Ok(Tally { positions, mills: 0 }), tables),
            Err(Rejection::Unreadable(fault)) => return Err(in_file(fault.into())),
            Err(rejection) => (Err(rejection), Vec::new()),
        };
        let checked = Checked::new(&heading.value, result, tables)?;
        Ok(Verdict::new(&*position.0, checked, is_deep, options.chosen_wording()))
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
        let checked = position
            .0
            .checked(options.on_threads(|| position.0.check(&self.0, is_deep, options)))??;
        Ok(Verdict::new(&*position.0, checked, is_deep, options.chosen_wording()))
    }
}

impl fmt::Display for Proof {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.write())
    }
}
