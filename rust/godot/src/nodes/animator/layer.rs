//! Draws a clip over whatever the tree has written, and can take it off again.

use foothold_humanoid::fade::{Fade, Value};
use foothold_sim::glam::{DQuat, DVec3};
use godot::classes::animation::{TrackType, UpdateMode};
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;

use super::graph::property_of;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::vrm::body::is_transform;

/// The properties that a value track moves a node by. Any other is switched, not blended.
const BLENDED: [&str; 5] = ["position", "rotation", "rotation_degrees", "quaternion", "scale"];

/// One thing that a track moves.
#[derive(PartialEq)]
pub enum Target {
    Bone(Gd<Skeleton3D>, i32, TrackType),
    Property(Gd<Node>, NodePath),
}

impl Target {
    /// What a track of `clip` moves under `root`, if that can be blended.
    pub fn of(root: &Gd<Node>, clip: &Gd<Animation>, track: i32) -> Option<Self> {
        let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track));
        let node = root.get_node_or_null(&path)?;
        let subnames = property_of(&path).to_string();
        let property = match kind {
            _ if !clip.track_is_enabled(track) || clip.track_get_key_count(track) == 0 => return None,
            _ if is_transform(kind) && !subnames.is_empty() => {
                let skeleton = node.try_cast::<Skeleton3D>().ok()?;
                let bone = skeleton.find_bone(&subnames);
                return (bone >= 0).then_some(Self::Bone(skeleton, bone, kind));
            }
            TrackType::POSITION_3D => "position".into(),
            TrackType::ROTATION_3D => "quaternion".into(),
            TrackType::SCALE_3D => "scale".into(),
            TrackType::BLEND_SHAPE => format!("blend_shapes/{subnames}"),
            TrackType::VALUE if clip.value_track_get_update_mode(track) == UpdateMode::DISCRETE => return None,
            TrackType::VALUE if BLENDED.contains(&subnames.split(':').next()?) => subnames,
            _ => return None,
        };
        Some(Self::Property(node, NodePath::from(&format!(":{property}")))).filter(|target| target.read().is_some())
    }

    /// None once its node or bone is gone.
    fn read(&self) -> Option<Value> {
        match self {
            Self::Bone(skeleton, bone, _) if !skeleton.is_instance_valid() || *bone >= skeleton.get_bone_count() => {
                None
            }
            Self::Bone(skeleton, bone, TrackType::ROTATION_3D) => {
                Some(rotation(skeleton.get_bone_pose_rotation(*bone)))
            }
            Self::Bone(skeleton, bone, TrackType::POSITION_3D) => Some(vector(skeleton.get_bone_pose_position(*bone))),
            Self::Bone(skeleton, bone, _) => Some(vector(skeleton.get_bone_pose_scale(*bone))),
            Self::Property(node, property) => value_of(&node.is_instance_valid().then(|| node.get_indexed(property))?),
        }
    }

    fn write(&mut self, value: Value) {
        let quaternion = |it: DQuat| Quaternion::new(it.x as f32, it.y as f32, it.z as f32, it.w as f32);
        match (self, value) {
            (Self::Bone(skeleton, bone, _), Value::Rotation(it)) => {
                skeleton.set_bone_pose_rotation(*bone, quaternion(it))
            }
            (Self::Bone(skeleton, bone, TrackType::POSITION_3D), Value::Vector(it)) => {
                skeleton.set_bone_pose_position(*bone, it.to_engine());
            }
            (Self::Bone(skeleton, bone, _), Value::Vector(it)) => skeleton.set_bone_pose_scale(*bone, it.to_engine()),
            (Self::Property(node, property), value) => {
                let value = match value {
                    Value::Rotation(it) => quaternion(it).normalized().to_variant(),
                    Value::Vector(it) if node.get_indexed(&*property).get_type() == VariantType::FLOAT => {
                        it.x.to_variant()
                    }
                    Value::Vector(it) => it.to_engine().to_variant(),
                };
                node.set_indexed(&*property, &value);
            }
        }
    }

    fn sample(&self, clip: &Gd<Animation>, track: i32, time: f64) -> Option<Value> {
        let scale = if let Self::Bone(skeleton, ..) = self { skeleton.get_motion_scale() } else { 1.0 };
        match clip.track_get_type(track) {
            TrackType::POSITION_3D => Some(vector(clip.position_track_interpolate(track, time) * scale)),
            TrackType::ROTATION_3D => Some(rotation(clip.rotation_track_interpolate(track, time))),
            TrackType::SCALE_3D => Some(vector(clip.scale_track_interpolate(track, time))),
            TrackType::BLEND_SHAPE => Some(vector(Vector3::splat(clip.blend_shape_track_interpolate(track, time)))),
            _ => value_of(&clip.value_track_interpolate(track, time)),
        }
    }
}

fn vector(it: Vector3) -> Value {
    Value::Vector(it.to_sim())
}

fn rotation(it: Quaternion) -> Value {
    Value::Rotation(DQuat::from_xyzw(it.x.into(), it.y.into(), it.z.into(), it.w.into()))
}

fn value_of(variant: &Variant) -> Option<Value> {
    let number = || variant.try_to_relaxed().ok().map(|it| Value::Vector(DVec3::splat(it)));
    variant.try_to().ok().map(vector).or_else(|| variant.try_to().ok().map(rotation)).or_else(number)
}

struct Channel {
    target: Target,
    /// Its track in the clip that is playing. With none, it fades out from the last value that it had.
    track: Option<i32>,
    sampled: Option<Value>,
    fade: Fade,
    /// The value from before it was last drawn over, and the value that was drawn.
    drawn: Option<(Value, Value)>,
}

#[derive(Default)]
pub struct Layer(Vec<Channel>);

impl Layer {
    /// Starts to blend toward these tracks of a new clip. What only the last clip moved blends back to the pose.
    pub fn enter(&mut self, tracks: Vec<(i32, Target)>) {
        self.0.iter_mut().for_each(|channel| channel.track = None);
        for (track, target) in tracks {
            match self.0.iter_mut().find(|channel| channel.target == target) {
                Some(channel) => channel.track = Some(track),
                None => self.0.push(Channel {
                    target,
                    track: Some(track),
                    sampled: None,
                    fade: Fade::default(),
                    drawn: None,
                }),
            }
        }
        for channel in &mut self.0 {
            if channel.track.is_some() { channel.fade.enter() } else { channel.fade.leave() }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn leave(&mut self) {
        self.0.iter_mut().for_each(|channel| channel.fade.leave());
    }

    /// Takes the values of the clip that was entered, at `time`.
    pub fn sample(&mut self, clip: &Gd<Animation>, time: f64) {
        for channel in self.0.iter_mut().filter(|channel| channel.target.read().is_some()) {
            channel.sampled =
                channel.track.and_then(|track| channel.target.sample(clip, track, time)).or(channel.sampled);
        }
    }

    /// Puts back what was drawn over, wherever nothing else has been written since. No pose may move a bone that an
    /// action does, and then the tree leaves it as it was drawn.
    pub fn lift(&mut self) {
        for channel in &mut self.0 {
            if let Some((under, _)) = channel.drawn.take().filter(|&(_, drawn)| channel.target.read() == Some(drawn)) {
                channel.target.write(under);
            }
        }
    }

    /// Draws over what is there, having moved on by `share` of a whole blend. It must have been lifted.
    pub fn draw(&mut self, share: f64) {
        self.0.retain_mut(|channel| {
            let Some(under) = channel.target.read() else { return false };
            let value = channel.fade.advance(share, under, channel.sampled.unwrap_or(under));
            if !channel.fade.is_over() {
                channel.target.write(value);
                channel.drawn = channel.target.read().map(|drawn| (under, drawn));
            }
            !channel.fade.is_over()
        });
    }
}
