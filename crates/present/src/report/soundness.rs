//! Whether a problem has just one solution.

use std::fmt;
use std::sync::Arc;

use foregone_core::words::{capitalised, counted};
use foregone_core::{Arrange, Wording};
use foregone_engine::{Alternative, Examination, Kinship};
use serde::Serialize;

use super::{MoveValue, Value, write_board, write_rules};
use crate::Subject;
use crate::layout::{columns, fill, one_word, paragraph};

/// The text cuts a longer list short. The JSON has all.
const MOST_LISTED: usize = 30;

/// How another move that meets the aim differs from that of the main line.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum DualKind {
    /// A change of order: it is as quick, and against each best defence it can come into the
    /// solution within 8 plies.
    Transposition,
    /// A waste of time: it is slower, and a best defence brings its quickest win into the solution
    /// within 8 plies.
    Waste,
    /// A second solution that takes longer.
    Slower,
    /// A second solution that is as quick, or quicker.
    Independent,
    /// It draws, or the lengths are not known well enough to tell.
    Unclear,
}

/// A move that meets the aim in place of one of the main line. At the first ply it is a cook.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Dual {
    /// Its place in the line, from 1.
    pub ply: u32,
    /// The move and its worth.
    #[serde(flatten)]
    pub chosen: MoveValue,
    /// How it differs from the main line.
    pub kind: DualKind,
}

/// A move that may meet the aim too, but was not decided.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct OpenMove {
    /// Its place in the main line, from 1.
    pub ply: u32,
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
}

/// A first move that fails to just one defence.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Try {
    /// The move.
    #[serde(rename = "move")]
    pub name: String,
    /// That defence.
    pub refutation: String,
}

/// The ways to meet a problem's aim: its mate, or else a win, or else a draw.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Soundness {
    /// Whether one first move alone meets the aim, unless that is not decided.
    pub sound: Option<bool>,
    /// Every first move that is proved to, sorted.
    pub keys: Vec<String>,
    /// The main line, which starts with the key.
    pub line: Vec<String>,
    /// The other first moves that meet the aim, best first.
    pub cooks: Vec<Dual>,
    /// The later choices that the winner has in the main line.
    pub duals: Vec<Dual>,
    /// The tries, in a mate.
    pub tries: Vec<Try>,
    /// The moves that were not decided.
    pub undecided: Vec<OpenMove>,
    /// Why something is missing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    aim: Aim,
    #[serde(skip)]
    is_over: bool,
    #[serde(skip)]
    starts_late: bool,
}

#[derive(Clone, Copy, Debug)]
enum Aim {
    Mate(u32),
    Win,
    Draw,
}

/// The check of one problem.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct ProblemCheck {
    /// The full name of the game.
    pub game: String,
    /// Its rules in a sentence.
    pub rules: String,
    /// The position.
    pub position: String,
    /// The side to move.
    pub to_move: String,
    /// The moves in which it is to mate, if that was asked.
    pub mate: Option<u32>,
    /// The value of the position. It may be unknown where a mate is proved not to exist.
    pub value: Value,
    /// Its length, where that is proved.
    pub plies: Option<u32>,
    /// What was found.
    #[serde(flatten)]
    pub soundness: Soundness,
    #[serde(skip)]
    worth: String,
    #[serde(skip)]
    subject: Arc<dyn Subject>,
}

impl DualKind {
    pub(super) fn in_words(self) -> &'static str {
        match self {
            Self::Transposition => "a change of order",
            Self::Waste => "a waste of time",
            Self::Slower => "a slower second solution",
            Self::Independent => "a second solution",
            Self::Unclear => "another win",
        }
    }
}

impl Soundness {
    #[doc(hidden)]
    pub fn new(found: &Examination, mate: Option<u32>, wording: Wording) -> Self {
        let dual = |Alternative { ply, name, worth, kind }: &Alternative| {
            let kind = match (*kind)? {
                Kinship::Transposition => DualKind::Transposition,
                Kinship::Waste => DualKind::Waste,
                Kinship::Slower => DualKind::Slower,
                Kinship::Independent => DualKind::Independent,
                Kinship::Unclear => DualKind::Unclear,
            };
            Some(Dual { ply: *ply, chosen: MoveValue::new(name.clone(), *worth), kind })
        };
        let (cooks, duals): (Vec<_>, _) =
            found.alternatives.iter().filter_map(dual).partition(|it| it.ply == 1);
        let open = found.alternatives.iter().filter(|it| it.kind.is_none());
        let undecided =
            Vec::from_iter(open.map(|it| OpenMove { ply: it.ply, name: it.name.clone() }));
        let key = found.line.first().filter(|_| found.is_solvable == Some(true));
        let mut keys =
            Vec::from_iter(key.into_iter().chain(cooks.iter().map(|it| &it.chosen.name)).cloned());
        keys.arrange();
        let is_whole = undecided.iter().all(|it| it.ply > 1);
        let attempt = |[name, refutation]: [String; 2]| Try { name, refutation };
        Self {
            sound: match (found.is_solvable, keys.len()) {
                (Some(false), _) | (_, 2..) => Some(false),
                (Some(true), 1) if is_whole => Some(true),
                _ => None,
            },
            keys,
            line: found.line.clone(),
            cooks,
            duals,
            tries: found.tries.iter().cloned().map(attempt).collect(),
            undecided,
            reason: found.shortfall.as_ref().map(|it| it.reason.worded(wording)),
            // Only a finished game has a draw that no move keeps.
            is_over: found.bounds.exact().is_some_and(|it| {
                it.plies().map_or(mate.is_none() && found.is_solvable == Some(false), |it| it == 0)
            }),
            starts_late: false,
            aim: match mate {
                Some(moves) => Aim::Mate(moves),
                None if found.bounds.value().is_some_and(|it| it.is_eq()) => Aim::Draw,
                None => Aim::Win,
            },
        }
    }

    pub(super) fn aim_is_win(&self) -> bool {
        !matches!(self.aim, Aim::Draw)
    }

    /// The verdict in a sentence.
    pub(super) fn verdict(&self) -> String {
        let (one, many) = match self.aim {
            Aim::Mate(moves) => (format!("mates in {moves}"), format!("mate in {moves}")),
            Aim::Win => ("wins".to_owned(), "win".to_owned()),
            Aim::Draw => ("draws".to_owned(), "draw".to_owned()),
        };
        match (self.sound, &self.keys[..], self.aim) {
            _ if self.is_over => "Unsound: the game is over.".to_owned(),
            (Some(true), [key], _) => format!("Sound: {key} alone {one}."),
            (Some(_), [], Aim::Mate(_)) => format!("Unsound: no move {one}."),
            (Some(_), [], _) => "Unsound: no move wins or draws.".to_owned(),
            (Some(_), keys, _) => format!("Unsound: {} first moves {many}.", keys.len()),
            (None, [key], _) => format!("Not decided: {key} {one}, and others may."),
            (None, ..) => "Not decided: no key was proved.".to_owned(),
        }
    }

    /// Numbers its moves as those of the second player.
    #[doc(hidden)]
    #[must_use]
    pub fn starting_late(self, starts_late: bool) -> Self {
        Self { starts_late, ..self }
    }

    /// What there is to say beyond the first move, in sentences.
    pub(super) fn remarks(&self) -> Vec<String> {
        let of_kind = |lead: &str, kinds: &[DualKind]| {
            let duals = self.duals.iter().filter(|it| kinds.contains(&it.kind));
            list(lead, duals.map(|it| numbered(it.ply, &it.chosen.name, self.starts_late)))
        };
        [
            of_kind("Duals", &[DualKind::Independent]),
            of_kind("Slower duals", &[DualKind::Slower]),
            of_kind("Duals that were not compared", &[DualKind::Unclear]),
            of_kind("Changes of order", &[DualKind::Transposition]),
            of_kind("Wastes of time", &[DualKind::Waste]),
            list("Tries", self.tries.iter().map(|it| format!("{}? {}!", it.name, it.refutation))),
            list(
                "Open moves",
                self.undecided.iter().map(|it| numbered(it.ply, &it.name, self.starts_late)),
            ),
        ]
        .into_iter()
        .flatten()
        .collect()
    }
}

fn list(lead: &str, names: impl Iterator<Item = String>) -> Option<String> {
    let mut names = Vec::from_iter(names);
    if names.len() > MOST_LISTED + 1 {
        let more = names.drain(MOST_LISTED..).count();
        names.push(format!("and {more} more"));
    }
    let stop = if names.last()?.ends_with('!') { "" } else { "." };
    Some(format!("{lead}: {}{stop}", names.join(", ")))
}

/// Whether a line starts in the middle of a move, as Black's does where White begins the game.
pub(super) fn starts_late(subject: &dyn Subject) -> bool {
    !subject.is_starter_to_move() && subject.sides()[0] == "black"
}

/// Such as `3. 23-18`, or `3... Ra3`.
fn numbered(ply: u32, name: &str, starts_late: bool) -> String {
    let ply = ply + u32::from(starts_late);
    format!("{}{} {}", ply.div_ceil(2), if ply % 2 == 1 { "." } else { "..." }, one_word(name))
}

/// A line that starts at move 1, with each number beside its move.
pub(super) fn numbered_line(line: &[String], starts_late: bool) -> impl Iterator<Item = String> {
    line.iter().zip(1..).map(move |(name, ply)| match ply == 1 || (ply % 2 == 1) != starts_late {
        true => numbered(ply, name, starts_late),
        false => one_word(name),
    })
}

impl ProblemCheck {
    #[doc(hidden)]
    pub fn new(
        subject: Arc<dyn Subject>,
        found: &Examination,
        mate: Option<u32>,
        wording: Wording,
    ) -> Self {
        let [game, rules, position, to_move] = subject.heading();
        let worth = MoveValue::new(String::new(), found.bounds);
        Self {
            game,
            rules,
            position,
            to_move,
            mate,
            value: worth.value,
            plies: worth.plies,
            soundness: Soundness::new(found, mate, wording).starting_late(starts_late(&*subject)),
            worth: worth.worth(),
            subject,
        }
    }
}

crate::report!(ProblemCheck, |it| it.soundness.sound.is_some()
    && it.soundness.undecided.is_empty());

impl fmt::Display for ProblemCheck {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let found = &self.soundness;
        write_board(f, self.subject.draw().as_deref(), &self.to_move, &self.position)?;
        writeln!(f, "\n{}", found.verdict())?;
        if let Some(plies) =
            self.plies.filter(|&it| self.value == Value::Win && Some(it.div_ceil(2)) < self.mate)
        {
            writeln!(
                f,
                "There is a short mate, in {}.",
                counted(plies.div_ceil(2), "move", "moves")
            )?;
        }
        if let Some(key) = found.line.first().filter(|_| !found.cooks.is_empty()) {
            let heading =
                ["Move", &format!("Value for {}, in plies", capitalised(&self.to_move)), ""];
            let cooks = found.cooks.iter().map(|it| {
                let kind = if self.value == Value::Win { it.kind.in_words() } else { "" };
                vec![one_word(&it.chosen.name), it.chosen.worth(), kind.to_owned()]
            });
            let first = [heading, [&one_word(key), &self.worth, "the key"]]
                .map(|it| it.map(str::to_owned).to_vec());
            writeln!(f)?;
            columns(f, 3, first.into_iter().chain(cooks))?;
        }
        if !found.line.is_empty() {
            writeln!(f, "\nMain line:")?;
            fill(f, numbered_line(&found.line, found.starts_late))?;
        }
        let is_clean = self.value == Value::Win
            && !found.keys.is_empty()
            && found.reason.is_none()
            && found.duals.is_empty();
        let clean = is_clean.then(|| "The main line has no duals.".to_owned());
        for remark in clean.into_iter().chain(found.remarks()) {
            writeln!(f)?;
            // A number stays with its move, and a try with its refutation.
            fill(f, remark.split_inclusive(", ").map(str::trim_end))?;
        }
        if let Some(reason) = &found.reason {
            writeln!(f)?;
            paragraph(f, &format!("Not all was decided: {reason}."))?;
        }
        write_rules(f, &self.rules)
    }
}
