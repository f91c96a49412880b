//! Checks that a file's numbers make a chain, and turns them into whole weights.

use dashu_base::{Abs, BitTest, Gcd, UnsignedAbs};
use dashu_int::UBig;
use dashu_ratio::RBig;
use foregone_core::{InputError, Message, Remedy, excerpt};
use foregone_formats::{Span, number};

use super::{Draft, Entry, NamedChain, Reading};
use crate::Chain;

/// A row this close to 1 was rounded when it was written.
const ONE_PART_IN: u32 = 1_000_000;
const MOST_DENOMINATOR_BITS: usize = 1 << 16;

type Arcs<'a> = Vec<(u32, RBig, Span<'a>)>;

fn sum(arcs: &Arcs) -> RBig {
    arcs.iter().fold(RBig::ZERO, |sum, arc| sum + &arc.1)
}

fn is_near(sum: &RBig, whole: u8) -> bool {
    (sum - UBig::from(whole)).abs() * UBig::from(ONE_PART_IN) <= whole.into()
}

pub(super) fn chain(
    mut draft: Draft,
    reading: Reading,
    text: &str,
) -> Result<NamedChain, InputError> {
    let mut entries = std::mem::take(&mut draft.entries);
    for entry in &mut entries {
        if reading.is_transposed {
            std::mem::swap(&mut entry.from, &mut entry.to);
        }
        entry.is_two_way |= reading.is_undirected;
    }
    let is_symmetric = !entries.is_empty() && entries.iter().all(|entry| entry.is_two_way);
    let has_numbers = entries.iter().any(|entry| entry.value.is_some());
    let are_chances =
        has_numbers && !reading.are_weights && !entries.iter().any(|entry| entry.is_two_way);
    let rows = rows(entries, draft.names.len())?;
    let scales =
        rows.iter().map(|row| common_denominator(row.iter())).collect::<Result<Vec<_>, _>>()?;
    if are_chances {
        check_sums(&mut draft, &rows, reading, text)?;
    } else if !has_numbers && !is_symmetric {
        let notice =
            Message::from("the arcs have no numbers, so those out of a state are equally likely");
        draft.notices.push(notice.and("; {} would add their reverses", Remedy::Undirected));
    }
    note_endings(&mut draft, &rows)?;

    // Symmetric weights stay so only if every row is scaled alike.
    let shared = is_symmetric
        .then(|| common_denominator(rows.iter().flatten()).ok())
        .flatten()
        .filter(|scale| scale.bit_len() < 256);
    let mut chain = Chain::default();
    for ((state, row), scale) in (0..).zip(&rows).zip(&scales) {
        let scale = shared.as_ref().unwrap_or(scale);
        let mut weights: Vec<_> = row
            .iter()
            .map(|(to, value, _)| {
                (*to, scale / value.denominator() * value.numerator().unsigned_abs())
            })
            .collect();
        let divisor = weights
            .iter()
            .map(|arc| arc.1.clone())
            .reduce(|a, b| a.gcd(b))
            .filter(|_| shared.is_none());
        weights.iter_mut().for_each(|arc| arc.1 /= divisor.as_ref().unwrap_or(&UBig::ONE));
        chain.push(if row.is_empty() { vec![(state, UBig::ONE)] } else { weights });
    }
    chain.is_symmetric = shared.is_some();
    Ok(NamedChain { chain, names: draft.names, labels: draft.labels, notices: draft.notices })
}

fn common_denominator<'a>(
    arcs: impl Iterator<Item = &'a (u32, RBig, Span<'a>)>,
) -> Result<UBig, InputError> {
    let mut common = UBig::ONE;
    for (_, value, place) in arcs {
        common *= value.denominator() / (&common).gcd(value.denominator());
        if common.bit_len() > MOST_DENOMINATOR_BITS {
            return Err(place.error(
                "the fractions of this row need a denominator of over 19,000 digits",
                "round them",
            ));
        }
    }
    Ok(common)
}

/// The arcs out of each state. Numbers for one arc add up, but an edge that is written from both
/// ends, or twice with no number, counts once.
fn rows(mut entries: Vec<Entry<'_>>, states: usize) -> Result<Vec<Arcs<'_>>, InputError> {
    let key = |entry: &Entry| match entry.is_two_way {
        true => (true, entry.from.min(entry.to), entry.from.max(entry.to)),
        false => (false, entry.from, entry.to),
    };
    entries.sort_by_key(key);
    let mut rows = vec![Vec::new(); states];
    for same in entries.chunk_by(|a, b| key(a) == key(b)) {
        let Entry { from, to, is_two_way, place, .. } = same[0];
        let total = |is_forward: bool| {
            let values = same
                .iter()
                .filter(|entry| (entry.from == from) == is_forward)
                .map(|entry| entry.value.clone());
            values.reduce(|a, b| Some(a? + b?)).map(|sum| sum.unwrap_or(RBig::ONE))
        };
        let weight = total(true).unwrap_or(RBig::ZERO);
        if let Some(back) = total(false).filter(|back| *back != weight) {
            let cause = format!(
                "this edge weighs {} one way and {} the other",
                number::write(&weight),
                number::write(&back)
            );
            return Err(same[same.len() - 1].place.error(
                cause,
                Message::from("an undirected edge has one weight: make them agree")
                    .and(", or use {} alone", Remedy::Weights),
            ));
        }
        if is_two_way && from != to {
            rows[to as usize].push((from, weight.clone(), place));
        }
        rows[from as usize].push((to, weight, place));
    }
    Ok(rows)
}

fn check_sums(
    draft: &mut Draft,
    rows: &[Arcs],
    reading: Reading,
    text: &str,
) -> Result<(), InputError> {
    let sums: Vec<_> = rows.iter().map(sum).collect();
    let counts = |state: &usize| draft.is_matrix || !rows[*state].is_empty();
    let Some(state) = (0..rows.len()).filter(counts).find(|&state| !is_near(&sums[state], 1))
    else {
        let rescaled = sums.iter().filter(|sum| !sum.is_one() && !sum.is_zero()).count();
        let rows =
            if rescaled == 1 { "1 row sums".to_owned() } else { format!("{rescaled} rows sum") };
        draft.notices.extend((rescaled > 0).then(|| {
            format!(
                "{rows} to within a millionth of 1, and {} rescaled",
                if rescaled == 1 { "was" } else { "were" }
            )
            .into()
        }));
        return Ok(());
    };
    let mut columns = vec![RBig::ZERO; rows.len()];
    rows.iter().flatten().for_each(|(to, value, _)| columns[*to as usize] += value);
    let fix = if columns.iter().all(|sum| is_near(sum, 1)) {
        if reading.is_transposed {
            Message::from("the rows sum to 1 as they are").and(": leave out {}", Remedy::Transpose)
        } else {
            Message::from("the columns sum to 1, so each may be the state that is left")
                .and(": use {}", Remedy::Transpose)
        }
    } else if sums[state].is_zero() {
        "if the walk ends in this state, give it a chance of 1 to stay there".into()
    } else if sums.iter().all(|sum| is_near(sum, 100)) {
        Message::from("these look like percentages: add % to each")
            .and(", or use {}", Remedy::Normalize)
    } else if rows.iter().flatten().all(|arc| arc.1.is_int()) {
        Message::advice("if these are counts or weights, use {}", Remedy::Weights)
    } else {
        Message::from("correct the row")
            .and(", or use {} to divide each row by its sum", Remedy::Normalize)
    };
    let own_row = draft.places.get(state).filter(|_| draft.is_matrix && !reading.is_transposed);
    let place = own_row
        .or(rows[state].iter().map(|arc| &arc.2).min_by_key(|place| place.range().start))
        .or(draft.places.get(state));
    let cause = format!(
        "the chances out of `{}` sum to {}, not 1",
        excerpt(&draft.names[state]),
        excerpt(&number::write(&sums[state]))
    );
    Err(place.unwrap_or(&Span::of(text, 0..0)).error(cause, fix))
}

/// A state with no way out keeps the walk, unless its name looks like a slip for another's.
fn note_endings(draft: &mut Draft, rows: &[Arcs]) -> Result<(), InputError> {
    const MOST_NAMED: usize = 5;
    let endings: Vec<_> = (0..rows.len()).filter(|&state| rows[state].is_empty()).collect();
    let others = || {
        draft
            .names
            .iter()
            .zip(rows)
            .filter(|state| !state.1.is_empty())
            .map(|state| state.0.as_str())
    };
    for &state in endings.iter().take(MOST_NAMED).filter(|_| !draft.is_matrix) {
        let name = &draft.names[state];
        // `s1` and `s2`, or `cat` and `car`, differ on purpose.
        let is_wordy = |name: &&str| name.len() > 4 && name.chars().all(char::is_alphabetic);
        let is_close =
            |other: &&str| is_wordy(&name.as_str()) && foregone_core::is_one_slip(name, other);
        let twin = others().find(|other| other.to_lowercase() == name.to_lowercase());
        if let Some((meant, place)) =
            twin.or_else(|| others().filter(is_wordy).find(is_close)).zip(draft.places.get(state))
        {
            let fix = format!(
                "did you mean `{}`? If the walk ends there, give it an arc to itself",
                excerpt(meant)
            );
            return Err(
                place.error(format!("the state `{}` has no arcs of its own", excerpt(name)), fix)
            );
        }
    }
    let mut names: Vec<_> = endings
        .iter()
        .take(MOST_NAMED)
        .map(|&state| format!("`{}`", excerpt(&draft.names[state])))
        .collect();
    names.extend(
        (endings.len() > MOST_NAMED).then(|| format!("{} more", endings.len() - MOST_NAMED)),
    );
    draft.notices.extend((!names.is_empty()).then(|| {
        format!("a walk stays for ever in a state with no way out: {}", names.join(", ")).into()
    }));
    Ok(())
}
