//! The parts of `touch_controls.tscn`.

mod button;
mod look;
mod move_buttons;
mod stick;

use godot::builtin::Side;
use godot::classes::notify::NodeNotification;
use godot::classes::{
    CanvasLayer, Control, DisplayServer, Engine, ICanvasLayer, InputEvent, InputEventJoypadButton,
    InputEventJoypadMotion, InputEventKey, InputEventScreenTouch, Os, Theme,
};
use godot::global::Key;
use godot::prelude::*;

use self::move_buttons::MoveButtons;
use crate::bindings::devices::gamepad_of;
use crate::bindings::node_class::node_class;
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::players;

/// The controls are laid out for a screen whose shorter side is this long, and scaled to the real one.
const DESIGN_SIDE: f32 = 648.0;
/// Seconds between looks at the player's moves and the safe area. Turning a phone upside down moves it with no signal.
const SAFE_AREA_PERIOD: f64 = 0.5;
/// A gamepad's stick must move this far to count as in use, since one at rest drifts.
const GAMEPAD_PUSH: f32 = 0.5;
/// Keys that a phone itself has.
const PHONE_KEYS: [Key; 5] = [Key::BACK, Key::MENU, Key::VOLUMEUP, Key::VOLUMEDOWN, Key::VOLUMEMUTE];

node_class! {
    /// The root of `touch_controls.tscn`. It shows its child [Control] while the player uses a touch screen, and keeps
    /// that control inside the screen's safe area, at a size that suits the screen.
    FootholdTouchControls: CanvasLayer {
        #[init(val = true)]
        hides_itself: bool,
        #[init(val = 1.0)]
        size_factor: f64,
        skin: Option<Gd<Theme>>,
        safe_pixels: Rect2,
        #[init(val = DisplayServer::singleton().is_touchscreen_available())]
        uses_touch: bool,
        since_layout: f64,
        /// The revision of the players when it was last laid out.
        players_seen: u64,
        #[init(val = true)]
        adds_buttons: bool,
        added_buttons: MoveButtons,
    }
    properties {
        /// Shows the controls on a touch screen, and hides them when a key or gamepad is used. Off, they always show.
        #[export_group(name = "Touch Controls")]
        #[export]
        auto_hide: bool = hides_itself, then lay_out;
        /// Adds a button for each action that the player's moves use and that has none. Off, it has only its own.
        #[export]
        move_buttons: bool = adds_buttons, then lay_out;
        /// Scales the controls. At 1 the jump button is a fifth of the screen's shorter side.
        #[export(range = (0.25, 2.0, 0.01, or_greater, suffix = "x"))]
        control_scale: f64 = size_factor, 0.05, 10.0, then lay_out;
        /// Styles the stick and the buttons. Empty uses the project's theme, or else plain discs.
        #[export]
        theme: Option<Gd<Theme>> = skin, then apply_theme;
        /// The safe area in window pixels, to try a cutout on a desktop. With no size, the device's own is used.
        #[export]
        safe_area_override: Rect2 = safe_pixels, 0.0, 1e6, then lay_out;
    }
    api {}
}

impl FootholdTouchControls {
    fn area(&self) -> Option<Gd<Control>> {
        self.base().get_children().iter_shared().find_map(|child| child.try_cast().ok())
    }

    fn apply_theme(&mut self) {
        if let Some(mut area) = self.area().filter(|_| !Engine::singleton().is_editor_hint()) {
            area.set_theme(self.skin.as_ref());
        }
    }

    fn hear(&mut self, heard: Heard) {
        match heard {
            Heard::Event(event) => {
                if let Some(uses_touch) = is_by_touch(event).filter(|&uses_touch| uses_touch != self.uses_touch) {
                    self.uses_touch = uses_touch;
                    self.lay_out();
                }
            }
            Heard::Frame(dt) => {
                self.since_layout += dt;
                if self.since_layout > SAFE_AREA_PERIOD || self.players_seen != players::revision() {
                    self.lay_out();
                }
            }
            _ => {}
        }
    }

    /// The part of the window, in its pixels, that no cutout or system bar covers.
    fn safe_window_area(&self) -> Option<Rect2> {
        if self.safe_pixels.has_area() {
            return Some(self.safe_pixels);
        }
        // On a desktop the safe area is the screen less its task bar, which says nothing about a window.
        let display = Os::singleton().has_feature("mobile").then(DisplayServer::singleton)?;
        let safe = display.get_display_safe_area().to_rect2();
        Some(Rect2::new(safe.position - display.window_get_position().to_vector2(), safe.size))
    }

    fn lay_out(&mut self) {
        let in_game = self.base().is_inside_tree() && !Engine::singleton().is_editor_hint();
        let Some((mut area, viewport)) = self.area().filter(|_| in_game).zip(self.base().get_viewport()) else {
            return;
        };
        (self.since_layout, self.players_seen) = (0.0, players::revision());
        let canvas = viewport.get_visible_rect();
        let safe = self.safe_window_area().map(|pixels| viewport.get_final_transform().affine_inverse() * pixels);
        let safe = safe.and_then(|safe| safe.intersect(canvas)).unwrap_or(canvas);
        let scale = canvas.size.x.min(canvas.size.y).max(1.0) / DESIGN_SIDE * self.size_factor as f32;
        let shown = self.uses_touch || !self.hides_itself;

        let (mut buttons, adds_buttons) = (std::mem::take(&mut self.added_buttons), self.adds_buttons);
        let reentrant = self.base_mut();
        buttons.update(&mut area, adds_buttons);
        area.set_scale(Vector2::splat(scale));
        for (side, offset) in [(Side::LEFT, safe.position.x), (Side::TOP, safe.position.y)] {
            area.set_anchor_and_offset(side, 0.0, offset);
        }
        let end = safe.position + safe.size / scale;
        for (side, offset) in [(Side::RIGHT, end.x), (Side::BOTTOM, end.y)] {
            area.set_anchor_and_offset(side, 0.0, offset);
        }
        area.set_visible(shown);
        drop(reentrant);
        self.added_buttons = buttons;
    }
}

/// Whether an event shows the player to be using touch, or keys or a gamepad. Others show nothing, nor
/// does another player's gamepad.
fn is_by_touch(event: Gd<InputEvent>) -> Option<bool> {
    if gamepad_of(&event).is_some_and(players::is_anothers_gamepad) {
        return None;
    }
    match_class! { event,
        touch @ InputEventScreenTouch => touch.is_pressed().then_some(true),
        key @ InputEventKey => (key.is_pressed() && !PHONE_KEYS.contains(&key.get_keycode())).then_some(false),
        button @ InputEventJoypadButton => button.is_pressed().then_some(false),
        motion @ InputEventJoypadMotion => (motion.get_axis_value().abs() > GAMEPAD_PUSH).then_some(false),
        _ => None,
    }
}

#[godot_api]
impl ICanvasLayer for FootholdTouchControls {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => {
                let this = self.to_gd();
                let wants = Wants { frames: Some(0), ticks: false, events: true };
                relay::attach(&mut self.base_mut(), wants, move |heard| this.clone().bind_mut().hear(heard));
            }
            NodeNotification::READY if !Engine::singleton().is_editor_hint() => {
                if let Some(viewport) = self.base().get_viewport() {
                    viewport.signals().size_changed().connect_other(&*self, Self::lay_out);
                }
                if self.skin.is_some() {
                    self.apply_theme();
                }
                self.lay_out();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "This node is empty. Instantiate res://addons/foothold/touch_controls.tscn instead.";
        self.area().is_none().then(|| warning.into()).into_iter().collect()
    }
}
