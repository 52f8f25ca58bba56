//! Finds what a camera follows.

use foothold_camera::{Subjects, Target};
use foothold_sim::glam::DVec3;
use godot::prelude::*;

use super::followed::Followed;
use crate::bindings::convert::ToSim;
use crate::bindings::devices::Device;
use crate::bindings::node_class::{Property, Weak};
use crate::nodes::players;

pub type Targets = Array<Option<Gd<Node3D>>>;

/// What there is to follow on one frame.
pub struct Reading {
    pub leader: Target,
    others: Vec<Target>,
    regrouped: bool,
    look_at: Option<DVec3>,
    /// Whether the camera must cut to it.
    pub cut: bool,
}

impl Reading {
    pub fn subjects(&self) -> Subjects<'_> {
        Subjects { leader: &self.leader, others: &self.others, regrouped: self.regrouped, look_at: self.look_at }
    }
}

#[derive(Default)]
pub struct Tracker {
    pub chosen: Weak<Node3D>,
    /// The game's own array, so that it may add to it. What has been freed stays in it.
    pub group: Targets,
    pub look_target: Weak<Node3D>,
    player: Weak<Node3D>,
    players_revision: u64,
    /// Those of the last frame, with the leader first.
    followed: Vec<Followed>,
    /// The seconds of the ticks since the last frame.
    ticked: f64,
}

impl Tracker {
    /// The chosen target and then the group, each once, without any that is freed or out of the tree.
    pub fn members(&self) -> Vec<Gd<Node3D>> {
        let group = self.group.clone().upcast_any_array();
        let group = group.iter_shared().filter_map(|node| node.try_to::<Gd<Node3D>>().ok());
        let mut members = Vec::new();
        for node in self.chosen.get().into_iter().chain(group) {
            if node.is_inside_tree() && !members.contains(&node) {
                members.push(node);
            }
        }
        members
    }

    /// The members, or with none the player. A chosen target that is out of the tree is waited for.
    fn find(&mut self, camera: &Node3D) -> Vec<Gd<Node3D>> {
        let mut members = self.members();
        if members.is_empty() && self.chosen.get().is_none() {
            if std::mem::replace(&mut self.players_revision, players::revision()) != players::revision() {
                self.player = Weak::to(self.nearest_player(camera));
            }
            members.extend(self.player.get().filter(|player| player.is_inside_tree()));
        }
        members
    }

    fn nearest_player(&self, camera: &Node3D) -> Option<Gd<Node3D>> {
        players::nearest(camera, self.followed.first().map(|leader| leader.id)).map(Gd::upcast)
    }

    /// The leader, for a caller that cannot change the camera.
    pub fn peek(&self, camera: &Node3D) -> Option<Gd<Node3D>> {
        let player = || self.chosen.get().is_none().then(|| self.nearest_player(camera))?;
        self.members().into_iter().next().or_else(player).filter(|target| target.is_inside_tree())
    }

    /// The body that stands for the leader in an area.
    pub fn body(&mut self, camera: &Node3D) -> Option<Gd<Node3D>> {
        let target = self.find(camera).into_iter().next()?;
        Some(self.followed.first().and_then(|leader| leader.character.get()).map_or(target, Gd::upcast))
    }

    /// The device that may turn the camera: its one player's, or anyone's for a group.
    pub fn device(&self) -> Device {
        let [only] = &self.followed[..] else { return Device::All };
        only.character.get().map_or(Device::All, |character| players::device_of(character.instance_id()))
    }

    pub fn lock_on(&self) -> Option<Gd<Node3D>> {
        self.look_target.get().filter(|node| node.is_inside_tree())
    }

    /// Searches again, as after the camera has changed world.
    pub fn forget(&mut self) {
        (self.players_revision, self.followed) = (0, Vec::new());
    }

    pub fn start_tick(&mut self, camera: &Node3D) {
        self.ticked += camera.get_physics_process_delta_time();
        self.followed.iter_mut().for_each(Followed::start_tick);
    }

    /// The targets on a frame of `dt`.
    pub fn read(&mut self, camera: &Node3D, dt: f64) -> Option<Reading> {
        let ticked = std::mem::take(&mut self.ticked);
        let nodes = Some(self.find(camera)).filter(|nodes| !nodes.is_empty())?;
        let regrouped = !self.followed.iter().map(|it| it.id).eq(nodes.iter().map(Gd::instance_id));
        let mut cut = regrouped && self.regroup(&nodes);
        let mut targets = self.followed.iter_mut().zip(&nodes).filter_map(|(followed, node)| {
            let (target, teleported) = followed.read(node, dt, ticked)?;
            cut |= teleported;
            Some(target)
        });
        let (leader, others) = (targets.next()?, targets.collect());
        cut |= self.followed[0].has_found_its_up(cut);
        let look_at = self.lock_on().map(|mut node| node.get_global_transform_interpolated().origin.to_sim());
        Some(Reading { leader, others, regrouped, look_at: look_at.filter(|point| point.is_finite()), cut })
    }

    /// Returns whether they are all new.
    fn regroup(&mut self, nodes: &[Gd<Node3D>]) -> bool {
        let mut old = std::mem::take(&mut self.followed);
        let count = old.len();
        for node in nodes {
            let known = old.iter().position(|followed| followed.id == node.instance_id());
            self.followed.push(known.map_or_else(|| Followed::new(node), |index| old.swap_remove(index)));
        }
        old.len() == count
    }
}

/// In a game the `target` property reads as the node that is being followed, chosen or not.
impl Property<Option<Gd<Node3D>>> for Tracker {
    fn read(&self) -> Option<Gd<Node3D>> {
        self.chosen.get().or_else(|| self.player.get())
    }

    fn write(&mut self, value: Option<Gd<Node3D>>) {
        self.chosen = Weak::to(value);
    }
}
