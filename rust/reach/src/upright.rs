//! A map is made in a frame where its character's up is +Y. These bring the world into that frame.

use std::borrow::Cow;

use foothold_sim::level::order::CollectTree;
use foothold_sim::level::{Body, Lane, Level, Zone};
use foothold_sim::{Aabb, Character, Frame};
use glam::DAffine3;

use crate::zones;

pub(super) fn character<'a>(frame: &Frame, character: &'a Character) -> Cow<'a, Character> {
    let mut character = Cow::Borrowed(character);
    if !frame.is_identity() {
        character.to_mut().turn_world_to(frame);
    }
    character
}

pub(super) fn body(frame: &Frame, body: &Body) -> Body {
    let [surface_velocity, surface_spin] = [body.surface_velocity, body.surface_spin].map(|it| frame.to_local(it));
    Body { pose: frame.pose_to_local(&body.pose), surface_velocity, surface_spin, ..body.clone() }
}

pub(super) fn zone(frame: &Frame, zone: &Zone) -> Zone {
    Zone { pose: frame.pose_to_local(&zone.pose), ..zone.clone() }
}

pub(super) fn bounds(frame: &Frame, bounds: Aabb) -> Aabb {
    if frame.is_identity() { bounds } else { bounds.transformed(&frame.pose_to_local(&DAffine3::IDENTITY)) }
}

pub(super) fn level<'a>(frame: &Frame, source: &'a Level) -> Cow<'a, Level> {
    if frame.is_identity() {
        return Cow::Borrowed(source);
    }
    let mut level = Level::default();
    source.bodies().for_each(|(id, it)| level.insert(id, body(frame, it)));
    level.zones = zones::filter_map(&source.zones, |it| Some(zone(frame, it)));
    let lane = |lane: &Lane| Lane { pose: frame.pose_to_local(&lane.pose), ..lane.clone() };
    level.lanes = source.lanes.iter().map(|(&id, it)| (id, lane(it))).collect_tree();
    Cow::Owned(level)
}
