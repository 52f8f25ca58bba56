//! Finding what a camera follows, and reading it as it is drawn.

use foothold_camera::{Target, TargetClock};
use godot::classes::Engine;
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::bindings::node_class::{Property, Weak};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::players;

/// What the step changes on a character besides its place.
#[derive(Clone, Copy)]
struct MoverState {
    on_floor: bool,
    stair_height: f64,
}

#[derive(Default)]
pub struct Tracker {
    pub chosen: Weak<Node3D>,
    player: Weak<Node3D>,
    players_revision: u64,
    followed: Option<InstanceId>,
    /// The target, or the character that it is part of.
    character: Weak<PlatformerCharacter>,
    teleports: u32,
    before_tick: Option<MoverState>,
    /// The seconds of the ticks since the last frame.
    ticked: f64,
    clock: TargetClock,
}

impl Tracker {
    pub fn find(&mut self, camera: &Node3D) -> Option<Gd<Node3D>> {
        let found = self.chosen.get().or_else(|| {
            if std::mem::replace(&mut self.players_revision, players::revision()) != players::revision() {
                self.player = Weak::to(players::nearest(camera, self.followed).map(Gd::upcast));
            }
            self.player.get()
        });
        found.filter(|target| target.is_inside_tree())
    }

    /// What `find` would give, for a caller that cannot change the camera.
    pub fn peek(&self, camera: &Node3D) -> Option<Gd<Node3D>> {
        Self { chosen: self.chosen.clone(), followed: self.followed, ..Self::default() }.find(camera)
    }

    /// The body that stands for the target in an area.
    pub fn body(&mut self, camera: &Node3D) -> Option<Gd<Node3D>> {
        let target = self.find(camera)?;
        Some(self.character.get().map_or(target, Gd::upcast))
    }

    /// Searches again, as after the camera has changed world.
    pub fn forget(&mut self) {
        (self.players_revision, self.followed) = (0, None);
    }

    pub fn start_tick(&mut self, camera: &Node3D) {
        self.ticked += camera.get_physics_process_delta_time();
        self.before_tick = self.character.get().map(|character| mover_state(&character.bind()));
    }

    /// The target on a frame of `dt`, and whether the camera must cut to it.
    pub fn read(&mut self, camera: &Node3D, dt: f64) -> Option<(Target, bool)> {
        let ticked = std::mem::take(&mut self.ticked);
        let mut node = self.find(camera)?;
        let is_new = self.followed.replace(node.instance_id()) != Some(node.instance_id());
        if is_new {
            let mut ancestors = std::iter::successors(Some(node.clone().upcast::<Node>()), |node| node.get_parent());
            self.character = Weak::to(ancestors.find_map(|node| node.try_cast().ok()));
            self.before_tick = None;
        }
        let interpolated = node.is_physics_interpolated_and_enabled();
        let mut target = Target { on_floor: true, head: (f64::INFINITY, f64::INFINITY), ..Target::default() };
        let teleported = self.read_character(&mut target, interpolated) && !is_new;

        // The engine interpolates before `_process`, so it knows nothing yet of a teleport made there.
        let pose = if teleported { node.get_global_transform() } else { node.get_global_transform_interpolated() };
        if !pose.is_finite() {
            return None;
        }
        let back = pose.basis.col_c();
        (target.feet, target.facing) = (pose.origin.to_sim(), back.x.atan2(back.z).into());
        target.dt = if interpolated { dt } else { self.clock.advance(target.feet, dt, ticked) };
        Some((target, is_new || teleported))
    }

    /// Returns whether the character has teleported.
    fn read_character(&mut self, target: &mut Target, interpolated: bool) -> bool {
        let Some(node) = self.character.get() else { return false };
        let character = node.bind();
        let teleported = std::mem::replace(&mut self.teleports, character.teleport_count()) != self.teleports;
        let now = mover_state(&character);
        // An interpolated character is drawn between the last two ticks, and so must its steps and landings be.
        let before = self.before_tick.filter(|_| interpolated && !teleported).unwrap_or(now);
        target.on_floor = before.on_floor && now.on_floor;
        if self.followed == Some(node.instance_id()) {
            let behind = 1.0 - Engine::singleton().get_physics_interpolation_fraction();
            target.stair_height = now.stair_height + (before.stair_height - now.stair_height) * behind;
            let radius = character.get_radius();
            target.head = (character.get_height() - radius, radius);
        }
        teleported
    }
}

fn mover_state(character: &PlatformerCharacter) -> MoverState {
    MoverState { on_floor: character.is_on_floor(), stair_height: character.stair_height() }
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
