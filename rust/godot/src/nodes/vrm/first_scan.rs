//! Makes the editor's first meeting with the addon go as any later start does.
//!
//! Godot finds a new extension during its first scan of the project, and adds the extension's plugins only once that
//! scan has decided which files to import.

use godot::classes::{EditorInterface, EditorPlugin, Engine, GDScript};
use godot::prelude::*;

use super::import;

/// Adds the importers at once if the editor is already running, so that the scan knows of them.
pub fn add_importers_early() {
    let engine = Engine::singleton();
    if engine.is_editor_hint() && engine.get_main_loop().is_some() {
        // Only a plugin can add one, though it keeps no record of having done so.
        let mut plugin = EditorPlugin::new_alloc();
        import::add_importers(&mut plugin);
        plugin.free();
    }
}

/// Godot reloads its help on a thread when it finds an extension, and crashes if it quits before that is done, as
/// `--import` does. Asking about the help of any script waits for the thread.
pub fn wait_for_help() {
    let editor = EditorInterface::singleton();
    let is_first_scan = editor.get_resource_filesystem().is_some_and(|files| files.is_scanning());
    if let Some(mut scripts) = editor.get_script_editor().filter(|it| is_first_scan && it.is_node_ready()) {
        let mut script = GDScript::new_gd();
        script.set_source_code("extends RefCounted");
        script.reload();
        scripts.clear_docs_from_script(&script);
    }
}
