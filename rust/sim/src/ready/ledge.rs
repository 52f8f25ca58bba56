//! Finds an edge to hang from. Lengths are in radii, so it works at any size.

use std::ops::Range;

use glam::DVec3;

use super::{PUSH, floor_between};
use crate::{Contact, MoveContext};

/// How far from the capsule's axis a top is felt for.
const ARM_LENGTHS: [f64; 3] = [1.2, 1.7, 2.3];
/// How far under the top its wall is felt for, which takes in a bevel or a sloping top.
const WALL_DEPTHS: [f64; 4] = [0.1, 0.4, 0.7, 1.0];
/// The upward parts of the normals of walls. A face that leans back more is a slope.
const WALL_NORMALS: Range<f64> = -0.8..0.3;
/// The hands need this much room over the edge and behind it, which a seam or a trim does not have.
const HAND_ROOM: [f64; 2] = [0.15, 0.7];
/// How far from the edge it tries to hang. A wall that leans needs more than the least.
const GAPS: [f64; 3] = [1.02, 1.3, 1.7];

pub struct Ledge {
    pub edge: DVec3,
    /// Horizontal, into the wall.
    pub inward: DVec3,
    pub wall: Contact,
    /// Where the feet are while it hangs.
    pub feet: DVec3,
}

impl Ledge {
    /// The one in the horizontal `direction` from `feet`, with its edge within `heights` of the top of the head.
    pub fn find(character: &MoveContext, feet: DVec3, direction: DVec3, heights: Range<f64>) -> Option<Self> {
        let (radius, height) = (character.current_radius(), character.current_height());
        let (low, high) = (feet.y + height + heights.start, feet.y + height + heights.end);
        let top_at = |point, margin: f64| floor_between(character, point, high + margin, low - margin);
        let top = ARM_LENGTHS.into_iter().find_map(|length| top_at(feet + direction * radius * length, radius))?;
        let ray = |y: f64, way: DVec3| character.cast_ray(feet.with_y(y), feet.with_y(y) + way);

        let hits = WALL_DEPTHS.into_iter().map(|depth| ray(top.point.y - radius * depth, direction * radius * 2.5));
        let wall = hits.map_while(|hit| hit).find(|hit| WALL_NORMALS.contains(&hit.normal.y))?;
        let inward = character.flatten(-wall.normal.with_y(0.0)).try_normalize()?;
        let distance = (wall.point - feet).dot(inward);
        let top = HAND_ROOM.into_iter().find_map(|inset| top_at(feet + inward * (distance + radius * inset), 0.0))?;
        let edge = (feet + inward * distance).with_y(top.point.y);

        let has_hand_room = |above: f64| {
            let hit = ray(edge.y + radius * above, inward * (distance + radius * HAND_ROOM[1]));
            hit.is_none_or(|hit| character.is_walkable(hit.normal))
        };
        if wall.character.is_some() || inward.dot(direction) < PUSH || !HAND_ROOM.into_iter().all(has_hand_room) {
            return None;
        }
        let places = GAPS.into_iter().map(|gap| edge - inward * radius * gap - DVec3::Y * height);
        let sag = radius * HAND_ROOM[0];
        let feet = places.into_iter().find(|&feet| character.fits(feet - DVec3::Y * sag, height + sag))?;
        Some(Self { edge, inward, wall, feet })
    }
}
