//! The state machine: a state named after each pose, and one shared fade from each to every other.

use std::ops::Range;

use foothold_humanoid::clip_names::{held_at, stand_ins};
use foothold_sim::Pose;
use godot::classes::animation::TrackType;
use godot::classes::animation_node_state_machine::StateMachineType;
use godot::classes::{
    Animation, AnimationLibrary, AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree,
    AnimationNodeStateMachine, AnimationNodeStateMachineTransition, AnimationNodeTimeScale,
};
use godot::prelude::*;

use super::model::Model;
use super::prepare::Prepared;
use super::route::is_bone_track;
use crate::nodes::vrm::body::is_transform;

/// Marks the library that an animator made, which a `duplicate()` of it must not take for the game's.
pub const MADE_META: &str = "foothold_poses";

/// What sets the rate at which a state plays.
#[derive(Clone, Copy, PartialEq)]
pub enum Timing {
    AsMade,
    /// It holds the clip still at this share of its length.
    Held(f64),
    Run,
    Climb,
    Jump,
}

/// What one state plays.
pub struct State {
    pub name: StringName,
    /// The name of its clip in the tree's library: its own, or that of the nearest pose that has a clip.
    animation: StringName,
    pub prepared: Prepared,
    pub timing: Timing,
    /// The tree's parameter for its playback rate, if it has one.
    pub rate_parameter: Option<StringName>,
}

impl State {
    pub fn basic(pose: Pose, clips: &[(Pose, Prepared)]) -> Option<Self> {
        let mut nearest = std::iter::once(pose).chain(stand_ins(pose));
        let (owner, prepared) = nearest.find_map(|near| clips.iter().find(|(owner, _)| *owner == near))?.clone();
        let timing = held_at(pose, owner).map_or(Timing::of(Some(owner)), Timing::Held);
        Some(Self { animation: owner.name().into(), ..Self::new(pose.name(), prepared, timing) })
    }

    pub fn new(name: &str, prepared: Prepared, timing: Timing) -> Self {
        let rate_parameter = (timing != Timing::AsMade).then(|| (&format!("parameters/{name}/rate/scale")).into());
        Self { name: name.into(), animation: name.into(), prepared, timing, rate_parameter }
    }

    pub fn has_own_clip(&self) -> bool {
        self.name == self.animation
    }

    pub fn seconds(&self) -> f64 {
        self.span().end - self.span().start
    }

    fn span(&self) -> Range<f64> {
        self.prepared.facts.span.clone().unwrap_or_else(|| 0.0..self.prepared.clip.get_length().into())
    }

    fn node(&self) -> Gd<AnimationNode> {
        let mut clip = AnimationNodeAnimation::new_gd();
        clip.set_animation(&self.animation);
        let held_at = if let Timing::Held(share) = self.timing { Some(share) } else { None };
        if held_at.is_some() || self.prepared.facts.span.is_some() {
            clip.set_use_custom_timeline(true);
            clip.set_stretch_time_scale(false);
            clip.set_timeline_length(self.seconds());
            clip.set_start_offset(self.span().start + held_at.unwrap_or(0.0) * self.seconds());
        }
        if self.rate_parameter.is_none() {
            return clip.upcast();
        }
        let mut scaled = AnimationNodeBlendTree::new_gd();
        scaled.add_node("clip", &clip);
        scaled.add_node("rate", &AnimationNodeTimeScale::new_gd());
        scaled.connect_node("rate", 0, "clip");
        scaled.connect_node("output", 0, "rate");
        scaled.upcast()
    }
}

impl Timing {
    pub fn of(played_as: Option<Pose>) -> Self {
        match played_as {
            Some(Pose::Run) => Self::Run,
            Some(Pose::Jump | Pose::RunJump) => Self::Jump,
            _ => Self::AsMade,
        }
    }
}

pub struct Graph {
    pub machine: Gd<AnimationNodeStateMachine>,
    pub library: Gd<AnimationLibrary>,
    pub fade: Gd<AnimationNodeStateMachineTransition>,
    /// The basic poses in the order of `Pose::ALL`, then the others as they were first shown.
    pub states: Vec<State>,
    /// The 3D nodes that the clips move.
    pub moved_nodes: Vec<Gd<Node3D>>,
    /// The values that a node takes in a clip which does not move it. Godot would otherwise blend them toward zero.
    pub rest: Gd<Animation>,
}

impl Graph {
    pub fn new() -> Self {
        let (mut library, rest) = (AnimationLibrary::new_gd(), Animation::new_gd());
        library.set_meta(MADE_META, &true.to_variant());
        library.add_animation("RESET", &rest);
        let (mut machine, fade) = (AnimationNodeStateMachine::new_gd(), AnimationNodeStateMachineTransition::new_gd());
        // Any other type goes back to Start when the tree is made active again, and plays nothing until the next pose.
        machine.set_state_machine_type(StateMachineType::NESTED);
        Self { machine, library, fade, rest, states: Vec::new(), moved_nodes: Vec::new() }
    }

    /// A name for the state of `pose` that Godot takes. Its own names and the marks of its paths are not free.
    pub fn free_name(&self, pose: &str) -> String {
        let mut name = pose.replace(['/', ':', ',', '[', '.'], "_");
        let is_taken = |name: &str| self.machine.has_node(name) || self.library.has_animation(name);
        while matches!(name.as_str(), "playback" | "conditions") || is_taken(&name) {
            name.push('_');
        }
        name
    }

    /// Returns the state's index.
    pub fn add(&mut self, model: &Model, state: State) -> usize {
        if state.has_own_clip() {
            if !state.prepared.facts.only_bones {
                self.add_rest_values(model, &state.prepared.clip);
            }
            self.library.add_animation(&state.name, &state.prepared.clip);
        }
        self.machine.add_node(&state.name, &state.node());
        for other in &self.states {
            self.machine.add_transition(&state.name, &other.name, &self.fade);
            self.machine.add_transition(&other.name, &state.name, &self.fade);
        }
        self.states.push(state);
        self.states.len() - 1
    }

    /// They come from the model's `RESET`, or else are those that the nodes have now.
    fn add_rest_values(&mut self, model: &Model, clip: &Gd<Animation>) {
        let reset = model.player.as_ref().filter(|player| player.is_instance_valid() && player.has_animation("RESET"));
        let reset = reset.and_then(|player| player.get_animation("RESET"));
        for track in 0..clip.get_track_count() {
            let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track));
            if is_bone_track(clip, track) || self.rest.find_track(&path, kind) >= 0 {
                continue;
            }
            let Some(node) = model.root.get_node_or_null(&path) else { continue };
            let spatial = node.clone().try_cast::<Node3D>().ok();
            let now = match (kind, &spatial) {
                (TrackType::POSITION_3D, Some(node)) => node.get_position().to_variant(),
                (TrackType::ROTATION_3D, Some(node)) => node.get_quaternion().to_variant(),
                (TrackType::SCALE_3D, Some(node)) => node.get_scale().to_variant(),
                (TrackType::VALUE, _) => node.get_indexed(&property_of(&path)),
                _ => continue,
            };
            self.moved_nodes.extend(spatial.filter(|node| is_transform(kind) && !self.moved_nodes.contains(node)));
            let added = self.rest.add_track(kind);
            self.rest.track_set_path(added, &path);
            if kind == TrackType::VALUE {
                self.rest.value_track_set_update_mode(added, clip.value_track_get_update_mode(track));
            }
            let saved = reset.as_ref().and_then(|reset| {
                let found = reset.find_track(&path, kind);
                (found >= 0 && reset.track_get_key_count(found) > 0).then(|| reset.track_get_key_value(found, 0))
            });
            self.rest.track_insert_key(added, 0.0, &saved.unwrap_or(now));
        }
    }
}

/// The part of a track's path that follows the node.
pub fn property_of(path: &NodePath) -> NodePath {
    NodePath::from(&GString::from(&path.get_concatenated_subnames()))
}
