//! `cargo xtask`: each subcommand is a module with an `Args` and a `run`.

mod bench;
mod build;
mod determinism;
mod fuzz;
mod godot;
mod package;
mod play;
mod process;
mod record;
mod test;
mod web;
mod wine;
mod workspace;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use workspace::Workspace;

/// Builds, tests, runs and packages Foothold.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the addon and start the example game.
    Play(play::Args),
    /// Run the linters, the Rust tests and the Godot tests.
    Test(test::Args),
    /// Build libraries into addons/foothold/bin.
    Build(build::Args),
    /// Time the release build beside its peers, and print the ratios.
    Bench(bench::Args),
    /// Write the addon's zip to target/dist.
    Package(package::Args),
    /// Unzip the addon into an empty project and play the three-node recipe.
    CheckPackage(package::check::Args),
    /// Export the recipe for the web, and play it by touch in headless Chromium.
    CheckWeb(web::Args),
    /// Link the Apple and Android libraries without their SDKs, inspect them, and keep none.
    CheckLinks(build::link_check::Args),
    /// Check the pinned hash in debug, in release, on ARM64, as WebAssembly and under Wine.
    Determinism(determinism::Args),
    /// Fuzz the state, replay, message and bake decoders.
    Fuzz(fuzz::Args),
    /// Play the example to make its replays or the pictures in the docs.
    Record(record::Args),
    /// Print the path of the Godot that these tasks use, installing it if need be.
    Godot,
}

fn run(task: Task) -> Result<()> {
    let workspace = Workspace::find()?;
    match task {
        Task::Play(args) => play::run(&workspace, &args),
        Task::Test(args) => test::run(&workspace, &args),
        Task::Build(args) => build::run(&workspace, &args),
        Task::Bench(args) => bench::run(&workspace, &args),
        Task::Package(args) => package::run(&workspace, &args),
        Task::CheckPackage(args) => package::check::run(&workspace, &args),
        Task::CheckWeb(args) => web::run(&workspace, &args),
        Task::CheckLinks(args) => build::link_check::run(&workspace, &args),
        Task::Determinism(args) => determinism::run(&workspace, &args),
        Task::Fuzz(args) => fuzz::run(&workspace, &args),
        Task::Record(args) => record::run(&workspace, &args),
        Task::Godot => godot::Godot::find().map(|godot| println!("{}", godot.program.display())),
    }
}

fn main() -> ExitCode {
    match run(Task::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}
