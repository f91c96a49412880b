//! Writes down the winner's strategy for a compiled position. Nothing here is trusted: the proof
//! checker decides whether it wins.

use foregone_core::{Budget, Game, Stop, parallel};
use foregone_draughts::{Form, Position, Side};
use foregone_graph::{Geography, Journey};
use foregone_graph_search::Winners;
use foregone_proof::{Mill, Node, Proof};

use crate::plane::{Kings, Point};
use crate::{Compiled, hunt, mill};

impl Compiled {
    /// The strategy of whichever side wins the geography from `start`.
    pub fn strategy(
        &self,
        geography: &Geography,
        start: &Journey,
        budget: &Budget,
    ) -> Result<Proof, Stop> {
        let (game, mut winners) = (&self.stage.game, Winners::new(geography));
        let winner = if winners.mover_wins(start, budget)? { Side::Black } else { Side::White };
        let follow = |journey: &Journey, arc: Option<u32>| {
            let head = geography.graph.links[arc? as usize].ends[1];
            let step = geography.moves(journey).ok()?.into_iter().find(|step| step.to == head)?;
            Some(geography.play(journey, &step))
        };
        let (mut tree, mut hunts, mut bytes) = (vec![Node::default()], Vec::new(), 0);
        // The journey is None once the geography is over.
        let mut pending = vec![(0, self.stage.position.clone(), Some(start.clone()))];
        while let Some((number, mut position, mut journey)) = pending.pop() {
            budget.check()?;
            if position.to_move() == winner {
                let bait = mill::BAIT.map(|point| self.stage.square(mill::seen_by(winner, point)));
                let mut chosen = None;
                for (name, found, arc) in self.core.moves(&self.stage, &position)? {
                    let next = journey.as_ref().and_then(|journey| follow(journey, arc));
                    let is_right = match &next {
                        Some(next) => !winners.mover_wins(next, budget)?,
                        None => found.ends() == bait.into() || !found.taken().is_empty(),
                    };
                    if is_right {
                        chosen = Some((name, found, next));
                        break;
                    }
                }
                let (name, found, next) = chosen.ok_or_else(stuck)?;
                (tree[number].chosen, position, journey) =
                    (Some(name), game.play(&position, &found), next);
                if found.taken().len() > self.rows {
                    hunts.push((number, self.below_mill(&position, winner)));
                    bytes += 16 * self.rows + 32 * self.core.size();
                    if bytes as u64 > budget.memory / 2 {
                        return Err(Stop::OutOfMemory);
                    }
                    continue;
                }
            }
            for (name, reply, arc) in self.core.moves(&self.stage, &position)? {
                let (next, child) = (journey.as_ref().and_then(|it| follow(it, arc)), tree.len());
                tree[number].replies.insert(name, child);
                tree.push(Node::default());
                pending.push((child, game.play(&position, &reply), next));
            }
        }
        let plan = |(number, kings)| {
            budget.check()?;
            Ok((number, self.mill(kings, winner).ok_or_else(stuck)?))
        };
        for (number, mill) in parallel::try_map::<_, _, Stop>(hunts, plan)? {
            tree[number].mill = Some(mill);
        }
        let value = if winner == Side::Black { "win" } else { "loss" };
        let mut proof = Proof::new(game.rules().full_name(), self.stage.fen(), value);
        proof.tree = tree;
        Ok(proof)
    }

    /// The kings below the rows, as if the winner were Black.
    fn below_mill(&self, position: &Position, winner: Side) -> Kings {
        let seen = |(point, side): (Point, Side)| {
            (mill::seen_by(winner, point), if side == winner { Side::Black } else { Side::White })
        };
        self.stage.kings(position).into_iter().filter(|king| king.0[1] < 0).map(seen).collect()
    }

    fn mill(&self, kings: Kings, winner: Side) -> Option<Mill> {
        let name =
            |ends: [Point; 2]| self.stage.move_name(ends.map(|it| mill::seen_by(winner, it)));
        let rows = self.rows as i32;
        Some(Mill {
            script: hunt::plan(&kings, rows)?.into_iter().map(name).collect::<Vec<_>>().join(" "),
            wait: name(mill::wait(rows)),
            last: name(mill::LAST),
            sweep: name(mill::sweep(4, rows)),
        })
    }
}

fn stuck() -> Stop {
    Stop::undecided("in one line, no way was found to take every king")
}
