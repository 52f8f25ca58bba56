//! Keeps a character's node and its simulated self the same.

use std::rc::Rc;

use foothold_sim::glam::DVec3;
use foothold_sim::{CapsuleSettings, Character, CharacterId, Pose};
use godot::prelude::*;

use super::bodies::{Bodies, Handle, Placement};
use super::driven::{Activity, parent_transform};
use super::rigid::ServerBody;
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim, is_same};
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::movement::SharedMovement;

pub struct Actor {
    pub node: Gd<PlatformerCharacter>,
    pub id: CharacterId,
    pub activity: Activity,
    pub has_respawn: bool,
    /// Added to where it is drawn, while a room's correction is smoothed over.
    pub glide: DVec3,
    pub(super) handle: Handle,
    pub(super) server_body: ServerBody,
    /// The pose that `pose_changed` last told of.
    pub(super) announced: Pose,
    pub(super) exceptions_read: bool,
    /// The node's global transform when it was last read or written. Any other was set by the game.
    pub(super) seen: Transform3D,
    movement: Rc<SharedMovement>,
    movement_revision: Option<u64>,
    /// The feet and yaw that the node shows, unless it needs writing whatever they are.
    shown: Option<(DVec3, f64)>,
    /// The basis of the yaw that it was worked out for.
    upright: (f64, Basis),
    /// The node's own scale, which is drawn and does not collide.
    scale: Option<Vector3>,
    has_plain_parent: bool,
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
        bodies: &Bodies,
    ) -> Self {
        let state = character.state();
        let upright = Basis::from_axis_angle(Vector3::UP, state.facing() as f32);
        let mut actor = Self {
            id,
            activity: Activity::of(&node.clone().upcast()),
            has_respawn: false,
            glide: DVec3::ZERO,
            handle: Handle::of(&node.clone().upcast()),
            announced: state.pose(),
            exceptions_read: false,
            seen: Transform3D::new(upright, state.position().to_engine()),
            movement,
            movement_revision: None,
            shown: None,
            upright: (state.facing(), upright),
            scale: None,
            has_plain_parent: has_plain_parent(&node),
            teleports: character.teleport_count(),
            server_body: ServerBody::default(),
            cut: false,
            node,
        };
        character.body = actor.handle.rid.to_sim();
        actor.read(character, bodies);
        actor
    }

    pub fn follow(&mut self, movement: Rc<SharedMovement>) {
        (self.movement, self.movement_revision) = (movement, None);
    }

    /// Takes what the game has changed on the node.
    #[inline(always)]
    pub(super) fn read(&mut self, character: &mut Character, bodies: &Bodies) {
        let Some((now, layers, mask)) = bodies.read(&self.handle) else { return };
        if !is_same(&now, &self.seen) {
            self.read_transform(now, character);
        }
        let layers = if self.activity == (Activity::Disabled { solid: false }) { 0 } else { layers };
        if (layers, mask) != (character.capsule().layers, character.capsule().mask) {
            report(character.set_capsule(CapsuleSettings { layers, mask, ..*character.capsule() }));
        }
        let revision = Some(self.movement.revision.get());
        if revision != self.movement_revision {
            self.movement_revision = revision;
            report(character.set_movement(self.movement.settings.get()));
        }
    }

    pub fn set_activity(&mut self, activity: Activity) {
        // Godot may set the body's mode along with this.
        self.server_body.forget_mode();
        self.activity = activity;
    }

    /// Its first step fixes where it respawns, so that a game may place it after adding it.
    #[inline(always)]
    pub(super) fn start(&mut self, character: &mut Character) {
        if !std::mem::replace(&mut self.has_respawn, true) {
            report(character.set_respawn_position(character.state().position()));
        }
    }

    fn read_transform(&mut self, now: Transform3D, character: &mut Character) {
        if now.origin != self.seen.origin {
            self.cut |= now.origin.distance_to(self.seen.origin) > character.capsule().radius as f32;
            report(character.set_position(now.origin.to_sim()));
        }
        if now.basis != self.seen.basis {
            let [x, y, z] = now.basis.to_cols().map(Vector3::length);
            let scale = Vector3::new(x.copysign(now.basis.determinant()), y, z);
            self.scale = (scale.is_finite() && scale.distance_to(Vector3::ONE) > 1e-4).then_some(scale);
            report(character.face_along(-now.basis.col_c().to_sim()));
        }
        (self.seen, self.shown, self.has_plain_parent) = (now, None, has_plain_parent(&self.node));
    }

    /// What to write to the node, if it does not show the character's state.
    #[inline(always)]
    pub(super) fn placement(&mut self, character: &Character) -> Option<Placement> {
        let (feet, yaw) = (character.state().position() + self.glide, character.state().facing());
        let teleported = std::mem::replace(&mut self.teleports, character.teleport_count()) != self.teleports;
        if matches!(self.shown.replace((feet, yaw)), Some(shown) if shown == (feet, yaw)) && !teleported {
            return None;
        }
        if self.upright.0 != yaw {
            self.upright = (yaw, Basis::from_axis_angle(Vector3::UP, yaw as f32));
        }
        let solid = Transform3D::new(self.upright.1, feet.to_engine());
        let drawn = self.scale.map_or(solid, |scale| solid.scaled_local(scale));
        let cut = teleported | std::mem::take(&mut self.cut);
        Some(Placement {
            node: self.handle,
            drawn,
            solid,
            cut,
            mode: self.server_body.mode(),
            exact: self.has_plain_parent,
        })
    }
}

fn has_plain_parent(node: &Gd<PlatformerCharacter>) -> bool {
    parent_transform(&node.clone().upcast()) == Transform3D::IDENTITY && !node.is_scale_disabled()
}

fn report(result: Result<(), impl std::fmt::Display>) {
    checked::report::<PlatformerCharacter, _>(result);
}
