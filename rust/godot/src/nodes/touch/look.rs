//! Theme items for the touch controls, with a plain look where the theme has none.

use godot::classes::Control;
use godot::prelude::*;

/// Draws the theme's style `name` in `area`, or else a white disc of `opacity` with a dark rim that shows on any level.
pub fn draw_disc(control: &mut Control, name: &str, area: Rect2, opacity: f32) {
    if let Some(style) = control.has_theme_stylebox(name).then(|| control.get_theme_stylebox(name)).flatten() {
        return control.draw_style_box(&style, area);
    }
    let (centre, radius) = (area.center(), area.size.x.min(area.size.y) / 2.0);
    control.draw_circle(centre, radius, Color::WHITE.with_alpha(opacity));
    let rim = control.draw_circle_ex(centre, radius, Color::BLACK.with_alpha(0.35));
    rim.filled(false).width(3.0).antialiased(true).done();
}
