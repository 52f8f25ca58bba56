//! Reading and writing saved states and replays.

use std::io::{self, Write};
use std::path::PathBuf;
use std::{fs, process};

use godot::classes::file_access::ModeFlags;
use godot::classes::{FileAccess, ProjectSettings};
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::checked;

/// Reads a file of at most `max_bytes`, from a pack too. A fault is logged as one of class `Owner`.
pub fn read<Owner: GodotClass>(path: &GString, max_bytes: usize) -> Result<PackedByteArray, Error> {
    let (error, why) = match FileAccess::open(path, ModeFlags::READ) {
        Some(file) if file.get_length() <= max_bytes as u64 => {
            return Ok(file.clone().get_buffer(file.get_length() as i64));
        }
        Some(_) => (Error::ERR_INVALID_DATA, format!("it is over the limit of {max_bytes} bytes")),
        None => {
            let error = FileAccess::get_open_error();
            (error, godot::global::error_string(error.ord().into()).to_string())
        }
    };
    checked::report::<Owner, ()>(Err(format!("cannot read {path}: {why}")));
    Err(error)
}

/// Writes a file whole or not at all, making its folder if need be. A fault is logged as one of class `Owner`.
pub fn write<Owner: GodotClass>(path: &GString, bytes: &[u8]) -> Error {
    // As with Godot's own files, a relative path starts at the project.
    let full = if path.is_relative_path() { GString::from("res://").path_join(path) } else { path.clone() };
    let target = PathBuf::from(ProjectSettings::singleton().globalize_path(&full).to_string());
    let written = replace(&target, bytes).and_then(|()| persist(&full));
    let written = written.map_err(|error| format!("cannot write {path}: {error}"));
    checked::report::<Owner, _>(written).map_or(Error::ERR_FILE_CANT_WRITE, |()| Error::OK)
}

/// Godot's own rename removes the old file first on some systems, and it cannot wait for the disk.
fn replace(target: &std::path::Path, bytes: &[u8]) -> io::Result<()> {
    target.parent().map(fs::create_dir_all).transpose()?;
    let partial = target.with_added_extension(format!("{}.partial", process::id()));
    let written = fs::File::create(&partial).and_then(|mut file| file.write_all(bytes).and_then(|()| file.sync_all()));
    written.and_then(|()| fs::rename(&partial, target)).inspect_err(|_| drop(fs::remove_file(&partial)))
}

/// In a browser, files live in memory until Godot copies them to the browser's storage. It does that at the next frame,
/// and only after a file that it opened for writing has been closed.
fn persist(path: &GString) -> io::Result<()> {
    if cfg!(target_family = "wasm") {
        FileAccess::open(path, ModeFlags::READ_WRITE).ok_or_else(|| io::Error::other("Godot cannot open it"))?.close();
    }
    Ok(())
}

/// The file of the nearest scene round `node`.
pub fn scene_of(node: &Gd<Node>) -> String {
    let mut files =
        std::iter::successors(node.get_parent(), |node| node.get_parent()).map(|it| it.get_scene_file_path());
    files.find(|file| !file.is_empty()).unwrap_or_default().to_string()
}
