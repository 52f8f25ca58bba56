//! An `AnimatedSprite3D` as the model.
//!
//! Each of its animations is offered as an empty clip of the same name and length. The tree chooses between those and
//! times them as it does any others, and the sprite is told to play whichever the tree does.

use godot::classes::animation::LoopMode;
use godot::classes::base_material_3d::BillboardMode;
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::{AnimatedSprite3D, Animation};
use godot::prelude::*;

use super::graph::Timing;
use super::sources::{Origin, Source};
use super::subject::Subject;

/// Keeps whether the art faces left, which `flip_h` no longer tells once it has been flipped.
const FACES_LEFT_META: &str = "foothold_faces_left";
/// A facing or a speed with less than this across the screen leaves the sprite as it is.
const MIN_SIDEWAYS: f32 = 0.1;

pub fn sources(sprite: &Gd<AnimatedSprite3D>) -> Vec<Source> {
    let Some(frames) = sprite.get_sprite_frames() else { return Vec::new() };
    let source = |name: &GString| {
        let id = StringName::from(name);
        let beats: f32 = (0..frames.get_frame_count(&id)).map(|frame| frames.get_frame_duration(&id, frame)).sum();
        let mut clip = Animation::new_gd();
        let rate = frames.get_animation_speed(&id) as f32 * sprite.get_speed_scale().abs();
        clip.set_length(if rate > 0.0 { (beats / rate).max(0.001) } else { 1.0 });
        Source { clip, name: name.to_string(), holder: String::new(), origin: Origin::Model }
    };
    frames.get_animation_names().as_slice().iter().map(source).collect()
}

pub struct Sprite {
    node: Gd<AnimatedSprite3D>,
    /// None if it is not to be flipped.
    faces_left: Option<bool>,
    /// The clip that it was last told to play, and the rate.
    told: Option<(InstanceId, f64)>,
    /// Its own rotation and interpolation, while it is turned to the camera from here.
    lent: Option<(Vector3, PhysicsInterpolationMode)>,
}

impl Sprite {
    pub fn new(mut node: Gd<AnimatedSprite3D>, flips: bool) -> Self {
        if flips && !node.has_meta(FACES_LEFT_META) {
            let faces_left = node.is_flipped_h();
            node.set_meta(FACES_LEFT_META, &faces_left.to_variant());
            // It turns with the character, and would be seen edge on.
            if node.get_billboard_mode() == BillboardMode::DISABLED {
                node.set_billboard_mode(BillboardMode::FIXED_Y);
            }
        }
        Self { faces_left: flips.then(|| node.get_meta(FACES_LEFT_META).booleanize()), node, told: None, lent: None }
    }

    /// Makes the next `show` start its clip again.
    pub fn restart(&mut self) {
        self.told = None;
    }

    /// Returns the call that brings the sprite up to date, if it needs one. That fires the sprite's signals, so the
    /// animator must not be borrowed during it.
    pub fn show(&mut self, clip: &Gd<Animation>, timing: Timing, rate: f64) -> Option<impl FnOnce() + use<>> {
        let told = self.told.replace((clip.instance_id(), rate));
        let restarts = told.is_none_or(|(id, _)| id != clip.instance_id())
            || !self.node.is_playing() && clip.get_loop_mode() != LoopMode::NONE;
        let retimes = told.is_some_and(|(_, last)| last != rate) && self.node.is_playing();
        let (mut node, name) =
            (restarts || retimes).then(|| (self.node.clone(), StringName::from(&clip.get_name())))?;
        let count = node.get_sprite_frames().filter(|frames| frames.has_animation(&name))?.get_frame_count(&name);
        Some(move || {
            node.play_ex().name(&name).custom_speed(rate as f32).done();
            let last = (count - 1).max(0);
            match timing {
                Timing::Held(share) => node.set_frame_and_progress(((share * f64::from(count)) as i32).min(last), 0.0),
                _ if restarts && rate < 0.0 => node.set_frame_and_progress(last, 1.0),
                _ if restarts => node.set_frame_and_progress(0, 0.0),
                _ => {}
            }
        })
    }

    /// Flips it to the side of the screen that the character faces, or failing that moves toward.
    pub fn face(&mut self, subject: &Subject) {
        let Some(faces_left) = self.faces_left.filter(|_| self.node.is_inside_tree()) else { return };
        let camera = self.node.get_viewport().and_then(|viewport| viewport.get_camera_3d());
        let view = camera.map_or(Basis::IDENTITY, |camera| camera.get_global_basis());
        let right = self.stand(subject.node.clone(), view.col_c()).unwrap_or(view.col_a());
        let mut sideways = subject.headings().into_iter().map(|heading| heading.dot(right));
        if let Some(sideways) = sideways.find(|sideways| sideways.abs() > MIN_SIDEWAYS) {
            self.node.set_flip_h((sideways < 0.0) != faces_left);
        }
    }

    /// Godot's upright billboard stands along +Y. Under any other up, this does its work, and returns the sprite's right.
    fn stand(&mut self, mut body: Gd<Node3D>, toward_camera: Vector3) -> Option<Vector3> {
        if body.get_global_basis().col_b().normalized_or_zero().y > 0.99999 {
            self.give_back();
            return None;
        }
        if self.lent.is_none() {
            (self.node.get_billboard_mode() == BillboardMode::FIXED_Y).then_some(())?;
            self.lent = Some((self.node.get_rotation(), self.node.get_physics_interpolation_mode()));
            self.node.set_billboard_mode(BillboardMode::DISABLED);
            self.node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        }
        let up = body.get_global_transform_interpolated().basis.col_b().try_normalized()?;
        let right = up.cross(toward_camera).try_normalized()?;
        let parent = self.node.get_parent_node_3d()?.get_global_transform_interpolated().basis;
        let turn = Some(parent).filter(|it| it.determinant() != 0.0)?.orthonormalized().transposed();
        // A basis would wear the scale away by rounding. A mirrored parent keeps its mirror, from side to side.
        let wanted = Basis::from_cols(right * turn.determinant().signum(), up, right.cross(up));
        self.node.set_quaternion((turn * wanted).get_quaternion());
        Some(right)
    }

    /// Leaves the billboard to Godot again.
    pub fn give_back(&mut self) {
        if let Some((rotation, interpolation)) = self.lent.take().filter(|_| self.node.is_instance_valid()) {
            self.node.set_rotation(rotation);
            self.node.set_billboard_mode(BillboardMode::FIXED_Y);
            self.node.set_physics_interpolation_mode(interpolation);
        }
    }
}
