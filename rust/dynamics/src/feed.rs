//! Hands finished contacts to Rapier, which only takes them from its own narrow phase.
//!
//! Each body's collider is a [`Tag`] that names it, and the [`Feed`] answers the narrow phase's question about two tags.

use std::sync::Arc;

use glam::Vec3;
use rapier3d::math::Pose;
use rapier3d::parry::bounding_volume::{Aabb, BoundingSphere};
use rapier3d::parry::query::details::NormalConstraints;
use rapier3d::parry::query::{
    self, ClosestPoints, ContactManifoldsWorkspace, NonlinearRigidMotion, PersistentQueryDispatcher, PointProjection,
    PointQuery, QueryDispatcher, Ray, RayCast, RayIntersection, ShapeCastHit, ShapeCastOptions, TrackedContact,
    Unsupported,
};
use rapier3d::parry::shape::{FeatureId, PackedFeatureId, Shape, ShapeType, TypedShape};
use rapier3d::prelude::{
    ContactData, ContactManifold, ContactManifoldData, ContactModificationContext, MassProperties, PhysicsHooks,
};

use crate::Contact;

/// A shape with nothing but a name and bounds.
#[derive(Clone)]
pub(crate) struct Tag {
    pub index: usize,
    pub bounds: Aabb,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Key {
    /// The two tags, the lower first.
    pub pair: [usize; 2],
    pub contact: usize,
}

#[derive(Clone)]
pub(crate) struct Feed(pub Arc<Shared>);

pub(crate) struct Shared {
    keys: Vec<Key>,
    pub contacts: Vec<Contact>,
    /// Each body's.
    positions: Vec<Vec3>,
    /// In seconds. Rapier keeps the impulses of one substep.
    substep: f32,
}

/// What the solver has left in a manifold.
pub(crate) struct Borne {
    contact: usize,
    impulses: [f32; 4],
    friction: Vec3,
    twist: f32,
}

impl Feed {
    pub fn new(mut keys: Vec<Key>, contacts: Vec<Contact>, positions: Vec<Vec3>, substep: f32) -> Self {
        keys.sort_unstable();
        Self(Arc::new(Shared { keys, contacts, positions, substep }))
    }
}

impl Borne {
    pub fn of(manifold: &ContactManifold) -> Self {
        let data = |index: usize| manifold.points.get(index).map(|point| point.data).unwrap_or_default();
        Self {
            contact: manifold.data.user_data as usize,
            impulses: [0, 1, 2, 3].map(|index| data(index).warmstart_impulse),
            friction: data(0).warmstart_tangent_world,
            twist: data(0).warmstart_twist_impulse,
        }
    }

    pub fn write(self, contacts: &mut [Contact], substep: f32) {
        let contact = &mut contacts[self.contact];
        (contact.friction_force, contact.twist_torque) = (self.friction / substep, self.twist / substep);
        contact
            .manifold
            .points
            .iter_mut()
            .zip(self.impulses)
            .for_each(|(point, impulse)| point.force = impulse / substep);
    }
}

impl PhysicsHooks for Feed {
    fn modify_solver_contacts(&self, context: &mut ContactModificationContext) {
        let contact = &self.0.contacts[*context.user_data as usize];
        (*context.friction, *context.restitution) = (contact.friction, contact.bounce);
        for solved in context.solver_contacts.iter_mut() {
            let index = solved.contact_id[0] & !rapier3d::geometry::NEW_CONTACT_BIT;
            let point = contact.manifold.points[index as usize];
            // Rapier pushes halfway across the gap from here, which has to come out on the body's own surface.
            let anchor = self.0.positions[contact.body] + point.at - contact.manifold.normal * (point.gap * 0.5);
            (solved.anchor1, solved.anchor2, solved.dist) = (anchor, anchor, point.gap);
        }
    }
}

impl PersistentQueryDispatcher<ContactManifoldData, ContactData> for Feed {
    /// Colliders are added in the order of their tags, and Rapier names the earlier of two first.
    fn contact_manifolds(
        &self,
        _: &Pose,
        first: &dyn Shape,
        second: &dyn Shape,
        _: f32,
        manifolds: &mut Vec<ContactManifold>,
        _: &mut Option<ContactManifoldsWorkspace>,
    ) -> Result<(), Unsupported> {
        let pair =
            [first.as_shape::<Tag>().ok_or(Unsupported)?.index, second.as_shape::<Tag>().ok_or(Unsupported)?.index];
        let keys = &self.0.keys[self.0.keys.partition_point(|key| key.pair < pair)..];
        let keys = &keys[..keys.iter().take_while(|key| key.pair == pair).count()];
        manifolds.reserve_exact(keys.len());
        for key in keys {
            let (contact, mut manifold) = (&self.0.contacts[key.contact], ContactManifold::new());
            (manifold.local_n1, manifold.local_n2) = (-contact.manifold.normal, contact.manifold.normal);
            manifold.data.user_data = key.contact as u32;
            // With no gap Rapier keeps every point. The hook above then gives each its own.
            manifold.points.extend(contact.manifold.points.iter().map(|point| TrackedContact {
                data: ContactData {
                    impulse: point.force * self.0.substep,
                    warmstart_impulse: point.force * self.0.substep,
                    warmstart_tangent_world: contact.friction_force * self.0.substep,
                    warmstart_twist_impulse: contact.twist_torque * self.0.substep,
                    ..ContactData::default()
                },
                ..TrackedContact::new(point.at, point.at, PackedFeatureId::UNKNOWN, PackedFeatureId::UNKNOWN, 0.0)
            }));
            manifolds.push(manifold);
        }
        Ok(())
    }

    fn contact_manifold_convex_convex(
        &self,
        _: &Pose,
        _: &dyn Shape,
        _: &dyn Shape,
        _: Option<&dyn NormalConstraints>,
        _: Option<&dyn NormalConstraints>,
        _: f32,
        _: &mut ContactManifold,
    ) -> Result<(), Unsupported> {
        Err(Unsupported)
    }
}

/// Implements the methods that a step without sensors or continuous collision detection never calls.
macro_rules! unused {
    ($(fn $name:ident($($argument:ty),*) -> $answer:ty = $value:expr;)*) => {$(
        fn $name(&self, $(_: $argument),*) -> $answer {
            $value
        }
    )*};
}

type Answer<T> = Result<T, Unsupported>;
type Moving = NonlinearRigidMotion;

impl QueryDispatcher for Feed {
    unused! {
        fn intersection_test(&Pose, &dyn Shape, &dyn Shape) -> Answer<bool> = Err(Unsupported);
        fn distance(&Pose, &dyn Shape, &dyn Shape) -> Answer<f32> = Err(Unsupported);
        fn contact(&Pose, &dyn Shape, &dyn Shape, f32) -> Answer<Option<query::Contact>> = Err(Unsupported);
        fn closest_points(&Pose, &dyn Shape, &dyn Shape, f32) -> Answer<ClosestPoints> = Err(Unsupported);
        fn cast_shapes(&Pose, Vec3, &dyn Shape, &dyn Shape, ShapeCastOptions) -> Answer<Option<ShapeCastHit>> = Ok(None);
        fn cast_shapes_nonlinear(&Moving, &dyn Shape, &Moving, &dyn Shape, f32, f32, bool)
            -> Answer<Option<ShapeCastHit>> = Ok(None);
    }
}

impl RayCast for Tag {
    unused! { fn cast_local_ray_and_get_normal(&Ray, f32, bool) -> Option<RayIntersection> = None; }
}

impl PointQuery for Tag {
    unused! {
        fn project_local_point(Vec3, bool) -> PointProjection = PointProjection::new(false, Vec3::ZERO);
        fn project_local_point_and_get_feature(Vec3) -> (PointProjection, FeatureId)
            = (PointProjection::new(false, Vec3::ZERO), FeatureId::Unknown);
    }
}

impl Shape for Tag {
    fn compute_local_aabb(&self) -> Aabb {
        self.bounds
    }

    fn compute_aabb(&self, _: &Pose) -> Aabb {
        self.bounds
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    unused! {
        fn compute_local_bounding_sphere() -> BoundingSphere = BoundingSphere::new(Vec3::ZERO, 1.0);
        fn scale_dyn(Vec3, u32) -> Option<Box<dyn Shape>> = None;
        fn mass_properties(f32) -> MassProperties = MassProperties::default();
        fn shape_type() -> ShapeType = ShapeType::Custom;
        fn ccd_thickness() -> f32 = 1.0;
        fn ccd_angular_thickness() -> f32 = 1.0;
    }
}
