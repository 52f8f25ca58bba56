//! `cargo xtask check-web`: exports the recipe with tests/web, and has tests/web/drive.mjs play it in Chromium.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::build::{self, Library, Platform};
use crate::godot::{Godot, run_cleanly};
use crate::process::{Run, announce};
use crate::workspace::{ADDON, Workspace, copy_folder, env_path};

const TIME_LIMIT: Duration = Duration::from_secs(300);

#[derive(clap::Args)]
pub struct Args {
    /// Godot's web export template with GDExtension support and no threads, such as web_dlink_nothreads_debug.zip.
    template: PathBuf,
    /// Build the web library with optimisations.
    #[arg(long)]
    release: bool,
    /// Build nothing, and check the libraries that are in addons/foothold/bin.
    #[arg(long, conflicts_with = "release")]
    no_build: bool,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let template = std::path::absolute(&args.template)?;
    ensure!(template.is_file(), "{} is not a file", template.display());
    let node = which::which("node").ok().context("the check needs Node.js on PATH")?;
    let (chromium, godot) = (find_chromium()?, Godot::find()?);
    if !args.no_build {
        let library = Library { platform: Platform::Web, editor: false };
        build::build(workspace, &[library], args.release, &workspace.addon().join("bin"))?;
        build::for_this_editor(workspace, false)?;
    }

    let folder = tempfile::tempdir()?;
    let (project, output) = (folder.path().join("project"), workspace.target.join("web-check"));
    copy_folder(&workspace.addon(), &project.join(ADDON))?;
    copy_folder(&workspace.root.join("tests/web/project"), &project)?;
    fs::copy(workspace.root.join("tests/recipe/recipe.tscn"), project.join("recipe.tscn"))?;
    let headless = || {
        let mut command = godot.in_project(&project);
        command.arg("--headless");
        command
    };
    announce("Recording a replay on this machine");
    run_cleanly(headless().arg("--import"), TIME_LIMIT)?;
    run_cleanly(headless().args(["--fixed-fps", "60", "--", "--record"]), TIME_LIMIT)?;

    announce(format_args!("Exporting to {}", output.display()));
    if output.exists() {
        fs::remove_dir_all(&output)?;
    }
    fs::create_dir_all(output.join("site"))?;
    fs::write(project.join("export_presets.cfg"), preset(&template))?;
    run_cleanly(headless().args(["--export-debug", "Web"]).arg(output.join("site/index.html")), TIME_LIMIT)?;

    announce("Playing it in Chromium");
    let driver = workspace.root.join("tests/web/drive.mjs");
    Command::new(node).args([&driver, &chromium, &output, &godot.program, &project]).run()
}

fn find_chromium() -> Result<PathBuf> {
    let usual = ["chromium", "chromium-browser", "google-chrome"].map(PathBuf::from);
    let names = env_path("CHROMIUM").map_or(usual.to_vec(), |named| vec![named]);
    let found = names.iter().find_map(|name| which::which(name).ok());
    found.context("the check needs Chromium: put it on PATH, or set CHROMIUM to its path")
}

fn preset(template: &Path) -> String {
    format!(
        "[preset.0]\nname=\"Web\"\nplatform=\"Web\"\nrunnable=true\nexport_filter=\"all_resources\"\n\
         include_filter=\"*.bytes\"\nexclude_filter=\"\"\n[preset.0.options]\ncustom_template/debug={template:?}\n\
         variant/extensions_support=true\nvariant/thread_support=false\n"
    )
}
