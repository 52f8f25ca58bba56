//! Keeps a character's node and its simulated self the same.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use foothold_sim::glam::{DQuat, DVec3};
use foothold_sim::level::is_usable_pose;
use foothold_sim::{CapsuleSettings, Character, Movement, SavedInput};
use godot::classes::{AnimatableBody3D, PhysicsBody3D};
use godot::prelude::*;

use super::Voice;
use super::bodies::{Bodies, Handle, Placement};
use super::driven::{Activity, has_plain_parent};
use super::moves::Names;
use super::notices::Told;
use super::rigid::ServerBody;
use crate::bindings::convert::{ToEngine, ToSim, is_same};
use crate::bindings::threads::lock;

/// A movement resource's settings, which any thread may use and the step reads without calling into Godot.
#[derive(Default)]
pub struct SharedMovement {
    /// Counts changes.
    revision: AtomicU64,
    settings: Mutex<Movement>,
}

impl SharedMovement {
    pub fn get(&self) -> Movement {
        *lock(&self.settings)
    }

    pub fn set(&self, movement: Movement) {
        *lock(&self.settings) = movement;
        self.revision.fetch_add(1, Ordering::Release);
    }
}

/// What a character's node gives its actor, and takes back when it leaves the tree.
pub struct Belongings {
    pub voice: Voice,
    pub movement: Arc<SharedMovement>,
    /// The node that its respawn position moves with, and where that was.
    pub root: Option<(InstanceId, Transform3D)>,
}

pub struct Actor {
    pub node: Gd<AnimatableBody3D>,
    pub activity: Activity,
    /// Added to where it is drawn, while a room's correction is smoothed over.
    pub glide: DVec3,
    pub(super) handle: Handle,
    pub(super) server_body: ServerBody,
    pub(super) belongings: Belongings,
    pub(super) told: Told,
    /// The node's global transform when it was last read or written. Any other was set by the game.
    pub(super) seen: Transform3D,
    movement_revision: Option<u64>,
    /// The feet and yaw that the node shows, unless it needs writing whatever they are.
    shown: Option<(DVec3, f64)>,
    /// The rest of how it is turned, unless its up is +Y.
    shown_turn: Option<DQuat>,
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
        node: Gd<AnimatableBody3D>,
        character: &mut Character,
        mut belongings: Belongings,
        bodies: &Bodies,
    ) -> Self {
        let root = level_root(&node).map(|root| (root.instance_id(), root.get_global_transform()));
        belongings.root = belongings.root.filter(|old| Some(old.0) == root.map(|root| root.0)).or(root);
        let state = character.state();
        let upright = Basis::from_axis_angle(Vector3::UP, state.facing() as f32);
        let mut actor = Self {
            activity: Activity::of(&node),
            glide: DVec3::ZERO,
            handle: Handle::of(&node),
            told: Told::of(character),
            seen: Transform3D::new(state.frame().rotation().to_engine() * upright, state.position().to_engine()),
            belongings,
            movement_revision: None,
            shown: None,
            shown_turn: None,
            upright: (state.facing(), upright),
            scale: None,
            has_plain_parent: has_plain_parent(&node),
            teleports: character.teleport_count(),
            server_body: ServerBody::of(character, &node),
            cut: false,
            node,
        };
        character.body = actor.handle.rid.to_sim();
        actor.read(character, bodies);
        actor.follow_root(character);
        actor
    }

    pub fn follow(&mut self, movement: Arc<SharedMovement>) {
        (self.belongings.movement, self.movement_revision) = (movement, None);
    }

    /// Takes what the game has changed on the node.
    #[inline(always)]
    pub(super) fn read(&mut self, character: &mut Character, bodies: &Bodies) {
        let Some((now, layers, mask)) = bodies.read(&self.handle) else { return };
        let revision = Some(self.belongings.movement.revision.load(Ordering::Acquire));
        if revision != self.movement_revision {
            self.movement_revision = revision;
            report(character.set_movement(self.belongings.movement.get()));
        }
        if !is_same(&now, &self.seen) {
            self.read_transform(now, character);
        }
        let layers = if self.activity == (Activity::Disabled { solid: false }) { 0 } else { layers };
        if (layers, mask) != (character.capsule().layers, character.capsule().mask) {
            report(character.set_capsule(CapsuleSettings { layers, mask, ..*character.capsule() }));
        }
    }

    pub fn set_activity(&mut self, activity: Activity) {
        // Godot may set the body's mode along with this.
        self.server_body.forget_mode();
        self.activity = activity;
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
            character.place_along(now.basis.col_b().to_sim().normalize_or_zero());
            report(character.face_along(-now.basis.col_c().to_sim()));
        }
        (self.seen, self.shown, self.has_plain_parent) = (now, None, has_plain_parent(&self.node));
        self.follow_root(character);
    }

    /// When the level is moved, the respawn position goes with it.
    fn follow_root(&mut self, character: &mut Character) {
        let Some((root, before)) = &mut self.belongings.root else { return };
        let Ok(now) = Gd::<Node3D>::try_from_instance_id(*root).map(|root| root.get_global_transform()) else { return };
        if !is_same(&now, before) && is_usable_pose(&now.to_sim()) {
            let change = now.to_sim() * std::mem::replace(before, now).to_sim().inverse();
            if character.has_respawn && change.is_finite() {
                report(character.set_respawn_position(change.transform_point3(character.state().respawn_position())));
            }
        }
    }

    /// Godot does not tell when a signal is connected.
    #[inline(always)]
    pub(super) fn read_connections(&self, character: &mut Character, bodies: &Bodies, names: &Names) {
        let [has_mind, reports_bumps] = bodies.are_connected(&self.handle, [&names.step_started, &names.bumped]);
        character.saved_input = if has_mind { SavedInput::All } else { SavedInput::Actions };
        character.reports_bumps = reports_bumps;
    }

    /// What to write to the node, if it does not show the character's state.
    #[inline(always)]
    pub(super) fn placement(&mut self, character: &Character) -> Option<Placement> {
        let (feet, yaw) = (character.state().position() + self.glide, character.state().facing());
        let tilted = (!character.state().is_upright()).then(|| character.state().drawn());
        if (tilted.is_some() || self.shown_turn.is_some())
            && std::mem::replace(&mut self.shown_turn, tilted.map(|it| it.1)) != self.shown_turn
        {
            self.shown = None;
        }
        let teleported = std::mem::replace(&mut self.teleports, character.teleport_count()) != self.teleports;
        if matches!(self.shown.replace((feet, yaw)), Some(shown) if shown == (feet, yaw)) && !teleported {
            return None;
        }
        if self.upright.0 != yaw && tilted.is_none() {
            self.upright = (yaw, Basis::from_axis_angle(Vector3::UP, yaw as f32));
        }
        let mut solid = Transform3D::new(self.upright.1, feet.to_engine());
        let mut drawn = solid;
        if let Some((feet, rotation)) = tilted {
            drawn = Transform3D::new(rotation.to_engine(), (feet + self.glide).to_engine());
            solid.basis =
                if character.state().is_swinging() { character.state().rotation().to_engine() } else { drawn.basis };
        }
        let drawn = self.scale.map_or(drawn, |scale| drawn.scaled_local(scale));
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

/// The node that places the level round `node`: its parent, or that of the outermost body that it is part of.
fn level_root(node: &Node3D) -> Option<Gd<Node3D>> {
    let (mut root, body_class) = (node.get_parent_node_3d(), PhysicsBody3D::class_id().to_gstring());
    let mut above = root.clone();
    while let Some(node) = above {
        above = node.get_parent_node_3d();
        if node.is_class(&body_class) {
            root = above.clone();
        }
    }
    root
}

fn report(result: Result<(), impl std::fmt::Display>) {
    if let Err(error) = result {
        godot_error!("PlatformerCharacter: {error}");
    }
}

/// Its first step fixes where it respawns, so that a game may place it after adding it.
#[inline(always)]
pub(super) fn fix_respawn(character: &mut Character) {
    if !character.has_respawn {
        report(character.set_respawn_position(character.state().position()));
    }
}
