//! Hulls and meshes hold what they were given, however awkward its points are.

use std::f32::consts::TAU;

use fastrand::Rng;
use foothold_collision::{Aabb, Body, BodyId, Hit, Level, Segment, Shape, ShapeError, first_touch};
use glam::{DAffine3, DVec3, EulerRot, Quat, Vec3};

fn level_of(shape: Shape) -> Level {
    let mut level = Level::default();
    level.insert(BodyId(1), Body::new(shape, DAffine3::IDENTITY));
    level
}

fn in_cube(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Points as modelling tools leave them: repeated, and many to a face or an edge.
fn cloud(rng: &mut Rng) -> Vec<Vec3> {
    let count = rng.usize(12..200);
    let points: Vec<_> = match rng.u8(..4) {
        0 => (0..count).map(|_| in_cube(rng)).collect(),
        1 => (0..count).map(|_| (in_cube(rng) * 2.0).round() * 0.5).collect(),
        2 => (0..count).map(|_| in_cube(rng).normalize()).collect(),
        _ => (0..count * 3)
            .map(|i| Quat::from_rotation_y((i / 3) as f32 * TAU / count as f32) * Vec3::new(1.0, (i % 3) as f32, 0.0))
            .collect(),
    };
    let scale = [Vec3::ONE, Vec3::new(20.0, 0.02, 20.0), Vec3::new(50.0, 0.2, 0.2), Vec3::splat(0.1)][rng.usize(..4)];
    let angles = in_cube(rng) * [0.0, 3.0][rng.usize(..2)];
    let turn = Quat::from_euler(EulerRot::XYZ, angles.x, angles.y, angles.z);
    let shift = in_cube(rng) * [0.0, 300.0][rng.usize(..2)];
    points.into_iter().map(|point| turn * (point * scale) + shift).collect()
}

#[test]
fn a_hull_is_closed_and_holds_all_its_points() {
    let mut faults = Vec::new();
    for seed in 0..1500 {
        let rng = &mut Rng::with_seed(seed);
        let points = cloud(rng);
        let Ok(level) = Shape::hull(&points).map(level_of) else {
            faults.push((seed, "no hull"));
            continue;
        };
        let middle = points.iter().map(|point| point.as_dvec3()).sum::<DVec3>() / points.len() as f64;
        let outside = |hit: &Hit| points.iter().any(|point| (point.as_dvec3() - hit.point).dot(hit.normal) > 0.002);
        for _ in 0..6 {
            match level.ray(middle + in_cube(rng).normalize().as_dvec3() * 90.0, middle, 1) {
                None => faults.push((seed, "a hole")),
                Some(hit) if outside(&hit) => faults.push((seed, "a point outside")),
                Some(_) => {}
            }
        }
    }
    assert!(faults.is_empty(), "{} faults, first {:?}", faults.len(), &faults[..faults.len().min(20)]);
}

#[test]
fn a_flat_hull_is_a_sheet_and_a_line_is_nothing() {
    let square =
        [(0.0, 0.0), (2.0, 2.0), (1.0, 1.0), (2.0, 0.0), (0.0, 2.0), (1.0, 0.0)].map(|(x, z)| Vec3::new(x, 1.0, z));
    let level = level_of(Shape::hull(&square).unwrap());
    for (x, z, side) in [(0.1, 1.8, 1.0), (1.8, 0.1, 1.0), (0.1, 1.8, -1.0), (1.9, 1.8, -1.0)] {
        let hit = level.ray(DVec3::new(x, 1.0 + side, z), DVec3::new(x, 1.0 - side, z), 1).unwrap();
        assert!((hit.point.y - 1.0).abs() < 1e-4);
    }
    assert!(level.ray(DVec3::new(2.1, 2.0, 1.0), DVec3::new(2.1, 0.0, 1.0), 1).is_none());
    for line in [&[][..], &[Vec3::ONE; 5], &[Vec3::ZERO, Vec3::X, Vec3::X * 2.0, Vec3::X * 3.0]] {
        assert_eq!(Shape::hull(line).unwrap_err(), ShapeError::Empty);
    }
}

#[test]
fn a_large_uneven_mesh_loses_no_triangle() {
    let rng = &mut Rng::with_seed(1);
    let flake = |center: Vec3, size: f32| [Vec3::Z, Vec3::X - Vec3::Z, -Vec3::X - Vec3::Z].map(|at| center + at * size);
    // Most lie in one corner, many on the very same spot, and one lies under all the rest.
    let mut centers: Vec<_> = (0..60_000).map(|i| in_cube(rng) * if i % 10 == 0 { 500.0 } else { 20.0 }).collect();
    centers.extend([Vec3::splat(600.0); 20_000]);
    let mut triangles: Vec<_> = centers.iter().map(|&center| flake(center, 0.05)).collect();
    triangles.push(flake(Vec3::NEG_Y * 700.0, 5000.0));
    centers.push(Vec3::new(1000.0, -700.0, -1000.0));
    let level = level_of(Shape::mesh(triangles, false).unwrap());
    centers.dedup();
    for center in centers.iter().map(|center| center.as_dvec3()) {
        assert!(level.ray(center + DVec3::Y * 0.01, center - DVec3::Y * 0.01, 1).is_some(), "nothing at {center}");
    }
}

#[test]
fn a_cast_stops_at_a_triangle_no_later_than_samples_along_it_touch() {
    let (mut rng, mut touches) = (Rng::with_seed(5), 0);
    for _ in 0..4000 {
        let shape = Shape::mesh(vec![[(); 3].map(|()| in_cube(&mut rng))], true).unwrap();
        let from = Segment { bottom: in_cube(&mut rng).as_dvec3() * 2.0, length: rng.f64() * f64::from(rng.u8(..2)) };
        let (way, radius) = (in_cube(&mut rng).as_dvec3() - from.bottom, 0.02 + rng.f64() * 0.4);
        shape.primitives(&DAffine3::IDENTITY, &Aabb::EVERYWHERE, |_, face| {
            let at = |share: f64| Segment { bottom: from.bottom + way * share, ..from };
            let mut shares = (0..=64).map(|sample| f64::from(sample) / 64.0);
            if let Some(share) = shares.find(|&it| face.distance_to(&at(it), radius).is_some()).filter(|&it| it > 0.0) {
                assert!(first_touch(&face, from, way, radius).is_some_and(|touch| touch.0 <= share), "{face:?}");
                touches += 1;
            }
        });
    }
    assert!(touches > 500);
}
