//! Where a level has changed, so that sleeping props need not look.

use crate::{Aabb, BodyId};

/// With more than this many, everything counts as changed.
const MAX_CHANGES: usize = 1 << 16;

/// It keeps nothing until it is first read.
#[derive(Clone, Debug, Default)]
pub(crate) struct ChangeLog(Option<Vec<(BodyId, Aabb)>>);

impl ChangeLog {
    #[inline]
    pub fn note(&mut self, body: BodyId, bounds: impl FnOnce() -> Aabb) {
        match &mut self.0 {
            Some(changes) if changes.len() < MAX_CHANGES => changes.push((body, bounds())),
            _ => self.0 = None,
        }
    }

    /// Moves the changes since the last call into `all`. Returns whether they are all that there have been.
    pub fn take(&mut self, all: &mut Vec<(BodyId, Aabb)>) -> bool {
        let is_whole = self.0.is_some();
        all.append(self.0.get_or_insert_default());
        is_whole
    }
}
