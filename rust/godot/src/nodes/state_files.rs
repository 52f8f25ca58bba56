//! Saved states as files.

use foothold_sim::{MAX_STATE_BYTES, Snapshot};
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::{checked, files};
use crate::nodes::world::PlatformerWorld;

#[godot_api(secondary)]
impl PlatformerWorld {
    /// Writes [method save_state] to a file, whole or not at all, making its folder if need be.
    #[func(gd_self)]
    fn save_state_file(this: Gd<Self>, path: GString) -> Error {
        let bytes = Self::save_state(this);
        if bytes.is_empty() { Error::ERR_UNCONFIGURED } else { files::write::<Self>(&path, bytes.as_slice()) }
    }

    /// Gives a file's bytes to [method load_state].
    #[func(gd_self)]
    fn load_state_file(this: Gd<Self>, path: GString) -> Error {
        let load = |bytes| Self::load_named_state(&this, &bytes, &format!("the state in {path}"));
        files::read::<Self>(&path, MAX_STATE_BYTES).map_or_else(|error| error, load)
    }
}

impl PlatformerWorld {
    /// `name` is what a message calls the bytes.
    pub(super) fn load_named_state(this: &Gd<Self>, bytes: &PackedByteArray, name: &str) -> Error {
        let Some(simulation) = Self::running(this, "load_state") else { return Error::ERR_UNCONFIGURED };
        let loaded = Snapshot::from_bytes(bytes.as_slice()).and_then(|state| simulation.load_state(state));
        let loaded = loaded.map_err(|error| format!("{name} was not loaded: {error}"));
        checked::report::<Self, _>(loaded).map_or(Error::ERR_INVALID_DATA, |()| Error::OK)
    }
}
