//! What other nodes need to know of the camera that is being looked through, Foothold's or not.

use foothold_camera::{Kind, View};
use foothold_sim::glam::DQuat;
use godot::classes::Camera3D;
use godot::prelude::*;

use super::driver::RiggedCamera;
use super::lens::Span;
use crate::bindings::convert::ToSim;

/// A camera's view and lens on one frame, before any shake.
#[derive(Clone, Copy, Default)]
pub struct Shot {
    pub view: View,
    pub span: Span,
    /// The grid that the view stands on, if it is pixel-perfect.
    pub texels_per_meter: Option<f64>,
}

#[derive(Default)]
pub struct Heading {
    pub rotation: DQuat,
    /// Whether the camera turns by itself, so that the stick must not be read in it live.
    pub latched: bool,
    pub kind: Option<Kind>,
}

#[derive(Clone, Default)]
pub struct CurrentCamera {
    camera: Option<Gd<Camera3D>>,
    rigged: Option<RiggedCamera>,
    cuts: u32,
}

impl CurrentCamera {
    /// Looks at `chosen`, else at `node`'s viewport's camera. Returns whether the view has changed camera or been cut.
    pub fn refresh(&mut self, node: &Node, chosen: Option<Gd<Camera3D>>) -> bool {
        let camera = chosen.filter(|camera| camera.is_inside_tree()).or_else(|| node.get_viewport()?.get_camera_3d());
        let switched =
            camera.as_ref().map(Gd::instance_id_unchecked) != self.camera.as_ref().map(Gd::instance_id_unchecked);
        if switched {
            self.rigged = camera.clone().and_then(|camera| camera.try_dynify().ok());
            self.camera = camera;
        }
        let cuts = self.rigged().map_or(0, |camera| camera.dyn_bind().driver().cuts);
        std::mem::replace(&mut self.cuts, cuts) != cuts || switched
    }

    pub fn camera(&self) -> Option<&Gd<Camera3D>> {
        self.camera.as_ref().filter(|camera| camera.is_instance_valid() && camera.is_inside_tree())
    }

    pub fn rigged(&self) -> Option<&RiggedCamera> {
        self.rigged.as_ref().filter(|camera| camera.is_instance_valid())
    }

    pub fn kind(&self) -> Option<Kind> {
        self.rigged().map(|camera| camera.dyn_bind().driver().kind)
    }

    pub fn heading(&self) -> Heading {
        if let Some(camera) = self.rigged() {
            return camera.dyn_bind().driver().heading();
        }
        let view = self.camera().map(|camera| view_from(camera.get_global_transform(), 0.0));
        Heading { rotation: view.map_or(DQuat::IDENTITY, |view| view.rotation()), ..Heading::default() }
    }

    /// The shot as drawn. A plain camera has no aim, so it is given one `distance(eye)` ahead.
    pub fn shot(&self, distance: impl FnOnce(Vector3) -> f64) -> Option<Shot> {
        let mut camera = self.camera()?.clone();
        if let Some(shown) = self.rigged().and_then(|camera| camera.dyn_bind().driver().shown) {
            return Some(shown);
        }
        // The engine's interpolated pose dates from before `_process`, where a camera without interpolation is moved.
        let interpolated = camera.is_physics_interpolated_and_enabled();
        let pose =
            if interpolated { camera.get_global_transform_interpolated() } else { camera.get_global_transform() };
        Some(Shot { view: view_from(pose, distance(pose.origin)), span: Span::of(&camera), texels_per_meter: None })
    }
}

/// The view through a camera's pose, or the default one if the pose is no rotation at all.
pub fn view_from(pose: Transform3D, distance: f64) -> View {
    let back = pose.basis.col_c().to_sim().normalize();
    let right = pose.basis.col_a().to_sim().reject_from_normalized(back).normalize();
    let view =
        View::from_pose(pose.origin.to_sim(), DQuat::from_rotation_axes(right, back.cross(right), back), distance);
    if view.eye().is_finite() { view } else { View::default() }
}
