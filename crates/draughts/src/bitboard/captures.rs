//! Finds captures on bitboards.

use foregone_core::{Arrange, TooManyMoves};
use smallvec::SmallVec;

use super::{BitMove, BitPosition, Bitboards, Word};
use crate::board::{Direction, Piece};
use crate::rules::{Haul, Priority};

/// The most jumps tried for one position. Only a lattice of pieces on a large board comes near.
const MOST_JUMPS: u32 = 5_000_000;

impl<W: Word> Bitboards<W> {
    /// The pieces that the mover's men may take.
    #[inline(always)]
    pub(super) fn prey_of_men(&self, position: &BitPosition<W>) -> W {
        position.opponent & !position.kings.when(!self.rules.men_take_kings)
    }

    /// The squares from which a man of the mover could jump one of `prey` in each direction.
    #[inline(always)]
    fn man_launches(&self, position: &BitPosition<W>, direction: Direction, empty: W) -> W {
        let back = direction.reverse();
        self.step(self.step(empty, back) & self.prey_of_men(position), back)
    }

    /// The mover's pieces that have a capture.
    #[inline(always)]
    pub fn capturers(&self, position: &BitPosition<W>) -> W {
        let empty = self.empty(position);
        let [left, right] = position.to_move.forward();
        let launches = |direction| self.man_launches(position, direction, empty);
        let mut found = launches(left) | launches(right);
        if self.rules.backward_capture {
            found |= launches(left.reverse()) | launches(right.reverse());
        }
        found &= position.mover & !position.kings;

        let kings = position.mover & position.kings;
        if kings.any() {
            for back in Direction::ALL {
                let mut front = self.step(self.step(empty, back) & position.opponent, back);
                found |= front & kings;
                while self.rules.flying_kings && front.any() {
                    front = self.step(front & empty, back);
                    found |= front & kings;
                }
            }
        }
        found
    }

    /// Lists the legal captures, which are those of `capturers`, and lends them to `read`.
    #[inline(always)]
    pub fn with_captures<T>(
        &self,
        position: &BitPosition<W>,
        capturers: W,
        read: impl FnOnce(&[BitMove<W>]) -> T,
    ) -> Result<T, TooManyMoves> {
        let mut search = Search {
            game: self,
            position,
            origin: W::EMPTY,
            empty: W::EMPTY,
            best: (0, W::EMPTY),
            found: SmallVec::new(),
            jumps: 0,
        };
        search.run(capturers)?;
        Ok(read(&search.found))
    }
}

/// The jumps made so far.
#[derive(Clone, Copy)]
struct Trail<W> {
    taken: W,
    pieces: u32,
    kings: u32,
    /// A bit for each piece taken, set for a king, with the first piece highest.
    king_order: W,
}

struct Search<'a, W> {
    game: &'a Bitboards<W>,
    position: &'a BitPosition<W>,
    origin: W,
    /// Includes the origin, and never a taken piece.
    empty: W,
    /// The rank and king order of the moves in `found`.
    best: (u64, W),
    found: SmallVec<[BitMove<W>; 8]>,
    jumps: u32,
}

impl<W: Word> Search<'_, W> {
    fn run(&mut self, capturers: W) -> Result<(), TooManyMoves> {
        let start = Trail { taken: W::EMPTY, pieces: 0, kings: 0, king_order: W::EMPTY };
        for origin in capturers.places().map(W::bit) {
            self.origin = origin;
            self.empty = self.game.empty(self.position) | origin;
            let king = (origin & self.position.kings).any();
            self.jump_on(origin, Piece { side: self.position.to_move, king }, start);
        }
        if self.jumps > MOST_JUMPS {
            return Err(TooManyMoves);
        }
        // Two routes can only have one effect if they close a loop, which takes three jumps.
        if self.found.len() > 1 && self.jumps > 3 && !self.game.each_route {
            self.found.arrange();
            self.found.dedup();
        }
        Ok(())
    }

    /// Follows every jump that `piece` has from a square, and says whether there was one.
    #[inline(always)]
    fn jump_on(&mut self, from: W, piece: Piece, trail: Trail<W>) -> bool {
        let game = self.game;
        let directions = game.rules.capture_directions(piece);
        if game.rules.flies(piece) {
            return self.fly_on(from, directions, trail);
        }
        let prey =
            if piece.king { self.position.opponent } else { game.prey_of_men(self.position) };
        let mut jumped = false;
        for &direction in directions {
            let victim = game.step(from, direction) & prey & !trail.taken;
            let landing = game.step(victim, direction) & self.empty;
            if landing.any() {
                jumped = true;
                self.land(landing, piece, victim, trail);
            }
        }
        jumped
    }

    fn land(&mut self, landing: W, piece: Piece, victim: W, trail: Trail<W>) {
        let Some(trail) = self.take(victim, trail) else { return };
        let on_last_row = (landing & self.game.last_rows[piece.side as usize]).any();
        let next = self.game.rules.goes_on_as(piece, on_last_row);
        if !next.is_some_and(|next| self.jump_on(landing, next, trail)) {
            self.record(landing, piece.king || on_last_row, trail);
        }
    }

    /// As [`Search::jump_on`], for a flying king.
    fn fly_on(&mut self, from: W, directions: &[Direction], trail: Trail<W>) -> bool {
        let game = self.game;
        let mut jumped = false;
        for &direction in directions {
            let approach = from | game.slide(from, direction, self.empty);
            let victim = game.step(approach, direction) & self.position.opponent & !trail.taken;
            let landings = game.slide(victim, direction, self.empty);
            if !landings.any() {
                continue;
            }
            jumped = true;
            let Some(trail) = self.take(victim, trail) else { break };
            // Going straight on is one route, whichever square is called the landing.
            let mut goes_on = self.fly_on(victim, &[direction], trail);
            for landing in landings.places().map(W::bit) {
                goes_on |= self.fly_on(landing, &direction.turns(), trail);
            }
            for landing in landings.when(!goes_on).places().map(W::bit) {
                self.record(landing, true, trail);
            }
        }
        jumped
    }

    /// The trail with one more victim, or none once the search has run too long.
    #[inline(always)]
    fn take(&mut self, victim: W, trail: Trail<W>) -> Option<Trail<W>> {
        self.jumps += 1;
        let king = u32::from((victim & self.position.kings).any());
        (self.jumps <= MOST_JUMPS).then_some(Trail {
            taken: trail.taken | victim,
            pieces: trail.pieces + 1,
            kings: trail.kings + king,
            king_order: trail.king_order << 1 | W::from(king),
        })
    }

    #[inline(always)]
    fn record(&mut self, to: W, ends_as_king: bool, trail: Trail<W>) {
        let rules = &self.game.rules;
        let by_king = (self.origin & self.position.kings).any();
        let rank = rules.rank(Haul { pieces: trail.pieces, kings: trail.kings, by_king });
        let claim = (rank, trail.king_order.when(rules.priority == Priority::KingFirst));
        if claim > self.best {
            self.best = claim;
            self.found.clear();
        }
        if claim == self.best {
            let crown = to.when(ends_as_king);
            self.found.push(BitMove { from: self.origin, to, taken: trail.taken, crown });
        }
    }
}
