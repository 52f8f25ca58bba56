//! Body nodes that the simulation moves.

use godot::classes::AnimatableBody3D;
use godot::classes::collision_object_3d::DisableMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

/// Makes a body show a new transform at once. The simulation tells the physics server, which costs less than
/// Godot's own transform notification.
pub fn prepare_driven_body(body: &mut Gd<AnimatableBody3D>) {
    body.set_sync_to_physics(false);
    body.set_notify_transform(false);
}

/// The same for one with shape nodes, whose wireframes under Visible Collision Shapes move on that notification.
pub fn prepare_shaped_body(body: &mut Gd<AnimatableBody3D>) {
    prepare_driven_body(body);
    let has_wireframes = body.get_tree().is_debugging_collisions_hint();
    body.set_notify_transform(has_wireframes);
}

/// Hides what a body that moves by its own rules has no use for.
pub fn hide_unused(property: &mut PropertyInfo) {
    let name = property.property_name.to_string();
    let unused = ["sync_to_physics", "constant_linear_velocity", "constant_angular_velocity", "axis_lock_"];
    if unused.iter().any(|start| name.starts_with(start)) {
        property.usage = PropertyUsageFlags::NONE;
    }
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
        if body.can_process() {
            return Self::Running;
        }
        let mut modes = std::iter::successors(Some(body.clone().upcast::<Node>()), |node| node.get_parent())
            .map(|node| node.get_process_mode());
        match modes.find(|&mode| mode != ProcessMode::INHERIT) {
            Some(ProcessMode::DISABLED) => Self::Disabled { solid: body.get_disable_mode() != DisableMode::REMOVE },
            _ => Self::Paused,
        }
    }

    pub(super) fn sits_out(self, automatic: bool) -> bool {
        self != Self::Running && (automatic || self != Self::Paused)
    }
}

/// Whether a node's global transform is exactly what it is set to.
pub(super) fn has_plain_parent(node: &Node3D) -> bool {
    parent_transform(node) == Transform3D::IDENTITY && !node.is_scale_disabled()
}

pub fn parent_transform(node: &Node3D) -> Transform3D {
    node.get_parent_node_3d().map_or(Transform3D::IDENTITY, |parent| parent.get_global_transform())
}
