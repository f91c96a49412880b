//! Certificates against tables that are withheld from them, and against every kind of tampering.

use std::cmp::Ordering;

use foregone_core::{Game, Notation, Options, Outcome};
use foregone_draughts::{Bitboards, Form, Position, Side, Sparse};
use foregone_draughts_search::{certify, check, oracle};
use foregone_engine::{Analysis, Query};
use foregone_proof::Rejection;
use foregone_proof::certificate::{Aim, END, Heading, Lemma, MAGIC};

use crate::above_tables::{folders, position_of};
use crate::common::{random_position, random_rules, rules};
use crate::scratch::{Scratch, outcome};

fn options(tables: &Scratch) -> Options {
    Options::new().tables(&tables.root).build_tables(false).threads(2)
}

/// The value that is claimed, and the lemmas.
fn certificate(game: &Sparse, root: &Position, options: &Options) -> (Ordering, Vec<Lemma>) {
    let (mut oracle, mut bytes) = (oracle(game.rules(), options).unwrap(), Vec::new());
    let mut analysis = Analysis::new(
        game,
        &mut oracle,
        Query { wants_length: false, ..Query::new(options.clone()) },
    );
    let write = &mut |more: &[u8]| {
        bytes.extend(more);
        Ok(())
    };
    certify(&mut analysis, root, write).unwrap();
    let mut input = bytes.strip_prefix(&MAGIC).unwrap();
    let heading = Heading::read(&mut input).unwrap();
    let value = ["loss", "draw", "win"].iter().position(|&it| it == heading.value).unwrap().cmp(&1);
    (value, std::iter::from_fn(|| Lemma::read(&mut input, game.rules().board).unwrap()).collect())
}

fn holds(game: &Sparse, claim: (&Position, Ordering), lemmas: &[Lemma], options: &Options) -> bool {
    let bytes =
        Vec::from_iter(lemmas.iter().flat_map(|it| it.bytes(game.rules().board)).chain([END]));
    match check(*game.rules(), claim, &mut &bytes[..], (options, false)) {
        Ok(_) => true,
        Err(Rejection::Flaw(_)) => false,
        Err(other) => panic!("{other:?}"),
    }
}

#[test]
fn both_forms_put_moves_in_one_order() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let (width, height) = (random.u32(4..=9), random.u32(4..=9));
        let rules = random_rules(&mut random, width, height);
        let (game, form) = (Sparse::new(rules), Bitboards::<u128>::new(rules).unwrap());
        for position in std::iter::repeat_with(|| random_position(&mut random, &game, 16)).take(20)
        {
            let (mut plain, mut fast) =
                (game.moves(&position).unwrap(), form.moves(&form.pack(&position)).unwrap());
            Sparse::put_in_order(&mut plain);
            Bitboards::put_in_order(&mut fast);
            let after = |it| form.unpack(&form.play(&form.pack(&position), it));
            assert!(plain.iter().map(|it| game.play(&position, it)).eq(fast.iter().map(after)));
        }
    }
}

#[test]
fn a_certificate_proves_the_true_value_and_no_other_however_it_was_found() {
    let (mut random, mut signs, mut most_lemmas) = (fastrand::Rng::with_seed(2), [0; 3], 0);
    for name in ["checkers:6x6", "russian:6x6"] {
        let (game, ([whole, below], truth)) =
            (Sparse::new(rules(name)), folders(rules(name), 5, 3));
        for turn in 0..36 {
            let (root, work) = (position_of(&mut random, &game, 5), tempfile::tempdir().unwrap());
            let checking = options(if turn % 3 == 0 { &whole } else { &below });
            let finding =
                if turn % 3 == 1 { checking.clone().work(&work) } else { checking.clone() };
            let (value, lemmas) = certificate(&game, &root, &finding);
            assert_eq!(Some(value), outcome(&truth, &root).map(Outcome::sign));
            for claimed in [Ordering::Less, Ordering::Equal, Ordering::Greater] {
                assert_eq!(
                    holds(&game, (&root, claimed), &lemmas, &checking),
                    claimed == value,
                    "{}",
                    game.write_position(&root)
                );
            }
            signs[(value as i8 + 1) as usize] += 1;
            most_lemmas = most_lemmas.max(lemmas.len());
        }
    }
    assert!(signs.iter().all(|&it| it > 3) && most_lemmas > 1, "{signs:?} {most_lemmas}");
}

/// Follows a lemma as the format lays down, and says for each choice which moves would be worse.
fn worse_moves(game: &Sparse, lemma: &Lemma, value: impl Fn(&Position) -> Outcome) -> Vec<Vec<u8>> {
    let (mut seen, mut choices, mut worse) =
        (lemma.cites.clone(), lemma.choices.iter(), Vec::new());
    let mut tasks = Vec::from_iter(lemma.claims.iter().rev().cloned());
    while let Some(position) = tasks.pop() {
        if seen.contains(&position)
            || lemma.tables.contains(&(Sparse::counts(&position), position.to_move()))
        {
            continue;
        }
        let mut moves = game.moves(&position).unwrap();
        Sparse::put_in_order(&mut moves);
        let mut children = Vec::from_iter(moves.iter().map(|it| game.play(&position, it)));
        if position.to_move() == lemma.aim.side && moves.len() > 1 {
            let least = if lemma.aim.must_win { Outcome::ANY_WIN } else { Outcome::Draw };
            worse.push(
                (0..)
                    .zip(&children)
                    .filter(|it| value(it.1).for_parent() < least)
                    .map(|it| it.0)
                    .collect(),
            );
            children = vec![children.swap_remove((*choices.next().unwrap()).into())];
        }
        tasks.extend(children.into_iter().rev());
        seen.push(position);
    }
    worse
}

#[test]
fn any_one_move_claim_or_lemma_that_is_changed_for_the_worse_is_rejected() {
    let (mut random, name, mut tried) = (fastrand::Rng::with_seed(3), "checkers:6x6", [0; 3]);
    let (game, ([_whole, below], truth)) = (Sparse::new(rules(name)), folders(rules(name), 5, 4));
    let value_of = |it: &Position| {
        game.ending_if_over(it).or_else(|| outcome(&truth, it)).unwrap_or(Outcome::Win(1))
    };
    while tried.iter().any(|&it| it < 60) {
        let (root, work) = (position_of(&mut random, &game, 5), tempfile::tempdir().unwrap());
        let (value, lemmas) = certificate(&game, &root, &options(&below).work(&work));
        if lemmas.iter().map(|it| it.positions).sum::<u64>() > 300 {
            continue;
        }
        for (at, lemma) in lemmas.iter().enumerate() {
            let mut rejects = |kind: usize, changed: Option<Lemma>| {
                let all = [&lemmas[..at], changed.as_slice(), &lemmas[at + 1..]].concat();
                assert!(
                    !holds(&game, (&root, value), &all, &options(&below)),
                    "{kind} in {}",
                    game.write_position(&root)
                );
                tried[kind] += 1;
            };
            for (place, worse) in worse_moves(&game, lemma, value_of).into_iter().enumerate() {
                for other in worse.into_iter().chain([100]) {
                    let mut changed = lemma.clone();
                    changed.choices[place] = other;
                    rejects(0, Some(changed));
                }
            }
            let is_false = |it: &Position| {
                let own = if it.to_move() == lemma.aim.side {
                    value_of(it)
                } else {
                    value_of(it).for_parent()
                };
                own < Outcome::Draw
            };
            let wrong = std::iter::repeat_with(|| position_of(&mut random, &game, 5))
                .find(is_false)
                .unwrap();
            rejects(
                1,
                Some(Lemma {
                    claims: [&lemma.claims[..], std::slice::from_ref(&wrong)].concat(),
                    ..lemma.clone()
                }),
            );
            rejects(
                1,
                Some(Lemma { cites: [&lemma.cites[..], &[wrong]].concat(), ..lemma.clone() }),
            );
            rejects(2, None);
            rejects(
                2,
                Some(Lemma {
                    aim: Aim { side: lemma.aim.side.other(), ..lemma.aim },
                    ..lemma.clone()
                }),
            );
            if lemma.aim.must_win && value != Ordering::Equal {
                rejects(
                    2,
                    Some(Lemma { aim: Aim { must_win: false, ..lemma.aim }, ..lemma.clone() }),
                );
            }
        }
    }
}

#[test]
fn a_circle_holds_a_draw_but_wins_nothing() {
    // Each king has one free square, so both can only go back and forth.
    let (game, tables) =
        (Sparse::new(rules("checkers:4x4")), Scratch::built(rules("checkers:4x4"), 2));
    let positions = (0..8)
        .flat_map(|black| (0..8).filter(move |&it| it != black).map(move |white| (black, white)));
    let kings = |(black, white), side| {
        game.assemble(
            &[
                (black, foregone_draughts::Piece::king(Side::Black)),
                (white, foregone_draughts::Piece::king(Side::White)),
            ],
            side,
        )
    };
    let root = positions
        .map(|it| kings(it, Side::Black))
        .find(|it| outcome(&tables.reader(), it) == Some(Outcome::Draw))
        .unwrap();
    let (options, claim) = (options(&tables), (&root, Ordering::Greater));
    let (value, lemmas) = certificate(&game, &root, &options);
    assert!(value.is_eq() && holds(&game, (&root, value), &lemmas, &options));
    let win = Aim { side: Side::Black, must_win: true };
    let boast =
        Lemma { aim: win, ..lemmas.iter().find(|it| it.aim.side == Side::Black).unwrap().clone() };
    assert!(!holds(&game, claim, std::slice::from_ref(&boast), &options));

    // The same circle, with a lemma for each of its positions that cites the next.
    let (mut circle, mut open) = (Vec::<Lemma>::new(), vec![root.clone()]);
    while let Some(position) = open.pop() {
        if circle.iter().any(|it| it.claims[0] == position) {
            continue;
        }
        let mut moves = game.moves(&position).unwrap();
        Sparse::put_in_order(&mut moves);
        let (mut cites, mut choices) =
            (Vec::from_iter(moves.iter().map(|it| game.play(&position, it))), Vec::new());
        if position.to_move() == Side::Black && cites.len() > 1 {
            let worth = |at: &usize| {
                outcome(&tables.reader(), &cites[*at]).unwrap_or(Outcome::Loss(0)).for_parent()
            };
            let at = (0..cites.len()).max_by_key(worth).unwrap();
            (cites, choices) = (vec![cites.swap_remove(at)], vec![at as u8]);
        }
        cites.retain(|it| game.ending_if_over(it).is_none());
        open.extend(cites.clone());
        circle.push(Lemma {
            aim: win,
            positions: 1,
            claims: vec![position],
            cites,
            tables: Vec::new(),
            choices,
        });
    }
    assert!(circle.len() > 3 && !holds(&game, claim, &circle, &options));
    circle.iter_mut().for_each(|it| it.aim.must_win = false);
    circle.extend(lemmas.into_iter().filter(|it| it.aim.side == Side::White));
    assert!(holds(&game, (&root, value), &circle, &options));
    let selfish = Lemma {
        aim: win,
        positions: 0,
        claims: vec![root.clone()],
        cites: vec![root.clone()],
        tables: Vec::new(),
        choices: Vec::new(),
    };
    let both =
        Side::BOTH.map(|side| Lemma { aim: Aim { side, must_win: false }, ..selfish.clone() });
    assert!(
        !holds(&game, claim, &[selfish], &options)
            && !holds(&game, (&root, value), &both, &options)
    );
}

#[test]
fn what_a_search_has_forgotten_is_proved_again() {
    let (game, tables) = (Sparse::new(rules("checkers")), Scratch::built(rules("checkers"), 4));
    let (root, work) =
        (game.parse_position("W:W22,26,27,30,31:B2,5,9,10").unwrap(), tempfile::tempdir().unwrap());
    let small = options(&tables).memory(3 << 20);
    for finding in [small.clone(), small.clone().work(&work)] {
        let (value, lemmas) = certificate(&game, &root, &finding);
        assert!(holds(&game, (&root, value), &lemmas, &small));
        assert!(lemmas.len() > 1 && lemmas.iter().map(|it| it.positions).sum::<u64>() > 1000);
    }
}
