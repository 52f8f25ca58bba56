//! gdlint on every script.

use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::{Run, announce};
use crate::workspace::{Workspace, cache, files_under, has_extension, install_once};

const VERSION: &str = "4.5.0";

pub fn run(workspace: &Workspace) -> Result<()> {
    let mut gdlint = Command::new(find()?);
    for folder in ["addons", "godot-project", "tests"] {
        for script in files_under(&workspace.root.join(folder))?.iter().filter(|file| has_extension(file, &["gd"])) {
            gdlint.arg(script.strip_prefix(&workspace.root)?);
        }
    }
    gdlint.current_dir(&workspace.root).run()
}

/// Takes the one on `PATH` if it is the pinned version, since others parse and judge differently.
fn find() -> Result<PathBuf> {
    if Command::new("gdlint").arg("--version").read().is_ok_and(|version| version.trim().ends_with(VERSION)) {
        return Ok("gdlint".into());
    }
    let environment = cache()?.join(format!("gdtoolkit-{VERSION}"));
    let programs = environment.join(if cfg!(windows) { "Scripts" } else { "bin" });
    install_once(&environment, || {
        announce(format_args!("Installing gdlint into {}", environment.display()));
        let python = ["python3", "python"]
            .into_iter()
            .find(|name| Command::new(name).args(["-c", "import ensurepip"]).succeeds());
        let python =
            python.context("gdlint needs Python 3 with venv (on Debian and Ubuntu, `apt install python3-venv`)")?;
        Command::new(python).args(["-m", "venv"]).arg(&environment).run()?;
        Command::new(programs.join("python")).args(["-m", "pip", "install", &format!("gdtoolkit=={VERSION}")]).run()
    })?;
    Ok(programs.join("gdlint"))
}
