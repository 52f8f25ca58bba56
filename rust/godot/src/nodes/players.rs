//! Every `JumpInput` in the tree, so that cameras find the player without searching.

use std::cell::{Cell, RefCell};

use godot::prelude::*;

use crate::bindings::devices::Device;
use crate::nodes::character::PlatformerCharacter;

struct Player {
    input: InstanceId,
    character: Gd<PlatformerCharacter>,
    enabled: bool,
    device: Device,
}

thread_local! {
    static PLAYERS: RefCell<Vec<Player>> = const { RefCell::new(Vec::new()) };
    static REVISION: Cell<u64> = const { Cell::new(1) };
}

/// Records the character that `input` drives, or with `None` that it has left.
pub fn set(input: InstanceId, character: Option<Gd<PlatformerCharacter>>, enabled: bool, device: Device) {
    REVISION.set(REVISION.get() + 1);
    PLAYERS.with_borrow_mut(|players| {
        players.retain(|player| player.input != input);
        players.extend(character.map(|character| Player { input, character, enabled, device }));
    });
}

/// Changes whenever the answer of [`nearest`] may have.
pub fn revision() -> u64 {
    REVISION.get()
}

/// The `JumpInput`s that are on and take the touch screen.
pub fn touch_inputs() -> Vec<InstanceId> {
    let takes_touch = |player: &&Player| player.enabled && player.device.has_keyboard();
    PLAYERS.with_borrow(|players| players.iter().filter(takes_touch).map(|player| player.input).collect())
}

/// Whether the gamepad at `index` is in other hands than the touch screen.
pub fn is_anothers_gamepad(index: i32) -> bool {
    let apart = [Device::Gamepad(index), Device::Keyboard];
    PLAYERS.with_borrow(|players| players.iter().any(|player| apart.contains(&player.device)))
}

/// The device that drives a character.
pub fn device_of(character: InstanceId) -> Device {
    let drives = |player: &&Player| player.character.instance_id_unchecked() == character;
    PLAYERS.with_borrow(|players| players.iter().find(drives).map_or(Device::All, |player| player.device))
}

/// The player in `node`'s world. One whose input is on comes first, then the one that is `followed` already.
pub fn nearest(node: &Node3D, followed: Option<InstanceId>) -> Option<Gd<PlatformerCharacter>> {
    let world = node.get_world_3d();
    PLAYERS.with_borrow(|players| {
        let here = players.iter().filter(|player| player.character.get_world_3d() == world);
        let best = here.min_by_key(|player| (!player.enabled, Some(player.character.instance_id()) != followed));
        best.map(|player| player.character.clone())
    })
}
