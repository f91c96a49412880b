//! Guesses which moves are best, by a small network for each side that learns from games against
//! itself. Its inputs are the bits of a key. It orders a search, and never decides a value.

use std::array::from_fn;
use std::sync::Arc;

use fastrand::Rng;
use foregone_core::simd::accelerated;
use foregone_core::{Stop, Word, parallel};

use crate::mover::push_row;
use crate::{Folding, Mover, Programs, Status, side_of};

const UNITS: usize = 128;
/// A weight of 1 in the tables.
const ONE: f32 = 512.0;
/// The games that each of two threads plays side by side, and the most plies in one.
const GAMES: usize = 256;
const MOST_PLIES: usize = 200;
/// A win loses this share for each ply that it takes.
const DISCOUNT: f32 = 0.97;
/// A position's target owes this much to the next one's, and the rest to its best move's guess.
const FORESIGHT: f32 = 0.6;
/// One move in so many is made at random.
const WHIM: u32 = 7;

type Units<T> = [T; UNITS];

/// One side's network.
struct Network {
    /// A row for each bit, and one that is always added.
    first: Vec<Units<f32>>,
    second: Units<f32>,
    bias: f32,
    /// The sum of the rows for each value of each four bits, and the second layer, as integers.
    tables: Vec<[Units<i16>; 16]>,
    weights: Units<i16>,
}

impl Network {
    fn new(bits: usize, random: &mut Rng) -> Self {
        let mut some = |size: f32| from_fn(|_| size * (random.f32() - 0.5));
        let first = (0..=bits).map(|_| some(0.3)).collect();
        let mut network =
            Self { first, second: some(0.05), bias: 0.0, tables: Vec::new(), weights: [0; _] };
        network.freeze();
        network
    }

    fn freeze(&mut self) {
        let whole = |row: &Units<f32>| row.map(|it| (it * ONE) as i16);
        let Some((always, rows)) = self.first.split_last() else { return };
        self.tables.resize(rows.len() / 4, [[0; _]; _]);
        for (at, (table, rows)) in self.tables.iter_mut().zip(rows.chunks(4)).enumerate() {
            table[0] = if at == 0 { whole(always) } else { [0; _] };
            for (bit, row) in rows.iter().map(whole).enumerate() {
                for lower in 0..1 << bit {
                    table[lower | 1 << bit] =
                        from_fn(|unit| table[lower][unit].saturating_add(row[unit]));
                }
            }
        }
        self.weights = whole(&self.second.map(|it| 8.0 * it));
    }

    #[inline(always)]
    fn guess(&self, key: &[u64]) -> f32 {
        let mut sums = [0_i16; UNITS];
        for (at, table) in self.tables.iter().enumerate() {
            let row = &table[(key[at / 16] >> (at % 16 * 4)) as usize % 16];
            sums = from_fn(|unit| sums[unit].wrapping_add(row[unit]));
        }
        let products = sums
            .iter()
            .zip(&self.weights)
            .map(|(&sum, &weight)| i32::from(sum.max(0)) * i32::from(weight));
        self.bias + products.fold(0, i32::wrapping_add) as f32 / (8.0 * ONE * ONE)
    }

    #[inline(always)]
    fn learn(&mut self, key: &[u64], target: f32, rate: f32) {
        let always = self.first.len() - 1;
        let mut sums = self.first[always];
        for (word, rows) in key.iter().zip(self.first.chunks(64)) {
            word.places()
                .for_each(|bit| sums = from_fn(|unit| sums[unit] + rows[bit as usize][unit]));
        }
        let (active, mut lanes): (Units<f32>, _) =
            (sums.map(|it| if it > 0.0 { it } else { 0.0 }), [0.0; 8]);
        for (active, weights) in
            active.as_chunks::<8>().0.iter().zip(self.second.as_chunks::<8>().0)
        {
            lanes = from_fn(|at| lanes[at] + active[at] * weights[at]);
        }
        let step = rate * (target - self.bias - lanes.iter().sum::<f32>()).clamp(-1.0, 1.0);
        let change: Units<f32> =
            from_fn(|unit| if sums[unit] > 0.0 { 8.0 * step * self.second[unit] } else { 0.0 });
        self.second = from_fn(|unit| self.second[unit] + step * active[unit]);
        self.bias += step;
        let add = |row: &mut Units<f32>| *row = from_fn(|unit| row[unit] + change[unit]);
        for (word, rows) in key.iter().zip(self.first.chunks_mut(64)) {
            word.places().for_each(|bit| add(&mut rows[bit as usize]));
        }
        add(&mut self.first[always]);
    }
}

/// The guesses for one game. They lie between about -1 and 1, for the side to move.
pub(crate) struct Guesser {
    programs: Arc<Programs>,
    /// If there is one, it knows only positions that are folded.
    folding: Option<Arc<Folding>>,
    networks: [Network; 2],
    /// The score that counts as 1, if it guesses margins.
    scale: Option<f32>,
    random: Rng,
    rounds: u32,
}

/// Says whether to go on.
type Check<'a> = &'a (dyn Fn() -> Result<(), Stop> + Sync);

impl Guesser {
    /// One that has learnt nothing, for keys of so many bits.
    pub(crate) fn new(
        (programs, folding): (&Arc<Programs>, Option<&Arc<Folding>>),
        bits: usize,
        scale: Option<f32>,
    ) -> Self {
        let mut random = Rng::with_seed(1);
        let networks = [0, 1].map(|_| Network::new(bits.next_multiple_of(4), &mut random));
        Self {
            programs: programs.clone(),
            folding: folding.cloned(),
            networks,
            scale,
            random,
            rounds: 0,
        }
    }

    pub(crate) fn folds(&self) -> bool {
        self.folding.is_some()
    }

    /// The margin that a guess stands for.
    pub(crate) fn scale(&self) -> Option<f32> {
        self.scale
    }

    /// Appends a guess for each of some rows. That of a finished game is its result.
    #[inline(never)]
    pub(crate) fn guess(&self, rows: &[u64], guesses: &mut Vec<f32>) {
        accelerated(
            #[inline(always)]
            || {
                for row in rows.chunks_exact(self.programs.words + 1) {
                    let (status, key) = (Status(row[0]), &row[1..]);
                    guesses.push(match self.scale {
                        _ if !status.has(Status::OVER) => self.networks[side_of(key)].guess(key),
                        Some(scale) => f32::from(status.result()) / scale,
                        None => f32::from(status.result().signum()),
                    });
                }
            },
        );
    }

    /// Plays games from a root, and gives for each side rows whose first words are targets.
    fn play(&self, root: &[u64], mut random: Rng, check: Check) -> Result<[Vec<u64>; 2], Stop> {
        let (mut mover, mut rows) = (Mover::new(&self.programs, self.folding.as_ref()), Vec::new());
        let (width, discount) = (mover.width(), if self.scale.is_some() { 1.0 } else { DISCOUNT });
        // For each ply, its rows, and for each game its best move's guess and whether that was played.
        let (mut plies, mut children, mut guesses) = (Vec::new(), Vec::new(), Vec::new());
        (0..GAMES).for_each(|game| push_row(&mut rows, Status::tag(game), root));
        while !rows.is_empty() && plies.len() < MOST_PLIES {
            check()?;
            children.clear();
            guesses.clear();
            mover.children(&rows, &mut children)?;
            mover.fold_children(&mut children);
            self.guess(&children, &mut guesses);
            let (mut best, mut any) = ([(f32::MIN, 0); GAMES], [(0, 0); GAMES]);
            for (at, (&status, &guess)) in children.iter().step_by(width).zip(&guesses).enumerate()
            {
                let game = Status(status).parent();
                let worth =
                    if Status(status).has(Status::STUCK) { guess } else { -discount * guess };
                // The first row is taken even if its guess is no number.
                best[game] =
                    if worth > best[game].0 || any[game].0 == 0 { (worth, at) } else { best[game] };
                any[game] = any[game].max((random.u32(1..), at));
            }
            let (mut next, mut turns) = (Vec::new(), Vec::new());
            for game in rows.iter().step_by(width).map(|&it| Status(it).parent()) {
                let at = if random.u32(..WHIM) == 0 { any[game].1 } else { best[game].1 };
                let row = &children[at * width..][..width];
                let goes_on = !Status(row[0]).has(Status::OVER);
                goes_on.then(|| push_row(&mut next, Status::tag(game), &row[1..]));
                turns.push((best[game].0, goes_on && at == best[game].1));
            }
            plies.push((std::mem::replace(&mut rows, next), turns));
        }
        let (mut samples, mut later) = ([Vec::new(), Vec::new()], [0.0; GAMES]);
        for (rows, turns) in plies.iter().rev() {
            for (row, &(guess, is_earnest)) in rows.chunks_exact(width).zip(turns) {
                let target = &mut later[Status(row[0]).parent()];
                *target = if is_earnest {
                    (1.0 - FORESIGHT) * guess - FORESIGHT * discount * *target
                } else {
                    guess
                };
                push_row(&mut samples[side_of(&row[1..])], target.to_bits().into(), &row[1..]);
            }
        }
        Ok(samples)
    }

    /// Learns from one more round of games from a position that is not over, and gives its plies.
    pub(crate) fn learn(&mut self, root: &[u64], check: Check) -> Result<u64, Stop> {
        let seeds = [self.random.fork(), self.random.fork()];
        let games = parallel::try_map(seeds, |seed| self.play(root, seed, check))?;
        let (width, rate) =
            (self.programs.words + 1, 0.004 / (1.0 + self.rounds as f32 / 100.0).sqrt());
        self.rounds += 1;
        let sides = self.networks.iter_mut().enumerate().map(|it| (it, self.random.fork()));
        let counts = parallel::map(sides, |((side, network), mut random)| {
            let mut samples = Vec::new();
            games.iter().for_each(|it| samples.extend(it[side].chunks_exact(width)));
            random.shuffle(&mut samples);
            accelerated(
                #[inline(always)]
                || {
                    for row in &samples {
                        network.learn(&row[1..], f32::from_bits(row[0] as u32), rate);
                    }
                },
            );
            network.freeze();
            samples.len() as u64
        });
        Ok(counts.iter().sum())
    }
}
