//! What a contact bore in the last step. The solver starts from it, without which a stack sags and creeps.

use glam::Vec3;

use crate::Contact;

/// Normals that agree to this cosine are one contact's in two steps.
const SAME_CONTACT: f32 = 0.95;
/// Directions, and places within a body's radius, are kept in this many parts.
const PARTS: f32 = 127.0;

/// The forces on one contact. It holds no handle and no index, so it can be saved: its fields are a stored format.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct WarmStart {
    /// Tells the other body from its neighbours. A mistake only makes the solver start from a worse guess.
    pub other: u16,
    pub normal: [i8; 3],
    /// Each point's place, and its force in newtons.
    pub points: [([i8; 3], f32); 4],
    pub friction: Vec3,
    pub twist: f32,
}

fn pack(vector: Vec3) -> [i8; 3] {
    (vector * PARTS).round().to_array().map(|part| part as i8)
}

fn unpack(parts: [i8; 3]) -> Vec3 {
    Vec3::from(parts.map(f32::from)) / PARTS
}

impl WarmStart {
    /// None if the solved `contact` bore nothing. `radius` is that of its first body.
    pub fn of(contact: &Contact, other: u16, radius: f32) -> Option<Self> {
        let (mut points, normal) = ([([0; 3], 0.0); 4], pack(contact.manifold.normal));
        for (kept, point) in points.iter_mut().zip(contact.manifold.points.iter().filter(|it| it.force > 0.0)) {
            *kept = (pack(point.at / radius), point.force);
        }
        // Adding zero drops the sign of a zero, on which processors differ.
        let (friction, twist) = (contact.friction_force + 0.0, contact.twist_torque + 0.0);
        Some(Self { other, normal, points, friction, twist }).filter(|it| points[0].1 > 0.0 && it.is_plausible())
    }

    pub fn is_plausible(&self) -> bool {
        let fits = |force: f32| force.abs() < 1e12;
        self.points.iter().all(|point| point.1 >= 0.0 && fits(point.1))
            && self.friction.to_array().into_iter().chain([self.twist]).all(fits)
    }

    pub fn suits(&self, contact: &Contact, other: u16) -> bool {
        self.other == other && unpack(self.normal).dot(contact.manifold.normal) > SAME_CONTACT
    }

    /// Gives each force to the nearest of the contact's points, so that none is lost when the points change.
    pub fn apply(&self, contact: &mut Contact, radius: f32) {
        (contact.friction_force, contact.twist_torque) = (self.friction, self.twist);
        for (place, force) in self.points.into_iter().filter(|point| point.1 > 0.0) {
            let (at, points) = (unpack(place) * radius, contact.manifold.points.iter_mut());
            let nearest = points.min_by(|a, b| a.at.distance_squared(at).total_cmp(&b.at.distance_squared(at)));
            nearest.into_iter().for_each(|point| point.force += force);
        }
    }
}
