//! When the animator builds: on entering the scene, after a change, and when its model is replaced.

use godot::classes::object::ConnectFlags;
use godot::classes::{AnimationNodeStateMachine, Engine};
use godot::prelude::*;

use super::PlatformerAnimator;

impl PlatformerAnimator {
    pub(super) fn start(&mut self) {
        self.started = true;
        if in_editor() {
            // An AnimationTree warns while it has no graph. This one is never saved.
            self.base_mut().set_tree_root(&AnimationNodeStateMachine::new_gd());
            return;
        }
        self.signals().mixer_applied().connect_self(Self::after_mix);
        // A script may be about to add the model or the clips, so problems wait for the end of the frame.
        if !self.build().is_empty() {
            self.queue_build();
        }
    }

    /// Runs at the end of the frame with nothing borrowed, unless the node has been freed.
    pub(super) fn later(&self, action: fn(&mut Gd<Self>)) {
        let mut this = self.to_gd();
        self.to_gd().linked_callable("later", move |_| action(&mut this)).call_deferred(&[]);
    }

    pub(super) fn queue_build(&mut self) {
        if self.started && !std::mem::replace(&mut self.build_queued, true) {
            self.later(|this| {
                if std::mem::take(&mut this.bind_mut().build_queued) {
                    this.update_configuration_warnings();
                    this.bind_mut().build_and_report();
                }
            });
        }
    }

    pub(super) fn build_and_report(&mut self) {
        self.build_queued = false;
        if in_editor() || !self.started || !self.base().is_inside_tree() {
            return;
        }
        let problems = self.build();
        for problem in problems.iter().filter(|problem| !self.reported.contains(problem)) {
            godot_warn!("{}: {problem}", self.base().get_path());
        }
        self.reported = problems;
    }

    /// Builds again when a model arrives or leaves.
    pub(super) fn watch_siblings(&mut self) {
        let Some(mut parent) = self.base().get_parent() else { return };
        let mut this = self.to_gd();
        // A Rust closure that is connected in the editor makes the bindings warn when the editor exits.
        let handler = if in_editor() {
            self.base().callable("update_configuration_warnings")
        } else {
            self.to_gd().linked_callable("siblings_changed", move |_| this.bind_mut().build_if_model_is_gone())
        };
        parent.connect_flags("child_order_changed", &handler, ConnectFlags::DEFERRED);
        self.watcher = Some((parent, handler));
        if self.started {
            self.queue_build();
        }
    }

    pub(super) fn unwatch_siblings(&mut self) {
        if let Some((mut parent, handler)) = self.watcher.take() {
            parent.disconnect("child_order_changed", &handler);
        }
    }

    fn build_if_model_is_gone(&mut self) {
        let here =
            |root: &Gd<Node>| root.is_instance_valid() && root.is_inside_tree() && !root.is_queued_for_deletion();
        if !self.playing.as_ref().is_some_and(|playing| here(&playing.root)) {
            self.queue_build();
        }
    }
}

pub fn in_editor() -> bool {
    Engine::singleton().is_editor_hint()
}
