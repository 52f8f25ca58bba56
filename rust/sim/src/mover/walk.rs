//! Moves along the ground: the horizontal distance is kept, and the ground gives the height.
//!
//! A stride has three stages:
//! 1. [`slide`](Mover::slide) finds where it ends. It slides along walls, and at each place that it tries,
//!    [`next_floor`](Mover::next_floor) steps up or sticks to the floor.
//! 2. [`meet_obstacles`](Mover::meet_obstacles) tries lesser strides if that one is blocked, and notes the walls.
//! 3. [`arrive`](Mover::arrive) stands there, or leaves the ground.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::{Contact, Probe};
use super::planes::Planes;
use super::stairs::Steps;
use super::support::{Candidate, Support};
use super::tolerances::{
    CLOSING_TRIES, HEIGHT_SLACK, MAX_COLLISION_ITERATIONS, MIN_STAIR, MIN_STEP, OVERHEAD, OVERLAP, SHORT_STRIDE,
    STRIDE_SLACK,
};
use super::{Ground, GroundKind, Mover, at_height};

/// Where a stride ends, and on what.
#[derive(Clone, Copy)]
struct Arrival {
    feet: DVec3,
    floor: Option<Support>,
}

impl Arrival {
    /// Rise per metre of its floor, along x and z.
    #[inline]
    fn slope(&self) -> DVec2 {
        self.floor.as_ref().map_or(DVec2::ZERO, |floor| floor.ground.gradient())
    }

    /// The height gained since `from` that the slope does not explain.
    #[inline]
    fn stair_from(&self, from: DVec3) -> f64 {
        self.feet.y - from.y - self.slope().dot((self.feet - from).xz())
    }
}

impl Mover<'_> {
    /// Walks by `way`, in x and z. What is left after the ground ends is flown horizontally.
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
        match self.slide(&air, way, Steps { up: height, down: 0.0 }, &mut planes) {
            Some(Arrival { feet, floor: Some(support) })
                if feet.y > from.y && self.ceiling_over_riders(feet.y - from.y).is_none() =>
            {
                self.state.stair_height += feet.y - from.y;
                self.contacts.walls.clear();
                self.stand(feet, support)
            }
            _ => false,
        }
    }

    /// Whether something solid would bear the feet, were the one-way surfaces gone.
    pub fn has_solid_floor(&mut self) -> bool {
        let feet = self.state.feet;
        self.cover(feet);
        let at_the_feet = |it: &Candidate| it.piece.one_way.is_none() && it.touching <= feet.y + HEIGHT_SLACK;
        (self.support(feet.xz(), feet.y - self.shape.radius, at_the_feet))
            .is_some_and(|support| support.height >= feet.y - self.shape.scaled(MIN_STEP))
    }

    /// Moves the feet onto `support`. Returns whether they could get there.
    #[inline]
    pub(super) fn stand(&mut self, feet: DVec3, support: Support) -> bool {
        let arrives = self.put(feet);
        if arrives {
            self.state.ground = Some(support.ground);
            self.contacts.floor = Some(support.body);
        }
        arrives
    }

    #[inline]
    pub(super) fn walk_stride(&mut self, ground: &Ground, way: DVec2) {
        let mut planes = Planes::default();
        let mut arrival = self.slide(ground, way, self.full_steps(), &mut planes);
        if arrival.is_none() || !planes.contacts.is_empty() {
            self.meet_obstacles(ground, way, &mut arrival, &mut planes);
        }
        if let Some(arrival) = &arrival {
            self.arrive(ground, way, arrival, !planes.contacts.is_empty());
        }
    }

    #[inline]
    fn full_steps(&self) -> Steps {
        Steps { up: self.shape.step, down: self.shape.step }
    }

    /// Makes the best of a stride by `way` that was turned aside or found no room, and notes the walls that did that.
    fn meet_obstacles(&mut self, ground: &Ground, way: DVec2, arrival: &mut Option<Arrival>, planes: &mut Planes) {
        let (from, steps) = (self.state.feet, self.full_steps());
        // With no room on the step below it can still walk off, a tight curve may take a shorter stride, and whatever
        // the floors round it are like, it can keep its height where there is room.
        for (way, steps) in [(way, Steps { down: 0.0, ..steps }), (way * SHORT_STRIDE, steps), (way, Steps::NO_FLOOR)] {
            if arrival.is_none() {
                *planes = Planes::default();
                *arrival = self.slide(ground, way, steps, planes);
            }
        }
        if self.contacts.pushed && !planes.contacts.is_empty() {
            *arrival = arrival.map(|first| self.close_in(ground, way, first));
        }
        // Going only forward is what keeps it from shaking between curved walls.
        let end = arrival.as_ref().map(|arrival| arrival.feet);
        let end = end.filter(|end| planes.contacts.is_empty() || (end - from).xz().dot(way) > 0.0);
        self.note_walls(planes, end.unwrap_or(from));
        if end.is_none() {
            *arrival = self.slide(ground, DVec2::ZERO, steps, &mut Planes::default());
        }
    }

    /// Aims a stride by `way` again from nearer. A curved wall is met as a flat one, so `best` is short of it by an
    /// amount that varies, and a floor that takes it back out would make that a shake.
    #[cold]
    fn close_in(&mut self, ground: &Ground, way: DVec2, mut best: Arrival) -> Arrival {
        let (from, mut aim) = (self.state.feet, way);
        for _ in 0..CLOSING_TRIES {
            let (made, mut planes) = ((best.feet - from).xz(), Planes::default());
            let nearer = aim.midpoint(if made.dot(way) > 0.0 { made } else { DVec2::ZERO });
            let next = self.slide(ground, nearer, self.full_steps(), &mut planes);
            let Some(next) = next.filter(|next| (next.feet - best.feet).xz().dot(way) > OVERLAP * way.length()) else {
                break;
            };
            (best, aim) = (next, if planes.contacts.is_empty() { aim } else { nearer });
        }
        best
    }

    #[inline]
    fn arrive(&mut self, left: &Ground, way: DVec2, arrival: &Arrival, was_deflected: bool) {
        let from = self.state.feet;
        if let Some(floor) = arrival.floor {
            if arrival.stair_from(from).abs() > HEIGHT_SLACK {
                return self.take_stair(left, way, arrival);
            }
            self.stand(arrival.feet, floor);
            return;
        }
        self.put(arrival.feet);
        self.state.ground = None;
        if self.state.stuck && self.is_pinned() {
            self.state.ground = Some(Ground::wedge(self.state.feet));
        } else if left.kind == GroundKind::Wedge || self.state.stuck {
            self.follow_wedge((arrival.feet - from).xz());
        } else if was_deflected || self.nearby.has_overlaps() {
            self.find_floor();
        }
    }

    /// Ends a stride by `way` on a floor that is higher or lower than its slope explains.
    #[cold]
    #[inline(never)]
    fn take_stair(&mut self, left: &Ground, way: DVec2, arrival: &Arrival) {
        let Some(floor) = arrival.floor else { return };
        let (from, axis) = (self.state.feet, arrival.feet.xz());
        let floor = self.kept_ledge(left, way, axis, floor.height).unwrap_or(floor);
        let feet = at_height(axis, floor.height);
        let stair = Arrival { feet, floor: Some(floor) }.stair_from(from);
        if stair.abs() > self.shape.scaled(MIN_STAIR) {
            if let Some(ceiling) = self.ceiling_over_riders(stair) {
                return self.stop_at(ceiling, feet - from);
            }
            self.state.stair_height += stair;
        }
        self.stand(feet, floor);
    }

    /// Stoops `tried`, and makes `contact` what blocks that, if the foot is already rolled over this ledge's edge.
    /// Backing off to where it can stand flush would bob it up and down.
    fn keep_stooping(&mut self, ground: &Ground, tried: &mut Arrival, contact: &mut Contact) {
        let Some((height, floor)) = tried.floor.as_mut().and_then(|floor| Some((floor.stooped?, floor))) else {
            return;
        };
        let (feet, edge) = (tried.feet.with_y(height), floor.ground.point);
        let lean = (feet + DVec3::Y * self.shape.radius - edge) / self.shape.radius;
        let is_stooping =
            self.state.feet.y < ground.height_at(edge.xz()).min(floor.height) - self.shape.scaled(MIN_STEP);
        if is_stooping
            && self.shape.is_walkable(lean)
            && let Some(lower) = self.deepest(feet, Probe::Surfaces)
        {
            (tried.feet, floor.ground.normal, *contact) = (feet, lean, lower);
        }
    }

    /// Goes by `way` over the floors that `steps` reach, sliding along walls. Nothing if there is no room.
    #[inline]
    fn slide(&mut self, ground: &Ground, way: DVec2, steps: Steps, planes: &mut Planes) -> Option<Arrival> {
        let from = self.state.feet;
        let goal = from + at_height(way, 0.0);
        let (mut place, mut highest) = (goal, f64::INFINITY);
        let mut farthest = None;
        for _ in 0..MAX_COLLISION_ITERATIONS {
            self.cover(place);
            let mut tried = Arrival { feet: place, floor: self.next_floor(ground, place.xz(), steps, highest) };
            tried.feet.y = tried.floor.as_ref().map_or(from.y, |floor| floor.height);
            let is_far = (tried.feet.y - from.y).abs() > self.shape.stride() && !self.is_short_way(tried.feet);
            if is_far && self.solid_between(from, tried.feet, |_| true).is_some() {
                // A capsule shorter than its step finds floors beyond a ceiling, or under its own.
                highest = tried.feet.y - OVERLAP;
                continue;
            }
            let is_near = |most: f64| place.distance(from) <= most;
            let Some(mut contact) = self.deepest(tried.feet, Probe::Surfaces) else {
                return farthest.is_none_or(is_near).then_some(tried);
            };
            if tried.floor.as_ref().is_some_and(|floor| floor.stooped.is_some()) {
                if let floor @ Some(Support { height, .. }) = self.stooped_to_fit(tried.floor, place.xz()) {
                    return farthest.is_none_or(is_near).then_some(Arrival { feet: place.with_y(height), floor });
                }
                self.keep_stooping(ground, &mut tried, &mut contact);
            }
            let (slope, stair, length) = (tried.slope(), tried.stair_from(from), way.length());
            let seam = self.shape.scaled(MIN_STEP);
            let sudden = contact.depth > length * (1.0 + slope.length()) + HEIGHT_SLACK;
            if stair > seam && (sudden || contact.normal.y < OVERHEAD) {
                // With no room on it, the step is a wall.
                highest = tried.feet.y - OVERLAP;
                continue;
            }
            // Walls only ever shorten a stride, unless they are passed from behind.
            let through = if sudden && contact.from_behind && stair.abs() <= seam { contact.depth * 2.0 } else { 0.0 };
            let most = *farthest.get_or_insert(length * STRIDE_SLACK + through + OVERLAP);
            let gain = at_height(contact.normal_against(way).xz() + slope * contact.normal.y, 0.0);
            place = planes.add(contact, self.shape.flatten(gain), tried.feet, goal)?;
            if place.distance(goal) > most + self.shape.radius {
                return None;
            }
        }
        None
    }
}
