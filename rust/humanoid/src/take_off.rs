//! Finds the part of a jump clip that is in the air.
//!
//! Many jump clips crouch first, and some land too. A character leaves the floor on the press, so both would be
//! played in mid-air.

use std::ops::Range;

/// In leg lengths. Hips that sink less than this are not crouching.
const MIN_CROUCH: f64 = 0.08;
/// In leg lengths. Feet higher than this have left the floor.
const OFF_FLOOR: f64 = 0.08;
/// The share of a crouch that may be left at the take-off. Few clips straighten the legs fully.
const LEFT_AT_TAKE_OFF: f64 = 0.25;

/// One frame's heights above their rest, in leg lengths.
#[derive(Clone, Copy)]
pub(super) struct Heights {
    pub hips: f64,
    pub feet: f64,
}

/// The seconds from take-off to touch-down, if that is not the whole clip.
pub(super) fn airborne(frames: &[Heights], seconds: f64) -> Option<Range<f64>> {
    let last = frames.len() - 1;
    let start = end_of_crouch(frames.iter().copied()).min(last - 1);
    let end = last - end_of_crouch(frames[start + 1..].iter().rev().copied());
    let time = |frame: usize| seconds * frame as f64 / last as f64;
    (start > 0 || end < last).then(|| time(start)..time(end))
}

/// The frame at which a crouch at the start is over, or 0 if there is none or it never ends.
fn end_of_crouch(frames: impl Iterator<Item = Heights>) -> usize {
    let mut depth: f64 = 0.0;
    for (frame, Heights { hips, feet }) in frames.enumerate() {
        let crouched = depth > MIN_CROUCH;
        if feet > OFF_FLOOR || crouched && -hips < depth * LEFT_AT_TAKE_OFF {
            return if crouched { frame } else { 0 };
        }
        depth = depth.max(-hips);
    }
    0
}
