//! A layer of an integer network. Compilers do not find the instruction that it is laid out for.

#![allow(unsafe_code)]

/// For each of eight outputs, the weights of two inputs.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Weights(pub [[i16; 2]; 8]);

/// Adds to some sums each input times its weights. There is a row for each pair of inputs.
#[inline(always)]
pub fn weigh<const N: usize>(sums: &mut [[i32; 8]; N], inputs: &[i16], rows: &[[Weights; N]]) {
    #[cfg(target_arch = "x86_64")]
    if std::arch::is_x86_feature_detected!("avx2") {
        // SAFETY: the processor has just said that it has AVX2.
        return unsafe { weigh_by_avx2(sums, inputs, rows) };
    }
    weigh_plainly(sums, inputs, rows);
}

#[inline(never)]
fn weigh_plainly<const N: usize>(sums: &mut [[i32; 8]; N], inputs: &[i16], rows: &[[Weights; N]]) {
    for (pair, row) in inputs.as_chunks::<2>().0.iter().zip(rows) {
        for (sums, weights) in sums.iter_mut().zip(row) {
            for (sum, weights) in sums.iter_mut().zip(weights.0) {
                let [a, b] = [0, 1].map(|at| i32::from(pair[at]) * i32::from(weights[at]));
                *sum = sum.wrapping_add(a.wrapping_add(b));
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
#[inline]
fn weigh_by_avx2<const N: usize>(sums: &mut [[i32; 8]; N], inputs: &[i16], rows: &[[Weights; N]]) {
    use std::arch::x86_64::{__m256i, _mm256_add_epi32, _mm256_madd_epi16, _mm256_set1_epi32};

    use zerocopy::transmute;

    let mut totals: [__m256i; N] = sums.map(|it| transmute!(it));
    for (&pair, row) in inputs.as_chunks::<2>().0.iter().zip(rows) {
        let pair = _mm256_set1_epi32(transmute!(pair));
        for at in 0..N {
            totals[at] =
                _mm256_add_epi32(totals[at], _mm256_madd_epi16(pair, transmute!(row[at].0)));
        }
    }
    *sums = totals.map(|it| transmute!(it));
}

#[test]
fn the_best_instructions_give_the_plain_sums() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut weights = || Weights([[0; 2]; 8].map(|it| it.map(|_| random.i16(..))));
    let rows = Vec::from_iter((0..32).map(|_| [weights(), weights()]));
    let inputs = Vec::from_iter((0..64).map(|_| random.i16(..)));
    let [mut best, mut plain] = [[[7; 8]; 2]; 2];
    weigh(&mut best, &inputs, &rows);
    weigh_plainly(&mut plain, &inputs, &rows);
    assert_eq!(best, plain);
}
