//! Theme items for the touch controls, with a plain look where the theme has none.

use godot::classes::{Control, StyleBox, StyleBoxFlat};
use godot::prelude::*;

/// Draws the theme's style `name` in `area`, or else a white disc of `opacity` with a dark rim that shows on any level.
pub fn draw_disc(control: &mut Control, name: &str, area: Rect2, opacity: f32) {
    let style = if control.has_theme_stylebox(name) { control.get_theme_stylebox(name) } else { None };
    let style: Gd<StyleBox> = style.unwrap_or_else(|| {
        let mut disc = StyleBoxFlat::new_gd();
        disc.set_bg_color(Color::WHITE.with_alpha(opacity));
        disc.set_border_color(Color::BLACK.with_alpha(0.35));
        disc.set_border_width_all(3);
        disc.set_corner_radius_all((area.size.y / 2.0).ceil() as i32);
        disc.set_corner_detail(16);
        disc.upcast()
    });
    control.draw_style_box(&style, area);
}
