//! One prop: its settings, its state, and what a game may ask of it between steps.

use std::sync::Arc;

use foothold_dynamics::{Inertia, Solid, WarmStart};
use glam::{DAffine3, DVec3, Quat, Vec3};

use super::hold::Hold;
use super::{PropId, PropSettings, shape};
use crate::level::{BodyId, Collider, Material, is_usable_pose};
use crate::{Aabb, BadValue, BadVector, Limited, MAX_DISTANCE, MAX_SPEED, Plane, check_vector};

/// The fastest spin, in rad/s.
pub(super) const MAX_SPIN: f32 = 200.0;
/// The largest impulse in N·s, which gives the greatest mass the greatest speed.
const MAX_IMPULSE: f64 = 1e9;
/// The most contacts of one body that are remembered.
pub(crate) const MAX_WARM_STARTS: usize = 32;
/// What is within this many metres of a prop's bounds is near it.
const NEAR: f64 = 0.03;

/// All of a prop that a step changes.
#[derive(Clone, Debug, PartialEq)]
pub struct SavedProp {
    pub id: PropId,
    /// Of its origin.
    pub position: DVec3,
    pub rotation: Quat,
    /// Of its centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    /// An angular impulse, which waits for the next step because its shapes may not be known before.
    pub(crate) kick: Vec3,
    /// How many seconds it has been nearly still.
    pub(crate) rested: f32,
    /// While it sleeps, a digest of what is round it. It wakes when that changes.
    pub(crate) sleep: Option<u32>,
    pub(crate) hold: Option<Hold>,
    pub(crate) warm_starts: Vec<WarmStart>,
}

impl SavedProp {
    /// Whether steps could have made it.
    pub fn is_plausible(&self) -> bool {
        let fits = |vector: Vec3, most: f64| check_vector("", vector.as_dvec3(), most).is_ok();
        check_vector("", self.position, MAX_DISTANCE).is_ok()
            && self.rotation.is_normalized()
            && fits(self.velocity, MAX_SPEED * 2.0)
            && fits(self.spin, f64::from(MAX_SPIN) * 2.0)
            && fits(self.kick, MAX_IMPULSE * 2.0)
            && self.rested.is_finite()
            && self.hold.is_none_or(|hold| hold.is_plausible())
            && self.warm_starts.iter().all(WarmStart::is_plausible)
    }
}

/// A rigid body that is simulated inside the step.
#[derive(Clone, Debug)]
pub struct Prop {
    /// It is not stepped, and still blocks others.
    pub is_paused: bool,
    pub(super) state: SavedProp,
    pub(super) settings: PropSettings,
    scale: DVec3,
    pub(super) body: BodyId,
    /// None until its body is in the level.
    pub(super) form: Option<Form>,
    /// All that it may touch in the coming step.
    pub(super) region: Aabb,
    /// Its key in the tree of props, and its box there.
    pub(super) leaf: Option<(usize, Aabb)>,
    /// The bodies round it as it sleeps.
    pub(super) supports: Vec<BodyId>,
    /// The last search for islands that found it.
    pub(super) pass: u64,
}

/// What it takes from its body.
#[derive(Clone, Debug)]
pub(super) struct Form {
    pub solid: Arc<Solid>,
    /// What the solid was built from.
    pub source: (Vec<Collider>, DVec3),
    pub layers: u32,
    pub material: Material,
}

impl Default for Prop {
    fn default() -> Self {
        Self {
            is_paused: false,
            state: crate::format::Blank::blank(),
            settings: PropSettings::default(),
            scale: DVec3::ONE,
            body: BodyId::NONE,
            form: None,
            region: Aabb::EMPTY,
            leaf: None,
            supports: Vec::new(),
            pass: 0,
        }
    }
}

impl Prop {
    /// A default prop at `pose`.
    pub fn at(pose: DAffine3) -> Result<Self, BadVector> {
        let mut prop = Self::default();
        prop.set_pose(pose).map(|()| prop)
    }

    pub fn body(&self) -> BodyId {
        self.body
    }

    #[inline]
    pub fn settings(&self) -> &PropSettings {
        &self.settings
    }

    /// Takes `settings`, with any bad number clamped or left as it was.
    pub fn set_settings(&mut self, mut settings: PropSettings) -> Result<(), BadValue> {
        let checked = settings.limit(&self.settings);
        settings.hinge_axis = if settings.hinge_axis.is_finite() { settings } else { self.settings }.hinge_axis;
        self.settings = settings;
        checked
    }

    #[inline]
    pub fn state(&self) -> &SavedProp {
        &self.state
    }

    #[inline]
    pub fn pose(&self) -> DAffine3 {
        DAffine3::from_scale_rotation_translation(self.scale, self.state.rotation.as_dquat(), self.state.position)
    }

    /// Puts it somewhere, keeping its velocity. The scale is not saved, and any shear is lost.
    pub fn set_pose(&mut self, pose: DAffine3) -> Result<(), BadVector> {
        let scale = DVec3::from([0, 1, 2].map(|axis| pose.matrix3.col(axis).length()));
        let scale = check_vector("scale", if is_usable_pose(&pose) { scale } else { DVec3::NAN }, 1e4)?;
        self.set_position(pose.translation)?;
        let scale = scale.with_x(scale.x.copysign(pose.matrix3.determinant()));
        self.state.rotation = shape::rotation_of(&pose.matrix3, scale);
        // A host's single precision must not wear the scale away.
        self.scale = if (scale / self.scale).abs_diff_eq(DVec3::ONE, 1e-4) { self.scale } else { scale };
        Ok(())
    }

    pub fn set_position(&mut self, position: DVec3) -> Result<(), BadVector> {
        self.state.position = check_vector("position", position, MAX_DISTANCE)?;
        self.state.warm_starts.clear();
        self.wake();
        Ok(())
    }

    /// Of its centre of mass, in m/s.
    pub fn velocity(&self) -> DVec3 {
        self.state.velocity.as_dvec3()
    }

    pub fn set_velocity(&mut self, velocity: DVec3) -> Result<(), BadVector> {
        let velocity = check_vector("linear_velocity", velocity, MAX_SPEED)?.as_vec3();
        if std::mem::replace(&mut self.state.velocity, velocity) != velocity {
            self.wake();
        }
        Ok(())
    }

    /// In rad/s.
    pub fn spin(&self) -> DVec3 {
        self.state.spin.as_dvec3()
    }

    pub fn set_spin(&mut self, spin: DVec3) -> Result<(), BadVector> {
        let spin = check_vector("angular_velocity", spin, MAX_SPIN.into())?.as_vec3();
        if std::mem::replace(&mut self.state.spin, spin) != spin {
            self.wake();
        }
        Ok(())
    }

    /// Strikes it with `impulse` N·s, at `offset` from its centre of mass or, if it has one, from its hinge.
    pub fn apply_impulse(&mut self, impulse: DVec3, offset: DVec3) -> Result<(), BadVector> {
        let turning = check_vector("offset", offset, 1e4)?.cross(check_vector("impulse", impulse, MAX_IMPULSE)?);
        let velocity = self.allowed(self.velocity() + impulse / self.settings.mass);
        self.state.velocity = velocity.clamp_length_max(MAX_SPEED).as_vec3();
        self.state.kick = (self.state.kick.as_dvec3() + turning).clamp_length_max(MAX_IMPULSE).as_vec3();
        if impulse != DVec3::ZERO {
            self.wake();
        }
        Ok(())
    }

    /// The velocity of its material at `point`.
    pub fn velocity_at(&self, point: DVec3) -> DVec3 {
        self.velocity() + self.spin().cross(point - self.pivot())
    }

    #[inline]
    pub fn is_asleep(&self) -> bool {
        self.state.sleep.is_some()
    }

    pub(super) fn wake(&mut self) {
        (self.state.sleep, self.state.rested) = (None, 0.0);
    }

    pub(super) fn scale(&self) -> DVec3 {
        self.scale
    }

    /// Its centre of mass.
    pub(super) fn center(&self) -> DVec3 {
        let center = self.form.as_ref().map_or(Vec3::ZERO, |form| form.solid.center);
        self.state.position + (self.state.rotation * center).as_dvec3()
    }

    /// The point that it turns about.
    pub(super) fn pivot(&self) -> DVec3 {
        if self.hinge().is_some() { self.state.position } else { self.center() }
    }

    /// Its hinge's axis in the world.
    pub(super) fn hinge(&self) -> Option<Vec3> {
        let axis = Some(self.settings.hinge_axis).filter(|&axis| axis != DVec3::ZERO)?;
        Some(self.state.rotation * axis.try_normalize()?.as_vec3())
    }

    /// The axes that it cannot move along.
    pub(super) fn locked(&self) -> [bool; 3] {
        let is_hinged = self.hinge().is_some();
        [is_hinged, is_hinged, is_hinged || self.settings.plane == Plane::Side]
    }

    /// `velocity`, without what its hinge or its plane forbids.
    pub(super) fn allowed(&self, velocity: DVec3) -> DVec3 {
        DVec3::select(self.locked().into(), DVec3::ZERO, velocity)
    }

    /// Its inertia at this `mass`, and its spin without what it may not do.
    pub(super) fn turning(&self, solid: &Solid, mass: f32) -> (Inertia, Vec3) {
        let (SavedProp { rotation, spin, .. }, hinge) = (&self.state, self.hinge());
        match hinge.or((self.settings.plane == Plane::Side).then_some(Vec3::Z)) {
            _ if self.settings.lock_rotation => (Inertia::default(), Vec3::ZERO),
            Some(axis) => {
                let moment = solid.moment_about(rotation.inverse() * axis, hinge.map_or(Vec3::ZERO, |_| solid.center));
                (Inertia::about(axis, moment * mass), axis * axis.dot(*spin))
            }
            None => (solid.inertia(mass, *rotation), *spin),
        }
    }

    /// How far its centre goes in `seconds`, and how much farther its turning may bring its surface.
    pub(super) fn travel(&self, solid: &Solid, seconds: f64) -> (DVec3, f64) {
        let turn = f64::from(self.state.spin.length() * solid.turn_reach) * seconds;
        (self.velocity_at(self.center()) * seconds, turn.min(solid.turn_reach.into()))
    }

    /// All that it may touch in `seconds`.
    pub fn reach(&self, seconds: f64) -> Aabb {
        let center = self.center();
        let Some(Form { solid, .. }) = &self.form else { return Aabb::new(center, center).grown(1.0) };
        let ([min, max], (shift, turn)) = (solid.bounds_at(self.state.rotation), self.travel(solid, seconds));
        Aabb::new(center + min.as_dvec3(), center + max.as_dvec3()).grown(NEAR + turn).swept(shift)
    }
}
