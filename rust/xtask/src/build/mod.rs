//! `cargo xtask build`

mod ios;
pub mod link_check;
mod platform;
pub mod sdk;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub use platform::{Library, Platform, TARGET_NAMES};

use crate::process::{Run, announce};
use crate::workspace::{REPORT_ARTIFACTS, Workspace, artifacts, has_extension};

#[derive(clap::Args)]
pub struct Args {
    /// Build with optimisations.
    #[arg(long)]
    release: bool,
    /// Build the library for games exported to these platforms, instead of this machine's editor library.
    #[arg(long, value_parser = TARGET_NAMES, value_delimiter = ',', num_args = 1..)]
    target: Vec<String>,
    /// With --target: also build each desktop platform's editor library.
    #[arg(long, requires = "target")]
    with_editor: bool,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    if args.target.is_empty() {
        return for_this_editor(workspace, args.release);
    }
    let libraries = Platform::named(&args.target)?.into_iter().flat_map(Platform::libraries);
    let libraries: Vec<_> = libraries.filter(|library| args.with_editor || !library.editor).collect();
    build(workspace, &libraries, args.release, &workspace.addon().join("bin"))
}

/// Builds the library that this machine's Godot editor loads, into the checkout's addon.
pub fn for_this_editor(workspace: &Workspace, release: bool) -> Result<()> {
    let library = Library { platform: Platform::host()?, editor: true };
    // One processor is enough here, even on a Mac.
    let compiled = compile(workspace, library, None, &sdk::Linking::default(), release)?;
    install(workspace, library, &[compiled], &workspace.addon().join("bin"))
}

/// Builds `libraries` into the folder `bin`. Whatever is missing for any of them is reported before the first starts.
pub fn build(workspace: &Workspace, libraries: &[Library], release: bool, bin: &Path) -> Result<()> {
    let host = sdk::host_triple()?;
    let mut missing = Vec::new();
    for &library in libraries {
        for &triple in library.platform.triples() {
            let tools = sdk::linking(library, triple, triple == host, release).err();
            let problems = [tools, sdk::set_target(&mut workspace.cargo(), triple).err()];
            for problem in problems.into_iter().flatten().map(|problem| format!("\n  - {problem:#}")) {
                if !missing.contains(&problem) {
                    missing.push(problem);
                }
            }
        }
    }
    ensure!(missing.is_empty(), "this machine cannot build that yet:{}", missing.concat());

    for &library in libraries {
        let compile_for = |&triple: &&str| {
            let linking = sdk::linking(library, triple, triple == host, release)?;
            compile(workspace, library, (triple != host).then_some(triple), &linking, release)
        };
        let compiled: Vec<_> = library.platform.triples().iter().map(compile_for).collect::<Result<_>>()?;
        install(workspace, library, &compiled, bin)?;
    }
    Ok(())
}

fn compile(
    workspace: &Workspace,
    library: Library,
    triple: Option<&str>,
    linking: &sdk::Linking,
    release: bool,
) -> Result<PathBuf> {
    announce(format_args!("Building {} ({})", library.file_name(), if release { "release" } else { "debug" }));
    let mut cargo = workspace.cargo();
    cargo.args(["rustc", "--package", "foothold-godot", "--lib", REPORT_ARTIFACTS]);
    cargo.args(release.then_some("--release")).args(library.editor.then_some("--features=editor"));
    if let Some(triple) = triple {
        sdk::set_target(&mut cargo, triple)?;
    }
    cargo.envs(linking.env.iter().cloned()).args(&linking.cargo_flags).arg("--").args(&linking.rustc_flags);
    let files = artifacts(&mut cargo, "foothold")?;
    let library = files.into_iter().find(|file| has_extension(file, &["so", "dll", "dylib", "wasm"]));
    library.context("cargo built no library")
}

/// Puts the library in place by renaming: writing over one that a running Godot has loaded would crash it.
fn install(workspace: &Workspace, library: Library, compiled: &[PathBuf], bin: &Path) -> Result<()> {
    fs::create_dir_all(bin)?;
    let staging = tempfile::tempdir_in(bin)?;
    let (new, destination) = (staging.path().join("new"), bin.join(library.file_name()));
    match compiled {
        [dylib] if library.platform == Platform::Ios => {
            ios::write_framework(dylib, &new, &workspace.version)?;
            if destination.exists() {
                fs::rename(&destination, staging.path().join("old"))?;
            }
        }
        [file] => drop(fs::copy(file, &new)?),
        slices => Command::new("xcrun").args(["lipo", "-create", "-output"]).arg(&new).args(slices).run()?,
    }
    fs::rename(new, &destination).with_context(|| format!("cannot replace {}", destination.display()))
}
