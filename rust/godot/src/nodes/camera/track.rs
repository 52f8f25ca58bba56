//! Reads the plane or the lane that a target keeps to, for the cameras and the stick.

use foothold_camera::Track;
use foothold_sim::Plane;
use foothold_sim::glam::DVec3;
use foothold_sim::level::Lane;
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::bindings::threads::is_main_thread;
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::read_lane;

/// A lane's direction is taken over this many metres each way, so that the view does not jerk at each of its points.
const REACH: f64 = 1.0;
/// A stand-in that is more than this many metres beside its lane is not on it.
const ON_LANE: f64 = 0.5;

pub fn track_of(node: &PlatformerCharacter) -> Track {
    let (forward, is_on_lane) = node.read(|it| (it.side_forward(), it.is_on_lane()));
    match forward {
        None => Track::Free,
        Some(forward) if is_on_lane => Track::Lane(lane_heading(node).unwrap_or(forward)),
        Some(_) => Track::Plane(node.read(|it| it.frame().to_world(DVec3::Z))),
    }
}

/// It comes from the curve, since the character turns to a new lane only in its next step.
fn lane_heading(node: &PlatformerCharacter) -> Option<DVec3> {
    let (simulation, id) = is_main_thread().then(|| node.simulation())??;
    let offset = node.read(|it| it.state().curve_offset());
    if offset.is_none() {
        simulation.read_lanes();
    }
    let world = simulation.world();
    let character = world.character(id)?;
    let (ribbon, feet) = (character.ribbon(&world.level)?, character.state().position());
    ribbon.heading(offset.map_or_else(|| ribbon.nearest(feet), |offset| ribbon.follow(offset, feet)), REACH)
}

/// The lane of a character that no world steps, such as a ghost's.
#[derive(Default)]
pub struct StandInLane {
    /// The path's id and its curve's length when it was read, and the lane if it makes one.
    read: Option<((InstanceId, f32), Option<Lane>)>,
    offset: Option<f64>,
}

impl StandInLane {
    pub fn track(&mut self, body: &PlatformerCharacter, feet: DVec3, up: DVec3) -> Option<Track> {
        let path = body.lane_node().filter(|path| path.is_inside_tree() && body.capsule().plane == Plane::Side)?;
        let key = (path.instance_id(), path.get_curve()?.get_baked_length());
        if self.read.as_ref().is_none_or(|(known, _)| *known != key) {
            (self.read, self.offset) = (Some((key, read_lane(&path).ok())), None);
        }
        let lane = self.read.as_mut()?.1.as_mut()?;
        lane.pose = path.get_global_transform().to_sim();
        let ribbon = lane.ribbon(up);
        let is_beside = |offset: &f64| ribbon.gap(*offset, feet).length() <= ON_LANE;
        let followed = self.offset.map(|offset| ribbon.follow(offset, feet)).filter(is_beside);
        self.offset = followed.or_else(|| Some(ribbon.nearest(feet)).filter(is_beside));
        ribbon.heading(self.offset?, REACH).map(Track::Lane)
    }
}
