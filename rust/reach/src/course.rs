//! The line that a side-scrolling character keeps to: the side plane's, or a lane's. All of it is in a map's frame.

use glam::DVec3;

use foothold_sim::level::{Level, Ribbon};
use foothold_sim::{Character, Frame};

/// How far from a lane, in metres, a point may be and still be matched to the stretch that passes it.
const NEAR_LANE: f64 = 1.5;
/// A point this near, in metres, is on a stretch; and stretches this near that run alike are one over the other.
const ON_LANE: f64 = 1e-3;
const STACKED: f64 = 0.3;
/// How far above or below its curve, in metres, a lane's floors are looked for.
pub(super) const LANE_HEIGHT: f64 = 1000.0;

/// A straight, horizontal piece of a course.
#[derive(Clone, Copy, Debug)]
pub(super) struct Line {
    pub at: DVec3,
    pub forward: DVec3,
}

impl Line {
    pub fn along_x(z: f64) -> Self {
        Self { at: DVec3::Z * z, forward: DVec3::X }
    }

    pub fn on(lane: &Ribbon, offset: f64) -> Self {
        Self { at: lane.point(offset), forward: lane.direction(offset, 0.0).unwrap_or(DVec3::X) }
    }

    /// The piece that is nearest to `point`, of `lane` or else of the side plane at `z`. None with neither.
    pub fn near(lane: Option<Ribbon>, z: Option<f64>, point: DVec3) -> Option<Self> {
        lane.map(|lane| Self::on(&lane, lane.nearest(point))).or(z.map(Self::along_x))
    }

    /// `vector` without the part that leads off the line.
    pub fn flatten(&self, vector: DVec3) -> DVec3 {
        self.forward * vector.dot(self.forward) + DVec3::Y * vector.y
    }

    /// The nearest point that is over or under the line.
    pub fn project(&self, point: DVec3) -> DVec3 {
        (self.at + self.flatten(point - self.at)).with_y(point.y)
    }
}

/// The lane that `character` keeps to in `level`, if there is one.
#[inline]
pub(super) fn lane_of<'a>(level: &'a Level, character: &Character, frame: &Frame) -> Option<Ribbon<'a>> {
    let lane = level.ribbon(character.state().lane().filter(|_| character.is_on_lane())?, DVec3::Y)?;
    Some(Ribbon { pose: frame.pose_to_local(&lane.pose), ..lane })
}

/// Whether a lane runs along the same line at two offsets.
pub(super) fn runs_alike(lane: &Ribbon, offsets: [f64; 2]) -> bool {
    let [first, second] = offsets.map(|offset| Line::on(lane, offset).forward);
    first.dot(second) > 0.9
}

/// How many metres it is along `lane` from the offset `from` to beside `point`. Backward is negative.
pub(super) fn distance_along(lane: &Ribbon, from: f64, point: DVec3) -> f64 {
    let (own, miss) = (lane.follow(from, point), |offset: f64| lane.gap(offset, point).length());
    // The point may be on another stretch, which crosses this one or is round a bend from it.
    let passes =
        if miss(own) > ON_LANE { lane.passes(point, miss(own).min(NEAR_LANE), LANE_HEIGHT) } else { Vec::new() };
    let least = passes.iter().map(|&it| miss(it)).fold(miss(own), f64::min);
    let others = passes.into_iter().filter(|&it| miss(it) <= least + ON_LANE);
    let other = others.min_by(|a, b| (a - from).abs().total_cmp(&(b - from).abs()));
    lane.between(from, other.filter(|&other| miss(own) > STACKED || !runs_alike(lane, [own, other])).unwrap_or(own))
}
