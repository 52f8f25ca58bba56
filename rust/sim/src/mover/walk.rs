//! Moves along the ground: the horizontal distance is kept, and the ground gives the height.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::Probe;
use super::planes::Planes;
use super::support::{Candidate, Support};
use super::{
    Ground, GroundKind, HEIGHT_SLACK, MAX_COLLISION_ITERATIONS, MIN_STEP, Mover, OVERLAP, at_height, gradient,
};

/// A change of height that the slope does not explain is a stair if it is over this many metres.
const MIN_STAIR: f64 = 0.03;
/// Pushing out of a curved wall may lengthen a stride by this factor.
const STRIDE_SLACK: f64 = 1.05;
/// A contact whose normal points down by more than this is overhead.
pub(super) const OVERHEAD: f64 = -0.1;

/// How far, in metres, one stride may step.
#[derive(Clone, Copy)]
struct Steps {
    up: f64,
    down: f64,
}

impl Steps {
    /// Leaves no floor to find.
    const NO_FLOOR: Self = Self { up: 0.0, down: f64::NEG_INFINITY };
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
        if let Some(ground) = self.state.ground.filter(|_| !self.nearby.at_rest) {
            let before = *self.state;
            self.walk_stride(&ground, DVec2::ZERO);
            self.nearby.at_rest = *self.state == before && self.contacts.walls.is_empty();
        }
    }

    /// From the air, steps by `way` onto a ledge at most `height` above the feet. Returns whether there was one.
    pub fn vault(&mut self, way: DVec2, height: f64) -> bool {
        let from = self.state.feet;
        let air = Ground { point: from, normal: DVec3::Y, kind: GroundKind::Solid };
        let (way, mut planes) = (way.clamp_length_max(self.shape.stride()), Planes::default());
        match self.try_stride(&air, way, Steps { up: height, down: 0.0 }, &mut planes) {
            Some((feet, Some(support))) if feet.y > from.y => {
                self.state.stair_height += feet.y - from.y;
                self.contacts.walls.clear();
                self.stand(feet, support);
                true
            }
            _ => false,
        }
    }

    /// Whether something solid would bear the feet, were the one-way surfaces gone.
    pub fn has_solid_floor(&mut self) -> bool {
        let feet = self.state.feet;
        self.cover(feet);
        let level_with_feet = |it: &Candidate| it.piece.one_way.is_none() && it.touching <= feet.y + HEIGHT_SLACK;
        (self.support(feet.xz(), feet.y - self.shape.radius, level_with_feet))
            .is_some_and(|support| support.height >= feet.y - MIN_STEP)
    }

    #[inline]
    pub(super) fn stand(&mut self, feet: DVec3, support: Support) {
        self.put(feet);
        self.state.ground = Some(support.ground);
        self.contacts.floor = Some(support.body);
    }

    #[inline]
    pub(super) fn walk_stride(&mut self, ground: &Ground, way: DVec2) {
        let from = self.state.feet;
        let steps = Steps { up: self.shape.step, down: self.shape.step };
        let mut planes = Planes::default();
        let mut arrival = self.try_stride(ground, way, steps, &mut planes);
        // With no room on the step below it can still walk off, a tight curve may take a shorter stride, and whatever
        // the floors round it are like, it can go level where there is room.
        for (way, steps) in [(way, Steps { down: 0.0, ..steps }), (way * 0.25, steps), (way, Steps::NO_FLOOR)] {
            if arrival.is_none() {
                planes = Planes::default();
                arrival = self.try_stride(ground, way, steps, &mut planes);
            }
        }

        // Going only forward is what keeps it from shaking between curved walls.
        let arrival = arrival.filter(|(feet, _)| planes.contacts.is_empty() || (feet - from).xz().dot(way) > 0.0);
        self.note_walls(&planes, arrival.map_or(from, |(feet, _)| feet));
        let arrival = arrival.or_else(|| self.try_stride(ground, DVec2::ZERO, steps, &mut Planes::default()));
        match arrival {
            Some((feet, Some(support))) => {
                let stair = feet.y - from.y - support.ground.gradient().dot((feet - from).xz());
                if stair.abs() > MIN_STAIR {
                    self.state.stair_height += stair;
                }
                self.stand(feet, support);
            }
            Some((feet, None)) => {
                self.put(feet);
                self.state.ground = None;
                if ground.kind == GroundKind::Wedge {
                    self.follow_wedge((feet - from).xz().length());
                } else if !planes.contacts.is_empty() {
                    self.find_floor();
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
        let from = self.state.feet;
        let goal = from + at_height(way, 0.0);
        let (mut place, mut highest) = (goal, f64::INFINITY);
        let mut farthest = None;
        for _ in 0..MAX_COLLISION_ITERATIONS {
            self.cover(place);
            let support = self.floor_from(ground, place.xz(), steps, highest);
            let feet = place.with_y(support.map_or(from.y, |support| support.height));
            let contact = self.deepest(feet, Probe::Surfaces);
            let stooped = contact.and_then(|_| self.stooped_to_fit(support, place.xz()));
            let Some(contact) = contact.filter(|_| stooped.is_none()) else {
                let arrival = (stooped.map_or(feet, |stooped| feet.with_y(stooped.height)), stooped.or(support));
                return farthest.is_none_or(|most| place.distance(from) <= most).then_some(arrival);
            };
            let slope = support.map_or(DVec2::ZERO, |support| support.ground.gradient());
            let stair = feet.y - from.y - slope.dot((feet - from).xz());
            let length = way.length();
            let sudden = contact.depth > length * (1.0 + slope.length()) + HEIGHT_SLACK;
            if stair > MIN_STEP && (sudden || contact.normal.y < OVERHEAD) {
                // With no room on it, the step is a wall.
                highest = feet.y - OVERLAP;
                continue;
            }
            // Walls only ever shorten a stride, unless they are passed from behind.
            let through =
                if sudden && contact.from_behind && stair.abs() <= MIN_STEP { contact.depth * 2.0 } else { 0.0 };
            let most = *farthest.get_or_insert(length * STRIDE_SLACK + through + OVERLAP);
            let gain = at_height(contact.normal.xz() + slope * contact.normal.y, 0.0);
            place = planes.add(contact, self.shape.flatten(gain), feet, goal)?;
            if place.distance(goal) > most + self.shape.radius {
                return None;
            }
        }
        None
    }

    /// The floor at `axis` for feet that come from `ground`, no higher than `highest`.
    #[inline]
    fn floor_from(&self, ground: &Ground, axis: DVec2, steps: Steps, highest: f64) -> Option<Support> {
        let from = self.state.feet;
        let lowest = from.y - steps.down - self.shape.radius * 2.0;
        self.support(axis, lowest, |candidate| {
            let point = candidate.rest.point;
            let ahead = ground.height_at(point.xz());
            let above = point.y - ahead.max(ground.point.y);
            // A ledge holds the feet until they are past it, by when a slope below has fallen away further.
            let under_ledge = || {
                let back = gradient(candidate.rest.face).dot((ground.point - point).xz());
                if candidate.rolls && !candidate.rest.on_edge { point.y + back } else { point.y }
            };
            let can_drop = |floor: f64| ahead.min(ground.point.y) - floor <= steps.down + HEIGHT_SLACK;
            let continues_slope = || {
                let most = from.xz().distance(axis) * self.shape.slope_tangent + HEIGHT_SLACK;
                candidate.rolls
                    && (candidate.touching - from.y).abs() <= most
                    && (!candidate.rest.on_edge || self.is_crest(candidate, axis))
            };
            let can_rise = match candidate.piece.one_way {
                // One that sinks past the feet into the floor does not lift them by its margin on the way.
                Some(_) if candidate.piece.shift.y < 0.0 && ground.kind != GroundKind::OneWay => above <= OVERLAP,
                Some(rule) => above <= rule.margin + OVERLAP || candidate.was_under(from, axis, 0.0),
                None => above <= steps.up || continues_slope(),
            };
            candidate.level <= highest
                && can_rise
                && (can_drop(point.y) || continues_slope() || can_drop(under_ledge()))
        })
    }
}
