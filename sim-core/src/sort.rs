//! Stable sorting that is compiled once.
//!
//! The standard library compiles its sort anew for each type and comparison, at about 1 kB of the
//! page's download each. These sort places in the slice instead, so all callers share one copy.

use alloc::vec::Vec;
use core::cmp::Ordering;

pub fn ascending<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |one, other| key(one).cmp(&key(other)));
}

/// Each value once, in ascending order.
pub fn distinct<T: Ord>(mut values: Vec<T>) -> Vec<T> {
    ascending(&mut values);
    values.dedup();
    values
}

fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    let order = places(items.len(), &|one, other| compare(&items[one], &items[other]));
    arrange(order, &mut |one, other| items.swap(one, other));
}

/// The places `0..count`, in the order that `compare` gives them.
#[expect(clippy::disallowed_methods, reason = "this is the one copy")]
pub fn places(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<usize> = (0..count).collect();
    order.sort_by(|&one, &other| compare(one, other));
    order
}

/// Brings the item at `order[place]` to each `place`, one cycle of the permutation at a time.
fn arrange(mut order: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for start in 0..order.len() {
        let mut place = start;
        loop {
            let source = core::mem::replace(&mut order[place], place);
            if source == start {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    #[expect(clippy::disallowed_methods, reason = "the reference")]
    fn agrees_with_the_standard_stable_sort() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in 0..200 {
            let mut ours: Vec<(u32, u32)> =
                (0..count).map(|place| (random.random_range(0..20), place)).collect();
            let mut standard = ours.clone();
            by_key(&mut ours, |item| item.0);
            standard.sort_by_key(|item| item.0);
            assert_eq!(ours, standard);
        }
    }
}
