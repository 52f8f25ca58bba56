//! Cuts a lane into cells, as squares cut up the open ground.

use super::{BakeError, MAX_SPOTS};
use crate::course::{LANE_HEIGHT, Line, runs_alike};
use foothold_sim::level::Ribbon;

/// A cell this near to a crossing, in metres, is moved on by [`SHIFT`], so that its spot is on one stretch alone.
const NEAR_CROSSING: f64 = 0.05;
/// In metres. A spot on a lane speaks for this much more than its cell, so that it still touches a shifted neighbour.
pub(super) const SHIFT: f64 = 0.12;

#[derive(Clone, Copy, Debug)]
pub(super) struct LaneCell {
    pub line: Line,
    pub offset: f64,
    /// The offsets of the cells before and after it. Where a closed lane starts again, the first is the greater.
    neighbours: [f64; 2],
}

impl LaneCell {
    /// Whether a character at `offset` is in it, and not on a stretch above or below.
    pub fn holds(&self, offset: f64) -> bool {
        let [before, after] = self.neighbours;
        if before <= after { (before..=after).contains(&offset) } else { offset >= before || offset <= after }
    }
}

pub(super) fn cut(lane: &Ribbon, size: f64) -> Result<Vec<LaneCell>, BakeError> {
    let step = |offset: f64, distance: f64| lane.ahead(offset, distance).unwrap_or_else(|end| end);
    let (mut cells, mut offset) = (Vec::<LaneCell>::new(), 0.0);
    while cells.last().is_none_or(|last| offset > last.offset) {
        if lane.passes(lane.point(offset), NEAR_CROSSING, LANE_HEIGHT).iter().any(|&it| !runs_alike(lane, [offset, it]))
        {
            offset = step(offset, SHIFT).max(offset);
        }
        if cells.len() == MAX_SPOTS {
            return Err(BakeError::TooLarge);
        }
        let neighbours = [-size, size].map(|distance| step(offset, distance));
        cells.push(LaneCell { line: Line::on(lane, offset), offset, neighbours });
        offset = neighbours[1];
    }
    Ok(cells)
}
