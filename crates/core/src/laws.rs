//! Checks that every game's tests run. Each panics when its law is broken.

use std::fmt::Debug;
use std::ops::ControlFlow;

use crate::{Game, Notation, Retractable, Symmetric};

/// The positions met in seeded random games from `start`.
pub fn random_positions<G: Game>(
    game: &G,
    start: &G::Position,
    count: usize,
    seed: u64,
) -> Vec<G::Position> {
    const LONGEST_GAME: usize = 200;
    let mut random = fastrand::Rng::with_seed(seed);
    let mut positions = Vec::with_capacity(count);
    while positions.len() < count {
        let mut position = start.clone();
        for _ in 0..LONGEST_GAME.min(count - positions.len()) {
            positions.push(position.clone());
            let moves = game.moves(&position).expect("a test position has few moves");
            let Some(chosen) = random.choice(&moves) else { break };
            position = game.play(&position, chosen);
        }
    }
    positions
}

/// Moves are distinct, repeatable and counted rightly, and a visitor can stop them.
pub fn check_moves<G: Game>(game: &G, position: &G::Position) {
    let moves = game.moves(position).expect("a test position has few moves");
    assert_eq!(game.moves(position).as_ref(), Ok(&moves), "moves vary in {position:?}");
    assert_eq!(game.count_moves(position), Ok(moves.len() as u64), "miscount in {position:?}");
    for (place, found) in moves.iter().enumerate() {
        assert!(!moves[..place].contains(found), "{found:?} is repeated in {position:?}");
    }
    let mut family = vec![position.clone()];
    family.splice(0..0, moves.iter().map(|chosen| game.play(position, chosen)));
    for some in [&family[..], &family[moves.len()..]] {
        let one_by_one = some.iter().map(|member| Ok(game.moves(member)?.len() as u64)).sum();
        assert_eq!(game.count_all_moves(some), one_by_one, "miscount at or after {position:?}");
    }
    let mut visited = 0;
    let stopped = game.visit_moves(position, |_| {
        visited += 1;
        ControlFlow::Break(())
    });
    assert_eq!((stopped, visited), (Ok(()), moves.len().min(1)), "no stop in {position:?}");
    if moves.is_empty() {
        assert_eq!(game.ending(position).plies().unwrap_or(0), 0, "an ending takes no plies");
    }
}

/// Whatever is written reads back as the same position or move.
pub fn check_notation<G: Notation>(game: &G, position: &G::Position) {
    let text = game.write_position(position);
    assert_eq!(game.parse_position(&text).as_ref(), Ok(position), "{text} reads back wrongly");
    let moves = game.moves(position).expect("a test position has few moves");
    let names = game.write_moves(position, &moves);
    assert_eq!(names.len(), moves.len());
    for (chosen, name) in moves.iter().zip(names) {
        let expected = game.play(position, chosen);
        assert_eq!(game.play_text(position, &name), Ok(expected), "{name} in {text}");
    }
}

/// Each symmetry maps moves to moves and keeps the ending, and all images have one representative.
pub fn check_symmetries<G: Symmetric>(game: &G, position: &G::Position) {
    let children = |parent: &G::Position, map: &dyn Fn(G::Position) -> G::Position| {
        let mut found = Vec::new();
        game.visit_children(parent, |child| found.push(map(child))).expect("few moves");
        found.sort();
        found
    };
    let mut class = vec![position.clone()];
    for symmetry in 1..game.symmetries() {
        let image = game.image(position, symmetry);
        let mapped = children(position, &|child| game.image(&child, symmetry));
        assert_eq!(children(&image, &|child| child), mapped, "{position:?} under {symmetry}");
        assert!(!mapped.is_empty() || game.ending(&image) == game.ending(position));
        assert_eq!(game.representative(image.clone()), game.representative(position.clone()));
        class.push(image);
    }
    class.sort();
    class.dedup();
    assert_eq!(game.class_size(position) as usize, class.len());
    assert_eq!(game.fixing(position).as_ref().unwrap_or(game).class_size(position), 1);
}

/// The index finds an equivalent position again, and parents and children agree.
pub fn check_slices<G>(game: &G, position: &G::Position)
where
    G: Retractable<Position: PartialEq + Debug, Slice: Debug>,
{
    let children = |parent: &G::Position| {
        let mut found = Vec::new();
        game.game().visit_children(parent, |child| found.push(child)).expect("few moves");
        found
    };
    let Some((slice, index)) = game.locate(position) else {
        assert_eq!(children(position), [], "{position:?} has moves but no place");
        return;
    };
    assert!(index < game.slice_size(slice), "{position:?} is past the end of its slice");
    let stored = game.position_at(slice, index).expect("a position is not stored in a hole");
    assert_eq!(game.locate(&stored), Some((slice, index)));
    let (own, twins) = (children(position), children(&stored));
    assert_eq!(own.len(), twins.len(), "{position:?} is stored as {stored:?}");
    for child in &own {
        assert!(twins.iter().any(|twin| game.locate(twin) == game.locate(child)));
        if children(child).iter().any(|next| game.locate(next).is_some_and(|at| at.0 == slice)) {
            let mut listed = false;
            game.visit_parents(child, |parent| listed |= parent == *position);
            assert!(listed, "{child:?} does not list its parent {position:?}");
        }
    }
    game.visit_parents(position, |parent| {
        assert!(children(&parent).contains(position), "{parent:?} is no parent of {position:?}");
    });
}
