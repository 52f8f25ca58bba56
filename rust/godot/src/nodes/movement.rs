//! `PlatformerMovement`: how a character runs and jumps.

use std::cell::Cell;
use std::rc::Rc;

use foothold_sim::{DropInput, JumpStyle, Movement};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::bindings::checked::{self, accessors};

const JUMP_STYLES: [JumpStyle; 2] = [JumpStyle::Ballistic, JumpStyle::Timed];
const DROP_INPUTS: [DropInput; 3] = [DropInput::DownJump, DropInput::Down, DropInput::None];

/// A resource's settings, which the step reads without calling into Godot.
#[derive(Default)]
pub struct SharedMovement {
    /// Counts changes.
    pub revision: Cell<u64>,
    pub settings: Cell<Movement>,
}

/// How a [PlatformerCharacter] runs and jumps.
///
/// Assign one resource to several characters to share it. A change takes effect on the next step.
/// The addon's `presets` folder has a snappy and a floaty one to start from.
#[derive(GodotClass)]
#[class(tool, init, base = Resource)]
pub struct PlatformerMovement {
    /// Running speed in m/s, the same on every walkable slope. 0 stands still.
    #[export_group(name = "Run")]
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    speed: PhantomVar<f64>,
    /// How fast it gains speed, in m/s². Lower feels heavier; 1000 is at once.
    #[export(range = (0.0, 200.0, 0.5, or_greater, suffix = "m/s²"))]
    #[var(get, set)]
    acceleration: PhantomVar<f64>,
    /// How fast it slows or turns back, in m/s². Lower feels like ice; 1000 is at once.
    #[export(range = (0.0, 200.0, 0.5, or_greater, suffix = "m/s²"))]
    #[var(get, set)]
    deceleration: PhantomVar<f64>,
    /// The share of both rates that it has in the air. 1 steers as on the ground; 0 keeps the speed of the take-off.
    #[export(range = (0.0, 1.0, 0.01, or_greater))]
    #[var(get, set)]
    air_control: PhantomVar<f64>,
    /// How fast it turns to face where it is steered, in degrees a second. 0 leaves its rotation to the game.
    #[export(range = (0.0, 2000.0, 10.0, or_greater, suffix = "°/s"))]
    #[var(get, set)]
    turn_speed_degrees: PhantomVar<f64>,
    /// The most force that it pushes a [RigidBody3D] with, in newtons. 0 pushes nothing.
    #[export(range = (0.0, 2000.0, 10.0, or_greater, suffix = "N"))]
    #[var(get, set)]
    push_force: PhantomVar<f64>,

    /// The apex of a held jump in metres, at any tick rate and gravity. 0 turns jumping off.
    #[export_group(name = "Jump")]
    #[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]
    #[var(get, set)]
    jump_height: PhantomVar<f64>,
    /// For how many seconds after leaving a floor or a wall a press still jumps from it. 0 turns it off.
    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    coyote_seconds: PhantomVar<f64>,
    /// For how many seconds an early press waits for the landing. 0 turns it off.
    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    buffer_seconds: PhantomVar<f64>,
    /// How many more jumps it has in the air, each of [member jump_height]. Landing gives them back. 0 is none.
    #[export(range = (0.0, 5.0, 1.0, or_greater))]
    #[var(get, set)]
    air_jumps: PhantomVar<i64>,
    /// Ballistic, the default, is thrown under gravity. Timed follows a set arc for [member jump_duration], still
    /// colliding, and falls under gravity past its end.
    #[export(enum = (Ballistic, Timed))]
    #[var(get, set)]
    jump_style: PhantomVar<i64>,
    /// How many seconds a timed jump lasts on level ground. A ballistic jump ignores it.
    #[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    jump_duration: PhantomVar<f64>,
    /// From 0 to 0.9, how much a timed jump's take-off and landing are softened. 0 is a parabola. It does not widen
    /// the top: for that, use a ballistic jump and [member apex_gravity_scale].
    #[export(range = (0.0, 0.9, 0.01))]
    #[var(get, set)]
    jump_hang: PhantomVar<f64>,
    /// What drops it through a [OneWayShape3D]: a jump with down held, down alone, or nothing but
    /// [method PlatformerCharacter.drop_through].
    #[export(enum = (DownJump, Down, None))]
    #[var(get, set)]
    drop_through_input: PhantomVar<i64>,

    /// Multiplies the world's gravity for this character. A jump keeps its height, so more makes it quicker. 1 turns it
    /// off; 0 floats.
    #[export_group(name = "Gravity")]
    #[export(range = (0.0, 6.0, 0.05, or_greater))]
    #[var(get, set)]
    gravity_scale: PhantomVar<f64>,
    /// Multiplies gravity on the way up once the jump button is let go, for a short hop. Try 3; 1 turns it off.
    #[export(range = (1.0, 6.0, 0.05, or_greater, or_less))]
    #[var(get, set)]
    release_gravity_scale: PhantomVar<f64>,
    /// Multiplies gravity on the way down, for a faster fall. Try 1.6; 1 turns it off.
    #[export(range = (0.1, 4.0, 0.05, or_greater))]
    #[var(get, set)]
    fall_gravity_scale: PhantomVar<f64>,
    /// Multiplies gravity while a jump rises or falls slower than 1.5 m/s, for a float at the top. The jump still
    /// peaks at [member jump_height]. Try 0.5; 1 turns it off.
    #[export(range = (0.05, 1.0, 0.05, or_greater))]
    #[var(get, set)]
    apex_gravity_scale: PhantomVar<f64>,
    /// The top fall speed in m/s. 1000, the most, is as good as off.
    #[export(range = (1.0, 100.0, 0.5, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    max_fall_speed: PhantomVar<f64>,

    /// How many metres it is moved aside to clear a ceiling's edge, or lifted onto a ledge that it just misses.
    /// Try 0.3; 0 turns it off.
    #[export_group(name = "Corners and Walls")]
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    corner_correction: PhantomVar<f64>,
    /// The top fall speed in m/s while it is steered against a wall. Try 2; 0 turns wall sliding off.
    #[export(range = (0.0, 10.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    wall_slide_speed: PhantomVar<f64>,
    /// How fast a jump from a wall leaves it, in m/s. It rises by [member jump_height]. 0 turns wall jumps off.
    #[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    wall_jump_speed: PhantomVar<f64>,
    /// For how many seconds after a wall jump the stick is ignored, so that it gets clear. 0 turns that off.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    wall_jump_seconds: PhantomVar<f64>,

    /// The speed of a dash in m/s. It is level, and there is one for each time in the air. 0 turns dashing off.
    #[export_group(name = "Dash")]
    #[export(range = (0.0, 50.0, 0.5, or_greater, suffix = "m/s"))]
    #[var(get, set)]
    dash_speed: PhantomVar<f64>,
    /// How many seconds a dash lasts. [member dash_speed] turns it off.
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    dash_seconds: PhantomVar<f64>,
    /// The seconds from the end of one dash until the next may start. 0 is no wait.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    dash_cooldown_seconds: PhantomVar<f64>,

    shared: Rc<SharedMovement>,
    base: Base<Resource>,
}

#[godot_api]
impl IResource for PlatformerMovement {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let movement = self.settings();
        let relevant = match property.property_name.to_string().as_str() {
            "jump_duration" | "jump_hang" => movement.jump_style == JumpStyle::Timed,
            "release_gravity_scale" | "apex_gravity_scale" => movement.jump_style == JumpStyle::Ballistic,
            "wall_jump_seconds" => movement.wall_jump_speed > 0.0,
            "dash_seconds" | "dash_cooldown_seconds" => movement.dash_speed > 0.0,
            _ => true,
        };
        if !relevant {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}

#[godot_api]
impl PlatformerMovement {
    /// A jump is thrown, and gravity brings it down.
    #[constant]
    const JUMP_BALLISTIC: i64 = JumpStyle::Ballistic as i64;
    /// A jump follows the timed arc.
    #[constant]
    const JUMP_TIMED: i64 = JumpStyle::Timed as i64;
    /// A jump with down held drops through a one-way platform. On solid ground it jumps.
    #[constant]
    const DROP_DOWN_JUMP: i64 = DropInput::DownJump as i64;
    /// Down alone drops, through each one-way platform while it is held.
    #[constant]
    const DROP_DOWN: i64 = DropInput::Down as i64;
    /// Only [method PlatformerCharacter.drop_through] drops.
    #[constant]
    const DROP_NONE: i64 = DropInput::None as i64;

    #[func]
    fn get_air_jumps(&self) -> i64 {
        self.settings().air_jumps.into()
    }

    #[func]
    fn set_air_jumps(&mut self, value: i64) {
        let mut count = 0.0;
        checked::set_number::<Self>("air_jumps", &mut count, value as f64, 0.0..=u32::MAX.into());
        self.edit(|movement| movement.air_jumps = count as u32);
    }

    #[func]
    fn get_jump_style(&self) -> i64 {
        self.settings().jump_style as i64
    }

    #[func]
    fn set_jump_style(&mut self, value: i64) {
        if let Some(style) = checked::choice::<Self, _>("jump_style", &JUMP_STYLES, value) {
            self.edit(|movement| movement.jump_style = style);
        }
    }

    #[func]
    fn get_drop_through_input(&self) -> i64 {
        self.settings().drop_through_input as i64
    }

    #[func]
    fn set_drop_through_input(&mut self, value: i64) {
        if let Some(input) = checked::choice::<Self, _>("drop_through_input", &DROP_INPUTS, value) {
            self.edit(|movement| movement.drop_through_input = input);
        }
    }
}

accessors!(PlatformerMovement, settings, edit:
    speed, acceleration, deceleration, air_control, turn_speed_degrees, push_force, jump_height, coyote_seconds,
    buffer_seconds, jump_duration, jump_hang, gravity_scale, release_gravity_scale, fall_gravity_scale, apex_gravity_scale,
    max_fall_speed, corner_correction, wall_slide_speed, wall_jump_speed, wall_jump_seconds, dash_speed,
    dash_seconds, dash_cooldown_seconds,
);

impl PlatformerMovement {
    pub fn settings(&self) -> Movement {
        self.shared.settings.get()
    }

    pub fn shared(&self) -> Rc<SharedMovement> {
        self.shared.clone()
    }

    fn edit(&mut self, change: impl FnOnce(&mut Movement)) {
        let (old, mut movement) = (self.settings(), self.settings());
        checked::edit::<Self, _>(&mut movement, change);
        if movement == old {
            return;
        }
        self.shared.settings.set(movement);
        self.shared.revision.set(self.shared.revision.get() + 1);
        let shown = |it: Movement| (it.jump_style, it.wall_jump_speed > 0.0, it.dash_speed > 0.0);
        if shown(movement) != shown(old) {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().emit_changed();
    }
}
