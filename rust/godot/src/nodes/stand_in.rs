//! Copies of the player's scene that are not this machine's player: ghosts, and other people.

use godot::classes::node::ProcessMode;
use godot::classes::{AudioListener3D, Camera3D, CanvasLayer};
use godot::prelude::*;

use crate::nodes::jump_input::JumpInput;
use crate::nodes::scripted_jump::ScriptedJump;

/// Turns off the input, cameras, listeners and interface under `root`. They stay, since its scripts may refer to them.
pub fn mute(root: &Gd<Node>) {
    for node in root.find_children_ex("*").owned(false).done().iter_shared() {
        match_class! { node,
            mut input @ JumpInput => input.bind_mut().set_enabled(false),
            mut hop @ ScriptedJump => hop.set("action", &StringName::default().to_variant()),
            mut camera @ Camera3D => camera.clear_current(),
            mut listener @ AudioListener3D => listener.clear_current(),
            mut layer @ CanvasLayer => {
                layer.hide();
                layer.set_process_mode(ProcessMode::DISABLED);
            },
            _ => {}
        }
    }
}
