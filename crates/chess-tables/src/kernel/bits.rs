//! Sets of pairs of kings. The loops are plain, so that each instruction set vectorises them.
//!
//! ```text
//! plane[White's king] >> Black's king & 1
//! ```

use std::array::from_fn;

use cozy_chess::Color;

use crate::symmetry::Symmetry;

pub(super) type Plane = [u64; 64];

pub(super) const EMPTY: Plane = [0; 64];
const FILE_A: u64 = 0x0101_0101_0101_0101;

/// For each set of the squares of a rank, all ones for each square that is not in it.
static OUTSIDE: [[u64; 8]; 256] = {
    let (mut table, mut entry) = ([[0; 8]; 256], 0);
    while entry < 256 * 8 {
        table[entry / 8][entry % 8] = (((entry / 8) >> (entry % 8) & 1) as u64).wrapping_sub(1);
        entry += 1;
    }
    table
};

#[inline(always)]
pub(super) fn is_empty(plane: &Plane) -> bool {
    plane.iter().fold(0, |any, &word| any | word) == 0
}

#[inline(always)]
pub(super) fn combine(into: &mut Plane, other: &Plane, mix: impl Fn(u64, u64) -> u64) {
    for (word, &other) in into.iter_mut().zip(other) {
        *word = mix(*word, other);
    }
}

/// Adds the pairs of `other` in which neither king stands on a `path`.
#[inline(always)]
pub(super) fn add_clear_of(into: &mut Plane, other: &Plane, path: u64) {
    let ranks = into.as_chunks_mut::<8>().0.iter_mut().zip(other.as_chunks::<8>().0);
    for ((words, others), on_rank) in ranks.zip(path.to_le_bytes()) {
        let outside = &OUTSIDE[usize::from(on_rank)];
        for file in 0..8 {
            words[file] |= others[file] & outside[file] & !path;
        }
    }
}

/// The pairs from which one king can step into a set.
#[inline(always)]
pub(super) fn king_steps(plane: &Plane, king: Color) -> Plane {
    let mut steps = EMPTY;
    if king == Color::Black {
        for (step, &word) in steps.iter_mut().zip(plane) {
            let beside = (word & !FILE_A) >> 1 | (word << 1) & !FILE_A;
            *step = beside | (beside | word) << 8 | (beside | word) >> 8;
        }
        return steps;
    }
    // The same shifts, of words in place of bits, with a rank of zeros at each end.
    let mut padded = [0; 80];
    padded[8..72].copy_from_slice(plane);
    let (has_left, has_right) = (&OUTSIDE[0x01], &OUTSIDE[0x80]);
    for square in 0..64 {
        steps[square] =
            padded[square + 7] & has_left[square % 8] | padded[square + 9] & has_right[square % 8];
    }
    for square in 0..64 {
        padded[square + 8] |= steps[square];
    }
    for square in 0..64 {
        steps[square] |= padded[square] | padded[square + 16];
    }
    steps
}

/// Reflects a bitboard in a1-h8, by exchanging quarters of ever smaller squares.
#[inline(always)]
fn transpose(mut word: u64) -> u64 {
    for (distance, moved) in
        [(28, 0x0f0f_0f0f_0000_0000), (14, 0x3333_0000_3333_0000), (7, 0x5500_5500_5500_5500)]
    {
        let differing = moved & (word ^ word << distance);
        word ^= differing ^ differing >> distance;
    }
    word
}

/// The pairs that a symmetry takes into a set.
#[inline(always)]
pub(super) fn pull_back(mut plane: Plane, symmetry: Symmetry) -> Plane {
    if symmetry.transposes() {
        plane = from_fn(
            #[inline(always)]
            |square| plane[square / 8 + square % 8 * 8],
        );
        plane.iter_mut().for_each(
            #[inline(always)]
            |word| *word = transpose(*word),
        );
    }
    match symmetry.flips() {
        0 => plane,
        0o07 => flipped::<0o07>(
            &plane,
            #[inline(always)]
            |word| word.reverse_bits().swap_bytes(),
        ),
        0o70 => flipped::<0o70>(&plane, u64::swap_bytes),
        _ => flipped::<0o77>(&plane, u64::reverse_bits),
    }
}

#[inline(always)]
fn flipped<const FLIPS: usize>(plane: &Plane, flip: impl Fn(u64) -> u64) -> Plane {
    let mut moved = EMPTY;
    for (rank, words) in moved.as_chunks_mut::<8>().0.iter_mut().enumerate() {
        words.copy_from_slice(&plane[(8 * rank) ^ (FLIPS & 0o70)..][..8]);
        if FLIPS & 7 != 0 {
            words.reverse();
        }
    }
    for word in &mut moved {
        *word = flip(*word);
    }
    moved
}
