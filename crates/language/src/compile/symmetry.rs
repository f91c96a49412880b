//! Derives a game's symmetries, and makes the programs that fold positions by them.
//!
//! A relabelling is a symmetry only if it turns the terms of each side's rules into the very same
//! terms. That is a proof, though it misses some that the rules are not written to show.

use foregone_core::Arrange;
use foregone_grid::{Cell, relabellings};
use foregone_machine::Folding;
use foregone_machine::program::{Hop, Op, Program};

use super::paths::Guard;
use super::terms::{FALSE, Id, TRUE, Terms};
use super::words::{Builder, ONES, Word, ZEROS, hops};
use super::{Compiled, Half};
use crate::layout::Layout;
use crate::reading::Rules;

/// Folding by more would cost more than it saves.
const MOST_SYMMETRIES: usize = 48;

/// Where each square goes.
pub(crate) type Map = Vec<Cell>;

/// All that one side's rules mean: a list of terms for its endings, and one for each path.
struct Meaning(Vec<Vec<Id>>);

impl Meaning {
    fn of(terms: &mut Terms, layout: &Layout, half: &Half) -> Self {
        // The first term tells the two kinds of list apart.
        let mut lists = vec![vec![TRUE, half.ending[0], half.ending[1], half.stuck]];
        for path in &half.paths {
            let (mut list, mut needs) = (vec![FALSE], vec![TRUE]);
            for guard in &path.guards {
                match *guard {
                    Guard::Pick(set) => list.push(set),
                    Guard::Need(test) => needs.push(test),
                }
            }
            list.extend([terms.and(&needs), path.again].iter().chain(&path.faults));
            list.extend(path.scope.state.fields(terms, layout).iter().map(|it| it.0));
            lists.push(list);
        }
        lists.arrange();
        Self(lists)
    }

    fn becomes(&self, other: &Self, images: &[Option<Id>]) -> bool {
        let mapped = self.0.iter().map(|list| list.iter().map(|&it| images[it as usize]).collect());
        mapped.collect::<Option<Vec<Vec<_>>>>().is_some_and(|mut lists| {
            lists.arrange();
            lists == other.0
        })
    }
}

/// Both sides' rules, ready to be compared.
struct Meanings(Terms, [Meaning; 2]);

impl Meanings {
    fn of(rules: &Rules, is_grounded: bool) -> Option<Self> {
        let Compiled { mut terms, halves } = Compiled::new(rules, is_grounded).ok()?;
        let meanings = halves.each_ref().map(|it| Meaning::of(&mut terms, &rules.layout, it));
        Some(Self(terms, meanings))
    }

    /// Whether a map keeps each side's rules, or with `swaps` turns each into the other's.
    fn allow(&self, map: &[Cell], swaps: bool) -> bool {
        let images = self.0.images(map);
        (0..2).all(|side| self.1[side].becomes(&self.1[side ^ usize::from(swaps)], &images))
    }
}

/// The relabellings that change no rule.
pub(crate) struct Symmetries {
    /// A group, with the identity first.
    pub(crate) maps: Vec<Map>,
    /// One that gives each side the other's rules, if there is one.
    pub(crate) swap: Option<Map>,
}

fn then(first: &[Cell], second: &[Cell]) -> Map {
    first.iter().map(|&it| second[usize::from(it)]).collect()
}

/// The turns and reflections of the board, and the relabellings that keep its listed lines if they are few.
fn candidates(rules: &Rules) -> Vec<Map> {
    let (board, cells) = (&rules.board, rules.board.cells().len());
    let mut ties = vec![vec![0; cells]; cells];
    for pair in rules.lines.iter().flat_map(|it| it.windows(2)) {
        let [a, b] = [pair[0], pair[1]].map(usize::from);
        (ties[a][b], ties[b][a]) = (1, 1);
    }
    let listed = (!rules.lines.is_empty()).then(|| relabellings(&ties, cells, &|_| true));
    let mut maps = listed.filter(|it| it.len() <= MOST_SYMMETRIES + 1).unwrap_or_default();
    maps.extend((0..8).filter_map(|turn| board.motion(turn, [0, 0])));
    maps.retain(|map| (0..cells as Cell).all(|it| map.contains(&it)));
    maps.arrange();
    maps.dedup();
    maps
}

impl Symmetries {
    pub(crate) fn of(rules: &Rules) -> Self {
        let (plain, grounded) =
            (Meanings::of(rules, false), std::cell::LazyCell::new(|| Meanings::of(rules, true)));
        let allow = |map: &[Cell], swaps| {
            let allows = |it: &Option<Meanings>| it.as_ref().is_some_and(|it| it.allow(map, swaps));
            allows(&plain) || allows(&grounded)
        };
        let (board, mut maps) = (&rules.board, vec![Map::from_iter(rules.board.cells())]);
        for candidate in candidates(rules) {
            if !maps.contains(&candidate) && allow(&candidate, false) {
                let mut group = [&maps[..], &[candidate]].concat();
                let mut done = 0;
                while done < group.len() && group.len() <= MOST_SYMMETRIES {
                    for other in 0..=done {
                        for product in
                            [then(&group[done], &group[other]), then(&group[other], &group[done])]
                        {
                            group.extend((!group.contains(&product)).then_some(product));
                        }
                    }
                    done += 1;
                }
                maps = if group.len() <= MOST_SYMMETRIES { group } else { maps };
            }
        }
        let seen =
            board.cells().map(|it| board.at(rules.view.place(board.place(it), rules.extent())));
        Self { maps, swap: seen.collect::<Option<Map>>().filter(|it| allow(it, true)) }
    }
}

/// The images of a key under a group. Each is made from the earlier one that takes fewest hops.
fn images(builder: &mut Builder, layout: &Layout, key: Vec<Word>, maps: &[Map]) -> Vec<Vec<Word>> {
    let hops_of = |map: &Map| {
        hops(layout.permutation(map).into_iter().enumerate().map(|(from, to)| [from, to]))
    };
    let steps: Vec<(&Map, Vec<Hop>)> = maps.iter().map(|it| (it, hops_of(it))).collect();
    let mut done = vec![(maps[0].clone(), key)];
    loop {
        let each = done.iter().flat_map(|(map, key)| {
            steps.iter().map(move |(step, hops)| (then(map, step), key, hops))
        });
        let next =
            each.filter(|it| done.iter().all(|old| old.0 != it.0)).min_by_key(|it| it.2.len());
        let Some((map, key, hops)) = next else { return done.into_iter().map(|it| it.1).collect() };
        let image = builder.moved(&[(key, hops.clone())], key.len());
        done.push((map, image));
    }
}

/// Makes a row from the images of a key.
type Finish<'a> = &'a dyn Fn(&mut Builder, Vec<Vec<Word>>) -> Vec<Word>;

/// The programs that fold by a group. With a `swap`, the first side is then always to move.
pub(crate) fn folding(layout: &Layout, maps: &[Map], swap: Option<&Map>) -> Option<Folding> {
    let program = |swap: Option<&Map>, finish: Finish| -> Option<Program> {
        let mut builder = Builder::new(1 + layout.words());
        let mut key = Vec::from_iter((1..=layout.words()).map(|at| builder.input(at)));
        if let Some(map) = swap {
            let links = layout
                .permutation(map)
                .into_iter()
                .enumerate()
                .skip(1)
                .map(|(from, to)| [from, to]);
            key = builder.moved(&[(&key, hops(links))], key.len());
        }
        let images = images(&mut builder, layout, key, maps);
        let words = finish(&mut builder, images);
        builder.write(0, words);
        builder.finish()
    };
    let least = |builder: &mut Builder, images: Vec<Vec<Word>>| {
        let lesser = |a: Vec<Word>, b: Vec<Word>| {
            let is_less = a.iter().zip(&b).fold(ZEROS, |lower, (&a, &b)| {
                let [is_less, is_equal] = [Op::Less, Op::Equal].map(|op| builder.make(op, &[a, b]));
                let is_lower = builder.make(Op::And, &[is_equal, lower]);
                builder.make(Op::Or, &[is_less, is_lower])
            });
            a.iter().zip(&b).map(|(&a, &b)| builder.make(Op::Select, &[is_less, a, b])).collect()
        };
        let key = images.into_iter().reduce(lesser).unwrap_or_default();
        [vec![builder.input(0)], key].concat()
    };
    let fixing = |builder: &mut Builder, images: Vec<Vec<Word>>| {
        let count = images.iter().fold(ZEROS, |count, image| {
            let is_same = image.iter().zip(&images[0]).fold(ONES, |all, (&a, &b)| {
                let is_equal = builder.make(Op::Equal, &[a, b]);
                builder.make(Op::And, &[all, is_equal])
            });
            builder.make(Op::Subtract, &[count, is_same])
        });
        vec![count]
    };
    let least = [program(None, &least)?, program(swap, &least)?];
    Some(Folding { least, fixing: program(None, &fixing)?, symmetries: maps.len() as u32 })
}
