//! What a contact reports of the collider that it is on.

use glam::DVec3;

use super::Level;

impl Level {
    /// The index of the collider `leaf` in its body's.
    pub fn collider_of(&self, leaf: u32) -> usize {
        self.leaves[leaf as usize].collider
    }

    /// The velocity of `point` on the collider `leaf`, by its body's last move in a step of `seconds`.
    /// None for a prop or a body on a path, which its world knows.
    pub fn velocity_at(&self, leaf: u32, point: DVec3, seconds: f64) -> Option<DVec3> {
        let entry = &self.entries[self.leaves[leaf as usize].entry];
        let stepped = entry.last_move.map(|before| (entry.previous * before.inverse(), seconds));
        let velocity =
            entry.timed_move.or(stepped).map(|(change, seconds)| (change.transform_point3(point) - point) / seconds);
        (!entry.driven).then(|| velocity.filter(|velocity| velocity.is_finite()).unwrap_or_default())
    }

    /// What the collider's surface adds to that, as a conveyor or a turntable.
    pub fn conveyor_at(&self, leaf: u32, point: DVec3) -> DVec3 {
        let body = &self.entries[self.leaves[leaf as usize].entry].body;
        body.surface_velocity + body.surface_spin.cross(point - body.pose.translation)
    }
}
