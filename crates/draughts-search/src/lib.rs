//! The sources of answers in draughts. This crate is internal: use `foregone`.

mod cited;
mod drawing_rule;
pub mod guess;
mod sources;
mod values;

use foregone_core::{Options, Stop};
use foregone_draughts::{Form, Position, Rules, Sparse, on_fastest};
use foregone_draughts_tables::{Endgames, Folder};
use foregone_engine::{
    Aim, Library, Listing, Oracle, Proving, Reach, SmallerTables, Source, Step, Turn, WholeTables,
};
use foregone_solve::{Fastest, Packed};

pub use crate::cited::cite;
use crate::drawing_rule::DrawingRule;
use crate::guess::Leaves;
use crate::sources::{ConeSource, ForcedCaptures, Shortest};
pub use crate::values::look_up_values;
use crate::values::{ConeOfValues, ValueLibrary, ValueSource};

/// The memory for listing every position. Games that outgrow it nearly always outgrow any budget.
const LISTING_BYTES: u64 = 32 << 20;
/// Tables that take no longer are worth building whole, since they serve again.
const CHEAP_TABLES: Turn = Turn { most: 15.0, ..Turn::share(foregone_tablebase::OPTIMISM) };
/// The longest to spend on the tables below a cone or a search.
const BASE_SECONDS: f64 = 45.0;
/// Work that is done before a search is tried in earnest: a cone of values, or small tables.
const BRIEF: Turn = Turn { most: 3.0, ..Turn::share(0.2) };
/// A search needs most of the time for itself.
const THIRD: Turn = Turn::share(1.0 / 3.0);

/// The oracle of a game.
pub fn oracle(rules: &Rules, options: &Options) -> Result<Oracle<Position>, Stop> {
    let library = Library::open(&Folder::new(Endgames::new(*rules), options)?, options);
    let (mut oracle, unlimited) = (Oracle::default(), rules.unlimited());
    oracle.gap =
        "this position is above the tables of distances, so lengths are unknown or only bounds";
    let listing = oracle.add(Listing::new(fastest(&unlimited, false), Reach::Large(LISTING_BYTES)));
    let cone = oracle.add(ConeSource { library: library.clone(), cone: None });
    oracle.add(ForcedCaptures(library.clone()));
    let values = ValueLibrary::open(unlimited, options)?;
    on_fastest!(&unlimited, |form| oracle.add(ValueSource::new(form, values.clone())));
    let rival = rules.draw_after.is_none().then(|| Box::new(values.tables.clone()) as _);
    let whole =
        oracle.add(WholeTables { library: library.clone(), game: Sparse::new(*rules), rival });
    let most_pieces = |pieces: u32| pieces.saturating_sub(1);
    let smaller = oracle.add(SmallerTables { library: library.clone(), most_pieces });
    let brief_cone = oracle.add(ConeOfValues { library: values.clone(), fallback: None });
    let fallback = Some(SmallerTables { library: values.tables.clone(), most_pieces });
    let long_cone = oracle.add(ConeOfValues { library: values.clone(), fallback });
    let proving =
        on_fastest!(&unlimited, |form| oracle.add(proving(form, library.clone(), values)));
    let shortest = oracle.add(Shortest(library));

    // Under a drawing rule, only exact outcomes are of use.
    let search = |turn| match rules.draw_after {
        None => {
            vec![Step::new(&[proving], Aim::Value, turn), Step::new(&[shortest], Aim::Length, turn)]
        }
        Some(_) => Vec::new(),
    };
    let step = |source, aim, turn| vec![Step::new(&[source], aim, turn)];
    let values_first = match rules.draw_after {
        None => [
            step(brief_cone, Aim::Value, BRIEF),
            step(smaller, Aim::Value, BRIEF),
            search(Turn { share: 0.03, ..BRIEF }),
            step(long_cone, Aim::Value, Turn::ALL),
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
    Ok(if rules.draw_after.is_some() { DrawingRule::oracle(*rules, oracle) } else { oracle })
}

/// A game's fastest form. With `each_route`, each route of a capture is a move of its own.
pub fn fastest(rules: &Rules, each_route: bool) -> Box<dyn Fastest<Position>> {
    on_fastest!(rules, |form| Box::new(packed(form.with_each_route(each_route))))
}

fn packed<F: Form>(form: F) -> Packed<F, Position> {
    Packed { form, pack: F::pack, heap_bytes: |_, it| F::heap_bytes(it.pieces().len()) }
}

fn proving<F: Form>(
    form: F,
    library: Library<Endgames>,
    values: ValueLibrary,
) -> impl Source<Position> {
    Proving::new(packed(form.clone()), 0.5, move |old: Option<&Leaves<F>>| {
        let (tables, values) = (library.reader(), values.largest());
        let is_same = |old: &Leaves<F>| old.reads(&tables, values.as_ref());
        (!old.is_some_and(is_same)).then(|| Leaves::new(form.clone(), tables, values))
    })
}
