//! Stops the tree while nobody can see its model, and makes up the time in one step when somebody can.

use std::rc::Rc;

use godot::classes::Engine;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::notify::Skeleton3DNotification;
use godot::prelude::*;

use super::PlatformerAnimator;
use super::audience::{Seat, Sight};
use super::follow::Playing;
use super::outline::Outline;

/// How often, in seconds, one that is stopped looks again at what is slow to read.
const CHECK_SECONDS: f64 = 1.0;
/// For how many frames Godot holds a clip at its start when it fades to it.
const STILL_FRAMES: f64 = 2.0;

#[derive(Default)]
pub struct Culling {
    seat: Option<Rc<Seat>>,
    pub outline: Option<Outline>,
    /// The seconds of the step with which it is catching up.
    pub catching_up: Option<f64>,
    /// Seconds for which the last answer of `runs_only_for_show` stands.
    checked_for: f64,
}

impl PlatformerAnimator {
    pub(super) fn switch_culling(&mut self) {
        let is_playing = self.base().is_inside_tree() && !Engine::singleton().is_editor_hint();
        if !(self.settings.cull_off_screen && is_playing) {
            self.resume();
            self.culling = Culling::default();
        } else if self.culling.seat.is_none() {
            self.culling.seat = Some(Seat::take(self.to_gd()));
        }
    }

    /// Its model may have left already, so it does not catch up.
    pub(super) fn stop_culling(&mut self) {
        self.end_skipping();
        self.culling = Culling::default();
    }

    pub(super) fn is_skipping(&self) -> bool {
        self.playing.as_ref().is_some_and(|playing| playing.progress.missed.is_some())
    }

    /// Runs at the end of each frame.
    pub(super) fn cull(&mut self, sight: &Sight) {
        self.culling.checked_for -= sight.seconds;
        if !self.is_skipping() {
            return self.stop_if_unseen(sight);
        }
        // A loaded state changes the pose with no signal.
        self.follow_pose();
        if let Some(missed) = self.playing.as_mut().and_then(|playing| playing.progress.missed.as_mut()) {
            *missed += sight.seconds;
            if self.is_unseen(sight) && (self.culling.checked_for > 0.0 || self.runs_only_for_show()) {
                return;
            }
        }
        self.resume();
        // Godot would not pass the bones on to the meshes until the next frame.
        let skeleton = self.culling.outline.as_ref().filter(|it| it.is_in_place()).map(|it| it.skeleton.clone());
        if let Some(mut skeleton) = skeleton {
            let _reentrant = self.base_mut();
            skeleton.notify(Skeleton3DNotification::UPDATE_SKELETON);
        }
    }

    fn stop_if_unseen(&mut self, sight: &Sight) {
        let fade_seconds = self.settings.fade_seconds;
        let is_steady = |it: &&Playing| it.is_alive() && it.is_steady(fade_seconds);
        let Some(playing) = self.playing.as_ref().filter(is_steady) else { return };
        if !self.culling.outline.as_ref().is_some_and(Outline::is_current) {
            self.culling.outline = Outline::of(&playing.model);
        }
        if self.is_unseen(sight) && self.base().can_process() && self.runs_only_for_show() {
            self.playing.iter_mut().for_each(|playing| playing.progress.missed = Some(0.0));
            self.base_mut().set_process_internal(false);
        }
    }

    fn runs_by_frames(&self) -> bool {
        self.base().is_active() && self.base().get_callback_mode_process() == AnimationCallbackModeProcess::IDLE
    }

    /// Whether the game has no use of its own for the tree's steps.
    fn runs_only_for_show(&mut self) -> bool {
        self.culling.checked_for = CHECK_SECONDS;
        let tree = self.base();
        self.runs_by_frames()
            && tree.get_root_motion_track().is_empty()
            && !["animation_started", "animation_finished"].into_iter().any(|signal| tree.has_connections(signal))
            && tree.get_signal_connection_list("mixer_applied").len() == 1
            && self.culling.outline.as_ref().is_some_and(|outline| !outline.has_listeners())
    }

    /// A world with no camera is a server's or a tool's, which animates only because it wants the bones.
    fn is_unseen(&self, sight: &Sight) -> bool {
        let (Some(playing), Some(outline)) = (&self.playing, &self.culling.outline) else { return false };
        let Some((_, onlookers)) = sight.worlds.iter().find(|it| it.0 == outline.world) else { return false };
        outline.is_current()
            && !outline.is_relied_on()
            && !onlookers.may_see(outline.bounds(playing.subject.speed * sight.tick_seconds))
    }

    /// Lets the tree run by itself again, from where it was.
    pub(super) fn end_skipping(&mut self) {
        if self.playing.as_mut().and_then(|playing| playing.progress.missed.take()).is_some() {
            let runs = self.runs_by_frames();
            self.base_mut().set_process_internal(runs);
        }
    }

    /// Brings the pose up to date, if it is not.
    pub(super) fn resume(&mut self) {
        // The second round is for a jump that has outlasted its clip.
        for _ in 0..2 {
            let missed = self.playing().and_then(|playing| playing.progress.missed);
            let can_step =
                || self.culling.catching_up.is_none() && self.runs_by_frames() && self.base().is_inside_tree();
            let Some(missed) = missed.filter(|_| can_step()) else { break };
            self.scale_to_speed();
            // Godot's state machine takes a step to start a state, however long that is.
            let is_new = self.playing().is_some_and(|playing| !playing.progress.has_been_drawn());
            let still = if is_new { STILL_FRAMES * self.base().get_process_delta_time() } else { 0.0 };
            for seconds in [0.0, missed] {
                self.culling.catching_up = Some(seconds);
                self.base_mut().advance((seconds - still).max(0.0));
            }
            self.culling.catching_up = None;
            if self.playing().is_none_or(|playing| playing.progress.has_been_drawn()) {
                break;
            }
        }
        self.end_skipping();
    }
}
