//! Godot's official release, at a pinned version and checksum.

use std::env::consts::{ARCH, OS};
use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha512};

use crate::process::{Run, announce};
use crate::workspace::install_once;

const VERSION: &str = "4.6.3-stable";
const DOWNLOADS: &str = "https://github.com/godotengine/godot-builds/releases/download";

pub fn install(cache: &Path) -> Result<PathBuf> {
    // The checksums are those in releases/godot-VERSION.json of the godotengine/godot-builds repository.
    let (platform, sha512) = match (OS, ARCH) {
        ("linux", "x86_64") => (
            "linux.x86_64",
            "a035258da32b77f966a5376f9fa29c30a6adde826a85ba918e1605bd1fc9823eba7d85f1dd5e748956bd2ba72827c0025ffa11bb82aec91128c407a2e723c99c",
        ),
        ("linux", "aarch64") => (
            "linux.arm64",
            "447381de9ccc68aa02f37e279322289f7ddf88ce9b839ed88a97c73e01cdcda46e026897e5d88722e08491f71b3d74f72dfeb22ec7e3add6fd3e9bfbbdad6751",
        ),
        ("macos", _) => (
            "macos.universal",
            "0155bbc8dcf179edab4ef08e3dbbd4480d7434ab1990cb3fb25517d453b1b65787c7fe6dfc8824b15ff25e1fdcec59e8584f765054106894fee00311868c3964",
        ),
        ("windows", "x86_64") => (
            "win64.exe",
            "d44ea7ef5bab754cacd49d581b6062836b2eea12a82e1d183aebfad9cd8c7db2bd82513337bd657d6d2d5c04d46239c0570b029faf1343e81e8a2fa7b85dd83b",
        ),
        _ => bail!("no release of Godot is pinned for {OS} on {ARCH}"),
    };
    let name = format!("Godot_v{VERSION}_{platform}");
    let folder = cache.join(format!("godot-{VERSION}"));
    fetch(&format!("{DOWNLOADS}/{VERSION}/{name}.zip"), sha512, &folder)?;
    Ok(folder.join(match OS {
        "macos" => "Godot.app/Contents/MacOS/Godot".into(),
        "windows" => name.replace(".exe", "_console.exe"),
        _ => name,
    }))
}

/// Unpacks the zip at `url` into `folder`, once, and only if its checksum matches.
fn fetch(url: &str, sha512: &str, folder: &Path) -> Result<()> {
    install_once(folder, || {
        announce(format_args!("Downloading {url}"));
        let curl = which::which("curl").ok().context("curl is needed to download Godot: install it")?;
        let zip = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        let flags = ["--fail", "--location", "--progress-bar", "--retry", "2", "--connect-timeout", "30", "--output"];
        Command::new(curl).args(flags).arg(&zip).arg(url).run()?;
        let mut hasher = Sha512::new();
        std::io::copy(&mut File::open(&zip)?, &mut hasher)?;
        let found = format!("{:x}", hasher.finalize());
        ensure!(
            found == sha512,
            "the download's checksum is wrong, so it was discarded: SHA-512 {found}, not {sha512}"
        );
        Ok(zip::ZipArchive::new(File::open(&zip)?)?.extract(folder)?)
    })
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Cursor, Write};
    use std::net::TcpListener;

    use super::*;

    fn release() -> (Vec<u8>, String) {
        let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("godot", zip::write::SimpleFileOptions::default().unix_permissions(0o755)).unwrap();
        zip.write_all(b"engine").unwrap();
        let bytes = zip.finish().unwrap().into_inner();
        let sha512 = format!("{:x}", Sha512::digest(&bytes));
        (bytes, sha512)
    }

    /// Answers one request with each response, then stops listening.
    fn serve(responses: Vec<(&'static str, Vec<u8>)>) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/godot.zip", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for (head, body) in responses {
                let (mut stream, _) = listener.accept().unwrap();
                BufReader::new(&stream).lines().map_while(Result::ok).find(String::is_empty);
                write!(stream, "HTTP/1.1 {head}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len())
                    .unwrap();
                stream.write_all(&body).unwrap();
            }
        });
        url
    }

    #[test]
    fn follows_a_redirect_unpacks_and_downloads_only_once() {
        let (zip, sha512) = release();
        let url = serve(vec![("302 Found\r\nLocation: /moved.zip", vec![]), ("200 OK", zip)]);
        let cache = tempfile::tempdir().unwrap();
        let folder = cache.path().join("release");
        fetch(&url, &sha512, &folder).unwrap();
        fetch(&url, &sha512, &folder).unwrap();
        assert_eq!(std::fs::read(folder.join("godot")).unwrap(), b"engine");
        assert!(cfg!(windows) || which::which(folder.join("godot")).is_ok(), "it is executable");
    }

    #[test]
    fn a_missing_or_altered_download_leaves_nothing_and_the_next_try_works() {
        let (zip, sha512) = release();
        let altered = [&zip[..], b"more"].concat();
        let url = serve(vec![("404 Not Found", vec![]), ("200 OK", altered), ("200 OK", zip)]);
        let cache = tempfile::tempdir().unwrap();
        let folder = cache.path().join("release");
        for cause in ["failed", "checksum is wrong"] {
            assert!(fetch(&url, &sha512, &folder).unwrap_err().to_string().contains(cause));
            assert_eq!(folder.read_dir().unwrap().count(), 0);
        }
        fetch(&url, &sha512, &folder).unwrap();
        assert!(folder.join("godot").exists());
    }
}
