//! `cargo xtask test`

mod doctests;
mod gdlint;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use crate::build;
use crate::godot::Godot;
use crate::process::{Run, announce};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Stage {
    /// rustfmt.
    Fmt,
    /// gdlint, on all GDScript.
    Gdlint,
    /// Clippy, with and without the editor feature.
    Clippy,
    /// The Rust tests.
    Rust,
    /// The Rust blocks in README.md and docs/.
    Docs,
    /// The GDScript of the addon and the example is statically typed.
    Typing,
    /// tests/cases, which include the GDScript blocks in the docs.
    Godot,
    /// tests/example, inside the example game.
    Example,
    /// tests/editor, inside the Godot editor.
    Editor,
}

impl Stage {
    fn name(self) -> String {
        self.to_possible_value().map(|value| value.get_name().into()).unwrap_or_default()
    }

    fn needs_godot(self) -> bool {
        matches!(self, Self::Typing | Self::Godot | Self::Example | Self::Editor)
    }
}

#[derive(clap::Args)]
pub struct Args {
    /// Run only these stages.
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    only: Vec<Stage>,
    /// Leave out these stages.
    #[arg(long, value_name = "STAGE", value_delimiter = ',')]
    skip: Vec<Stage>,
    /// The seed of the Godot tests.
    #[arg(long, default_value_t = 1)]
    seed: u32,
    /// Run only the tests whose names contain one of these. Without --only, they pick from the godot stage.
    filters: Vec<String>,
}

impl Args {
    fn stages(&self) -> Vec<Stage> {
        let chosen = match (&self.only[..], &self.filters[..]) {
            ([], []) => Stage::value_variants(),
            ([], _) => &[Stage::Godot],
            (only, _) => only,
        };
        chosen.iter().copied().filter(|stage| !self.skip.contains(stage)).collect()
    }
}

/// Runs every stage, even after one has failed, so that one run shows all that is wrong.
pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let stages = args.stages();
    ensure!(!stages.is_empty(), "--skip leaves no stage to run");
    let mut godot = None;
    let mut failed = Vec::new();
    for &stage in &stages {
        announce(stage.name());
        if stage.needs_godot() && godot.is_none() {
            godot = Some(Godot::find()?);
            build::for_this_editor(workspace, false)?;
        }
        let result = match (stage, &godot) {
            (Stage::Fmt, _) => workspace.cargo().args(["fmt", "--all", "--check"]).run(),
            (Stage::Gdlint, _) => gdlint::run(workspace),
            (Stage::Clippy, _) => clippy(workspace),
            (Stage::Rust, _) => rust_tests(workspace, &args.filters),
            (Stage::Docs, _) => doctests::run(workspace),
            (_, Some(godot)) => godot_tests(workspace, godot, stage, args),
            (_, None) => unreachable!("Godot was found above"),
        };
        if let Err(error) = result {
            eprintln!("error: {error:#}");
            failed.push(stage.name());
        }
    }
    ensure!(failed.is_empty(), "these stages failed: {}", failed.join(", "));
    announce(format_args!("Passed: {}", stages.into_iter().map(Stage::name).collect::<Vec<_>>().join(", ")));
    Ok(())
}

// xtask is always selected apart. Cargo merges the features of what it builds together, and would build the product's
// dependencies again with xtask's.
const PRODUCT: [&str; 2] = ["--workspace", "--exclude=xtask"];
const XTASK: [&str; 1] = ["--package=xtask"];

fn clippy(workspace: &Workspace) -> Result<()> {
    let with_editor = [&PRODUCT[..], &["--features=foothold-godot/editor"]].concat();
    for selection in [&with_editor[..], &PRODUCT, &XTASK] {
        workspace.cargo().arg("clippy").args(selection).args(["--all-targets", "--", "-Dwarnings"]).run()?;
    }
    Ok(())
}

fn rust_tests(workspace: &Workspace, filters: &[String]) -> Result<()> {
    let test = |selection: &[&str]| {
        workspace.cargo().args(["test", "--no-fail-fast"]).args(selection).arg("--").args(filters).run()
    };
    // The extension is tested in Godot.
    let product = test(&[&PRODUCT[..], &["--exclude=foothold-godot", "--exclude=foothold-gdext"]].concat());
    // Testing xtask's command line would link it again, and Windows cannot replace a running program.
    product.and(if cfg!(windows) { test(&[XTASK[0], "--bins"]) } else { test(&XTASK) })
}

fn godot_tests(workspace: &Workspace, godot: &Godot, stage: Stage, args: &Args) -> Result<()> {
    let mut runner = godot.test_runner(workspace);
    match stage {
        Stage::Typing => runner.args(["--example", "--cases", "tests/typing"]),
        Stage::Example => runner.arg("--example").args(&args.filters),
        Stage::Editor => runner.arg("--editor").args(&args.filters),
        _ => runner.args(&args.filters),
    };
    runner.arg("--seed").arg(args.seed.to_string()).run()
}
