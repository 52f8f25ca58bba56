//! The four cameras. They share one driver, and differ in the properties that they show.

mod classes;
mod controls;
mod current;
mod driver;
mod fly;
mod followed;
#[cfg(feature = "editor")]
pub mod guide;
mod inspector;
mod lens;
mod switching;
mod target;
mod track;

use foothold_camera::Kind;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, Camera3D, Engine, ICamera3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use self::classes::camera_class;
pub use self::current::{CurrentCamera, view_from};
use self::driver::{Driver, Rigged};
pub use self::lens::lens_of;
use self::target::Targets;
pub use self::track::track_of;
use crate::bindings::node_class::Checked;

camera_class! {
    /// Follows a character from the side, for a 2.5D game. The player cannot turn it, and it never moves in for a wall.
    ///
    /// It aims hard until damping, a dead zone, look-ahead, holding its height or limits are set. It does not lock
    /// the character's depth: [member PlatformerCharacter.plane] does. It stays square to the character's lane.
    SideCamera: Side, follows "Follow";
    properties {
        /// The farthest that it pulls back to show all of [member targets], in metres. An orthographic frame grows by up
        /// to this over [member distance].
        #[export(range = (0.1, 100.0, 0.01, or_greater, suffix = "m"))]
        max_distance: f64 = driver.rig.settings.look.max_distance, 0.01, 1e6, then refresh_editor;
        /// The width and height, in metres, in which the target moves without moving the view. Zero is none.
        #[export_group(name = "Framing")]
        #[export(range = (0.0, 20.0, 0.01, or_greater, suffix = "m"))]
        dead_zone: Vector2 = driver.rig.settings.framing.dead_zone, 0.0, 1e6, then refresh_editor;
        /// Metres by which the view leads in the way the target faces. 0 is none.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
        look_ahead: f64 = driver.rig.settings.framing.look_ahead, 0.0, 1e4;
        /// Seconds in which the lead changes side when the target turns. 0 changes at once.
        #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
        look_ahead_seconds: f64 = driver.rig.settings.framing.look_ahead_seconds, 0.0, 3600.0;
        /// Keeps the frame inside [member limits].
        #[export_group(name = "Limits")]
        #[export]
        use_limits: bool = driver.rig.settings.framing.use_limits, then refresh_inspector;
        /// The level's bottom left corner and size, in metres at the target's depth: world x and y at an azimuth of 0.
        #[export]
        limits: Rect2 = driver.rig.settings.framing.limits, -1e9, 1e9, then refresh_editor;
        /// Snaps an orthographic view to the texel grid, at the nearest size that gives each texel a whole number of pixels.
        #[export_group(name = "Pixel Art")]
        #[export]
        pixel_perfect: bool = driver.pixel_perfect, then refresh_inspector;
        /// Texels in a metre of the art: 1 divided by a sprite's pixel size.
        #[export(range = (1.0, 256.0, 1.0, or_greater, suffix = "/m"))]
        texels_per_meter: f64 = driver.texels_per_meter, 0.01, 1e5;
    }
}

camera_class! {
    /// Swings round behind a character as it runs. The player can tilt, turn and zoom it, and it keeps out of walls.
    ///
    /// Under it, a [JumpInput] reads the stick in the heading that the camera had when the push began.
    ChaseCamera: Chase, follows "Follow", avoids "Walls", steered "Player Control";
    properties {
        /// How fast it swings toward the target's facing: the gap shrinks to a third in about 1 / rate seconds. 0 never swings.
        #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "/s"))]
        turn_rate: f64 = driver.rig.settings.turn_rate, 0.0, 1e4;
    }
}

camera_class! {
    /// Follows a character, turned only by the player, and keeps out of walls. Turning it under a held key turns the walk.
    FollowOrbitCamera: FollowOrbit, follows "Follow", avoids "Walls", steered "Player Control";
}

camera_class! {
    /// Flies free, through anything, to inspect a level. The player's character stands still while it is current.
    FlyCamera: Fly, steered "Player Control";
    first {
        /// Metres a second. The wheel and a pinch change it.
        #[export_group(name = "Flight")]
        #[export(range = (0.1, 100.0, 0.1, or_greater, suffix = "m/s"))]
        speed: f64 = driver.rig.settings.fly_speed, 0.0, 1e6;
        /// Takes off from the view of the camera that it replaces. Off, it starts where it stands.
        #[export]
        start_at_current_view: bool = driver.fly.starts_at_current_view;
        /// The action that flies left; empty for none.
        #[export_subgroup(name = "Actions")]
        #[export]
        move_left: StringName = driver.fly.stick.left.name;
        /// The action that flies right; empty for none.
        #[export]
        move_right: StringName = driver.fly.stick.right.name;
        /// The action that flies along the view; empty for none.
        #[export]
        move_forward: StringName = driver.fly.stick.up.name;
        /// The action that flies backward; empty for none.
        #[export]
        move_back: StringName = driver.fly.stick.down.name;
        /// The action that climbs; empty for none. If missing, it is added as E and the right shoulder button.
        #[export]
        fly_up: StringName = driver.fly.up.name;
        /// The action that sinks; empty for none. If missing, it is added as Q and the left shoulder button.
        #[export]
        fly_down: StringName = driver.fly.down.name;
        /// The action that flies four times as fast; empty for none. If missing, it is added as Shift and a click of the left stick.
        #[export]
        fly_fast: StringName = driver.fly.fast.name;
    }
}

impl SideCamera {
    /// The grid that a pixel-perfect camera snaps to.
    pub fn texel_grid(&self) -> Option<f64> {
        self.driver.pixel_perfect.then_some(self.driver.texels_per_meter)
    }
}
