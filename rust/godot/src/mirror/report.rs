//! One message for each node that holds something we cannot collide with.

use std::collections::BTreeSet;

use foothold_mirror::Fault;
use godot::prelude::*;

#[derive(Default)]
pub struct Reports {
    made: BTreeSet<(InstanceId, u8)>,
    /// The size at which freed nodes are next cleared out.
    tidy_at: usize,
}

impl Reports {
    pub fn make(&mut self, node: &Gd<Node3D>, fault: Fault) {
        let kind = match fault {
            Fault::Transform => 0,
            Fault::Shape(_) => 1,
            Fault::NonFiniteTriangles => 2,
            Fault::ConcaveOneWay => 3,
            Fault::HollowProp => 4,
        };
        if !node.is_inside_tree() || !self.made.insert((node.instance_id(), kind)) {
            return;
        }
        let path = node.get_path();
        match fault {
            Fault::Transform => godot_warn!("Foothold skips {path} while its transform is zero or not finite."),
            Fault::Shape(error) => godot_warn!("Foothold skips a shape of {path}: {error}."),
            Fault::NonFiniteTriangles => godot_warn!("Foothold skips the triangles of {path} that are not finite."),
            Fault::HollowProp => {
                let shape = node.get("shape").try_to::<Gd<Resource>>().map_or("shape".into(), |it| it.get_class());
                godot_error!("PlatformerProp leaves out the {shape} of {path}: it needs a convex shape with a volume.");
            }
            Fault::ConcaveOneWay => {
                godot_error!("{path} stays solid from every side: a OneWayShape3D needs a convex shape.");
            }
        }
        if self.made.len() > self.tidy_at {
            self.made.retain(|(id, _)| id.lookup_validity());
            self.tidy_at = self.made.len() * 2;
        }
    }
}
