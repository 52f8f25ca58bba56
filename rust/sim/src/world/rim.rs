//! The invisible walls round a map.

use glam::{DAffine3, DVec3};

use crate::Rules;
use crate::level::{Body, BodyId, Level, Shape};

/// Half-spaces have no top, so no jump clears them.
pub(super) fn build(level: &mut Level, rules: &Rules) {
    level.remove(BodyId::RIM);
    if rules.map_size == 0.0 {
        return;
    }
    let along = rules.map_pose.matrix3.x_axis.with_y(0.0).normalize_or(DVec3::X);
    let across = along.cross(DVec3::Y);
    let walls = [along, -along, across, -across].map(|inward| Shape::half_space(inward, rules.map_size * -0.5));
    let colliders = walls.into_iter().flatten().map(Into::into).collect();
    let pose = DAffine3::from_translation(rules.map_pose.translation);
    level.insert(BodyId::RIM, Body { pose, colliders, layers: u32::MAX, ..Body::default() });
}
