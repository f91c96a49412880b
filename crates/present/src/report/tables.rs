//! Answers about tables.

use std::fmt;

use foregone_core::words::{counted, disk, duration, grouped, memory};
use foregone_core::{Cost, Names};
use foregone_store::Tally;
use serde::{Serialize, Serializer};

use super::{Estimate, count, write_rules};
use crate::layout::{columns, paragraph};

/// What was done to the tables of a [`TableList`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum TableAction {
    /// They were found on disk.
    Listed,
    /// They were written.
    Built,
    /// Every value in them was rechecked, and holds.
    Verified,
    /// They were deleted.
    Removed,
}

/// One table file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct TableEntry {
    /// Its slice of the game, such as `KMvMM`.
    pub name: String,
    /// The number of pieces on the board. None for a game that is stored whole.
    pub pieces: Option<u32>,
    /// The positions in it. Unknown for a table that was too damaged to read before its removal.
    #[serde(serialize_with = "super::optional_count")]
    pub positions: Option<u64>,
    /// The size of the file.
    pub bytes: u64,
}

/// Some tables, and what was done to them.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableList {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where the game's tables are kept.
    pub folder: String,
    /// What was done.
    pub action: TableAction,
    /// The fewest pieces first.
    pub tables: Vec<TableEntry>,
    /// The one job that was asked for, which is now done.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slice: Option<String>,
}

crate::report!(TableList);

impl fmt::Display for TableList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { folder, tables, action, .. } = self;
        if tables.is_empty() {
            return match (action, &self.slice) {
                (_, Some(slice)) => writeln!(f, "{slice} is done, in {folder}"),
                (TableAction::Built, _) => {
                    writeln!(f, "Nothing to build: every table is in {folder}")
                }
                _ => writeln!(f, "No such tables in {folder}"),
            };
        }
        if *action == TableAction::Listed {
            let row = |table: &TableEntry| {
                let positions = table.positions.map(grouped).unwrap_or_default();
                vec![table.name.clone(), positions, disk(table.bytes as f64)]
            };
            write_table(f, &["Table", "Positions", "Size"], tables.iter().map(row))?;
        }
        let verb = match action {
            TableAction::Listed => "Found",
            TableAction::Built => "Built",
            TableAction::Verified => "Every value holds in",
            TableAction::Removed => "Removed",
        };
        let positions: u64 = tables.iter().filter_map(|table| table.positions).sum();
        let size = disk(tables.iter().map(|table| table.bytes as f64).sum());
        let number = counted(tables.len(), "table", "tables");
        writeln!(f, "{verb} {number} ({} positions, {size}) in {folder}", grouped(positions))
    }
}

fn write_table(
    f: &mut fmt::Formatter<'_>,
    headings: &[&str],
    rows: impl Iterator<Item = Vec<String>>,
) -> fmt::Result {
    let headings = headings.iter().map(|&heading| heading.to_owned()).collect();
    columns(f, 1, [headings].into_iter().chain(rows))?;
    writeln!(f)
}

/// The values in one table, for the side to move, over all placements.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct SliceStats {
    /// The slice, such as `KMvMM`: the mover's pieces first, and kings before men.
    #[serde(skip)]
    pub name: String,
    /// Positions won.
    #[serde(serialize_with = "count")]
    pub wins: u64,
    /// Positions drawn.
    #[serde(serialize_with = "count")]
    pub draws: u64,
    /// Positions lost.
    #[serde(serialize_with = "count")]
    pub losses: u64,
    /// The plies of the slowest win, if there is a win and the table holds distances.
    pub longest_win: Option<u32>,
}

/// The values in each of some tables.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TableStats {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// The fewest pieces first. In JSON they are keyed by name.
    #[serde(serialize_with = "by_name")]
    pub slices: Vec<SliceStats>,
}

fn by_name<S: Serializer>(slices: &[SliceStats], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(slices.iter().map(|slice| (&slice.name, slice)))
}

crate::report!(TableStats);

impl fmt::Display for TableStats {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sum = |field: fn(&SliceStats) -> u64| self.slices.iter().map(field).sum();
        let all = SliceStats {
            name: "All".to_owned(),
            wins: sum(|slice| slice.wins),
            draws: sum(|slice| slice.draws),
            losses: sum(|slice| slice.losses),
            longest_win: self.slices.iter().filter_map(|slice| slice.longest_win).max(),
        };
        let has_lengths = all.wins == 0 || all.longest_win.is_some();
        let row = |slice: &SliceStats| {
            let longest = has_lengths.then(|| slice.longest_win.map_or("none".to_owned(), grouped));
            let counts = [slice.wins, slice.draws, slice.losses].map(grouped);
            [slice.name.clone()].into_iter().chain(counts).chain(longest).collect()
        };
        let headings =
            &["Table", "Wins", "Draws", "Losses", "Longest win"][..4 + usize::from(has_lengths)];
        let is_whole = matches!(&self.slices[..], [only] if only.name == "whole");
        write_table(f, headings, self.slices.iter().chain((!is_whole).then_some(&all)).map(row))?;
        let scope = if is_whole {
            "in each position that play can reach"
        } else {
            "whose pieces are named first"
        };
        let unit = if has_lengths { " Lengths are in plies." } else { "" };
        paragraph(f, &format!("Values are for the side to move, {scope}.{unit}"))?;
        write_rules(f, &self.rules)
    }
}

/// The building of the tables that must be solved together, or of a part of them.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PlannedJob {
    /// Its name, for `Tables::build_slice`.
    pub slice: String,
    /// The jobs of the plan that must be finished first.
    pub after: Vec<String>,
    /// The tables that it writes. A part writes none: a later job joins the parts.
    pub tables: Vec<String>,
    /// The tables that it reads.
    pub needs: Vec<String>,
    /// The estimated time.
    pub seconds: f64,
    /// The estimated size of its files.
    pub disk_bytes: f64,
    /// The least memory that will do.
    pub memory_bytes: f64,
}

/// The work that a build would do.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct TablePlan {
    /// The game's full name.
    pub game: String,
    /// The rules in a sentence.
    pub rules: String,
    /// Where the game's tables are kept.
    pub folder: String,
    /// Each comes after those that it needs.
    pub jobs: Vec<PlannedJob>,
    /// What they need in all.
    pub estimate: Estimate,
}

crate::report!(TablePlan);

impl fmt::Display for TablePlan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.jobs.is_empty() {
            return writeln!(f, "Nothing to build: every table is in {}", self.folder);
        }
        let row = |jobs: &[PlannedJob]| {
            let last = &jobs[jobs.len() - 1];
            let parts = match jobs.len() - 1 {
                0 => String::new(),
                parts => format!(", in {}", counted(parts, "part", "parts")),
            };
            vec![
                last.tables.join(" ") + &parts,
                duration(jobs.iter().map(|job| job.seconds).sum()),
                disk(last.disk_bytes),
                memory(jobs.iter().map(|job| job.memory_bytes).fold(0.0, f64::max)),
            ]
        };
        let materials = self.jobs.split_inclusive(|job| !job.tables.is_empty());
        write_table(f, &["Tables", "Time", "Disk", "Memory"], materials.map(row))?;
        let tables =
            counted(self.jobs.iter().map(|job| job.tables.len()).sum::<usize>(), "table", "tables");
        paragraph(f, &format!("Building {tables} needs {}.", self.estimate.in_words()))?;
        match &self.estimate.command {
            Some(command) => writeln!(f, "This would do it:\n\n    {command}"),
            None => writeln!(f, "Some are larger than a table can be."),
        }
    }
}

#[doc(hidden)]
impl TableEntry {
    pub fn new(name: String, pieces: u32, positions: Option<u64>, bytes: u64) -> Self {
        Self { name, pieces: (pieces > 0).then_some(pieces), positions, bytes }
    }
}

#[doc(hidden)]
impl TableList {
    pub fn new(names: Names, folder: String, action: TableAction, tables: Vec<TableEntry>) -> Self {
        Self { game: names.full, rules: names.rules, folder, action, tables, slice: None }
    }
}

#[doc(hidden)]
impl TableStats {
    pub fn new(names: Names, tallies: Vec<(String, Tally)>) -> Self {
        let stats = |(name, Tally { wins, draws, losses, longest_win, .. })| SliceStats {
            name,
            wins,
            draws,
            losses,
            longest_win,
        };
        Self {
            game: names.full,
            rules: names.rules,
            slices: tallies.into_iter().map(stats).collect(),
        }
    }
}

#[doc(hidden)]
impl PlannedJob {
    pub fn new(slice: String, [after, needs, tables]: [Vec<String>; 3], cost: Cost) -> Self {
        let Estimate { seconds, disk_bytes, memory_bytes, .. } = Estimate::new(cost, None);
        Self { slice, after, tables, needs, seconds, disk_bytes, memory_bytes }
    }
}

#[doc(hidden)]
impl TablePlan {
    pub fn new(names: Names, folder: String, jobs: Vec<PlannedJob>, estimate: Estimate) -> Self {
        Self { game: names.full, rules: names.rules, folder, jobs, estimate }
    }
}
