//! Offers the addon's script templates in the Attach Script dialog.

use godot::classes::{DirAccess, ProjectSettings};
use godot::prelude::*;

const SETTING: &str = "editor/script/templates_search_path";
const PROJECTS: &str = "res://script_templates";
const OURS: &str = "res://addons/foothold/script_templates";

/// Godot searches one folder, so ours stands in only while the project has none. It is made the setting's default too,
/// which keeps it out of project.godot.
pub fn offer() {
    let mut settings = ProjectSettings::singleton();
    let now = settings.get_setting(SETTING).to_string();
    let wanted = if DirAccess::dir_exists_absolute(PROJECTS) { PROJECTS } else { OURS };
    if now != wanted && [PROJECTS, OURS].contains(&now.as_str()) {
        settings.set_initial_value(SETTING, &wanted.to_variant());
        settings.set_setting(SETTING, &wanted.to_variant());
    }
}
