//! A clip that is played over the pose, on the whole body or a part of it.

use foothold_humanoid::timing::ActionClock;
use godot::classes::Animation;
use godot::classes::animation::LoopMode;
use godot::prelude::*;

use super::catalog::Refusals;
use super::events::Events;
use super::layer::Target;
use super::prepare::{self, Role};
use super::{PlatformerAnimator, sources};

pub struct Action {
    pub clip: Gd<Animation>,
    clock: ActionClock,
    pub events: Option<Events>,
}

impl Action {
    pub fn name(&self) -> GString {
        self.clip.get_name()
    }

    fn position(&self) -> f64 {
        let (time, length) = (self.clock.seconds, f64::from(self.clip.get_length()));
        match self.clip.get_loop_mode() {
            LoopMode::LINEAR => time % length,
            LoopMode::PINGPONG => godot::global::pingpong(time, length),
            _ => time.min(length),
        }
    }
}

impl PlatformerAnimator {
    pub(super) fn start_action(&mut self, clip: &Variant, from_bone: &str) -> Result<(), String> {
        let tree = self.to_gd().upcast();
        let playing = self.playing().filter(|playing| playing.model.root.is_inside_tree());
        let playing = playing.ok_or("the animator is not playing on a model")?;
        let (model, mut refusals) = (&playing.model, Refusals::default());
        let play = |source: &_| prepare::prepare(model, source, Role::Action);
        let prepared = match clip.try_to::<Gd<Resource>>() {
            Ok(resource) => refusals.first(sources::from_resource(&resource).iter(), play),
            Err(_) => refusals.first(playing.catalog.for_action(&clip.to_string()), play),
        };
        let missing = || refusals.cause().unwrap_or_else(|| format!("the clips are: {}", playing.catalog.listed()));
        let clip = prepared.ok_or_else(missing)?.clip;
        let covers = model.part(from_bone)?;
        let tracks = (0..clip.get_track_count()).filter_map(|at| Some((at, Target::of(&model.root, &clip, at)?)));
        let tracks = tracks.filter(|(_, target)| covers(target)).collect();

        playing.layer.enter(tracks);
        playing.sprite.iter_mut().for_each(|sprite| sprite.restart());
        // Holding the copy keeps it shared, so that each later swing is not retargeted again.
        playing.action_clips.insert(clip.instance_id(), clip.clone());
        let (root, rest) = (playing.model.root.clone(), playing.graph.rest.clone());
        let length = Some(clip.get_length().into()).filter(|_| clip.get_loop_mode() == LoopMode::NONE);
        let replaced =
            playing.action.replace(Action { clip: clip.clone(), clock: ActionClock::new(length), events: None });
        let events = {
            let _reentrant = self.base_mut();
            replaced.and_then(|action| action.events).into_iter().for_each(Events::end);
            Events::start(tree, &root, &clip, &rest)
        };
        match self.action().filter(|action| action.clip == clip && action.events.is_none()) {
            Some(action) => action.events = events,
            None => events.into_iter().for_each(Events::end),
        }
        Ok(())
    }

    fn action(&mut self) -> Option<&mut Action> {
        self.playing.as_mut()?.action.as_mut()
    }

    /// Draws the action, or what is left of the last one, over the frame's pose.
    pub(super) fn advance_action(&mut self, delta: f64) {
        let fade_seconds = self.settings.fade_seconds;
        let Some(playing) = self.playing() else { return };
        // A sprite does not blend, so its action has no fade to wait for.
        let fade_seconds = if playing.sprite.is_some() { 0.0 } else { fade_seconds };
        if let Some(action) = &mut playing.action {
            if action.clock.advance(delta, fade_seconds) {
                playing.layer.leave();
            }
            playing.layer.sample(&action.clip, action.position());
        }
        playing.layer.draw(if fade_seconds > 0.0 { delta / fade_seconds } else { 1.0 });
        if let Some(events) = self.action().and_then(|action| action.events.clone()) {
            let _reentrant = self.base_mut();
            events.advance(delta);
        }
        if self.action().is_some_and(|action| action.clock.is_over(fade_seconds)) {
            self.finish_action();
        }
    }

    pub(super) fn finish_action(&mut self) {
        let Some(playing) = &mut self.playing else { return };
        let Some(action) = playing.action.take() else { return };
        playing.layer.leave();
        let mut this = self.base_mut();
        action.events.into_iter().for_each(Events::end);
        this.emit_signal("action_finished", &[]);
    }
}
