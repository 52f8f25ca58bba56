//! `cargo xtask play`

use anyhow::{Result, ensure};

use crate::build;
use crate::godot::Godot;
use crate::process::{Run, announce};
use crate::workspace::{Workspace, env_path};

#[derive(clap::Args)]
pub struct Args {
    /// Build with optimisations.
    #[arg(long)]
    release: bool,
    /// Open the example in Godot's editor instead.
    #[arg(long)]
    editor: bool,
    /// Passed on to Godot, such as a scene's path or --fullscreen.
    #[arg(last = true)]
    godot_args: Vec<String>,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let has_display = !cfg!(target_os = "linux") || env_path("DISPLAY").or(env_path("WAYLAND_DISPLAY")).is_some();
    ensure!(
        has_display || args.godot_args.iter().any(|arg| arg == "--headless"),
        "there is no display to play on (neither DISPLAY nor WAYLAND_DISPLAY is set). Run this on a desktop or under \
         `xvfb-run`; `cargo xtask test` needs no display"
    );
    let godot = Godot::find()?;
    build::for_this_editor(workspace, args.release)?;
    godot.prepare(workspace, &workspace.example())?;
    announce("Starting the example");
    godot.in_project(&workspace.example()).args(args.editor.then_some("--editor")).args(&args.godot_args).run()
}
