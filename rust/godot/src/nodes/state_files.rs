//! Saved states as files.

use foothold_sim::MAX_STATE_BYTES;
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::files;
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
        files::read::<Self>(&path, MAX_STATE_BYTES).map_or_else(|error| error, |bytes| Self::load_state(this, bytes))
    }
}
