//! The other characters, as a follower sees them: capsules that stand where they are.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::Context;
use foothold_sim::Aabb;
use foothold_sim::level::order::sort_by_number;
use foothold_sim::level::{Body, BodyId, BodyKind, Level, Shape};

/// One that moves faster than this, in m/s, and is farther than this, in metres, will be gone in time.
const PASSING: (f64, f64) = (1.0, 1.5);
/// The room left when passing or stopping by one, in metres.
const MARGIN: f64 = 0.15;

#[derive(Clone, Copy, Debug)]
pub(super) struct Other {
    pub feet: DVec3,
    /// How near the follower's feet should come to its own.
    pub clearance: f64,
    height: f64,
}

impl Other {
    /// Whether the follower would be too close with its feet `at`.
    pub fn crowds(&self, at: DVec3) -> bool {
        (at.y - self.feet.y).abs() < self.height && at.xz().distance(self.feet.xz()) < self.clearance
    }
}

/// Puts those in `region` that the follower would run into in `level`, and returns them, the nearest first.
pub(super) fn add_others(context: &Context, region: &Aabb, level: &mut Level) -> Vec<Other> {
    let (own, feet, mut others) = (context.character(), context.state.position(), Vec::new());
    let (frame, region) = (context.map.frame(), &context.map.frame().bounds_to_world(region));
    for (id, other) in context.live.world.characters() {
        let (capsule, at) = (other.capsule(), frame.to_local(other.state().position()));
        let is_solid = capsule.layers & own.capsule().mask != 0 && !own.exceptions().contains(&other.body);
        let is_passing = other.state().velocity().length() > PASSING.0 && at.distance(feet) > PASSING.1;
        if id != context.id
            && is_solid
            && !is_passing
            && other.stands_on() != Some(context.id)
            && other.bounds().intersects(region)
            && let Ok(shape) = Shape::capsule(other.current_radius(), other.current_height())
        {
            let body = Body::new(shape, DAffine3::from_translation(frame.to_local(other.bounds().center())));
            level.insert(
                BodyId(BodyId::RIM.0 - 1 - others.len() as u64),
                Body { layers: u32::MAX, kind: BodyKind::Character, ..body },
            );
            others.push(Other {
                feet: at,
                clearance: other.current_radius() + own.capsule().radius + MARGIN,
                height: other.current_height(),
            });
        }
    }
    sort_by_number(&mut others, |other| other.feet.distance(feet));
    others
}
