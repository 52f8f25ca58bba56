//! Where things are: the checkout, cargo's target folder and the cache of installed tools.

use std::env;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;
use walkdir::WalkDir;

use crate::process::Run;

/// The addon's folder, in the checkout and in any project.
pub const ADDON: &str = "addons/foothold";

pub struct Workspace {
    pub root: PathBuf,
    /// Cargo's target folder, wherever it is configured to be.
    pub target: PathBuf,
    pub version: String,
}

impl Workspace {
    pub fn find() -> Result<Self> {
        let metadata = cargo().args(["metadata", "--format-version=1", "--no-deps"]).read()?;
        let metadata: Value = serde_json::from_str(&metadata)?;
        let extension = list(&metadata["packages"]).iter().find(|package| package["name"] == "foothold-godot");
        Ok(Self {
            root: text(&metadata["workspace_root"]).into(),
            target: text(&metadata["target_directory"]).into(),
            version: text(&extension.context("run this inside Foothold's repository")?["version"]).into(),
        })
    }

    pub fn addon(&self) -> PathBuf {
        self.root.join(ADDON)
    }

    pub fn example(&self) -> PathBuf {
        self.root.join("godot-project")
    }

    /// A cargo command that runs in the checkout's root.
    pub fn cargo(&self) -> Command {
        let mut command = cargo();
        command.current_dir(&self.root);
        command
    }
}

fn cargo() -> Command {
    Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
}

/// Runs a cargo command that compiles, and returns the files that it made for the named library.
pub fn artifacts(cargo: &mut Command, library: &str) -> Result<Vec<PathBuf>> {
    let output = cargo.read()?;
    let messages = output.lines().filter_map(|line| serde_json::from_str::<Value>(line).ok());
    Ok(messages
        .filter(|message| message["reason"] == "compiler-artifact" && message["target"]["name"] == library)
        .flat_map(|message| list(&message["filenames"]).iter().map(|file| text(file).into()).collect::<Vec<_>>())
        .collect())
}

/// The flag that a command given to [`artifacts`] needs.
pub const REPORT_ARTIFACTS: &str = "--message-format=json-render-diagnostics";

/// A JSON string, or nothing.
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_default()
}

/// A JSON array, or nothing.
pub fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The files under `folder` in name order, leaving out hidden ones and links.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkDir::new(folder).sort_by_file_name().into_iter();
    let visible =
        walk.filter_entry(|entry| entry.depth() == 0 || !entry.file_name().as_encoded_bytes().starts_with(b"."));
    let entries = visible.collect::<Result<Vec<_>, _>>()?;
    Ok(entries.into_iter().filter(|entry| entry.file_type().is_file()).map(|entry| entry.into_path()).collect())
}

/// Copies [`files_under`] a folder to the same places under another.
pub fn copy_folder(from: &Path, to: &Path) -> Result<()> {
    for file in files_under(from)? {
        let copy = to.join(file.strip_prefix(from)?);
        fs::create_dir_all(copy.parent().unwrap_or(to))?;
        fs::copy(&file, copy)?;
    }
    Ok(())
}

pub fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|&extension| found == extension))
}

/// Where tools that were installed for this user are kept.
pub fn cache() -> Result<PathBuf> {
    if let Some(folder) = env_path("FOOTHOLD_CACHE") {
        return Ok(std::path::absolute(folder)?);
    }
    let base = env_path(if cfg!(windows) { "LOCALAPPDATA" } else { "XDG_CACHE_HOME" });
    let base = base.or_else(|| Some(env::home_dir()?.join(".cache")));
    Ok(base.context("there is no home folder: set FOOTHOLD_CACHE")?.join("foothold"))
}

/// An environment variable that is set and not empty.
pub fn env_path(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

/// Fills `folder` by `install` unless that has been done. An interrupted install starts again, and two at once take turns.
pub fn install_once(folder: &Path, install: impl FnOnce() -> Result<()>) -> Result<()> {
    let marker = folder.join("installed");
    if marker.exists() {
        return Ok(());
    }
    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    let lock = File::create(folder.with_added_extension("lock"))?;
    lock.lock()?;
    if !marker.exists() {
        fs::remove_dir_all(folder)?;
        fs::create_dir(folder)?;
        install()?;
        File::create(marker)?;
    }
    Ok(())
}
