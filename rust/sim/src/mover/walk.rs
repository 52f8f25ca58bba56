//! Moves along the ground: the horizontal distance is kept, and the ground gives the height.
//!
//! A stride has three stages:
//! 1. [`advance`](Mover::advance) finds where it ends. It slides along walls, and at each place that it tries,
//!    [`next_floor`](Mover::next_floor) steps up or sticks to the floor.
//! 2. [`note_walls`](Mover::note_walls) records what blocked it.
//! 3. [`arrive`](Mover::arrive) stands there, or leaves the ground.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::{Contact, Probe};
use super::planes::Planes;
use super::stairs::Steps;
use super::support::{Candidate, Support};
use super::tolerances::{
    HEIGHT_SLACK, MAX_COLLISION_ITERATIONS, MIN_STAIR, MIN_STEP, OVERHEAD, OVERLAP, SHORT_STRIDE, STRIDE_SLACK,
};
use super::{Ground, GroundKind, Mover, at_height};

/// Where a stride ends, and on what.
#[derive(Clone, Copy)]
struct Arrival {
    feet: DVec3,
    floor: Option<Support>,
}

impl Arrival {
    /// Rise per metre of its floor, along world x and z.
    #[inline]
    fn slope(&self) -> DVec2 {
        self.floor.map_or(DVec2::ZERO, |floor| floor.ground.gradient())
    }

    /// The height gained since `from` that the slope does not explain.
    #[inline]
    fn stair_from(&self, from: DVec3) -> f64 {
        self.feet.y - from.y - self.slope().dot((self.feet - from).xz())
    }
}

impl Mover<'_> {
    /// Walks by `way`, in world x and z. What is left after the ground ends is flown horizontally.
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
            Some(Arrival { feet, floor: Some(support) }) if feet.y > from.y => {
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
        let arrival = self.advance(ground, way, &mut planes);
        self.note_walls(&planes, arrival.map_or(self.state.feet, |arrival| arrival.feet));
        let stay = || self.slide(ground, DVec2::ZERO, self.full_steps(), &mut Planes::default());
        if let Some(arrival) = arrival.or_else(stay) {
            self.arrive(ground, arrival, !planes.contacts.is_empty());
        }
    }

    #[inline]
    fn full_steps(&self) -> Steps {
        Steps { up: self.shape.step, down: self.shape.step }
    }

    /// Where a stride by `way` ends; nothing if it is blocked.
    #[inline]
    fn advance(&mut self, ground: &Ground, way: DVec2, planes: &mut Planes) -> Option<Arrival> {
        let (from, steps) = (self.state.feet, self.full_steps());
        let mut arrival = self.slide(ground, way, steps, planes);
        // With no room on the step below it can still walk off, a tight curve may take a shorter stride, and whatever
        // the floors round it are like, it can keep its height where there is room.
        for (way, steps) in [(way, Steps { down: 0.0, ..steps }), (way * SHORT_STRIDE, steps), (way, Steps::NO_FLOOR)] {
            if arrival.is_none() {
                *planes = Planes::default();
                arrival = self.slide(ground, way, steps, planes);
            }
        }
        // Going only forward is what keeps it from shaking between curved walls.
        arrival.filter(|arrival| planes.contacts.is_empty() || (arrival.feet - from).xz().dot(way) > 0.0)
    }

    #[inline]
    fn arrive(&mut self, left: &Ground, arrival: Arrival, was_deflected: bool) {
        let from = self.state.feet;
        if let Some(floor) = arrival.floor {
            let stair = arrival.stair_from(from);
            if stair.abs() > self.shape.scaled(MIN_STAIR) {
                self.state.stair_height += stair;
            }
            self.stand(arrival.feet, floor);
            return;
        }
        self.put(arrival.feet);
        self.state.ground = None;
        if self.state.stuck && self.is_pinned() {
            self.state.ground = Some(Ground::wedge(self.state.feet));
        } else if left.kind == GroundKind::Wedge || self.state.stuck {
            self.follow_wedge((arrival.feet - from).xz().length());
        } else if was_deflected {
            self.find_floor();
        }
    }

    /// `tried` stooped, and what blocks that, if the foot is already rolled over this ledge's edge. Backing off to where
    /// it can stand flush would bob it up and down.
    fn keep_stooping(&mut self, ground: &Ground, tried: Arrival) -> Option<(Arrival, Contact)> {
        let floor = tried.floor?;
        let feet = tried.feet.with_y(floor.stooped?);
        let normal = (feet + DVec3::Y * self.shape.radius - floor.ground.point) / self.shape.radius;
        let is_stooping = self.state.feet.y
            < ground.height_at(floor.ground.point.xz()).min(floor.height) - self.shape.scaled(MIN_STEP);
        let contact =
            (is_stooping && self.shape.is_walkable(normal)).then(|| self.deepest(feet, Probe::Surfaces))??;
        Some((Arrival { feet, floor: Some(Support { ground: Ground { normal, ..floor.ground }, ..floor }) }, contact))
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
            let floor = self.next_floor(ground, place.xz(), steps, highest);
            let tried = Arrival { feet: place.with_y(floor.map_or(from.y, |floor| floor.height)), floor };
            if floor.is_some() && !self.is_short_way(tried.feet) && !self.is_open_way(from, tried.feet) {
                // A capsule shorter than its step finds floors beyond a ceiling, or under its own.
                highest = tried.feet.y - OVERLAP;
                continue;
            }
            let contact = self.deepest(tried.feet, Probe::Surfaces).map(|contact| contact.squared_to(way));
            let stooped = contact.and_then(|_| self.stooped_to_fit(floor, place.xz()));
            let Some(contact) = contact.filter(|_| stooped.is_none()) else {
                let arrival =
                    stooped.map_or(tried, |floor| Arrival { feet: place.with_y(floor.height), floor: stooped });
                return farthest.is_none_or(|most| place.distance(from) <= most).then_some(arrival);
            };
            let (tried, contact) = self.keep_stooping(ground, tried).unwrap_or((tried, contact));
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
            let gain = at_height(contact.normal.xz() + slope * contact.normal.y, 0.0);
            place = planes.add(contact, self.shape.flatten(gain), tried.feet, goal)?;
            if place.distance(goal) > most + self.shape.radius {
                return None;
            }
        }
        None
    }
}
