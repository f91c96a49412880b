//! Times the look-ups that proof searches make in checkers' tables of values, on one thread.
//!
//! `cargo run --release -p foregone-draughts-search --example probes -- FOLDER`

use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foregone_core::{Budget, Game, Options, Outcome, Stop, in_limits};
use foregone_draughts::{BitPosition, Bitboards, Form, VARIANTS};
use foregone_draughts_search::guess::Leaves;
use foregone_draughts_tables::{Endgames, Material};
use foregone_draughts_values::{Folder, Reader, Values};
use foregone_solve::proving::{Advisor, Hint, ProofSearch};

const CACHE_BYTES: u64 = 1 << 30;
const SEARCHES: usize = 30;
const SECONDS: f64 = 3.0;
/// One look-up in so many is checked against its children afterwards.
const CHECKED: u64 = 1000;

type Bits = Bitboards<u64>;

#[derive(Default)]
struct Probes {
    count: u64,
    time: Duration,
    sample: Vec<BitPosition<u64>>,
}

struct Timed<'a> {
    form: &'a Bits,
    values: &'a Reader,
    guesses: &'a Leaves<Bits>,
    probes: &'a Mutex<Probes>,
}

impl Advisor<Bits> for Timed<'_> {
    fn hint(&self, position: &BitPosition<u64>, moves: u64) -> Result<Hint, Stop> {
        let pieces = foregone_draughts::Piece::ALL.map(|it| position.of(it).count_ones());
        if !self.values.has(Material(pieces).with_turn(position.to_move)) {
            return self.guesses.hint(position, moves);
        }
        let started = Instant::now();
        let value = self.values.value(self.form, position)?;
        let time = started.elapsed();
        if let Ok(mut probes) = self.probes.lock() {
            (probes.count, probes.time) = (probes.count + 1, probes.time + time);
            let is_checked = probes.count % CHECKED == 0;
            probes.sample.extend(is_checked.then_some(*position));
        }
        Ok(Hint::Known(Outcome::unmeasured(
            value.ok_or_else(|| Stop::undecided("a table is missing"))?,
        )))
    }
}

/// A quiet position from a random game, with so many pieces a side.
fn position(
    form: &Bits,
    start: BitPosition<u64>,
    pieces: u32,
    random: &mut fastrand::Rng,
) -> Result<BitPosition<u64>, Stop> {
    let mut position = start;
    loop {
        let [a, b, c, d] = foregone_draughts::Piece::ALL.map(|it| position.of(it).count_ones());
        if a + b == pieces
            && c + d == pieces
            && !form.must_capture(&position)
            && !form.is_threatened(&position)
        {
            return Ok(position);
        }
        let chosen = random.choice(form.moves(&position)?).filter(|_| (a + b).min(c + d) >= pieces);
        position = chosen.map_or(start, |it| form.play(&position, &it));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let (rules, root) = (VARIANTS[0], std::env::args().nth(1).ok_or("give the folder of tables")?);
    let (options, form) =
        (Options::new().tables(root).threads(1), Bits::new(rules).ok_or("no bitboards")?);
    let folder = Folder::new(Values::new(rules, None), &options)?;
    let open = || {
        Reader::open(&folder, &folder.in_reach(), CACHE_BYTES)
            .ok_or("build checkers with --wdl first")
    };
    let distances = foregone_draughts_tables::Folder::new(Endgames::new(rules), &options)?
        .reader(Vec::new(), 0);
    // The guesses look ahead through captures. They get their own cache, so as not to warm the other.
    let (values, guesses) =
        (open()?, Leaves::new(form.clone(), Arc::new(distances), Some(Arc::new(open()?))));
    let (start, probes) = (form.pack(&folder.game().start().ok_or("no start")?), Mutex::default());
    let mut random = fastrand::Rng::with_seed(1);
    for search in 0..SEARCHES {
        let root =
            position(&form, start, values.most_pieces() / 2 + 1 + search as u32 % 3, &mut random)?;
        let advisor = Timed { form: &form, values: &values, guesses: &guesses, probes: &probes };
        let mut search = ProofSearch::new(form.clone(), advisor, 0, 1 << 30);
        in_limits(
            options.on_threads(|| search.prove(&root, &Budget::unlimited().within(SECONDS))),
        )?;
    }
    let Probes { count, time, sample } = probes.into_inner()?;
    for position in sample {
        let mut best = std::cmp::Ordering::Less;
        for chosen in form.moves(&position)? {
            best = best.max(
                values.value(&form, &form.play(&position, &chosen))?.ok_or("no value")?.reverse(),
            );
        }
        (values.value(&form, &position)? == Some(best)).then_some(()).ok_or("a value is wrong")?;
    }
    println!(
        "{count} look-ups in {SEARCHES} searches: {:.2} million a second",
        count as f64 / time.as_secs_f64() / 1e6
    );
    Ok(())
}
