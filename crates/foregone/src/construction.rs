//! The positions of the paper's proof that N x N checkers is PSPACE-hard.

use std::fmt;
use std::time::Duration;

use foregone_core::words::grouped;
use foregone_core::{Bounds, Error, ErrorKind, Notation, Options, Stop, in_rust};
use foregone_draughts::{Form, Marks, Side, Sparse};
use foregone_engine::Pick;
use foregone_present::layout::{columns, fill, paragraph};
use foregone_present::report::{Choice, write_rules};
use foregone_present::{Picture, draw_marked};
use foregone_reduction::Stage;
use foregone_reduction::construct::{self, Built, Evidence, Phalanx};
use serde::Serialize;

use crate::handles::{Game, Position};
use crate::reduction::{edge_geography, position_of};

const DEFAULT_TIME: Duration = Duration::from_secs(10);

/// Something that is said of a construction.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Claim {
    /// The claim in a sentence.
    pub claim: String,
    /// What stands behind it.
    pub evidence: Evidence,
}

/// Some moves, and what they are for.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedLine {
    /// What they are.
    pub name: String,
    /// The moves.
    pub moves: Vec<String>,
}

/// A size, and what it counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NamedSize {
    /// What it counts.
    pub name: String,
    /// The number, in decimal.
    pub size: String,
}

/// One of the paper's positions, with what was checked about it.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Construction {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The position as a FEN.
    pub position: String,
    /// What is said of it.
    pub claims: Vec<Claim>,
    /// The lines of play that the claims speak of.
    pub lines: Vec<NamedLine>,
    /// Its sizes, and those that the full argument needs.
    pub sizes: Vec<NamedSize>,
    #[serde(skip)]
    drawn: (Stage, Marks),
    #[serde(skip)]
    phalanx: Option<Phalanx>,
}

impl Construction {
    /// The (n, m, k) phalanx: n White `kings` in an m by m `interior`, with k Black kings on its
    /// `rim`, in a frame 4n deep. Every defence is tried, for up to 10 s by default.
    pub fn phalanx(kings: u32, interior: u32, rim: u32, options: &Options) -> Result<Self, Error> {
        let phalanx = Phalanx::new(kings.into(), interior.into(), rim.into())?;
        let built = Self::of(phalanx.build(&options.budget(Some(DEFAULT_TIME))))?;
        Ok(Self { phalanx: Some(phalanx), ..built })
    }

    /// Nested squares of White kings around a Black one. The radius is a multiple of 4.
    pub fn pickets(radius: u32, turns: u32) -> Result<Self, Error> {
        Self::of(construct::pickets(radius.into(), turns.into()))
    }

    /// The same lines opened into a spiral, which Black takes in one move.
    pub fn spiral(radius: u32, turns: u32) -> Result<Self, Error> {
        Self::of(construct::spiral(radius.into(), turns.into()))
    }

    /// The dangerous king before a spiral, with its launch and its ambush.
    pub fn dangerous_king(radius: u32, turns: u32) -> Result<Self, Error> {
        Self::of(construct::dangerous_king(radius.into(), turns.into()))
    }

    /// A geography and the dangerous king inside a phalanx of some depth, inside a spiral.
    pub fn nested(geography: &Game, depth: u32, options: &Options) -> Result<Self, Error> {
        let budget = options.budget(Some(DEFAULT_TIME));
        Self::of(construct::nested(&edge_geography(geography)?.graph, depth.into(), &budget))
    }

    fn of(built: Result<Built, Stop>) -> Result<Self, Error> {
        let Built { stage, picture, claims, lines, sizes } = built?;
        let claim = |(claim, evidence)| Claim { claim, evidence };
        Ok(Self {
            game: stage.game.rules().full_name(),
            rules: stage.game.rules().sentence(),
            position: stage.fen(),
            claims: claims.into_iter().map(claim).collect(),
            lines: lines.into_iter().map(|(name, moves)| NamedLine { name, moves }).collect(),
            sizes: sizes
                .into_iter()
                .map(|(name, size)| NamedSize { name, size: size.to_string() })
                .collect(),
            drawn: (stage, picture),
            phalanx: None,
        })
    }

    /// The position, to solve or to play from.
    pub fn start(&self) -> Position {
        position_of(&self.drawn.0)
    }

    /// The position with its parts named.
    pub fn picture(&self) -> Result<Picture, Error> {
        let (stage, marks) = &self.drawn;
        draw_marked(&stage.game, &stage.position, marks)
    }

    /// Black's move by the squeezing strategy, in any position on a phalanx's board.
    pub fn reply(&self, position: &Position) -> Result<Choice, Error> {
        let is_ours = |(game, inner): &(&Sparse, &foregone_draughts::Position)| {
            game.rules() == self.drawn.0.game.rules() && inner.to_move() == Side::Black
        };
        let (phalanx, (game, inner)) =
            self.phalanx.as_ref().zip(position.in_family().filter(is_ours)).ok_or_else(|| {
                Error::input(
                    "only a phalanx has a strategy, and it is Black's",
                    "give a position on its board, with Black to move",
                )
            })?;
        let chosen = phalanx.squeeze(inner)?;
        let moves = foregone_core::Game::moves(game, inner)?;
        let named = game
            .write_moves(inner, &moves)
            .into_iter()
            .zip(moves)
            .find(|it| Some(&it.1) == chosen.as_ref());
        let (name, _) = named.ok_or_else(|| {
            Error::new(ErrorKind::Input, "the squeeze has no move in this position")
        })?;
        let pick = Pick {
            name,
            worth: Bounds::UNKNOWN,
            is_proved: false,
            replies: None,
            shortfall: None,
            guess: None,
        };
        Ok(Choice::new(&*position.0, pick, in_rust))
    }
}

foregone_present::report!(Construction);

impl fmt::Display for Construction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A longer FEN is left to JSON and to files.
        const MOST_SHOWN: usize = 2000;
        let (stage, start) = (&self.drawn.0, self.start());
        start.0.draw().iter().try_for_each(|board| writeln!(f, "{board}"))?;
        let kings = grouped(stage.position.pieces().len());
        writeln!(
            f,
            "{}, with {kings} kings and {} to move.",
            stage.game_name(),
            stage.position.to_move().title()
        )?;
        match self.position.len() {
            ..MOST_SHOWN => writeln!(f, "{}\n", self.position)?,
            _ => writeln!(f, "The position is too long to print. It can be saved or drawn.\n")?,
        }
        for Claim { claim, evidence } in &self.claims {
            let lead = match evidence {
                Evidence::Checked => "Checked",
                Evidence::Refuted => "False here",
                Evidence::Unchecked => "Not checked, as it is too large for the budget",
                _ => "Rests on the paper",
            };
            paragraph(f, &format!("{lead}: {claim}"))?;
        }
        for NamedLine { name, moves } in &self.lines {
            writeln!(f, "\n{name}:")?;
            fill(f, moves)?;
        }
        if !self.sizes.is_empty() {
            writeln!(f)?;
            columns(f, 1, self.sizes.iter().map(|it| vec![it.name.clone(), grouped(&it.size)]))?;
        }
        write_rules(f, &self.rules)
    }
}
