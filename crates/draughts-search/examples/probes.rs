//! Times the look-ups that searches make in checkers' tables of values, on one thread.
//!
//! `cargo run --release -p foregone-draughts-search --example probes -- FOLDER`

use std::error::Error;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use foregone_core::{Budget, Game, Options, Stop, in_limits};
use foregone_draughts::{BitPosition, Bitboards, Form, Side, VARIANTS};
use foregone_draughts_engine::{Engine, Evaluation};
use foregone_draughts_search::guess::Leaves;
use foregone_draughts_tables::Material;
use foregone_draughts_values::{Folder, Reader, Tiers, Values};
use foregone_engine::Request;
use foregone_solve::proving::{ProofSearch, Task};

const CACHE_BYTES: u64 = 1 << 30;
const SEARCHES: usize = 5;
const SECONDS: f64 = 2.0;
/// So many look-ups are checked against their children afterwards.
const CHECKED: usize = 2000;

type Bits = Bitboards<u64>;
type Position = BitPosition<u64>;

fn material(position: &Position) -> Material {
    Material(Bits::counts(position))
}

fn children(form: &Bits, position: &Position) -> Result<Vec<Position>, Stop> {
    Ok(form.moves(position)?.iter().map(|it| form.play(position, it)).collect())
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
    let (start, mut random) =
        (form.pack(&folder.game().start().ok_or("no start")?), fastrand::Rng::with_seed(1));
    for name in ["engine", "proof search"] {
        let values = Reader::open(&folder, &folder.in_reach(), CACHE_BYTES)
            .ok_or("build checkers with --wdl first")?;
        let (mut tiers, totals) =
            (Tiers::new(None, Some(values.into())), Arc::<[AtomicU64; 2]>::default());
        tiers.stopwatch = Some(totals.clone());
        let roots = (0..SEARCHES).map(|_| root(&form, start, tiers.reach() / 2 + 2, &mut random));
        let mut passes = Vec::new();
        // The second time round, the cache has what the first has read.
        for (&root, number) in roots.collect::<Result<Vec<_>, _>>()?.repeat(2).iter().zip(1..) {
            let (mut engine, candidates) =
                (Engine::new(form.clone(), Evaluation::of(&rules)), children(&form, &root)?);
            let mut search = ProofSearch::new(
                form.clone(),
                Leaves::new(form.clone(), tiers.clone()),
                0,
                1 << 30,
            )?;
            engine.tiers = tiers.clone();
            let budget = &Budget::unlimited().within(SECONDS);
            in_limits(options.on_threads(|| match name {
                "engine" => engine.think(&Request::new(&root, &candidates, budget)).map(drop),
                _ => search.prove(&root, Task::VALUE, budget),
            }))?;
            passes.extend(
                (number % SEARCHES == 0).then(|| totals.each_ref().map(|it| it.swap(0, Relaxed))),
            );
        }
        for _ in 0..CHECKED {
            let (position, mut best) = (root(&form, start, tiers.reach() / 2, &mut random)?, None);
            for child in children(&form, &position)? {
                best = Some(tiers.bounds(&form, &child, material(&child))?.for_parent().or(best));
            }
            let found =
                tiers.bounds(&form, &position, material(&position))?.value().ok_or("no value")?;
            best.is_none_or(|it| it.value() == Some(found))
                .then_some(())
                .ok_or("a value is wrong")?;
        }
        for (cache, [count, nanoseconds]) in ["empty", "warm"].into_iter().zip(passes) {
            println!(
                "{name}, cache {cache}: {count} look-ups, {:.2} million a second",
                1e3 * count as f64 / nanoseconds as f64
            );
        }
    }
    Ok(())
}
