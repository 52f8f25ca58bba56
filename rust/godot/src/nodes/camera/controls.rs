//! Mouse, fingers and the right stick, as a turn and zoom of the camera.

use foothold_camera::{Gestures, Look};
use foothold_sim::glam::DVec2;
use godot::classes::input::MouseMode;
use godot::classes::{
    DisplayServer, Input, InputEvent, InputEventMagnifyGesture, InputEventMouseButton, InputEventMouseMotion,
    InputEventPanGesture, InputEventScreenDrag, InputEventScreenTouch, TouchScreenButton,
};
use godot::global::MouseButton;
use godot::prelude::*;

use crate::bindings::actions::Stick;
use crate::bindings::convert::ToSim;
use crate::bindings::devices::Device;

/// The notches of a wheel that one unit of a trackpad's scroll is worth.
const PAN_NOTCHES: f64 = 0.3;

pub struct Controls {
    pub enabled: bool,
    pub capture_mouse: bool,
    pub stick: Stick,
    gestures: Gestures,
    dragging_with: Option<MouseButton>,
    has_captured: bool,
}

impl Default for Controls {
    fn default() -> Self {
        Self {
            enabled: true,
            capture_mouse: false,
            stick: Stick::look(),
            gestures: Gestures::default(),
            dragging_with: None,
            has_captured: false,
        }
    }
}

impl Controls {
    /// Any event. A drag goes on, and ends, even over the interface.
    pub fn notice(&mut self, event: Gd<InputEvent>) {
        // Godot sends a mouse's events again as a finger's and the reverse; only the original counts.
        if event.get_device() == InputEvent::DEVICE_ID_EMULATION {
            return;
        }
        match_class! { event,
            touch @ InputEventScreenTouch => if !touch.is_pressed() {
                self.gestures.lift(touch.get_index());
            },
            drag @ InputEventScreenDrag => {
                // A phone has several pixels to the point, and a finger must not turn faster for a sharper screen.
                let points = self.pixels_moved(&drag) / f64::from(DisplayServer::singleton().screen_get_scale());
                self.gestures.slide(drag.get_index(), drag.get_position().to_sim(), points);
            },
            button @ InputEventMouseButton => if !button.is_pressed() {
                self.dragging_with.take_if(|held| *held == button.get_button_index());
            },
            // Taken here because a captured mouse sits at the centre, where a crosshair would swallow it.
            motion @ InputEventMouseMotion => if self.dragging_with.is_some() || is_captured() {
                self.gestures.drag(motion.get_screen_relative().to_sim());
            },
            _ => {}
        }
    }

    /// How far a finger went on the screen. In a browser, Godot measures that from whichever finger it heard of last,
    /// such as the one on the stick, so there the event gives only the scale.
    fn pixels_moved(&self, drag: &InputEventScreenDrag) -> DVec2 {
        let reported = drag.get_screen_relative().to_sim();
        let Some(from) = self.gestures.position(drag.get_index()).filter(|_| cfg!(target_family = "wasm")) else {
            return reported;
        };
        (drag.get_position().to_sim() - from) * (reported.length() / drag.get_relative().to_sim().length())
    }

    /// An event that the interface did not use. Only these start anything.
    pub fn accept(&mut self, event: Gd<InputEvent>, camera: &Node) {
        if event.get_device() == InputEvent::DEVICE_ID_EMULATION {
            return;
        }
        match_class! { event,
            touch @ InputEventScreenTouch => if touch.is_pressed() && !is_on_touch_button(camera, touch.get_position()) {
                self.gestures.touch(touch.get_index(), touch.get_position().to_sim());
            },
            button @ InputEventMouseButton => if button.is_pressed() {
                self.click(&button, camera);
            },
            pinch @ InputEventMagnifyGesture => self.gestures.magnify(pinch.get_factor().into()),
            pan @ InputEventPanGesture => self.gestures.scroll(f64::from(pan.get_delta().y) * PAN_NOTCHES),
            other => if self.has_captured && other.is_action_pressed("ui_cancel") {
                self.let_go();
            },
        }
    }

    pub fn take(&mut self, device: Device) -> Look {
        self.stick.set_device(device);
        if !self.capture_mouse {
            self.free_mouse();
        }
        let look = self.gestures.take();
        Look { stick: self.stick.read().to_sim(), gripped: look.gripped || self.dragging_with.is_some(), ..look }
    }

    pub fn let_go(&mut self) {
        (self.gestures, self.dragging_with) = (Gestures::default(), None);
        self.free_mouse();
    }

    fn free_mouse(&mut self) {
        if std::mem::take(&mut self.has_captured) && is_captured() {
            Input::singleton().set_mouse_mode(MouseMode::VISIBLE);
        }
    }

    fn click(&mut self, button: &InputEventMouseButton, camera: &Node) {
        // A wheel with no fine steps reports a factor of 0.
        let notches = if button.get_factor() > 0.0 { button.get_factor().into() } else { 1.0 };
        match button.get_button_index() {
            MouseButton::WHEEL_UP => self.gestures.scroll(-notches),
            MouseButton::WHEEL_DOWN => self.gestures.scroll(notches),
            _ if is_on_touch_button(camera, button.get_position()) => {}
            _ if self.capture_mouse => {
                self.has_captured = true;
                Input::singleton().set_mouse_mode(MouseMode::CAPTURED);
            }
            held @ (MouseButton::LEFT | MouseButton::RIGHT | MouseButton::MIDDLE) => self.dragging_with = Some(held),
            _ => {}
        }
    }
}

fn is_captured() -> bool {
    Input::singleton().get_mouse_mode() == MouseMode::CAPTURED
}

/// A `TouchScreenButton` does not mark its touches as handled, so the camera has to look for itself.
fn is_on_touch_button(camera: &Node, point: Vector2) -> bool {
    let Some(viewport) = camera.get_viewport() else { return false };
    // The group of the viewport's `_input` listeners, which is far smaller than its tree.
    let listeners = camera.get_tree().get_nodes_in_group(&format!("_vp_input{}", viewport.instance_id()));
    listeners.iter_shared().filter_map(|node| node.try_cast::<TouchScreenButton>().ok()).any(|button| {
        let picture = Rect2::new(Vector2::ZERO, button.get_texture_normal().map_or(Vector2::ZERO, |it| it.get_size()));
        let mask = button.get_bitmask().map(|mask| Rect2::new(Vector2::ZERO, mask.get_size().to_vector2()));
        let area = button.get_shape().map_or(mask.unwrap_or(picture), |shape| {
            let shift = if button.is_shape_centered() { picture.center() } else { Vector2::ZERO };
            Rect2::new(shape.get_rect().position + shift, shape.get_rect().size)
        });
        (button.get_global_transform_with_canvas() * area).contains_point(point)
    })
}
