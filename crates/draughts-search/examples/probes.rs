//! Times the look-ups that searches make in checkers' tables of values, on one thread.
//!
//! `cargo run --release -p foregone-draughts-search --example probes -- FOLDER`

use std::cmp::Ordering;
use std::error::Error;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use foregone_core::{Budget, Game, Options, Outcome, Stop, in_limits};
use foregone_draughts::{BitPosition, Bitboards, Form, Piece, Side, VARIANTS};
use foregone_draughts_search::guess::Leaves;
use foregone_draughts_tables::{Endgames, Material};
use foregone_draughts_values::{Folder, Reader, Values};
use foregone_solve::proving::{Advisor, Hint, ProofSearch};
use rustc_hash::FxHashMap;

const CACHE_BYTES: u64 = 1 << 30;
const SEARCHES: usize = 15;
const SECONDS: f64 = 2.0;
/// One look-up in so many is checked against its children afterwards.
const CHECKED: u64 = 1000;
const WIN: i32 = 1000;

type Bits = Bitboards<u64>;
type Position = BitPosition<u64>;

#[derive(Default)]
struct Probes {
    count: u64,
    time: Duration,
    sample: Vec<Position>,
}

struct Timed<'a> {
    form: &'a Bits,
    values: Reader,
    guesses: &'a Leaves<Bits>,
    probes: Mutex<Probes>,
}

fn material(position: &Position) -> Material {
    Material(Piece::ALL.map(|it| position.of(it).count_ones()))
}

impl Timed<'_> {
    fn look_up(&self, position: &Position) -> Result<Option<Ordering>, Stop> {
        if !self.values.has(material(position).with_turn(position.to_move)) {
            return Ok(None);
        }
        let started = Instant::now();
        let (value, time) = (self.values.value(self.form, position)?, started.elapsed());
        let mut probes = self.probes.lock().unwrap_or_else(PoisonError::into_inner);
        (probes.count, probes.time) = (probes.count + 1, probes.time + time);
        let is_checked = probes.count.is_multiple_of(CHECKED);
        probes.sample.extend(is_checked.then_some(*position));
        Ok(value)
    }

    /// A plain search of material, which plays captures out and remembers the bounds of one depth.
    fn alpha_beta(
        &self,
        (position, depth): (&Position, u32),
        [least, most]: [i32; 2],
        known: &mut FxHashMap<(Position, u32), [i32; 2]>,
        budget: &Budget,
    ) -> Result<i32, Stop> {
        if let Some(value) = self.look_up(position)? {
            return Ok(WIN * value as i32);
        } else if depth == 0 && !self.form.must_capture(position) {
            let pieces = material(position);
            let worth =
                |side| (2 * pieces.side_pieces(side) + pieces.count(Piece::king(side))) as i32;
            return Ok(worth(position.to_move) - worth(position.to_move.other()));
        }
        let [low, high] = known.get(&(*position, depth)).copied().unwrap_or([-WIN, WIN]);
        if low >= most || high <= least || low == high {
            return Ok(if low >= most { low } else { high });
        }
        budget.check()?;
        let mut best = -WIN;
        for chosen in self.form.moves(position)? {
            let child = (&self.form.play(position, &chosen), depth.saturating_sub(1));
            best = best.max(-self.alpha_beta(child, [-most, -least.max(best)], known, budget)?);
            if best >= most {
                break;
            }
        }
        known.insert(
            (*position, depth),
            [if best > least { best } else { low }, if best < most { best } else { high }],
        );
        Ok(best)
    }

    fn report(&self, search: &str) -> Result<(), Box<dyn Error>> {
        let (Probes { count, time, sample }, form) = (
            std::mem::take(&mut *self.probes.lock().unwrap_or_else(PoisonError::into_inner)),
            self.form,
        );
        for position in sample {
            let mut best = Ordering::Less;
            for chosen in form.moves(&position)? {
                best = best.max(
                    self.values
                        .value(form, &form.play(&position, &chosen))?
                        .ok_or("no value")?
                        .reverse(),
                );
            }
            (self.values.value(form, &position)? == Some(best))
                .then_some(())
                .ok_or("a value is wrong")?;
        }
        println!(
            "{search}: {count} look-ups, {:.2} million a second",
            count as f64 / time.as_secs_f64() / 1e6
        );
        Ok(())
    }
}

impl Advisor<Bits> for &Timed<'_> {
    fn hint(&self, position: &Position, moves: u64) -> Result<Hint, Stop> {
        match self.look_up(position)? {
            Some(value) => Ok(Hint::Known(Outcome::unmeasured(value))),
            None => self.guesses.hint(position, moves),
        }
    }
}

/// A quiet position from a random game, with so many pieces a side.
fn root(
    form: &Bits,
    start: Position,
    pieces: u32,
    random: &mut fastrand::Rng,
) -> Result<Position, Stop> {
    let mut position = start;
    loop {
        let counts = Side::BOTH.map(|side| material(&position).side_pieces(side));
        if counts == [pieces; 2] && !form.must_capture(&position) && !form.is_threatened(&position)
        {
            return Ok(position);
        }
        let chosen =
            random.choice(form.moves(&position)?).filter(|_| counts[0].min(counts[1]) >= pieces);
        position = chosen.map_or(start, |it| form.play(&position, &it));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (rules, tables) =
        (VARIANTS[0], std::env::args().nth(1).ok_or("give the folder of tables")?);
    let (options, form) =
        (Options::new().tables(tables).threads(1), Bits::new(rules).ok_or("no bitboards")?);
    let folder = Folder::new(Values::new(rules, None), &options)?;
    let open = || {
        Reader::open(&folder, &folder.in_reach(), CACHE_BYTES)
            .ok_or("build checkers with --wdl first")
    };
    let distances = foregone_draughts_tables::Folder::new(Endgames::new(rules), &options)?
        .reader(Vec::new(), 0);
    // The guesses look ahead through captures. They get their own cache, so as not to warm the other.
    let guesses = Leaves::new(form.clone(), Arc::new(distances), Some(Arc::new(open()?)));
    let timed = || {
        open().map(|values| Timed {
            form: &form,
            values,
            guesses: &guesses,
            probes: Mutex::default(),
        })
    };
    let (deepening, proving) = (timed()?, timed()?);
    let (start, mut random) =
        (form.pack(&folder.game().start().ok_or("no start")?), fastrand::Rng::with_seed(1));
    let roots = (0..SEARCHES)
        .map(|_| root(&form, start, proving.values.most_pieces() / 2 + 1, &mut random));
    let roots = roots.collect::<Result<Vec<_>, _>>()?;
    for cache in ["empty", "warm"] {
        for root in &roots {
            let budget = Budget::unlimited().within(SECONDS);
            for depth in 1..100 {
                let score = deepening.alpha_beta(
                    (root, depth),
                    [-WIN, WIN],
                    &mut FxHashMap::default(),
                    &budget,
                );
                if in_limits(score)?.is_none_or(|it| it.abs() == WIN) {
                    break;
                }
            }
            let mut search = ProofSearch::new(form.clone(), &proving, 0, 1 << 30);
            in_limits(
                options.on_threads(|| search.prove(root, &Budget::unlimited().within(SECONDS))),
            )?;
        }
        deepening.report(&format!("alpha-beta, cache {cache}"))?;
        proving.report(&format!("proof search, cache {cache}"))?;
    }
    Ok(())
}
