//! A character's lane, as scripts and the editor see it.

use foothold_sim::Plane;
use foothold_sim::glam::DVec3;
use foothold_sim::level::{Lane, Ribbon};
use godot::classes::Path3D;
use godot::prelude::*;

use super::PlatformerCharacter;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::Weak;
use crate::bindings::threads::is_main_thread;
use crate::runtime::read_lane;

#[godot_api(secondary)]
impl PlatformerCharacter {
    /// The global direction that a [member steer] along +x runs in: along its [member lane] where it is, or along the
    /// side plane. Zero with [constant PLANE_FREE].
    #[func]
    fn get_lane_direction(&self) -> Vector3 {
        self.read(|character| character.side_forward()).unwrap_or_default().to_engine()
    }
}

impl PlatformerCharacter {
    pub fn lane_node(&self) -> Option<Gd<Path3D>> {
        match is_main_thread().then(|| self.simulation()).flatten() {
            Some((simulation, id)) => simulation.lane_of(id),
            None => self.given_lane.get(),
        }
    }

    pub(super) fn change_lane(&mut self, path: Option<Gd<Path3D>>) {
        match self.simulation() {
            Some((simulation, id)) => simulation.set_lane(id, path.clone()),
            None if self.place.on_any_thread().is_some() => return,
            // Its id comes with the tree.
            None if path != self.given_lane.get() => {
                self.write(|character| character.set_lane(path.as_ref().map(|_| crate::runtime::UNPLACED)));
            }
            None => {}
        }
        self.given_lane = Weak::to(path);
        self.redraw();
    }

    /// Metres along its lane; zero with none.
    pub(super) fn metres_along_lane(&self) -> f64 {
        let metres = match self.place.on_any_thread() {
            Some((simulation, id)) => {
                if is_main_thread() {
                    simulation.read_actor(*id);
                    simulation.read_lanes();
                }
                let world = simulation.world();
                world.character(*id).and_then(|character| character.lane_offset(&world.level))
            }
            None => self.edited_lane().and_then(Result::ok).map(|lane| {
                let ribbon = self.ribbon_through(&lane);
                ribbon.metres(ribbon.nearest(self.base().get_global_position().to_sim()))
            }),
        };
        metres.unwrap_or_default()
    }

    /// Its lane as the nodes have it, where no simulation does.
    pub fn edited_lane(&self) -> Option<Result<Lane, foothold_sim::level::CurveError>> {
        let path = self.given_lane.get().filter(|path| path.is_inside_tree() && self.base().is_inside_tree())?;
        Some(read_lane(&path))
    }

    fn ribbon_through<'a>(&self, lane: &'a Lane) -> Ribbon<'a> {
        lane.ribbon(self.read(|character| character.own_up()))
    }

    pub(super) fn lane_warning(&self) -> Option<String> {
        let lane = match self.edited_lane()? {
            Ok(lane) => lane,
            Err(error) => return Some(format!("Its lane is ignored: {error}.")),
        };
        let (ribbon, capsule) = (self.ribbon_through(&lane), self.capsule());
        // Where gravity decides which way is up, the ribbon is not known until it runs.
        let turns = if self.get_use_gravity_areas() { Vec::new() } else { ribbon.tight_turns(capsule.radius) };
        match turns.first() {
            _ if capsule.plane == Plane::Free => Some("Its lane does nothing until its plane is Side.".into()),
            Some(&first) => {
                let (DVec3 { x, y, z }, metres) = (ribbon.point(first), ribbon.metres(first));
                Some(format!(
                    "Its lane turns more tightly than its radius, first at {metres:.1} m along, near ({x:.1}, {y:.1}, {z:.1}). \
                     It will turn abruptly there, and may catch on walls inside the turn. Widen the curve."
                ))
            }
            None => None,
        }
    }
}
