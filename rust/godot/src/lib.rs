//! Foothold's nodes: they read the scene, call `foothold_sim`, write the scene and emit signals.

mod actions;
mod animator;
mod camera;
mod character;
mod checked;
mod convert;
#[cfg(feature = "editor")]
mod editor;
mod files;
mod jump_input;
mod method_bind;
mod mirror;
mod movement;
mod node_class;
mod one_way;
mod overlay;
mod parallax;
mod path_platform;
mod reach;
mod relay;
mod replay;
mod room;
mod scripted_jump;
mod simulation;
mod sketch;
mod stand_in;
mod touch;
mod vrm;
mod world;

use godot::prelude::*;

struct Foothold;

// SAFETY: gdext asks for this marker on the one entry point of a library.
#[gdextension]
unsafe impl ExtensionLibrary for Foothold {
    fn on_stage_init(stage: InitStage) {
        match stage {
            InitStage::Scene => {
                replay::set_loader(true);
                mirror::set_watcher_class(true);
            }
            InitStage::MainLoop => character::record_defaults(),
            _ => {}
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            replay::set_loader(false);
            mirror::set_watcher_class(false);
        }
    }
}
