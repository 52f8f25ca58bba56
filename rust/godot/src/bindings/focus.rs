//! What belongs to the control that has the keyboard.

use godot::classes::{Control, InputEvent, InputEventKey};
use godot::global::Key;
use godot::prelude::*;

/// The focused control of the node's own viewport or of the window round it.
pub fn focused_control(node: &Node) -> Option<Gd<Control>> {
    node.get_viewport()?.gui_get_focus_owner().or_else(|| node.get_window()?.gui_get_focus_owner())
}

pub fn is_typing(node: &Node) -> bool {
    focused_control(node).is_some_and(|control| control.is_class("LineEdit") || control.is_class("TextEdit"))
}

/// Godot passes on the key that presses a focused button as though nothing had used it.
pub fn is_for_interface(node: &Node, event: &Gd<InputEvent>) -> bool {
    if focused_control(node).is_none() {
        return false;
    }
    let key = event.clone().try_cast::<InputEventKey>().ok();
    event.is_action("ui_accept") || key.is_some_and(|key| key.get_physical_keycode() == Key::SPACE || is_typing(node))
}
