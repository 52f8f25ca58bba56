//! `cargo xtask record`: the files that are made by playing the example.

use std::fs;
use std::process::Command;

use anyhow::{Context, Result};

use crate::build;
use crate::godot::Godot;
use crate::process::{Run, announce};
use crate::workspace::{Workspace, files_under, has_extension};

#[derive(clap::Args)]
pub struct Args {
    what: What,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// godot-project/replays, after a change to a level or to how characters move.
    Replays,
    /// The recording and stills in docs/media. It needs a display (xvfb-run will do) and ffmpeg.
    Pictures,
}

pub fn run(workspace: &Workspace, args: &Args) -> Result<()> {
    let godot = Godot::find()?;
    build::for_this_editor(workspace, false)?;
    godot.prepare(workspace, &workspace.example())?;
    let mut game = godot.in_project(&workspace.example());
    game.args(["--fixed-fps", "60", "--audio-driver", "Dummy"]);
    announce("Playing the example");
    match args.what {
        What::Replays => game.args(["--headless", "-s", "tools/record_replays.gd"]).run(),
        What::Pictures => pictures(workspace, game),
    }
}

fn pictures(workspace: &Workspace, mut game: Command) -> Result<()> {
    let ffmpeg = which::which("ffmpeg").context("recording needs ffmpeg on PATH")?;
    let (frames, media) = (tempfile::tempdir()?, workspace.root.join("docs/media"));
    game.args(["--resolution", "960x540", "-s", "tools/record_frames.gd", "--"]).arg(frames.path()).run()?;

    announce(format_args!("Writing {}", media.display()));
    fs::create_dir_all(&media)?;
    for still in files_under(frames.path())?.iter().filter(|file| has_extension(file, &["webp"])) {
        fs::copy(still, media.join(still.strip_prefix(frames.path())?))?;
    }
    Command::new(ffmpeg)
        .args(["-y", "-loglevel", "error", "-framerate", "20", "-i"])
        .arg(frames.path().join("%04d.png"))
        .args(["-vf", "scale=640:-1:flags=lanczos", "-c:v", "libwebp_anim", "-quality", "55", "-loop", "0"])
        .arg(media.join("play.webp"))
        .run()
}
