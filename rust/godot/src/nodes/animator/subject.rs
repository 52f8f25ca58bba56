//! What an animator follows: a character, or a stand-in for one such as a replay's ghost.

use foothold_humanoid::{Anchor, pose_names};
use foothold_sim::glam::DVec3;
use foothold_sim::{Frame, Movement, Pose};
use godot::prelude::*;

use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::character::PlatformerCharacter;

/// In m/s. A stand-in that goes slower than this, across or up, is taken not to.
const MIN_SPEED: f64 = 0.1;

pub struct Subject {
    pub node: Gd<Node3D>,
    character: Option<Gd<PlatformerCharacter>>,
    /// Its pose when it was last read, which may have any name.
    pub pose: String,
    /// The basic pose that is nearest to that.
    pub basic: Pose,
    /// In a frame where its up is +Y.
    pub velocity: DVec3,
    /// In m/s, with that of its floor.
    pub speed: f64,
    frame: Frame,
}

impl Subject {
    /// Any 3D node with `get_pose()` and `pose_changed` will do.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        let has_poses = node.has_method("get_pose") && node.has_signal("pose_changed");
        let (character, node) = (node.clone().try_cast().ok(), node.try_cast().ok().filter(|_| has_poses)?);
        Some(Self {
            node,
            character,
            pose: String::new(),
            basic: Pose::Idle,
            velocity: DVec3::ZERO,
            speed: 0.0,
            frame: Frame::IDENTITY,
        })
    }

    /// Returns whether its pose has another name than before.
    pub fn read(&mut self) -> bool {
        let mut rename = |name: &str| {
            let changed = self.pose != name;
            name.clone_into(&mut self.pose);
            changed
        };
        if let Some(character) = &self.character {
            return character.bind().read(|it| {
                (self.basic, self.velocity, self.frame) = (it.state().pose(), it.local().velocity(), *it.frame());
                self.speed = self.velocity.length() + it.local().floor_velocity().length();
                rename(it.pose_name())
            });
        }
        let changed = rename(&self.node.call("get_pose", &[]).to_string());
        let up = self.node.is_inside_tree().then(|| self.node.get_global_basis().col_b().to_sim().try_normalize());
        self.frame = up.flatten().map_or(Frame::IDENTITY, Frame::with_up);
        self.velocity = self.frame.to_local(self.node.get("velocity").try_to::<Vector3>().unwrap_or_default().to_sim());
        self.speed = self.velocity.length();
        self.basic = pose_names::nearest_basic(&self.pose).unwrap_or(match self.velocity {
            velocity if velocity.y.abs() > MIN_SPEED => Pose::Fall,
            velocity if velocity.length() > MIN_SPEED => Pose::Run,
            _ => Pose::Idle,
        });
        changed
    }

    /// The way that it faces, unless it never turns, and then its velocity.
    pub fn headings(&self) -> [Vector3; 2] {
        let turns = self.movement().turn_speed_degrees > 0.0;
        let forward = if turns { -self.node.get_global_basis().col_c().normalized_or_zero() } else { Vector3::ZERO };
        [forward, self.frame.to_world(self.velocity).to_engine()]
    }

    /// In global space. A stand-in has no capsule to go by.
    pub fn place_of(&self, anchor: Anchor) -> Option<Vector3> {
        let character = self.character.as_ref().filter(|it| it.is_inside_tree())?;
        let local = anchor.place(character.bind().get_radius(), character.bind().get_height());
        Some(character.get_global_transform().orthonormalized() * local.to_engine())
    }

    pub fn movement(&self) -> Movement {
        self.character.as_ref().map(|character| character.bind().read(|it| *it.movement())).unwrap_or_default()
    }

    pub fn set_land_seconds(&mut self, seconds: f64) {
        if let Some(character) = &mut self.character {
            character.bind_mut().set_land_seconds(seconds);
        }
    }
}
