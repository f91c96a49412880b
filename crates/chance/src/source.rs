//! Where a chain comes from, and so what its states are called.

use std::borrow::Cow;

use foregone_core::{
    Arrange, Budget, Error, Message, Remedy, Stop, Wording, closest, excerpt, words,
};
use foregone_formats::{Span, number};
use foregone_markov::read::NamedChain;
use foregone_markov::walk::Walk;
use foregone_markov::{Chain, RBig, reversible_weights};

use crate::Question;

const MOST_LISTED: usize = 12;

pub(crate) enum Source {
    Walk(Walk),
    File { name: String, chain: NamedChain },
}

impl Source {
    pub(crate) fn name(&self) -> String {
        match self {
            Self::Walk(walk) => {
                let blocked: Vec<_> =
                    walk.blocked().map(|square| walk.board().name(square)).collect();
                let blocked =
                    if blocked.is_empty() { "none".to_owned() } else { blocked.join(" ") };
                let wrap = if walk.wraps() { "yes" } else { "no" };
                format!("{}:{},wrap={wrap},blocked={blocked}", walk.piece().name(), walk.board())
            }
            Self::File { name, .. } => format!("chain:{name}"),
        }
    }

    pub(crate) fn rules(&self) -> String {
        let steps = "A walk takes at least one step.";
        match self {
            Self::Walk(walk) => {
                let edges = if walk.wraps() { " with its opposite edges joined" } else { "" };
                let blocked = match walk.blocked().count() {
                    0 => String::new(),
                    count => {
                        format!(", {} blocked", words::counted(count, "square is", "squares are"))
                    }
                };
                let (piece, board) = (walk.piece().name(), walk.board());
                format!(
                    "The {piece} is on the {board} board{edges}{blocked}, and each step is equally likely to go to any square that it can reach. {steps}"
                )
            }
            Self::File { name, chain } => {
                let (states, arcs) = (
                    words::counted(chain.names.len(), "state", "states"),
                    words::counted(chain.chain.arc_count(), "arc", "arcs"),
                );
                format!("The chain in {} has {states} and {arcs}. {steps}", excerpt(name))
            }
        }
    }

    pub(crate) fn notices(&self, wording: Wording) -> Vec<String> {
        match self {
            Self::Walk(_) => Vec::new(),
            Self::File { chain, .. } => chain.notices.iter().map(|it| it.worded(wording)).collect(),
        }
    }

    pub(crate) fn chain(&self, budget: &Budget) -> Result<Cow<'_, Chain>, Stop> {
        match self {
            Self::Walk(walk) => walk.chain(budget).map(Cow::Owned),
            Self::File { chain, .. } => Ok(Cow::Borrowed(&chain.chain)),
        }
    }

    pub(crate) fn walk(&self) -> Option<&Walk> {
        match self {
            Self::Walk(walk) => Some(walk),
            Self::File { .. } => None,
        }
    }

    pub(crate) fn state_name(&self, state: u32) -> String {
        match self {
            Self::Walk(walk) => walk.board().name(state),
            Self::File { chain, .. } => chain.names[state as usize].clone(),
        }
    }

    /// The states that a user's text names.
    fn states(&self, text: &str) -> Result<Vec<u32>, Error> {
        match self {
            Self::Walk(walk) => {
                let squares =
                    walk.board().parse_squares(text).map_err(|fault| Error::at(text, fault))?;
                match squares.iter().find(|&&square| walk.is_blocked(square)) {
                    Some(&square) => Err(Error::input(
                        format!("{} is blocked", self.state_name(square)),
                        "start and end on squares that are free",
                    )),
                    None if squares.is_empty() => {
                        Err(Error::input("a square is missing", "write one such as a1 or 1,1"))
                    }
                    None => Ok(squares),
                }
            }
            Self::File { chain, .. } => named_states(chain, text),
        }
    }

    /// The question's start, or the usual one.
    pub(crate) fn start(&self, question: &Question) -> Result<u32, Error> {
        let states = match (&question.from, self) {
            (Some(text), _) => self.states(text)?,
            (None, Self::Walk(_)) => self.states(&self.state_name(0)).map_err(|error| {
                error.with_advice(Message::advice("name a free square with {}", Remedy::From))
            })?,
            (None, Self::File { chain, .. }) => named_states(chain, "init").map_err(|_| {
                Error::input(
                    "the start is missing",
                    Message::from(known_states(chain))
                        .and("; name the start with {}", Remedy::From),
                )
            })?,
        };
        match states[..] {
            [start] => Ok(start),
            _ => Err(Error::input(
                format!("the start names {} states", states.len()),
                Message::advice("name one with {}", Remedy::From)
                    .and(", or use {}", Remedy::AllStarts),
            )),
        }
    }

    /// The question's targets, in order.
    pub(crate) fn targets(&self, question: &Question) -> Result<Vec<u32>, Error> {
        let mut targets = Vec::new();
        for text in &question.to {
            targets.extend(self.states(text)?);
        }
        targets.arrange();
        targets.dedup();
        Ok(targets)
    }

    /// Fails for a piece that has no move from `start`.
    pub(crate) fn check_can_move(&self, start: u32) -> Result<(), Error> {
        let Some(walk) = self.walk().filter(|walk| walk.move_count(start) == 0) else {
            return Ok(());
        };
        let cause = format!(
            "the {} has no move from {}, so it never leaves or returns",
            walk.piece().name(),
            self.state_name(start)
        );
        Err(Error::input(cause, "start on another square, or use a larger board"))
    }

    /// The mean return time and the reason for it, if the chain is reversible.
    pub(crate) fn shortcut(
        &self,
        start: u32,
        budget: &Budget,
    ) -> Result<Option<(RBig, String)>, Stop> {
        let name = excerpt(&self.state_name(start));
        match self {
            Self::Walk(walk) => {
                let (total, own) = (walk.total_moves(start, budget)?, walk.move_count(start));
                let mean = RBig::from_parts(total.into(), own.into());
                let (total, own) = (words::grouped(total), words::grouped(own));
                let reason = format!(
                    "Every move can be undone, so in the long run the {} is on each square in proportion to its moves. The squares that it can reach have {total} moves in all, and {name} has {own}, so the mean return time is {total} / {own}.",
                    walk.piece().name()
                );
                Ok(Some((mean, reason)))
            }
            Self::File { chain, .. } => Ok(reversible_weights(&chain.chain, start).map(|weights| {
                let mean = weights.iter().fold(RBig::ZERO, |sum, weight| sum + &weight.1) / &weights[0].1;
                let share = excerpt(&number::write(&(RBig::ONE / &mean)));
                (mean, format!("The chain is reversible, so balancing each arc against its reverse gives the share of the long run in {name}: {share}. The mean return time is one over that."))
            })),
        }
    }

    /// Why a walk may never arrive. `trap` is a state that it can reach and never arrive from.
    pub(crate) fn why_infinite(
        &self,
        start: u32,
        targets: &[u32],
        is_possible: bool,
        trap: Option<u32>,
    ) -> String {
        let name = |state: u32| excerpt(&self.state_name(state));
        let goal = match targets {
            [only] if *only == start => "back".to_owned(),
            [only] => format!("to {}", name(*only)),
            _ => "to a target".to_owned(),
        };
        let changes_colour = |walk: &&Walk| {
            targets.iter().all(|&target| walk.kept_colour(target) != walk.kept_colour(start))
        };
        match (self.walk(), trap.filter(|_| is_possible)) {
            (Some(walk), _) if walk.move_count(start) == 0 => {
                format!("The {} has no move from {}.", walk.piece().name(), name(start))
            }
            (Some(walk), _) if changes_colour(&walk) => {
                let piece = walk.piece().name();
                format!(
                    "{} {piece} never changes colour, so no moves lead from {} {goal}.",
                    if piece.starts_with('a') { "An" } else { "A" },
                    name(start)
                )
            }
            (_, Some(trap)) => {
                format!("The walk can reach {}, and no steps lead from there {goal}.", name(trap))
            }
            _ => format!("No steps lead from {} {goal}.", name(start)),
        }
    }
}

fn known_states(chain: &NamedChain) -> String {
    let names: Vec<_> = chain.names.iter().take(MOST_LISTED).map(|name| excerpt(name)).collect();
    let more = if chain.names.len() > MOST_LISTED { ", …" } else { "" };
    format!("the states are {}{more}", names.join(", "))
}

fn named_states(chain: &NamedChain, text: &str) -> Result<Vec<u32>, Error> {
    let bare = |name: &str| {
        Span::whole(name)
            .name()
            .chars()
            .filter(|it| !it.is_whitespace() && !"\"'()".contains(*it))
            .flat_map(char::to_lowercase)
            .collect::<String>()
    };
    let matching = |is_same: &dyn Fn(&str) -> bool| {
        (0..).zip(&chain.names).filter(|it| is_same(it.1)).map(|it| it.0).collect::<Vec<u32>>()
    };
    let composed = Span::whole(text).trim().name();
    let labelled =
        || chain.labels.iter().filter(|label| label.0 == composed).map(|label| label.1).collect();
    let wanted = bare(text);
    let loosely = || {
        Some(matching(&|name| bare(name) == wanted))
            .filter(|states| states.len() == 1)
            .unwrap_or_default()
    };
    let ways: [&dyn Fn() -> Vec<u32>; 4] = [
        &|| matching(&|name| name == text),
        &|| matching(&|name| name == composed),
        &labelled,
        &loosely,
    ];
    ways.iter().map(|way| way()).find(|states| !states.is_empty()).ok_or_else(|| {
        let meant =
            closest(text, chain.names.iter().map(String::as_str).filter(|name| name.len() > 3));
        let fix = meant.map_or_else(
            || known_states(chain),
            |name| format!("did you mean `{}`?", excerpt(name)),
        );
        Error::input(format!("the chain has no state `{}`", excerpt(text)), fix)
    })
}
