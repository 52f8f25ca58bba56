//! `PlatformerReplay`: a recorded run.

use std::sync::Arc;

use foothold_net::replay::{MAX_BYTES, Replay};
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::files;

/// A recorded run: its first state, every character's inputs, hashes of the states that followed, and a ghost's trail.
///
/// A [ReplayRecorder] makes one, a [ReplayPlayer] plays it and a [ReplayGhost] shows it. A `.fhreplay` file in the
/// project loads and exports like any resource. It holds only data: opening one runs no code.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct PlatformerReplay {
    /// How many steps it holds.
    #[var(get, no_set)]
    tick_count: PhantomVar<i64>,
    /// How many seconds those take.
    #[var(get, no_set)]
    duration: PhantomVar<f64>,
    /// The scene that it was recorded in, which the replay check loads unless it is told another.
    #[var(get, set)]
    scene_path: PhantomVar<GString>,
    /// Text of the game's own, such as the player's name, of up to 4,096 bytes.
    #[var(get, set)]
    note: PhantomVar<GString>,
    /// The bytes of its file. They let it be duplicated, and be saved inside a scene.
    #[var(get = to_bytes, set = set_data, usage_flags = [STORAGE])]
    data: PhantomVar<PackedByteArray>,

    replay: Option<Arc<Replay>>,
    base: Base<Resource>,
}

#[godot_api]
impl PlatformerReplay {
    /// Reads a replay from a file, never from the resource cache. Null, with a message, if it is missing or damaged.
    #[func]
    pub fn open(path: GString) -> Option<Gd<Self>> {
        let replay = Replay::from_bytes(files::read::<Self>(&path, MAX_BYTES).ok()?.as_slice());
        checked::report::<Self, _>(replay.map_err(|error| format!("cannot open {path}: {error}"))).map(Self::of)
    }

    /// Reads a replay from what [method to_bytes] gave. Null, with a message, if that is damaged.
    #[func]
    fn from_bytes(bytes: PackedByteArray) -> Option<Gd<Self>> {
        Self::decode(&bytes).map(Self::of)
    }

    /// Writes it to a file, whole or not at all, making the folder if need be. End the name with `.fhreplay`.
    #[func]
    fn save(&self, path: GString) -> Error {
        match checked::report::<Self, _>(self.recorded()) {
            Some(replay) => files::write::<Self>(&path, &replay.to_bytes()),
            None => Error::ERR_UNCONFIGURED,
        }
    }

    /// The bytes that [method save] writes.
    #[func]
    fn to_bytes(&self) -> PackedByteArray {
        self.replay.as_ref().map(|replay| replay.to_bytes().into()).unwrap_or_default()
    }

    #[func]
    fn set_data(&mut self, bytes: PackedByteArray) {
        if bytes.is_empty() {
            self.replay = None;
        } else if let Some(replay) = Self::decode(&bytes) {
            self.replay = Some(replay.into());
        }
    }

    #[func]
    fn get_tick_count(&self) -> i64 {
        self.replay.as_ref().map_or(0, |replay| replay.ticks().into())
    }

    #[func]
    fn get_duration(&self) -> f64 {
        self.replay.as_ref().map_or(0.0, |replay| replay.seconds_at(replay.ticks()))
    }

    #[func]
    fn get_scene_path(&self) -> GString {
        self.replay.as_ref().map_or("", |replay| replay.scene()).into()
    }

    #[func]
    fn set_scene_path(&mut self, path: GString) {
        self.edit(|replay| replay.set_scene(&path.to_string()));
    }

    #[func]
    fn get_note(&self) -> GString {
        self.replay.as_ref().map_or("", |replay| replay.note()).into()
    }

    #[func]
    fn set_note(&mut self, note: GString) {
        self.edit(|replay| replay.set_note(&note.to_string()));
    }
}

impl PlatformerReplay {
    const EMPTY: &str = "the replay is empty: get one from a ReplayRecorder or a file";

    pub fn of(replay: Replay) -> Gd<Self> {
        let mut resource = Self::new_gd();
        resource.bind_mut().replay = Some(replay.into());
        resource
    }

    pub fn recorded(&self) -> Result<Arc<Replay>, &'static str> {
        self.replay.clone().ok_or(Self::EMPTY)
    }

    fn decode(bytes: &PackedByteArray) -> Option<Replay> {
        let replay = Replay::from_bytes(bytes.as_slice());
        checked::report::<Self, _>(replay.map_err(|error| format!("the bytes were refused: {error}")))
    }

    fn edit<Fault: ToString>(&mut self, change: impl FnOnce(&mut Replay) -> Result<(), Fault>) {
        let replay = self.replay.as_mut().ok_or(Self::EMPTY.to_owned());
        let changed = replay.and_then(|replay| change(Arc::make_mut(replay)).map_err(|fault| fault.to_string()));
        checked::report::<Self, _>(changed);
    }
}
