//! iOS loads a dynamic library only from inside a framework.

use std::fs;
use std::path::Path;

use anyhow::Result;

pub const EXECUTABLE: &str = "libfoothold.ios";
/// Xcode 27 builds for nothing older.
pub const OLDEST_VERSION: &str = "15.0";

/// The App Store wants each framework to give its own reason for calling `stat`. C617.1 is for the app's own files.
const PRIVACY: &str = "  <key>NSPrivacyTracking</key><false/>
  <key>NSPrivacyCollectedDataTypes</key><array/>
  <key>NSPrivacyAccessedAPITypes</key>
  <array>
    <dict>
      <key>NSPrivacyAccessedAPIType</key><string>NSPrivacyAccessedAPICategoryFileTimestamp</string>
      <key>NSPrivacyAccessedAPITypeReasons</key><array><string>C617.1</string></array>
    </dict>
  </array>
";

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
    let info = entries + "  <key>CFBundleSupportedPlatforms</key><array><string>iPhoneOS</string></array>\n";
    fs::create_dir(framework)?;
    fs::copy(dylib, framework.join(EXECUTABLE))?;
    fs::write(framework.join("PrivacyInfo.xcprivacy"), plist(PRIVACY))?;
    Ok(fs::write(framework.join("Info.plist"), plist(&info))?)
}

fn plist(entries: &str) -> String {
    format!("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\">\n<dict>\n{entries}</dict>\n</plist>\n")
}
