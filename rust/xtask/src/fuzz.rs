//! `cargo xtask fuzz`: libFuzzer on the state, replay, message and bake decoders, with stable Rust.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, announce};
use crate::workspace::Workspace;

const TARGETS: [&str; 4] = ["state", "replay", "message", "bake"];
/// What tells libFuzzer which branches an input took.
const COVERAGE: &str = "-Cpasses=sancov-module -Cllvm-args=-sanitizer-coverage-level=3 \
    -Cllvm-args=-sanitizer-coverage-inline-8bit-counters -Cllvm-args=-sanitizer-coverage-pc-table \
    -Cllvm-args=-sanitizer-coverage-trace-compares";

#[derive(clap::Args)]
pub struct Args {
    /// The decoders to fuzz, one after another.
    #[arg(value_parser = TARGETS, default_values = TARGETS)]
    targets: Vec<String>,
    /// How long to fuzz each.
    #[arg(long, default_value_t = 600)]
    seconds: u32,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let (source, folder) = (workspace.root.join("rust/fuzz"), workspace.target.join("fuzz"));
    let corpus = folder.join("corpus");
    workspace.cargo().args(["run", "--quiet", "--package=foothold-trials", "--", "seeds"]).arg(&corpus).run()?;

    // The same versions as the product's. Naming the target keeps the flags away from build scripts.
    fs::copy(workspace.root.join("Cargo.lock"), source.join("Cargo.lock"))?;
    let host = Command::new("rustc").args(["--print", "host-tuple"]).read()?;
    let mut build = workspace.cargo();
    build.current_dir(source).args(["build", "--target", host.trim(), "--target-dir"]).arg(&folder);
    build.env("RUSTFLAGS", COVERAGE).run()?;

    for target in &args.targets {
        announce(format_args!("Fuzzing the {target} decoder for {} s", args.seconds));
        let mut fuzzer = Command::new(folder.join(host.trim()).join("debug/fuzz"));
        fuzzer.current_dir(&folder).env("FOOTHOLD_FUZZ", target).arg(corpus.join(target));
        fuzzer.args(["-max_len=16384", "-rss_limit_mb=512", "-timeout=20", "-print_final_stats=1"]);
        fuzzer.arg(format!("-max_total_time={}", args.seconds)).arg(format!("-artifact_prefix={target}-"));
        fuzzer.run().with_context(|| format!("the input that failed is in {}", folder.display()))?;
    }
    Ok(())
}
