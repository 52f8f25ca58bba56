//! iOS loads a dynamic library only from inside a framework.

use std::fs;
use std::path::Path;

use anyhow::Result;

pub const EXECUTABLE: &str = "libfoothold.ios";
pub const OLDEST_VERSION: &str = "14.0";

pub fn write_framework(dylib: &Path, framework: &Path, version: &str) -> Result<()> {
    // The App Store takes only digits and dots.
    let version = version.split(['-', '+']).next().unwrap_or(version);
    let entries = [
        ("CFBundleExecutable", EXECUTABLE),
        ("CFBundleIdentifier", "addons.foothold.library"),
        ("CFBundleInfoDictionaryVersion", "6.0"),
        ("CFBundleName", "Foothold"),
        ("CFBundlePackageType", "FMWK"),
        ("CFBundleShortVersionString", version),
        ("CFBundleVersion", version),
        ("MinimumOSVersion", OLDEST_VERSION),
    ];
    let entries = entries.map(|(key, value)| format!("  <key>{key}</key><string>{value}</string>\n")).concat();
    let plist = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<plist version="1.0">
<dict>
{entries}  <key>CFBundleSupportedPlatforms</key><array><string>iPhoneOS</string></array>
</dict>
</plist>
"#
    );
    fs::create_dir(framework)?;
    fs::copy(dylib, framework.join(EXECUTABLE))?;
    Ok(fs::write(framework.join("Info.plist"), plist)?)
}
