//! Decides which of the defences that were taken on trust really hold.

use std::hash::Hash;

use foregone_core::{Budget, Stop};

use super::{Claim, Nodes, Standing};

/// Takes the defence of every node on trust, for [`settle`] to sift.
pub(super) fn trust_all<P: Clone + Eq + Hash>(nodes: &Nodes<P>, trusted: &mut Vec<Claim>) {
    let claims =
        nodes.all().rev().flat_map(|(_, node)| [0, 1].map(|attacker| Claim { node, attacker }));
    for claim in claims.filter(|&it| matches!(nodes.standing(it), Standing::Open(_))) {
        nodes.set(claim, Standing::Trusted);
        trusted.push(claim);
    }
}

/// Reopens each trusted claim that leans on one that is not, until the rest form a closed set:
/// the defender always has a move that stays in it, and the attacker has none that leaves it.
pub(super) fn settle<P: Clone + Eq + Hash>(
    nodes: &Nodes<P>,
    trusted: &mut Vec<Claim>,
    budget: &Budget,
) -> Result<(), Stop> {
    let is_safe =
        |claim: Claim| matches!(nodes.standing(claim), Standing::Trusted | Standing::Held);
    let stays_trusted = |&claim: &Claim| {
        let children = || nodes.children(claim.node).map(|child| claim.at(child));
        if nodes.standing(claim) != Standing::Trusted {
            return false;
        } else if if claim.attacker == 0 {
            children().all(is_safe)
        } else {
            children().any(is_safe)
        } {
            return true;
        }
        let open = children().filter_map(|child| match nodes.standing(child) {
            Standing::Open(work) => Some(work),
            _ => None,
        });
        let likeliest = |work: &[f32; 2]| work[usize::from(claim.attacker)];
        nodes.set(
            claim,
            Standing::Open(
                open.min_by(|a, b| likeliest(a).total_cmp(&likeliest(b))).unwrap_or([1.0; 2]),
            ),
        );
        false
    };
    loop {
        budget.check()?;
        let before = trusted.len();
        trusted.retain(stays_trusted);
        if trusted.len() == before {
            break;
        }
    }
    trusted.drain(..).for_each(|claim| nodes.set(claim, Standing::Held));
    Ok(())
}
