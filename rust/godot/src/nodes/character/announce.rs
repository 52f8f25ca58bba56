//! Turns a step's events into signals.

use foothold_sim::Event;
use godot::prelude::*;

use super::{PlatformerCharacter, PlatformerContact, move_node};
use crate::bindings::convert::ToEngine;
use crate::runtime::{Notice, Simulation};

/// Nothing may be borrowed while this runs: a handler can do anything.
pub fn announce(simulation: &Simulation, node: InstanceId, notice: Notice) {
    let Ok(node) = Gd::<PlatformerCharacter>::try_from_instance_id(node) else { return };
    match notice {
        Notice::Event(event) => announce_event(simulation, &node, event),
        Notice::Pose(pose) => node.signals().pose_changed().emit(&pose),
        Notice::Bumped(contact) => node.signals().bumped().emit(&PlatformerContact::of(simulation, contact)),
        Notice::Move(handle, has_started) => {
            move_node(handle).map(|mut node| node.emit_signal(if has_started { "started" } else { "stopped" }, &[]));
        }
        Notice::Struck(handle, contact) => {
            let contact = PlatformerContact::of(simulation, contact).to_variant();
            move_node(handle).map(|mut node| node.emit_signal("pounded", &[contact]));
        }
    }
}

fn announce_event(simulation: &Simulation, node: &Gd<PlatformerCharacter>, event: Event) {
    let mut signals = node.signals();
    match event {
        Event::Jumped { height, duration } => signals.jumped().emit(height, duration),
        Event::AirJumped { left } => signals.air_jumped().emit(i64::from(left)),
        Event::WallJumped { normal } => signals.wall_jumped().emit(normal.to_engine()),
        Event::JumpCut => signals.jump_cut().emit(),
        Event::ReachedApex => signals.reached_apex().emit(),
        Event::ReachedMaxFallSpeed => signals.reached_max_fall_speed().emit(),
        Event::WallSlideStarted { normal } => signals.wall_slide_started().emit(normal.to_engine()),
        Event::WallSlideEnded => signals.wall_slide_ended().emit(),
        Event::Dashed { direction } => signals.dashed().emit(direction.to_engine()),
        Event::CornerCorrected { offset } => signals.corner_corrected().emit(offset.to_engine()),
        Event::DroppedThrough => signals.dropped_through().emit(),
        Event::Landed { impact_speed } => signals.landed().emit(impact_speed),
        Event::HitCeiling { body } => signals.hit_ceiling().emit(simulation.node_of(body).as_ref()),
        Event::Crushed => signals.crushed().emit(),
        Event::FellOut => signals.fell_out().emit(),
        Event::RouteFinished => signals.route_finished().emit(),
        Event::RouteFailed => signals.route_failed().emit(),
        Event::PoseChanged(_)
        | Event::Struck(_)
        | Event::Shoved { .. }
        | Event::MoveStarted(_)
        | Event::MoveStopped(_)
        | Event::Bumped(_) => {}
    }
}
