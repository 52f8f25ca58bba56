//! A themed face for Godot's `TouchScreenButton`.

use godot::classes::notify::ControlNotification;
use godot::classes::object::ConnectFlags;
use godot::classes::{BitMap, Control, Engine, IControl, RectangleShape2D, TouchScreenButton};
use godot::global::HorizontalAlignment;
use godot::prelude::*;

use super::look::draw_disc;
use crate::bindings::actions::Action;
use crate::bindings::node_class::node_class;
use crate::bindings::relay;

const FONT_SIZE: i32 = 24;

node_class! {
    /// Draws its child, a [TouchScreenButton], and fits that button to this rectangle so that it can be anchored.
    ///
    /// The theme's styles `normal` and `pressed`, `font`, `font_size` and `font_color`, of type `FootholdTouchButton`,
    /// change its look.
    FootholdTouchButton: Control {
        label: GString,
    }
    properties {
        /// The word on the button; empty for none.
        #[export]
        text: GString = label, then redraw;
    }
    api {}
}

impl FootholdTouchButton {
    pub(super) fn button(&self) -> Option<Gd<TouchScreenButton>> {
        self.base().get_children().iter_shared().find_map(|child| child.try_cast().ok())
    }

    fn redraw(&mut self) {
        self.base_mut().queue_redraw();
    }

    fn fit(&self) {
        let Some(mut button) = self.button().filter(|_| !Engine::singleton().is_editor_hint()) else { return };
        // The button logs an error for an action that does not exist, as in a scene with no JumpInput yet.
        Action::named(&StringName::from(&button.get_action())).ensure();
        let mut shape = RectangleShape2D::new_gd();
        shape.set_size(self.base().get_size());
        button.set_shape(&shape);
        button.set_position(self.base().get_size() / 2.0);
        // A shape is tested by 2D physics, which a 3D game may have turned off. A mask is not, but starts at a corner.
        if !shape.clone().collide(Transform2D::IDENTITY, &shape, Transform2D::IDENTITY) {
            let (mut mask, size) = (BitMap::new_gd(), self.base().get_size().to_vector2i().coord_max(Vector2i::ONE));
            mask.create(size);
            mask.set_bit_rect(Rect2i::new(Vector2i::ZERO, size), true);
            button.set_bitmask(&mask);
            button.set_shape(Gd::null_arg());
            button.set_position(Vector2::ZERO);
        }
        let redraw = self.base().callable("queue_redraw");
        for signal in ["pressed", "released"] {
            if !button.is_connected(signal, &redraw) {
                button.connect_flags(signal, &redraw, ConnectFlags::DEFERRED);
            }
        }
    }

    /// A `TouchScreenButton` lets go when it is hidden, but not when the game loses focus.
    fn let_go(&mut self) {
        if let Some(mut button) = self.button().filter(|button| button.is_pressed()) {
            let _reentrant = self.base_mut();
            button.hide();
            button.show();
        }
    }

    fn paint(&mut self) {
        let (pressed, label) = (self.button().is_some_and(|button| button.is_pressed()), self.label.clone());
        let mut control = self.base_mut();
        let size = control.get_size();
        let (style, opacity) = if pressed { ("pressed", 0.8) } else { ("normal", 0.4) };
        draw_disc(&mut control, style, Rect2::new(Vector2::ZERO, size), opacity);

        let Some(font) = control.get_theme_font("font") else { return };
        // Every theme answers with its default font size, which is made for a desk.
        let font_size = Some(control.get_theme_font_size("font_size"))
            .filter(|&size| size != control.get_theme_default_font_size())
            .unwrap_or(FONT_SIZE);
        let colour = match control.has_theme_color("font_color") {
            true => control.get_theme_color("font_color"),
            false => Color::BLACK.with_alpha(0.7),
        };
        let rise = font.get_ascent_ex().font_size(font_size).done() - font.get_descent_ex().font_size(font_size).done();
        let text = control.atr(&label);
        let line = control.draw_string_ex(&font, Vector2::new(0.0, (size.y + rise) / 2.0), &text);
        line.alignment(HorizontalAlignment::CENTER).width(size.x).font_size(font_size).modulate(colour).done();
    }
}

#[godot_api]
impl IControl for FootholdTouchButton {
    fn on_notification(&mut self, what: ControlNotification) {
        match what {
            ControlNotification::READY | ControlNotification::RESIZED => self.fit(),
            ControlNotification::DRAW => self.paint(),
            _ if relay::is_focus_loss(what.into()) => self.let_go(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "Add a TouchScreenButton as a child, and give it an action.";
        self.button().is_none().then(|| warning.into()).into_iter().collect()
    }
}
