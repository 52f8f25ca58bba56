//! `cargo xtask check-links`: links for platforms whose SDK is not here, against empty stand-ins for the system's
//! libraries. What it links is only inspected, and never installed or packaged.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use object::read::macho::{LoadCommandVariant, MachOFile64};
use object::{Endianness, File, Object, ObjectSegment};

use super::{Library, Platform, compile, ios, sdk};
use crate::workspace::Workspace;

const TARGETS: [&str; 6] = ["macos", "ios", "android", "android-arm64", "android-arm32", "android-x86_64"];
const ENTRY_SYMBOL: &str = "gdext_rust_init";

#[derive(clap::Args)]
pub struct Args {
    /// The platforms to link for. macOS is linked for arm64 only.
    #[arg(long, value_parser = TARGETS, value_delimiter = ',', default_value = "macos,ios,android-arm64")]
    target: Vec<String>,
    /// A real libSystem.tbd, such as Zig's. With it, macOS is linked with no undefined symbol allowed.
    #[arg(long, value_name = "FILE")]
    libsystem: Option<PathBuf>,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    for platform in Platform::named(&args.target)? {
        let (library, triple) = (Library { platform, editor: false }, platform.triples()[0]);
        let stand_ins = workspace.target.join("stand-ins").join(triple);
        fs::create_dir_all(&stand_ins)?;
        let mut linking = sdk::requirements(library, false, "");
        // Optimising would only take time.
        linking.cargo_flags.push(format!("--config=target.{triple}.rustflags=['-Copt-level=0']"));
        linking.rustc_flags.extend(["-Clinker=rust-lld".into(), format!("-Lnative={}", stand_ins.display())]);
        let flags = match platform {
            Platform::Macos => apple_stand_ins(&stand_ins, "macos", args.libsystem.as_deref())?,
            Platform::Ios => apple_stand_ins(&stand_ins, "ios", None)?,
            _ => android_stand_ins(&stand_ins)?,
        };
        linking.rustc_flags.extend(flags.iter().map(|&flag| flag.into()));
        let linked = compile(workspace, library, Some(triple), &linking, false)?;
        let facts = inspect(&fs::read(&linked)?, platform).with_context(|| format!("{} is wrong", library.file_name()));
        fs::remove_file(linked)?;
        println!("{triple}: links, exports {ENTRY_SYMBOL}, {}", facts?);
    }
    Ok(())
}

/// Writes the stand-ins into `folder`, and returns rustc's flags to link with them.
fn android_stand_ins(folder: &Path) -> Result<&'static [&'static str]> {
    for name in ["c", "m", "dl", "log", "unwind"] {
        fs::write(folder.join(format!("lib{name}.a")), "!<arch>\n")?;
    }
    Ok(&["-Clinker-flavor=ld.lld"])
}

fn apple_stand_ins(folder: &Path, system: &str, libsystem: Option<&Path>) -> Result<&'static [&'static str]> {
    for name in ["System", "c", "m", "iconv"] {
        let stub = format!(
            "--- !tapi-tbd\ntbd-version: 4\ntargets: [ arm64-{system} ]\ninstall-name: /usr/lib/lib{name}.dylib\n...\n"
        );
        fs::write(folder.join(format!("lib{name}.tbd")), stub)?;
    }
    let Some(real) = libsystem else {
        return Ok(&["-Clinker-flavor=ld64.lld", "-Clink-arg=-undefined", "-Clink-arg=dynamic_lookup"]);
    };
    fs::copy(real, folder.join("libSystem.tbd")).with_context(|| format!("cannot read {}", real.display()))?;
    Ok(&["-Clinker-flavor=ld64.lld"])
}

/// Checks what the platform's loader or store would refuse, and says what it found.
fn inspect(bytes: &[u8], platform: Platform) -> Result<String> {
    let file = File::parse(bytes)?;
    let is_entry = |name: &[u8]| name.strip_prefix(b"_").unwrap_or(name) == ENTRY_SYMBOL.as_bytes();
    ensure!(file.exports()?.iter().any(|export| is_entry(export.name())), "it does not export {ENTRY_SYMBOL}");
    if let File::MachO64(dylib) = &file {
        return inspect_dylib(dylib, platform);
    }
    for alignment in file.segments().map(|segment| segment.align()) {
        ensure!(alignment == sdk::ANDROID_PAGE, "a segment is aligned to {alignment} bytes");
    }
    Ok("has 16 KB pages".into())
}

fn inspect_dylib(dylib: &MachOFile64<Endianness>, platform: Platform) -> Result<String> {
    let (mut commands, endian) = (dylib.macho_load_commands()?, dylib.endian());
    while let Some(command) = commands.next()? {
        if let LoadCommandVariant::Symtab(table) = command.variant()? {
            ensure!(table.stroff.get(endian) % 8 == 0, "its string table is not aligned to 8 bytes");
        }
    }
    let Some(build) = dylib.build_version()? else { bail!("it names no oldest system") };
    let [_, major, minor, _] = build.minos.get(endian).to_be_bytes();
    let oldest = format!("{major}.{minor}");
    ensure!(platform != Platform::Ios || oldest == ios::OLDEST_VERSION, "it is for iOS {oldest}");
    Ok(format!("has an aligned string table, and needs version {oldest} of the system"))
}
