//! `trials` prints the pinned run's hash. `trials seeds FOLDER` writes what the fuzzers start from.

use std::path::Path;
use std::{env, fs, io};

use foothold_trials::{foothold_pinned_run, fuzzing};

fn write(folder: &str, files: Vec<(String, Vec<u8>)>) -> io::Result<()> {
    files.into_iter().try_for_each(|(name, bytes)| {
        let path = Path::new(folder).join(name);
        path.parent().map(fs::create_dir_all).transpose()?;
        fs::write(path, bytes)
    })
}

fn main() -> io::Result<()> {
    match &env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => println!("{:016x}", foothold_pinned_run()),
        [task, folder] if task == "seeds" => write(folder, fuzzing::seeds())?,
        _ => return Err(io::Error::other("usage: trials [seeds FOLDER]")),
    }
    Ok(())
}
