//! The tracks of an action that are not blended: calls, sounds and switched properties such as a hit box.

use godot::classes::animation::TrackType;
use godot::classes::animation_mixer::AnimationCallbackModeProcess;
use godot::classes::node::InternalMode;
use godot::classes::{Animation, AnimationLibrary, AnimationPlayer, AnimationTree};
use godot::prelude::*;

use super::graph::{MADE_META, property_of};
use super::layer::Target;
use crate::nodes::vrm::body::is_transform;

/// Its methods run the game's scripts, so the animator must not be borrowed during them.
#[derive(Clone)]
pub struct Events {
    player: Gd<AnimationPlayer>,
    /// What each switched property was before the action.
    earlier: Vec<(Gd<Node>, NodePath, Variant)>,
}

impl Events {
    /// Gives them to a hidden player under `tree`, if there are any. The tree sets back those in `rest` by itself.
    pub fn start(
        mut tree: Gd<AnimationTree>,
        root: &Gd<Node>,
        clip: &Gd<Animation>,
        rest: &Gd<Animation>,
    ) -> Option<Self> {
        let (mut events, mut earlier) = (Animation::new_gd(), Vec::new());
        for track in (0..clip.get_track_count()).filter(|&track| clip.track_is_enabled(track)) {
            let (kind, path) = (clip.track_get_type(track), clip.track_get_path(track));
            let is_event = !is_transform(kind) && Target::of(root, clip, track).is_none();
            let Some(node) = root.get_node_or_null(&path).filter(|_| is_event) else { continue };
            clip.clone().copy_track(track, &events);
            if matches!(kind, TrackType::VALUE | TrackType::BEZIER) && rest.find_track(&path, kind) < 0 {
                earlier.push((node.clone(), property_of(&path), node.get_indexed(&property_of(&path))));
            }
        }
        if events.get_track_count() == 0 {
            return None;
        }
        events.set_length(clip.get_length());
        events.set_loop_mode(clip.get_loop_mode());
        let (mut library, mut player) = (AnimationLibrary::new_gd(), AnimationPlayer::new_alloc());
        library.add_animation("action", &events);
        player.set_meta(MADE_META, &true.to_variant());
        player.set_callback_mode_process(AnimationCallbackModeProcess::MANUAL);
        player.set_callback_mode_method(tree.get_callback_mode_method());
        player.set_callback_mode_discrete(tree.get_callback_mode_discrete());
        player.set_root_node(&NodePath::from(&format!("../{}", tree.get_path_to(root))));
        player.add_animation_library("", &library);
        tree.add_child_ex(&player).internal(InternalMode::BACK).done();
        player.play_ex().name("action").done();
        Some(Self { player, earlier })
    }

    pub fn advance(mut self, seconds: f64) {
        if self.player.is_instance_valid() {
            self.player.advance(seconds);
        }
    }

    /// An attack that is cut short must not leave its hit box on.
    pub fn end(mut self) {
        if self.player.is_instance_valid() {
            self.player.queue_free();
        }
        for (mut node, property, value) in self.earlier.into_iter().filter(|(node, ..)| node.is_instance_valid()) {
            node.set_indexed(&property, &value);
        }
    }
}
