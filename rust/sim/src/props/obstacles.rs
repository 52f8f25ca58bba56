//! The level round one body, as the solver takes it.

use foothold_dynamics::{Convex, Form, Obstacle, Pose, Sweep};
use glam::{DVec3, Vec3};

use super::shape;
use crate::Aabb;
use crate::level::{BodyId, Filter, Level, Material, MovingCollider, OneWay, Primitive};

/// A box is cut off this many metres past the region, since single precision cannot place a large one well.
const BOX_MARGIN: f64 = 1.0;

/// What an obstacle is part of.
#[derive(Clone, Copy)]
pub(super) struct Surface {
    /// A hash of all that the solver sees of the obstacle.
    pub key: u64,
    pub body: BodyId,
    pub one_way: Option<OneWay>,
    pub material: Material,
    /// At the centre that it was gathered round.
    pub velocity: Vec3,
    pub spin: Vec3,
}

/// In order of their keys, which depends on their geometry alone.
#[derive(Default)]
pub(super) struct Obstacles {
    pub all: Vec<Obstacle>,
    pub surfaces: Vec<Surface>,
    unsorted: Vec<(Obstacle, Surface)>,
}

/// Folds `vectors` into `hash`.
pub(super) fn mix(hash: u64, vectors: &[Vec3]) -> u64 {
    // Adding zero drops the sign of a zero, on which processors differ.
    let numbers = vectors.iter().flat_map(|vector| (*vector + 0.0).to_array());
    numbers.fold(hash, |hash, number| scramble(hash ^ u64::from(number.to_bits())))
}

pub(super) fn scramble(number: u64) -> u64 {
    let product = number.wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    product ^ product >> 32
}

impl Obstacles {
    /// Those that touch `region`, measured from the `center` of a body that goes by `sweep` in a step of `seconds`.
    pub fn gather(&mut self, level: &Level, filter: Filter, region: &Aabb, center: DVec3, sweep: Sweep, seconds: f64) {
        level.colliders_near(region, filter, center, seconds, |moving| {
            let (material, one_way) = (moving.body.material, moving.collider.one_way);
            let [velocity, spin] = [moving.velocity, moving.spin].map(|it| it.as_vec3());
            let traits = Vec3::new(material.friction, material.bounce, one_way.map_or(-1.0, |it| it.margin as f32));
            let alike = mix(0, &[velocity, spin, traits]);
            let sweep = Sweep { shift: sweep.shift - moving.shift.as_vec3(), ..sweep };
            forms(&moving, &region.swept(-moving.shift), center, &mut |form, numbers| {
                let surface = Surface { key: mix(alike, numbers), body: moving.id, one_way, material, velocity, spin };
                self.unsorted.push((Obstacle { form, sweep, surface: alike as u32 }, surface));
            });
        });
        self.unsorted.sort_unstable_by_key(|(_, surface)| surface.key);
        self.all.clear();
        self.surfaces.clear();
        for (obstacle, surface) in self.unsorted.drain(..) {
            self.all.push(obstacle);
            self.surfaces.push(surface);
        }
    }
}

/// Gives `emit` each piece of a collider that touches `region`, with numbers that tell it from any other.
fn forms(moving: &MovingCollider, region: &Aabb, center: DVec3, emit: &mut dyn FnMut(Form, &[Vec3])) {
    let (shape, pose) = (&moving.collider.shape, &moving.pose);
    let near = |point: DVec3| (point - center).as_vec3();
    if let Some((half, (scale, rotation))) = shape.as_cuboid().and_then(|half| Some((half, shape::square(pose)?))) {
        let local = region.transformed(&pose.inverse());
        if local.intersects(&Aabb::new(-half, half)) {
            let margin = BOX_MARGIN / scale;
            let kept = Aabb::new((local.min - margin).max(-half), (local.max + margin).min(half));
            let (middle, half) = (near(pose.transform_point3(kept.center())), (kept.size() * scale * 0.5).as_vec3());
            emit(
                Form::Convex(Convex::cuboid(half), Pose::from_parts(middle, rotation)),
                &[middle, half, rotation.xyz()],
            );
        }
        return;
    }
    shape.primitives(pose, region, |_, primitive| match primitive {
        _ if !primitive.bounds().intersects(region) => {}
        Primitive::Triangle(triangle) => {
            let [a, b, c] = triangle.corners.map(near);
            let is_behind = triangle.two_sided && triangle.normal.dot(center - triangle.corners[0]) < 0.0;
            emit(Form::Triangle(if is_behind { [a, c, b] } else { [a, b, c] }), &[a, b, c]);
        }
        Primitive::Round(round) => {
            let (convex, pose) = shape::round(&round, center);
            let numbers = [near(round.ends[0]), near(round.ends[1]), Vec3::splat(round.radius as f32)];
            emit(Form::Convex(convex, pose), &numbers);
        }
        Primitive::Plane { normal, offset } => {
            if normal.dot(region.center()) - normal.abs().dot(region.size()) * 0.5 <= offset {
                let (normal, offset) = (normal.as_vec3(), (offset - normal.dot(center)) as f32);
                emit(Form::Plane { normal, offset }, &[normal, Vec3::splat(offset)]);
            }
        }
        Primitive::Block(_) | Primitive::Interior(_) => {}
    });
}
