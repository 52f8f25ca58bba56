//! Dragging a path platform's waypoints in the viewport.

use foothold_sim::glam::{DMat3, DVec3};
use godot::classes::{Camera3D, EditorInterface, Input};
use godot::global::Key;
use godot::prelude::*;

use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::path_platform::PathPlatform;

/// How far past the last stop the handle that adds another is, in metres.
const SPARE_AHEAD: f64 = 2.5;
/// What a dragged waypoint is rounded to, in metres: freely, and with Ctrl held.
const ROUNDING: (f64, f64) = (0.01, 0.5);

/// The axes that a platform's waypoints are measured along.
fn axes(platform: &Gd<PathPlatform>) -> DMat3 {
    let parent = platform.get_parent_node_3d().filter(|_| !platform.is_set_as_top_level());
    parent.map_or(DMat3::IDENTITY, |parent| parent.get_global_basis().to_sim())
}

/// The global places that a platform passes, its own first.
pub fn stops(platform: &Gd<PathPlatform>) -> Vec<DVec3> {
    let (home, axes) = (platform.get_global_position().to_sim(), axes(platform));
    std::iter::once(DVec3::ZERO).chain(platform.bind().offsets()).map(|offset| home + axes * offset).collect()
}

/// Where a new waypoint would go, for each index that it could take.
pub fn spare_places(stops: &[DVec3]) -> Vec<DVec3> {
    let (last, before) = (stops[stops.len() - 1], stops[stops.len().saturating_sub(2)]);
    let onward = last + (last - before).normalize_or(DVec3::X) * SPARE_AHEAD;
    stops.windows(2).map(|pair| pair[0].midpoint(pair[1])).chain([onward]).collect()
}

/// One drag of a handle.
pub struct Drag {
    before: Vec<DVec3>,
    index: usize,
    adds: bool,
    /// The handle's global place when it was grabbed.
    start: DVec3,
}

impl Drag {
    pub fn begin(platform: &Gd<PathPlatform>, index: usize, adds: bool) -> Option<Self> {
        let stops = stops(platform);
        let start = if adds { *spare_places(&stops).get(index)? } else { *stops.get(index + 1)? };
        Some(Self { before: platform.bind().offsets(), index, adds, start })
    }

    /// Moves the waypoint in the axis plane that most faces the camera, so that its third number stays exact.
    pub fn follow(&self, platform: &mut Gd<PathPlatform>, camera: &Camera3D, pointer: Vector2) {
        let (home, inverse) = (platform.get_global_position().to_sim(), axes(platform).inverse());
        let eye = inverse * (camera.project_ray_origin(pointer).to_sim() - home);
        let ray = inverse * camera.project_ray_normal(pointer).to_sim();
        let fixed = (inverse * camera.get_global_basis().col_c().to_sim()).abs().max_position();
        let depth = if self.adds { inverse * (self.start - home) } else { self.before[self.index] }[fixed];
        let distance = (depth - eye[fixed]) / ray[fixed];
        if !(0.0..=f64::from(camera.get_far())).contains(&distance) {
            return;
        }
        let unit = if Input::singleton().is_key_pressed(Key::CTRL) { ROUNDING.1 } else { ROUNDING.0 };
        let mut offset = ((eye + ray * distance) / unit).round() * unit;
        offset[fixed] = depth;
        let mut offsets = self.before.clone();
        offsets.splice(self.index..self.index + usize::from(!self.adds), [offset]);
        platform.bind_mut().set_waypoints(packed(&offsets));
    }

    pub fn end(self, platform: &mut Gd<PathPlatform>, cancel: bool) {
        let after = platform.bind().offsets();
        let Some(mut history) = EditorInterface::singleton().get_editor_undo_redo().filter(|_| !cancel) else {
            return platform.bind_mut().set_waypoints(packed(&self.before));
        };
        if after != self.before {
            history.create_action(if self.adds { "Add Waypoint" } else { "Move Waypoint" });
            history.add_do_property(&*platform, "waypoints", &packed(&after).to_variant());
            history.add_undo_property(&*platform, "waypoints", &packed(&self.before).to_variant());
            history.commit_action();
        }
    }
}

fn packed(offsets: &[DVec3]) -> PackedVector3Array {
    offsets.iter().map(|offset| offset.to_engine()).collect()
}
