//! Finds captures in a piece list. It keeps its own stack, as a capture may be very long.

use foregone_core::{Arrange, TooManyMoves};
use rustc_hash::FxHashSet;

use super::Move;
use super::scene::Scene;
use crate::board::{Direction, Piece, Square};
use crate::rules::{Haul, Priority};

/// The most landings tried and squares listed for one position. Routes through a lattice of
/// pieces multiply without bound, and this stops them within a second or two.
const MOST_WORK: usize = 20_000_000;

/// A jump that is known to be possible.
#[derive(Clone, Copy)]
struct Jump {
    /// How many jumps come before it.
    depth: usize,
    from: Square,
    piece: Piece,
    direction: Direction,
    /// The number of the piece that it takes.
    victim: usize,
}

/// The piece that `piece` could jump, if it has not been taken already.
fn victim(
    scene: &Scene,
    (from, piece): (Square, Piece),
    direction: Direction,
    origin: Square,
) -> Option<usize> {
    let number = scene.first_met(from, direction, piece, Some(origin))?;
    let (square, prey) = scene.position.pieces[number];
    let behind = scene.rules.board.step(square, direction, 1)?;
    let is_open = behind == origin || scene.find(behind).is_none();
    (is_open && scene.rules.may_take(piece, prey)).then_some(number)
}

fn first_jumps(scene: &Scene, (from, piece): (Square, Piece)) -> impl Iterator<Item = Jump> {
    scene.rules.capture_directions(piece).iter().filter_map(move |&direction| {
        let victim = victim(scene, (from, piece), direction, from)?;
        Some(Jump { depth: 0, from, piece, direction, victim })
    })
}

/// Whether the side to move has a capture.
pub(super) fn any(scene: &Scene) -> bool {
    scene.movers().any(|mover| first_jumps(scene, mover).next().is_some())
}

/// The legal captures.
pub(super) fn list(scene: &Scene, each_route: bool) -> Result<Vec<Move>, TooManyMoves> {
    let mut search = Search {
        scene,
        route: Vec::new(),
        victims: Vec::new(),
        is_taken: vec![false; scene.position.pieces.len()],
        best: (0, Vec::new()),
        found: Vec::new(),
        work: 0,
    };
    for (origin, piece) in scene.movers() {
        let mut pending: Vec<Jump> = first_jumps(scene, (origin, piece)).collect();
        while let Some(jump) = pending.pop() {
            search.follow(jump, piece.king, &mut pending)?;
        }
    }
    let mut moves = search.found;
    moves.arrange_with(|left, right| left.route < right.route);
    if !each_route && moves.len() > 1 {
        let mut seen = FxHashSet::default();
        moves.retain(|found| seen.insert(found.effect()));
    }
    Ok(moves)
}

struct Search<'a> {
    scene: &'a Scene<'a>,
    /// The squares that the jumps so far started from.
    route: Vec<Square>,
    victims: Vec<usize>,
    is_taken: Vec<bool>,
    /// The rank of the moves in `found`, and which of their victims are kings if that matters.
    best: (u64, Vec<bool>),
    found: Vec<Move>,
    work: usize,
}

impl Search<'_> {
    /// Makes a jump, then queues the jumps that may follow or records the moves that it ends.
    fn follow(
        &mut self,
        jump: Jump,
        by_king: bool,
        pending: &mut Vec<Jump>,
    ) -> Result<(), TooManyMoves> {
        for undone in self.victims.drain(jump.depth..) {
            self.is_taken[undone] = false;
        }
        self.route.truncate(jump.depth);
        self.route.push(jump.from);
        self.victims.push(jump.victim);
        self.is_taken[jump.victim] = true;

        let (scene, origin) = (self.scene, self.route[0]);
        let over = scene.position.pieces[jump.victim].0;
        let landings = scene.empty_squares(over, jump.direction, jump.piece, Some(origin));
        let queued = pending.len();
        for (distance, from) in landings.clone().enumerate() {
            self.spend(1)?;
            let on_last_row = scene.rules.board.crowns(jump.piece.side, from);
            let Some(piece) = scene.rules.goes_on_as(jump.piece, on_last_row) else { continue };
            for &direction in scene.rules.capture_directions(piece) {
                // Going straight on is one route, whichever square is called the landing.
                if direction == jump.direction && distance > 0 {
                    continue;
                }
                let next = victim(scene, (from, piece), direction, origin);
                if let Some(victim) = next.filter(|&number| !self.is_taken[number]) {
                    pending.push(Jump { depth: jump.depth + 1, from, piece, direction, victim });
                }
            }
        }
        if pending.len() == queued {
            for to in landings {
                self.record(to, scene.after_stopping(jump.piece, to), by_king)?;
            }
        }
        Ok(())
    }

    fn record(&mut self, to: Square, becomes: Piece, by_king: bool) -> Result<(), TooManyMoves> {
        self.spend(self.victims.len())?;
        let Scene { rules, position, .. } = self.scene;
        let victims = self.victims.iter().map(|&number| position.pieces[number]);
        let is_king = victims.clone().map(|victim| victim.1.king);
        let kings = is_king.clone().filter(|&king| king).count() as u32;
        let rank = rules.rank(Haul { pieces: self.victims.len() as u32, kings, by_king });
        let order = is_king.filter(|_| rules.priority == Priority::KingFirst).collect();
        let claim = (rank, order);
        if claim < self.best {
            return Ok(());
        }
        if claim > self.best {
            self.best = claim;
            self.found.clear();
        }
        let route = self.route.iter().copied().chain([to]).collect();
        self.found.push(Move { route, taken: victims.map(|victim| victim.0).collect(), becomes });
        Ok(())
    }

    fn spend(&mut self, work: usize) -> Result<(), TooManyMoves> {
        self.work += work;
        if self.work > MOST_WORK { Err(TooManyMoves) } else { Ok(()) }
    }
}
