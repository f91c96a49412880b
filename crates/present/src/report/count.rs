//! How many positions and games there are.

use std::fmt;

use foregone_core::words::{capitalised, counted, grouped};
use foregone_core::{Message, Names, Remedy, Shortfall, Wording};
use foregone_markov::UBig;
use foregone_solve::Census;
use serde::{Serialize, Serializer};

use super::{optional_count, write_rules};
use crate::Subject;
use crate::layout::{columns, paragraph};

/// Whole games by their result for the side to move. Each is a decimal number, or `inf`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct GameCounts {
    /// All of them.
    pub total: String,
    /// Those that it wins.
    pub wins: String,
    /// Those that are drawn, or endless.
    pub draws: String,
    /// Those that it loses.
    pub losses: String,
}

/// The counts that ignore the rules, as decimal numbers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct NaiveBounds {
    /// The ways to fill the board, unless it is huge.
    pub boards: Option<String>,
    /// The orders in which the board can be filled, in a game that only places pieces.
    pub orderings: Option<String>,
    #[serde(skip)]
    meanings: [String; 2],
}

/// What play can reach from a position. The counts are None if they could not be finished.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Count {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where play starts.
    pub position: String,
    /// The side to move there.
    pub to_move: String,
    /// The plies that the counts are limited to.
    pub depth: Option<u32>,
    /// The positions, the first and the finished ones included.
    #[serde(serialize_with = "optional_count")]
    pub positions: Option<u64>,
    /// The same, with equivalent positions counted once.
    #[serde(serialize_with = "optional_count")]
    pub up_to_symmetry: Option<u64>,
    /// The positions in which the game is over.
    #[serde(serialize_with = "optional_count")]
    pub terminal: Option<u64>,
    /// The positions that are first reached at each ply, from 0.
    #[serde(serialize_with = "optional_counts")]
    pub by_ply: Option<Vec<u64>>,
    /// The same, with equivalent positions counted once.
    #[serde(serialize_with = "optional_counts")]
    pub by_ply_up_to_symmetry: Option<Vec<u64>>,
    /// The sequences of moves to the end.
    pub games: Option<GameCounts>,
    /// Their total when moves to equivalent positions are one move.
    pub games_up_to_symmetry: Option<String>,
    /// The ways to turn, reflect or shift the board that change no rule, the identity included.
    pub symmetries: u32,
    /// What the counts would be if the rules were ignored.
    pub bounds: NaiveBounds,
    /// Why the counts are unknown.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Roughly how many positions there are, if they could not be counted.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimated_positions: Option<f64>,
    #[serde(skip)]
    wording: Wording,
}

fn optional_counts<S: Serializer>(
    numbers: &Option<Vec<u64>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let texts = |numbers: &Vec<u64>| numbers.iter().map(u64::to_string).collect::<Vec<_>>();
    numbers.as_ref().map(texts).serialize(serializer)
}

impl Count {
    #[doc(hidden)]
    pub fn new(
        subject: &dyn Subject,
        depth: Option<u32>,
        (symmetries, bounds): (usize, [Option<(UBig, String)>; 2]),
        census: Result<Census, Shortfall>,
        wording: Wording,
    ) -> Self {
        let [game, rules, position, to_move] = subject.heading();
        let [boards, orderings] =
            bounds.each_ref().map(|bound| bound.as_ref().map(|it| it.0.to_string()));
        let meanings = bounds.map(|bound| bound.map(|it| it.1).unwrap_or_default());
        let mut count = Self {
            game,
            rules,
            position,
            to_move,
            depth,
            positions: None,
            up_to_symmetry: None,
            terminal: None,
            by_ply: None,
            by_ply_up_to_symmetry: None,
            games: None,
            games_up_to_symmetry: None,
            symmetries: symmetries as u32,
            bounds: NaiveBounds { boards, orderings, meanings },
            reason: census.as_ref().err().map(|it| it.reason.worded(wording)),
            estimated_positions: census.as_ref().err().and_then(|it| it.positions),
            wording,
        };
        census.into_iter().for_each(|census| count.set(census));
        count
    }

    fn set(&mut self, census: Census) {
        use foregone_solve::Count::{self, Finite, Infinite};
        let text = |count: &Count| match count {
            Finite(number) => number.to_string(),
            Infinite => "inf".to_owned(),
        };
        let mut total = Count::ZERO;
        census.games.iter().for_each(|games| total += games);
        let [wins, draws, losses] = census.games.each_ref().map(text);
        self.games = Some(GameCounts { total: text(&total), wins, draws, losses });
        self.games_up_to_symmetry = Some(text(&census.merged_games));
        self.positions = Some(census.positions.iter().sum());
        self.up_to_symmetry = Some(census.classes.iter().sum());
        self.terminal = Some(census.terminal);
        (self.by_ply, self.by_ply_up_to_symmetry) = (Some(census.positions), Some(census.classes));
    }

    /// Each number, with what it counts.
    fn rows(&self) -> Vec<(String, String)> {
        let (mover, symmetries) = (capitalised(&self.to_move), self.symmetries);
        let ends = if self.depth.is_some() { " that end within the depth" } else { " to the end" };
        let games = |field: fn(&GameCounts) -> &String| self.games.as_ref().map(field).cloned();
        let count = |number: Option<u64>| number.map(|number| number.to_string());
        let merged = |number: Option<String>| number.filter(|_| symmetries > 1);
        let [boards, orderings] = &self.bounds.meanings;
        let rows = [
            (self.bounds.boards.clone(), format!("boards ({boards})")),
            (count(self.positions), "positions that play can reach, this one included".to_owned()),
            (
                merged(count(self.up_to_symmetry)),
                format!("  if those alike under the {symmetries} symmetries are one"),
            ),
            (count(self.terminal), "  in which the game is over".to_owned()),
            (self.bounds.orderings.clone(), format!("orderings ({orderings})")),
            (games(|it| &it.total), format!("games: the sequences of moves{ends}")),
            (
                merged(self.games_up_to_symmetry.clone()),
                "  if moves to alike positions are one".to_owned(),
            ),
            (games(|it| &it.wins), format!("  won by {mover}")),
            (games(|it| &it.draws), "  drawn".to_owned()),
            (games(|it| &it.losses), format!("  lost by {mover}")),
        ];
        rows.into_iter()
            .filter_map(|(number, meaning)| Some((figure(&number?, 15), meaning)))
            .collect()
    }

    fn write_plies(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        /// A long game's later plies are left to JSON.
        const MOST_SHOWN: usize = 200;
        let (Some(all), Some(merged)) = (&self.by_ply, &self.by_ply_up_to_symmetry) else {
            return Ok(());
        };
        let width = 2 + usize::from(self.symmetries > 1);
        let mut rows =
            vec![["Ply", "New positions", "Up to symmetry"].map(str::to_owned)[..width].to_vec()];
        let row =
            |(ply, (all, merged))| [grouped(ply), grouped(all), grouped(merged)][..width].to_vec();
        rows.extend(all.iter().zip(merged).enumerate().take(MOST_SHOWN).map(row));
        writeln!(f)?;
        columns(f, 0, rows)?;
        match all.len().saturating_sub(MOST_SHOWN) {
            0 => Ok(()),
            more => {
                let more =
                    Message::from(format!("and {}", counted(more, "more ply", "more plies")));
                writeln!(f, "{}", more.and(", which {} lists", Remedy::Fields).worded(self.wording))
            }
        }
    }
}

/// A count in full, or by its leading digits if it has over `most`.
fn figure(digits: &str, most: usize) -> String {
    match digits.len() {
        _ if digits == "inf" => "infinite".to_owned(),
        length if length <= most => grouped(digits),
        length => format!("{}.{}e{}", &digits[..1], &digits[1..6], length - 1),
    }
}

crate::report!(Count, |it| it.positions.is_some());

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let within = self
            .depth
            .map(|depth| format!(" within {}", counted(depth, "ply", "plies")))
            .unwrap_or_default();
        let answer = match (self.positions, &self.games) {
            (Some(positions), Some(GameCounts { total, .. })) => {
                let games = match total.as_str() {
                    "inf" => "infinitely many games".to_owned(),
                    "1" => "1 game".to_owned(),
                    _ => format!("{} games", figure(total, 57)),
                };
                format!(
                    "Play can reach {} and {games}{within}.",
                    counted(positions, "position", "positions")
                )
            }
            _ => {
                let reason = self.reason.as_deref().unwrap_or_default();
                let unknown = Message::from(format!("The counts{within} are unknown: {reason}"));
                unknown
                    .and(". Try a small {}", Remedy::Depth)
                    .and(", or {}", Remedy::Placements)
                    .worded(self.wording)
                    + "."
            }
        };
        paragraph(f, &answer)?;
        writeln!(f)?;
        let rows = self.rows();
        let width = rows.iter().map(|row| row.0.len()).max().unwrap_or(0);
        rows.iter().try_for_each(|(number, meaning)| writeln!(f, "{number:>width$}  {meaning}"))?;
        self.write_plies(f)?;
        write_rules(f, &self.rules)
    }
}

/// The arrangements of pieces, counted by formula.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct Placements {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Their number, in decimal.
    pub placements: String,
    /// Which arrangements are counted.
    pub meaning: String,
}

impl Placements {
    #[doc(hidden)]
    pub fn new(names: &Names, (number, meaning): (UBig, String)) -> Self {
        Self {
            game: names.full.clone(),
            rules: names.rules.clone(),
            placements: number.to_string(),
            meaning,
        }
    }
}

crate::report!(Placements);

impl fmt::Display for Placements {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let number = counted(&self.placements, "placement", "placements");
        let note = "The side to move is not counted, and play may not reach them all.";
        paragraph(f, &format!("{number}: {}. {note}", self.meaning))?;
        write_rules(f, &self.rules)
    }
}
