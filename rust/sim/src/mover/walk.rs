//! Moves along the ground: the horizontal distance is kept, and the ground gives the height.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::Probe;
use super::planes::Planes;
use super::support::{Candidate, Support};
use super::{Ground, GroundKind, HEIGHT_SLACK, MOST_PUSHES, Mover, OVERLAP, at_height};

/// A change of height that the slope does not explain is a stair if it is over this many metres.
const LEAST_STAIR: f64 = 0.03;
/// A contact whose normal points down by more than this is overhead.
pub(super) const OVERHEAD: f64 = -0.1;

/// How far, in metres, one stride may step.
#[derive(Clone, Copy)]
struct Steps {
    up: f64,
    down: f64,
}

impl Mover<'_> {
    /// Walks by `way`, in world x and z. What is left after the ground ends is flown level.
    #[inline]
    pub fn walk(&mut self, way: DVec2) {
        if way == DVec2::ZERO {
            return self.stand_still();
        }
        self.fly(at_height(way, 0.0));
    }

    fn stand_still(&mut self) {
        if let Some(ground) = self.footing.ground.filter(|_| !self.nearby.at_rest) {
            let before = *self.footing;
            self.walk_stride(&ground, DVec2::ZERO);
            self.nearby.at_rest = *self.footing == before && self.touches.walls.is_empty();
        }
    }

    /// From the air, steps by `way` onto a ledge at most `height` above the feet. Returns whether there was one.
    pub fn vault(&mut self, way: DVec2, height: f64) -> bool {
        let from = self.footing.feet;
        let air = Ground { point: from, normal: DVec3::Y, kind: GroundKind::Solid };
        let (way, mut planes) = (way.clamp_length_max(self.stance.stride()), Planes::default());
        match self.try_stride(&air, way, Steps { up: height, down: 0.0 }, &mut planes) {
            Some((feet, Some(support))) if feet.y > from.y => {
                self.footing.stair_height += feet.y - from.y;
                self.touches.walls.clear();
                self.stand(feet, support);
                true
            }
            _ => false,
        }
    }

    /// Whether something solid would bear the feet, were the one-way surfaces gone.
    pub fn has_solid_floor(&mut self) -> bool {
        let feet = self.footing.feet;
        self.cover(feet);
        let level_with_feet = |it: &Candidate| it.piece.one_way.is_none() && it.touching <= feet.y + HEIGHT_SLACK;
        (self.support(feet.xz(), feet.y - self.stance.radius, level_with_feet))
            .is_some_and(|support| support.height >= feet.y - super::LEAST_STEP)
    }

    #[inline]
    pub(super) fn stand(&mut self, feet: DVec3, support: Support) {
        self.put(feet);
        self.footing.ground = Some(support.ground);
        self.touches.floor = Some(support.body);
    }

    #[inline]
    pub(super) fn walk_stride(&mut self, ground: &Ground, way: DVec2) {
        let from = self.footing.feet;
        let steps = Steps { up: self.stance.step, down: self.stance.step };
        let mut planes = Planes::default();
        let mut arrival = self.try_stride(ground, way, steps, &mut planes);
        if arrival.is_none() {
            // There may be no room on the step below; then it can still walk off.
            planes = Planes::default();
            arrival = self.try_stride(ground, way, Steps { down: 0.0, ..steps }, &mut planes);
        }
        // Going only forward is what keeps it from shaking between curved walls.
        let arrival = arrival.filter(|(feet, _)| planes.contacts.is_empty() || (feet - from).xz().dot(way) > 0.0);
        self.note_walls(&planes, arrival.map_or(from, |(feet, _)| feet));
        let arrival = arrival.or_else(|| self.try_stride(ground, DVec2::ZERO, steps, &mut Planes::default()));
        match arrival {
            Some((feet, Some(support))) => {
                let stair = feet.y - from.y - support.ground.gradient().dot((feet - from).xz());
                if stair.abs() > LEAST_STAIR {
                    self.footing.stair_height += stair;
                }
                self.stand(feet, support);
            }
            Some((feet, None)) => {
                self.put(feet);
                self.footing.ground = None;
                if ground.kind == GroundKind::Wedge {
                    self.follow_wedge((feet - from).xz().length());
                }
            }
            None => {}
        }
    }

    /// Where the feet end up, and on what; nothing if there is no room.
    #[inline]
    fn try_stride(
        &mut self,
        ground: &Ground,
        way: DVec2,
        steps: Steps,
        planes: &mut Planes,
    ) -> Option<(DVec3, Option<Support>)> {
        let from = self.footing.feet;
        let goal = from + at_height(way, 0.0);
        let (mut place, mut highest) = (goal, f64::INFINITY);
        for _ in 0..MOST_PUSHES {
            self.cover(place);
            let support = self.floor_from(ground, place.xz(), steps, highest);
            let feet = place.with_y(support.map_or(from.y, |support| support.height));
            let Some(contact) = self.deepest(feet, Probe::Surfaces) else { return Some((feet, support)) };
            let slope = support.map_or(DVec2::ZERO, |support| support.ground.gradient());
            if contact.normal.y < OVERHEAD && feet.y - from.y > slope.dot((feet - from).xz()) + super::LEAST_STEP {
                // With no headroom on it, the step is a wall.
                highest = feet.y - OVERLAP;
                continue;
            }
            let gain = at_height(contact.normal.xz() + slope * contact.normal.y, 0.0);
            place = planes.add(contact, self.stance.flatten(gain), feet, goal)?;
            // A one-sided face that was entered from behind pushes by a radius. Anything more is a failure.
            if place.distance(goal) > self.stance.radius + self.stance.stride() {
                return None;
            }
        }
        None
    }

    /// The floor at `axis` for feet that come from `ground`, no higher than `highest`.
    #[inline]
    fn floor_from(&self, ground: &Ground, axis: DVec2, steps: Steps, highest: f64) -> Option<Support> {
        let from = self.footing.feet;
        let lowest = from.y - steps.down - self.stance.radius * 2.0;
        self.support(axis, lowest, |candidate| {
            let point = candidate.rest.point;
            let ahead = ground.height_at(point.xz());
            let (above, below) = (point.y - ahead.max(ground.point.y), ahead.min(ground.point.y) - point.y);
            let continues_slope = || {
                let most = from.xz().distance(axis) * self.stance.slope_tangent + HEIGHT_SLACK;
                candidate.rolls
                    && (candidate.touching - from.y).abs() <= most
                    && (!candidate.rest.on_edge || self.is_crest(candidate, axis))
            };
            let can_rise = match candidate.piece.one_way {
                Some(rule) => above <= rule.margin + OVERLAP || candidate.was_under(from, axis, 0.0),
                None => above <= steps.up || continues_slope(),
            };
            candidate.level <= highest && can_rise && (below <= steps.down + HEIGHT_SLACK || continues_slope())
        })
    }
}
