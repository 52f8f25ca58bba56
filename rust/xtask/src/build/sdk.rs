//! What each platform needs beyond Rust: finding it, or saying what to install.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};

use super::{Library, Platform, ios};
use crate::process::Run;
use crate::workspace::env_path;

/// The oldest Android that Godot 4.5 runs on.
const ANDROID_API: u32 = 24;
/// Google Play requires libraries that load on devices with pages of this many bytes.
pub const ANDROID_PAGE: u64 = 16384;
/// The version that the official templates of Godot 4.6 and 4.7 are built with.
const EMSCRIPTEN: &str = "4.0.20";

/// What to add to a cargo command to link for one Rust target.
#[derive(Default)]
pub struct Linking {
    pub env: Vec<(String, PathBuf)>,
    pub cargo_flags: Vec<String>,
    pub rustc_flags: Vec<String>,
}

pub fn host_triple() -> Result<String> {
    Ok(rustc().args(["--print", "host-tuple"]).read()?.trim().into())
}

fn rustc() -> Command {
    Command::new(env_path("RUSTC").unwrap_or("rustc".into()))
}

/// Adds what `cargo` needs to compile for another target. Where Rust has no standard library for it, that is built
/// from source. The web's always is, since the ready one throws exceptions that Godot's templates cannot catch.
pub fn set_target(cargo: &mut Command, triple: &str) -> Result<()> {
    cargo.arg(format!("--target={triple}"));
    let is_web = Platform::Web.triples().contains(&triple);
    let ready = rustc().args(["--print", "target-libdir", "--target", triple]).read()?;
    if !is_web && Path::new(ready.trim()).is_dir() {
        return Ok(());
    }
    let source = Path::new(rustc().args(["--print", "sysroot"]).read()?.trim()).join("lib/rustlib/src/rust/library");
    ensure!(source.is_dir() || !is_web, "the web needs Rust's own source: run `rustup component add rust-src`");
    ensure!(source.is_dir(), "Rust's {triple} target is missing: run `rustup target add {triple}`");
    // This lets a stable Rust take unstable flags.
    cargo.env("RUSTC_BOOTSTRAP", "1").arg(if is_web { "-Zbuild-std=std,panic_abort" } else { "-Zbuild-std" });
    Ok(())
}

/// The name of one of cargo's variables for a target, such as its `LINKER`.
pub fn target_variable(triple: &str, role: &str) -> String {
    format!("CARGO_TARGET_{}_{role}", triple.to_uppercase().replace('-', "_"))
}

/// How to link with the platform's real tools.
pub fn linking(library: Library, triple: &str, is_host: bool, release: bool) -> Result<Linking> {
    let mut linking = requirements(library, release, "-Wl,");
    let variable = target_variable(triple, "LINKER");
    let needs_linker = !is_host && env_path(&variable).is_none();
    match library.platform {
        Platform::Windows if triple.ends_with("msvc") => {
            // Players need no Visual C++ runtime then.
            linking.rustc_flags.push("-Ctarget-feature=+crt-static".into());
        }
        Platform::Macos => {
            require_apple_sdk("macosx", "macOS builds need a Mac with Xcode's tools: run `xcode-select --install`")?;
        }
        Platform::Ios => {
            require_apple_sdk("iphoneos", "iOS builds need a Mac with Xcode and its iOS SDK: install Xcode")?;
        }
        _ if !needs_linker => {}
        Platform::LinuxX64 | Platform::LinuxArm64 | Platform::Windows => {
            linking.env.push((variable, cross_gcc(library.platform)?));
        }
        Platform::AndroidArm64 | Platform::AndroidArm32 | Platform::AndroidX64 => {
            linking.env.push((variable, ndk_clang(triple)?));
        }
        Platform::Web => {
            let advice = format!("emcc is missing: install Emscripten {EMSCRIPTEN} with emsdk, and put it on PATH");
            linking.env.push((variable, which::which("emcc").ok().context(advice)?));
        }
    }
    Ok(linking)
}

/// What the platform asks of a library, whichever tools link it. `prefix` passes an option on to the linker itself.
pub fn requirements(library: Library, release: bool, prefix: &str) -> Linking {
    let mut linking = Linking::default();
    let mut options = Vec::new();
    let name = library.file_name();
    match library.platform {
        Platform::AndroidArm64 | Platform::AndroidArm32 | Platform::AndroidX64 => {
            options.extend(["-z".into(), format!("max-page-size={ANDROID_PAGE}"), "-soname".into(), name]);
        }
        Platform::Ios => {
            linking.env.push(("IPHONEOS_DEPLOYMENT_TARGET".into(), ios::OLDEST_VERSION.into()));
            options.extend(["-install_name".into(), format!("@rpath/{name}/{}", ios::EXECUTABLE)]);
        }
        _ => {}
    }
    if matches!(library.platform, Platform::Macos | Platform::Ios) {
        // Rust's own stripping is off for Apple's targets (see .cargo/config.toml), which does not cover the macros
        // that a cross build compiles for this Mac. The linker strips a release instead.
        let profile = if release { "release" } else { "dev" };
        linking.cargo_flags.push(format!("--config=profile.{profile}.build-override.strip='none'"));
        options.extend(["-S", "-x"].into_iter().filter(|_| release).map(String::from));
    }
    linking.rustc_flags.extend(options.iter().map(|option| format!("-Clink-arg={prefix}{option}")));
    linking
}

fn cross_gcc(platform: Platform) -> Result<PathBuf> {
    let (program, package) = match platform {
        Platform::Windows => ("x86_64-w64-mingw32-gcc", "gcc-mingw-w64-x86-64"),
        Platform::LinuxArm64 => ("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu"),
        _ => ("x86_64-linux-gnu-gcc", "gcc-x86-64-linux-gnu"),
    };
    let advice = format!("{program} is missing: install it (on Debian and Ubuntu, `apt install {package}`)");
    which::which(program).ok().context(advice)
}

fn require_apple_sdk(sdk: &str, advice: &str) -> Result<()> {
    ensure!(Command::new("xcrun").args(["--sdk", sdk, "--show-sdk-path"]).succeeds(), "{advice}");
    Ok(())
}

fn ndk_clang(triple: &str) -> Result<PathBuf> {
    let ndk = find_ndk().context(
        "the Android NDK is missing: install it (Android Studio's SDK Manager, or `sdkmanager \"ndk;28.1.13356709\"`), \
         then set ANDROID_HOME to the SDK's folder or ANDROID_NDK_HOME to the NDK's",
    )?;
    let script = if cfg!(windows) { ".cmd" } else { "" };
    let name = format!("{}{ANDROID_API}-clang{script}", triple.replace("armv7-", "armv7a-"));
    let mut compilers = children(&ndk.join("toolchains/llvm/prebuilt")).map(|host| host.join("bin").join(&name));
    compilers
        .find(|path| path.exists())
        .with_context(|| format!("{} is no Android NDK: it has no {name}", ndk.display()))
}

fn find_ndk() -> Option<PathBuf> {
    env_path("ANDROID_NDK_HOME").or_else(|| env_path("ANDROID_NDK_ROOT")).or_else(|| {
        let named = ["ANDROID_HOME", "ANDROID_SDK_ROOT"].map(env_path);
        let android_studio = ["Android/Sdk", "Library/Android/sdk", "AppData/Local/Android/Sdk"];
        let usual = android_studio.map(|folder| Some(env::home_dir()?.join(folder)));
        let mut sdks = named.into_iter().chain(usual).flatten();
        sdks.find_map(|sdk| children(&sdk.join("ndk")).max_by_key(|ndk| version_of(ndk)))
    })
}

fn children(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path())
}

fn version_of(ndk: &Path) -> Vec<u64> {
    ndk.file_name().unwrap_or_default().to_string_lossy().split('.').map_while(|part| part.parse().ok()).collect()
}
