//! Where characters meet the bodies that Godot simulates.

mod server_body;
mod shove;

use foothold_sim::Event;

pub(super) use server_body::ServerBody;

use super::Simulation;
use crate::bindings::convert::ToEngine;

/// How near a rigid body comes, in metres, before a character's body is made ready to meet it.
const RIGID_BODY_ROOM: f64 = 0.5;

impl Simulation {
    /// Call just before the world's step of `seconds`, once the level is mirrored.
    pub(super) fn meet_rigid_bodies(&self, seconds: f64) {
        let (world, is_jolt) = (self.world(), self.mirror.borrow().is_jolt());
        for (actor, (_, character)) in self.actors.borrow_mut().iter_mut().zip(world.characters()) {
            let near_rigid_body = world.level.has_rigid_body_in(&character.sweep(seconds).grown(RIGID_BODY_ROOM));
            actor.server_body.choose_mode(&actor.handle, near_rigid_body, is_jolt, &self.bodies);
        }
    }

    /// Call just after the world's step of `seconds`, before its events are taken.
    pub(super) fn push_rigid_bodies(&self, _seconds: f64) {
        if self.is_resimulating() {
            return;
        }
        for (_, character) in self.world().characters() {
            for event in character.events() {
                if let Event::Shoved { body, way, speed, max_impulse } = *event {
                    shove::shove(body.to_engine(), way, speed, max_impulse);
                }
            }
        }
    }
}
