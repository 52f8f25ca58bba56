//! The shape of a rigid body.

use glam::{Mat3, Quat, Vec3};
use rapier3d::math::Pose;

use crate::mass::Moments;
use crate::{Convex, Inertia};

/// Convex parts of one density, placed about their centre of mass.
#[derive(Clone, Debug)]
pub struct Solid {
    pub(crate) parts: Vec<Part>,
    /// The centre of mass, in the space that the parts were given in.
    pub center: Vec3,
    /// In m³.
    pub volume: f32,
    /// The least and the greatest corner of the box round it.
    pub bounds: [Vec3; 2],
    /// The centre and the radius of a sphere within its thickest part.
    pub core: (Vec3, f32),
    /// The radius of the sphere round it.
    pub radius: f32,
    /// How far a turn of one radian can bring its surface forward: nothing, for a ball.
    pub turn_reach: f32,
    /// For 1 kg, about these axes.
    moments: Vec3,
    axes: Quat,
}

#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub convex: Convex,
    pub pose: Pose,
    pub radius: f32,
}

impl Solid {
    /// With no parts it is a point that meets nothing, and turns as a ball 1 m across does.
    pub fn new(parts: Vec<(Convex, Pose)>) -> Self {
        let whole = parts.iter().map(|(convex, pose)| convex.moments().placed(pose)).reduce(Moments::plus);
        let whole = whole.unwrap_or_else(|| Convex::round(Vec3::ZERO, 0.5).moments());
        let (moments, axes) = whole.principal();
        let mut solid = Self {
            parts: Vec::new(),
            center: whole.center(),
            volume: whole.volume as f32,
            bounds: if parts.is_empty() { [Vec3::ZERO; 2] } else { [Vec3::MAX, Vec3::MIN] },
            core: (Vec3::ZERO, 0.0),
            radius: 0.0,
            turn_reach: 0.0,
            // A needle would spin up about its length faster than any step can follow.
            moments: moments.max(Vec3::splat(moments.max_element() * 0.01)),
            axes,
        };
        for (convex, mut pose) in parts {
            pose.translation -= solid.center;
            let ([inner, outer], away) = (convex.radii(), pose.translation.length());
            let reach = |side: f32| Vec3::from(Vec3::AXES.map(|axis| convex.extent(&pose, axis * side))) * side;
            solid.bounds = [solid.bounds[0].min(reach(-1.0)), solid.bounds[1].max(reach(1.0))];
            solid.core = if inner > solid.core.1 { (pose.translation, inner) } else { solid.core };
            solid.radius = solid.radius.max(away + outer);
            solid.turn_reach = solid.turn_reach.max(away + (outer * outer - inner * inner).max(0.0).sqrt());
            solid.parts.push(Part { convex, pose, radius: outer });
        }
        solid
    }

    /// Whether its numbers can be worked with, as they cannot at an absurd size.
    pub fn is_sound(&self) -> bool {
        (self.center + self.moments + self.moments.recip()).is_finite() && self.axes.is_finite() && self.radius < 1e4
    }

    /// Its inertia when it has this `mass` and `rotation`, and is free to turn.
    pub fn inertia(&self, mass: f32, rotation: Quat) -> Inertia {
        Inertia { axes: rotation * self.axes, inverse: (self.moments * mass).recip() }
    }

    /// Its moment of inertia for 1 kg about a line along the unit vector `axis` through `pivot`, both in its own space.
    pub fn moment_about(&self, axis: Vec3, pivot: Vec3) -> f32 {
        let along = self.axes.inverse() * axis;
        self.moments.dot(along * along) + pivot.cross(axis).length_squared()
    }

    /// The least and the greatest corner of a box round it at this `rotation`.
    pub fn bounds_at(&self, rotation: Quat) -> [Vec3; 2] {
        let ([min, max], turn) = (self.bounds, Mat3::from_quat(rotation));
        let (middle, half) = (turn * ((min + max) * 0.5), turn.abs() * ((max - min) * 0.5));
        [(middle - half).max(Vec3::splat(-self.radius)), (middle + half).min(Vec3::splat(self.radius))]
    }
}
