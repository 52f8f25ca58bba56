//! The zones that take a character higher than it can jump: springs, ladders and updrafts.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::link_driver::{Lift, Waypoint};
use crate::range::Range;
use crate::{Survey, abilities};
use foothold_sim::level::order::{rank_vectors, sort_by};
use foothold_sim::level::{Zone, ZoneKind};
use foothold_sim::ready::Climb;

/// Feet within this many metres of a ladder's top get on it from above, and have ridden an updraft to its end.
const NEAR_TOP: f64 = 0.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct LiftZone {
    /// At its lowest entrance, and to the top.
    waypoint: Waypoint,
    /// What a spring throws a character along at, in m/s.
    throw: DVec2,
    gravity: f64,
}

/// Those that stand still, in an order that does not depend on how the scene was loaded.
pub(super) fn find(survey: &Survey) -> Vec<LiftZone> {
    let zones = survey.level().zones.iter().filter(|(_, zone)| zone.carrier.is_none());
    let mut lifts: Vec<_> = zones.filter_map(|(_, zone)| LiftZone::new(survey, zone)).collect();
    sort_by(&mut lifts, |a, b| rank_vectors(a.waypoint.at, b.waypoint.at));
    lifts
}

impl LiftZone {
    fn new(survey: &Survey, zone: &Zone) -> Option<Self> {
        let (character, bounds, frame) = (&survey.character, zone.bounds(), zone.frame());
        let gravity = character.own_gravity(survey.world.rules().gravity);
        let (foot, mut throw) = (bounds.center().with_y(bounds.min.y), DVec2::ZERO);
        let line = survey.line_near(bounds.center());
        let (at, lift, height) = match zone.kind {
            ZoneKind::Spring { .. } => {
                let velocity = zone.launch_velocity(gravity)?;
                let velocity = line.map_or(velocity, |line| line.flatten(velocity));
                throw = velocity.xz();
                (bounds.center(), Lift::Spring, bounds.max.y + velocity.y.max(0.0).powi(2) / (2.0 * gravity))
            }
            ZoneKind::Ladder => {
                abilities::find::<Climb>(character)?;
                let own = zone.own_bounds();
                let front = frame.transform_point3(own.center().with_z(own.min.z + character.capsule().radius));
                let (at, up) = match line {
                    Some(_) => (foot, DVec2::NEG_Y),
                    None => (front.with_y(foot.y), -frame.matrix3.z_axis.xz().try_normalize()?),
                };
                // Its hands reach a ladder that starts overhead.
                let at = at - DVec3::Y * character.capsule().height * 0.75;
                // Past its top, since it steps off by itself where it can.
                (at, Lift::Ladder { up, from_top: false }, bounds.max.y + NEAR_TOP)
            }
            ZoneKind::Plain if frame.transform_vector3(zone.flow).y > 0.0 => {
                (foot, Lift::Rise, bounds.max.y - NEAR_TOP)
            }
            ZoneKind::Plain | ZoneKind::Water => return None,
        };
        let at = line.map_or(at, |line| line.project(at));
        let waypoint = Waypoint { at, lift, height };
        crate::Maneuver::WALK.then(waypoint)?.is_plausible().then_some(Self { waypoint, throw, gravity })
    }

    /// The waypoint for a character that comes from this height.
    pub fn entered_from(&self, height: f64) -> Waypoint {
        let (mut waypoint, top) = (self.waypoint, self.waypoint.height - NEAR_TOP);
        if let Lift::Ladder { from_top, .. } = &mut waypoint.lift {
            *from_top = (height - top).abs() <= NEAR_TOP;
            waypoint.at.y = (height - NEAR_TOP).min(top).max(waypoint.at.y);
        }
        waypoint
    }

    /// Where its own motion ends a fall to `height`, and how many seconds that takes.
    pub fn landing(&self, height: f64) -> (DVec3, f64) {
        let Waypoint { at, lift, height: top } = self.waypoint;
        let fall = |to: f64| (2.0 * (top - to).max(0.0) / self.gravity).sqrt();
        let seconds = if lift == Lift::Spring { fall(at.y) + fall(height) } else { 0.0 };
        ((at.xz() + self.throw * seconds).extend(height.min(top)).xzy(), seconds)
    }

    /// The farthest from its [`landing`](Self::landing) that a character could get at `height`; negative if it cannot
    /// get so high.
    pub fn farthest(&self, height: f64, range: &Range, speed: f64) -> f64 {
        range.at(height - self.waypoint.height) + self.landing(height).1 * speed
    }
}
