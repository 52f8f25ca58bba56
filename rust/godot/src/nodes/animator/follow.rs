//! Keeps the state machine in step with the character.

use foothold_humanoid::timing;
use foothold_sim::Pose;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{AnimationNodeStateMachinePlayback, Skeleton3D};
use godot::prelude::*;

use super::PlatformerAnimator;
use super::graph::State;
use super::snapshot::Snapshot;
use super::subject::Subject;

/// In seconds. A timed clip ends as the jump does, and should not start to fall a tick before the landing.
const LANDING_GRACE: f64 = 0.05;

/// What a built animator is playing.
pub struct Playing {
    pub subject: Subject,
    pub root: Gd<Node>,
    pub skeleton: Option<Gd<Skeleton3D>>,
    pub moved_nodes: Vec<Gd<Node3D>>,
    pub playback: Gd<AnimationNodeStateMachinePlayback>,
    /// In the order of `Pose::ALL`.
    pub states: Vec<State>,
    pub run_rate: Option<StringName>,
    /// The speed that the run clip's feet show, in m/s.
    pub stride_speed: Option<f64>,
    pub progress: Progress,
}

#[derive(Default)]
pub struct Progress {
    /// The character's pose, and the state shown for it, which is `fall` once a jump outlasts its clip.
    shown: Option<(Pose, Pose)>,
    /// Seconds in this state. None until it has been drawn.
    elapsed: Option<f64>,
    /// Whether any state has been drawn, so that there is something to fade from.
    drawn: bool,
    fading_from: Option<Snapshot>,
    /// How long the jump state lasts at least.
    jump_seconds: f64,
    /// The last rate given to the run.
    run_rate: f64,
}

impl Playing {
    pub fn state(&self, pose: Pose) -> &State {
        &self.states[pose as usize]
    }

    fn show(&mut self, pose: Pose, state: Pose) {
        let progress = &mut self.progress;
        let fading = progress.fading_from.is_some() || !self.playback.get_fading_from_node().is_empty();
        let again = progress.shown.is_some_and(|(_, shown)| shown == state);
        if fading || again || progress.elapsed.is_none() {
            progress.fading_from = progress.drawn.then(|| Snapshot::take(self.skeleton.as_ref(), &self.moved_nodes));
            self.playback.start(state.name());
        } else {
            self.playback.travel(state.name());
        }
        (progress.shown, progress.elapsed) = (Some((pose, state)), None);
    }

    fn jump_has_outlasted_its_clip(&self, state: Pose) -> bool {
        matches!(state, Pose::Jump | Pose::RunJump)
            && self.state(Pose::Fall).owner == Pose::Fall
            && self.progress.elapsed.is_some_and(|elapsed| elapsed >= self.progress.jump_seconds)
            && matches!(self.state(state).owner, Pose::Jump | Pose::RunJump)
            && self.playback.get_current_play_position() >= self.state(state).seconds() as f32 - 1e-4
    }
}

impl PlatformerAnimator {
    fn playing(&mut self) -> Option<&mut Playing> {
        self.playing.as_mut().filter(|playing| playing.subject.node.is_instance_valid())
    }

    pub(super) fn follow_pose(&mut self) {
        let Some(playing) = self.playing() else { return };
        let (pose, speed) = playing.subject.motion();
        if playing.progress.shown.is_none_or(|(followed, _)| followed != pose) {
            playing.show(pose, pose);
        }
        if pose == Pose::Run {
            self.scale_run(speed);
        }
    }

    pub(super) fn on_jumped(&mut self, duration: f64) {
        self.follow_pose();
        let timed = self.time_jump_to_apex && duration.is_normal();
        let Some(playing) = self.playing() else { return };
        let Some((pose @ (Pose::Jump | Pose::RunJump), state)) = playing.progress.shown else { return };
        // A jump in the air changes no pose.
        if playing.progress.elapsed.is_some() || state != pose {
            playing.show(pose, pose);
        }
        playing.progress.jump_seconds = if timed { duration + LANDING_GRACE } else { 0.0 };
        let state = playing.state(pose);
        let movement = playing.subject.movement();
        let rate = if timed { timing::jump_rate(state.seconds(), duration, &movement) } else { 1.0 };
        if let Some(parameter) = state.rate_parameter().filter(|_| state.held_at.is_none()) {
            self.base_mut().set(&parameter, &rate.to_variant());
        }
    }

    /// Runs each time the tree has written a pose.
    pub(super) fn after_mix(&mut self) {
        let in_physics = self.base().get_callback_mode_process() == AnimationCallbackModeProcess::PHYSICS;
        let delta = if in_physics {
            self.base().get_physics_process_delta_time()
        } else {
            self.base().get_process_delta_time()
        };
        let fade_seconds = self.fade_seconds;
        let Some(playing) = self.playing() else { return };
        let progress = &mut playing.progress;
        let elapsed = progress.elapsed.unwrap_or(0.0) + delta;
        (progress.elapsed, progress.drawn) = (Some(elapsed), true);
        match &mut progress.fading_from {
            Some(snapshot) if elapsed < fade_seconds => snapshot.blend((elapsed / fade_seconds) as f32),
            done => *done = None,
        }
        if let Some((pose, state)) = playing.progress.shown
            && playing.jump_has_outlasted_its_clip(state)
        {
            playing.show(pose, Pose::Fall);
        }
        // A loaded state changes the pose with no signal.
        self.follow_pose();
    }

    fn scale_run(&mut self, speed: f64) {
        let Some(playing) = self.playing.as_mut() else { return };
        let natural = Some(self.run_clip_speed)
            .filter(|&speed| speed > 0.0)
            .or(playing.stride_speed)
            .unwrap_or_else(|| playing.subject.movement().speed);
        let rate = if self.scale_run_to_speed { timing::run_rate(speed, natural) } else { 1.0 };
        if let Some(parameter) = &playing.run_rate
            && (rate - playing.progress.run_rate).abs() > 1e-3
        {
            playing.progress.run_rate = rate;
            let parameter = parameter.clone();
            self.base_mut().set(&parameter, &rate.to_variant());
        }
    }
}
