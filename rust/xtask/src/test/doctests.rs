//! The Rust blocks of the manual, run by rustdoc against `foothold_sim`.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::process::Run;
use crate::workspace::{REPORT_ARTIFACTS, Workspace, artifacts, env_path, files_under, has_extension};

pub fn run(workspace: &Workspace) -> Result<()> {
    let built =
        artifacts(workspace.cargo().args(["build", "--package=foothold-sim", REPORT_ARTIFACTS]), "foothold_sim")?;
    let rlib = built.iter().find(|file| has_extension(file, &["rlib"])).context("cargo built no foothold_sim")?;
    let dependencies = rlib.with_file_name("deps");
    let folder = tempfile::tempdir()?;
    let mut pages = files_under(&workspace.root.join("docs"))?;
    pages.push(workspace.root.join("README.md"));
    let mut outcome = Ok(());
    for page in pages.iter().filter(|page| has_extension(page, &["md"])) {
        let blocks = only_rust_blocks(&fs::read_to_string(page).with_context(|| page.display().to_string())?);
        if blocks.trim().is_empty() {
            continue;
        }
        let name = page.file_name().context("a page has no name")?;
        fs::write(folder.path().join(name), blocks)?;
        let mut rustdoc = Command::new(env_path("RUSTDOC").unwrap_or("rustdoc".into()));
        rustdoc.current_dir(&workspace.root).args(["--edition=2024", "--test"]).arg(folder.path().join(name));
        rustdoc.arg(format!("--extern=foothold_sim={}", rlib.display())).arg("-L").arg(&dependencies);
        outcome = outcome.and(rustdoc.run());
    }
    outcome
}

/// Blanks every other line, keeping the line numbers. rustdoc would take any unlabelled block for Rust too.
fn only_rust_blocks(page: &str) -> String {
    let mut inside = false;
    let keep = |line| {
        let fence = str::trim_start(line).strip_prefix("```");
        let kept = inside || fence.is_some_and(|label| label.starts_with("rust"));
        inside = if fence.is_some() { kept && !inside } else { inside };
        if kept { format!("{}\n", if fence.is_some() { line.trim_start() } else { line }) } else { "\n".into() }
    };
    page.lines().map(keep).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn keeps_rust_blocks_on_their_lines_and_nothing_else() {
        let page = "# Title\n```\nls\n```\n```rust\nlet a = 1;\n```\n    indented\n  ```rust,no_run\n  b();\n  ```\n";
        assert_eq!(super::only_rust_blocks(page), "\n\n\n\n```rust\nlet a = 1;\n```\n\n```rust,no_run\n  b();\n```\n");
    }
}
