//! Says the rules, to a person and to a table's header.

use std::cmp::Ordering;

use foregone_core::{Notation, excerpt};

use super::{Placing, Rules, Side, Then};
use crate::board::Cell;
use crate::game::Plain;

impl Rules {
    /// The rules in a sentence.
    pub fn sentence(&self) -> String {
        let board = &self.board;
        let shape = match board.size {
            Some([width, height]) if board.is_rectangle() => format!("{width}x{height}"),
            Some([width, height]) => {
                format!("{} squares within {width}x{height}", board.cells().len())
            }
            None => format!("{} points", board.cells().len()),
        };
        let wrapping = match board.wraps {
            [true, true] => ", with opposite edges joined",
            [true, false] => ", with the left and right edges joined",
            _ => "",
        };
        let mut clauses = vec![match self.placing {
            Placing::Free => "the sides take turns to place a piece".to_owned(),
            Placing::Gravity => "the sides take turns to drop a piece into a column".to_owned(),
            Placing::Never => "the sides take turns to move a piece".to_owned(),
        }];
        self.for_each_side(&mut clauses, |side| {
            let (supply, gait) = (side.supply, &side.gait);
            Some(match self.then {
                _ if self.placing == Placing::Never => {
                    format!("moving {}", (!gait.is_empty()).then_some(gait)?)
                }
                _ if supply == usize::MAX => return None,
                Then::Move if gait.is_empty() => format!("{supply} pieces"),
                Then::Move => format!("{supply} pieces, which then move {gait}"),
                Then::Vanish => {
                    format!("{supply} pieces, the oldest vanishing after another is placed")
                }
                Then::Lift => {
                    format!("{supply} pieces, the oldest then being lifted and placed again")
                }
            })
        });
        let kind = if self.listed_lines.is_some() {
            "along a listed line"
        } else {
            "in a row, column or diagonal"
        };
        let result = if self.is_misere { "loses" } else { "wins" };
        clauses.extend((self.line > 0).then(|| format!("making {} {kind} {result}", self.line)));
        self.for_each_side(&mut clauses, |side| {
            let names: Vec<_> = side.region.iter().map(|&cell| board.name(cell)).collect();
            (!names.is_empty()).then(|| format!("reaching {} wins", excerpt(&names.join(" or "))))
        });
        self.for_each_side(&mut clauses, |side| {
            Some(match side.stuck {
                Ordering::Equal if self.is_line_game() => "a full board is a draw".to_owned(),
                stuck => format!(
                    "having no move {}",
                    ["loses", "draws", "wins"][(stuck as i8 + 1) as usize]
                ),
            })
        });
        clauses.extend((!self.only_places()).then(|| "endless play is a draw".to_owned()));
        format!("{} on {shape}{wrapping}: {}.", self.title, clauses.join("; "))
    }

    /// Adds one clause if both sides have the same, and otherwise one for each that has any.
    fn for_each_side(&self, clauses: &mut Vec<String>, clause: impl Fn(&Side) -> Option<String>) {
        let [first, second] = self.sides.each_ref().map(clause);
        if first == second {
            let lead =
                |text: &str| if text.starts_with(char::is_numeric) { "each has " } else { "" };
            return clauses.extend(first.map(|text| format!("{}{text}", lead(&text))));
        }
        let own = self.sides.iter().zip([first, second]);
        clauses
            .extend(own.filter_map(|(side, text)| Some(format!("for {}, {}", side.name, text?))));
    }

    /// The folder of the game's table. Equal rules share it, whatever they are called.
    pub fn folder_name(&self) -> String {
        let size = self.board.size.map(|[width, height]| format!("{width}x{height}"));
        let size = size.unwrap_or(self.board.cells().len().to_string());
        format!("grid-{size}-{:08x}", crc32fast::hash(self.table_key().as_bytes()))
    }

    /// Every rule that affects a whole game's table. Files store it, so it must not change.
    pub fn table_key(&self) -> String {
        let names = |cells: &[Cell]| {
            cells.iter().map(|&cell| self.board.name(cell)).collect::<Vec<_>>().join(" ")
        };
        let lists = |lists: &[Vec<Cell>]| {
            lists.iter().map(|cells| names(cells)).collect::<Vec<_>>().join(",")
        };
        let side = |side: &Side| {
            let steps: Vec<_> = side
                .steps
                .iter()
                .map(|steps| format!("{}|{}", names(&steps.leaps), lists(&steps.rides)))
                .collect();
            let supply = side.supply.min(self.board.cells().len());
            format!(
                "supply={supply};moves={};reach={};stuck={}",
                steps.join("/"),
                names(&side.region),
                side.stuck as i8
            )
        };
        let mut unnamed = self.clone();
        for (side, (name, mark)) in unnamed.sides.iter_mut().zip([("x", 'X'), ("o", 'O')]) {
            (side.name, side.mark) = (name.to_owned(), mark);
        }
        format!(
            "grid:start={};cells={};place={};then={};misere={};symmetries={};lines={};{};{}",
            Plain::new(unnamed).write_position(&self.start),
            names(&self.board.cells().collect::<Vec<_>>()),
            ["free", "gravity", "none"][self.placing as usize],
            ["move", "vanish", "lift"][self.then as usize],
            self.is_misere,
            self.symmetries().len(),
            lists(&self.lines),
            side(&self.sides[0]),
            side(&self.sides[1]),
        )
    }
}
