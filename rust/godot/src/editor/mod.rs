//! The editor plugin. It registers itself: there is nothing to switch on.
//!
//! A reload unloads this code while the editor goes on, so signals are connected to methods and never to closures.

mod drawing;
mod gizmos;
mod help;
mod stage;
mod subject;
mod templates;
mod waypoints;

use godot::classes::class_db::ApiType;
use godot::classes::{ClassDb, EditorInterface, EditorPlugin, IEditorPlugin};
use godot::prelude::*;

use gizmos::FootholdGizmos;
use stage::Stage;
use subject::Kind;

/// How long after an edit the warnings are refreshed, in seconds, so that a drag does not search the scene each frame.
const SETTLE_SECONDS: f64 = 0.2;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorPlugin)]
struct FootholdEditor {
    gizmos: Vec<Gd<FootholdGizmos>>,
    /// The seconds until the warnings are refreshed.
    refresh_in: Option<f64>,
    /// When the editor was started, until its help is known to be whole.
    help_unchecked_since: Option<f64>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for FootholdEditor {
    fn enter_tree(&mut self) {
        self.help_unchecked_since = Some(help::start_time());
        let stage = Stage::default();
        self.gizmos = Kind::ALL.map(|kind| FootholdGizmos::new(kind, stage.clone())).into();
        for gizmos in self.gizmos.clone() {
            self.base_mut().add_node_3d_gizmo_plugin(&gizmos);
        }
        let edited = self.base().callable("note_edit");
        if let Some(mut history) = self.base_mut().get_undo_redo() {
            history.connect("history_changed", &edited);
            history.connect("version_changed", &edited);
        }
        // After a reload the open scene has lost our gizmos, and only asks for them again once it has none.
        for mut node in extension_nodes().filter_map(|node| node.try_cast::<Node3D>().ok()) {
            node.clear_gizmos();
            node.update_gizmos();
        }
        self.note_edit();
    }

    fn exit_tree(&mut self) {
        let edited = self.base().callable("note_edit");
        if let Some(mut history) = self.base_mut().get_undo_redo() {
            history.disconnect("history_changed", &edited);
            history.disconnect("version_changed", &edited);
        }
        for gizmos in std::mem::take(&mut self.gizmos) {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmos);
        }
    }

    fn process(&mut self, delta: f64) {
        self.help_unchecked_since.take_if(|started| help::restore(*started));
        self.gizmos.iter_mut().for_each(|gizmos| gizmos.bind_mut().redraw_what_changed());
        self.refresh_in = self.refresh_in.map(|seconds| seconds - delta);
        // A node is told nothing when its mask, a parent's scale or the scene's player changes.
        if self.refresh_in.take_if(|seconds| *seconds <= 0.0).is_some() {
            templates::offer();
            extension_nodes().for_each(|mut node| node.update_configuration_warnings());
        }
    }
}

#[godot_api]
impl FootholdEditor {
    #[func]
    fn note_edit(&mut self) {
        self.refresh_in = Some(SETTLE_SECONDS);
    }
}

/// The nodes of the open scene whose class comes from an extension, as all of ours do.
fn extension_nodes() -> impl Iterator<Item = Gd<Node>> {
    let (root, classes) = (EditorInterface::singleton().get_edited_scene_root(), ClassDb::singleton());
    let below = root.as_ref().map(|root| root.find_children("*")).unwrap_or_default();
    let nodes: Vec<_> = root.into_iter().chain(below.iter_shared()).collect();
    nodes
        .into_iter()
        .filter(move |node| classes.class_get_api_type(&StringName::from(&node.get_class())) == ApiType::EXTENSION)
}
