//! When the animator builds: on entering the scene, after a change, and when its model is replaced.

use godot::classes::object::ConnectFlags;
use godot::classes::{AnimationNodeStateMachine, Engine};
use godot::prelude::*;

use super::PlatformerAnimator;

#[derive(Default)]
pub struct Life {
    started: bool,
    build_queued: bool,
    /// Its connections to the character.
    pub handlers: Vec<(&'static str, Callable)>,
    /// Its connection to its parent's `child_order_changed`.
    watcher: Option<(Gd<Node>, Callable)>,
    reported: Vec<String>,
    /// The hash of `pose_clips` at the last build.
    pub pose_clips: u32,
}

impl PlatformerAnimator {
    pub(super) fn start(&mut self) {
        if std::mem::replace(&mut self.life.started, true) {
            return;
        }
        if in_editor() {
            // An AnimationTree warns while it has no graph. This one is never saved.
            self.base_mut().set_tree_root(&AnimationNodeStateMachine::new_gd());
            return self.queue_build();
        }
        self.signals().mixer_applied().connect_self(Self::after_mix);
        // A script may be about to add the model or the clips, so problems wait for the end of the frame.
        if !self.build().is_empty() {
            self.queue_build();
        }
    }

    /// Builds at the end of the frame.
    pub(super) fn queue_build(&mut self) {
        if !self.life.started || std::mem::replace(&mut self.life.build_queued, true) {
            return;
        }
        let mut this = self.to_gd();
        let build = self.handler(move || {
            if this.bind().life.build_queued {
                this.bind_mut().build_and_report();
            }
        });
        build.call_deferred(&[]);
    }

    /// The editor gets a plain `rebuild`, since it may reload the library while it still holds a Rust closure.
    fn handler(&self, mut action: impl FnMut() + 'static) -> Callable {
        if in_editor() {
            self.base().callable("rebuild")
        } else {
            self.to_gd().linked_callable("build", move |_| action())
        }
    }

    /// No setter hears of `pose_clips[pose] = clip`.
    pub(super) fn notice_edits(&mut self) {
        if self.life.pose_clips != self.settings.names.by_pose.hash_u32() {
            self.queue_build();
        }
    }

    /// Builds now if it is about to, so that what a script has just set counts.
    pub(super) fn build_if_changed(&mut self) {
        self.notice_edits();
        self.build_if_model_is_gone();
        if self.life.build_queued {
            self.build_and_report();
        }
    }

    pub(super) fn build_and_report(&mut self) {
        self.life.build_queued = false;
        if !self.life.started || !self.base().is_inside_tree() {
            return;
        }
        if in_editor() {
            self.base_mut().update_configuration_warnings();
            return self.preview();
        }
        let problems = self.build();
        self.report(problems.iter().cloned());
        self.life.reported = problems;
    }

    pub(super) fn report(&mut self, problems: impl Iterator<Item = String>) {
        for problem in problems {
            if !self.life.reported.contains(&problem) && self.base().is_inside_tree() {
                godot_warn!("{}: {problem}", self.base().get_path());
                self.life.reported.push(problem);
            }
        }
    }

    /// Builds again when a model arrives or leaves.
    pub(super) fn watch_siblings(&mut self) {
        let Some(mut parent) = self.base().get_parent() else { return };
        let mut this = self.to_gd();
        let handler = self.handler(move || this.bind_mut().build_if_model_is_gone());
        parent.connect_flags("child_order_changed", &handler, ConnectFlags::DEFERRED);
        self.life.watcher = Some((parent, handler));
        self.queue_build();
    }

    pub(super) fn unwatch_siblings(&mut self) {
        if let Some((mut parent, handler)) = self.life.watcher.take() {
            parent.disconnect("child_order_changed", &handler);
        }
    }

    fn build_if_model_is_gone(&mut self) {
        let here =
            |root: &Gd<Node>| root.is_instance_valid() && root.is_inside_tree() && !root.is_queued_for_deletion();
        if !self.playing.as_ref().is_some_and(|playing| here(&playing.model.root)) {
            self.queue_build();
        }
    }
}

fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
