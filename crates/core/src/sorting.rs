//! A stable sort that is quick to compile. The standard ones take a fifth of a second for each
//! use, so they are kept for long lists that answers wait for.

use std::cmp::Ordering::Less;
use std::mem::replace;

/// Lists that are no longer than this are sorted by insertion, with no allocation.
const SHORT: usize = 24;

/// Sorts a slice. Equal items keep their order.
pub trait Arrange<T> {
    /// By a comparison.
    fn arrange_with(&mut self, is_less: impl Fn(&T, &T) -> bool);

    /// By a key.
    fn arrange_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        self.arrange_with(|a, b| key(a) < key(b));
    }

    /// By the items' own order.
    fn arrange(&mut self)
    where
        T: Ord,
    {
        self.arrange_with(T::lt);
    }
}

impl<T> Arrange<T> for [T] {
    fn arrange_with(&mut self, is_less: impl Fn(&T, &T) -> bool) {
        if self.len() > SHORT {
            let swaps = swaps(self.len(), &|a, b| is_less(&self[a], &self[b]));
            return swaps.into_iter().for_each(|[a, b]| self.swap(a, b));
        }
        for mut at in 1..self.len() {
            while at > 0 && is_less(&self[at], &self[at - 1]) {
                self.swap(at, at - 1);
                at -= 1;
            }
        }
    }
}

/// The swaps that sort so many items.
#[inline(never)]
fn swaps(count: usize, is_less: &dyn Fn(usize, usize) -> bool) -> Vec<[usize; 2]> {
    let (mut order, mut swaps) = (Vec::from_iter(0..count), Vec::with_capacity(count));
    order.sort_by(|&a, &b| if is_less(a, b) { Less } else { is_less(b, a).cmp(&false) });
    for start in 0..count {
        let mut at = start;
        while order[at] != start {
            swaps.push([at, order[at]]);
            at = replace(&mut order[at], at);
        }
        order[at] = at;
    }
    swaps
}

#[test]
fn it_agrees_with_the_standard_sort() {
    let mut random = fastrand::Rng::with_seed(1);
    for count in 0..100 {
        let mut items: Vec<_> = (0..count).map(|at| (random.u8(..20), at)).collect();
        let mut expected = items.clone();
        expected.sort_by_key(|item| item.0);
        items.arrange_by(|item| item.0);
        assert_eq!(items, expected);
    }
}
