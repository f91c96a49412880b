//! The engine against tables, and its evaluations against each other.

use std::sync::Arc;

use foregone_core::{Budget, Game, Options, Outcome, Stop};
use foregone_draughts::{Bitboards, Form, Sparse};
use foregone_draughts_engine::{Engine, Evaluation};
use foregone_draughts_values::Tiers;
use foregone_engine::{Request, Thought};

use crate::common::{random_position, random_rules, rules};
use crate::scratch::{Scratch, outcome};

fn think<F: Form>(
    engine: &mut Engine<F>,
    form: &F,
    root: &F::Position,
    [depth, nodes]: [u32; 2],
    scores_all: bool,
) -> Vec<Thought<F::Position>> {
    let (mut children, budget) = (Vec::new(), &Budget::unlimited().holding(1 << 24));
    form.visit_children(root, |it| children.push(it)).unwrap();
    let request =
        Request { depth, nodes: nodes.into(), scores_all, ..Request::new(root, &children, budget) };
    engine.think(&request).unwrap().moves
}

#[test]
fn it_finds_short_wins_on_any_threads_and_claims_no_false_one() {
    let (mut random, mut found) = (fastrand::Rng::with_seed(1), 0);
    for threads in [1, 3, 1, 2] {
        let rules = random_rules(&mut random, 6, 6);
        let (game, form, tables) =
            (Sparse::new(rules), Bitboards::<u64>::new(rules).unwrap(), Scratch::built(rules, 4));
        let (truth, options) = (tables.reader(), Options::new().threads(threads));
        let mut engine = Engine::new(form.clone(), Evaluation::of(&rules));
        for root in std::iter::repeat_with(|| random_position(&mut random, &game, 4)).take(150) {
            let Some(expected) = outcome(&truth, &root).filter(|&it| it != Outcome::Loss(0)) else {
                continue;
            };
            let best = options.on_threads(|| {
                Ok::<_, Stop>(think(&mut engine, &form, &form.pack(&root), [14, 50_000], false))
            });
            let Thought { score, line } = best.unwrap().remove(0);
            assert!(
                score.abs() < 9000 || score.cmp(&0) == expected.sign(),
                "{score} for {expected:?}"
            );
            if let Outcome::Win(..=5) = expected {
                assert!(
                    score > 9000 && outcome(&truth, &form.unpack(&line[0])) < Some(Outcome::Draw)
                );
                found += 1;
            }
        }
    }
    assert!(found > 50, "{found}");
}

#[test]
fn with_tables_it_scores_every_move_as_they_do() {
    let (mut random, rules, mut scored) = (fastrand::Rng::with_seed(2), rules("russian:6x6"), 0);
    let (game, tables) = (Sparse::new(rules), Scratch::built(rules, 4));
    let (mut engine, truth) =
        (Engine::new(game, Evaluation::of(&rules)), Arc::new(tables.reader()));
    engine.tiers = Tiers::new(Some(truth.clone()), None);
    for root in std::iter::repeat_with(|| random_position(&mut random, &game, 4)).take(100) {
        let thoughts = think(&mut engine, &game, &root, [3, 10_000], true);
        assert_eq!(thoughts.len(), game.moves(&root).unwrap().len());
        for Thought { score, line } in thoughts {
            let Some(worth) = outcome(&truth, &line[0]).map(Outcome::for_parent) else { continue };
            assert_eq!(
                score,
                worth.sign() as i32 * (Thought::<()>::WIN - worth.plies().unwrap_or(0) as i32)
            );
            scored += 1;
        }
    }
    assert!(scored > 100, "{scored}");
}

#[test]
fn each_learned_evaluation_beats_the_plain_one() {
    for name in ["checkers", "international", "russian"] {
        let (form, mut random, mut lead) =
            (Bitboards::<u64>::new(rules(name)).unwrap(), fastrand::Rng::with_seed(3), 0);
        assert!(matches!(Evaluation::of(&rules(name)), Evaluation::Learned(_)));
        for game in 0..20 {
            let mut engines = [Evaluation::of(&rules(name)), Evaluation::plain(rules(name).board)]
                .map(|it| Engine::new(form.clone(), it));
            engines.iter_mut().for_each(|it| it.is_alone = true);
            let mut position = form.pack(&Sparse::new(rules(name)).start().unwrap());
            for ply in 0..150 {
                let turn = (game + ply) % 2;
                let Some(chosen) = random.choice(form.moves(&position).unwrap()) else {
                    lead += [-1, 1][turn];
                    break;
                };
                position = if ply < 2 {
                    form.play(&position, &chosen)
                } else {
                    think(&mut engines[turn], &form, &position, [99, 1000], false)[0].line[0]
                };
            }
        }
        assert!(lead >= 4, "{name}: {lead}");
    }
}
