//! The fly camera's keys and place.

use foothold_camera::{Look, Rig, View};
use foothold_sim::glam::DVec3;
use godot::classes::Camera3D;
use godot::global::{JoyButton, Key};
use godot::prelude::*;

use super::current::{CurrentCamera, view_from};
use crate::bindings::actions::{Action, Binding, Stick};
use crate::bindings::convert::ToSim;
use crate::bindings::focus;

/// How many times faster it flies while `fly_fast` is held.
const BOOST: f64 = 4.0;

pub struct FlyControls {
    pub stick: Stick,
    pub up: Action,
    pub down: Action,
    pub fast: Action,
    pub starts_at_current_view: bool,
    /// The last pose that the rig gave the node. Any other was set by a script.
    pub written: Option<Transform3D>,
    eye: DVec3,
    current: CurrentCamera,
}

impl Default for FlyControls {
    fn default() -> Self {
        Self {
            stick: Stick::movement(),
            up: Action::new("fly_up", &[Binding::Key(Key::E), Binding::Button(JoyButton::RIGHT_SHOULDER)]),
            down: Action::new("fly_down", &[Binding::Key(Key::Q), Binding::Button(JoyButton::LEFT_SHOULDER)]),
            fast: Action::new("fly_fast", &[Binding::Key(Key::SHIFT), Binding::Button(JoyButton::LEFT_STICK)]),
            starts_at_current_view: true,
            written: None,
            eye: DVec3::ZERO,
            current: CurrentCamera::default(),
        }
    }
}

impl FlyControls {
    pub fn fly(&mut self, rig: &mut Rig, camera: &Gd<Camera3D>, look: &Look, steered: bool, dt: f64) -> View {
        let is_current = camera.is_current();
        let shadowed = (!is_current && self.starts_at_current_view).then(|| {
            self.current.refresh(camera, None);
            self.current.shot(|_| 0.0)
        });
        let pose = camera.get_global_transform();
        if let Some(shot) = shadowed.flatten() {
            self.eye = shot.view.eye();
            rig.turn_to(&shot.view);
        } else {
            if self.written.is_none_or(|written| written.origin != pose.origin) {
                self.eye = pose.origin.to_sim();
            }
            if self.written.map_or(Basis::IDENTITY, |written| written.basis) != pose.basis {
                rig.turn_to(&view_from(pose, 0.0));
            }
        }
        let travel = if is_current && steered && !focus::is_typing(camera) { self.travel() } else { DVec3::ZERO };
        let view = rig.fly(self.eye, travel, look, dt);
        self.eye = view.eye();
        view
    }

    fn travel(&self) -> DVec3 {
        let stick = self.stick.read().to_sim();
        let climb = f64::from(self.up.is_pressed()) - f64::from(self.down.is_pressed());
        DVec3::new(stick.x, climb, stick.y) * if self.fast.is_pressed() { BOOST } else { 1.0 }
    }
}
