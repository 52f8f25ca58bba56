//! A shortlist finds what a fresh search does, while its frame turns and the level changes.

use fastrand::Rng;
use foothold_collision::{Aabb, Body, BodyId, Filter, Frame, Level, Owner, Piece, Segment, Shape, Shortlist};
use glam::{DAffine3, DQuat, DVec3, Vec3};

fn in_cube(rng: &mut Rng) -> DVec3 {
    DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 2.0 - 1.0
}

fn body(rng: &mut Rng) -> Body {
    let points: Vec<Vec3> = (0..30).map(|_| in_cube(rng).as_vec3()).collect();
    let shape = match rng.u8(..5) {
        0 => Shape::cuboid(in_cube(rng).abs() + 0.1),
        1 => Shape::sphere(0.7),
        2 => Shape::hull(&points),
        3 => Shape::mesh(points.as_chunks().0.to_vec(), true),
        _ => Shape::height_map(5, 6, points.iter().map(|point| point.y).collect()),
    };
    let pose = DAffine3::from_rotation_translation(DQuat::from_scaled_axis(in_cube(rng)), in_cube(rng) * 3.0);
    Body { layers: rng.u32(1..4), ..Body::new(shape.unwrap(), pose) }
}

#[test]
fn it_finds_what_a_fresh_search_does() {
    let mut total = 0;
    for seed in 0..40 {
        let (rng, mut level, mut list) = (&mut Rng::with_seed(seed), Level::default(), Shortlist::default());
        (0..12).for_each(|id| level.insert(BodyId(id), body(rng)));
        let (mut frame, mut place, mut mask) = (Frame::IDENTITY, DVec3::ZERO, 1);
        for step in 0..300 {
            match rng.u8(..60) {
                0 => level.insert(BodyId(rng.u64(12..9999)), body(rng)),
                1 => _ = level.remove(BodyId(rng.u64(..12))),
                2 => mask = rng.u32(1..4),
                3 => frame = Frame::with_up(in_cube(rng).normalize()),
                _ => frame = frame.turned_to((frame.up() + in_cube(rng) * 0.02).normalize(), DVec3::X),
            }
            place += in_cube(rng) * 0.05;
            let (view, center, exceptions) = (level.view(&frame), frame.to_local(place), [BodyId(rng.u64(..12))]);
            let (region, filter) = (Aabb::around([center]).grown(1.0), Filter { mask, exceptions: &exceptions });
            let touch = |piece: Piece| {
                let Owner::Collider { leaf, part } = piece.owner else { return None };
                Some((leaf, part, piece.primitive.distance_to(&Segment::point(center), 1.0)?.distance.to_bits()))
            };
            let (mut fresh, mut listed) = (Vec::new(), Vec::new());
            view.still_pieces(&region, filter, |piece, _| fresh.extend(touch(piece)));
            let regions = [&region, &region.grown(0.5)];
            view.listed_pieces(&mut list, regions, filter, &mut |piece, _| listed.extend(touch(piece)));
            fresh.sort_unstable();
            listed.sort_unstable();
            assert_eq!(listed, fresh, "seed {seed}, step {step}");
            total += fresh.len();
        }
    }
    assert!(total > 10_000, "only {total} pieces were near");
}
