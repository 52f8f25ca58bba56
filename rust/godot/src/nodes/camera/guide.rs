//! What a side camera would show, for its gizmo.

use foothold_camera::{Lens, Rect, Subjects, Target};
use foothold_sim::glam::{DVec2, DVec3, dvec2};
use godot::classes::ProjectSettings;
use godot::classes::camera_3d::KeepAspect;
use godot::prelude::*;

use super::SideCamera;
use super::followed::Followed;
use super::lens::{Span, lens_of};
use crate::bindings::convert::{ToEngine, ToSim};

/// Points and rectangles in world space. The rectangles stand upright through the aim.
pub struct Guide {
    pub eye: Vector3,
    pub aim: Vector3,
    pub frame: [Vector3; 4],
    pub dead_zone: Option<[Vector3; 4]>,
    pub limits: Option<[Vector3; 4]>,
}

impl SideCamera {
    /// The view at rest on the target, or on the camera's own place if it has none, at the project's window shape.
    pub fn guide(&self) -> Option<Guide> {
        let camera = Some(self.base()).filter(|camera| camera.is_inside_tree())?;
        let (rig, span) = (&self.driver.rig, Span::of(&camera));
        let pixels = |side| ProjectSettings::singleton().get_setting(&format!("display/window/size/viewport_{side}"));
        let shape = dvec2(pixels("width").try_to_relaxed().ok()?, pixels("height").try_to_relaxed().ok()?);
        let kept = if camera.get_keep_aspect_mode() == KeepAspect::WIDTH { shape.x } else { shape.y };
        let lens = Lens { window: Rect::around(DVec2::ZERO, shape / kept * span.length), ..lens_of(&camera) };

        let mut nodes = self.driver.tracker.members();
        if nodes.is_empty() {
            nodes.extend(self.driver.tracker.peek(&camera));
        }
        let read = |node| Some(Followed::new(node).read(node, 0.0, 0.0)?.0);
        let targets: Vec<_> = nodes.iter().filter_map(read).collect();
        let alone = Target { feet: camera.get_global_position().to_sim(), ..Target::default() };
        let (leader, others) = targets.split_first().unwrap_or((&alone, &[]));
        let view = rig.at_rest(Subjects { others, ..leader.into() }, &lens);
        let (framing, right) = (&rig.settings.framing, view.right());
        let corners = |origin: DVec3, Rect { min, max }| {
            [min, dvec2(max.x, min.y), max, dvec2(min.x, max.y)]
                .map(|at| (origin + right * at.x + view.up() * at.y).to_engine())
        };
        let dead_zone = Rect::around(DVec2::ZERO, framing.dead_zone);
        Some(Guide {
            eye: view.eye().to_engine(),
            aim: view.aim.to_engine(),
            frame: corners(view.aim, view.frame(&lens)),
            dead_zone: (framing.dead_zone != DVec2::ZERO).then(|| corners(view.aim, dead_zone)),
            limits: framing.use_limits.then(|| {
                corners(view.aim.reject_from_normalized(right).reject_from_normalized(view.up()), framing.limits)
            }),
        })
    }
}
