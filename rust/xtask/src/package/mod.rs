//! `cargo xtask package`

pub mod check;
mod notices;

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use zip::write::SimpleFileOptions;

use crate::build::{self, Library, Platform, TARGET_NAMES};
use crate::workspace::{ADDON, Workspace, files_under, has_extension};

#[derive(clap::Args)]
pub struct Args {
    /// Also build and include these platforms. This machine's is always included.
    #[arg(long, value_parser = TARGET_NAMES, value_delimiter = ',', num_args = 1..)]
    target: Vec<String>,
    /// Build nothing, and include the libraries in this folder instead.
    #[arg(long, value_name = "FOLDER", conflicts_with = "target")]
    libraries: Option<PathBuf>,
}

/// The zip's files, by their path inside the addon.
type Files = BTreeMap<String, Vec<u8>>;

pub fn zip_path(workspace: &Workspace) -> PathBuf {
    workspace.target.join(format!("dist/foothold-{}.zip", workspace.version))
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let mut files = sources(workspace)?;
    // Not the checkout's bin folder, whose libraries may be stale or unoptimised.
    let fresh = tempfile::tempdir()?;
    let bin = args.libraries.as_deref().unwrap_or(fresh.path());
    if args.libraries.is_none() {
        let platforms = Platform::named(&[&args.target[..], &["host".into()]].concat())?;
        build::build(workspace, &platforms.into_iter().flat_map(Platform::libraries).collect::<Vec<_>>(), true, bin)?;
    }
    let held = add_libraries(bin, &mut files)?;
    let platforms = describe(&held);

    let readme = files.get_mut("README.md").context("the addon has no README.md")?;
    write!(readme, "\n## This package\n\nFoothold {}. {platforms}", workspace.version)?;
    files.insert("THIRD_PARTY_NOTICES.md".into(), notices::generate(workspace)?.into());
    let zip = zip_path(workspace);
    write_zip(&zip, &files)?;
    print!("Wrote {}\n{platforms}", zip.display());
    Ok(())
}

fn sources(workspace: &Workspace) -> Result<Files> {
    let addon = workspace.addon();
    let mut files = Files::new();
    for path in files_under(&addon)?.into_iter().filter(|path| !path.starts_with(addon.join("bin"))) {
        // Without one, each project would make up its own, and scenes could not move between projects.
        let needs_uid = has_extension(&path, &["gd", "gdextension", "gdshader"]);
        ensure!(
            !needs_uid || path.with_added_extension("uid").exists(),
            "{} has no .uid file: `cargo xtask play --editor` writes it; commit it",
            path.display()
        );
        files.insert(relative(&path, &addon)?, fs::read(&path)?);
    }
    Ok(files)
}

fn add_libraries(bin: &Path, files: &mut Files) -> Result<Vec<Platform>> {
    let is_built = |library: Library| bin.join(library.file_name()).exists();
    let held: Vec<_> = Platform::ALL.into_iter().filter(|platform| platform.libraries().any(is_built)).collect();
    ensure!(held.iter().any(|platform| platform.has_editor()), "{} holds no desktop library", bin.display());
    for library in Library::all().filter(|library| held.contains(&library.platform)) {
        ensure!(is_built(library), "{} lacks {}", bin.display(), library.file_name());
        for path in files_under(&bin.join(library.file_name()))? {
            files.insert(format!("bin/{}", relative(&path, bin)?), fs::read(&path)?);
        }
    }
    Ok(held)
}

fn describe(held: &[Platform]) -> String {
    let titles = |wanted: bool| {
        let platforms = Platform::ALL.into_iter().filter(|platform| held.contains(platform) == wanted);
        platforms.map(Platform::title).collect::<Vec<_>>().join(", ")
    };
    let mut text = format!("It holds libraries for: {}.\n", titles(true));
    if held.len() < Platform::ALL.len() {
        text += &format!("It holds none for: {}. `cargo xtask package --target NAME` adds them.\n", titles(false));
    }
    text
}

fn relative(path: &Path, base: &Path) -> Result<String> {
    Ok(path.strip_prefix(base)?.to_string_lossy().replace('\\', "/"))
}

/// The same files always give the same bytes: their order, dates and permissions are fixed.
fn write_zip(path: &Path, files: &Files) -> Result<()> {
    fs::create_dir_all(path.parent().context("the zip has no folder")?)?;
    let partial = path.with_added_extension("partial");
    let mut zip = zip::ZipWriter::new(fs::File::create(&partial)?);
    for (name, bytes) in files {
        let mode = if name.starts_with("bin/") { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().last_modified_time(zip::DateTime::default()).unix_permissions(mode);
        zip.start_file(format!("{ADDON}/{name}"), options)?;
        zip.write_all(bytes)?;
    }
    zip.finish()?;
    Ok(fs::rename(partial, path)?)
}
