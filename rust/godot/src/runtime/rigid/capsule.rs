//! The capsule that areas, rays and rigid bodies meet, and its wireframe under Visible Collision Shapes.

use foothold_sim::Character;
use godot::classes::{ArrayMesh, CapsuleShape3D, CollisionObject3D, CollisionShape3D, RenderingServer};
use godot::prelude::*;

use super::dynamic::upright;

/// Gives `body` a capsule of this radius and height, with its foot at the origin.
pub fn fit_capsule(body: &mut Gd<CollisionObject3D>, size: [f64; 2]) {
    let this = body.clone().upcast::<Object>();
    let mut owners = body.get_shape_owners().to_vec().into_iter().map(|owner| owner as u32);
    let owner = owners.find(|&owner| body.shape_owner_get_owner(owner).as_ref() == Some(&this));
    let owner = owner.unwrap_or_else(|| body.create_shape_owner(&this));
    body.shape_owner_set_transform(owner, center(size));
    if body.shape_owner_get_shape_count(owner) == 0 {
        // It is sized first, since each change to a shape that a body has makes the engine build the body again.
        let mut shape = CapsuleShape3D::new_gd();
        resize(&mut shape, size);
        body.shape_owner_add_shape(owner, &shape);
    } else if let Some(Ok(mut shape)) = body.shape_owner_get_shape(owner, 0).map(Gd::try_cast) {
        // It is resized and not replaced, or it would leave every area and enter it again.
        resize(&mut shape, size);
    }
}

/// The radius and height that a character has now.
#[inline(always)]
pub fn current_size(character: &Character) -> [f64; 2] {
    [character.current_radius(), character.current_height()]
}

fn resize(shape: &mut Gd<CapsuleShape3D>, [radius, height]: [f64; 2]) {
    shape.set_radius(radius as f32);
    shape.set_height(height as f32);
}

fn center([_, height]: [f64; 2]) -> Transform3D {
    Transform3D::IDENTITY.translated(Vector3::UP * height as f32 * 0.5)
}

/// Keeps the capsule at the size of a character that grows only as it finds room.
pub(super) struct Capsule {
    size: [f64; 2],
    wireframe: Option<Box<Wireframe>>,
}

impl Capsule {
    /// `body` has been fitted to `character` already.
    pub fn of(character: &Character, body: &CollisionObject3D) -> Self {
        let size = current_size(character);
        Self { size, wireframe: Wireframe::new(body, size).map(Box::new) }
    }

    #[inline(always)]
    pub fn follow(&mut self, character: &Character, body: impl FnOnce() -> Gd<CollisionObject3D>) {
        if self.size != current_size(character) {
            self.size = current_size(character);
            let mut body = body();
            fit_capsule(&mut body, self.size);
            self.wireframe = Wireframe::new(&body, self.size).map(Box::new);
        }
        if let Some(wireframe) = &self.wireframe {
            let pose = upright(character, character.state().position()) * center(self.size);
            RenderingServer::singleton().instance_set_transform(wireframe.instance, pose);
        }
    }
}

/// Godot's own is transparent for a shape with no `CollisionShape3D`, and would take the node's scale.
struct Wireframe {
    instance: Rid,
    _mesh: Gd<ArrayMesh>,
}

impl Wireframe {
    fn new(body: &CollisionObject3D, size: [f64; 2]) -> Option<Self> {
        if !body.get_tree().is_debugging_collisions_hint() {
            return None;
        }
        let mut shape = CapsuleShape3D::new_gd();
        resize(&mut shape, size);
        // Only this node can give a shape the project's colour.
        let mut painter = CollisionShape3D::new_alloc();
        painter.set_shape(&shape);
        painter.free();
        let (mesh, scenario) = (shape.get_debug_mesh()?, body.get_world_3d()?.get_scenario());
        Some(Self { instance: RenderingServer::singleton().instance_create2(mesh.get_rid(), scenario), _mesh: mesh })
    }
}

impl Drop for Wireframe {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
