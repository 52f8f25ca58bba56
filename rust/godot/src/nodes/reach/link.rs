//! `PlatformerLink`: a way that only a script makes.

use foothold_reach::Link;
use foothold_sim::MAX_DISTANCE;
use godot::classes::INode3D;
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::convert::ToSim;

/// The group that links in the tree are found by. The editor hides a name that starts with an underscore.
pub(super) const GROUP: &str = "_foothold_links";

/// Tells a [PlatformerReach] of a way that only a script makes, such as a teleporter or a cannon.
///
/// The way starts on the floor under this node and leads to the floor under [member end]. It moves nobody itself, and
/// is believed without being tried. A character that follows a route walks to this node and waits there for the game
/// to take it. A link goes one way: add a second one for the way back.
#[derive(GodotClass)]
#[class(tool, init, base = Node3D)]
pub struct PlatformerLink {
    /// Where the way ends, in metres along this node's own axes.
    #[export]
    #[var(set)]
    #[init(val = Vector3::new(4.0, 0.0, 0.0))]
    end: Vector3,
    /// Whether bakes count it. Off leaves it out of the next bake.
    #[export]
    #[init(val = true)]
    enabled: bool,
    base: Base<Node3D>,
}

#[godot_api]
impl INode3D for PlatformerLink {
    fn enter_tree(&mut self) {
        self.base_mut().add_to_group(GROUP);
    }
}

#[godot_api]
impl PlatformerLink {
    #[func]
    fn set_end(&mut self, value: Vector3) {
        if checked::report::<Self, _>(foothold_sim::check_vector("end", value.to_sim(), MAX_DISTANCE)).is_some() {
            self.end = value;
        }
    }

    /// Its global ends, unless it is turned off. It must be in the tree.
    pub fn link(&self) -> Option<Link> {
        let pose = self.base().get_global_transform().to_sim();
        self.enabled.then(|| Link { start: pose.translation, end: pose.transform_point3(self.end.to_sim()) })
    }
}
