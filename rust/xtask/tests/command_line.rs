//! Runs xtask in a small stand-in repository, on a machine whose compilers and SDKs are shell scripts.

#![cfg(target_os = "linux")]

use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// "Compiles" a library whose content is how it was asked for, and leaves the rest to the real cargo.
const CARGO: &str = r#"[ "$1" = rustc ] || { unset RUSTC; exec "$REAL_CARGO" "$@"; }
library=$(mktemp -p "$HOME" XXXXXX.so)
{ echo "$@"; env | grep -E '_LINKER=|DEPLOYMENT|BOOTSTRAP'; } >"$library"
echo '{"reason":"compiler-artifact","target":{"name":"foothold"},"filenames":["'"$library"'"]}'"#;
const RUSTC: &str = r#"[ "$2" = host-tuple ] && echo "$(uname -m)-unknown-linux-gnu" || echo "$HOME""#;
const XCRUN: &str = r#"[ "$1" = lipo ] || exit 0; output=$4; shift 4; cat "$@" >"$output""#;

/// A script that one thread is writing cannot be run while another thread's child has inherited it.
static ONE_AT_A_TIME: Mutex<()> = Mutex::new(());

struct Machine {
    home: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Machine {
    fn new() -> Self {
        let turn = ONE_AT_A_TIME.lock().unwrap_or_else(PoisonError::into_inner);
        let machine = Self { home: tempfile::tempdir().unwrap(), _turn: turn };
        let package = |name| format!("[package]\nname = '{name}'\nversion = '1.2.3'\nedition = '2024'\n");
        let dependencies =
            "[dependencies]\nshapes.path = '../shapes'\n[dev-dependencies]\nunlinked.path = '../unlinked'";
        machine.write("repo/Cargo.toml", &format!("{}[workspace]\n{dependencies}", package("foothold-godot")));
        machine.write("shapes/Cargo.toml", &format!("{}license = 'MIT OR Zlib'", package("shapes")));
        machine.write("shapes/LICENSE-MIT", "Copyright the shapes authors");
        machine.write("unlinked/Cargo.toml", &package("unlinked"));
        for name in ["repo", "shapes", "unlinked"] {
            machine.write(&format!("{name}/src/lib.rs"), "");
        }
        machine.write("repo/.cargo/config.toml", "build.target-dir = 'elsewhere'");
        for file in
            ["README.md", "LICENSE", "foothold.gdextension", "foothold.gdextension.uid", "icons/a.svg", ".DS_Store"]
        {
            machine.write(&format!("repo/addons/foothold/{file}"), "");
        }
        machine.write("bin/stand-in-cargo", CARGO);
        machine.write("bin/stand-in-rustc", RUSTC);
        machine
    }

    fn with_sdks() -> Self {
        let machine = Self::new();
        machine.write("bin/xcrun", XCRUN);
        machine.write("lib/rustlib/src/rust/library/Cargo.toml", "");
        for compiler in ["emcc", "aarch64-linux-gnu-gcc", "x86_64-linux-gnu-gcc", "x86_64-w64-mingw32-gcc"] {
            machine.write(&format!("bin/{compiler}"), "");
        }
        for ndk in ["9.0.1", "28.1.5"] {
            for target in ["aarch64-linux-android", "armv7a-linux-androideabi", "x86_64-linux-android"] {
                let folder = format!("Android/Sdk/ndk/{ndk}/toolchains/llvm/prebuilt/linux-x86_64/bin");
                machine.write(&format!("{folder}/{target}24-clang"), "");
            }
        }
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.home.path().join(name)
    }

    fn write(&self, name: &str, content: &str) {
        let path = self.path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        let is_program = name.starts_with("bin/") || name.ends_with("/godot");
        fs::write(&path, format!("{}{content}\n", if is_program { "#!/bin/sh\n" } else { "" })).unwrap();
        fs::set_permissions(path, fs::Permissions::from_mode(if is_program { 0o755 } else { 0o644 })).unwrap();
    }

    fn library(&self, name: &str) -> String {
        fs::read_to_string(self.path("repo/addons/foothold/bin").join(name)).unwrap()
    }

    /// Returns all that xtask printed, as `Ok` if it succeeded.
    fn xtask(&self, arguments: &str, env: &[(&str, &str)]) -> Result<String, String> {
        let toolchain = PathBuf::from(env!("CARGO")).with_file_name("");
        let path = std::env::join_paths([self.path("bin"), toolchain, "/usr/bin".into(), "/bin".into()]).unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
        command.args(arguments.split(' ')).current_dir(self.path("repo/src")).env_clear();
        command.env("HOME", self.home.path()).env("PATH", path).env("REAL_CARGO", env!("CARGO"));
        command.env("CARGO", "stand-in-cargo").env("RUSTC", "stand-in-rustc").envs(env.iter().copied());
        let output = command.output().unwrap();
        let text = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        if output.status.success() { Ok(text) } else { Err(text) }
    }

    fn zip(&self) -> zip::ZipArchive<File> {
        zip::ZipArchive::new(File::open(self.path("repo/elsewhere/dist/foothold-1.2.3.zip")).unwrap()).unwrap()
    }

    fn zipped(&self, name: &str) -> String {
        std::io::read_to_string(self.zip().by_name(&format!("addons/foothold/{name}")).unwrap()).unwrap()
    }
}

#[track_caller]
fn assert_has(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

fn host_library(editor: &str) -> String {
    format!("libfoothold.linux{editor}.{}.so", std::env::consts::ARCH.replace("aarch64", "arm64"))
}

#[test]
fn a_new_build_leaves_the_loaded_library_intact() {
    let machine = Machine::new();
    machine.xtask("build", &[]).unwrap();
    let mut loaded = File::open(machine.path("repo/addons/foothold/bin").join(host_library(".editor"))).unwrap();
    machine.xtask("build --release", &[]).unwrap();
    let mut old = String::new();
    loaded.read_to_string(&mut old).unwrap();
    assert!(old.contains("--features=editor") && !old.contains("--release"));
    assert_has(&machine.library(&host_library(".editor")), &["--features=editor", "--release"]);
    assert_eq!(machine.path("repo/addons/foothold/bin").read_dir().unwrap().count(), 1);
}

#[test]
fn android_links_with_the_newest_ndk_and_16_kb_pages() {
    let machine = Machine::with_sdks();
    machine.xtask("build --release --target android", &[]).unwrap();
    for (processor, target, clang) in [
        ("arm64", "--target=aarch64-linux-android ", "aarch64-linux-android24-clang"),
        ("arm32", "--target=armv7-linux-androideabi ", "armv7a-linux-androideabi24-clang"),
        ("x86_64", "--target=x86_64-linux-android ", "x86_64-linux-android24-clang"),
    ] {
        let library = machine.library(&format!("libfoothold.android.{processor}.so"));
        assert_has(&library, &[target, clang, "/28.1.5/", "max-page-size=16384"]);
        assert!(!library.contains("editor"));
    }
}

#[test]
fn ios_is_a_framework_and_macos_is_universal() {
    let machine = Machine::with_sdks();
    for _ in 0..2 {
        machine.xtask("build --target ios,macos", &[]).unwrap();
    }
    let install_name = "-install_name -Clink-arg=-Wl,@rpath/libfoothold.ios.framework/libfoothold.ios";
    assert_has(&machine.library("libfoothold.ios.framework/libfoothold.ios"), &[install_name, "TARGET=15.0"]);
    let plist = machine.library("libfoothold.ios.framework/Info.plist");
    assert_has(&plist, &["CFBundleExecutable</key><string>libfoothold.ios<", ">1.2.3<", ">15.0<"]);
    let privacy = machine.library("libfoothold.ios.framework/PrivacyInfo.xcprivacy");
    assert_has(&privacy, &["NSPrivacyAccessedAPICategoryFileTimestamp", ">C617.1<"]);
    assert_has(&machine.library("libfoothold.macos.dylib"), &["aarch64-apple-darwin", "x86_64-apple-darwin"]);
}

#[test]
fn the_web_builds_its_own_standard_library_and_other_targets_use_the_ready_one() {
    let machine = Machine::with_sdks();
    machine.xtask("build --target web,windows", &[]).unwrap();
    let web = machine.library("libfoothold.web.nothreads.wasm32.wasm");
    assert_has(&web, &["--target=wasm32-unknown-emscripten", "-Zbuild-std=std,panic_abort", "BOOTSTRAP=1", "bin/emcc"]);
    let windows = machine.library("libfoothold.windows.x86_64.dll");
    assert!(!windows.contains("build-std") && !windows.contains("BOOTSTRAP"));
}

#[test]
fn a_link_check_refuses_what_is_no_library_and_installs_nothing() {
    let machine = Machine::new();
    assert_has(&machine.xtask("check-links --target ios", &[]).unwrap_err(), &["libfoothold.ios.framework is wrong"]);
    assert!(!machine.path("repo/addons/foothold/bin").exists());
}

#[test]
fn every_missing_tool_is_named_before_anything_is_built() {
    let machine = Machine::new();
    machine.write("bin/stand-in-rustc", "echo /nowhere");
    let message = machine.xtask("build --target android ios macos web", &[]).unwrap_err();
    assert_has(&message, &["Emscripten 4.0", "rustup component add rust-src"]);
    assert_has(&message, &["ANDROID_NDK_HOME", "rustup target add armv7-linux-androideabi", "iOS SDK", "xcode-select"]);
    assert_eq!(message.matches("NDK is missing").count(), 1);
    assert!(!machine.path("repo/addons/foothold/bin").exists());
    let message = machine.xtask("build --target android", &[("ANDROID_NDK_HOME", "/nowhere")]).unwrap_err();
    assert_has(&message, &["/nowhere is no Android NDK"]);
}

#[test]
fn the_package_holds_the_addon_fresh_libraries_and_notices() {
    let machine = Machine::with_sdks();
    machine.write("repo/addons/foothold/bin/libfoothold.macos.dylib", "stale");
    assert_has(&machine.xtask("package --target android-arm64,ios", &[]).unwrap(), &["Android arm64, iOS arm64."]);
    let (editor, game) = (format!("bin/{}", host_library(".editor")), format!("bin/{}", host_library("")));
    let mut expected = [
        "LICENSE",
        "README.md",
        "THIRD_PARTY_NOTICES.md",
        "bin/libfoothold.android.arm64.so",
        "bin/libfoothold.ios.framework/Info.plist",
        "bin/libfoothold.ios.framework/PrivacyInfo.xcprivacy",
        "bin/libfoothold.ios.framework/libfoothold.ios",
        &editor,
        &game,
        "foothold.gdextension",
        "foothold.gdextension.uid",
        "icons/a.svg",
    ]
    .map(|name| format!("addons/foothold/{name}"));
    expected.sort();
    assert_eq!(machine.zip().file_names().collect::<Vec<_>>(), expected);
    assert_has(&machine.zipped(&editor), &["--release --features=editor"]);
    assert!(machine.zipped(&game).contains("--release") && !machine.zipped(&game).contains("editor"));
    assert_has(&machine.zipped("README.md"), &["Foothold 1.2.3", "Android arm64, iOS arm64.\nIt holds none for"]);
    let notices = machine.zipped("THIRD_PARTY_NOTICES.md");
    assert_has(&notices, &["| shapes v1.2.3 | [MIT](", " OR [Zlib](", "Copyright the shapes authors"]);
    assert!(!notices.contains("unlinked") && !notices.contains("foothold-godot"));
}

#[test]
fn libraries_built_elsewhere_are_packed_only_when_complete() {
    let machine = Machine::with_sdks();
    let package = "package --libraries ../addons/foothold/bin";
    assert_has(&machine.xtask(package, &[]).unwrap_err(), &["holds no desktop library"]);
    machine.xtask("build --target windows", &[]).unwrap();
    assert_has(&machine.xtask(package, &[]).unwrap_err(), &["lacks libfoothold.windows.editor.x86_64.dll"]);
    machine.xtask("build --with-editor --target linux-x86_64,linux-arm64,windows,macos,android,ios,web", &[]).unwrap();
    assert!(!machine.xtask(package, &[]).unwrap().contains("none for"));
    machine.write("repo/addons/foothold/overlay.gd", "");
    assert_has(&machine.xtask(package, &[]).unwrap_err(), &["overlay.gd has no .uid file"]);
}

#[test]
fn godot_comes_from_the_variable_then_the_path_and_must_be_recent() {
    let machine = Machine::new();
    machine.write("bin/godot", "echo 3.6.stable; exit 255");
    machine.write("bin/godot4", "echo 4.10.1.stable");
    machine.write("own/godot", "echo 4.5.stable.official");
    assert_has(&machine.xtask("godot", &[]).unwrap(), &["bin/godot4\n", "is Godot 3.6"]);
    assert_has(&machine.xtask("godot", &[("GODOT", "../../own/godot")]).unwrap(), &["own/godot\n"]);
    machine.write("own/godot", "echo 4.4.1.stable.official");
    let too_old = machine.xtask("godot", &[("GODOT", "../../own/godot")]).unwrap_err();
    assert_has(&too_old, &["is Godot 4.4, and Foothold needs 4.5 or later"]);
    assert_has(&machine.xtask("godot", &[("GODOT", "/nowhere")]).unwrap_err(), &["not a program"]);
}

#[test]
fn playing_needs_a_display() {
    let machine = Machine::new();
    machine.write("bin/godot", r#"echo "4.6.stable $*""#);
    assert_has(&machine.xtask("play", &[]).unwrap_err(), &["no display"]);
    let played = machine.xtask("play -- --fullscreen", &[("WAYLAND_DISPLAY", "stand-in")]).unwrap();
    assert_has(&played, &["--prepare", "godot-project --fullscreen"]);
}

#[test]
fn a_failed_stage_fails_the_run_after_the_others_have_run() {
    let machine = Machine::new();
    machine.write("bin/godot", r#"echo "4.6.stable $*"; [ "$6" != jump ]"#);
    let output = machine.xtask("test --only godot,example jump", &[]).unwrap_err();
    assert_has(&output, &["--example jump", "these stages failed: godot\n"]);
}
