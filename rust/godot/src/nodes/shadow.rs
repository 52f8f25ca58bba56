//! A blob shadow.

use std::cell::Cell;
use std::rc::Rc;

use foothold_sim::Character;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::BodyId;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{
    CollisionObject3D, Engine, IVisualInstance3D, PlaneMesh, Shader, ShaderMaterial, VisualInstance3D,
};
use godot::prelude::*;

use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::node_class;
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::Simulation;

/// The ray starts this many metres above the parent's origin, which may be just under its floor.
const RAY_LIFT: f64 = 0.1;
/// Metres between the disc and the surface.
const HOVER: f64 = 0.01;
/// The share of its radius that the disc has at the greatest height.
const FAR_SIZE: f64 = 0.6;
/// The share of the greatest height over which it fades out.
const FADE_SHARE: f64 = 0.25;

/// A decal would do, but the Compatibility renderer has none. The disc is drawn a little nearer to the eye than it
/// is, at the same place in the picture, so that bumps in the ground do not cut it.
const SHADER: &str = "shader_type spatial;
render_mode unshaded, depth_draw_never, shadows_disabled, skip_vertex_transform;
uniform vec4 color : source_color;
void vertex() {
	VERTEX = (MODELVIEW_MATRIX * vec4(VERTEX, 1.0)).xyz;
	vec3 toward_eye = PROJECTION_MATRIX[3][3] == 1.0 ? vec3(0.0, 0.0, 1.0) : -normalize(VERTEX);
	VERTEX += toward_eye * 0.2 * length(MODEL_MATRIX[0].xyz);
}
void fragment() {
	ALBEDO = color.rgb;
	ALPHA = color.a * (1.0 - smoothstep(0.45, 1.0, length(UV * 2.0 - 1.0)));
}";

thread_local! {
    /// Shared for as long as any shadow holds it.
    static SHARED_SHADER: Cell<Option<InstanceId>> = const { Cell::new(None) };
}

/// Where the disc lies.
struct Spot {
    point: DVec3,
    normal: DVec3,
    height: f64,
}

node_class! {
    /// Draws a soft disc on whatever is straight below its parent, so that the player can judge a landing.
    ///
    /// Below is against the up of a character or a ghost, and -Y for any other parent. In a game this node places itself on that surface.
    PlatformerShadow: VisualInstance3D {
        #[init(val = 0.5)]
        size: f64,
        #[init(val = Color::from_rgba(0.0, 0.0, 0.0, 0.45))]
        tint: Color,
        #[init(val = 20.0)]
        reach: f64,
        mask: u32,
        disc: Option<(Gd<PlaneMesh>, Gd<ShaderMaterial>)>,
        /// The colour and transform that it is drawn with, if it is drawn.
        shown: Option<(Color, Transform3D)>,
        parent: Option<Gd<Node3D>>,
        character: Option<Gd<PlatformerCharacter>>,
        simulation: Option<Rc<Simulation>>,
    }
    properties {
        /// The disc's radius on the ground, in metres. It shrinks a little with height. 0 draws nothing.
        #[export_group(name = "Shadow")]
        #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "m"))]
        radius: f64 = size, 0.0, 1e3;
        /// The colour at its centre. With no alpha it draws nothing.
        #[export]
        color: Color = tint;
        /// How far below it looks, in metres. It fades out over the last quarter. 0 draws it only on the ground.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "m"))]
        max_distance: f64 = reach, 0.0, 1e3;
        /// The physics layers that it falls on. None uses the parent's own mask, or layer 1 if it has none.
        #[export(flags_3d_physics)]
        collision_mask: u32 = mask;
    }
    api {
        /// Whether it has found a surface to lie on.
        #[func]
        fn is_drawn(&self) -> bool {
            self.shown.is_some()
        }
    }
}

impl PlatformerShadow {
    fn find_spot(&mut self) -> Option<Spot> {
        let parent = self.parent.as_mut()?;
        let feet = Some(parent.get_global_transform_interpolated().origin.to_sim()).filter(|it| it.is_finite())?;
        let stepped = self.character.as_ref().map(Gd::bind).filter(|character| character.simulation().is_some());
        let up = match stepped.map(|it| it.read(|it| (it.state().up(), floor_spot(it, feet)))) {
            Some((_, Some(spot))) if self.mask == 0 => return Some(spot),
            Some((up, _)) => up,
            // A ghost, or its character, which is only shown.
            None if parent.has_method("get_pose") => parent.get_global_basis().col_b().to_sim().normalize_or(DVec3::Y),
            None => DVec3::Y,
        };
        let body = parent.clone().try_cast::<CollisionObject3D>().ok();
        let masks = [self.mask, body.as_ref().map_or(0, |body| body.get_collision_mask())];
        let (mask, own) = (masks.into_iter().find(|&mask| mask != 0), body.map(|body| body.get_rid().to_sim()));
        self.simulation = self.simulation.take().or_else(|| Simulation::of(parent));
        let ends = [feet + up * RAY_LIFT, feet - up * (self.reach + RAY_LIFT)];
        let hit = self.simulation.as_ref()?.surface_along(ends, mask.unwrap_or(1), own.unwrap_or(BodyId::NONE))?;
        Some(Spot { point: hit.point, normal: hit.normal, height: (feet - hit.point).dot(up) - RAY_LIFT })
    }

    fn look_at_spot(&self, Spot { point, normal, height }: Spot) -> (Color, Transform3D) {
        let far = if height > 0.0 { (height / self.reach).min(1.0) } else { 0.0 };
        let scale = DVec3::splat(self.size * (1.0 - far * (1.0 - FAR_SIZE)));
        let turn = DQuat::from_rotation_arc(DVec3::Y, normal);
        let color = self.tint.with_alpha(self.tint.a * ((1.0 - far) / FADE_SHARE).min(1.0) as f32);
        (color, DAffine3::from_scale_rotation_translation(scale, turn, point + normal * HOVER).to_engine())
    }

    fn update(&mut self) {
        if !self.base().is_visible_in_tree() {
            return;
        }
        let now = self.find_spot().filter(|_| self.size > 0.0).map(|spot| self.look_at_spot(spot));
        let before = std::mem::replace(&mut self.shown, now);
        if now == before {
            return;
        }
        let Some((color, pose)) = now else { return self.base_mut().set_base(Rid::Invalid) };
        let (mesh, material) = self.disc.get_or_insert_with(make_disc);
        if before.is_none_or(|(old, _)| old != color) {
            material.set_shader_parameter("color", &color.to_variant());
        }
        let mesh = before.is_none().then(|| mesh.get_rid());
        let mut node = self.base_mut();
        mesh.into_iter().for_each(|mesh| node.set_base(mesh));
        node.set_transform(pose);
    }

    fn enter(&mut self) {
        self.parent = self.base().get_parent().and_then(|parent| parent.try_cast().ok());
        self.character = self.parent.clone().and_then(|parent| parent.try_cast().ok());
        let this = self.to_gd();
        let mut node = self.base_mut();
        // It is placed on every frame from what is already interpolated.
        node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        node.set_as_top_level(true);
        relay::attach(&mut node, Wants { frames: Some(relay::AFTER_CAMERAS), ..Wants::default() }, move |heard| {
            if matches!(heard, Heard::Frame(_)) {
                this.clone().bind_mut().update();
            }
        });
    }
}

/// On a floor it needs no ray, and so moves exactly as the character is drawn, on a lift too.
fn floor_spot(character: &Character, feet: DVec3) -> Option<Spot> {
    let (normal, up) = (character.state().ground()?.normal, character.state().up());
    // A round foot holds its lowest point clear of a slope.
    let gap = character.current_radius() * (1.0 / normal.dot(up).max(0.5) - 1.0);
    Some(Spot { point: feet - up * gap, normal, height: 0.0 })
}

fn make_disc() -> (Gd<PlaneMesh>, Gd<ShaderMaterial>) {
    let shader = SHARED_SHADER.get().and_then(|id| Gd::try_from_instance_id(id).ok()).unwrap_or_else(|| {
        let mut shader = Shader::new_gd();
        shader.set_code(SHADER);
        SHARED_SHADER.set(Some(shader.instance_id()));
        shader
    });
    let (mut mesh, mut material) = (PlaneMesh::new_gd(), ShaderMaterial::new_gd());
    material.set_shader(&shader);
    // Under water and whatever else is see-through.
    material.set_render_priority(-1);
    mesh.set_material(&material);
    (mesh, material)
}

#[godot_api]
impl IVisualInstance3D for PlatformerShadow {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if !Engine::singleton().is_editor_hint() => self.enter(),
            Node3DNotification::EXIT_TREE => (self.parent, self.character, self.simulation) = (None, None, None),
            _ => {}
        }
    }

    fn get_aabb(&self) -> Aabb {
        Aabb::new(Vector3::new(-1.0, 0.0, -1.0), Vector3::new(2.0, 0.0, 2.0))
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let has_parent = self.base().get_parent().is_some_and(|parent| parent.is_class("Node3D"));
        (!has_parent)
            .then(|| "Put this node under the character or other 3D node whose shadow it is.".into())
            .into_iter()
            .collect()
    }
}
