//! `OneWayShape3D`: a shape that characters meet only from above.

use foothold_sim::level::OneWay;
use godot::classes::{CollisionShape3D, ICollisionShape3D};
use godot::prelude::*;

use crate::bindings::checked;
use crate::mirror::OneWayShape;

const CONVEX_SHAPES: [&str; 5] =
    ["BoxShape3D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D", "ConvexPolygonShape3D"];

/// A collision shape that a [PlatformerCharacter] lands on from above, and passes from below and from the side.
///
/// Put it under any body, still or moving. Its shape must be convex. Rays and rigid bodies meet it from every side.
/// See [member PlatformerMovement.drop_through_input] for dropping through it.
#[derive(GodotClass)]
#[class(tool, init, base = CollisionShape3D)]
pub struct OneWayShape3D {
    /// How many metres under the surface the feet may already be and still be caught. 0 catches only from above.
    #[export(range = (0.0, 0.5, 0.005, or_greater, suffix = "m"))]
    #[var(set)]
    #[init(val = OneWay::default().margin)]
    margin: f64,
    /// The arc of faces that hold, in degrees, centred on straight up. 180 takes every face that points up at all;
    /// 0 takes only horizontal ones.
    #[export(range = (0.0, 180.0, 1.0, suffix = "°"))]
    #[var(set)]
    #[init(val = OneWay::default().arc_degrees)]
    surface_arc_degrees: f64,
    base: Base<CollisionShape3D>,
}

#[godot_api]
impl ICollisionShape3D for OneWayShape3D {
    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warning = "Only a convex shape can be one-way, so this one stays solid. Use a box or a convex polygon.";
        (self.base().get_shape().is_some() && self.rule().is_none()).then(|| warning.into()).into_iter().collect()
    }
}

#[godot_api]
impl OneWayShape3D {
    #[func]
    fn set_margin(&mut self, value: f64) {
        checked::set_number::<Self>("margin", &mut self.margin, value, 0.0..=10.0);
    }

    #[func]
    fn set_surface_arc_degrees(&mut self, value: f64) {
        checked::set_number::<Self>("surface_arc_degrees", &mut self.surface_arc_degrees, value, 0.0..=180.0);
        self.base_mut().update_gizmos();
    }

    /// Nothing, unless the shape is convex.
    pub fn rule(&self) -> Option<OneWay> {
        let shape = self.base().get_shape()?;
        CONVEX_SHAPES.iter().any(|&class| shape.is_class(class)).then(|| self.one_way())
    }
}

#[godot_dyn]
impl OneWayShape for OneWayShape3D {
    fn one_way(&self) -> OneWay {
        OneWay { margin: self.margin, arc_degrees: self.surface_arc_degrees }
    }
}
