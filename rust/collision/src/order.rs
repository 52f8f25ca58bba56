//! Breaks ties by geometry, so that no result depends on the order in which things were added or found.

use std::cmp::Ordering;

use glam::DVec3;

/// A total order on vectors, the more upward one last.
#[inline]
pub fn rank_vectors(a: DVec3, b: DVec3) -> Ordering {
    a.y.total_cmp(&b.y).then_with(|| a.x.total_cmp(&b.x)).then_with(|| a.z.total_cmp(&b.z))
}

/// Sorts by a number, lowest first, and keeps the order of equals. All types share one copy of the sort, which is large.
pub fn sort_by_number<T>(items: &mut Vec<T>, number: impl Fn(&T) -> f64) {
    let order = ranked(items.iter().map(number).zip(0..).collect());
    let mut unsorted: Vec<_> = items.drain(..).map(Some).collect();
    items.extend(order.iter().filter_map(|&(_, index)| unsorted[index].take()));
}

#[inline(never)]
fn ranked(mut numbers: Vec<(f64, usize)>) -> Vec<(f64, usize)> {
    numbers.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    numbers
}
