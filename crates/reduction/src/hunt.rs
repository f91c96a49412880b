//! Plans Black's moves while White is tied to the mill: take every White king below it.
//!
//! White must never get another capture. So Black walks only over *calm* squares, which have no
//! White neighbour, and steps up to a victim only with a king behind it.

use std::collections::VecDeque;

use foregone_core::Arrange;
use foregone_draughts::Side::{self, Black, White};
use rustc_hash::FxHashMap;

use crate::mill;
use crate::plane::{Kings, Point, STEPS, step};

/// The highest level that is out of the rows' sight.
const CEILING: i32 = -2;
/// The squares around the kings that a walk may use.
const BORDER: i32 = 4;
/// The nearest victims to choose among.
const CHOICES: usize = 4;

type Moves = Vec<[Point; 2]>;

#[derive(Clone, Copy, Default)]
struct Cell {
    king: Option<Side>,
    /// The last search to reach it, and the number of the step that it came by.
    search: u32,
    way: u8,
}

struct Hunt {
    /// The least and greatest u, and the least v.
    limits: [i32; 3],
    /// In rows from the least v, with one more square on every side.
    cells: Vec<Cell>,
    searches: u32,
    moves: Moves,
}

/// The script for a mill of some rows, given the kings below it. None if the hunt gets stuck.
pub(crate) fn plan(kings: &Kings, rows: i32) -> Option<Moves> {
    let along = |axis: usize| kings.keys().map(move |point| point[axis]);
    let limits = [along(0).min()? - BORDER, along(0).max()? + BORDER, along(1).min()? - BORDER];
    let mut hunt = Hunt { limits, cells: Vec::new(), searches: 0, moves: Vec::new() };
    hunt.cells.resize(hunt.index([limits[1] + 1, CEILING + 1]) + 1, Cell::default());
    kings.iter().for_each(|(&point, &side)| hunt.cell(point).king = Some(side));
    let mut victims: Vec<_> = kings.keys().copied().collect();
    loop {
        let here = hunt.moves.last().map_or(mill::BAIT[0], |last| last[1]);
        victims.retain(|&point| hunt.is_white(point));
        if victims.is_empty() {
            break;
        }
        victims.arrange_by(|&[u, v]| (u.abs_diff(here[0]) + v.abs_diff(here[1]), u, v));
        // An attack costs its moves for each king that it takes.
        let cost =
            |(walk, route): &(Moves, Vec<Point>)| ((walk.len() + 1) << 16) / (route.len() - 1);
        let cheapest = |victim| {
            let ways =
                (0..4).flat_map(|way| [1, 3].map(|turn| (STEPS[way], STEPS[(way + turn) % 4])));
            ways.filter_map(|(ahead, aside)| hunt.attack(victim, ahead, aside)).min_by_key(cost)
        };
        let (walk, route) =
            victims.iter().copied().filter_map(cheapest).take(CHOICES).min_by_key(cost)?;
        hunt.make(&walk);
        for leg in route.windows(2) {
            hunt.cell([0, 1].map(|axis| leg[0][axis].midpoint(leg[1][axis]))).king = None;
        }
        hunt.make(&[[route[0], route[route.len() - 1]]]);
    }
    // One king sweeps column 5 with another behind it, which then steps up to wait for the last row.
    hunt.fetch([5, -2], &[])?;
    hunt.fetch([6, -2], &[[5, -2]])?;
    hunt.make(&[[[6, -2], [6, -1]], [[6, -1], [5, -1]]]);
    hunt.moves.push(mill::sweep(5, rows));
    hunt.make(&[[[5, -2], [5, -1]]]);
    hunt.fetch([4, -2], &[])?;
    Some(hunt.moves)
}

impl Hunt {
    fn index(&self, [u, v]: Point) -> usize {
        let [left, right, bottom] = self.limits;
        (v - bottom + 1) as usize * (right - left + 3) as usize + (u - left + 1) as usize
    }

    fn cell(&mut self, point: Point) -> &mut Cell {
        let index = self.index(point);
        &mut self.cells[index]
    }

    fn king(&self, point: Point) -> Option<Side> {
        self.cells.get(self.index(point))?.king
    }

    fn is_white(&self, point: Point) -> bool {
        self.king(point) == Some(White)
    }

    fn white_neighbours(&self, point: Point) -> usize {
        STEPS.into_iter().filter(|&way| self.is_white(step(point, way, 1))).count()
    }

    fn is_inside(&self, [u, v]: Point) -> bool {
        (self.limits[0]..=self.limits[1]).contains(&u) && (self.limits[2]..=CEILING).contains(&v)
    }

    fn shift(&mut self, moves: impl Iterator<Item = [Point; 2]>) {
        for [from, to] in moves {
            self.cell(from).king = None;
            self.cell(to).king = Some(Black);
        }
    }

    fn make(&mut self, moves: &[[Point; 2]]) {
        self.shift(moves.iter().copied());
        self.moves.extend(moves);
    }

    fn fetch(&mut self, goal: Point, kept: &[Point]) -> Option<()> {
        self.walk_to(goal, kept).map(|walk| self.make(&walk))
    }

    /// The steps that bring the nearest king that is not `kept` to a calm square.
    fn walk_to(&mut self, goal: Point, kept: &[Point]) -> Option<Moves> {
        self.searches += 1;
        let (search, mut waiting) = (self.searches, VecDeque::from([goal]));
        while let Some(point) = waiting.pop_front() {
            match self.king(point) {
                _ if !self.is_inside(point) || kept.contains(&point) => {}
                Some(Black) => {
                    let onward = |at: Point| {
                        (at != goal).then(|| {
                            [at, step(at, STEPS[usize::from(self.cells[self.index(at)].way)], -1)]
                        })
                    };
                    return Some(
                        std::iter::successors(onward(point), |leg| onward(leg[1])).collect(),
                    );
                }
                None if self.white_neighbours(point) == 0 => {
                    for (way, next) in (0..).zip(STEPS.map(|way| step(point, way, 1))) {
                        let cell = self.cell(next);
                        if cell.search != search {
                            (cell.search, cell.way) = (search, way);
                            waiting.push_back(next);
                        }
                    }
                }
                _ => {}
            }
        }
        None
    }

    /// The walk and the capture that take a victim by jumping `ahead`, with the hunter stepping in
    /// from `aside`.
    fn attack(&mut self, victim: Point, ahead: Point, aside: Point) -> Option<(Moves, Vec<Point>)> {
        let [post, backing] = [-1, -2].map(|far| step(victim, ahead, far));
        let entry = step(post, aside, 1);
        if !self.is_inside(post)
            || self.king(post).is_some()
            || self.king(step(victim, ahead, 1)).is_some()
            || self.white_neighbours(post) > 1
        {
            return None;
        }
        let mut walk = self.walk_to(backing, &[])?;
        self.shift(walk.iter().copied());
        let second =
            self.walk_to(entry, &[backing]).map(|steps| [&steps[..], &[[entry, post]]].concat());
        let route = second.and_then(|steps| {
            self.shift(steps.iter().copied());
            walk.extend(steps);
            self.longest_capture(post)
        });
        self.shift(walk.iter().rev().map(|&[from, to]| [to, from]));
        Some((walk, route?))
    }

    /// The longest whole capture that ends on a calm square. Wires fork, but they never rejoin.
    fn longest_capture(&self, post: Point) -> Option<Vec<Point>> {
        let (mut before, mut waiting, mut best) =
            (FxHashMap::from_iter([(post, post)]), VecDeque::from([post]), None);
        while let Some(at) = waiting.pop_front() {
            let can_jump = |&way: &Point| {
                self.is_white(step(at, way, 1)) && self.king(step(at, way, 2)).is_none()
            };
            let landings = STEPS.into_iter().filter(can_jump).map(|way| step(at, way, 2));
            let landings: Vec<_> = landings.filter(|landing| *landing != before[&at]).collect();
            if landings.is_empty()
                && self.white_neighbours(at) == 1
                && at != post
                && self.is_inside(at)
            {
                best = Some(at);
            }
            for landing in landings {
                before.insert(landing, at).is_none().then(|| waiting.push_back(landing))?;
            }
        }
        let mut route: Vec<_> =
            std::iter::successors(best, |at| (*at != post).then(|| before[at])).collect();
        route.reverse();
        best.map(|_| route)
    }
}
