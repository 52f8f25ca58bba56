//! `PlatformerMovement`: how a character runs and jumps.

use std::sync::Arc;

use foothold_sim::{DropInput, JumpStyle, Movement, movement_settings};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::runtime::SharedMovement;

movement_settings!(node_class! {
    /// How a [PlatformerCharacter] runs and jumps.
    ///
    /// Assign one resource to several characters to share it. A change takes effect on the next step.
    /// The addon's `presets` folder has a snappy and a floaty one to start from.
    PlatformerMovement: Resource {
        shared: Arc<SharedMovement>,
    }
    properties {}
    api {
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
    }
    settings(settings, edit)
});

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

impl PlatformerMovement {
    pub fn settings(&self) -> Movement {
        self.shared.get()
    }

    pub fn shared(&self) -> Arc<SharedMovement> {
        self.shared.clone()
    }

    fn edit(&mut self, change: impl FnOnce(&mut Movement)) {
        let (old, mut movement) = (self.settings(), self.settings());
        checked::edit::<Self, _>(&mut movement, change);
        if movement == old {
            return;
        }
        self.shared.set(movement);
        let shown = |it: Movement| (it.jump_style, it.wall_jump_speed > 0.0, it.dash_speed > 0.0);
        if shown(movement) != shown(old) {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().emit_changed();
    }
}
