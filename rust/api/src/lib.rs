//! What gdext's build scripts ask of the crate of this name: Godot's API, and the `cfg` flags that go with it.
//!
//! gdext writes code for every class in the API, and a table of all their methods that the linker cannot shrink. Given
//! only what `classes.txt` and `methods.txt` name, it builds several times faster and the library is much smaller.

mod trim;

use std::borrow::Cow;
use std::path::Path;

/// The API is that of Godot 4.5, the oldest version that loads the extension.
const MINOR: u8 = 5;
/// The versions that gdext's `cfg` flags can name.
const KNOWN_MINORS: std::ops::RangeInclusive<u8> = 1..=8;
/// The oldest Godot that gdext itself supports.
pub const MIN_SUPPORTED_VERSION: (u8, u8) = (4, 2);

pub fn load_extension_api_json(_: &mut StopWatch) -> Cow<'static, str> {
    let whole = gdextension_api::version_4_5::load_extension_api_json();
    let mut api = serde_json::from_str(&whole).expect("Godot's API is JSON");
    let names = |list: &'static str| list.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
    trim::keep_classes(&mut api, names(include_str!("../classes.txt")));
    trim::keep_methods(&mut api, names(include_str!("../methods.txt")));
    api.to_string().into()
}

pub fn load_gdextension_interface_json(_: &mut StopWatch) -> Cow<'static, str> {
    gdextension_api::load_gdextension_interface_json()
}

/// Whether the API is at least a version such as "4.3".
pub fn since_api(version: &str) -> bool {
    let minor = version.strip_prefix("4.").and_then(|minor| minor.parse::<u8>().ok());
    minor.expect("a version of Godot 4") <= MINOR
}

pub fn emit_godot_version_cfg() {
    flag("published_docs", false);
    for minor in KNOWN_MINORS {
        println!(r#"cargo::rustc-check-cfg=cfg(since_api, before_api, values("4.{minor}"))"#);
        println!(r#"cargo::rustc-cfg={}_api="4.{minor}""#, if minor <= MINOR { "since" } else { "before" });
    }
}

pub fn emit_wasm_nothreads_cfg() {
    let is_wasm = std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|processor| processor == "wasm32");
    flag("wasm_nothreads", is_wasm && cfg!(feature = "experimental-wasm-nothreads"));
}

/// gdext's default run-time checks: all of them in a debug build, and the cheap ones in a release.
pub fn emit_safeguard_levels() {
    flag("safeguards_balanced", true);
    flag("safeguards_strict", cfg!(debug_assertions));
}

fn flag(name: &str, is_set: bool) {
    println!("cargo::rustc-check-cfg=cfg({name})");
    if is_set {
        println!("cargo::rustc-cfg={name}");
    }
}

/// Removes code that was generated earlier. What cannot be removed is written over, or left unused.
pub fn remove_dir_all_reliable(folder: &Path) {
    drop(std::fs::remove_dir_all(folder));
}

pub fn clear_dir(folder: &Path, _: &mut StopWatch) {
    remove_dir_all_reliable(folder);
    std::fs::create_dir_all(folder).expect("the build folder is writable");
}

/// gdext times its code generation with this. Nothing here reads the times, so none are kept.
pub struct StopWatch;

impl StopWatch {
    pub fn start() -> Self {
        Self
    }

    pub fn record(&mut self, _step: impl Into<String>) {}

    pub fn write_stats_to(self, _file: &Path) {}
}
