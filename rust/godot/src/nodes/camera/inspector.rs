//! What the editor hides and warns of on a camera.

use foothold_camera::Kind;
use godot::classes::Camera3D;
use godot::classes::camera_3d::ProjectionType;
use godot::prelude::*;

use super::driver::Driver;

pub fn is_irrelevant(driver: &Driver, property: &str) -> bool {
    let settings = &driver.rig.settings;
    match property {
        "hold_height_limit" => !settings.framing.hold_height,
        "limits" => !settings.framing.use_limits,
        "texels_per_meter" => !driver.pixel_perfect,
        "trigger_returns" => driver.switching.area.get().is_none(),
        "wall_mask" | "wall_margin" | "wall_return_seconds" => !settings.avoid_walls,
        // A fly camera is turned in the viewport like any node.
        "azimuth_degrees" | "polar_degrees" | "distance" => driver.kind == Kind::Fly,
        "capture_mouse" | "drag_sensitivity" | "stick_sensitivity" | "zoom_sensitivity" | "invert_x" | "invert_y"
        | "min_polar_degrees" | "max_polar_degrees" | "min_distance" | "look_left" | "look_right" | "look_up"
        | "look_down" => !driver.controls.enabled,
        _ => false,
    }
}

pub fn warnings(driver: &Driver, camera: &Gd<Camera3D>) -> PackedStringArray {
    let look = &driver.rig.settings.look;
    let target = driver.tracker.chosen.get();
    let is_horizontal = driver.rig.orbit.polar_degrees == 90.0;
    // A room adds its players as the game runs.
    let rooms = camera.get_owner().map(|scene| scene.find_children_ex("*").type_("PlatformerRoom").done());
    let has_room = rooms.is_some_and(|rooms| !rooms.is_empty());
    let faults = [
        (
            driver.kind != Kind::Fly && camera.is_inside_tree() && !has_room && driver.tracker.peek(camera).is_none(),
            "There is nothing to follow. Set target, or add a PlatformerCharacter with a JumpInput under it. \
             Ignore this if the player is added at run time.",
        ),
        (
            target.is_some_and(|target| target.instance_id() == camera.instance_id() || camera.is_ancestor_of(&target)),
            "The target moves with this camera, so the camera would chase itself. Choose a node outside it.",
        ),
        (
            driver.pixel_perfect && camera.get_projection() != ProjectionType::ORTHOGONAL,
            "pixel_perfect does nothing until the projection is Orthogonal.",
        ),
        (driver.pixel_perfect && !is_horizontal, "A tilted view squashes texels. Set polar_degrees to 90."),
        (
            driver.tracker.group.len() > 1 && look.max_distance <= driver.rig.orbit.distance,
            "The camera cannot pull back to show its targets. Make max_distance more than distance.",
        ),
        (driver.kind != Kind::Side && look.min_distance > look.max_distance, "min_distance is more than max_distance."),
        (look.min_polar_degrees > look.max_polar_degrees, "min_polar_degrees is more than max_polar_degrees."),
    ];
    faults.into_iter().filter(|&(is_fault, _)| is_fault).map(|(_, text)| text.into()).collect()
}
