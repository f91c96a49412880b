//! Puts the core and the mill on one board.

use foregone_core::{Budget, Game, Notation, Stop};
use foregone_draughts::{Marks, Move, Position, Side, Square};
use foregone_graph::{Digraph, Vertex};

use crate::plane::{Kings, Point, Stage, step};
use crate::{Instance, mill, tiles};

/// The mill's rows for each king and each vertex of the core, and to spare. `docs/checkers-hardness.md` says how
/// many a hunt has been seen to need.
const ROWS_PER_KING: usize = 4;
const ROWS_PER_VERTEX: usize = 60;
const SPARE_ROWS: usize = 100;

/// The kings that play the geography.
#[derive(Clone, Debug)]
pub struct Core {
    pub(crate) kings: Kings,
    /// Where the jump along each arc stops, if play can reach it.
    pub(crate) stops: Vec<Option<Point>>,
    /// Each vertex, its place, and the arcs in and out that it has on the board.
    pub(crate) sites: Vec<(Vertex, Point, [usize; 2])>,
}

impl Core {
    /// Lays the graph out and builds its gadgets.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, Stop> {
        tiles::build(instance, budget)
    }

    /// The number of its kings.
    pub fn size(&self) -> usize {
        self.kings.len()
    }

    /// The least and the greatest of its kings' places along an axis.
    pub(crate) fn span(&self, axis: usize) -> [i32; 2] {
        let along = || self.kings.keys().map(|point| point[axis]);
        [along().min(), along().max()].map(Option::unwrap_or_default)
    }

    pub(crate) fn moved(self, by: Point) -> Self {
        Self {
            kings: self.kings.into_iter().map(|(point, side)| (step(point, by, 1), side)).collect(),
            stops: self.stops.into_iter().map(|stop| stop.map(|it| step(it, by, 1))).collect(),
            sites: self
                .sites
                .into_iter()
                .map(|(vertex, at, degree)| (vertex, step(at, by, 1), degree))
                .collect(),
        }
    }

    /// Each vertex's name and kind, at its tile.
    pub(crate) fn labels(&self, stage: &Stage, graph: &Digraph) -> Vec<(Square, String)> {
        let label = |&(vertex, at, degree): &(Vertex, Point, [usize; 2])| {
            let kind = match degree {
                [0, _] => "start",
                [_, 0] => "dead end",
                [1, 1] => "pass",
                [1, _] => "choice",
                _ => "join",
            };
            (stage.square(at), format!("{}: {kind}", foregone_core::excerpt(graph.name(vertex))))
        };
        self.sites.iter().map(label).collect()
    }

    /// The legal moves with their names, and the arc that each runs along, if it does.
    pub fn moves(
        &self,
        stage: &Stage,
        position: &Position,
    ) -> Result<Vec<(String, Move, Option<u32>)>, Stop> {
        let moves = stage.game.moves(position)?;
        let arc = |found: &Move| {
            let end = Some(stage.point(found.ends().1)).filter(|_| !found.taken().is_empty())?;
            self.stops.iter().position(|&stop| stop == Some(end)).map(|arc| arc as u32)
        };
        let names = stage.game.write_moves(position, &moves);
        Ok(names
            .into_iter()
            .zip(moves)
            .map(|(name, found)| (name, found.clone(), arc(&found)))
            .collect())
    }
}

/// A position in which Black, who moves first, wins just if the first player wins the geography.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The board and the position.
    pub stage: Stage,
    /// The part that plays the geography.
    pub core: Core,
    /// The rows of the mill.
    pub rows: usize,
}

impl Compiled {
    /// Compiles a graph. The game is not solved on the way.
    pub fn new(instance: &Instance, budget: &Budget) -> Result<Self, Stop> {
        let core = Core::new(instance, budget)?;
        let ([left, right], [_, top]) = (core.span(0), core.span(1));
        let core = core.moved([2 - left.midpoint(right), mill::CORE_TOP - top]);
        let rows = ROWS_PER_KING * core.size() + ROWS_PER_VERTEX * core.sites.len() + SPARE_ROWS;
        Stage::check_size(2 * rows as u64, (6 * rows + core.size()) as u64)?;
        let mut kings = mill::kings(rows as i32);
        kings.extend(&core.kings);
        Ok(Self { stage: Stage::new(&kings, Side::Black)?, core, rows })
    }

    /// The core with its gadgets named, and the foot of the mill.
    pub fn picture(&self, graph: &Digraph) -> Marks {
        let shown = self.core.kings.keys().copied().chain(mill::kings(4).into_keys());
        let mut labels = self.core.labels(&self.stage, graph);
        labels.push((self.stage.square([11, 2]), format!("mill of {} rows", self.rows)));
        Marks {
            frame: shown.map(|point| self.stage.square(point)).collect(),
            labels,
            route: Vec::new(),
        }
    }

    /// The checkers moves for some arcs, by their numbers, and the position after them. A player
    /// who then has no arc still makes one capture, which is included.
    pub fn translate(&self, arcs: &[u32]) -> Result<(Vec<String>, Position), Stop> {
        let (mut position, mut names) = (self.stage.position.clone(), Vec::new());
        for wanted in arcs.iter().copied().map(Some).chain([None]) {
            let mut moves = self.core.moves(&self.stage, &position)?.into_iter();
            if let Some((name, found, _)) =
                moves.find(|it| it.2 == wanted && !it.1.taken().is_empty())
            {
                position = self.stage.game.play(&position, &found);
                names.push(name);
            }
        }
        Ok((names, position))
    }
}
