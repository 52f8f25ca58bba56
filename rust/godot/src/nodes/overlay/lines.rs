//! What the overlay draws in the world.

use foothold_sim::glam::DVec3;
use foothold_sim::{Aabb, Character, World};
use godot::classes::base_material_3d::Flags;
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{ArrayMesh, MeshInstance3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use super::recorder::{Recorder, TRACKS};
use crate::bindings::sketch::{Sketch, capsule_of, flat_material};

const CHARACTER: Color = Color::from_rgb(0.3, 0.85, 1.0);
const VELOCITY: Color = Color::from_rgb(1.0, 0.65, 0.3);
const UP: Color = Color::from_rgb(0.55, 1.0, 0.3);
const LANE: Color = Color::from_rgba(0.75, 0.45, 1.0, 0.6);
const CONTACT: Color = Color::from_rgb(1.0, 0.3, 0.3);
const FLOOR: Color = TRACKS[0].1;
/// The opacity of a collider that is out of the character's reach, and so may be out of date.
const OUT_OF_REACH: f32 = 0.35;
/// The velocity's arrow is the way that it would go in this many seconds.
const ARROW_SECONDS: f64 = 0.25;
/// How much of a lane is drawn each way, in its own units.
const LANE_RANGE: f64 = 8.0;
/// Pieces past this many, out of reach, are left out.
const MAX_PIECES: usize = 4000;

pub struct Shown {
    pub contacts: bool,
    pub trail: bool,
    pub collider_range: f64,
}

/// Sketches by colour, in the order that they are drawn.
#[derive(Default)]
struct Picture(Vec<(Color, Sketch)>);

impl Picture {
    fn with(&mut self, color: Color) -> &mut Sketch {
        let index = self.0.iter().position(|(other, _)| *other == color).unwrap_or_else(|| {
            self.0.push((color, Sketch::default()));
            self.0.len() - 1
        });
        &mut self.0[index].1
    }

    /// The level as it is. Bringing more of it up to date could change what the next step sees.
    fn colliders(&mut self, character: &Character, world: &World, range: f64) {
        let (capsule, feet) = (character.capsule(), character.state().position());
        let region = Aabb::around([feet, feet + character.state().up() * capsule.height]).grown(capsule.radius + range);
        let (reach, mut count) = (character.sweep(0.0), 0);
        world.level.primitives_in(&region, capsule.mask, |body, one_way, primitive| {
            let in_reach = primitive.bounds().intersects(&reach);
            count += 1;
            if !character.exceptions().contains(&body) && (in_reach || count <= MAX_PIECES) {
                let color = if one_way.is_some() { FLOOR } else { Color::WHITE };
                self.with(color.with_alpha(if in_reach { 0.9 } else { OUT_OF_REACH })).primitive(primitive, &region);
            }
        });
        for (_, other) in world.characters().filter(|(_, other)| other.body != character.body) {
            let blocks = other.capsule().layers & capsule.mask != 0 && !character.exceptions().contains(&other.body);
            if blocks && other.sweep(0.0).intersects(&region) {
                self.with(Color::WHITE).capsule(capsule_of(
                    other.capsule(),
                    other.state().position(),
                    other.state().up(),
                ));
            }
        }
    }

    fn contacts(&mut self, character: &Character, world: &World) {
        let (capsule, state) = (character.capsule(), character.state());
        self.with(CHARACTER).capsule(capsule_of(capsule, state.position(), state.up()));
        self.with(VELOCITY)
            .arrow(state.position() + state.up() * capsule.height * 0.5, state.velocity() * ARROW_SECONDS);
        if character.uses_gravity_areas() || character.up_direction() != DVec3::Y {
            self.with(UP)
                .arrow(state.position() + state.up() * capsule.height, character.up_direction() * capsule.radius * 2.0);
        }
        if let Some((ribbon, offset)) = character.ribbon(&world.level).zip(state.curve_offset()) {
            // Whole units, so that its posts stand still.
            let ends = [-LANE_RANGE, LANE_RANGE].map(|way| (offset.round() + way).clamp(0.0, ribbon.curve.length()));
            self.with(LANE).ribbon(&ribbon, ends, capsule.height);
        }
        for touch in character.touches(&world.level) {
            self.with(CONTACT).circle(touch.point, touch.normal, capsule.radius * 0.25);
            self.with(CONTACT).arrow(touch.point, touch.normal * capsule.radius);
        }
        if let Some(ground) = state.ground() {
            self.with(FLOOR).circle(ground.point, ground.normal, capsule.radius);
            self.with(FLOOR).arrow(ground.point, ground.normal * capsule.radius * 2.0);
        }
    }

    fn trail(&mut self, recorder: &Recorder) {
        let samples = recorder.samples();
        for (before, sample) in samples.iter().zip(samples.iter().skip(1)).filter(|(a, b)| a.teleports == b.teleports) {
            let [on_floor, coyote, buffer, pressed] = sample.tracks;
            let track = [on_floor, coyote, buffer].iter().position(|&holds| holds);
            self.with(track.map_or(CHARACTER, |track| TRACKS[track].1)).line(before.feet, sample.feet);
            if pressed {
                self.with(TRACKS[3].1).cross(before.feet, 0.12);
            }
        }
    }
}

pub struct Lines {
    pub node: Gd<MeshInstance3D>,
    mesh: Gd<ArrayMesh>,
}

impl Lines {
    pub fn under(layer: &mut Node) -> Self {
        let (mut node, mesh, mut material) = (MeshInstance3D::new_alloc(), ArrayMesh::new_gd(), flat_material(true));
        material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
        material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
        material.set_render_priority(100);
        node.set_mesh(&mesh);
        node.set_material_override(&material);
        node.set_cast_shadows_setting(ShadowCastingSetting::OFF);
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        layer.add_child_ex(&node).internal(InternalMode::BACK).done();
        Self { node, mesh }
    }

    pub fn show(&mut self, shown: &Shown, recorder: Option<&Recorder>) {
        if self.mesh.get_surface_count() > 0 {
            self.mesh.clear_surfaces();
        }
        let Some(recorder) = recorder else { return };
        let mut picture = Picture::default();
        recorder.read(|character, world| {
            if shown.collider_range > 0.0 {
                picture.colliders(character, world, shown.collider_range);
            }
            if shown.trail {
                picture.trail(recorder);
            }
            if shown.contacts {
                picture.contacts(character, world);
            }
        });
        let (mut points, mut colors) = (PackedVector3Array::new(), Vec::new());
        for (color, sketch) in picture.0.iter().filter(|(_, sketch)| !sketch.is_empty()) {
            points.extend_array(&sketch.packed(|point| point));
            colors.resize(points.len(), *color);
        }
        if !points.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::MAX.ord() as usize, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &points.to_variant());
            arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(colors).to_variant());
            self.mesh.add_surface_from_arrays(PrimitiveType::LINES, &arrays);
        }
    }
}
