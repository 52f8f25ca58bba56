//! Imports `.vrma` as an `Animation` and `.vrm` as a `PackedScene`.

use std::cell::RefCell;

use foothold_humanoid::vrm::Kind;
use godot::classes::animation::LoopMode;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{EditorPlugin, IEditorImportPlugin, IEditorPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::{file, first_scan, reported};

thread_local! {
    static IMPORTERS: RefCell<Vec<Gd<FootholdVrmImporter>>> = const { RefCell::new(Vec::new()) };
}

/// Does nothing if they have been added.
pub fn add_importers(plugin: &mut EditorPlugin) {
    if IMPORTERS.with_borrow(Vec::is_empty) {
        let importers = [Kind::Clip, Kind::Body].map(|kind| Gd::from_object(FootholdVrmImporter { kind }));
        importers.iter().for_each(|importer| plugin.add_import_plugin(importer));
        IMPORTERS.set(importers.into());
    }
}

/// Adds the `.vrma` and `.vrm` importers to the editor.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FootholdVrmPlugin {
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FootholdVrmPlugin {
    fn enter_tree(&mut self) {
        add_importers(&mut self.base_mut());
        first_scan::wait_for_help();
    }

    fn exit_tree(&mut self) {
        for importer in IMPORTERS.take() {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}

/// Imports one kind of VRM file.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorImportPlugin)]
struct FootholdVrmImporter {
    #[init(val = Kind::Clip)]
    kind: Kind,
}

impl FootholdVrmImporter {
    fn either(&self, for_clip: &str, for_body: &str) -> GString {
        if self.kind == Kind::Clip { for_clip } else { for_body }.into()
    }

    fn read(&self, path: &GString, options: &VarDictionary) -> Result<Gd<Resource>, String> {
        if self.kind == Kind::Clip {
            let mut clip = file::load_clip(path)?;
            if options.get_or_nil("loop").booleanize() {
                clip.set_loop_mode(LoopMode::LINEAR);
            }
            return Ok(clip.upcast());
        }
        let root = file::load_body(path)?;
        let mut scene = PackedScene::new_gd();
        let error = scene.pack(&root);
        root.free();
        if error == Error::OK { Ok(scene.upcast()) } else { Err("its scene cannot be packed".into()) }
    }
}

#[godot_api]
impl IEditorImportPlugin for FootholdVrmImporter {
    fn get_importer_name(&self) -> GString {
        self.either("foothold.vrma", "foothold.vrm")
    }

    fn get_visible_name(&self) -> GString {
        self.either("VRM Animation (Foothold)", "VRM Body (Foothold)")
    }

    fn get_recognized_extensions(&self) -> PackedStringArray {
        [self.either("vrma", "vrm")].into()
    }

    fn get_resource_type(&self) -> GString {
        self.either("Animation", "PackedScene")
    }

    fn get_save_extension(&self) -> GString {
        self.either("res", "scn")
    }

    /// Bodies that were imported under an older number are imported again.
    fn get_format_version(&self) -> i32 {
        i32::from(self.kind == Kind::Body)
    }

    /// Below the default of 1, so that any VRM addon's importer is chosen first.
    fn get_priority(&self) -> f32 {
        0.1
    }

    /// Reading a body registers a glTF extension for a moment, which other threads must not see.
    fn can_import_threaded(&self) -> bool {
        false
    }

    fn get_preset_count(&self) -> i32 {
        0
    }

    fn get_preset_name(&self, _preset: i32) -> GString {
        GString::new()
    }

    fn get_import_options(&self, _path: GString, _preset: i32) -> Array<AnyDictionary> {
        let looped = || vdict! { "name" => "loop", "default_value" => false }.upcast_any_dictionary();
        (self.kind == Kind::Clip).then(looped).into_iter().collect()
    }

    /// Borrows nothing mutably, since the editor's scan asks about extensions from another thread meanwhile.
    #[func(gd_self)]
    fn import(
        this: Gd<Self>,
        source: GString,
        stem: GString,
        options: VarDictionary,
        _: Array<GString>,
        _: Array<GString>,
    ) -> Error {
        let this = this.bind();
        let target = format!("{stem}.{}", this.get_save_extension());
        let save =
            |resource| ResourceSaver::singleton().save_ex(&resource).path(&target).flags(SaverFlags::COMPRESS).done();
        reported(&format!("import {source}"), this.read(&source, &options)).map_or(Error::ERR_PARSE_ERROR, save)
    }
}
