//! The platforms that the addon is built for, and their libraries' names.

use std::env::consts::{ARCH, OS};

use anyhow::{Result, bail};

/// A system and processor that has a library of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Platform {
    LinuxX64,
    LinuxArm64,
    Windows,
    Macos,
    AndroidArm64,
    AndroidArm32,
    AndroidX64,
    Ios,
    Web,
}

use Platform::*;

/// What `--target` accepts.
pub const TARGET_NAMES: [&str; 12] = [
    "host",
    "linux",
    "linux-x86_64",
    "linux-arm64",
    "windows",
    "macos",
    "android",
    "android-arm64",
    "android-arm32",
    "android-x86_64",
    "ios",
    "web",
];

impl Platform {
    pub const ALL: [Self; 9] = [LinuxX64, LinuxArm64, Windows, Macos, AndroidArm64, AndroidArm32, AndroidX64, Ios, Web];

    pub fn host() -> Result<Self> {
        Ok(match (OS, ARCH) {
            ("linux", "x86_64") => LinuxX64,
            ("linux", "aarch64") => LinuxArm64,
            ("windows", "x86_64") => Windows,
            ("macos", _) => Macos,
            _ => bail!("Foothold has no editor library for {OS} on {ARCH}"),
        })
    }

    /// The platforms that some [`TARGET_NAMES`] stand for, each once.
    pub fn named(targets: &[String]) -> Result<Vec<Self>> {
        let host = Self::host()?;
        let linux = if host == LinuxArm64 { LinuxArm64 } else { LinuxX64 };
        let is_named = |platform: Self, target: &str| match target {
            "host" => platform == host,
            "linux" => platform == linux,
            _ => target == platform.system() || target == platform.tags(false).replace('.', "-"),
        };
        Ok(Self::ALL.into_iter().filter(|&platform| targets.iter().any(|target| is_named(platform, target))).collect())
    }

    pub fn has_editor(self) -> bool {
        matches!(self, LinuxX64 | LinuxArm64 | Windows | Macos)
    }

    fn system(self) -> &'static str {
        match self {
            LinuxX64 | LinuxArm64 => "linux",
            Windows => "windows",
            Macos => "macos",
            AndroidArm64 | AndroidArm32 | AndroidX64 => "android",
            Ios => "ios",
            Web => "web",
        }
    }

    /// Godot's feature tags for it, which are its key in foothold.gdextension.
    fn tags(self, editor: bool) -> String {
        let processor = match self {
            LinuxX64 | Windows | AndroidX64 => ".x86_64",
            LinuxArm64 | AndroidArm64 => ".arm64",
            AndroidArm32 => ".arm32",
            Macos | Ios => "",
            Web => ".nothreads.wasm32",
        };
        format!("{}{}{processor}", self.system(), if editor { ".editor" } else { "" })
    }

    /// Rust's targets for it, whose libraries are joined if there are several.
    pub fn triples(self) -> &'static [&'static str] {
        match self {
            LinuxX64 => &["x86_64-unknown-linux-gnu"],
            LinuxArm64 => &["aarch64-unknown-linux-gnu"],
            Windows if cfg!(target_env = "msvc") => &["x86_64-pc-windows-msvc"],
            Windows => &["x86_64-pc-windows-gnu"],
            Macos => &["aarch64-apple-darwin", "x86_64-apple-darwin"],
            AndroidArm64 => &["aarch64-linux-android"],
            AndroidArm32 => &["armv7-linux-androideabi"],
            AndroidX64 => &["x86_64-linux-android"],
            Ios => &["aarch64-apple-ios"],
            Web => &["wasm32-unknown-emscripten"],
        }
    }

    pub fn title(self) -> &'static str {
        match self {
            LinuxX64 => "Linux x86-64",
            LinuxArm64 => "Linux arm64",
            Windows => "Windows x86-64",
            Macos => "macOS universal",
            AndroidArm64 => "Android arm64",
            AndroidArm32 => "Android arm32",
            AndroidX64 => "Android x86-64",
            Ios => "iOS arm64",
            Web => "the web",
        }
    }

    /// Its library for exported games, and the editor's if it has one.
    pub fn libraries(self) -> impl Iterator<Item = Library> {
        let editor = self.has_editor().then_some(Library { platform: self, editor: true });
        editor.into_iter().chain([Library { platform: self, editor: false }])
    }
}

/// One entry of addons/foothold/bin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Library {
    pub platform: Platform,
    /// Whether it is the editor's, with help, gizmos and importers, or an exported game's.
    pub editor: bool,
}

impl Library {
    pub fn all() -> impl Iterator<Item = Self> {
        Platform::ALL.into_iter().flat_map(Platform::libraries)
    }

    pub fn file_name(self) -> String {
        let extension = match self.platform {
            Windows => "dll",
            Macos => "dylib",
            Ios => "framework",
            Web => "wasm",
            _ => "so",
        };
        format!("libfoothold.{}.{extension}", self.platform.tags(self.editor))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_gdextension_declares_exactly_these_libraries() {
        let file = include_str!("../../../../addons/foothold/foothold.gdextension");
        let declared: Vec<_> = file.lines().filter(|line| line.contains("\"bin/")).collect();
        let entry = |it: Library| format!("{} = \"bin/{}\"", it.platform.tags(it.editor), it.file_name());
        assert_eq!(declared, Library::all().map(entry).collect::<Vec<_>>());
    }

    #[test]
    fn every_target_name_selects_something_and_every_platform_can_be_selected() {
        for name in TARGET_NAMES {
            assert_eq!(Platform::named(&[name.into()]).unwrap().len(), if name == "android" { 3 } else { 1 }, "{name}");
        }
        assert_eq!(Platform::named(&TARGET_NAMES.map(String::from)).unwrap(), Platform::ALL);
    }
}
