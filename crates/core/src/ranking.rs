//! Numbers the sets of `k` squares in colex order: {0,1}, {0,2}, {1,2}, {0,3}, …
//!
//! Raising any member raises the rank, and the rank does not depend on how many squares there are.

/// The number of ways to choose `k` of `n`, as a float, for sizes that may not fit an integer.
pub fn choose_approx(n: u64, k: u64) -> f64 {
    if k > n {
        return 0.0;
    }
    let mut ways = 1.0;
    for taken in 0..k.min(n - k) {
        ways = ways * (n - taken) as f64 / (taken + 1) as f64;
        if ways.is_infinite() {
            break;
        }
    }
    ways
}

/// Turns a set, in ascending order, into the set of the next rank.
#[inline]
pub fn advance(members: &mut [u32]) {
    for at in 0..members.len() {
        members[at] += 1;
        if members.get(at + 1) != Some(&members[at]) {
            return;
        }
        members[at] = at as u32;
    }
}

/// Binomial coefficients up to a chosen size. Those past `u64` saturate.
#[derive(Clone, Debug)]
pub struct Binomials {
    squares: usize,
    /// `choose(n, k)` at `k * (squares + 1) + n`.
    table: Vec<u64>,
}

impl Binomials {
    /// Prepares for sets of up to `most_members` out of `squares`.
    pub fn new(squares: usize, most_members: usize) -> Self {
        let width = squares + 1;
        let mut table = vec![0u64; width * (most_members + 1)];
        table[..width].fill(1);
        for at in (width..table.len()).filter(|at| at % width != 0) {
            table[at] = table[at - 1].saturating_add(table[at - 1 - width]);
        }
        Self { squares, table }
    }

    /// The number of ways to choose `k` of `n`.
    #[inline(always)]
    pub fn choose(&self, n: u32, k: usize) -> u64 {
        self.table[k * (self.squares + 1) + n as usize]
    }

    /// The rank of a set given in ascending order.
    #[inline(always)]
    pub fn rank(&self, ascending: impl IntoIterator<Item = u32>) -> u64 {
        ascending.into_iter().zip(1..).map(|(member, place)| self.choose(member, place)).sum()
    }

    /// Fills `members`, in ascending order, with the set of that size and rank.
    #[inline]
    pub fn unrank(&self, mut rank: u64, members: &mut [u32]) {
        let width = self.squares + 1;
        for (place, member) in members.iter_mut().enumerate().rev() {
            let column = &self.table[(place + 1) * width..][..width];
            let found = column.partition_point(|&ways| ways <= rank) - 1;
            rank -= column[found];
            *member = found as u32;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_count_the_sets_in_colex_order() {
        let binomials = Binomials::new(9, 4);
        let sets = (0u32..1 << 9).filter(|bits| bits.count_ones() == 4);
        let mut next = [0, 1, 2, 3];
        for (rank, bits) in (0..).zip(sets) {
            let members: Vec<u32> = (0..9).filter(|square| bits >> square & 1 == 1).collect();
            assert_eq!(binomials.rank(members.iter().copied()), rank);
            let mut found = [0; 4];
            binomials.unrank(rank, &mut found);
            assert_eq!((&found[..], &next[..]), (&members[..], &members[..]));
            advance(&mut next);
        }
        assert_eq!(binomials.choose(9, 4), 126);
        assert_eq!(choose_approx(9, 4), 126.0);
    }
}
