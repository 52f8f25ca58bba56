//! Tells open ground from its shape alone, so that the walks over it need not each be tried.

use glam::{DVec2, DVec3, Vec3Swizzles};

use crate::floors::{column, plumb};
use crate::sandbox::Sandbox;
use foothold_sim::level::Primitive;

/// How much gentler than the steepest floor open ground is, in degrees.
const SLOPE_MARGIN: f64 = 5.0;
/// The room to spare round a walk, in metres.
const CLEARANCE: f64 = 0.1;

/// Whether the horizontal line from `a` to `b` passes through the square of `half` round the origin.
fn crosses_square(a: DVec2, b: DVec2, half: f64) -> bool {
    let way = b - a;
    a.min(b).max_element() <= half
        && a.max(b).min_element() >= -half
        && way.perp_dot(a).abs() <= half * way.abs().element_sum()
}

/// How steeply open ground may rise for this sandbox's character, in radians.
fn max_slope(sandbox: &Sandbox) -> f64 {
    (sandbox.character.capsule().max_slope_degrees.min(50.0) - SLOPE_MARGIN).max(0.0).to_radians()
}

/// Whether `to` is near enough to `from` to be on the same open ground.
pub(super) fn are_close(sandbox: &Sandbox, from: DVec3, to: DVec3, cell: f64) -> bool {
    let way = to - from;
    way.xz().abs().max_element() <= cell * 1.01
        && way.y.abs() <= way.xz().length() * libm::tan(max_slope(sandbox)) + 1e-6
}

/// Whether there is nothing within `cell` metres of `feet` but one gentle, unbroken floor that stands still.
pub(super) fn is_open_ground(sandbox: &Sandbox, feet: DVec3, cell: f64) -> bool {
    let (capsule, level, slope) = (sandbox.character.capsule(), &sandbox.level, max_slope(sandbox));
    let half = cell.max(cell * 0.5 + capsule.radius) + CLEARANCE;
    let rise = half * 1.5 * libm::tan(slope) + capsule.radius + CLEARANCE;
    let around =
        column(feet.xz(), DVec2::splat(half), [feet.y - rise - capsule.step_height, feet.y + rise + capsule.height]);
    let (least_upward, mut is_open) = (libm::cos(slope) - 1e-9, sandbox.is_plain(&around));
    let (mut edges, mut heights) = (Vec::new(), (f64::INFINITY, f64::NEG_INFINITY));
    level.primitives_in(&around, capsule.mask, |body, one_way, primitive| {
        is_open &= one_way.is_none() && !(level.has_movers() && level.body(body).is_some_and(|body| body.conveys()));
        let covers = |[x, z]: [f64; 2]| {
            plumb(primitive, feet.xz() + DVec2::new(x, z)).is_some_and(|rest| rest.face.y >= least_upward)
        };
        match primitive {
            Primitive::Triangle(triangle) => {
                is_open &= triangle.normal.y >= least_upward;
                // An edge that two triangles share is a seam. Any other is the rim of a hole, a step or a cliff.
                let [a, b, c] = triangle.corners;
                for (from, to) in [(a, b), (b, c), (c, a)] {
                    if crosses_square((from - feet).xz(), (to - feet).xz(), half) {
                        match edges.iter().position(|&edge| edge == (to, from)) {
                            Some(twin) => _ = edges.swap_remove(twin),
                            None => edges.push((from, to)),
                        }
                    }
                }
            }
            Primitive::Block(_) | Primitive::Plane { .. } => {
                is_open &= [[-half, -half], [-half, half], [half, -half], [half, half]].into_iter().all(covers);
            }
            _ => is_open = false,
        }
        if let Some(rest) = is_open.then(|| plumb(primitive, feet.xz())).flatten() {
            heights = (heights.0.min(rest.point.y), heights.1.max(rest.point.y));
        }
    });
    is_open && edges.is_empty() && (0.0..1e-3).contains(&(heights.1 - heights.0))
}

#[cfg(test)]
mod tests {
    use glam::DAffine3;

    use super::*;
    use crate::layout::Layout;
    use foothold_sim::level::{Body, BodyId, Shape};
    use foothold_sim::{Aabb, CapsuleSettings, Character, World};

    #[test]
    fn every_walk_over_open_ground_works() {
        let (mut open, mut shut) = (0, 0);
        for seed in 0..12 {
            let (mut rng, mut world, mut character) =
                (fastrand::Rng::with_seed(seed), World::default(), Character::default());
            let (radius, step_height, cell) = (0.15 + rng.f64() * 0.4, rng.f64() * 0.6, 0.3 + rng.f64());
            character.set_capsule(CapsuleSettings { radius, step_height, ..Default::default() }).unwrap();
            let roughness = rng.f32() * 0.7;
            let heights = (0..400).map(|_| if rng.u8(..60) == 0 { f32::NAN } else { rng.f32() * roughness }).collect();
            world.level.insert(BodyId(1), Body::new(Shape::height_map(20, 20, heights).unwrap(), DAffine3::IDENTITY));
            let mut anywhere = || DVec3::new(rng.f64() * 20.0 - 10.0, rng.f64() * 2.5, rng.f64() * 20.0 - 10.0);
            for id in 2..12 {
                let shape = [Shape::cuboid(DVec3::new(1.5, 0.1, 0.6)), Shape::height_map(4, 4, vec![0.0; 16])];
                let pose = DAffine3::from_translation(anywhere());
                world.level.insert(BodyId(id), Body::new(shape[id as usize % 2].clone().unwrap(), pose));
            }
            let region = Aabb::around([DVec3::ZERO]).grown(15.0);
            let sandbox = &mut Sandbox::new(&world, &Layout::default(), character, region, 1.0 / 60.0);
            for _ in 0..400 {
                let (middle, way) = (anywhere().xz(), anywhere().xz().signum() * cell * 0.5);
                let [from, to] = [middle - way, middle + way].map(|at| {
                    let floor = sandbox.floors(&column(at, DVec2::splat(0.01), [-1.0, 4.0]), None).pop()?;
                    sandbox.stand_on(&floor).filter(|state| is_open_ground(sandbox, state.position(), cell))
                });
                match from.zip(to).filter(|(from, to)| are_close(sandbox, from.position(), to.position(), cell)) {
                    Some((from, to)) => {
                        assert!(sandbox.walks(&from, to.position().into(), 0.0), "seed {seed}, at {middle}");
                        open += 1;
                    }
                    None => shut += 1,
                }
            }
        }
        assert!(open > 500 && shut > 500, "{open} open, {shut} not");
    }
}
