//! The sources of answers in draughts. This crate is internal: use `foregone`.

mod campaign;
mod certificate;
mod cited;
pub mod guess;
mod player;
mod sources;
mod values;

use foregone_core::{Error, Options, Stop};
use foregone_draughts::{Form, Position, Rules, Sparse, on_fastest};
use foregone_draughts_tables::{Endgames, Folder};
use foregone_engine::{
    Aim, DrawingRule, Library, Listing, Oracle, Proving, Reach, SmallerTables, Source, Step, Turn,
    WholeTables,
};
use foregone_solve::{Fastest, Packed};

pub use crate::campaign::{Campaign, Open, Totals};
pub use crate::certificate::{certify, check};
pub use crate::cited::cite;
use crate::guess::Leaves;
use crate::player::{Counting, Playing};
use crate::sources::{ConeSource, ForcedCaptures, Shortest};
pub use crate::values::look_up_values;
use crate::values::{ConeOfValues, Libraries, ValueSource};

/// The memory for listing every position. Games that outgrow it nearly always outgrow any budget.
const LISTING_BYTES: u64 = 32 << 20;
/// Tables that take no longer are worth building whole, since they serve again.
const CHEAP_TABLES: Turn = Turn { most: 15.0, ..Turn::share(foregone_tablebase::OPTIMISM) };
/// The longest to spend on the tables below a cone or a search.
const BASE_SECONDS: f64 = 45.0;
/// Work that is done before a search is tried in earnest: a cone of values, or small tables.
const BRIEF: Turn = Turn { most: 3.0, ..Turn::share(0.2) };
/// A first look for a combination.
const SHOTS: Turn = Turn { most: 0.15, ..Turn::share(0.05) };
/// A search needs most of the time for itself.
const THIRD: Turn = Turn::share(1.0 / 3.0);

/// The oracle of a game.
pub fn oracle(rules: &Rules, options: &Options) -> Result<Oracle<Position>, Stop> {
    if rules.drawing().is_none() {
        return plain_oracle(rules, options);
    } else if options.work_folder().is_some() {
        return Err(
            Error::input("a campaign cannot have a drawing rule", "leave the rule out").into()
        );
    }
    let (game, folder) = (Sparse::new(*rules), Folder::new(Endgames::new(*rules), options)?);
    let has_resets = rules.draws.is_some() && folder.method != foregone_tablebase::Method::General;
    let mut plain = plain_oracle(&Rules { draws: None, ..*rules }, options)?;
    let (player, resets) =
        (plain.player.take(), has_resets.then(|| Library::open(&folder, options)));
    let mut oracle =
        DrawingRule::oracle(game, plain, resets, |it| Sparse::heap_bytes(it.pieces().len()));
    oracle.player = player.map(|engine| Box::new(Counting { game, engine }) as _);
    Ok(oracle)
}

/// That of the game without its drawing rule. With `draw_after`, it has that game's own tables.
fn plain_oracle(rules: &Rules, options: &Options) -> Result<Oracle<Position>, Stop> {
    let libraries = Libraries::open(*rules, options)?;
    let Libraries { distances: library, values } = libraries.clone();
    let (mut oracle, unlimited) = (Oracle::default(), rules.unlimited());
    oracle.gap =
        "this position is above the tables of distances, so lengths are unknown or only bounds";
    let listing = oracle.add(Listing::new(fastest(&unlimited, false), Reach::Large(LISTING_BYTES)));
    let cone = oracle.add(ConeSource { library: library.clone(), cone: None });
    oracle.add(ForcedCaptures(library.clone()));
    on_fastest!(&unlimited, |form| oracle.add(ValueSource::new(form, values.clone())));
    let rival = rules.draw_after.is_none().then(|| Box::new(values.tables.clone()) as _);
    let whole =
        oracle.add(WholeTables { library: library.clone(), game: Sparse::new(*rules), rival });
    let most_pieces = |pieces: u32| pieces.saturating_sub(1);
    let smaller = oracle.add(SmallerTables { library: library.clone(), most_pieces });
    let brief_cone = oracle.add(ConeOfValues { library: values.clone(), fallback: None });
    let fallback = Some(SmallerTables { library: values.tables.clone(), most_pieces });
    let smaller_values = oracle.add(SmallerTables { library: values.tables.clone(), most_pieces });
    let long_cone = oracle.add(ConeOfValues { library: values.clone(), fallback });
    let [proving, shots] = [false, true].map(|seeks_shots| {
        on_fastest!(&unlimited, |form| oracle.add(proving(form, libraries.clone(), seeks_shots)))
    });
    let shortest = oracle.add(Shortest(library));

    // Under `draw_after`, only exact outcomes are of use.
    let search = |turn| match rules.draw_after {
        None => {
            vec![Step::new(&[proving], Aim::Value, turn), Step::new(&[shortest], Aim::Length, turn)]
        }
        Some(_) => Vec::new(),
    };
    let step = |source, aim, turn| vec![Step::new(&[source], aim, turn)];
    let values_first = match rules.draw_after {
        None => [
            step(shots, Aim::Value, SHOTS),
            step(brief_cone, Aim::Value, BRIEF),
            step(smaller, Aim::Value, BRIEF),
            search(Turn { share: 0.03, ..BRIEF }),
            step(long_cone, Aim::Value, Turn::ALL),
            step(shots, Aim::Value, Turn { share: 0.03, ..BRIEF }),
        ]
        .concat(),
        Some(_) => step(smaller, Aim::Value, Turn { most: BASE_SECONDS, ..THIRD }),
    };
    oracle.root_steps = [
        step(whole, Aim::Everything, CHEAP_TABLES),
        step(listing, Aim::Everything, Turn::SHORT),
        search(Turn::SHORT),
        values_first,
        search(Turn::SHORT),
        step(cone, Aim::EverythingIfWanted, Turn::ALL),
        step(whole, Aim::EverythingIfWanted, THIRD),
        search(Turn::ALL),
    ]
    .concat();
    (oracle.move_steps, oracle.move_turn) = (search(Turn::ALL), Turn::ONE_MOVE);
    oracle.add(libraries.clone());
    // All that a campaign proves must be stored, so only tables on disk may help.
    if let Some(folder) = options.work_folder() {
        let campaign = oracle.add(Campaign::open(folder, *rules, libraries.clone())?);
        let tables = step(smaller_values, Aim::Value, Turn { most: BASE_SECONDS, ..THIRD });
        oracle.root_steps = [tables, step(campaign, Aim::Value, Turn::ALL)].concat();
        // Another move may be far harder than the best, and its search is not stored.
        oracle.move_turn.most = BRIEF.most;
    }
    oracle.player = Some(on_fastest!(rules, |form| Box::new(Playing::new(form, libraries))));
    Ok(oracle)
}

/// A game's fastest form. With `each_route`, each route of a capture is a move of its own.
pub fn fastest(rules: &Rules, each_route: bool) -> Box<dyn Fastest<Position>> {
    on_fastest!(rules, |form| Box::new(packed(form.with_each_route(each_route))))
}

fn packed<F: Form>(form: F) -> Packed<F, Position> {
    Packed { form, pack: F::pack, heap_bytes: |_, it| F::heap_bytes(it.pieces().len()) }
}

fn proving<F: Form>(form: F, libraries: Libraries, seeks_shots: bool) -> impl Source<Position> {
    let memory_share = if seeks_shots { 0.1 } else { 0.5 };
    let proving =
        Proving::new(packed(form.clone()), memory_share, move |old: Option<&Leaves<F>>| {
            let tiers = libraries.tiers();
            let leaves = old
                .is_none_or(|old| !old.tiers.is_same(&tiers))
                .then(|| Leaves::new(form.clone(), tiers));
            leaves.map(|it| if seeks_shots { it.seeking_shots() } else { it })
        });
    if seeks_shots { proving.for_wins() } else { proving }
}
