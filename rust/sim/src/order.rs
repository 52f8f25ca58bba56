//! Breaks ties by geometry, so that no result depends on the order in which things were added or found.

use std::cmp::Ordering;

use glam::DVec3;

/// A total order on vectors, the more upward one last.
#[inline]
pub(crate) fn rank_vectors(a: DVec3, b: DVec3) -> Ordering {
    a.y.total_cmp(&b.y).then_with(|| a.x.total_cmp(&b.x)).then_with(|| a.z.total_cmp(&b.z))
}
