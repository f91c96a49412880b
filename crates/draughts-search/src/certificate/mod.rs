//! Writes certificates, and opens the tables for their checker.

mod checking;
mod searched;
mod writing;

use foregone_core::{Bounds, Budget, Notation, Outcome, Stop, in_limits};
use foregone_draughts::{Bitboards, Form, Position, Side, Sparse};
use foregone_draughts_tables::Material;
use foregone_draughts_values::Tiers;
use foregone_engine::Analysis;
use foregone_proof::certificate::{Aim, END, Heading, Lemma};

pub use self::checking::check;
pub(crate) use self::searched::write_searched;
use self::writing::{Strategy, Writer};
use crate::campaign::Campaign;
use crate::guess::Search;
use crate::values::Libraries;

/// Past this many positions, one that is in a table is proved by that table alone.
const MOST_WITHIN_TABLES: u64 = 1 << 19;

/// Takes the lemmas of a certificate in their order.
pub(crate) type Sink<'a> = &'a mut dyn FnMut(Lemma) -> Result<(), Stop>;

/// What proves a value for the side to move.
fn aims(value: std::cmp::Ordering, mover: Side) -> Vec<Aim> {
    match value.is_eq() {
        true => Side::BOTH.map(|side| Aim { side, must_win: false }).to_vec(),
        false => {
            vec![Aim { side: if value.is_gt() { mover } else { mover.other() }, must_win: true }]
        }
    }
}

/// The least that some bounds of a position give one side.
fn least_for(side: Side, bounds: Bounds, to_move: Side) -> Outcome {
    if side == to_move { bounds.least } else { bounds.for_parent().least }
}

/// Whether the bounds of a position show an aim.
pub(crate) fn shows(aim: Aim, bounds: Bounds, to_move: Side) -> bool {
    least_for(aim.side, bounds, to_move)
        >= if aim.must_win { Outcome::ANY_WIN } else { Outcome::Draw }
}

/// Hands over the bytes of a certificate of the value of `root`. The game has no drawing rule.
pub fn certify(
    analysis: &mut Analysis<Sparse>,
    root: &Position,
    write: &mut (dyn FnMut(&[u8]) -> Result<(), Stop> + Send),
) -> Result<(), Stop> {
    let (game, value) = (analysis.game, analysis.settle(root)?.least.sign());
    let (rules, name) = (game.rules(), ["loss", "draw", "win"][(value as i8 + 1) as usize]);
    write(&Heading::new(rules.full_name(), game.write_position(root), name).bytes())?;
    let tiers = analysis.parts::<Libraries>().next().map(|it| it.on_disk()).unwrap_or_default();
    let (options, budget) = (analysis.query.options.clone(), &analysis.query.budget.clone());
    options.on_threads(|| -> Result<(), Stop> {
        let sink: Sink = &mut |lemma| write(&lemma.bytes(rules.board));
        let aims = aims(value, root.to_move());
        if tiers.bounds(game, root, Material::of(root))?.is_decided() {
            return within_tables(analysis, (root, &aims), tiers, sink);
        } else if let Some(campaign) =
            analysis.parts::<Campaign>().find(|it| it.found(root).is_decided())
        {
            return campaign.lemmas(root, &aims, sink);
        }
        let is_written = match Bitboards::<u64>::new(*rules) {
            Some(form) => from_search(analysis, &form, (root, &aims), &tiers, budget, sink)?,
            None => from_search(analysis, game, (root, &aims), &tiers, budget, sink)?,
        };
        if is_written { Ok(()) } else { from_oracle(analysis, (root, &aims), &tiers, sink) }
    })?;
    write(&[END])
}

/// Writes the proof that the oracle's search has, if all its lines end in the tables on disk.
fn from_search<F: Form>(
    analysis: &mut Analysis<Sparse>,
    form: &F,
    (root, aims): (&Position, &[Aim]),
    tiers: &Tiers,
    budget: &Budget,
    sink: Sink,
) -> Result<bool, Stop> {
    let (root, mut best) = (form.pack(root), None);
    for search in analysis.parts::<Search<F>>().filter(|it| it.advisor().tiers.is_same(tiers)) {
        // Work on the root's moves may have made a search forget the root itself.
        if search.bounds(&root)?.is_decided() || (search.has_forgotten() && best.is_none()) {
            best = Some(&*search);
        }
    }
    let Some(search) = best else { return Ok(false) };
    let write =
        |&aim| write_searched(search, search.advisor(), (aim, vec![root.clone()]), budget, sink);
    aims.iter().try_for_each(write).map(|()| true)
}

/// A strategy down to the smaller tables, unless that is long.
fn within_tables(
    analysis: &mut Analysis<Sparse>,
    (root, aims): (&Position, &[Aim]),
    tiers: Tiers,
    sink: Sink,
) -> Result<(), Stop> {
    let (smaller, mut lemmas) =
        (tiers.clone().up_to((root.pieces().len() as u32).saturating_sub(1)), Vec::new());
    let mut attempt = || {
        for &aim in aims {
            let (game, budget) = (analysis.game, analysis.query.budget.clone());
            let writer = Writer {
                form: game,
                tiers: &smaller,
                aim,
                budget: &budget,
                most_positions: MOST_WITHIN_TABLES,
            };
            let (lemma, left) = writer.lemma(analysis, vec![root.clone()], &|_| false)?;
            lemmas.push(left.is_empty().then_some(lemma).ok_or(Stop::OutOfSteps)?);
        }
        Ok(())
    };
    match in_limits(attempt())? {
        Some(()) => lemmas.into_iter().try_for_each(sink),
        None => {
            analysis.restart_clock();
            from_oracle(analysis, (root, aims), &tiers, sink)
        }
    }
}

fn from_oracle(
    analysis: &mut Analysis<Sparse>,
    (root, aims): (&Position, &[Aim]),
    tiers: &Tiers,
    sink: Sink,
) -> Result<(), Stop> {
    let (game, budget) = (analysis.game, &analysis.query.budget.clone());
    for &aim in aims {
        let writer = Writer::new(game, tiers, aim, budget);
        writer.all(vec![root.clone()], &|_| false, sink, &mut |claims, is_shown| {
            writer.lemma(analysis, claims, is_shown)
        })?;
    }
    Ok(())
}

impl Strategy<Sparse> for Analysis<'_, Sparse> {
    fn choose(&mut self, from: &writing::Choice<Sparse>) -> Result<usize, Stop> {
        let ends = &mut |position: &Position| Ok((from.ends)(position));
        self.proof_move(from.position, from.moves, from.aim.must_win, ends, &|it, _| {
            (from.is_seen)(it)
        })
    }
}
