//! An on-screen stick.

use godot::classes::notify::ControlNotification;
use godot::classes::{Control, Engine, IControl, Input, InputEvent, InputEventScreenDrag, InputEventScreenTouch};
use godot::prelude::*;

use super::look::draw_disc;
use crate::bindings::actions::Stick;
use crate::bindings::devices::press_on_screen;
use crate::bindings::node_class::node_class;

/// The knob's radius as a share of the stick's.
const KNOB: f32 = 0.45;
/// A fixed stick takes a thumb that lands this many radii from its centre.
const GRAB_REACH: f32 = 1.5;

#[derive(Clone, Copy)]
struct Grip {
    finger: i32,
    centre: Vector2,
    /// From the centre, in radii.
    push: Vector2,
}

node_class! {
    /// An on-screen stick that presses four input actions. It rests in the bottom left corner of its rectangle.
    ///
    /// The theme's styles `base` and `knob`, of type `FootholdTouchStick`, change its look.
    FootholdTouchStick: Control {
        #[init(val = true)]
        floats: bool,
        #[init(val = 80.0)]
        reach: f64,
        #[init(val = 0.15)]
        dead_share: f64,
        #[init(val = Stick::movement())]
        actions: Stick,
        grip: Option<Grip>,
        /// The actions that it is pressing, which a key may be doing as well.
        pressing: Vec<StringName>,
    }
    properties {
        /// The stick comes to a thumb that lands anywhere in its rectangle. Off, it stays in its corner.
        #[export_group(name = "Stick")]
        #[export]
        floating: bool = floats;
        /// Pixels from the centre to a full push.
        #[export(range = (20.0, 300.0, 1.0, or_greater, suffix = "px"))]
        radius: f64 = reach, 1.0, 1e4, then let_go;
        /// The share of the radius in which a thumb does nothing. 0 is none.
        #[export(range = (0.0, 0.9, 0.01))]
        dead_zone: f64 = dead_share, 0.0, 0.9;
        /// The action for a push to the left; empty for none.
        #[export_group(name = "Actions")]
        #[export]
        action_left: StringName = actions.left.name;
        /// The action for a push to the right; empty for none.
        #[export]
        action_right: StringName = actions.right.name;
        /// The action for a push up; empty for none.
        #[export]
        action_up: StringName = actions.up.name;
        /// The action for a push down; empty for none.
        #[export]
        action_down: StringName = actions.down.name;
    }
    api {
        /// The centre of the stick at rest, in this control's own pixels.
        #[func]
        pub fn get_rest_position(&self) -> Vector2 {
            let (radius, size) = (self.reach as f32, self.base().get_size());
            Vector2::new(radius * (1.0 + KNOB), size.y - radius * (1.0 + KNOB)).coord_max(Vector2::ZERO)
        }
    }
}

impl FootholdTouchStick {
    fn on_gui_input(&mut self, event: Gd<InputEvent>) {
        let finger = self.grip.map(|grip| grip.finger);
        match_class! { event,
            touch @ InputEventScreenTouch => if touch.is_pressed() && finger.is_none_or(|it| it == touch.get_index()) {
                let centre = if self.floats { touch.get_position() } else { self.get_rest_position() };
                self.grip = Some(Grip { finger: touch.get_index(), centre, push: Vector2::ZERO });
                self.push_to(touch.get_position());
            } else if finger == Some(touch.get_index()) {
                self.let_go();
            },
            drag @ InputEventScreenDrag => if finger == Some(drag.get_index()) {
                self.push_to(drag.get_position());
            },
            _ => {}
        }
    }

    fn push_to(&mut self, point: Vector2) {
        let Some(grip) = self.grip.as_mut().filter(|_| point.is_finite()) else { return };
        grip.push = ((point - grip.centre) / self.reach as f32).limit_length(Some(1.0));
        let (push, dead_zone) = (grip.push, self.dead_share as f32);
        let amount = (push.length() - dead_zone) / (1.0 - dead_zone);
        // Readers take the actions' own dead zone off again, so the push starts where that ends.
        let length = if amount > 0.0 { self.actions.dead_zone().lerp(1.0, amount) } else { 0.0 };
        self.press(push.normalized_or_zero() * length);
    }

    fn press(&mut self, push: Vector2) {
        let mut input = Input::singleton();
        let mut released = std::mem::take(&mut self.pressing);
        for (action, strength) in self.actions.actions().into_iter().zip([-push.x, push.x, -push.y, push.y]) {
            if let Some(name) = (strength > 0.0).then(|| action.ensure()).flatten() {
                input.action_press_ex(name).strength(strength).done();
                press_on_screen(name, strength);
                released.retain(|other| other != name);
                self.pressing.push(name.clone());
            }
        }
        for name in &released {
            input.action_release(name);
            press_on_screen(name, 0.0);
        }
        self.base_mut().queue_redraw();
    }

    fn let_go(&mut self) {
        self.grip = None;
        self.press(Vector2::ZERO);
    }

    fn paint(&mut self) {
        let radius = self.reach as f32;
        let (centre, push) =
            self.grip.map_or((self.get_rest_position(), Vector2::ZERO), |grip| (grip.centre, grip.push));
        let disc = |centre: Vector2, radius: f32| Rect2::new(centre, Vector2::ZERO).grow(radius);
        let knob_opacity = if self.grip.is_some() { 0.8 } else { 0.5 };
        let mut control = self.base_mut();
        draw_disc(&mut control, "base", disc(centre, radius), 0.18);
        draw_disc(&mut control, "knob", disc(centre + push * radius, radius * KNOB), knob_opacity);
    }
}

#[godot_api]
impl IControl for FootholdTouchStick {
    fn on_notification(&mut self, what: ControlNotification) {
        match what {
            ControlNotification::READY if !Engine::singleton().is_editor_hint() => {
                self.signals().gui_input().connect_self(Self::on_gui_input);
            }
            ControlNotification::DRAW => self.paint(),
            ControlNotification::PAUSED
            | ControlNotification::VISIBILITY_CHANGED
            | ControlNotification::RESIZED
            | ControlNotification::EXIT_TREE => self.let_go(),
            _ if crate::bindings::relay::is_focus_loss(what.into()) => self.let_go(),
            _ => {}
        }
    }

    /// A fixed stick leaves the rest of its rectangle to the camera.
    fn has_point(&self, point: Vector2) -> bool {
        match self.floats {
            true => Rect2::new(Vector2::ZERO, self.base().get_size()).contains_point(point),
            false => point.distance_to(self.get_rest_position()) <= self.reach as f32 * GRAB_REACH,
        }
    }
}
