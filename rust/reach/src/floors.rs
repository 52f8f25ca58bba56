//! Finds the surfaces round a vertical line that a character might stand on. The step has the last word.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::course::Line;
use super::sandbox::Sandbox;
use super::zones;
use foothold_sim::level::order::sort_by;
use foothold_sim::level::{BodyId, Primitive, Rest, Segment};
use foothold_sim::{Aabb, CapsuleSettings, Character, CharacterState, Plane};

/// The radius, in metres, of a sphere that stands in for a point.
const PLUMB: f64 = 1e-4;
/// How far beside its line, in radii, a floor may be and still bear a side-scrolling character.
const DEPTH_RADII: f64 = 0.9;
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
pub(super) fn may_be_floor(capsule: &CapsuleSettings, line: Option<Line>, normal: DVec3) -> bool {
    let normal = line.map_or(normal, |line| line.flatten(normal).normalize_or_zero());
    normal.y >= libm::cos((capsule.max_slope_degrees + 0.5).to_radians())
}

/// How far a square of `half` reaches along x and z. On the side plane or a lane it is as deep as the capsule.
pub(super) fn footprint(character: &Character, half: f64) -> DVec2 {
    let depth = character.capsule().radius * DEPTH_RADII;
    match character.capsule().plane {
        Plane::Side if character.is_on_lane() => DVec2::splat(half.max(depth)),
        Plane::Side => DVec2::new(half, depth),
        Plane::Free => DVec2::splat(half),
    }
}

/// The vertical box over a square, between two heights.
pub(super) fn column(center: DVec2, half: DVec2, [low, high]: [f64; 2]) -> Aabb {
    Aabb::new((center - half).extend(low).xzy(), (center + half).extend(high).xzy())
}

impl Sandbox {
    /// The point of each upward surface in `column` that is nearest to its middle, the nearest first. A swimmer
    /// has a floor where it floats. With a `line`, each is moved onto that.
    pub fn floors(&self, column: &Aabb, line: Option<Line>) -> Vec<Floor> {
        let (capsule, axis) = (self.character.capsule(), column.center().xz());
        let reach = column.size().xz().length() * 0.5 + PLUMB;
        let mut floors = Vec::new();
        self.level.primitives_in(column, capsule.mask, |body, _, primitive| {
            let on_line = |rest: &Rest| line.map_or(rest.point, |line| line.project(rest.point));
            let bears = |rest: &Rest| {
                may_be_floor(capsule, line, rest.face)
                    && column.grown(PLUMB).contains_point(rest.point)
                    && on_line(rest).distance(rest.point) <= capsule.radius * DEPTH_RADII + PLUMB
            };
            let beside = || primitive.rest(axis, reach, reach, f64::NEG_INFINITY).filter(bears);
            if let Some(rest) = plumb(primitive, axis).filter(bears).or_else(beside) {
                floors.push(Floor { point: on_line(&rest), normal: rest.face, body });
            }
        });
        let afloat = zones::floating_points(&self.level.zones, &self.character, column);
        floors.extend(afloat.into_iter().map(|point| Floor { point, normal: DVec3::Y, body: BodyId::NONE }));
        let rank = |floor: &Floor| [floor.point.xz().distance(axis), -floor.point.y, floor.point.x, floor.point.z];
        sort_by(&mut floors, |a, b| rank(a).partial_cmp(&rank(b)).unwrap_or(std::cmp::Ordering::Equal));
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
