//! The state machine: a state named after each pose, and one shared fade from each to every other.

use foothold_humanoid::clip_names::{held_at, stand_ins};
use foothold_sim::Pose;
use godot::classes::{
    AnimationNode, AnimationNodeAnimation, AnimationNodeBlendTree, AnimationNodeStateMachine,
    AnimationNodeStateMachineTransition, AnimationNodeTimeScale,
};
use godot::prelude::*;

use super::prepare::Prepared;

/// What one state plays.
pub struct State {
    pub pose: Pose,
    /// The pose whose clip it plays: its own, or the nearest that has one.
    pub owner: Pose,
    pub prepared: Prepared,
    /// Where it holds the clip still, from 0 to 1.
    pub held_at: Option<f64>,
}

impl State {
    pub fn new(pose: Pose, clips: &[(Pose, Prepared)]) -> Option<Self> {
        let mut nearest = std::iter::once(pose).chain(stand_ins(pose));
        let (owner, prepared) = nearest.find_map(|near| clips.iter().find(|(owner, _)| *owner == near))?.clone();
        Some(Self { pose, owner, prepared, held_at: held_at(pose, owner) })
    }

    pub fn seconds(&self) -> f64 {
        self.prepared.clip.get_length().into()
    }

    /// The tree's parameter for its playback rate, if it has one.
    pub fn rate_parameter(&self) -> Option<StringName> {
        let scaled = self.held_at.is_some() || matches!(self.owner, Pose::Run | Pose::Jump | Pose::RunJump);
        scaled.then(|| StringName::from(&format!("parameters/{}/rate/scale", self.pose.name())))
    }

    fn node(&self) -> Gd<AnimationNode> {
        let mut clip = AnimationNodeAnimation::new_gd();
        clip.set_animation(self.owner.name());
        if let Some(progress) = self.held_at {
            clip.set_use_custom_timeline(true);
            clip.set_stretch_time_scale(false);
            clip.set_timeline_length(self.seconds());
            clip.set_start_offset(progress * self.seconds());
        }
        if self.rate_parameter().is_none() {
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

pub fn state_machine(
    states: &[State],
    fade: &Gd<AnimationNodeStateMachineTransition>,
) -> Gd<AnimationNodeStateMachine> {
    let mut machine = AnimationNodeStateMachine::new_gd();
    let names: Vec<StringName> = states.iter().map(|state| state.pose.name().into()).collect();
    for (state, name) in states.iter().zip(&names) {
        machine.add_node(name, &state.node());
    }
    for from in &names {
        for to in names.iter().filter(|&to| to != from) {
            machine.add_transition(from, to, fade);
        }
    }
    machine
}
