//! Finding or installing Godot, and running it.

mod debian;
mod release;

use std::io::{Read, Seek};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};

use crate::process::{Run, announce};
use crate::workspace::{Workspace, cache, env_path};

/// The oldest major and minor version that loads the extension.
const OLDEST: (u32, u32) = (4, 5);

pub struct Godot {
    pub program: PathBuf,
}

impl Godot {
    /// Takes `$GODOT`, else a recent enough Godot on `PATH`, else one that it installs into the cache.
    pub fn find() -> Result<Self> {
        if let Some(named) = env_path("GODOT") {
            let bundled = named.join("Contents/MacOS/Godot");
            let program = which::which(if bundled.exists() { &bundled } else { &named });
            let program =
                program.ok().with_context(|| format!("GODOT is {}, which is not a program", named.display()))?;
            return Self::checked(program).context("point GODOT at another Godot, or unset it to have one installed");
        }
        for program in ["godot", "godot4"].into_iter().filter_map(|name| which::which(name).ok()) {
            match Self::checked(program) {
                Ok(godot) => return Ok(godot),
                Err(error) => eprintln!("note: passing over the Godot on PATH: {error:#}"),
            }
        }
        let installed = if debian::is_host() { debian::install(&cache()?) } else { release::install(&cache()?) };
        Self::checked(installed.context("cannot install Godot (to use your own, set GODOT to its path)")?)
    }

    fn checked(program: PathBuf) -> Result<Self> {
        // Godot 3 exits with an error code after printing its version.
        let output = Command::new(&program).arg("--version").output();
        let output = output.with_context(|| format!("cannot start {}", program.display()))?;
        let Some((major, minor)) = String::from_utf8_lossy(&output.stdout).lines().find_map(parse_version) else {
            bail!("{} printed no Godot version. {}", program.display(), String::from_utf8_lossy(&output.stderr).trim());
        };
        ensure!(
            (major, minor) >= OLDEST,
            "{} is Godot {major}.{minor}, and Foothold needs {}.{} or later",
            program.display(),
            OLDEST.0,
            OLDEST.1
        );
        Ok(Self { program })
    }

    /// A command that runs the project in `folder`.
    pub fn in_project(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.program);
        command.arg("--path").arg(folder);
        command
    }

    /// A command that starts tests/run.gd; further arguments are that script's.
    pub fn test_runner(&self, workspace: &Workspace) -> Command {
        let mut command = Command::new(&self.program);
        command.current_dir(&workspace.root).args(["--headless", "--no-header", "-s", "tests/run.gd", "--"]);
        command
    }

    /// Links the checkout's addon into a project and imports its assets, so that it can be run or exported.
    pub fn prepare(&self, workspace: &Workspace, project: &Path) -> Result<()> {
        announce(format_args!("Importing {}", project.display()));
        self.test_runner(workspace).arg("--prepare").arg("--project").arg(project).run()
    }

    /// The Linux export template that Debian's packages put beside the editor.
    pub fn release_template(&self) -> Option<PathBuf> {
        Some(self.program.with_file_name("godot-template-release")).filter(|template| template.exists())
    }
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.trim().split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

/// Runs Godot or an exported game and returns its log. An error or warning in it fails, as does running past `limit`.
pub fn run_cleanly(command: &mut Command, limit: Duration) -> Result<String> {
    let mut file = tempfile::tempfile()?;
    let child = command.stdout(file.try_clone()?).stderr(file.try_clone()?).spawn();
    let mut child = child.with_context(|| format!("cannot start {}", command.get_program().display()))?;
    let start = Instant::now();
    while child.try_wait()?.is_none() && start.elapsed() < limit {
        std::thread::sleep(Duration::from_millis(20));
    }
    let hung = child.try_wait()?.is_none();
    child.kill()?;
    let status = child.wait()?;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.read_to_end(&mut bytes)?;
    let log = String::from_utf8_lossy(&bytes).into_owned();
    ensure!(!hung, "Godot was still running after {limit:?}:\n{log}");
    ensure!(status.success(), "Godot failed ({status}):\n{log}");
    ensure!(!log.contains("ERROR:") && !log.contains("WARNING:"), "Godot's log is not clean:\n{log}");
    Ok(log)
}
