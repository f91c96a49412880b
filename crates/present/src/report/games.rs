//! The games that have names.

use std::fmt;

use serde::Serialize;

/// A game that has a name. It prints as its rules file.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameEntry {
    /// What to type for it.
    pub name: String,
    /// What it is called.
    pub title: String,
    /// A line on it.
    pub summary: String,
    /// Its rules file, if that is what it is.
    pub file: Option<String>,
}

impl GameEntry {
    #[doc(hidden)]
    pub fn new([name, title, summary]: [&str; 3], file: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            title: title.to_owned(),
            summary: summary.to_owned(),
            file: file.map(str::to_owned),
        }
    }
}

crate::report!(GameEntry);

impl fmt::Display for GameEntry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.file.as_ref().unwrap_or(&self.summary).trim_end())
    }
}

/// Some games that have names.
#[derive(Clone, Debug, Serialize)]
#[non_exhaustive]
pub struct GameList {
    /// The built-in ones, and then the rules files.
    pub games: Vec<GameEntry>,
}

impl GameList {
    #[doc(hidden)]
    pub fn new(games: Vec<GameEntry>) -> Self {
        Self { games }
    }
}

crate::report!(GameList);

impl fmt::Display for GameList {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let width = self.games.iter().map(|it| it.name.len()).max().unwrap_or(0);
        for (at, group) in
            self.games.chunk_by(|a, b| a.file.is_some() == b.file.is_some()).enumerate()
        {
            let heading = if group[0].file.is_some() {
                "Rules files, to solve or to start your own from"
            } else {
                "Built in"
            };
            writeln!(f, "{}{heading}:", if at > 0 { "\n" } else { "" })?;
            group.iter().try_for_each(|it| writeln!(f, "  {:width$}  {}", it.name, it.summary))?;
        }
        Ok(())
    }
}
