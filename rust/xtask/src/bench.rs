//! `cargo xtask bench`

use anyhow::Result;

use crate::build;
use crate::godot::Godot;
use crate::process::{Run, announce};
use crate::workspace::Workspace;

#[derive(clap::Args)]
pub struct Args {
    /// Run only the rows whose names contain one of these words.
    rows: Vec<String>,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let (godot, project) = (Godot::find()?, workspace.root.join("tests"));
    build::for_this_editor(workspace, true)?;
    godot.prepare(workspace, &project)?;

    announce("Timing the nodes, in Godot");
    let script = ["--headless", "--no-header", "--fixed-fps", "60", "-s", "bench/run.gd", "--"];
    godot.in_project(&project).args(script).args(&args.rows).run()?;

    announce("Timing the Rust crate");
    workspace.cargo().args(["bench", "--quiet", "-p", "foothold-sim", "--bench", "*", "--"]).args(&args.rows).run()?;

    announce("Measuring a room's traffic");
    let bench = ["bench", "--quiet", "-p", "foothold-trials", "--bench", "bandwidth", "--"];
    workspace.cargo().args(bench).args(&args.rows).run()
}
