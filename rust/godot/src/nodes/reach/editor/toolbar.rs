//! A button, a progress bar and a line of status.

use godot::classes::control::{FocusMode, MouseFilter, SizeFlags};
use godot::classes::{Button, EditorInterface, HBoxContainer, Label, ProgressBar};
use godot::prelude::*;

const LEGEND: &str = "Turquoise floors can be reached from the character, and red ones cannot.\n\
    Purple floors are traps. Orange arcs are jumps with little room for error.\n\
    Select a node to see the route to it. Hide the PlatformerReach to hide the shading.";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tone {
    Good,
    Warning,
    Bad,
}

pub(super) struct Toolbar {
    pub row: Gd<HBoxContainer>,
    button: Gd<Button>,
    bar: Gd<ProgressBar>,
    label: Gd<Label>,
    tone: Option<Tone>,
}

impl Toolbar {
    pub fn new(on_press: &Callable) -> Self {
        let (mut row, mut button) = (HBoxContainer::new_alloc(), Button::new_alloc());
        let (mut bar, mut label) = (ProgressBar::new_alloc(), Label::new_alloc());
        row.set_name("FootholdReachToolbar");
        button.set_theme_type_variation("FlatButton");
        button.set_focus_mode(FocusMode::NONE);
        button.set_tooltip_text("Work out where the character can get to.");
        button.connect("pressed", on_press);
        bar.set_custom_minimum_size(Vector2::new(120.0 * EditorInterface::singleton().get_editor_scale(), 0.0));
        bar.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        label.set_mouse_filter(MouseFilter::PASS);
        label.set_tooltip_text(LEGEND);
        row.add_child(&button);
        row.add_child(&bar);
        row.add_child(&label);
        row.hide();
        Self { row, button, bar, label, tone: None }
    }

    /// `progress` is that of a bake under way, and `status` is none if there is no bake.
    pub fn show(&mut self, visible: bool, progress: Option<f64>, status: Option<&(Tone, String)>) {
        self.row.set_visible(visible);
        if !visible {
            return;
        }
        self.button.set_text(if progress.is_some() { "Cancel Bake" } else { "Bake Reach" });
        self.bar.set_visible(progress.is_some());
        self.bar.set_value(progress.unwrap_or(0.0) * 100.0);
        let (tone, text) = status.map_or((Tone::Warning, "Not baked"), |(tone, text)| (*tone, text));
        self.label.set_visible(progress.is_none());
        self.label.set_text(text);
        if self.tone.replace(tone) != Some(tone) {
            let name = ["success_color", "warning_color", "error_color"][tone as usize];
            let color = self.label.get_theme_color_ex(name).theme_type("Editor").done();
            self.label.add_theme_color_override("font_color", color);
        }
    }
}
