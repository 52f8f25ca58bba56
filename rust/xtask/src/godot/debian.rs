//! Godot from Debian's packages, unpacked with its own libraries into a private folder. It needs no root.
//!
//! The suite that has Godot 4 also has a newer libc, so it must never be added to the host's apt sources.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use crate::process::{Run, announce};
use crate::workspace::{files_under, has_extension, install_once};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
/// Each is both a package and the program in it.
const PROGRAMS: [&str; 3] = ["godot", "godot-template-debug", "godot-template-release"];

pub fn is_host() -> bool {
    os_release("ID").as_deref() == Some("debian")
}

fn os_release(key: &str) -> Option<String> {
    let file = fs::read_to_string("/etc/os-release").ok()?;
    file.lines().find_map(|line| Some(line.strip_prefix(key)?.strip_prefix('=')?.trim_matches('"').to_owned()))
}

pub fn install(cache: &Path) -> Result<PathBuf> {
    let root = cache.join(format!("godot-debian-{SUITE}"));
    install_once(&root, || {
        announce(format_args!("Installing Godot from Debian's {SUITE} packages into {}", root.display()));
        let apt = tempfile::tempdir_in(&root)?;
        let packages = download(apt.path())?;
        announce(format_args!("Unpacking {} packages", packages.len()));
        for package in packages {
            Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root).run()?;
        }
        bind_to_own_libraries(&root)
    })?;
    Ok(root.join("usr/bin/godot"))
}

/// Downloads Godot and all that it depends on, with an apt whose whole state is in `state`.
fn download(state: &Path) -> Result<Vec<PathBuf>> {
    let listing = ["indextargets", "--no-release-info", "--format", "$(REPO_URI) $(RELEASE) $(COMPONENT)"];
    let sources = Command::new("apt-get").args(listing).read()?;
    let mirror = pick_mirror(&sources, &os_release("VERSION_CODENAME").unwrap_or_default());
    let mirror = mirror.context("apt's sources name no Debian mirror")?;
    fs::write(state.join("sources.list"), format!("deb [signed-by={KEYRING}] {mirror} {SUITE} main\n"))?;
    fs::write(state.join("status"), "")?;
    for folder in ["lists/partial", "archives/partial", "none"] {
        fs::create_dir_all(state.join(folder))?;
    }
    let apt = || {
        let mut command = Command::new("apt-get");
        for (option, path) in [
            ("Dir::Etc::SourceList", "sources.list"),
            ("Dir::Etc::SourceParts", "none"),
            ("Dir::Etc::Preferences", "preferences"),
            ("Dir::Etc::PreferencesParts", "none"),
            ("Dir::State", ""),
            ("Dir::State::status", "status"),
            ("Dir::Cache", ""),
        ] {
            command.arg(format!("-o{option}={}", state.join(path).display()));
        }
        // As root, apt downloads as another user, who cannot write to this folder.
        command.args(["-oAPT::Sandbox::User=root", "-oAPT::Default-Release=", "-oDebug::NoLocking=true"]);
        command.stdout(std::io::stderr());
        command
    };
    apt().args(["update", "--error-on=any"]).run()?;
    apt().args(["install", "--yes", "--download-only", "--no-install-recommends", "patchelf"]).args(PROGRAMS).run()?;
    Ok(files_under(&state.join("archives"))?.into_iter().filter(|file| has_extension(file, &["deb"])).collect())
}

/// Picks Debian's own archive from lines of `URI SUITE COMPONENT`, among vendors' that may use the same suite names.
fn pick_mirror<'a>(sources: &'a str, codename: &str) -> Option<&'a str> {
    let sources: Vec<_> =
        sources.lines().filter_map(|line| line.strip_suffix(" main")).filter_map(|line| line.split_once(' ')).collect();
    let is_release = |suite: &str| [codename, "stable", "oldstable", "testing", "unstable", "sid"].contains(&suite);
    let has_updates = |uri: &str| sources.iter().any(|&(other, suite)| other == uri && suite.ends_with("-updates"));
    let mirrors = sources.iter().filter(|(_, suite)| is_release(suite)).map(|&(uri, _)| uri);
    mirrors.min_by_key(|uri| (!has_updates(uri), !uri.ends_with("/debian/")))
}

/// Writes the private loader and library path into the programs. A wrapper script would not do: Godot starts itself
/// again to import and to play.
fn bind_to_own_libraries(root: &Path) -> Result<()> {
    let libraries = root.join(format!("usr/lib/{}-linux-gnu", std::env::consts::ARCH));
    let files = files_under(&libraries)?;
    let named = |prefix: &str| {
        let found =
            files.iter().find(|file| file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(prefix)));
        found.with_context(|| format!("Debian's packages hold no {prefix}"))
    };
    let loader = named("ld-linux")?;
    let search_path = std::env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
    let patchelf = || {
        let mut command = Command::new(loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command.args(["--force-rpath", "--set-rpath"]).arg(&search_path);
        command
    };
    // This library has a search path of its own, which leads to the host's files.
    patchelf().arg(named("libpulse.so")?).run()?;
    for program in PROGRAMS.map(|name| root.join("usr/bin").join(name)) {
        ensure!(program.exists(), "Debian's packages hold no {}", program.display());
        patchelf().arg("--set-interpreter").arg(loader).arg(program).run()?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::pick_mirror;

    #[test]
    fn picks_the_archive_among_security_and_vendor_sources() {
        let others = "http://vendor.test/debian/ bookworm main\n\
                      http://tools.test/debian/ bookworm stable\n\
                      http://mirror.test/debian-security/ bookworm-security main\n";
        let archive = "http://mirror.test/apt/ bookworm main\nhttp://mirror.test/apt/ bookworm-updates main\n";
        assert_eq!(pick_mirror(&format!("{others}{archive}"), "bookworm"), Some("http://mirror.test/apt/"));
        let bare = "http://vendor.test/app/ stable main\nhttp://mirror.test/debian/ stable main\n";
        assert_eq!(pick_mirror(bare, "trixie"), Some("http://mirror.test/debian/"));
        assert_eq!(pick_mirror("http://vendor.test/ nodistro main\n", "bookworm"), None);
    }
}
