//! What the world does to a character: carrying, pushing and crushing.

use glam::{DVec3, I64Vec3, Vec3Swizzles};

use super::contact::{Contact, Meets, Probe, is_hard};
use super::fly::sideways_gain;
use super::planes::Planes;
use super::tolerances::{
    BALANCED, HEIGHT_SLACK, MAX_PUSH_GAIN, MAX_SOFT_PUSH_GAIN, MAX_YIELDS, OVERLAP, PLACED_PUSH_RADII, PRESSING_DOWN,
    PRESSURE_UNIT, RECOVERY_SPEED,
};
use super::{CapsuleShape, GroundKind, Mover};
use crate::level::{Motion, Owner};

/// Floors push straight up, so that nobody drifts on one.
pub(super) fn pushed_gain(shape: &CapsuleShape, normal: DVec3) -> DVec3 {
    if shape.is_walkable(normal) { DVec3::Y * normal.y } else { normal }
}

/// Whether it is another character, from above. That one gives way alone, or the two would take turns for good.
fn rests_on_it(owner: Owner, normal: DVec3) -> bool {
    matches!(owner, Owner::Character(_)) && normal.y < PRESSING_DOWN
}

/// One stride's worth of this step's movement of the world.
#[derive(Clone, Copy)]
struct Substep {
    /// The share of the step that it covers, and the share that is still to come after it.
    share: f64,
    lag: f64,
    /// What the floor does in the whole step.
    carry: DVec3,
    /// How far it may be eased out of an overlap in the whole step.
    recovery: f64,
    placed: bool,
    was_stuck: bool,
}

/// How the soft pieces in the capsule press on it, in whole [`PRESSURE_UNIT`]s so that their order cannot matter.
#[derive(Default)]
struct Pressure {
    /// The sum of their pushes, and of the squares of their depths.
    push: I64Vec3,
    energy: u128,
    /// The most that one of them has moved in this step, in metres.
    fastest: f64,
}

impl Mover<'_> {
    /// Lets the moving bodies of a step of `seconds` act, and returns what the ground did. Its `conveyed` part is left
    /// to be walked. `floor_velocity` is what the last step carried it at.
    #[inline]
    pub fn ride(&mut self, floor_velocity: DVec3, seconds: f64) -> Motion {
        if self.nearby.needs_room() || self.state.stuck || self.state.anchor.is_some() {
            self.ride_among_movers(floor_velocity, seconds)
        } else {
            Motion::default()
        }
    }

    fn ride_among_movers(&mut self, floor_velocity: DVec3, seconds: f64) -> Motion {
        let from = self.state.feet;
        let mut carry = match self.is_sunk_in_ground() {
            true => Motion::default(),
            false => self.obstacles.carry(self.shape, self.state, self.nearby.movers()),
        };
        crate::rigid::slip(&mut carry, floor_velocity, self.shape, seconds);
        let (was_buried, placed) = (self.state.is_buried(), self.state.is_just_placed());
        let was_stuck = std::mem::take(&mut self.state.stuck);
        self.state.placed = false;
        let mut substep =
            Substep { share: 1.0, lag: 0.0, carry: carry.shift, recovery: RECOVERY_SPEED * seconds, placed, was_stuck };

        let is_trapped = was_buried && !self.escape(false);
        let relative = self.nearby.movers().iter().map(|piece| piece.shift.distance_squared(carry.shift));
        let (count, _) = self.shape.strides(relative.fold(carry.shift.length_squared(), f64::max).sqrt());
        substep.share = 1.0 / f64::from(count);
        let mut is_clear = true;
        for left in (0..count).rev() {
            substep.lag = f64::from(left) * substep.share;
            if !self.state.is_buried() && self.make_room(&substep) {
                continue;
            }
            if std::mem::take(&mut is_clear) && !was_stuck && self.is_engulfed(substep.lag + substep.share) {
                self.leave_solid(placed);
            }
            if !self.state.is_buried() {
                self.squeeze(&substep);
            }
        }
        self.contacts.crushed = self.state.stuck && !self.state.is_buried() && (is_trapped || !was_stuck && !placed);
        if !is_clear || self.nearby.iter().any(|piece| self.shape.outweighs(piece.kind)) {
            self.recover(&substep);
        }
        self.nearby.unchecked = self.nearby.has_overlaps();
        self.nearby.at_rest = false;

        let feet = self.state.feet;
        self.contacts.pushed = feet != from;
        if let Some(ground) = &mut self.state.ground {
            ground.point += feet - from;
        }
        if self.nearby.movers().iter().any(|piece| piece.one_way.is_some() && piece.shift != DVec3::ZERO) {
            self.lift_onto_one_way(|it| {
                let shift = it.piece.shift;
                shift != DVec3::ZERO && it.was_under(from + shift.with_y(0.0), feet.xz(), shift.y)
            });
        }
        carry
    }

    /// Whether what holds it up has come into it, as a lift does under a ceiling. That carries it nowhere.
    fn is_sunk_in_ground(&mut self) -> bool {
        self.state.ground.is_some_and(|ground| ground.kind == GroundKind::Wedge)
            && (self.deepest(self.state.feet, Probe::Solids { lag: 1.0, meets: Meets::Pushers }))
                .is_some_and(|contact| contact.normal.y > 0.0 && contact.depth > HEIGHT_SLACK)
    }

    fn has_floor(&self) -> bool {
        self.state.ground.is_some_and(|ground| ground.kind != GroundKind::Wedge)
    }

    /// Goes with the floor, then out of everything that pushes. Returns whether a short move did that.
    #[inline]
    fn make_room(&mut self, substep: &Substep) -> bool {
        self.yield_to(Meets::Pushers, substep, &mut Planes::default())
    }

    #[inline]
    fn yield_to(&mut self, meets: Meets, substep: &Substep, planes: &mut Planes) -> bool {
        let goal = self.state.feet + substep.carry * substep.share;
        let probe = Probe::Solids { lag: substep.lag, meets };
        match self.push_out(goal, probe, planes, pushed_gain) {
            Some(feet) if planes.contacts.is_empty() => self.put(feet),
            // It may not be clear where it starts, so even a short way is checked.
            Some(feet) => {
                let longest = self.longest_push(&planes.contacts, substep);
                // Something soft can be left a little at a time, but a hard piece would crush it.
                let will_do = |beside: &DVec3| !planes.contacts[0].is_hard || beside.distance(goal) <= longest;
                let feet = self.kept_on_floor(feet, goal, probe).filter(will_do).unwrap_or(feet);
                let yields = feet.distance(goal) <= longest
                    && self.fixed_solid_between(self.state.feet, feet).is_none()
                    && self.put(feet);
                if yields && !planes.contacts[0].is_hard {
                    self.contacts.soft_push += (feet - goal).xz();
                }
                yields
            }
            None => false,
        }
    }

    /// A place beside `goal`, if the push to `feet` lifts it off its floor and onto nothing. It would hop there.
    fn kept_on_floor(&mut self, feet: DVec3, goal: DVec3, probe: Probe) -> Option<DVec3> {
        let bears = || self.support(feet.xz(), feet.y - OVERLAP, |it| it.touching <= feet.y + HEIGHT_SLACK).is_some();
        if feet.y <= goal.y || !self.has_floor() || bears() {
            return None;
        }
        self.push_out(goal, probe, &mut Planes::default(), sideways_gain)
    }

    /// How far these contacts, of which the first is the deepest, may move it at once.
    fn longest_push(&self, contacts: &[Contact], substep: &Substep) -> f64 {
        let (first, radius) = (&contacts[0], self.shape.radius);
        if substep.placed {
            return if contacts.iter().all(|it| it.is_hard) { f64::INFINITY } else { radius * PLACED_PUSH_RADII };
        }
        if contacts.iter().any(|contact| rests_on_it(contact.owner, contact.normal)) {
            return 0.0;
        }
        let closing = first.shift.distance(substep.carry) * substep.share;
        let driven = match contacts.iter().all(|it| it.is_hard) && !substep.was_stuck {
            true => (first.depth.max(closing) * MAX_PUSH_GAIN).min(radius),
            false => closing * MAX_SOFT_PUSH_GAIN,
        };
        driven.max(substep.recovery * substep.share)
    }

    /// Gives way to hard pieces alone. Where there is no room for that, it lets one after another into the capsule.
    fn squeeze(&mut self, substep: &Substep) {
        for _ in 0..MAX_YIELDS {
            let mut planes = Planes::default();
            if self.yield_to(Meets::Hard, substep, &mut planes) {
                return;
            }
            let Some((culprit, depth)) = self.first_to_let_in(&planes, substep) else { return };
            self.state.stuck = true;
            self.nearby.overlaps.push((self.whole(culprit.owner), depth));
        }
    }

    /// The contact to give up on, and how deep it may come. A fixed piece comes no deeper than it is, so one that the
    /// capsule is clear of always holds.
    fn first_to_let_in(&self, planes: &Planes, substep: &Substep) -> Option<(Contact, f64)> {
        let allowed = |contact: &Contact| {
            let depth = self.depth_in(contact.owner, self.state.feet, substep.lag + substep.share);
            match contact.shift == DVec3::ZERO {
                true => depth.map(|depth| if substep.placed { f64::INFINITY } else { depth }),
                false => Some(f64::INFINITY),
            }
            .filter(|&allowed| allowed > self.nearby.allowed_depth(contact.owner))
        };
        // Its floor, and the walls that travel with it, are the last to go.
        let rank = |contact: &Contact| {
            let closes_in = contact.shift != substep.carry && !self.shape.is_walkable(contact.normal);
            (contact.depth > self.shape.radius, contact.normal.y < PRESSING_DOWN, closes_in)
        };
        (planes.contacts.iter().rev().filter_map(|it| Some((*it, allowed(it)?)))).max_by_key(|(it, _)| rank(it))
    }

    /// Eases it out of the overlaps that are left, as far as there is room.
    fn recover(&mut self, substep: &Substep) {
        let way_out = self.way_out_of_squeeze(substep);
        self.allow_overlaps();
        let from = self.state.feet;
        let feet = match way_out {
            Some(way) => self.eased_by(way, substep.recovery),
            None if self.state.stuck && self.is_pinned() => None,
            None => self.least_pressed(substep.recovery),
        };
        if feet.is_some_and(|feet| self.put(feet)) {
            self.contacts.soft_push += (self.state.feet - from).xz();
            self.allow_overlaps();
        }
        self.state.stuck |= self.nearby.iter().any(|piece| self.nearby.is_stuck_in(piece));
    }

    /// Where going by `way`, for no more than `most`, takes it among hard pieces.
    fn eased_by(&mut self, way: DVec3, most: f64) -> Option<DVec3> {
        let (from, way) = (self.state.feet, self.shape.flatten(way.clamp_length_max(most.min(self.shape.stride()))));
        let feet = self.push_out(from + way, Probe::now(Meets::Hard), &mut Planes::default(), sideways_gain)?;
        // A floor and a ceiling that close on each other can turn it right round.
        (feet.distance(from) <= way.length() * MAX_SOFT_PUSH_GAIN && (feet - from).dot(way) > 0.0).then_some(feet)
    }

    /// The move to a free place within a radius, if a squeeze has left one.
    fn way_out_of_squeeze(&mut self, substep: &Substep) -> Option<DVec3> {
        self.nearby.overlaps.clear();
        if !(substep.was_stuck && self.state.stuck) || self.state.is_buried() {
            return None;
        }
        let from = self.state.feet;
        let way = self.push_out(from, Probe::now(Meets::Hard), &mut Planes::default(), pushed_gain)? - from;
        // A crusher that has come down past its knees does not pick it up off the floor.
        (way.length() <= self.shape.radius && !(self.has_floor() && self.shape.is_walkable(way.normalize_or_zero())))
            .then_some(way)
    }

    /// A place nearby where characters and rigid bodies press it less. Yielding to each in turn would shake it between
    /// them; only ever lessening the pressure settles where they balance.
    fn least_pressed(&mut self, recovery: f64) -> Option<DVec3> {
        let here = self.pressure(self.state.feet);
        let push = here.push.as_dvec3() * PRESSURE_UNIT;
        let is_held_down = self.state.ground.is_some() && push.y < 0.0
            || self.has_floor() && !self.shape.is_walkable(push.normalize_or_zero());
        let way = if is_held_down { push.with_y(0.0) } else { push }.clamp_length_max(recovery.max(here.fastest));
        let places = [1.0, 0.5, 0.25].into_iter().filter(|share| way.length() * share > BALANCED).filter_map(|share| {
            let feet = self.eased_by(way * share, f64::INFINITY)?;
            Some((feet, self.pressure(feet).energy))
        });
        places.filter(|&(_, energy)| energy < here.energy).min_by_key(|&(_, energy)| energy).map(|(feet, _)| feet)
    }

    fn pressure(&mut self, feet: DVec3) -> Pressure {
        self.cover(feet);
        let (segment, mut pressure) = (self.shape.segment(feet), Pressure::default());
        for piece in self.nearby.iter().filter(|piece| !is_hard(piece)) {
            if let Some(gap) = self.overlap(piece, &segment, Probe::now(Meets::Pushers))
                && !rests_on_it(piece.owner, gap.normal)
            {
                let depth = (self.shape.radius - gap.distance).min(self.shape.height * 2.0) / PRESSURE_UNIT;
                pressure.push += (gap.normal * depth).as_i64vec3();
                pressure.energy += (depth * depth) as u128;
                pressure.fastest = pressure.fastest.max(piece.shift.length());
            }
        }
        pressure
    }
}
