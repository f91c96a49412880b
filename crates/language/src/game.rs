//! A game that a file describes, one position at a time.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use foregone_core::{
    Error, ErrorKind, Game, Names, Notation, Outcome, Stop, Symmetric, TooManyMoves, Visit, Visited,
};
use foregone_formats::Span;
use foregone_grid::{Board, Cell, Fault};
use foregone_machine::{Folding, Mover, Programs, Status, side_of};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::compile::symmetry::{Symmetries, folding};
use crate::compile::{Fold, Naming, compile};
use crate::library;
use crate::reading::{Look, Reading, Rules, in_file, read};

/// The positions that are tried for the line of play that leads to a fault.
const MOST_TRACED: usize = 300_000;

/// A position whose moves have a fault, and the status that says which.
type Met = (Vec<u64>, u64);

/// The key of a position.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Position(pub SmallVec<[u64; 2]>);

impl Position {
    /// 0 if the first side is to move.
    pub fn mover(&self) -> usize {
        side_of(&self.0)
    }
}

/// A whole turn. Several may lead to one position.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Move {
    pub(crate) child: Position,
    number: u32,
}

pub(crate) struct Shared {
    pub(crate) reading: Reading,
    pub(crate) namings: [Naming; 2],
    names: Names,
    programs: Arc<Programs>,
    movers: Mutex<Vec<Mover>>,
}

/// Some symmetries, and what is made from them once it is wanted.
struct Group {
    symmetries: Symmetries,
    foldings: [OnceLock<Option<Arc<Folding>>>; 2],
    folders: Mutex<Vec<Mover>>,
}

/// A game of format 2. It is cheap to clone.
#[derive(Clone)]
pub struct Scripted {
    pub(crate) shared: Arc<Shared>,
    group: Arc<OnceLock<Group>>,
}

impl From<Symmetries> for Group {
    fn from(symmetries: Symmetries) -> Self {
        Self { symmetries, foldings: Default::default(), folders: Mutex::default() }
    }
}

/// Does some work with a mover from a pool.
fn lend<T>(
    pool: &Mutex<Vec<Mover>>,
    new: impl FnOnce() -> Mover,
    work: impl FnOnce(&mut Mover) -> T,
) -> T {
    let pool = || pool.lock().unwrap_or_else(PoisonError::into_inner);
    let spare = pool().pop();
    let mut mover = spare.unwrap_or_else(new);
    let result = work(&mut mover);
    pool().push(mover);
    result
}

impl Scripted {
    /// The game of a file that has some name or path, with the options that follow that.
    pub fn new(name: &str, text: &str, options: Span) -> Result<Self, Fault> {
        let reading = read(text, options)?;
        let mut names = Names::new(
            reading.options.each_ref().map(|it| format!("{name}{it}")),
            reading.sentence.clone(),
        );
        names.file = (library::find(name) != Some((name, text))).then(|| text.into());
        let (programs, namings) = compile(&reading.rules).map_err(in_file)?;
        let shared =
            Shared { reading, names, namings, programs: programs.into(), movers: Mutex::default() };
        Ok(Self { shared: shared.into(), group: Arc::default() })
    }

    pub(crate) fn rules(&self) -> &Rules {
        &self.shared.reading.rules
    }

    /// The first position.
    pub fn start(&self) -> Position {
        Position(self.shared.reading.start[..].into())
    }

    /// What answers say of it.
    pub fn names(&self) -> &Names {
        &self.shared.names
    }

    /// Every setting that can change a value.
    pub fn table_key(&self) -> &str {
        &self.shared.reading.table_key
    }

    /// The names of the sides.
    pub fn side_names(&self) -> &[String; 2] {
        &self.rules().sides
    }

    /// The board, its listed lines, and how it is drawn.
    pub fn board(&self) -> (&Board, &[Vec<Cell>], Look) {
        (&self.rules().board, &self.rules().lines, self.rules().look)
    }

    /// The compiled rules.
    pub fn programs(&self) -> &Arc<Programs> {
        &self.shared.programs
    }

    /// The bits in a key.
    pub fn bits(&self) -> usize {
        self.rules().layout.bits
    }

    /// The position with a key, if it is one.
    pub fn position(&self, key: &[u64]) -> Option<Position> {
        self.rules().layout.is_key(key).then(|| Position(key.into()))
    }

    fn group(&self) -> &Group {
        self.group.get_or_init(|| Symmetries::of(self.rules()).into())
    }

    /// Whether the sides have the same rules, so that [`Fold::Colours`] about halves the positions.
    pub fn swaps_colours(&self) -> bool {
        self.group().symmetries.swap.is_some()
    }

    /// The programs that fold its positions.
    pub fn folding(&self, fold: Fold) -> Result<&Arc<Folding>, Stop> {
        let Group { symmetries: Symmetries { maps, swap }, foldings, .. } = self.group();
        let swap = swap.as_ref().filter(|_| fold == Fold::Colours);
        let made = foldings[usize::from(swap.is_some())]
            .get_or_init(|| folding(&self.rules().layout, maps, swap).map(Arc::new));
        made.as_ref().ok_or(Stop::OutOfMemory)
    }

    /// The position that stands for this one under [`Fold::Colours`].
    pub fn folded(&self, position: &Position) -> Result<Position, Stop> {
        let (folding, mut row) = (self.folding(Fold::Colours)?, [&[0], &position.0[..]].concat());
        lend(
            &self.group().folders,
            || Mover::new(self.programs(), Some(folding)),
            |it| it.fold(&mut row, 0),
        );
        Ok(Position(row[1..].into()))
    }

    pub(crate) fn with_mover<T>(&self, work: impl FnOnce(&mut Mover) -> T) -> T {
        lend(&self.shared.movers, || Mover::new(self.programs(), None), work)
    }

    /// The row after each turn, or else the result: the score, or 1, 0 or -1.
    pub(crate) fn turns(&self, position: &Position) -> Result<Result<Vec<u64>, i16>, TooManyMoves> {
        let (row, mut rows) = ([&[0], &position.0[..]].concat(), Vec::new());
        self.with_mover(|mover| {
            mover.endings(&row, &mut rows);
            if Status(rows[0]).has(Status::OVER) {
                return Ok(Err(Status(rows[0]).result()));
            }
            rows.clear();
            mover.children(&row, &mut rows)?;
            Ok(if Status(rows[0]).has(Status::STUCK) {
                Err(Status(rows[0]).result())
            } else {
                Ok(rows)
            })
        })
    }

    /// The mover's lead, if the game is over and has a score.
    pub fn final_score(&self, position: &Position) -> Option<i16> {
        self.turns(position).ok()?.err().filter(|_| self.programs().has_score)
    }

    /// The outcome, if the game is over or an `end` lets the mover win at once.
    pub fn at_a_glance(&self, position: &Position) -> Result<Option<Outcome>, TooManyMoves> {
        let wins = |row: &[u64]| Status(row[0]).has(Status::OVER) && Status(row[0]).result() < 0;
        Ok(match self.turns(position)? {
            Ok(rows) => {
                rows.chunks_exact(position.0.len() + 1).any(wins).then_some(Outcome::Win(1))
            }
            Err(result) => Some(Outcome::ended(result.cmp(&0))),
        })
    }

    fn take_fault(&self) -> Option<Met> {
        self.programs().fault.lock().unwrap_or_else(PoisonError::into_inner).take()
    }

    /// The shortest line to a position whose moves have a fault, if one is near.
    fn trace(&self, root: &Position) -> Option<(Vec<String>, Met)> {
        let (mut parents, mut waiting) =
            (FxHashMap::from_iter([(root.clone(), None)]), VecDeque::from([root.clone()]));
        let mut last = loop {
            let position = waiting.pop_front().filter(|_| parents.len() < MOST_TRACED)?;
            let Ok(moves) = self.moves(&position) else { break position };
            for Move { child, .. } in moves {
                if !parents.contains_key(&child) {
                    parents.insert(child.clone(), Some(position.clone()));
                    waiting.push_back(child);
                }
            }
        };
        let (fault, mut line) = (self.take_fault()?, Vec::new());
        while let Some(parent) = parents.remove(&last).flatten() {
            line.push(self.named(&parent).ok()?.into_iter().find(|it| it.child == last)?.name);
            last = parent;
        }
        line.reverse();
        Some((line, fault))
    }

    /// What went wrong in the rules during the last work from a root, if anything did.
    pub fn fault(&self, root: &Position) -> Option<Error> {
        let met = self.take_fault()?;
        let (line, (key, status)) = self.trace(root).unwrap_or((Vec::new(), met));
        let mut entries = self.rules().layout.state().iter().zip(Status::FIRST_FAULT..);
        let (cause, fix) = match entries.find(|it| status >> it.1 & 1 == 1) {
            Some((entry, _)) => (
                format!("takes `{}` outside 0 to {}", entry.name, entry.most),
                "raise its `most`, or stop that move with a `need`",
            ),
            None => (
                "starts a turn of over 1,000 moves".to_owned(),
                "let `again` hold only after a move that uses something up",
            ),
        };
        let (position, line) = (self.write_position(&Position(key.into())), line.join(" "));
        let after = if line.is_empty() { line } else { format!(", after {line}") };
        Some(
            Error::new(ErrorKind::Input, format!("a move {cause} from {position}{after}"))
                .with_fix(fix),
        )
    }
}

impl Game for Scripted {
    type Position = Position;
    type Move = Move;

    fn visit_moves(&self, position: &Position, visit: impl Visit<Move>) -> Visited {
        let _ = self.moves(position)?.into_iter().try_for_each(visit);
        Ok(())
    }

    fn moves(&self, position: &Position) -> Result<Vec<Move>, TooManyMoves> {
        let rows = self.turns(position)?.unwrap_or_default();
        let each = rows.chunks_exact(position.0.len() + 1).zip(0..);
        Ok(each.map(|(row, number)| Move { child: Position(row[1..].into()), number }).collect())
    }

    fn play(&self, _: &Position, chosen: &Move) -> Position {
        chosen.child.clone()
    }

    fn ending(&self, position: &Position) -> Outcome {
        self.ending_if_over(position).unwrap_or(Outcome::Loss(0))
    }

    fn ending_if_over(&self, position: &Position) -> Option<Outcome> {
        self.turns(position).ok()?.err().map(|result| Outcome::ended(result.cmp(&0)))
    }
}

impl Symmetric for Scripted {
    fn symmetries(&self) -> usize {
        self.group().symmetries.maps.len()
    }

    fn image(&self, Position(key): &Position, symmetry: usize) -> Position {
        let mut image = SmallVec::from_elem(0, key.len());
        for (from, to) in self
            .rules()
            .layout
            .permutation(&self.group().symmetries.maps[symmetry])
            .into_iter()
            .enumerate()
        {
            image[to / 64] |= (key[from / 64] >> (from % 64) & 1) << (to % 64);
        }
        Position(image)
    }

    fn fixing(&self, position: &Position) -> Option<Self> {
        let all = self.group().symmetries.maps.iter().enumerate();
        let maps = Vec::from_iter(
            all.filter(|it| self.image(position, it.0) == *position).map(|it| it.1.clone()),
        );
        let group = (maps.len() < self.symmetries())
            .then(|| Group::from(Symmetries { maps, swap: None }))?;
        Some(Self { shared: self.shared.clone(), group: Arc::new(group.into()) })
    }
}
