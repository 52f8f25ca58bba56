//! Makes `.fhreplay` files resources, so that the editor lists them and exports include them.

use std::cell::RefCell;

use godot::classes::{IResourceFormatLoader, ResourceFormatLoader, ResourceLoader};
use godot::global::Error;
use godot::prelude::*;

use super::resource::PlatformerReplay;

const EXTENSION: &str = "fhreplay";

thread_local! {
    static LOADER: RefCell<Option<Gd<FootholdReplayLoader>>> = const { RefCell::new(None) };
}

/// Adds the loader as the extension starts, and takes it away as it stops.
pub fn set_loader(wanted: bool) {
    let new = wanted.then(FootholdReplayLoader::new_gd);
    new.iter().for_each(|loader| ResourceLoader::singleton().add_resource_format_loader(loader));
    LOADER.replace(new).inspect(|old| ResourceLoader::singleton().remove_resource_format_loader(old));
}

/// Loads replays for `load()`. Games have no use for it.
#[derive(GodotClass)]
#[class(tool, init, internal, base = ResourceFormatLoader)]
struct FootholdReplayLoader {
    base: Base<ResourceFormatLoader>,
}

#[godot_api]
impl IResourceFormatLoader for FootholdReplayLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [EXTENSION.into()].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == "PlatformerReplay" || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { "PlatformerReplay" } else { "" }.into()
    }

    fn load(&self, path: GString, _original_path: GString, _use_sub_threads: bool, _cache_mode: i32) -> Variant {
        PlatformerReplay::open(path).map_or(Error::ERR_FILE_CORRUPT.to_variant(), |replay| replay.to_variant())
    }
}
