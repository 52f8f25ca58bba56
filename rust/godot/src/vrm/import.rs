//! Imports `.vrma` as an `Animation` and `.vrm` as a `PackedScene`.

use godot::classes::animation::LoopMode;
use godot::classes::resource_saver::SaverFlags;
use godot::classes::{EditorImportPlugin, EditorPlugin, GDScript, IEditorPlugin, ResourceSaver};
use godot::global::Error;
use godot::prelude::*;

use super::{file, reported};

type Convert = fn(&GString, bool) -> Result<Gd<Resource>, String>;

/// Adds the `.vrma` and `.vrm` importers to the editor.
#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FootholdVrmPlugin {
    base: Base<EditorPlugin>,
    importers: Vec<Gd<EditorImportPlugin>>,
}

#[godot_api]
impl IEditorPlugin for FootholdVrmPlugin {
    fn enter_tree(&mut self) {
        let mut script = GDScript::new_gd();
        script.set_source_code(include_str!("importer.gd"));
        script.reload();
        self.importers = vec![
            importer(&mut script, ["vrma", "VRM Animation (Foothold)", "Animation", "res"], clip),
            importer(&mut script, ["vrm", "VRM Body (Foothold)", "PackedScene", "scn"], body),
        ];
        for importer in self.importers.clone() {
            self.base_mut().add_import_plugin(&importer);
        }
    }

    fn exit_tree(&mut self) {
        for importer in std::mem::take(&mut self.importers) {
            self.base_mut().remove_import_plugin(&importer);
        }
    }
}

fn importer(script: &mut Gd<GDScript>, fields: [&str; 4], convert: Convert) -> Gd<EditorImportPlugin> {
    let mut importer: Gd<EditorImportPlugin> = script.instantiate(&[]).to();
    for (field, value) in ["extension", "visible_name", "resource_type", "save_extension"].into_iter().zip(fields) {
        importer.set(field, &value.to_variant());
    }
    let convert_file = Callable::from_fn("convert_file", move |arguments| {
        let (source, target): (GString, GString) = (arguments[0].to(), arguments[1].to());
        let saved = convert(&source, arguments[2].booleanize()).and_then(|resource| {
            let error = ResourceSaver::singleton().save_ex(&resource).path(&target).flags(SaverFlags::COMPRESS).done();
            if error == Error::OK { Ok(()) } else { Err(format!("{target} cannot be written")) }
        });
        reported(&format!("import {source}"), saved).is_some()
    });
    importer.set("convert_file", &convert_file.to_variant());
    importer
}

fn clip(path: &GString, looped: bool) -> Result<Gd<Resource>, String> {
    let mut clip = file::load_clip(path)?;
    clip.set_loop_mode(if looped { LoopMode::LINEAR } else { LoopMode::NONE });
    Ok(clip.upcast())
}

fn body(path: &GString, _looped: bool) -> Result<Gd<Resource>, String> {
    let root = file::load_body(path)?;
    let mut scene = PackedScene::new_gd();
    let error = scene.pack(&root);
    root.free();
    if error == Error::OK { Ok(scene.upcast()) } else { Err("its scene cannot be packed".into()) }
}
