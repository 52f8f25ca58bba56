//! Keeps the state machine in step with the character.

use std::collections::HashMap;

use foothold_humanoid::{Anchor, pose_names, timing};
use foothold_sim::Pose;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::{Animation, AnimationNodeStateMachinePlayback};
use godot::prelude::*;

use super::PlatformerAnimator;
use super::action::Action;
use super::catalog::{Catalog, Refusals};
use super::graph::{Graph, State, Timing};
use super::layer::Layer;
use super::model::Model;
use super::prepare::{self, Prepared, Role};
use super::snapshot::Snapshot;
use super::sprite::Sprite;
use super::subject::Subject;
use crate::bindings::convert::ToEngine;

/// In seconds. A timed clip ends as the jump does, and should not start to fall a tick before the landing.
const LANDING_GRACE: f64 = 0.05;

/// What a built animator is playing.
pub struct Playing {
    pub subject: Subject,
    pub model: Model,
    pub catalog: Catalog,
    pub graph: Graph,
    pub playback: Gd<AnimationNodeStateMachinePlayback>,
    pub sprite: Option<Sprite>,
    pub action: Option<Action>,
    pub action_clips: HashMap<InstanceId, Gd<Animation>>,
    pub layer: Layer,
    pub progress: Progress,
}

#[derive(Default)]
pub struct Progress {
    /// The state of each pose that has been shown and is not basic. None if it has no clip.
    other_states: HashMap<String, Option<usize>>,
    /// That of the character's present pose.
    other_state: Option<usize>,
    /// The state that the pose asks for, and the one shown, which is `fall` once a jump outlasts its clip.
    shown: Option<(usize, usize)>,
    /// Seconds in this state. None until it has been drawn.
    elapsed: Option<f64>,
    /// While the tree is stopped off screen, the seconds of this state that it has yet to play.
    pub missed: Option<f64>,
    /// Whether any state has been drawn, so that there is something to fade from.
    drawn: bool,
    fading_from: Option<Snapshot>,
    /// How long the jump state lasts at least.
    jump_seconds: f64,
    /// The last rate given to the state shown.
    rate: Option<f64>,
    /// The speed that its clip's feet show, in m/s.
    stride_speed: Option<f64>,
}

impl Progress {
    pub fn has_been_drawn(&self) -> bool {
        self.elapsed.is_some()
    }
}

impl Playing {
    pub fn is_alive(&self) -> bool {
        self.subject.node.is_instance_valid() && self.model.root.is_instance_valid()
    }

    /// Whether a state, and the fall that a jump goes on to, do nothing but pose the model.
    fn only_poses(&self, index: usize) -> bool {
        let state = &self.graph.states[index];
        state.prepared.facts.only_poses
            && (state.timing != Timing::Jump || self.graph.states[Pose::Fall as usize].prepared.facts.only_poses)
    }

    /// Whether the tree has nothing to do but pose the model, even for a clip that it has faded from.
    pub fn is_steady(&self, fade_seconds: f64) -> bool {
        self.progress.shown.is_some_and(|(_, shown)| self.only_poses(shown))
            && self.progress.elapsed.is_some_and(|elapsed| elapsed > 2.0 * fade_seconds)
            && self.action.is_none()
            && self.layer.is_empty()
    }

    pub fn clip_name(&self, pose: &str) -> GString {
        let shown = self.progress.shown.filter(|_| pose == self.subject.pose).map(|(state, _)| state);
        let nearest = || shown.unwrap_or(pose_names::nearest_basic(pose).unwrap_or_default() as usize);
        let own = pose_names::basic(pose).is_none() && self.model.root.is_instance_valid();
        let own = own.then(|| self.prepare_other(pose, &mut Refusals::default())).flatten();
        own.as_ref().unwrap_or_else(|| &self.graph.states[nearest()].prepared).clip.get_name()
    }

    fn prepare_other(&self, pose: &str, refusals: &mut Refusals) -> Option<Prepared> {
        let role = pose_names::played_as(pose).map_or(Role::OtherPose, Role::Basic);
        refusals.first(self.catalog.for_pose(pose), |source| prepare::prepare(&self.model, source, role))
    }

    /// The state of a pose that is not basic. It is added when it is first needed, since a game may name any.
    fn other_state(&mut self, refusals: &mut Refusals) -> Option<usize> {
        let pose = self.subject.pose.clone();
        if pose_names::basic(&pose).is_some() {
            return None;
        }
        if let Some(&known) = self.progress.other_states.get(&pose) {
            return known;
        }
        let state = self.prepare_other(&pose, refusals).map(|prepared| {
            let anchored = |anchor| prepare::anchored(&self.model, &prepared, anchor, self.subject.place_of(anchor)?);
            let prepared = Anchor::of(&pose).and_then(anchored).unwrap_or(prepared);
            let timing = if pose == "climb" { Timing::Climb } else { Timing::of(pose_names::played_as(&pose)) };
            let state = State::new(&self.graph.free_name(&pose), prepared, timing);
            // The graph takes rest values from the nodes, which must not be in mid-action.
            self.layer.lift();
            let index = self.graph.add(&self.model, state);
            self.layer.draw(0.0);
            index
        });
        self.progress.other_states.insert(pose, state);
        state
    }

    fn show(&mut self, wanted: usize, index: usize) {
        let (progress, state) = (&mut self.progress, &self.graph.states[index]);
        let skeleton = self.model.skeleton.as_ref().map(|(node, _)| node).filter(|node| node.is_instance_valid());
        let fading = progress.fading_from.is_some() || !self.playback.get_fading_from_node().is_empty();
        let again = progress.shown.is_some_and(|(_, shown)| shown == index);
        // A mantle starts as a hang ends, and a fade would carry the hands up off the ledge with the capsule.
        let is_state_of =
            |pose, state: Option<usize>| state.is_some() && progress.other_states.get(pose) == Some(&state);
        let cuts = progress.missed.is_some()
            || is_state_of("hang", progress.shown.map(|it| it.1)) && is_state_of("mantle", Some(index));
        if cuts || fading || again || progress.elapsed.is_none() {
            self.layer.lift();
            progress.fading_from = (progress.drawn && !cuts).then(|| Snapshot::take(skeleton, &self.graph.moved_nodes));
            self.layer.draw(0.0);
            self.playback.start(&state.name);
        } else {
            self.playback.travel(&state.name);
        }
        (progress.shown, progress.elapsed, progress.rate) = (Some((wanted, index)), None, None);
        progress.missed = progress.missed.map(|_| 0.0);
        let stride = state.prepared.facts.stride.zip(skeleton.filter(|node| node.is_inside_tree()));
        progress.stride_speed =
            stride.map(|(stride, node)| (node.get_global_basis() * stride.to_engine()).length().into());
        if let Some(sprite) = self.sprite.as_mut().filter(|_| again && self.action.is_none()) {
            sprite.restart();
        }
    }

    /// A jump's pose comes back after a dash or a wall slide, and its clip must not take off again on the way down.
    fn is_past_take_off(&self, wanted: usize) -> bool {
        let was_interrupted = self.progress.shown.is_some_and(|(last, _)| last >= Pose::ALL.len());
        let velocity = self.subject.velocity;
        was_interrupted
            && self.graph.states[wanted].timing == Timing::Jump
            && velocity.y <= 0.0
            && velocity.length() > 0.0
    }

    fn jump_has_outlasted_its_clip(&self, state: &State) -> bool {
        state.timing == Timing::Jump
            && self.graph.states[Pose::Fall as usize].has_own_clip()
            && self.progress.elapsed.is_some_and(|elapsed| elapsed >= self.progress.jump_seconds)
            // A sprite's jump is often one frame, meant for the whole rise.
            && (self.sprite.is_none() || self.subject.velocity.y <= 0.0)
            && self.playback.get_current_play_position() >= state.seconds() as f32 - 1e-4
    }
}

impl PlatformerAnimator {
    pub(super) fn playing(&mut self) -> Option<&mut Playing> {
        self.playing.as_mut().filter(|playing| playing.is_alive())
    }

    pub(super) fn follow_pose(&mut self) {
        let Some(playing) = self.playing() else { return };
        if playing.subject.read() {
            let mut refusals = Refusals::default();
            playing.progress.other_state = playing.other_state(&mut refusals);
            self.report(refusals.messages());
            self.notice_edits();
        }
        let Some(playing) = self.playing() else { return };
        let wanted = playing.progress.other_state.unwrap_or(playing.subject.basic as usize);
        if playing.progress.shown.is_none_or(|(followed, _)| followed != wanted) {
            if !playing.only_poses(wanted) {
                self.resume();
            }
            let Some(playing) = self.playing().filter(|it| wanted < it.graph.states.len()) else { return };
            playing.show(wanted, if playing.is_past_take_off(wanted) { Pose::Fall as usize } else { wanted });
        }
        if !self.is_skipping() {
            self.scale_to_speed();
        }
    }

    pub(super) fn on_jumped(&mut self, duration: f64) {
        self.follow_pose();
        let timed = self.settings.time_jump && duration.is_normal();
        let Some(playing) = self.playing() else { return };
        let Some((wanted, shown)) = playing.progress.shown else { return };
        let state = &playing.graph.states[wanted];
        if state.timing != Timing::Jump {
            return;
        }
        let rate = if timed { timing::jump_rate(state.seconds(), duration, &playing.subject.movement()) } else { 1.0 };
        // A second jump may change no pose.
        if playing.progress.elapsed.is_some() || playing.progress.missed.is_some() || shown != wanted {
            playing.show(wanted, wanted);
        }
        playing.progress.jump_seconds = if timed { duration + LANDING_GRACE } else { 0.0 };
        self.set_rate(rate);
    }

    /// Runs each time the tree has written a pose.
    pub(super) fn after_mix(&mut self) {
        let catching_up = self.culling.catching_up;
        if catching_up.is_none() {
            // The game may have started the tree again itself.
            self.end_skipping();
        }
        let delta = catching_up.unwrap_or_else(|| self.mixed_seconds());
        let fade_seconds = self.settings.fade_seconds;
        let Some(playing) = self.playing() else { return };
        playing.layer.lift();
        let progress = &mut playing.progress;
        let elapsed = progress.elapsed.unwrap_or(0.0) + delta;
        (progress.elapsed, progress.drawn) = (Some(elapsed), true);
        match &mut progress.fading_from {
            Some(snapshot) if elapsed < fade_seconds => snapshot.blend((elapsed / fade_seconds) as f32),
            done => *done = None,
        }
        self.advance_action(delta);
        if let Some(playing) = self.playing().filter(|_| catching_up != Some(0.0))
            && let Some((wanted, shown)) = playing.progress.shown
            && playing.jump_has_outlasted_its_clip(&playing.graph.states[shown])
        {
            let clip_seconds = playing.graph.states[shown].seconds() / playing.progress.rate.unwrap_or(1.0);
            let fallen = (elapsed - clip_seconds.max(playing.progress.jump_seconds)).max(0.0);
            playing.show(wanted, Pose::Fall as usize);
            playing.progress.missed = playing.progress.missed.map(|_| fallen);
        }
        // A loaded state changes the pose with no signal.
        if catching_up.is_none() {
            self.follow_pose();
        }
        self.show_on_sprite();
    }

    /// How far the tree has just advanced.
    fn mixed_seconds(&self) -> f64 {
        let tree = self.base();
        match tree.get_callback_mode_process() {
            AnimationCallbackModeProcess::PHYSICS => tree.get_physics_process_delta_time(),
            AnimationCallbackModeProcess::IDLE => tree.get_process_delta_time(),
            // Godot does not pass on what `advance` was given, but a clip that is moving shows it.
            _ => {
                let moved = tree.get("parameters/current_delta").try_to().unwrap_or(0.0);
                let seconds = moved / self.playing.as_ref().and_then(|it| it.progress.rate).unwrap_or(1.0);
                if seconds.is_normal() { seconds.abs() } else { tree.get_process_delta_time() }
            }
        }
    }

    fn show_on_sprite(&mut self) {
        let Some(playing) = self.playing.as_mut().filter(|it| it.sprite.is_some() && it.is_alive()) else { return };
        let Some((sprite, (_, shown))) = playing.sprite.as_mut().zip(playing.progress.shown) else { return };
        sprite.face(&playing.subject);
        let state = &playing.graph.states[shown];
        let update = match &playing.action {
            Some(action) => sprite.show(&action.clip, Timing::AsMade, 1.0),
            None => sprite.show(&state.prepared.clip, state.timing, playing.progress.rate.unwrap_or(1.0)),
        };
        if let Some(update) = update {
            let _reentrant = self.base_mut();
            update();
        }
    }

    pub(super) fn scale_to_speed(&mut self) {
        let Some(Playing { subject, graph, progress, .. }) = &self.playing else { return };
        let Some((_, shown)) = progress.shown else { return };
        let rate = match graph.states[shown].timing {
            Timing::AsMade | Timing::Jump => return,
            Timing::Held(_) => 0.0,
            _ if !self.settings.scale_run => 1.0,
            Timing::Climb => timing::climb_rate(subject.velocity),
            Timing::Run => {
                let is_run = shown == Pose::Run as usize;
                let set = Some(self.settings.run_clip_speed).filter(|&speed| speed > 0.0 && is_run);
                let usual = || subject.movement().speed * if is_run { 1.0 } else { timing::CRAWL_SHARE };
                timing::run_rate(
                    subject.velocity.with_y(0.0).length(),
                    set.or(progress.stride_speed).unwrap_or_else(usual),
                )
            }
        };
        self.set_rate(rate);
    }

    fn set_rate(&mut self, rate: f64) {
        let Some(Playing { graph, progress, .. }) = &mut self.playing else { return };
        let parameter = progress.shown.and_then(|(_, shown)| graph.states[shown].rate_parameter.as_ref());
        if let Some(parameter) = parameter.filter(|_| progress.rate.is_none_or(|last| (rate - last).abs() > 1e-3)) {
            progress.rate = Some(rate);
            let parameter = parameter.clone();
            self.base_mut().set(&parameter, &rate.to_variant());
        }
    }

    pub(super) fn apply_fade(&mut self) {
        if let Some(playing) = &mut self.playing {
            playing.graph.fade.set_xfade_time(self.settings.fade_seconds as f32);
        }
    }
}
