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

/// What to add to a cargo command to link for one Rust target.
#[derive(Default)]
pub struct Linking {
    pub env: Vec<(String, PathBuf)>,
    pub rustc_flags: Vec<String>,
}

pub fn host_triple() -> Result<String> {
    Ok(rustc().args(["--print", "host-tuple"]).read()?.trim().into())
}

fn rustc() -> Command {
    Command::new(env_path("RUSTC").unwrap_or("rustc".into()))
}

pub fn require_rust_target(triple: &str) -> Result<()> {
    let folder = rustc().args(["--print", "target-libdir", "--target", triple]).read()?;
    ensure!(Path::new(folder.trim()).is_dir(), "Rust's {triple} target is missing: run `rustup target add {triple}`");
    Ok(())
}

pub fn linking(library: Library, triple: &str, is_host: bool) -> Result<Linking> {
    let mut linking = Linking::default();
    let variable = format!("CARGO_TARGET_{}_LINKER", triple.to_uppercase().replace('-', "_"));
    let needs_linker = !is_host && env_path(&variable).is_none();
    match library.platform {
        Platform::Windows if triple.ends_with("msvc") => {
            // Players need no Visual C++ runtime then.
            linking.rustc_flags.push("-Ctarget-feature=+crt-static".into());
        }
        Platform::LinuxX64 | Platform::LinuxArm64 | Platform::Windows => {
            if needs_linker {
                linking.env.push((variable, cross_gcc(library.platform)?));
            }
        }
        Platform::AndroidArm64 | Platform::AndroidArm32 | Platform::AndroidX64 => {
            if needs_linker {
                linking.env.push((variable, ndk_clang(triple)?));
            }
            // Google Play requires libraries that load on devices with 16 KB pages.
            linking.rustc_flags.push("-Clink-arg=-Wl,-z,max-page-size=16384".into());
            linking.rustc_flags.push(format!("-Clink-arg=-Wl,-soname,{}", library.file_name()));
        }
        Platform::Macos => {
            require_apple_sdk("macosx", "macOS builds need a Mac with Xcode's tools: run `xcode-select --install`")?;
        }
        Platform::Ios => {
            require_apple_sdk("iphoneos", "iOS builds need a Mac with Xcode and its iOS SDK: install Xcode")?;
            linking.env.push(("IPHONEOS_DEPLOYMENT_TARGET".into(), ios::OLDEST_VERSION.into()));
            let install_name = format!("@rpath/{}/{}", library.file_name(), ios::EXECUTABLE);
            linking.rustc_flags.push(format!("-Clink-arg=-Wl,-install_name,{install_name}"));
        }
    }
    Ok(linking)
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
