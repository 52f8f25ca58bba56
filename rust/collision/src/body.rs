//! What a level is made of.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::Shape;

/// Names a body. The caller chooses the number; no result depends on it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BodyId(pub u64);

impl BodyId {
    /// No body in particular.
    pub const NONE: Self = Self(0);
    /// The invisible walls round the map, which casts do not see.
    pub const RIM: Self = Self(u64::MAX);
}

/// Names a character within its world. Characters step in this order, and saved states match them by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CharacterId(pub u64);

/// What moves a body, which decides how a character meets it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum BodyKind {
    /// Still, or moved by the game: nothing that a character does moves it.
    #[default]
    Kinematic,
    /// Simulated elsewhere, as a crate is, with this mass in kg. Characters push it and it never crushes them.
    Rigid { mass: f64 },
    /// The same, but simulated inside the step.
    Prop { mass: f64 },
    /// A character, of this simulation or of the engine.
    Character,
}

impl BodyKind {
    #[inline]
    pub fn is_rigid(self) -> bool {
        self.mass().is_some()
    }

    /// None unless it is a rigid body or a prop.
    #[inline]
    pub fn mass(self) -> Option<f64> {
        if let Self::Rigid { mass } | Self::Prop { mass } = self { Some(mass) } else { None }
    }

    /// Whether the engine moves it by physics of its own.
    #[inline]
    pub fn is_free(self) -> bool {
        matches!(self, Self::Rigid { .. } | Self::Character)
    }
}

/// How props slide and bounce on a body. Characters take no notice of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    /// Of two, the lower counts. A negative one is rough: the higher counts, by its size.
    pub friction: f32,
    /// Two are added. A negative one absorbs.
    pub bounce: f32,
}

impl Default for Material {
    fn default() -> Self {
        Self { friction: 1.0, bounce: 0.0 }
    }
}

impl Material {
    /// That of a contact with `other`.
    pub fn against(self, other: Self) -> Self {
        Self { friction: self.friction.min(other.friction).abs(), bounce: (self.bounce + other.bounce).clamp(0.0, 1.0) }
    }
}

/// Makes a collider solid only to feet that come down on it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct OneWay {
    /// How far under the surface, in metres, the feet may already be and still be caught.
    pub margin: f64,
    /// The arc of normals that count as facing up, centred on +Y.
    pub arc_degrees: f64,
}

impl Default for OneWay {
    fn default() -> Self {
        Self { margin: 0.01, arc_degrees: 180.0 }
    }
}

impl OneWay {
    /// Whether a face with this normal is one that feet can meet.
    pub fn faces_up(&self, normal: DVec3) -> bool {
        let in_arc = || normal.y >= libm::cos((self.arc_degrees * 0.5 + 0.05).to_radians());
        normal.y > super::MIN_UPWARD && (self.arc_degrees >= 180.0 || in_arc())
    }
}

/// A shape, placed on a body.
#[derive(Clone, Debug, PartialEq)]
pub struct Collider {
    pub shape: Shape,
    pub offset: DAffine3,
    pub one_way: Option<OneWay>,
}

impl From<Shape> for Collider {
    fn from(shape: Shape) -> Self {
        Self { shape, offset: DAffine3::IDENTITY, one_way: None }
    }
}

/// Colliders that move together. A pose may scale, shear and mirror; spheres and capsules take its mean scale.
#[derive(Clone, Debug)]
pub struct Body {
    pub pose: DAffine3,
    pub colliders: Vec<Collider>,
    /// A character meets the body if its mask shares a bit with these.
    pub layers: u32,
    /// What a conveyor adds to those who stand on it, in m/s.
    pub surface_velocity: DVec3,
    /// The same for a turntable that does not itself turn, in rad/s about the body's origin.
    pub surface_spin: DVec3,
    pub kind: BodyKind,
    pub material: Material,
}

impl Default for Body {
    fn default() -> Self {
        Self {
            pose: DAffine3::IDENTITY,
            colliders: Vec::new(),
            layers: 1,
            surface_velocity: DVec3::ZERO,
            surface_spin: DVec3::ZERO,
            kind: BodyKind::Kinematic,
            material: Material::default(),
        }
    }
}

impl Body {
    /// A body of one collider, on the first layer.
    pub fn new(collider: impl Into<Collider>, pose: DAffine3) -> Self {
        Self { pose, colliders: vec![collider.into()], ..Self::default() }
    }

    pub fn conveys(&self) -> bool {
        self.surface_velocity != DVec3::ZERO || self.surface_spin != DVec3::ZERO
    }
}

/// Whether `pose` can place a shape: it is finite and flattens nothing.
pub fn is_usable_pose(pose: &DAffine3) -> bool {
    pose.is_finite() && pose.matrix3.determinant().abs() > 1e-18
}
