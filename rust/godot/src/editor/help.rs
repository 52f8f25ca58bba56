//! Godot leaves out every extension's help in the session that builds its help cache, which is a new user's first.

use godot::classes::{EditorInterface, Engine, FileAccess, GDExtensionManager, Input, Time};
use godot::prelude::*;

/// When the editor was started, in Unix time. Ask early: the two clocks part while a machine sleeps.
pub fn start_time() -> f64 {
    let time = Time::singleton();
    time.get_unix_time_from_system() - time.get_ticks_msec() as f64 / 1000.0
}

/// Makes the editor read the help again if its cache is new. Returns whether that is settled.
pub fn restore(started: f64) -> bool {
    // An import or an export has no use for help, and can crash if it quits while help is being read.
    if Input::singleton().get_last_mouse_velocity() == Vector2::ZERO {
        return false;
    }
    let Some(paths) = EditorInterface::singleton().get_editor_paths() else { return true };
    let version = Engine::singleton().get_version_info();
    let cache =
        format!("{}/editor_doc_cache-{}.{}.res", paths.get_cache_dir(), version.at("major"), version.at("minor"));
    if !FileAccess::file_exists(&cache) {
        return false;
    }
    if FileAccess::get_modified_time(&cache) as f64 >= started.floor() {
        GDExtensionManager::singleton().call_deferred("emit_signal", &["extensions_reloaded".to_variant()]);
    }
    true
}
