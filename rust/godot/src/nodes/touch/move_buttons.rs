//! A button for each action that the player's moves use.

use godot::builtin::Side;
use godot::classes::{ClassDb, Control, TouchScreenButton};
use godot::prelude::*;

use super::button::FootholdTouchButton;
use crate::nodes::jump_input::JumpInput;
use crate::nodes::players;

/// In the pixels that the controls are laid out in: a button's side, and the grid of places for one, from the area's
/// bottom right corner.
const SIDE: f32 = 100.0;
const FIRST_PLACE: Vector2 = Vector2::new(-171.0, -132.0);
const SPACING: Vector2 = Vector2::new(-135.0, -115.0);
const ROWS: i32 = 4;
const COLUMNS: i32 = 8;

/// The buttons that have been added, each with its action.
#[derive(Default)]
pub(super) struct MoveButtons(Vec<(StringName, Gd<FootholdTouchButton>)>);

impl MoveButtons {
    pub fn update(&mut self, area: &mut Gd<Control>, is_on: bool) {
        let inputs =
            players::touch_inputs().into_iter().filter_map(|id| Gd::<JumpInput>::try_from_instance_id(id).ok());
        let wanted: Vec<_> = inputs.filter(|_| is_on).flat_map(|input| input.bind().move_actions()).collect();
        for (_, mut button) in self.0.extract_if(.., |(name, it)| !it.is_instance_valid() || !wanted.contains(name)) {
            if button.is_instance_valid() {
                // Hiding it lets go of its action.
                button.hide();
                button.queue_free();
            }
        }
        for action in wanted {
            let is_new = !self.0.iter().any(|(name, _)| *name == action) && !has_button(area, &action);
            // A template that was built without 2D physics has no such class.
            if is_new && ClassDb::singleton().class_exists("TouchScreenButton") {
                let button = make_button(&action, free_place(area));
                area.add_child(&button);
                self.0.push((action, button));
            }
        }
    }
}

fn shown_buttons(area: &Control) -> Vec<Gd<FootholdTouchButton>> {
    let below = area.find_children_ex("*").type_("FootholdTouchButton").owned(false).done();
    below.iter_shared().map(Gd::cast::<FootholdTouchButton>).filter(|button| button.is_visible()).collect()
}

fn has_button(area: &Control, action: &StringName) -> bool {
    let buttons = shown_buttons(area).into_iter().filter_map(|face| face.bind().button());
    buttons.map(|button| StringName::from(&button.get_action())).any(|name| name == *action)
}

/// The nearest place to the thumb that no button covers.
fn free_place(area: &Control) -> Vector2 {
    let taken: Vec<_> = shown_buttons(area).iter().map(|button| button.get_rect()).collect();
    let places =
        (0..ROWS * COLUMNS).map(|cell| FIRST_PLACE + Vector2i::new(cell / ROWS, cell % ROWS).to_vector2() * SPACING);
    let is_free = |place: &Vector2| {
        let rect = Rect2::new(area.get_size() + *place, Vector2::splat(SIDE));
        !taken.iter().any(|other| other.intersects(rect))
    };
    places.filter(is_free).min_by_key(|place| place.distance_squared_to(FIRST_PLACE) as i32).unwrap_or(FIRST_PLACE)
}

fn make_button(action: &StringName, place: Vector2) -> Gd<FootholdTouchButton> {
    let (mut face, mut button) = (FootholdTouchButton::new_alloc(), TouchScreenButton::new_alloc());
    let action = GString::from(action);
    button.set_name("Button");
    button.set_action(&action);
    face.set_name(&StringName::from(&action.to_pascal_case()));
    face.bind_mut().set_text(action.capitalize());
    for (side, offset) in
        [(Side::RIGHT, place.x + SIDE), (Side::BOTTOM, place.y + SIDE), (Side::LEFT, place.x), (Side::TOP, place.y)]
    {
        face.set_anchor_and_offset(side, 1.0, offset);
    }
    face.add_child(&button);
    face
}
