//! Body nodes that the simulation moves.

use godot::classes::collision_object_3d::DisableMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::{BodyMode, BodyState};
use godot::classes::{AnimatableBody3D, PhysicsServer3D};
use godot::prelude::*;

/// Makes a body show a new transform at once. [`Placement::apply`] tells the physics server, which costs less than
/// Godot's own transform notification.
pub fn prepare_driven_body(body: &mut Gd<AnimatableBody3D>) {
    body.set_sync_to_physics(false);
    body.set_notify_transform(false);
}

/// Whether a node takes part.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Activity {
    Running,
    /// By the tree's pause. A step by hand still moves it.
    Paused,
    /// By its process mode.
    Disabled {
        solid: bool,
    },
}

impl Activity {
    pub fn changes_on(what: Node3DNotification) -> bool {
        use Node3DNotification as N;
        matches!(what, N::PAUSED | N::UNPAUSED | N::DISABLED | N::ENABLED)
    }

    pub fn of(body: &Gd<AnimatableBody3D>) -> Self {
        use godot::classes::node::ProcessMode;
        let mut modes = std::iter::successors(Some(body.clone().upcast::<Node>()), |node| node.get_parent())
            .map(|node| node.get_process_mode());
        match modes.find(|&mode| mode != ProcessMode::INHERIT) {
            Some(ProcessMode::DISABLED) => Self::Disabled { solid: body.get_disable_mode() != DisableMode::REMOVE },
            _ if body.can_process() => Self::Running,
            _ => Self::Paused,
        }
    }

    pub(super) fn sits_out(self, automatic: bool) -> bool {
        self != Self::Running && (automatic || self != Self::Paused)
    }
}

/// A new transform for a body. It is worked out while the simulation is borrowed and applied once it is not,
/// because a script can hear of a node's move at once.
pub(super) struct Placement {
    pub node: Gd<Node3D>,
    pub rid: Rid,
    pub drawn: Transform3D,
    pub solid: Transform3D,
    /// It did not travel there.
    pub cut: bool,
}

impl Placement {
    /// Returns the node's global transform, which rounding under a parent makes a little different.
    pub fn apply(mut self, server: &mut Gd<PhysicsServer3D>) -> Transform3D {
        self.node.set_global_transform(self.drawn);
        if self.cut {
            // A kinematic body would sweep there, and throw the rigid bodies that it touches.
            let mode = server.body_get_mode(self.rid);
            server.body_set_mode(self.rid, BodyMode::STATIC);
            server.body_set_state(self.rid, BodyState::TRANSFORM, &self.solid.to_variant());
            server.body_set_mode(self.rid, mode);
            self.node.reset_physics_interpolation();
        }
        server.body_set_state(self.rid, BodyState::TRANSFORM, &self.solid.to_variant());
        self.node.get_global_transform()
    }
}
