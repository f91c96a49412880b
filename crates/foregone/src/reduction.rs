//! A game of geography as a position of checkers.

use std::fmt;

use foregone_core::words::{capitalised, counted, grouped};
use foregone_core::{Error, Game as _, Message, Notation, Options, Remedy, Wording};
use foregone_draughts::{Form, Sparse};
use foregone_graph::{Geography, Journey, Mode};
use foregone_graph_search::Winners;
use foregone_present::layout::{fill, paragraph};
use foregone_present::report::{Scene, write_rules};
use foregone_present::{Picture, draw_marked, lay_out_marked};
use foregone_reduction::{Compiled, Instance, Stage};
use serde::Serialize;

use crate::families::draughts;
use crate::handles::{Game, Position};
use crate::proof::Proof;

/// A checkers position that Black, moving first, wins just if the first player wins a geography.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Reduction {
    /// The full name of the game of checkers.
    pub game: String,
    /// Its rules in a sentence.
    pub rules: String,
    /// `black` or `white`, from solving the geography. None if that was stopped.
    pub winner: Option<String>,
    /// Whether the winner's strategy in checkers has been checked against every defence.
    pub certified: bool,
    /// All the kings.
    pub kings: u32,
    /// Those that play the geography.
    pub core_kings: u32,
    /// The rows of the mill that finishes the game.
    pub mill_rows: u32,
    /// The checkers moves of the last line that was translated.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<Vec<String>>,
    /// Why the winner is unknown, or why certifying it failed.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    notices: Vec<String>,
    #[serde(skip)]
    wording: Wording,
    #[serde(skip)]
    source: (Game, Journey),
    #[serde(skip)]
    compiled: Compiled,
    /// The geography and the checkers after the last line that was translated.
    #[serde(skip)]
    reached: (Journey, Stage),
}

/// The geography in a game, if each of its arcs serves once.
pub(crate) fn edge_geography(game: &Game) -> Result<&Geography, Error> {
    let geography = game.family::<Geography>().filter(|it| it.mode == Mode::Edge);
    geography.ok_or_else(|| {
        Error::input(
            "only edge geography is compiled to checkers",
            "name the game as geography:FILE",
        )
    })
}

pub(crate) fn position_of(stage: &Stage) -> Position {
    let placed = draughts::game(*stage.game.rules()).place::<Sparse>(stage.position.clone());
    placed.unwrap_or_else(|| unreachable!("a game of draughts is of that family"))
}

impl Reduction {
    /// Checks that a game is Bipartite Planar Geography, compiles it, and solves the geography.
    pub fn new(geography: &Game, options: &Options) -> Result<Self, Error> {
        let (source, budget) = (edge_geography(geography)?, options.budget(None));
        let instance = Instance::check(&source.graph, &budget)?;
        let compiled = Compiled::new(&instance, &budget)?;
        let (start, rules) = (source.journey(Some(instance.start)), compiled.stage.game.rules());
        let (winner, reason) = match options
            .on_threads(|| Winners::new(source).mover_wins(&start, &budget))
        {
            Ok(first_wins) => (Some(if first_wins { "black" } else { "white" }.to_owned()), None),
            Err(stop) => (None, Some(stop.shortfall()?.reason.text)),
        };
        let left_out = Some(instance.unreachable()).filter(|&vertices| vertices > 0);
        let left_out = left_out.map(|it| {
            format!(
                "play cannot reach {}, which the board leaves out",
                counted(it, "vertex", "vertices")
            )
        });
        Ok(Self {
            game: rules.full_name(),
            rules: rules.sentence(),
            winner,
            certified: false,
            kings: compiled.stage.position.pieces().len() as u32,
            core_kings: compiled.core.size() as u32,
            mill_rows: compiled.rows as u32,
            line: None,
            reason,
            notices: geography.notices().iter().cloned().chain(left_out).collect(),
            wording: options.chosen_wording(),
            reached: (start.clone(), compiled.stage.clone()),
            source: (geography.clone(), start),
            compiled,
        })
    }

    /// The position.
    pub fn position(&self) -> Position {
        position_of(&self.compiled.stage)
    }

    /// Writes the winner's strategy and verifies it. If that fails, `reason` says why.
    pub fn certify(&mut self, options: &Options) -> Result<Option<Proof>, Error> {
        let (geography, start) = (edge_geography(&self.source.0)?, &self.source.1);
        let budget = options.budget(None);
        let proof = match options.on_threads(|| self.compiled.strategy(geography, start, &budget)) {
            Ok(proof) => Ok(Proof(proof)),
            Err(stop) => Err(stop.shortfall()?.reason.text),
        };
        let rest = budget.time_left().map_or(options.clone(), |left| options.clone().time(left));
        self.reason = match &proof {
            Ok(proof) => proof.verify(&rest)?.reason,
            Err(reason) => Some(reason.clone()),
        };
        self.certified = self.reason.is_none();
        Ok(proof.ok().filter(|_| self.certified))
    }

    /// Sets `line` to the checkers moves for some moves of geography, and gives the position after
    /// them. The start may be named first.
    pub fn translate(&mut self, moves: &str) -> Result<Position, Error> {
        let (geography, start) = (edge_geography(&self.source.0)?, &self.source.1);
        let from_start =
            || geography.parse_position(moves).ok().filter(|it| it.start() == start.token());
        let journey = from_start().map_or_else(|| geography.play_text(start, moves), Ok);
        let journey = journey.map_err(|fault| Error::at(moves, fault))?;
        let arcs: Vec<_> = journey.steps().iter().map(|step| step.item).collect();
        let (names, position) = self.compiled.translate(&arcs)?;
        self.line = Some(names);
        self.reached = (journey, self.compiled.stage.with_position(position));
        Ok(position_of(&self.reached.1))
    }

    /// The geography after the last line that was translated, or at its start.
    pub fn geography(&self) -> Position {
        let placed = self.source.0.place::<Geography>(self.reached.0.clone());
        placed.unwrap_or_else(|| unreachable!("a game that was compiled is a geography"))
    }

    /// The board after that line, with its gadgets named. Its routes are the captures that stand
    /// for moves of the geography, under the names of those.
    pub fn scene(&self) -> Result<Scene, Error> {
        let (geography, (journey, stage)) = (edge_geography(&self.source.0)?, &self.reached);
        let steps = geography.moves(journey)?;
        let names = geography.write_moves(journey, &steps);
        let captures = self.compiled.core.moves(stage, &stage.position)?;
        let named = captures.into_iter().filter_map(|(_, found, arc)| {
            let head = geography.graph.links[arc? as usize].ends[1];
            Some((names[steps.iter().position(|step| step.to == head)?].clone(), found))
        });
        let marks = self.compiled.picture(&geography.graph);
        let layout = lay_out_marked(&stage.game, &stage.position, named.collect(), &marks)?;
        Scene::new(&*position_of(stage).0, layout)
    }

    /// The core with its gadgets named, and the foot of the mill.
    pub fn picture(&self) -> Result<Picture, Error> {
        let Stage { game, position, .. } = &self.compiled.stage;
        let marks = self.compiled.picture(&edge_geography(&self.source.0)?.graph);
        draw_marked(game, position, &marks)
    }
}

foregone_present::report!(Reduction, |it| it.reason.is_none(); notices: notices);

impl fmt::Display for Reduction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let reason = self.reason.as_deref().unwrap_or_default();
        let answer = match (&self.winner, self.certified) {
            (None, _) => format!("The winner of the geography is unknown: {reason}."),
            (Some(winner), is_certified) => {
                let player = if winner == "black" { "first" } else { "second" };
                let checkers = match &self.reason {
                    _ if is_certified => {
                        "wins the checkers. That is certified against every defence".to_owned()
                    }
                    Some(reason) => {
                        format!("should win the checkers. That is not certified: {reason}")
                    }
                    None => Message::from("should win the checkers. That is not certified")
                        .and(" until {} checks it", Remedy::Proof)
                        .worded(self.wording),
                };
                format!(
                    "The {player} player wins the geography, and {} {checkers}.",
                    capitalised(winner)
                )
            }
        };
        paragraph(f, &answer)?;
        writeln!(f)?;
        paragraph(
            f,
            &format!(
                "The game is {}, with Black to move. Of its {} kings, {} play the geography, and the rest are a mill of {} rows.",
                self.compiled.stage.game_name(),
                grouped(self.kings),
                grouped(self.core_kings),
                grouped(self.mill_rows),
            ),
        )?;
        if let Some(line) = &self.line {
            writeln!(f, "\nThe line in checkers:")?;
            fill(f, line)?;
        }
        write_rules(f, &self.rules)
    }
}
