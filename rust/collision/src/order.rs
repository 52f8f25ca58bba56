//! Breaks ties by geometry, so that no result depends on the order in which things were added or found.

use std::cmp::Ordering;

use glam::DVec3;

/// A total order on vectors, the more upward one last.
#[inline]
pub fn rank_vectors(a: DVec3, b: DVec3) -> Ordering {
    a.y.total_cmp(&b.y).then_with(|| a.x.total_cmp(&b.x)).then_with(|| a.z.total_cmp(&b.z))
}

/// A stable sort. The standard one is compiled again for each use, at 8 KB a time, so all share one that sorts indices.
pub fn sort_by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if !items.is_sorted_by(|a, b| compare(a, b).is_le()) {
        arrange(sorted_indices(items.len(), &|a, b| compare(&items[a], &items[b])), &mut |a, b| items.swap(a, b));
    }
}

pub fn sort_by_key<T, Key: Ord>(items: &mut [T], key: impl Fn(&T) -> Key) {
    sort_by(items, |a, b| key(a).cmp(&key(b)));
}

/// Lowest first. Each number is worked out once.
pub fn sort_by_number<T>(items: &mut [T], number: impl Fn(&T) -> f64) {
    let numbers: Vec<_> = items.iter().map(number).collect();
    arrange(sorted_indices(items.len(), &|a, b| numbers[a].total_cmp(&numbers[b])), &mut |a, b| items.swap(a, b));
}

pub trait CollectTree: Iterator + Sized {
    /// `collect` for a `BTreeMap` or a `BTreeSet`, without the sort that it compiles for each.
    fn collect_tree<Tree: Default + Extend<Self::Item>>(self) -> Tree {
        let mut tree = Tree::default();
        tree.extend(self);
        tree
    }
}

impl<Items: Iterator> CollectTree for Items {}

#[inline(never)]
fn sorted_indices(count: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut indices: Vec<_> = (0..count).collect();
    indices.sort_by(|&a, &b| compare(a, b));
    indices
}

/// Brings the item at `sources[place]` to each place, one cycle of the permutation at a time.
#[inline(never)]
fn arrange(mut sources: Vec<usize>, swap: &mut dyn FnMut(usize, usize)) {
    for first in 0..sources.len() {
        let mut place = first;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == first {
                break;
            }
            swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn it_agrees_with_the_standard_stable_sort() {
        let mut random = fastrand::Rng::with_seed(1);
        for count in 0..200 {
            let mut expected: Vec<_> = (0..count).map(|index| (random.u8(..20), index)).collect();
            let (mut by_key, mut by_number) = (expected.clone(), expected.clone());
            expected.sort_by_key(|it| it.0);
            super::sort_by_key(&mut by_key, |it| it.0);
            super::sort_by_number(&mut by_number, |it| it.0.into());
            assert_eq!((&by_key, &by_number), (&expected, &expected));
        }
    }
}
