//! Checks a strategy against every defence.

use foregone_core::{Budget, Notation, Outcome, excerpt, parallel};

use crate::{Mill, Node, Rejection, flaw, require};

/// Mills are checked together in batches, which bounds the positions that are held.
const BATCH: usize = 64;

/// What a sound strategy was checked on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// The positions in which the winner was to move.
    pub positions: u64,
    /// The lines that end in a mill.
    pub mills: u64,
}

/// Checks that `tree` wins from `root`, for its mover or else for its opponent.
///
/// Each node is used once and leads only to later ones, so play cannot go round for ever.
pub fn check_tree<G: Notation>(
    game: &G,
    (root, mover_wins): (&G::Position, bool),
    tree: &[Node],
    check_mill: impl Fn(&G::Position, &Mill) -> Result<(), Rejection> + Sync,
    budget: &Budget,
) -> Result<Tally, Rejection> {
    let at_node = |number: usize| {
        move |rejection| match rejection {
            Rejection::Flaw(reason) => Rejection::Flaw(format!("at node {number}, {reason}")),
            halt => halt,
        }
    };
    require(!tree.is_empty(), "the strategy is empty")?;
    let (mut tally, mut is_used) = (Tally::default(), vec![false; tree.len()]);
    let (mut pending, mut mills) = (vec![(root.clone(), 0)], Vec::new());
    while let Some((position, number)) = pending.pop() {
        budget.check()?;
        let (node, is_winners) = (&tree[number], mover_wins || number > 0);
        tally.positions += u64::from(is_winners);
        let mut follow = || -> Result<(), Rejection> {
            require(
                !std::mem::replace(&mut is_used[number], true),
                "two lines of play share the node",
            )?;
            let position = match (&node.chosen, is_winners) {
                (Some(name), true) => after(game, &position, name)?,
                (None, true) => {
                    let has_won =
                        game.count_moves(&position)? == 0 && game.ending(&position) > Outcome::Draw;
                    return require(has_won, "the winner is given no move");
                }
                (None, false) => position.clone(),
                (Some(_), false) => {
                    return flaw("a move is given for the side that is said to lose");
                }
            };
            if let Some(mill) = &node.mill {
                mills.push((position, mill, number));
                return Ok(());
            }
            let replies = game.moves(&position)?;
            require(
                !replies.is_empty() || game.ending(&position) < Outcome::Draw,
                "the game ends with no win",
            )?;
            for (name, reply) in game.write_moves(&position, &replies).into_iter().zip(&replies) {
                match node.replies.get(&name) {
                    Some(&next) if number < next && next < tree.len() => {
                        pending.push((game.play(&position, reply), next))
                    }
                    Some(_) => {
                        return flaw(format!(
                            "the reply {} does not lead to a later node",
                            excerpt(&name)
                        ));
                    }
                    None => return flaw(format!("the reply {} has no answer", excerpt(&name))),
                }
            }
            Ok(())
        };
        follow().map_err(at_node(number))?;
        if mills.len() == BATCH || pending.is_empty() {
            tally.mills += mills.len() as u64;
            let check =
                |(position, mill, number)| check_mill(&position, mill).map_err(at_node(number));
            parallel::try_map(std::mem::take(&mut mills), check)?;
        }
    }
    Ok(tally)
}

pub(crate) fn after<G: Notation>(
    game: &G,
    position: &G::Position,
    name: &str,
) -> Result<G::Position, Rejection> {
    let moves = game.moves(position)?;
    match game.write_moves(position, &moves).iter().position(|known| known == name) {
        Some(at) => Ok(game.play(position, &moves[at])),
        None => flaw(format!("{} is not a legal move", excerpt(name))),
    }
}
