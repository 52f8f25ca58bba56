//! Imports the files that the editor misses on the day it first meets the addon.
//!
//! An extension that the first scan discovers gets its editor plugins only once that scan is under way, so the scan
//! skips `.vrma` files and `player.tscn` would not open until the editor was restarted.

use godot::classes::object::ConnectFlags;
use godot::classes::{DirAccess, EditorFileSystemDirectory, EditorInterface};
use godot::prelude::*;

/// `plugin` has a method `import_missed`.
pub fn catch_up(plugin: &Gd<Node>) {
    let came_late = plugin.get_parent().is_some_and(|editor| editor.is_node_ready());
    let files = EditorInterface::singleton().get_resource_filesystem();
    let Some(mut files) = files.filter(|files| came_late && files.is_scanning()) else { return };
    // The first comes before any scene is opened, but only if the scan had something to import.
    for signal in ["resources_reimported", "sources_changed"] {
        files.connect_flags(signal, &plugin.callable("import_missed"), ConnectFlags::ONE_SHOT);
    }
}

pub fn import_missed() {
    let Some(mut files) = EditorInterface::singleton().get_resource_filesystem() else { return };
    let mut missed = PackedStringArray::new();
    let mut folders: Vec<Gd<EditorFileSystemDirectory>> = files.get_filesystem().into_iter().collect();
    while let Some(folder) = folders.pop() {
        folders.extend((0..folder.get_subdir_count()).filter_map(|index| folder.get_subdir(index)));
        for file in DirAccess::get_files_at(&folder.get_path()).as_slice() {
            let extension = file.get_extension().to_lower();
            if (extension == "vrma" || extension == "vrm") && folder.find_file_index(file) < 0 {
                missed.push(&folder.get_path().path_join(file));
            }
        }
    }
    if !missed.is_empty() {
        missed.as_slice().iter().for_each(|path| files.update_file(path));
        files.reimport_files(&missed);
    }
}
