use foregone_core::{Budget, Game, laws};
use foregone_machine::{Listing, Scope, Search, score};
use rustc_hash::FxHashMap;

use super::bundled;
use crate::{Fold, Position, Scripted};

const ENDING: [&str; 10] = [
    "hexapawn:4x4",
    "domineering:4x4",
    "hex:3x3",
    "othello:4x4",
    "kalah,pits=3,seeds=2",
    "boxes:2x2",
    "clobber:4x3",
    "konane:4x4",
    "nim,misere=yes",
    "amazons:3x3",
];
const CYCLING: [&str; 3] = ["dodgem", "quixo:3x3", "teeko:3x3"];

/// The score of each position's outcome, and its margin, by sweeps until nothing changes.
fn plainly_solved(game: &Scripted) -> FxHashMap<Position, [i16; 2]> {
    let (mut positions, mut children) = (vec![game.start()], Vec::new());
    let mut numbers = FxHashMap::from_iter([(game.start(), 0)]);
    while let Some(position) = positions.get(children.len()).cloned() {
        let number = |it: crate::Move| {
            *numbers.entry(it.child.clone()).or_insert_with(|| {
                positions.push(it.child);
                positions.len() - 1
            })
        };
        children.push(Vec::from_iter(game.moves(&position).unwrap().into_iter().map(number)));
    }
    let ended = |it| game.turns(it).unwrap().err().map_or([0; 2], |it| [score::ended(it), it]);
    let mut worths = Vec::from_iter(positions.iter().map(ended));
    loop {
        let best = |(own, children): (&[i16; 2], &Vec<usize>)| {
            let outcome = children.iter().map(|&it| score::for_parent(worths[it][0])).max();
            let margin = children.iter().map(|&it| -worths[it][1]).max();
            outcome.zip(margin).map_or(*own, Into::into)
        };
        let next = Vec::from_iter(worths.iter().zip(&children).map(best));
        if std::mem::replace(&mut worths, next) == worths {
            return positions.into_iter().zip(worths).collect();
        }
    }
}

fn check_listings(game: &Scripted, plain: &FxHashMap<Position, [i16; 2]>) {
    let (budget, has_score) = (&Budget::unlimited(), game.programs().has_score);
    for (fold, scope) in [(Fold::Symmetric, Scope::Whole(None)), (Fold::Colours, Scope::Lean)] {
        let scope = if has_score { Scope::Whole(None) } else { scope };
        let folding = (game.programs(), game.folding(fold).unwrap());
        let mut listing = Listing::new(folding, &game.start().0, scope, 1 << 26).unwrap();
        while !listing.advance(budget).unwrap() {}
        let mut solved = listing.solve(budget).unwrap();
        for (position, &[outcome, margin]) in plain {
            let found = solved.find(&position.0);
            if found.is_some() || scope != Scope::Lean || *position == game.start() {
                assert_eq!(
                    found,
                    Some((outcome, has_score.then_some(margin))),
                    "{}",
                    game.text_of(position)
                );
            }
        }
    }
}

/// Each score must be reached, and the next must not.
fn check_searches(game: &Scripted, plain: &FxHashMap<Position, [i16; 2]>) {
    let folding = (game.programs(), game.folding(Fold::Colours).unwrap());
    for (kind, scale) in
        [None, Some(8.0)].into_iter().enumerate().take(1 + usize::from(game.programs().has_score))
    {
        // So little memory that entries are replaced.
        let mut search = Search::new(folding, game.bits(), scale, 1 << 14).unwrap();
        for position in laws::random_positions(game, &game.start(), 150, 2) {
            let worth = plain[&position][kind];
            for target in [worth, worth + 1, 0, 1].into_iter().filter(|it| it.abs() < score::WIN) {
                let bound = search.bound(&position.0, target, &mut |_| Ok(())).unwrap();
                let holds = if worth >= target { target..=worth } else { worth..=target - 1 };
                assert!(
                    holds.contains(&bound),
                    "{bound} for {target} in {}",
                    game.text_of(&position)
                );
            }
        }
    }
}

#[test]
fn listings_and_searches_agree_with_plain_sweeps() {
    for name in ENDING.into_iter().chain(CYCLING) {
        let game = bundled(name);
        let plain = plainly_solved(&game);
        check_listings(&game, &plain);
        ENDING.contains(&name).then(|| check_searches(&game, &plain));
    }
}

#[test]
fn a_search_that_learns_and_uses_every_thread_proves_the_same() {
    let game = bundled("breakthrough:3x5");
    let folding = (game.programs(), game.folding(Fold::Colours).unwrap());
    let mut search = Search::new(folding, game.bits(), None, 1 << 24).unwrap();
    let loss = 18 - score::WIN;
    for target in [loss + 1, loss] {
        assert_eq!(search.bound(&game.start().0, target, &mut |_| Ok(())).unwrap(), loss);
    }
    assert!(search.searched() > 20_000, "{}", search.searched());
}
