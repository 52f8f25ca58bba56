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
    fs::write(project.join("project.godot"), PROJECT)?;
    copy_folder(&workspace.root.join("tests/recipe"), &project)?;
    run_cleanly(godot.in_project(&project).args(["--headless", "--import"]), TIME_LIMIT)?;

    announce("Playing the recipe with the editor's library");
    play(&mut godot.in_project(&project))?;
    if let Some(template) = godot.release_template() {
        announce("Playing the recipe as an exported game");
        let game = folder.path().join("game");
        export(&godot, &project, &template, &game)?;
        play(Command::new(game).current_dir(folder.path()))
    } else {
        announce("Playing the recipe with the library for exported games");
        let platform = Platform::host()?;
        let path = |editor| project.join(ADDON).join("bin").join(Library { platform, editor }.file_name());
        fs::rename(path(false), path(true))?;
        play(&mut godot.in_project(&project))
    }
}

fn play(game: &mut Command) -> Result<()> {
    let log = run_cleanly(game.args(["--headless", "--fixed-fps", "60"]), TIME_LIMIT)?;
    let result = log.lines().find(|line| line.starts_with("The recipe works"));
    println!("{}", result.with_context(|| format!("the recipe did not finish:\n{log}"))?);
    Ok(())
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
