//! Keeps a character's node and its simulated self the same.

use std::rc::Rc;

use foothold_sim::glam::DVec3;
use foothold_sim::{Build, Character, CharacterId, Pose};
use godot::prelude::*;

use super::driven::{Activity, Placement};
use crate::character::PlatformerCharacter;
use crate::checked;
use crate::convert::{ToEngine, ToSim};
use crate::movement::SharedMovement;

pub struct Actor {
    pub node: Gd<PlatformerCharacter>,
    pub id: CharacterId,
    pub activity: Activity,
    pub has_respawn: bool,
    /// Added to where it is drawn, while a room's correction is smoothed over.
    pub glide: DVec3,
    pub(super) rid: Rid,
    /// The pose that `pose_changed` last told of.
    pub(super) announced: Pose,
    /// The bodies that its own node has exceptions with; none until they have been read.
    pub(super) exceptions: Option<Vec<(InstanceId, Rid)>>,
    /// The node's global transform when it was last read or written. Any other was set by the game.
    pub(super) seen: Transform3D,
    movement: Rc<SharedMovement>,
    movement_revision: Option<u64>,
    /// The feet and yaw that the node shows, unless it needs writing whatever they are.
    shown: Option<(DVec3, f64)>,
    /// The basis of the yaw that it was worked out for.
    upright: (f64, Basis),
    /// The node's own scale and tilt, which are drawn and do not collide.
    distortion: Option<Basis>,
    teleports: u32,
    /// The game has put it somewhere else.
    cut: bool,
}

impl Actor {
    pub(super) fn new(
        node: Gd<PlatformerCharacter>,
        id: CharacterId,
        character: &mut Character,
        movement: Rc<SharedMovement>,
    ) -> Self {
        let state = character.state();
        let upright = Basis::from_axis_angle(Vector3::UP, state.facing() as f32);
        let mut actor = Self {
            id,
            activity: Activity::of(&node.clone().upcast()),
            has_respawn: false,
            glide: DVec3::ZERO,
            rid: node.get_rid(),
            announced: state.pose(),
            exceptions: None,
            seen: Transform3D::new(upright, state.position().to_engine()),
            movement,
            movement_revision: None,
            shown: None,
            upright: (state.facing(), upright),
            distortion: None,
            teleports: character.teleport_count(),
            cut: false,
            node,
        };
        character.body = actor.rid.to_sim();
        actor.read(character);
        actor
    }

    pub fn follow(&mut self, movement: Rc<SharedMovement>) {
        (self.movement, self.movement_revision) = (movement, None);
    }

    /// Takes what the game has changed on the node.
    #[inline]
    pub(super) fn read(&mut self, character: &mut Character) {
        let now = self.node.get_global_transform();
        if now != self.seen {
            self.read_transform(now, character);
        }
        let solid = self.activity != Activity::Disabled { solid: false };
        let (layers, mask) = (if solid { self.node.get_collision_layer() } else { 0 }, self.node.get_collision_mask());
        if (layers, mask) != (character.build().layers, character.build().mask) {
            report(character.set_build(Build { layers, mask, ..*character.build() }));
        }
        let revision = Some(self.movement.revision.get());
        if revision != self.movement_revision {
            self.movement_revision = revision;
            report(character.set_movement(self.movement.settings.get()));
        }
    }

    /// Its first step fixes where it respawns, so that a game may place it after adding it.
    #[inline]
    pub(super) fn start(&mut self, character: &mut Character) {
        if !std::mem::replace(&mut self.has_respawn, true) {
            report(character.set_respawn_position(character.state().position()));
        }
    }

    fn read_transform(&mut self, now: Transform3D, character: &mut Character) {
        if now.origin != self.seen.origin {
            self.cut |= now.origin.distance_to(self.seen.origin) > character.build().radius as f32;
            report(character.set_position(now.origin.to_sim()));
        }
        if now.basis != self.seen.basis {
            let back = now.basis.col_c();
            let yaw = back.x.atan2(back.z);
            let distortion = Basis::from_axis_angle(Vector3::UP, -yaw) * now.basis;
            let is_plain = (0..3).all(|row| distortion.rows[row].distance_to(Basis::IDENTITY.rows[row]) < 1e-4);
            self.distortion = (distortion.is_finite() && !is_plain).then_some(distortion);
            report(character.face_along(-back.to_sim()));
        }
        (self.seen, self.shown) = (now, None);
    }

    /// What to write to the node, if it does not show the character's state.
    #[inline]
    pub(super) fn placement(&mut self, character: &Character) -> Option<Placement> {
        let (feet, yaw) = (character.state().position() + self.glide, character.state().facing());
        let teleported = std::mem::replace(&mut self.teleports, character.teleport_count()) != self.teleports;
        if self.shown.replace((feet, yaw)) == Some((feet, yaw)) && !teleported {
            return None;
        }
        if self.upright.0 != yaw {
            self.upright = (yaw, Basis::from_axis_angle(Vector3::UP, yaw as f32));
        }
        let solid = Transform3D::new(self.upright.1, feet.to_engine());
        let drawn = self.distortion.map_or(solid, |own| Transform3D::new(solid.basis * own, solid.origin));
        let cut = teleported | std::mem::take(&mut self.cut);
        Some(Placement { node: self.node.clone().upcast(), rid: self.rid, drawn, solid, cut })
    }
}

fn report(result: Result<(), impl std::fmt::Display>) {
    checked::report::<PlatformerCharacter, _>(result);
}
