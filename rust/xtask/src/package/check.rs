//! `cargo xtask check-package`: what a new user does with the zip.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::build::{Library, Platform};
use crate::godot::{Godot, run_cleanly};
use crate::process::announce;
use crate::workspace::{ADDON, Workspace, copy_folder};

const TIME_LIMIT: Duration = Duration::from_secs(300);
/// The most that the library for exported games may be on Linux x86-64, in bytes. It stands for every platform's.
const MAX_LIBRARY_SIZE: u64 = 8_000_000;
const PROJECT: &str = "config_version=5\n\n[application]\n\nrun/main_scene=\"res://play_recipe.tscn\"\n";

#[derive(clap::Args)]
pub struct Args {
    /// The zip to check. By default, the one that `package` writes.
    zip: Option<PathBuf>,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let zip = args.zip.clone().unwrap_or_else(|| super::zip_path(workspace));
    let file =
        File::open(&zip).with_context(|| format!("cannot open {} (`cargo xtask package` writes it)", zip.display()))?;
    let godot = Godot::find()?;
    let folder = tempfile::tempdir()?;
    let project = folder.path().join("project");

    announce(format_args!("Unzipping {} into {}", zip.display(), project.display()));
    zip::ZipArchive::new(file).and_then(|mut archive| archive.extract(&project)).context("cannot unzip it")?;
    let platform = Platform::host()?;
    let library = |editor| project.join(ADDON).join("bin").join(Library { platform, editor }.file_name());
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        let size = fs::metadata(library(false))?.len();
        ensure!(
            size < MAX_LIBRARY_SIZE,
            "the library for games is {size} bytes, and must stay under {MAX_LIBRARY_SIZE}"
        );
    }
    fs::write(project.join("project.godot"), PROJECT)?;
    copy_folder(&workspace.root.join("tests/recipe"), &project)?;
    run_cleanly(godot.in_project(&project).args(["--headless", "--import"]), TIME_LIMIT)?;

    announce("Playing the recipe with the editor's library");
    play(&mut godot.in_project(&project))?;
    // A Mac would refuse a library whose signed bytes have changed.
    if cfg!(target_os = "linux") {
        announce("Reloading a changed library in the editor");
        reload(&godot, &project)?;
    }
    if let Some(template) = godot.release_template() {
        announce("Playing the recipe as an exported game");
        let game = folder.path().join("game");
        export(&godot, &project, &template, &game)?;
        play(Command::new(game).current_dir(folder.path()))
    } else {
        announce("Playing the recipe with the library for exported games");
        fs::rename(library(false), library(true))?;
        play(&mut godot.in_project(&project))
    }
}

fn play(game: &mut Command) -> Result<()> {
    let log = run_cleanly(game.args(["--headless", "--fixed-fps", "60"]), TIME_LIMIT)?;
    let result = log.lines().find(|line| line.starts_with("The recipe works"));
    println!("{}", result.with_context(|| format!("the recipe did not finish:\n{log}"))?);
    Ok(())
}

/// Has reload.gd swap the editor's library for one in which a method has another name.
fn reload(godot: &Godot, project: &Path) -> Result<()> {
    const OLD: &[u8] = b"state_hash";
    const NEW: &[u8] = b"state_hush";
    let name = Library { platform: Platform::host()?, editor: true }.file_name();
    let library = project.join(ADDON).join("bin").join(name);
    let original = fs::read(&library)?;
    let mut changed = original.clone();
    for (start, _) in original.windows(OLD.len()).enumerate().filter(|&(_, word)| word == OLD) {
        changed[start..start + NEW.len()].copy_from_slice(NEW);
    }
    fs::write(library.with_added_extension("changed"), changed)?;
    let settings = project.join("project.godot");
    fs::write(&settings, format!("{PROJECT}\n[autoload]\n\nReload=\"*res://reload.gd\"\n"))?;
    let mut editor = godot.in_project(project);
    let log = run_cleanly(editor.args(["--headless", "--editor", "--"]).arg(&library), TIME_LIMIT)?;
    ensure!(log.contains("The new code runs"), "the editor kept the old library:\n{log}");
    fs::write(settings, PROJECT)?;
    Ok(fs::write(library, original)?)
}

fn export(godot: &Godot, project: &Path, template: &Path, game: &Path) -> Result<()> {
    let architecture = if Platform::host()? == Platform::LinuxArm64 { "arm64" } else { "x86_64" };
    let preset = format!(
        "[preset.0]\nname=\"Linux\"\nplatform=\"Linux\"\nrunnable=true\nexport_filter=\"all_resources\"\n\
         include_filter=\"\"\nexclude_filter=\"\"\n[preset.0.options]\ncustom_template/release={template:?}\n\
         binary_format/architecture=\"{architecture}\"\n"
    );
    fs::write(project.join("export_presets.cfg"), preset)?;
    run_cleanly(godot.in_project(project).args(["--headless", "--export-release", "Linux"]).arg(game), TIME_LIMIT)?;
    ensure!(game.exists(), "Godot exported nothing");
    Ok(())
}
