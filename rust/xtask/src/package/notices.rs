//! The licences of the crates that are linked into the libraries.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use crate::process::Run;
use crate::workspace::{Workspace, list, text};

const INTRODUCTION: &str = "# Third-party notices

Foothold's libraries contain the Rust standard library (MIT OR Apache-2.0, <https://github.com/rust-lang/rust>) and these
crates, unmodified. Ship this file with a game that uses them. The licence files that the crates carry follow the table.

| Crate | Licence | Source |
|---|---|---|
";

pub fn generate(workspace: &Workspace) -> Result<String> {
    // The tree follows the extension's own features; the metadata's graph would mix in the whole workspace's.
    let mut tree = workspace.cargo();
    tree.args(["tree", "--package=foothold-godot", "--all-features", "--target=all"]);
    let tree = tree.args(["--edges=normal,no-proc-macro", "--prefix=none"]).read()?;
    let linked: BTreeSet<_> = tree.lines().map(|line| line.split(' ').take(2).collect::<Vec<_>>().join(" ")).collect();
    let metadata = workspace.cargo().args(["metadata", "--format-version=1", "--all-features"]).read()?;
    let metadata: Value = serde_json::from_str(&metadata)?;

    let mut notices = String::from(INTRODUCTION);
    let mut users_of_text = BTreeMap::<String, BTreeSet<String>>::new();
    for package in list(&metadata["packages"]) {
        let name = format!("{} v{}", text(&package["name"]), text(&package["version"]));
        if !linked.contains(&name) || list(&metadata["workspace_members"]).contains(&package["id"]) {
            continue;
        }
        let licence = text(&package["license"]);
        ensure!(!licence.is_empty(), "{name} declares no licence");
        writeln!(notices, "| {name} | {} | {} |", link_terms(licence), text(&package["repository"]))?;
        let folder = Path::new(text(&package["manifest_path"])).parent().context("a manifest has no folder")?;
        for licence_text in licence_texts(folder)? {
            users_of_text.entry(licence_text).or_default().insert(name.clone());
        }
    }
    let sections: BTreeSet<_> = users_of_text.into_iter().map(|(text, users)| (Vec::from_iter(users), text)).collect();
    for (users, licence_text) in sections {
        writeln!(notices, "\n## {}\n\n````text\n{licence_text}\n````", users.join(", "))?;
    }
    Ok(notices)
}

/// Links each licence of an SPDX expression to its terms, since some crates carry no copy.
fn link_terms(expression: &str) -> String {
    let link = |word: &str| match word.trim_matches(['(', ')']) {
        "OR" | "AND" | "WITH" => word.to_owned(),
        id => word.replace(id, &format!("[{id}](https://spdx.org/licenses/{id}.html)")),
    };
    expression.replace('/', " OR ").split_whitespace().map(link).collect::<Vec<_>>().join(" ")
}

fn licence_texts(folder: &Path) -> Result<Vec<String>> {
    let mut texts = Vec::new();
    for entry in folder.read_dir()? {
        let entry = entry?;
        let name = entry.file_name().to_string_lossy().to_uppercase();
        if entry.path().is_file() && ["LICEN", "COPYING", "COPYRIGHT", "NOTICE"].iter().any(|it| name.starts_with(it)) {
            texts.push(String::from_utf8_lossy(&fs::read(entry.path())?).replace('\r', "").trim().to_owned());
        }
    }
    Ok(texts)
}
