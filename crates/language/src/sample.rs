//! What some random games show of a game.

use foregone_core::Arrange;
use rustc_hash::FxHashMap;

use crate::layout::Shape;
use crate::{Position, Scripted};

const MOST_PLIES: usize = 300;
/// It stops early once it has listed so many words of moves for each game that was asked for.
const MOST_WORDS: usize = 20_000;

/// What is left of a position if it is forgotten where things lie: a code for each content that some
/// squares have with their number, and then the state's numbers.
type Material = (Vec<(u64, usize)>, Vec<u32>);

/// Seeded random games from one position.
pub struct Sample {
    /// Which sides were to move with each material.
    materials: FxHashMap<Material, [bool; 2]>,
    results: Vec<i16>,
    /// Whether some game came back to the position of four plies before.
    pub has_cycle: bool,
}

impl Scripted {
    fn material(&self, Position(key): &Position) -> Material {
        let (rules, mover) = (self.rules(), key[0] as usize & 1);
        let values = |is_number: bool, cell| {
            let entries = rules
                .layout
                .state()
                .iter()
                .filter(move |it| (it.shape == Shape::Number) == is_number);
            entries.flat_map(move |it| {
                it.copies().map(move |side| it.get(key, it.copy_of(side, mover), cell))
            })
        };
        let mut contents = Vec::<(u64, usize)>::new();
        for cell in rules.board.cells() {
            let piece = rules.layout.piece(key, cell) as u64;
            let code = values(false, cell)
                .fold(piece, |code, it| code.wrapping_mul(65_537).wrapping_add(it.into()));
            match contents.iter_mut().find(|it| it.0 == code) {
                Some(same) => same.1 += 1,
                None => contents.push((code, 1)),
            }
        }
        contents.arrange();
        (contents, values(true, 0).collect())
    }

    /// Plays some games.
    pub fn sample(&self, root: &Position, games: usize) -> Sample {
        let (mut random, mut words) = (fastrand::Rng::with_seed(1), 0);
        let mut sample =
            Sample { materials: FxHashMap::default(), results: Vec::new(), has_cycle: false };
        for _ in 0..games {
            let (mut position, width) = (root.clone(), root.0.len() + 1);
            let mut recent = <[Option<Position>; 4]>::default();
            for ply in 0..if words < games * MOST_WORDS { MOST_PLIES } else { 0 } {
                sample.materials.entry(self.material(&position)).or_default()[position.mover()] =
                    true;
                sample.has_cycle |=
                    recent[ply % 4].replace(position.clone()).as_ref() == Some(&position);
                match self.turns(&position) {
                    Ok(Ok(rows)) => {
                        let at = random.u32(..(rows.len() / width) as u32) as usize;
                        (position, words) = (
                            Position(rows[at * width + 1..][..width - 1].into()),
                            words + rows.len(),
                        );
                    }
                    ended => {
                        sample.results.extend(ended.ok().and_then(Result::err));
                        break;
                    }
                }
            }
        }
        sample
    }

    /// The side to move, if the game is one in which what is on the board always tells that.
    pub(crate) fn implied_mover(&self, position: &Position) -> Option<usize> {
        let materials = self.sample(&self.start(), 100).materials;
        let sides = materials
            .get(&self.material(position))
            .filter(|_| materials.values().all(|it| *it != [true; 2]))?;
        Some(usize::from(sides[1]))
    }
}

impl Sample {
    /// An estimate of the positions: the ways to lay out each material that was met. It is far too
    /// great where pieces cannot go everywhere.
    pub fn positions(&self, game: &Scripted) -> f64 {
        let log_factorial = |number: usize| (2..=number).map(|it| (it as f64).ln()).sum::<f64>();
        let all = log_factorial(game.rules().board.cells().len());
        let ways = |((contents, _), sides): (&Material, &[bool; 2])| {
            let ways =
                (all - contents.iter().map(|it| log_factorial(it.1)).sum::<f64>()).min(600.0).exp();
            ways * f64::from(u8::from(sides[0]) + u8::from(sides[1]))
        };
        self.materials.iter().map(ways).sum()
    }

    /// The size of a large final score.
    pub fn scale(&self) -> f32 {
        let squares = self.results.iter().map(|&it| f32::from(it).powi(2));
        (2.0 * (squares.sum::<f32>() / self.results.len().max(1) as f32).sqrt()).max(1.0)
    }
}
