//! Foothold's nodes: they read the scene, call `foothold_sim`, write the scene and emit signals.

mod bindings;
#[cfg(feature = "editor")]
mod editor;
mod entry;
mod mirror;
mod nodes;
mod runtime;

use godot::prelude::*;

use bindings::subclass;
use nodes::moves::PlatformerMove;
use nodes::zones::PlatformerZone;

struct Foothold;

// SAFETY: gdext asks for this marker on the one entry point of a library.
unsafe impl ExtensionLibrary for Foothold {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => {
                nodes::replay::set_loader(true);
                subclass::register::<PlatformerMove>();
                subclass::register::<PlatformerZone>();
            }
            #[cfg(feature = "editor")]
            InitStage::Editor => {
                nodes::vrm::first_scan::add_importers_early();
                subclass::register_help::<PlatformerMove>();
                subclass::register_help::<PlatformerZone>();
            }
            InitStage::MainLoop => nodes::character::record_defaults(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            nodes::replay::set_loader(false);
            subclass::unregister::<PlatformerMove>();
            subclass::unregister::<PlatformerZone>();
        }
    }
}
