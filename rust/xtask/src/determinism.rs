//! `cargo xtask determinism`: the pinned run gives one hash in every build.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;

use crate::build::sdk;
use crate::process::{Run, announce};
use crate::wine;
use crate::workspace::{REPORT_ARTIFACTS, Workspace, artifacts, has_extension};

const FIXTURES: &str = "rust/trials/fixtures";
const WINDOWS: &str = "x86_64-pc-windows-gnu";
const PACKAGE: &str = "--package=foothold-trials";
/// Calls the run in the module that the first argument names. It imports nothing.
const NODE_SCRIPT: &str = "WebAssembly.instantiate(fs.readFileSync(process.argv[1])).then(({ instance }) => \
    console.log(BigInt.asUintN(64, instance.exports.foothold_pinned_run()).toString(16).padStart(16, '0')))";

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Build {
    /// This machine, with the dev profile.
    Debug,
    /// This machine, with the release profile.
    Release,
    /// ARM64 Linux, under QEMU.
    Arm64,
    /// WebAssembly, under Node.
    Wasm32,
    /// Windows, with the dev profile, under Wine.
    Wine,
}

#[derive(clap::Args)]
pub struct Args {
    /// Run only these builds.
    #[arg(long, value_name = "BUILD", value_delimiter = ',')]
    only: Vec<Build>,
    /// Pin and print the debug build's hash, after a deliberate change to how characters move.
    #[arg(long, conflicts_with = "only")]
    pin: bool,
}

impl Build {
    fn hash(self, workspace: &Workspace) -> Result<String> {
        let mut cargo = workspace.cargo();
        let output = match self {
            Self::Debug => cargo.args(["run", "--quiet", PACKAGE]).read(),
            Self::Release => cargo.args(["run", "--quiet", "--release", PACKAGE]).read(),
            Self::Arm64 => {
                let tools = [("LINKER", "aarch64-linux-gnu-gcc"), ("RUNNER", "qemu-aarch64 -L /usr/aarch64-linux-gnu")];
                let tools = tools.map(|(role, tool)| (sdk::target_variable("aarch64-unknown-linux-gnu", role), tool));
                cargo.envs(tools.into_iter().filter(|(name, _)| std::env::var_os(name).is_none()));
                cargo.args(["run", "--quiet", "--release", "--target=aarch64-unknown-linux-gnu", PACKAGE]).read()
            }
            Self::Wasm32 => {
                cargo.args(["build", "--quiet", "--release", "--lib", "--target=wasm32-unknown-unknown", PACKAGE]);
                let files = artifacts(cargo.arg(REPORT_ARTIFACTS), "foothold_trials")?;
                let module = files.iter().find(|file| has_extension(file, &["wasm"])).context("no module was built")?;
                Command::new("node").args(["--eval", NODE_SCRIPT]).arg(module).read()
            }
            Self::Wine => {
                sdk::set_target(cargo.args(["build", "--quiet", "--bin=trials", PACKAGE]), WINDOWS)?;
                let files = artifacts(cargo.arg(REPORT_ARTIFACTS), "trials")?;
                wine::read(files.iter().find(|file| has_extension(file, &["exe"])).context("no program was built")?)
            }
        };
        Ok(output.context("docs/determinism.md lists the tools that each build needs")?.trim().to_owned())
    }
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let file = workspace.root.join(FIXTURES).join("pinned_hash.txt");
    if args.pin {
        let hash = Build::Debug.hash(workspace)?;
        println!("{hash}");
        return Ok(fs::write(file, hash + "\n")?);
    }
    let pinned = fs::read_to_string(file)?;
    let (pinned, mut all_agree) = (pinned.trim(), true);
    for build in if args.only.is_empty() { Build::value_variants() } else { &args.only } {
        announce(format_args!("{build:?}"));
        let hash = build.hash(workspace)?;
        println!("{hash}  {build:?}");
        all_agree &= hash == pinned;
    }
    ensure!(all_agree, "the pinned hash is {pinned}. If every build has the same new one by design, run with --pin");
    Ok(())
}
