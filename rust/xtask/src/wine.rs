//! Runs a Windows program under Wine.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;

use crate::process::Run;
use crate::workspace::cache;

/// Rust's standard library takes its random bytes from a DLL that Wine 8 lacks. This one has the older call do the work.
const RANDOM_DLL: &str = "unsigned char SystemFunction036(void *buffer, unsigned long length);
__declspec(dllexport) int ProcessPrng(void *buffer, unsigned long long length) {
    return SystemFunction036(buffer, length);
}
";

/// Returns what the program prints.
pub fn read(program: &Path) -> Result<String> {
    let folder = tempfile::tempdir()?;
    fs::copy(program, folder.path().join("program.exe"))?;
    fs::write(folder.path().join("random.c"), RANDOM_DLL)?;
    let mut gcc = Command::new("x86_64-w64-mingw32-gcc");
    gcc.current_dir(&folder).args(["-shared", "random.c", "-ladvapi32", "-o", "bcryptprimitives.dll"]).run()?;

    // A prefix of its own leaves the user's alone. Without Mono and Gecko, Wine offers to download neither.
    fs::create_dir_all(cache()?)?;
    let mut wine = Command::new("wine");
    wine.env("WINEPREFIX", cache()?.join("wine")).env("WINEDEBUG", "-all");
    wine.env("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=").current_dir(&folder).arg("program.exe").read()
}
