//! Finds the surfaces round a vertical line that a character might stand on. The step has the last word.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::sandbox::Sandbox;
use super::zones;
use foothold_sim::level::{BodyId, Primitive, Rest, Segment};
use foothold_sim::{Aabb, CapsuleSettings, CharacterState, Plane};

/// The radius, in metres, of a sphere that stands in for a point.
const PLUMB: f64 = 1e-4;
/// A character is put down this many metres over a floor.
const CLEARANCE: f64 = 0.002;

#[derive(Clone, Copy, Debug)]
pub(super) struct Floor {
    pub point: DVec3,
    pub normal: DVec3,
    pub body: BodyId,
}

/// Where the vertical line `axis` meets the top of `primitive`.
pub(super) fn plumb(primitive: &Primitive, axis: DVec2) -> Option<Rest> {
    primitive.rest(axis, PLUMB, PLUMB, f64::NEG_INFINITY)
}

/// Errs toward yes.
pub(super) fn may_be_floor(capsule: &CapsuleSettings, normal: DVec3) -> bool {
    let normal = if capsule.plane == Plane::Side { normal.with_z(0.0).normalize_or_zero() } else { normal };
    normal.y >= libm::cos((capsule.max_slope_degrees + 0.5).to_radians())
}

/// How far a square of `half` reaches along world x and z. On the side plane it is as deep as the capsule.
pub(super) fn footprint(capsule: &CapsuleSettings, half: f64) -> DVec2 {
    DVec2::new(half, if capsule.plane == Plane::Side { capsule.radius * 0.9 } else { half })
}

/// The vertical box over a square, between two heights.
pub(super) fn column(center: DVec2, half: DVec2, [low, high]: [f64; 2]) -> Aabb {
    Aabb::new((center - half).extend(low).xzy(), (center + half).extend(high).xzy())
}

impl Sandbox {
    /// The point of each upward surface in `column` that is nearest to its middle, the nearest first. A swimmer
    /// has a floor where it floats.
    pub fn floors(&self, column: &Aabb) -> Vec<Floor> {
        let (capsule, axis) = (self.character.capsule(), column.center().xz());
        let reach = column.size().xz().length() * 0.5 + PLUMB;
        let mut floors = Vec::new();
        self.level.primitives_in(column, capsule.mask, |body, _, primitive| {
            let bears =
                |rest: &Rest| may_be_floor(capsule, rest.face) && column.grown(PLUMB).contains_point(rest.point);
            let beside = || primitive.rest(axis, reach, reach, f64::NEG_INFINITY).filter(bears);
            if let Some(rest) = plumb(primitive, axis).filter(bears).or_else(beside) {
                let point = if capsule.plane == Plane::Side { rest.point.with_z(axis.y) } else { rest.point };
                floors.push(Floor { point, normal: rest.face, body });
            }
        });
        let afloat = zones::floating_points(&self.level.zones, &self.character, column);
        floors.extend(afloat.into_iter().map(|point| Floor { point, normal: DVec3::Y, body: BodyId::NONE }));
        let rank = |floor: &Floor| [floor.point.xz().distance(axis), -floor.point.y, floor.point.x, floor.point.z];
        floors.sort_by(|a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
        floors
    }

    /// Whether `floor` lies so deep in something that no push would leave a character within `half` metres of it.
    pub fn buries(&self, floor: &Floor, half: f64) -> bool {
        let capsule = self.character.capsule();
        let (foot, mut buried) = (floor.point + DVec3::Y * (capsule.radius + capsule.step_height), false);
        self.level.primitives_in(&Aabb::around([foot]), capsule.mask, |_, one_way, primitive| {
            let is_deep =
                || primitive.distance_to(&Segment::point(foot), PLUMB).is_some_and(|gap| gap.distance < -half * 1.5);
            buried |= one_way.is_none() && is_deep();
        });
        buried
    }

    /// The character at rest on `floor`, or where the walls round it have pushed it.
    pub fn stand_on(&mut self, floor: &Floor) -> Option<CharacterState> {
        let capsule = *self.character.capsule();
        let lift = capsule.radius * (1.0 / floor.normal.y.max(0.3) - 1.0) + CLEARANCE;
        let state = self.put_down(floor.point + DVec3::Y * lift, 0.0)?;
        ((state.position().y - floor.point.y).abs() <= capsule.step_height + capsule.radius + lift).then_some(state)
    }
}
