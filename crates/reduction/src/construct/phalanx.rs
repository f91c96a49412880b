//! The phalanx: a deep frame of Black kings that squeezes the White kings inside it.

use std::cmp::Reverse;
use std::ops::Range;

use foregone_core::{Arrange, Budget, Game, Stop};
use foregone_draughts::Side::{Black, White};
use foregone_draughts::{Move, Piece, Position, Square};
use rustc_hash::FxHashMap;

use super::{Built, Evidence, passed};
use crate::plane::{Kings, Point, STEPS, from_true, step, to_true};
use crate::{Stage, refusal};

/// Room for the captures that leave the frame.
const MARGIN: i32 = 4;

/// The dark squares whose true x and y are both in a range.
fn block(range: Range<i32>) -> impl Iterator<Item = Point> {
    let places = range.clone().flat_map(move |x| range.clone().map(move |y| [x, y]));
    places.filter(|[x, y]| (x + y) % 2 == 0).map(from_true)
}

/// The dark squares within some depth of a block.
pub(super) fn frame(inside: Range<i32>, depth: i32) -> impl Iterator<Item = Point> {
    let all = inside.start - depth..inside.end + depth;
    let beside = (all.start..inside.start).chain(inside.end..all.end);
    let places = all.flat_map(move |x| {
        let middle = inside.clone().take(if inside.contains(&x) { 0 } else { usize::MAX });
        beside.clone().chain(middle).map(move |y| [x, y])
    });
    places.filter(|[x, y]| (x + y) % 2 == 0).map(from_true)
}

/// An (n, m, k) phalanx: n White kings in an m by m interior, k Black kings on its rim, and a
/// frame 4n deep.
#[derive(Clone, Debug)]
pub struct Phalanx {
    stage: Stage,
    white: usize,
    side: i32,
    depth: i32,
    /// The squares on which White may start, the most central first.
    open: Vec<Square>,
    /// The frame and the interior, the farthest from the centre first.
    squares: Vec<Point>,
}

/// Four times the square of a point's distance from the centre, and then the point, to break ties.
fn remoteness(side: i32, point: Point) -> (i64, [i32; 2]) {
    let place = to_true(point);
    (place.iter().map(|&along| i64::from(2 * along - side + 1).pow(2)).sum(), place)
}

impl Phalanx {
    /// The phalanx with White to move, and its kings in the middle.
    pub fn new(white: u64, side: u64, rim: u64) -> Result<Self, Stop> {
        let width = side + 8 * white;
        Stage::check_size(width, width.saturating_mul(width) / 2)?;
        let (side, depth) = (side as i32, 4 * white as i32);
        let farthest_first =
            |points: &mut Vec<Point>| points.arrange_by(|&it| Reverse(remoteness(side, it)));
        let (mut inside, mut squares) =
            (block(0..side).collect(), block(-depth..side + depth).collect());
        [&mut inside, &mut squares].into_iter().for_each(farthest_first);
        let is_rim =
            |point: &&Point| to_true(**point).iter().any(|along| [0, side - 1].contains(along));
        let mut kings: Kings =
            inside.iter().filter(is_rim).take(rim as usize).map(|&it| (it, Black)).collect();
        inside.retain(|point| !kings.contains_key(point));
        if white == 0 || inside.len() < white as usize || kings.len() < rim as usize {
            let cause = format!(
                "an interior of {side}x{side} cannot hold {white} White kings, with {rim} Black ones on its rim"
            );
            return Err(refusal(cause, "use at least one White king, and a larger interior"));
        }
        inside.reverse();
        kings.extend(frame(0..side, depth).map(|point| (point, Black)));
        kings.extend(inside[..white as usize].iter().map(|&point| (point, White)));
        let stage = Stage::with_margin(&kings, White, MARGIN)?;
        let open = inside.into_iter().map(|point| stage.square(point)).collect();
        Ok(Self { stage, white: white as usize, side, depth, open, squares })
    }

    /// Black's move. It takes the longest capture if it must. Otherwise it fills the farthest gap
    /// from farther out, with the king whose line of support runs farthest.
    pub fn squeeze(&self, position: &Position) -> Result<Option<Move>, Stop> {
        let (stage, far) = (&self.stage, |point: Point| remoteness(self.side, point));
        if stage.game.must_capture(position) {
            let merit = |found: &Move| (found.taken().len(), far(stage.point(found.route()[0])));
            return Ok(stage.game.moves(position)?.into_iter().max_by_key(merit));
        }
        let kings = stage.kings(position);
        let mut support = FxHashMap::default();
        for &point in &self.squares {
            let outward = STEPS.into_iter().map(|way| step(point, way, 1));
            let outward =
                outward.filter(|it| kings.get(it) == Some(&Black) && far(*it).0 > far(point).0);
            let best =
                outward.map(|it| (support.get(&it).copied().unwrap_or(far(it)), far(it), it)).max();
            match (kings.get(&point), best) {
                (Some(Black), Some(best)) => _ = support.insert(point, best.0),
                (None, Some((_, _, from))) => {
                    let ends = (stage.square(from), stage.square(point));
                    return Ok(stage
                        .game
                        .moves(position)?
                        .into_iter()
                        .find(|found| found.ends() == ends));
                }
                _ => {}
            }
        }
        Ok(None)
    }

    /// The position, with every placement and defence tried as far as the budget allows.
    pub fn build(&self, budget: &Budget) -> Result<Built, Stop> {
        let mut built = Built::new(self.stage.clone());
        let (mut known, mut placements) = (FxHashMap::default(), 0);
        let evidence =
            foregone_core::in_limits(self.beats_all(&mut known, &mut placements, budget))?
                .map_or(Evidence::Unchecked, Evidence::from);
        built.claim("The squeeze wins from every placement of White's kings, against every defence, whoever moves first.", evidence);
        built.claim("A phalanx of any size wins.", Evidence::Paper);
        let sizes = [
            ("Depth of the frame", self.depth as usize),
            ("Placements won", placements),
            ("Positions examined", known.len()),
        ];
        built.sizes = sizes.map(|(name, size)| (name.to_owned(), size as u128)).to_vec();
        Ok(built)
    }

    fn beats_all(
        &self,
        known: &mut FxHashMap<Vec<u32>, bool>,
        placements: &mut usize,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        let black =
            self.stage.position.pieces().iter().copied().filter(|placed| placed.1.side == Black);
        let mut chosen: Vec<_> = (0..self.white).collect();
        loop {
            let white = chosen.iter().map(|&at| (self.open[at], Piece::king(White)));
            let start = Position::new(black.clone().chain(white), White);
            if !self.wins(passed(&start), known, budget)? || !self.wins(start, known, budget)? {
                return Ok(false);
            }
            *placements += 1;
            let has_room = |&at: &usize| chosen[at] + self.white - at < self.open.len();
            let Some(at) = (0..self.white).rfind(has_room) else { return Ok(true) };
            let next = chosen[at] + 1;
            chosen.splice(at.., next..next + self.white - at);
        }
    }

    /// Two bits for each dark square of the board.
    fn key(&self, position: &Position) -> Vec<u32> {
        let board = foregone_draughts::Form::rules(&self.stage.game).board;
        let mut key = vec![0; board.squares().div_ceil(16) as usize];
        for &(square, piece) in position.pieces() {
            let index = board.index(square) as usize;
            key[index / 16] |= (1 + u32::from(piece.side == White)) << (index % 16 * 2);
        }
        key
    }

    /// Whether every line ends with White unable to move. `known` holds the positions with White to
    /// move that are won, and as false those on the current line, since to repeat one is no win.
    fn wins(
        &self,
        start: Position,
        known: &mut FxHashMap<Vec<u32>, bool>,
        budget: &Budget,
    ) -> Result<bool, Stop> {
        enum Task {
            Try(Position),
            Won(Vec<u32>),
        }
        let (game, mut tasks) = (&self.stage.game, vec![Task::Try(start)]);
        while let Some(task) = tasks.pop() {
            budget.check()?;
            match task {
                Task::Won(key) => _ = known.insert(key, true),
                Task::Try(position) if position.to_move() == Black => {
                    match self.squeeze(&position)? {
                        Some(chosen) => tasks.push(Task::Try(game.play(&position, &chosen))),
                        None => return Ok(false),
                    }
                }
                Task::Try(position) => {
                    let key = self.key(&position);
                    let bytes = known.len() * (size_of_val(&key[..]) + 96)
                        + (tasks.len() + 4 * self.white) * size_of_val(position.pieces());
                    match known.get(&key) {
                        Some(true) => continue,
                        Some(false) => return Ok(false),
                        None if bytes as u64 > budget.memory => return Err(Stop::OutOfMemory),
                        None => _ = known.insert(key.clone(), false),
                    }
                    tasks.push(Task::Won(key));
                    game.visit_children(&position, |child| tasks.push(Task::Try(child)))?;
                }
            }
        }
        Ok(true)
    }
}
