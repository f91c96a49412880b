//! The strategy that a proof search holds. What it has forgotten is proved again.

use foregone_core::{Bounds, Budget, Error, ErrorKind, Stop};
use foregone_draughts::Form;
use foregone_proof::certificate::Aim;
use foregone_solve::proving::{Link, Task};

use super::writing::{Choice, Strategy, Test, Writer};
use super::{Sink, shows};
use crate::guess::{Leaves, Search};

fn contradiction() -> Stop {
    let error = Error::new(ErrorKind::Table, "two proofs of one position disagree");
    error.with_fix("verify the game's tables").into()
}

/// For each move of a position, as the game finds them, the effort behind it if it keeps to an aim.
fn efforts<F: Form>(
    search: &Search<F>,
    aim: Aim,
    position: &F::Position,
) -> Result<Vec<Option<u64>>, Stop> {
    let (nodes, form, next) =
        (search.nodes(), search.advisor().form(), F::to_move(position).other());
    let (node, own, mut efforts) =
        (nodes.find(position).unwrap_or(Link::UNSEEN), search.bounds(position)?, Vec::new());
    let (mut links, plies) =
        (nodes.children(node), |it: Bounds| it.least.plies().max(it.most.plies()));
    // The search stopped looking at moves once it had one, and so may this.
    let has_move = !aim.must_win
        && next != aim.side
        && links.clone().any(|it| shows(aim, nodes.bounds(it), next));
    for chosen in form.moves(position)? {
        let link = links.next().unwrap_or(Link::UNSEEN);
        let bounds = match link {
            Link::UNSEEN if has_move => Bounds::UNKNOWN,
            Link::UNSEEN => search.bounds(&form.play(position, &chosen))?,
            _ => nodes.bounds(link),
        };
        // The bound on a win's plies falls along its proof, so no line of it can return.
        let is_sound = shows(aim, bounds, next) && (!aim.must_win || plies(bounds) < plies(own));
        efforts.push(is_sound.then(|| nodes.effort(link)));
    }
    Ok(efforts)
}

impl<F: Form> Strategy<F> for &Search<F> {
    fn knows(&self, aim: Aim, position: &F::Position) -> Result<bool, Stop> {
        if !self.has_forgotten() {
            return Ok(true);
        }
        let mut sound = efforts(self, aim, position)?.into_iter().map(|it| it.is_some());
        Ok(if F::to_move(position) == aim.side { sound.any(|it| it) } else { sound.all(|it| it) })
    }

    fn choose(
        &mut self,
        &Choice { aim, position, moves, ends, is_seen }: &Choice<F>,
    ) -> Result<usize, Stop> {
        let form = self.advisor().form();
        let cost = |(chosen, effort): (F::Move, Option<u64>)| {
            let (effort, child) = (effort?, form.play(position, &chosen));
            Some((
                if ends(&child) || is_seen(&child) { 0 } else { 1 + effort },
                moves.iter().position(|it| *it == chosen)?,
            ))
        };
        let all = form.moves(position)?.into_iter().zip(efforts(self, aim, position)?);
        all.filter_map(cost).min().map(|it| it.1).ok_or_else(contradiction)
    }
}

/// Writes lemmas for some positions of a search. The findings of `leaves` have lemmas of their own.
pub(crate) fn write_searched<F: Form>(
    search: &Search<F>,
    leaves: &Leaves<F>,
    (aim, roots): (Aim, Vec<F::Position>),
    budget: &Budget,
    sink: Sink,
) -> Result<(), Stop> {
    let writer = Writer::new(leaves.form(), &leaves.tiers, aim, budget);
    let is_shown = |it: &F::Position| shows(aim, leaves.found(it), F::to_move(it));
    writer.all(roots, &is_shown, sink, &mut |mut claims, is_shown: Test<F>| {
        let mut known = Vec::new();
        for claim in std::mem::take(&mut claims) {
            if search.knows(aim, &claim)? { &mut known } else { &mut claims }.push(claim);
        }
        let (lemma, mut later) = match known.is_empty() {
            false => writer.lemma(&mut { search }, known, is_shown)?,
            true => {
                let again = prove_again(leaves, aim, &claims, budget)?;
                let rest = claims.split_off(again.1);
                writer.lemma(&mut &again.0, std::mem::replace(&mut claims, rest), is_shown)?
            }
        };
        later.append(&mut claims);
        Ok((lemma, later))
    })
}

/// A new search that has shown an aim for the first of some positions, and how many those are.
fn prove_again<F: Form>(
    leaves: &Leaves<F>,
    aim: Aim,
    roots: &[F::Position],
    budget: &Budget,
) -> Result<(Search<F>, usize), Stop> {
    let (mut search, mut count) = (leaves.search(&roots[0], budget.memory / 3)?, 0);
    for root in roots {
        let attacker = u8::from((F::to_move(root) == aim.side) != aim.must_win);
        search.prove(root, Task { attacker: Some(attacker), ..Task::VALUE }, budget)?;
        shows(aim, search.bounds(root)?, F::to_move(root))
            .then_some(())
            .ok_or_else(contradiction)?;
        count += 1;
        if search.has_forgotten() {
            // The earlier ones may have lost their moves.
            return if count == 1 {
                Ok((search, 1))
            } else {
                prove_again(leaves, aim, &roots[..count - 1], budget)
            };
        } else if !search.is_half_empty() {
            break;
        }
    }
    Ok((search, count))
}
