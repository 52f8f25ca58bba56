//! What became of a press, in words.

use foothold_sim::{Character, Refusal};
use godot::classes::{InputEvent, InputEventKey, InputMap};
use godot::global::Key;
use godot::prelude::*;

use crate::bindings::focus;
use crate::nodes::camera::FlyCamera;
use crate::nodes::character::{PlatformerCharacter, move_node};
use crate::nodes::jump_input::JumpInput;

#[derive(Clone, Copy)]
pub enum Fate {
    /// A step read it, and the character knows the rest.
    Taken,
    Lost(Loss),
}

/// Why a press never reached the jump.
#[derive(Clone, Copy)]
pub enum Loss {
    NoInput,
    InputOff,
    Paused,
    Focus(Option<InstanceId>),
    Flying,
    Handled,
    NoStep,
    MovedByGame,
    /// The move with this handle was active, and took it or moved the character itself.
    Move(u64),
}

fn input_of(character: &Gd<PlatformerCharacter>) -> Option<Gd<JumpInput>> {
    character.get_children().iter_shared().find_map(|child| child.try_cast().ok())
}

/// Whether the player would expect `event` to jump.
pub fn is_jump(character: &Gd<PlatformerCharacter>, event: &Gd<InputEvent>) -> bool {
    if let Some(input) = input_of(character) {
        return input.bind().is_jump_press(event);
    }
    if InputMap::singleton().has_action("jump") {
        return event.is_action_pressed("jump");
    }
    let key = event.clone().try_cast::<InputEventKey>().ok().filter(|key| key.is_pressed() && !key.is_echo());
    key.is_some_and(|key| key.get_physical_keycode() == Key::SPACE)
}

/// What stands in the way of `event` now. It is only reported if the press then fails to arrive.
pub fn hindrance(character: &Gd<PlatformerCharacter>, event: &Gd<InputEvent>) -> Option<Loss> {
    let Some(input) = input_of(character) else { return Some(Loss::NoInput) };
    let camera = input.bind().get_camera().or_else(|| input.get_viewport()?.get_camera_3d());
    let control = focus::focused_control(&input).map(|control| control.instance_id());
    let causes = [
        (!input.bind().get_enabled(), Loss::InputOff),
        (!input.can_process() || !character.can_process(), Loss::Paused),
        (focus::is_for_interface(&input, event), Loss::Focus(control)),
        (camera.is_some_and(|camera| camera.try_cast::<FlyCamera>().is_ok()), Loss::Flying),
    ];
    causes.into_iter().find(|(holds, _)| *holds).map(|(_, loss)| loss)
}

pub fn explain(fate: Option<Fate>, character: &Character) -> String {
    let why = match (fate, character.refusal()) {
        (Some(Fate::Lost(loss)), _) => lost(loss),
        (None, None) => return "none yet".into(),
        (Some(Fate::Taken), None) => return "jumped".into(),
        (_, Some(_)) if character.state().buffer_left() > 0.0 => return "buffered, waiting for a floor".into(),
        (_, Some(refusal)) => refused(refusal, character),
    };
    format!("no jump: {why}")
}

fn lost(loss: Loss) -> String {
    match loss {
        Loss::NoInput => "the character has no JumpInput under it".into(),
        Loss::InputOff => "its JumpInput is not enabled".into(),
        Loss::Paused => "the game was paused, or the character's processing was off".into(),
        Loss::Focus(control) => {
            let control = control.and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
            format!("the focused control {} took it", control.map_or("(freed)".into(), |it| it.get_name().to_string()))
        }
        Loss::Flying => "a FlyCamera is current".into(),
        Loss::Handled => "a control or a script handled the event first".into(),
        Loss::NoStep => "no step has run since: auto_step is off, or the time scale is 0".into(),
        Loss::Move(handle) => {
            let name = move_node(handle).map_or("(freed)".into(), |node| node.get_name().to_string());
            format!("the move {name} was active")
        }
        Loss::MovedByGame => "move_character() replaces the built-in jump".into(),
    }
}

fn refused(refusal: Refusal, character: &Character) -> String {
    let movement = character.movement();
    match refusal {
        Refusal::InTheAir { air_time } => format!(
            "it came {air_time:.2} s into the air, with no coyote time or air jump left, and no floor within {} s",
            movement.buffer_seconds,
        ),
        Refusal::OnAWall => {
            format!("it came on a wall or a slope over {}°, with no wall jump", character.capsule().max_slope_degrees)
        }
        Refusal::DroppedThrough => "down was held, so it dropped through a one-way platform".into(),
        Refusal::NoHeight if movement.jump_height == 0.0 => "jump_height is 0".into(),
        Refusal::NoHeight => "the world's gravity is 0".into(),
    }
}
