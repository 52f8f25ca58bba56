//! What an animator follows: a character, or a stand-in for one such as a replay's ghost.

use foothold_sim::{Movement, Pose};
use godot::prelude::*;

use crate::bindings::convert::ToSim;
use crate::nodes::character::PlatformerCharacter;

#[derive(Clone)]
pub struct Subject {
    pub node: Gd<Node3D>,
    character: Option<Gd<PlatformerCharacter>>,
}

impl Subject {
    /// Any 3D node with `get_pose()` and `pose_changed` will do.
    pub fn of(node: Gd<Node>) -> Option<Self> {
        let has_poses = node.has_method("get_pose") && node.has_signal("pose_changed");
        Some(Self { character: node.clone().try_cast().ok(), node: node.try_cast().ok().filter(|_| has_poses)? })
    }

    /// Its pose and its speed over the ground.
    pub fn motion(&mut self) -> (Pose, f64) {
        let (pose, velocity) = match &self.character {
            Some(character) => character.bind().state(|state| (state.pose(), state.velocity())),
            None => {
                let name = self.node.call("get_pose", &[]).to_string();
                let velocity = self.node.get("velocity").try_to::<Vector3>().unwrap_or_default();
                (Pose::ALL.into_iter().find(|pose| pose.name() == name).unwrap_or_default(), velocity.to_sim())
            }
        };
        (pose, velocity.with_y(0.0).length())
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
