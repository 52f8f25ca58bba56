//! Seeded levels and characters of every kind.

use fastrand::Rng;
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::Shape;
use foothold_sim::path::Travel;
use foothold_sim::{JumpStyle, Movement, Plane, Rules};

use crate::site::{Site, at};

pub fn between(rng: &mut Rng, low: f64, high: f64) -> f64 {
    low + rng.f64() * (high - low)
}

fn movement(rng: &mut Rng) -> Movement {
    let mut sometimes = |low, high, otherwise| if rng.u8(..4) == 0 { between(rng, low, high) } else { otherwise };
    Movement {
        speed: sometimes(3.0, 9.0, 5.0),
        acceleration: sometimes(8.0, 100.0, 50.0),
        deceleration: sometimes(8.0, 100.0, 60.0),
        air_control: sometimes(0.0, 1.0, 1.0),
        jump_height: sometimes(0.8, 2.5, 1.2),
        coyote_seconds: sometimes(-0.1, 0.2, 0.1).max(0.0),
        air_jumps: sometimes(1.0, 2.5, 0.0) as u32,
        release_gravity_scale: sometimes(1.0, 3.0, 1.0),
        fall_gravity_scale: sometimes(1.0, 2.0, 1.0),
        apex_gravity_scale: sometimes(0.5, 1.0, 1.0),
        jump_style: if sometimes(0.0, 1.0, 0.0) > 0.5 { JumpStyle::Timed } else { JumpStyle::Ballistic },
        corner_correction: sometimes(0.0, 0.3, 0.0),
        wall_slide_speed: sometimes(1.0, 3.0, 0.0),
        wall_jump_speed: sometimes(4.0, 8.0, 0.0),
        dash_speed: sometimes(10.0, 18.0, 0.0),
        ..Movement::default()
    }
}

/// A chain of islands with clutter on them, and a point on each.
pub fn level(rng: &mut Rng) -> (Site, Vec<DVec3>) {
    let plane = if rng.bool() { Plane::Side } else { Plane::Free };
    let mut site = Site::new(plane, movement(rng));
    site.seconds = 1.0 / [60.0, 60.0, 30.0, 120.0][rng.usize(..4)];
    let gravity = [9.8, 9.8, 25.0][rng.usize(..3)];
    site.world.set_rules(Rules { gravity, ..*site.world.rules() }).unwrap();
    let depth = f64::from(plane == Plane::Free);
    let (mut top, mut points) = (at(rng.f64() * 100.0, rng.f64() * 5.0, rng.f64() * 100.0 * depth), Vec::new());
    for _ in 0..7 {
        let size = at(between(rng, 0.4, 6.0), between(rng, 0.2, 4.0), between(rng, 0.6, 5.0));
        let (yaw, mut stays) = (DQuat::from_rotation_y(rng.f64() * 6.3 * depth), true);
        let body = match rng.u8(..8) {
            0 => site.slab(top, size.with_y(0.2), yaw, true),
            1 => site.slab(top, size, yaw * DQuat::from_rotation_z(between(rng, -0.7, 0.7)), false),
            2 => {
                let pose = DAffine3::from_translation(top - DVec3::Y * size.y * 0.5);
                site.add(Shape::cylinder(size.x * 0.4, size.y).unwrap(), pose)
            }
            3 => {
                let body = site.slab(top, at(2.5, 0.3, 2.0), yaw, rng.u8(..3) == 0);
                let way = at(between(rng, 0.0, 6.0), between(rng, -1.0, 4.0), between(rng, -2.0, 2.0) * depth);
                let spin_degrees = [0.0, 0.0, 40.0 * depth][rng.usize(..3)];
                let (speed, pause_seconds, easing) = (between(rng, 1.0, 3.5), rng.f64().round(), rng.f64());
                site.drive(body, &[way], Travel { speed, pause_seconds, easing, spin_degrees, ..Travel::default() });
                (top, stays) = (top + way, false);
                body
            }
            _ => site.slab(top, size, yaw, false),
        };
        if stays {
            points.push(top);
            let spot = top + at(between(rng, -2.0, 2.0), 0.0, between(rng, -2.0, 2.0) * depth);
            match rng.u8(..10) {
                0 => _ = site.add(Shape::sphere(between(rng, 0.2, 1.0)).unwrap(), DAffine3::from_translation(spot)),
                1 => _ = site.slab(spot + DVec3::Y * between(rng, 0.2, 3.0), at(0.3, 3.0, 2.0), yaw, false),
                2 => _ = site.slab(spot + DVec3::Y * between(rng, 2.2, 3.5), at(3.0, 0.3, 3.0), yaw, rng.bool()),
                3 => site.world.level.set_surface_motion(body, DVec3::X * between(rng, -1.5, 1.5), DVec3::ZERO),
                _ => {}
            }
        }
        let way = DQuat::from_rotation_y(between(rng, -1.3, 1.3) * depth) * DVec3::X;
        top += way * (size.x * 0.5 + between(rng, 1.0, 5.5)) + DVec3::Y * between(rng, -1.6, 1.6);
    }
    (site, points)
}
