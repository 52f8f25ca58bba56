//! One step of Rapier's solver.

use std::sync::Arc;

use glam::{Quat, Vec3};
use rapier3d::parry::bounding_volume::Aabb;
use rapier3d::prelude::{
    ActiveHooks, BroadPhaseBvh, CCDSolver, ColliderBuilder, ColliderSet, ImpulseJointSet, IntegrationParameters,
    IslandManager, LockedAxes, MassProperties, MultibodyJointSet, NarrowPhase, PhysicsPipeline, RigidBodyBuilder,
    RigidBodySet, SharedShape,
};

use crate::Manifold;
use crate::feed::{Feed, Key, Tag};

/// More of these make a tall stack, or a heavy body on a light one, stiffer.
const SUBSTEPS_A_SECOND: f32 = 240.0;
const MAX_SUBSTEPS: f32 = 16.0;

/// How a body resists turning.
#[derive(Clone, Copy, Debug, Default)]
pub struct Inertia {
    pub axes: Quat,
    /// One over its moment about each of those. With zero it cannot be turned about that axis.
    pub inverse: Vec3,
}

impl Inertia {
    /// It turns only about the unit vector `axis`.
    pub fn about(axis: Vec3, moment: f32) -> Self {
        Self { axes: Quat::from_rotation_arc(Vec3::Z, axis), inverse: Vec3::Z / moment }
    }

    /// The spin that an angular impulse gives.
    pub fn spin_from(&self, impulse: Vec3) -> Vec3 {
        self.axes * (self.axes.inverse() * impulse * self.inverse)
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Body {
    /// The point that it turns about, from one that all the bodies which touch each other share.
    pub position: Vec3,
    /// The same in the world. It only sorts out which bodies are near each other, so it need not be exact.
    pub place: Vec3,
    pub velocity: Vec3,
    pub spin: Vec3,
    pub mass: f32,
    pub inertia: Inertia,
    /// The axes that it cannot move along.
    pub locked: [bool; 3],
    pub force: Vec3,
    pub torque: Vec3,
    /// How far [`solve`] has moved and turned it.
    pub shift: Vec3,
    pub turn: Quat,
}

/// What a body is in contact with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Other {
    /// One with a higher index.
    Body(usize),
    /// What nothing moves. Its velocity is that at the body's position.
    Surface { velocity: Vec3, spin: Vec3 },
}

#[derive(Clone, Debug)]
pub struct Contact {
    pub body: usize,
    pub other: Other,
    /// From the body's position.
    pub manifold: Manifold,
    pub friction: f32,
    pub bounce: f32,
    pub(crate) friction_force: Vec3,
    pub(crate) twist_torque: f32,
}

impl Contact {
    pub fn new(body: usize, other: Other, manifold: Manifold, friction: f32, bounce: f32) -> Self {
        Self { body, other, manifold, friction, bounce, friction_force: Vec3::ZERO, twist_torque: 0.0 }
    }
}

/// Advances `bodies` by `seconds`, and leaves in `contacts` what each bore. The result depends on nothing else.
/// A body whose numbers overflow is left where it was, at rest.
pub fn solve(bodies: &mut [Body], contacts: &mut Vec<Contact>, seconds: f32) {
    let (mut set, mut colliders) =
        (RigidBodySet::with_capacity(bodies.len()), ColliderSet::with_capacity(bodies.len()));
    let handles: Vec<_> = bodies.iter().map(|body| set.insert(dynamic(body))).collect();

    // Rapier pairs colliders by their bounds. Each body's are drawn round its contacts, and the fixed level's round all.
    let (mut bounds, mut keys) = (vec![Aabb::new_invalid(); bodies.len()], Vec::with_capacity(contacts.len()));
    let (mut movers, fixed) = (Vec::new(), bodies.len());
    for (index, contact) in contacts.iter().enumerate() {
        let body = &bodies[contact.body];
        let place = body.place + contact.manifold.points[0].at;
        let other = match contact.other {
            Other::Body(other) => other,
            Other::Surface { velocity: Vec3::ZERO, spin: Vec3::ZERO } => fixed,
            Other::Surface { velocity, spin } => {
                let mover = RigidBodyBuilder::kinematic_velocity_based().linvel(velocity).angvel(spin);
                movers.push((set.insert(mover.translation(body.position).can_sleep(false)), Aabb::new(place, place)));
                fixed + movers.len()
            }
        };
        [contact.body, other].into_iter().filter(|&it| it < fixed).for_each(|it| bounds[it].take_point(place));
        keys.push(Key { pair: [contact.body, other], contact: index });
    }
    let collider = |index: usize, bounds: Aabb| {
        let builder = ColliderBuilder::new(SharedShape::new(Tag { index, bounds }));
        builder.active_hooks(ActiveHooks::MODIFY_SOLVER_CONTACTS)
    };
    for (index, bounds) in bounds.iter().enumerate().filter(|it| it.1.mins.x <= it.1.maxs.x) {
        colliders.insert_with_parent(collider(index, *bounds), handles[index], &mut set);
    }
    colliders.insert(collider(fixed, Aabb::new(Vec3::splat(-1e9), Vec3::splat(1e9))));
    for (index, (handle, bounds)) in movers.into_iter().enumerate() {
        colliders.insert_with_parent(collider(fixed + 1 + index, bounds), handle, &mut set);
    }

    let substeps = (seconds * SUBSTEPS_A_SECOND).round().clamp(2.0, MAX_SUBSTEPS);
    let positions = bodies.iter().map(|body| body.position).collect();
    let feed = Feed::new(keys, std::mem::take(contacts), positions, seconds / substeps);
    let mut narrow_phase = NarrowPhase::with_query_dispatcher(feed.clone());
    let parameters = IntegrationParameters {
        dt: seconds,
        num_solver_iterations: substeps as usize,
        // The manifolds already look as far ahead as their bodies move, and are already merged.
        max_ccd_substeps: 0,
        contact_clustering: false,
        contact_recycling: false,
        ..IntegrationParameters::default()
    };
    PhysicsPipeline::new().step(
        Vec3::ZERO,
        &parameters,
        &mut IslandManager::new(),
        &mut BroadPhaseBvh::new(),
        &mut narrow_phase,
        &mut set,
        &mut colliders,
        &mut ImpulseJointSet::new(),
        &mut MultibodyJointSet::new(),
        &mut CCDSolver::new(),
        &feed,
        &(),
    );

    for (body, handle) in bodies.iter_mut().zip(handles) {
        let solved = &set[handle];
        (body.shift, body.turn) = (solved.translation() - body.position, *solved.rotation());
        (body.velocity, body.spin) = (solved.linvel(), solved.angvel());
        if !((body.shift + body.velocity + body.spin).is_finite() && body.turn.is_normalized()) {
            (body.shift, body.turn, body.velocity, body.spin) = (Vec3::ZERO, Quat::IDENTITY, Vec3::ZERO, Vec3::ZERO);
        }
    }
    let manifolds = narrow_phase.contact_pairs().flat_map(|pair| &pair.manifolds);
    let borne: Vec<_> = manifolds.map(crate::feed::Borne::of).collect();
    drop(narrow_phase);
    *contacts = Arc::into_inner(feed.0).map(|shared| shared.contacts).unwrap_or_default();
    borne.into_iter().for_each(|borne| borne.write(contacts, seconds / substeps));
}

/// It is given no rotation, so that its own axes are the world's.
fn dynamic(body: &Body) -> rapier3d::prelude::RigidBody {
    let locks = [LockedAxes::TRANSLATION_LOCKED_X, LockedAxes::TRANSLATION_LOCKED_Y, LockedAxes::TRANSLATION_LOCKED_Z];
    let mass = MassProperties {
        local_com: Vec3::ZERO,
        inv_mass: body.mass.recip(),
        inv_principal_inertia: body.inertia.inverse,
        principal_inertia_local_frame: body.inertia.axes,
    };
    let mut built = RigidBodyBuilder::dynamic()
        .translation(body.position)
        .linvel(body.velocity)
        .angvel(body.spin)
        .additional_mass_properties(mass)
        .locked_axes(locks.into_iter().zip(body.locked).filter(|it| it.1).map(|it| it.0).collect())
        .can_sleep(false)
        .allow_fast_rotation(true)
        .gyroscopic_forces_enabled(false)
        .build();
    built.add_force(body.force, false);
    built.add_torque(body.torque, false);
    built
}
