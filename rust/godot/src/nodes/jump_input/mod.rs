//! The player's hands on a character.

pub mod button;
mod device;
mod hand_over;

use foothold_camera::stick::HeadingLatch;
use foothold_sim::glam::DVec2;
use foothold_sim::{Action as StepAction, StepInput};
use godot::classes::notify::NodeNotification;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;

use self::button::Button;
use self::hand_over::Held;
use crate::bindings::actions::{Action, Stick};
use crate::bindings::convert::ToSim;
use crate::bindings::devices::Device;
use crate::bindings::node_class::{Weak, node_class};
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::camera::CurrentCamera;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::moves::moves_of;
use crate::nodes::players;

const NEEDS_CHARACTER: &str = "A JumpInput drives its parent, which must be a PlatformerCharacter.";

node_class! {
    /// Lets the player drive its parent, a [PlatformerCharacter], by keyboard, gamepad or touch.
    ///
    /// An action that the project lacks is added at run time with the usual bindings. The stick is read in the
    /// current camera's heading. While the player holds nothing, a script may steer the character itself.
    JumpInput: Node {
        #[init(val = true)]
        is_on: bool,
        own_device: Device,
        watches_gamepads: bool,
        #[init(val = Button::new(Action::jump()))]
        jump_button: Button,
        #[init(val = Button::new(Action::dash()))]
        dash_button: Button,
        #[init(val = Stick::movement())]
        move_stick: Stick,
        #[init(val = Action::new("", &[]))]
        down_action: Action,
        extra_names: PackedStringArray,
        /// Those of `extra_actions` and of the character's moves, each with whether it was last handed over as held.
        named_buttons: Vec<(StepAction, Button, bool)>,
        /// The character's revision of its children and the extra actions that they were listed for.
        listed_for: Option<(u32, PackedStringArray)>,
        /// How often the character's state had been loaded when its controls were last written.
        loads: u32,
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
        /// Whose input it takes: everyone's, that of the keyboard, mouse and touch screen, or that of the gamepad with
        /// this index. The same actions serve every device, and a camera that follows the character obeys the same one.
        #[export(enum = (All = -1, Keyboard = -2, Gamepad0 = 0, Gamepad1 = 1, Gamepad2 = 2, Gamepad3 = 3, Gamepad4 = 4, Gamepad5 = 5, Gamepad6 = 6, Gamepad7 = 7))]
        device: i64 = own_device, then change_device;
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
        /// More actions to pass on, for [method PlatformerCharacter.is_action_held]. Each move's own is passed on
        /// anyway. Empty for none.
        #[export]
        extra_actions: PackedStringArray = extra_names;
        /// Added to the move actions: x right, y down. It stays until changed or the game loses focus.
        stick: Vector2 = script_stick, -1e6, 1e6, then preview;
    }
    api {
        /// `device`: every keyboard, gamepad and touch screen.
        #[constant]
        const DEVICE_ALL: i64 = -1;
        /// `device`: the keyboard, the mouse, the touch screen and `Input.action_press`, but no gamepad.
        #[constant]
        const DEVICE_KEYBOARD: i64 = -2;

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
        match &heard {
            Heard::Tick if !self.is_on => return,
            Heard::Event(event) => self.own_device.notice(event),
            Heard::Paused | Heard::Unpaused | Heard::FocusLost => self.own_device.forget_screen(),
            _ => {}
        }
        self.list_named_buttons();
        let (node, held) = (self.base().clone(), self.held_count());
        self.buttons().for_each(|button| button.hear(&node, &heard));
        match heard {
            Heard::Tick => {
                self.has_asked = false;
                self.hand_over(true);
            }
            Heard::Event(_) if held != self.held_count() => self.preview(),
            Heard::Unhandled(event) if event.is_action_type() => self.preview(),
            Heard::FocusLost if self.is_on => {
                self.script_stick = DVec2::ZERO;
                if let Some(character) = self.character.as_ref().filter(|_| self.has_asked) {
                    character
                        .bind()
                        .write(|it| it.input = StepInput { drop: it.input.drop, ..it.input.without_presses() });
                }
                self.release_actions();
            }
            Heard::Paused | Heard::Unpaused => self.let_go(),
            _ => {}
        }
    }

    fn release_actions(&mut self) {
        self.move_stick.actions().into_iter().chain([&self.down_action]).for_each(Action::release);
        self.buttons().for_each(|button| button.action.release());
        self.let_go();
    }

    fn buttons(&mut self) -> impl Iterator<Item = &mut Button> {
        let named = self.named_buttons.iter_mut().map(|(_, button, _)| button);
        [&mut self.jump_button, &mut self.dash_button].into_iter().chain(named)
    }

    fn held_count(&mut self) -> usize {
        self.buttons().filter(|button| button.latch.is_held()).count()
    }

    /// The input action that is passed on to the character as `name`.
    fn input_for(&self, name: &StringName) -> Action {
        let mut action =
            if name.to_sim() == StepAction::DASH { self.dash_button.action.clone() } else { Action::named(name) };
        action.device = self.own_device;
        action
    }

    /// The input actions, but for jump, that the character's enabled moves use, in their order. One may come twice.
    pub fn move_actions(&self) -> Vec<StringName> {
        let moves = self.character.iter().flat_map(|character| moves_of(character));
        let names = moves.filter(|it| it.bind().get_enabled()).map(|it| it.bind().get_action());
        let inputs = names.filter(|name| name.to_sim() != StepAction::JUMP).map(|name| self.input_for(&name).name);
        inputs.filter(|name| !name.is_empty()).collect()
    }

    /// Makes a button for each action that the character uses, and lets go of those that it no longer does.
    fn list_named_buttons(&mut self) {
        let Some(character) = self.character.clone() else { return };
        let revision = character.bind().children_revision;
        if self.listed_for.as_ref().is_some_and(|listed| listed.0 == revision && listed.1 == self.extra_names) {
            return;
        }
        self.listed_for = Some((revision, self.extra_names.clone()));
        let moves = moves_of(&character).map(|it| it.bind().get_action());
        let names: Vec<_> = moves.chain(self.extra_names.as_slice().iter().map(StringName::from)).collect();
        let mut old = std::mem::take(&mut self.named_buttons);
        for (name, action) in names.iter().map(|name| (name, name.to_sim())) {
            if name.is_empty() || action == StepAction::JUMP || self.named_buttons.iter().any(|it| it.0 == action) {
                continue;
            }
            let input = self.input_for(name);
            if !Engine::singleton().is_editor_hint() {
                input.ensure();
            }
            let known = old.iter().position(|it| it.0 == action).map(|index| old.swap_remove(index));
            self.named_buttons.push(known.unwrap_or((action, Button::new(input), false)));
        }
        for (action, ..) in old.into_iter().filter(|(.., was_held)| *was_held) {
            let _frees_room = character.bind().write(|character| character.input.set_held(action, false));
        }
    }

    fn switch(&mut self) {
        self.let_go();
        players::set(self.base().instance_id(), self.character.clone(), self.is_on, self.own_device);
    }

    fn enter(&mut self) {
        self.character = self.base().get_parent().and_then(|parent| parent.try_cast().ok());
        self.listed_for = None;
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
        self.list_named_buttons();
        self.own_device.forget_screen();
        self.watch_gamepads();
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
