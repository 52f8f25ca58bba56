//! Hands one class's drawings and handles to the editor.

use std::collections::BTreeMap;

use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::level::Round;
use godot::classes::mesh::PrimitiveType;
use godot::classes::{
    Camera3D, CapsuleMesh, EditorInterface, EditorNode3DGizmo, EditorNode3DGizmoPlugin, IEditorNode3DGizmoPlugin,
    ImmediateMesh, StandardMaterial3D, TriangleMesh,
};
use godot::prelude::*;

use super::drawing::{Drawing, Ink, ONE_WAY};
use super::stage::Stage;
use super::subject::{Kind, Subject};
use super::waypoints::Drag;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::path_platform::PathPlatform;

/// How many nodes of one class are checked for changes in a frame.
const CHECKS_A_FRAME: usize = 8;
/// How far a tinted face floats over the mesh that it marks, in metres.
const FACE_LIFT: f64 = 0.01;
/// The opacity of a tinted face, and of a line where something hides it.
const FAINT: f32 = 0.3;

#[derive(GodotClass)]
#[class(tool, init, internal, base = EditorNode3DGizmoPlugin)]
pub struct FootholdGizmos {
    kind: Kind,
    stage: Stage,
    /// What each node's gizmo shows.
    drawn: BTreeMap<InstanceId, Option<Subject>>,
    /// The nodes still to be checked in this round.
    unchecked: Vec<InstanceId>,
    materials: BTreeMap<(u32, bool), Gd<StandardMaterial3D>>,
    drag: Option<Drag>,
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for FootholdGizmos {
    fn get_gizmo_name(&self) -> GString {
        self.kind.class()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        // A hidden world is never drawn, nor is an area, and each still sets the gravity.
        node.iter().filter(|_| self.kind == Kind::World).for_each(|node| self.stage.add(node.clone()));
        node.is_some_and(|node| node.is_class(&self.kind.class()))
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some((node, mut gizmo)) = gizmo.and_then(|gizmo| Some((gizmo.get_node_3d()?, gizmo))) else { return };
        gizmo.clear();
        let subject = node.is_inside_tree().then(|| Subject::of(&node, &self.stage)).flatten();
        let shown = subject.as_ref().map(|subject| {
            let drawing = Drawing::of(subject);
            self.show(&mut gizmo, &drawing, drawing.frame.pose_to_local(&subject.pose).inverse())
        });
        // A gizmo cannot otherwise be asked what it shows.
        gizmo.set_meta("drawing", &shown.unwrap_or_default().to_variant());
        self.drawn.insert(node.instance_id(), subject);
    }

    fn get_handle_name(&self, _: Option<Gd<EditorNode3DGizmo>>, index: i32, adds: bool) -> GString {
        format!("{} {index}", if adds { "New waypoint" } else { "Waypoint" }).as_str().into()
    }

    fn get_handle_value(&self, gizmo: Option<Gd<EditorNode3DGizmo>>, index: i32, _: bool) -> Variant {
        let offset = platform_of(gizmo).and_then(|platform| platform.bind().offsets().get(index as usize).copied());
        offset.unwrap_or_default().to_engine().to_variant()
    }

    fn begin_handle_action(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>, index: i32, adds: bool) {
        self.drag = platform_of(gizmo).and_then(|platform| Drag::begin(&platform, index as usize, adds));
    }

    fn set_handle(
        &mut self,
        gizmo: Option<Gd<EditorNode3DGizmo>>,
        _: i32,
        _: bool,
        camera: Option<Gd<Camera3D>>,
        pointer: Vector2,
    ) {
        if let (Some(drag), Some(mut platform), Some(camera)) = (&self.drag, platform_of(gizmo), camera) {
            drag.follow(&mut platform, &camera, pointer);
        }
    }

    fn commit_handle(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>, _: i32, _: bool, _: Variant, cancel: bool) {
        if let (Some(drag), Some(mut platform)) = (self.drag.take(), platform_of(gizmo)) {
            let _reentrant = self.base_mut();
            drag.end(&mut platform, cancel);
        }
    }
}

impl FootholdGizmos {
    pub fn new(kind: Kind, stage: Stage) -> Gd<Self> {
        let mut gizmos = Self::new_gd();
        (gizmos.bind_mut().kind, gizmos.bind_mut().stage) = (kind, stage);
        gizmos.create_handle_material("handles");
        let plus = EditorInterface::singleton()
            .get_editor_theme()
            .and_then(|it| it.get_icon("EditorHandleAdd", "EditorIcons"));
        gizmos.create_handle_material_ex("spare_handles").texture(plus.as_ref()).done();
        gizmos
    }

    /// A drawing depends on resources, other nodes and project settings, few of which signal a change.
    pub fn redraw_what_changed(&mut self) {
        if self.unchecked.is_empty() {
            self.unchecked.extend(self.drawn.keys());
        }
        for id in self.unchecked.split_off(self.unchecked.len().saturating_sub(CHECKS_A_FRAME)) {
            match Gd::<Node3D>::try_from_instance_id(id)
                .ok()
                .filter(|node| node.is_visible_in_tree() && node.is_inside_tree())
            {
                Some(node) if self.drawn.get(&id) == Some(&Subject::of(&node, &self.stage)) => {}
                Some(mut node) => node.update_gizmos(),
                None => drop(self.drawn.remove(&id)),
            }
        }
    }

    /// Returns each part's points, in the node's space.
    fn show(&mut self, gizmo: &mut EditorNode3DGizmo, drawing: &Drawing, to_local: DAffine3) -> VarDictionary {
        let local = |point: DVec3| to_local.transform_point3(point);
        let packed =
            |points: &[DVec3]| points.iter().map(|&point| local(point).to_engine()).collect::<PackedVector3Array>();
        let mut shown = VarDictionary::new();
        for (&ink, sketch) in &drawing.lines {
            let lines = sketch.packed(local);
            gizmo.add_lines(&lines, &self.material(ink, 1.0, false));
            if Drawing::shows_through(ink) {
                gizmo.add_lines(&lines, &self.material(ink, FAINT, true));
            }
            if Drawing::selects(ink) {
                gizmo.add_collision_segments(&lines);
            }
            shown.set(ink.0, &lines);
        }
        if !drawing.faces.is_empty() {
            let mut mesh = ImmediateMesh::new_gd();
            mesh.surface_begin(PrimitiveType::TRIANGLES);
            for corner in drawing.faces.as_flattened() {
                mesh.surface_add_vertex(local(corner + DVec3::Y * FACE_LIFT).to_engine());
            }
            mesh.surface_end();
            gizmo.add_mesh_ex(&mesh).material(&self.material(ONE_WAY, FAINT, false)).done();
            shown.set("faces", &packed(drawing.faces.as_flattened()));
        }
        if let Some(body) = &drawing.body {
            let mut solid = TriangleMesh::new_gd();
            solid.create_from_faces(&packed(&capsule_faces(body)));
            gizmo.add_collision_triangles(&solid);
        }
        for (name, places, adds) in
            [("handles", &drawing.handles, false), ("spare_handles", &drawing.spare_handles, true)]
        {
            if !places.is_empty() {
                let material = self.base().get_material(name);
                gizmo
                    .add_handles_ex(&packed(places), material.as_ref(), &PackedInt32Array::new())
                    .secondary(adds)
                    .done();
                shown.set(name, &packed(places));
            }
        }
        shown
    }

    /// The editor's own gizmo materials fade unless the node is selected, and these guide the placing of other nodes.
    fn material(&mut self, (_, rgba): Ink, opacity: f32, through_solids: bool) -> Gd<StandardMaterial3D> {
        let mut color = Color::from_u32_rgba(rgba, ColorChannelOrder::RGBA);
        color.a *= opacity;
        let made = self.materials.entry((color.to_u32(ColorChannelOrder::RGBA), through_solids)).or_insert_with(|| {
            let mut material = crate::bindings::sketch::flat_material(through_solids);
            material.set_albedo(color);
            material
        });
        made.clone()
    }
}

fn platform_of(gizmo: Option<Gd<EditorNode3DGizmo>>) -> Option<Gd<PathPlatform>> {
    gizmo?.get_node_3d()?.try_cast().ok()
}

/// The triangles of an upright capsule.
fn capsule_faces(Round { ends: [bottom, top], radius }: &Round) -> Vec<DVec3> {
    let mut mesh = CapsuleMesh::new_gd();
    mesh.set_radial_segments(12);
    mesh.set_rings(2);
    mesh.set_radius(*radius as f32);
    mesh.set_height((top.y - bottom.y + radius * 2.0) as f32);
    mesh.get_faces().as_slice().iter().map(|corner| bottom.midpoint(*top) + corner.to_sim()).collect()
}
