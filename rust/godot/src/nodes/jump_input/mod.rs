//! The player's hands on a character.

pub mod button;

use foothold_camera::Kind;
use foothold_sim::glam::DVec2;
use foothold_sim::latch::{self, HeadingLatch};
use godot::classes::notify::NodeNotification;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;

use self::button::Button;
use crate::bindings::actions::{Action, Stick};
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::focus;
use crate::bindings::node_class::{Weak, node_class};
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::camera::CurrentCamera;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::players;

const NEEDS_CHARACTER: &str = "A JumpInput drives its parent, which must be a PlatformerCharacter.";

/// What the player is holding.
#[derive(Clone, Copy, Default)]
struct Held {
    steer: DVec2,
    jump: bool,
    down: bool,
}

node_class! {
    /// Lets the player drive its parent, a [PlatformerCharacter], by keyboard, gamepad or touch.
    ///
    /// An action that the project lacks is added at run time with the usual bindings. The stick is read in the
    /// current camera's heading. While the player holds nothing, a script may steer the character itself.
    JumpInput: Node {
        #[init(val = true)]
        is_on: bool,
        #[init(val = Button::new(Action::jump()))]
        jump_button: Button,
        #[init(val = Button::new(Action::dash()))]
        dash_button: Button,
        #[init(val = Stick::movement())]
        move_stick: Stick,
        #[init(val = Action::new("", &[]))]
        down_action: Action,
        script_stick: DVec2,
        chosen_camera: Weak<Camera3D>,
        character: Option<Gd<PlatformerCharacter>>,
        view: CurrentCamera,
        heading: HeadingLatch,
        handed_over: Held,
        /// Whether the character has been given a press since the last tick began.
        has_asked: bool,
    }
    properties {
        /// Off, the player's input does nothing, and a script, replay or room can drive the character.
        #[export]
        enabled: bool = is_on, then switch;
        /// The camera in whose heading the stick is read, for a split screen. Empty uses the current one.
        #[export]
        camera: Option<Gd<Camera3D>> = chosen_camera;
        /// The action that jumps; empty for none. If missing, it is added as Space and gamepad A.
        #[export_group(name = "Actions")]
        #[export]
        jump: StringName = jump_button.action.name;
        /// The action that dashes; empty for none. If missing, it is added as Shift and gamepad X.
        #[export]
        dash: StringName = dash_button.action.name;
        /// The action that runs left; empty for none. If missing, it is added as A, Left, the left stick and the D-pad.
        #[export]
        move_left: StringName = move_stick.left.name;
        /// The action that runs right; empty for none. If missing, it is added as D, Right, the left stick and the D-pad.
        #[export]
        move_right: StringName = move_stick.right.name;
        /// The action that runs away from the camera; empty for none. If missing, it is added as W, Up, the left stick and the D-pad.
        #[export]
        move_forward: StringName = move_stick.up.name;
        /// The action that runs toward the camera; empty for none. If missing, it is added as S, Down, the left stick and the D-pad.
        #[export]
        move_back: StringName = move_stick.down.name;
        /// The action that counts as "down" for dropping through one-way platforms. Empty uses the stick pushed down
        /// on the side plane, and nothing off it.
        #[export]
        down: StringName = down_action.name;
        /// Added to the move actions: x right, y down. It stays until changed or the game loses focus.
        stick: Vector2 = script_stick, -1e6, 1e6, then preview;
    }
    api {
        /// Asks for one jump, as a tap of the button does. It is dropped during a pause.
        #[func]
        pub fn press(&mut self) {
            self.jump_button.latch.press();
            self.preview();
        }

        /// Asks for one dash, as a tap of the button does. It is dropped during a pause.
        #[func]
        pub fn press_dash(&mut self) {
            self.dash_button.latch.press();
            self.preview();
        }
    }
}

impl JumpInput {
    fn hear(&mut self, heard: Heard) {
        if matches!(heard, Heard::Tick) && !self.is_on {
            return;
        }
        let (node, held) = (self.base().clone(), self.jump_button.latch.is_held());
        self.buttons().into_iter().for_each(|button| button.hear(&node, &heard));
        match heard {
            Heard::Tick => {
                self.has_asked = false;
                self.hand_over(true);
            }
            Heard::Event(_) if held != self.jump_button.latch.is_held() => self.preview(),
            Heard::Unhandled(event) if event.is_action_type() => self.preview(),
            Heard::FocusLost if self.is_on => {
                let others = [&self.jump_button.action, &self.dash_button.action, &self.down_action];
                self.move_stick.actions().into_iter().chain(others).for_each(Action::release);
                self.script_stick = DVec2::ZERO;
                if let Some(character) = self.character.as_ref().filter(|_| self.has_asked) {
                    character.bind().write(|it| (it.input.jump, it.input.dash) = (false, false));
                }
                self.let_go();
            }
            Heard::Paused | Heard::Unpaused => self.let_go(),
            _ => {}
        }
    }

    fn buttons(&mut self) -> [&mut Button; 2] {
        [&mut self.jump_button, &mut self.dash_button]
    }

    /// Hands over between ticks, for a game that steps at once. Only ticks move the heading latch, since a script
    /// may pass through several values of `stick` to build one.
    fn preview(&mut self) {
        self.hand_over(false);
    }

    fn hand_over(&mut self, latching: bool) {
        let [jump, dash] = self.buttons().map(|button| button.latch.take());
        let Some(mut character) = self.character.clone().filter(|_| self.is_on) else { return };
        let node = self.base().clone();
        if self.view.refresh(&node, self.chosen_camera.get()) {
            self.heading.hold();
        }
        let heading = self.view.heading();
        if heading.kind == Some(Kind::Fly) || !node.can_process() || !character.can_process() {
            return self.let_go();
        }

        let mut pushed = self.move_stick.read();
        if pushed != Vector2::ZERO && focus::is_typing(&node) {
            pushed = Vector2::ZERO;
        }
        let stick = pushed.to_sim() + self.script_stick;
        let mut latch = self.heading;
        let azimuth = latch.read(stick, heading.azimuth, heading.latched);
        if latching {
            self.heading = latch;
        }
        let side_locked = character.bind().is_side_locked();
        let steer = if side_locked { latch::side_steer } else { latch::free_steer };
        // Off the side plane, the stick's down runs toward the camera.
        let down = match self.down_action.name.is_empty() {
            true => side_locked && latch::is_down(stick),
            false => self.down_action.is_pressed(),
        };
        self.write(Held { steer: steer(stick, azimuth), jump: self.jump_button.latch.is_held(), down });
        self.has_asked |= jump || dash;
        if jump {
            character.bind_mut().jump();
        }
        if dash {
            character.bind_mut().dash();
        }
    }

    /// Writes what is held, and each release once, which leaves an idle player's character to scripts.
    fn write(&mut self, held: Held) {
        let before = std::mem::replace(&mut self.handed_over, held);
        let Some(character) = &mut self.character else { return };
        if held.steer != DVec2::ZERO || before.steer != DVec2::ZERO {
            character.bind_mut().set_steer(held.steer.to_engine());
        }
        if held.jump || before.jump {
            character.bind_mut().set_jump_held(held.jump);
        }
        if held.down || before.down {
            character.bind_mut().set_down_held(held.down);
        }
    }

    fn let_go(&mut self) {
        self.buttons().into_iter().for_each(Button::let_go);
        self.heading = HeadingLatch::default();
        self.write(Held::default());
    }

    fn switch(&mut self) {
        self.let_go();
        players::set(self.base().instance_id(), self.character.clone(), self.is_on);
    }

    fn enter(&mut self) {
        self.character = self.base().get_parent().and_then(|parent| parent.try_cast().ok());
        self.switch();
        if Engine::singleton().is_editor_hint() {
            return;
        }
        if self.character.is_none() {
            godot_warn!("{}: {NEEDS_CHARACTER}", self.base().get_path());
        }
        for action in self.move_stick.actions().into_iter().chain([&self.jump_button.action, &self.dash_button.action])
        {
            action.ensure();
        }
        let this = self.to_gd();
        let wants = Wants { frames: None, ticks: true, events: true };
        relay::attach(&mut self.base_mut(), wants, move |heard| this.clone().bind_mut().hear(heard));
    }
}

#[godot_api]
impl INode for JumpInput {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::EXTENSION_RELOADED if self.base().is_inside_tree() => self.enter(),
            NodeNotification::EXIT_TREE => {
                self.let_go();
                self.character = None;
                self.switch();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.character.is_none().then(|| NEEDS_CHARACTER.into()).into_iter().collect()
    }
}
