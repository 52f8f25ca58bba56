//! What the world does to a character: carrying, pushing, crushing, and getting it out of an overlap.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::{DVec3, Vec3Swizzles};

use super::contact::{Contact, Probe};
use super::planes::Planes;
use super::tolerances::OVERHEAD;
use super::{CapsuleShape, HEIGHT_SLACK, Mover};
use crate::level::{Motion, Owner};

/// How many pieces one squeeze may give up on. Past that the feet stay where they are.
const MAX_IGNORED: usize = 64;
/// How far crates and other characters may push it at once. Two like characters in one place need two radii.
const SOFT_PUSH_RADII: f64 = 3.0;
/// The search for a way out tries distances from the first to the last, in metres, each this many times the one before.
const ESCAPE_DISTANCES: (f64, f64, f64) = (0.05, 500.0, 1.3);
/// Never down: under a floor is free, and is out of the world.
const ESCAPE_WAYS: [DVec3; 9] = [
    DVec3::Y,
    DVec3::X,
    DVec3::NEG_X,
    DVec3::Z,
    DVec3::NEG_Z,
    DVec3::new(FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2),
    DVec3::new(FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2),
    DVec3::new(-FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2),
    DVec3::new(-FRAC_1_SQRT_2, 0.0, -FRAC_1_SQRT_2),
];

/// Floors push straight up, so that nobody drifts on one.
fn pushed_gain(shape: &CapsuleShape, normal: DVec3) -> DVec3 {
    if shape.is_walkable(normal) { DVec3::Y * normal.y } else { normal }
}

impl Contact {
    /// Crates and other characters give way; they never crush.
    fn is_soft(&self) -> bool {
        self.kind.is_rigid() || matches!(self.owner, Owner::Character(_))
    }
}

impl Mover<'_> {
    /// Lets this step's moving bodies act, and returns what the ground did. Its `conveyed` part is left to be walked.
    #[inline]
    pub fn ride(&mut self) -> Motion {
        if self.nearby.needs_room() || self.state.stuck { self.ride_among_movers() } else { Motion::default() }
    }

    fn ride_among_movers(&mut self) -> Motion {
        let from = self.state.feet;
        let was_stuck = std::mem::take(&mut self.state.stuck);
        let carry = self.obstacles.carry(self.shape, self.state, self.nearby.movers());

        let relative = self.nearby.movers().iter().map(|piece| piece.shift.distance_squared(carry.shift));
        let (count, _) = self.shape.strides(relative.fold(carry.shift.length_squared(), f64::max).sqrt());
        let share = 1.0 / f64::from(count);
        for left in (0..count).rev() {
            self.make_room(carry.shift * share, f64::from(left) * share, was_stuck);
        }
        self.nearby.unchecked = false;
        self.nearby.at_rest = false;

        let feet = self.state.feet;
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

    /// Moves by `carry`, then out of every solid. Where there is no way out, it gives up on one piece at a time.
    fn make_room(&mut self, carry: DVec3, lag: f64, was_stuck: bool) {
        let goal = self.state.feet + carry;
        for _ in 0..MAX_IGNORED {
            let mut planes = Planes::default();
            let feet = self.push_out(goal, Probe::Solids { lag }, &mut planes, pushed_gain);
            let moving = carry != DVec3::ZERO || planes.contacts.iter().any(|contact| contact.moving);
            let squeezed = was_stuck || self.state.stuck || moving && !self.state.placed;
            // A long way out of a squeeze is a way through something.
            let soft = planes.contacts.iter().any(Contact::is_soft);
            let most = self.shape.radius
                * if squeezed {
                    1.0
                } else if soft {
                    SOFT_PUSH_RADII
                } else {
                    f64::INFINITY
                };
            if let Some(feet) = feet.filter(|feet| feet.distance(goal) <= most) {
                return self.put(feet);
            }
            let Some(culprit) = self.first_to_give_way(&planes) else { return };
            if !culprit.is_soft() {
                if !squeezed && let Some(feet) = self.escape(goal, planes.contacts[0].normal, lag) {
                    return self.put(feet);
                }
                self.contacts.crushed |= squeezed && !was_stuck;
                self.state.stuck = true;
            }
            self.nearby.ignore(culprit.owner);
        }
    }

    /// Floors and fixed walls are the last to be given up, so that a squeeze forces nobody through them.
    fn first_to_give_way(&self, planes: &Planes) -> Option<Contact> {
        let rank = |contact: &Contact| {
            let pusher = contact.moving && !self.shape.is_walkable(contact.normal);
            (contact.depth > self.shape.radius, contact.normal.y < OVERHEAD * 3.0, pusher)
        };
        // The first contact is the deepest before any push. Among soft things it yields to that one, and passes it on.
        let latest_first = || planes.contacts.iter().rev();
        latest_first().find(|it| it.is_soft()).or_else(|| latest_first().max_by_key(|it| rank(it))).copied()
    }

    /// The nearest free place along `hint` or one of the fixed ways.
    fn escape(&mut self, from: DVec3, hint: DVec3, lag: f64) -> Option<DVec3> {
        let probe = Probe::Solids { lag };
        let hint = self.shape.flatten(hint).try_normalize().filter(|hint| hint.y >= 0.0);
        let ways = &ESCAPE_WAYS[..if self.shape.side_locked { 3 } else { ESCAPE_WAYS.len() }];
        let (mut distance, farthest, growth) = ESCAPE_DISTANCES;
        while distance < farthest {
            let mut nearest: Option<(f64, DVec3)> = None;
            for &way in ways.iter().chain(&hint) {
                let (mut blocked, mut free) = (distance / growth, distance);
                if self.deepest(from + way * free, probe).is_some() {
                    continue;
                }
                while free - blocked > HEIGHT_SLACK {
                    let middle = (blocked + free) * 0.5;
                    *(if self.deepest(from + way * middle, probe).is_some() { &mut blocked } else { &mut free }) =
                        middle;
                }
                nearest = nearest.filter(|nearest| nearest.0 <= free).or(Some((free, from + way * free)));
            }
            if let Some((_, feet)) = nearest {
                return Some(feet);
            }
            distance *= growth;
        }
        None
    }
}
