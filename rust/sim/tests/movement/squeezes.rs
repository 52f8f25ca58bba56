//! Only a teleport crosses a fixed solid.

use crate::scene::*;

#[test]
fn a_lift_never_takes_it_into_the_ceiling() {
    for (rise, as_mesh) in [(1.3, false), (2.5, true), (4.5, false), (4.5, true)] {
        let mut scene = Scene::flat();
        let lift = scene.block(dvec3(-2.0, 0.7, -2.0), dvec3(2.0, 0.9, 2.0));
        if as_mesh {
            scene.profile(&[[9.0, 3.9], [-9.0, 3.9]]);
        } else {
            scene.block(dvec3(-9.0, 3.9, -9.0), dvec3(9.0, 3.95, 9.0));
        }
        scene.settle(DVec3::Y);
        let trace = scene.run_with(400, |scene, tick| {
            scene.shift(lift, DVec3::Y * if tick < 200 { rise / 200.0 } else { 0.0 });
            scene.input().jump = tick == 300;
        });
        assert!(trace.top() < 2.1001 && scene.state().is_on_floor(), "{rise} m: {}", trace.top());
        assert_eq!(scene.crushes(), 1, "{rise} m");
    }
}

#[test]
fn a_thin_crusher_that_comes_down_to_the_floor_does_not_pick_it_up() {
    let mut scene = Scene::flat();
    let crusher = scene.block(dvec3(-2.0, 3.0, -2.0), dvec3(2.0, 3.3, 2.0));
    let fall = |tick| [-0.05, -0.05, 0.0, 0.05, 0.05, 0.0][tick / 30];
    assert_eq!(scene.run_with(180, |scene, tick| scene.shift(crusher, DVec3::Y * fall(tick))).wander(), 0.0);
    assert_eq!(scene.crushes(), 1);
}

#[test]
fn it_walks_out_of_a_crusher_that_has_stopped() {
    for shape in [Shape::cuboid(DVec3::splat(2.0)), Shape::cylinder(2.0, 4.0)] {
        let mut scene = Scene::flat();
        let crusher = scene.add(shape.unwrap(), DAffine3::from_translation(DVec3::Y * 4.0));
        scene.run_with(30, |scene, _| scene.shift(crusher, DVec3::Y * -0.04));
        scene.steer(heading(30.0));
        assert!(scene.run(60).moved().xz().length() > 4.0 && scene.feet().y == 0.0, "{}", scene.feet());
    }
}

#[test]
fn a_block_that_appears_puts_it_out_along_the_corridor_or_crushes_it() {
    for (degrees, is_sealed) in [(0.0, false), (22.0, false), (61.0, false), (22.0, true)] {
        let (mut scene, turn) = (Scene::flat(), DAffine3::from_rotation_y(f64::to_radians(degrees)));
        let add = |scene: &mut Scene, middle, half| {
            scene.add(Shape::cuboid(half).unwrap(), turn * DAffine3::from_translation(middle))
        };
        add(&mut scene, DVec3::Y * 2.55, dvec3(20.0, 0.05, 20.0));
        for side in [-1.0, 1.0] {
            add(&mut scene, dvec3(0.0, 1.0, side * 0.65), dvec3(20.0, 2.0, 0.05));
            add(&mut scene, dvec3(side * if is_sealed { 1.2 } else { 9.0 }, 1.0, 0.0), dvec3(0.05, 2.0, 1.0));
        }
        scene.run(2);
        add(&mut scene, DVec3::Y, dvec3(1.0, 1.0, 0.6));
        scene.run(1);
        let sweep = scene.character().sweep(1.0 / 60.0);
        scene.run(30);
        let end = turn.inverse().transform_point3(scene.feet());
        assert!(end.z.abs() < 0.2501 && end.y.abs() < 1e-6, "{degrees}°: {end}");
        assert_near(end.x.abs(), if is_sealed { 0.0 } else { 1.0 + RADIUS }, 0.01, format_args!("{degrees}°"));
        assert!(sweep.contains(&scene.character().bounds()));
        assert_eq!(scene.crushes(), usize::from(is_sealed));
    }
}

#[test]
fn it_comes_out_of_deep_ground_that_it_is_put_in_or_that_appears() {
    let mut scene = Scene::empty();
    for cell in
        (0..5 * 5 * 3).map(|i| dvec3(f64::from(i % 5) - 2.5, f64::from(-1 - i / 25), f64::from(i / 5 % 5) - 2.5))
    {
        scene.block(cell * 2.0, cell * 2.0 + 2.0);
    }
    scene.settle(DVec3::Y * -4.0);
    assert_near(scene.feet().length(), 0.0, 1e-3, "out of a pile of blocks");
    scene.block(dvec3(-40.0, 0.0, -40.0), dvec3(40.0, 11.0, 40.0));
    scene.run(30);
    assert_near(scene.feet().y, 11.0, 1e-3, "out of a hill");
}

#[test]
fn a_pressed_row_stays_inside_the_wall_and_comes_to_rest() {
    let mut scene = Scene::flat();
    scene.profile(&[[-RADIUS, 5.0], [-RADIUS, 0.0]]);
    let row = [scene.hero, scene.spawn(DVec3::X * 0.72), scene.spawn(DVec3::X * 1.44), scene.spawn(DVec3::X * 2.16)];
    let pusher = scene.block(dvec3(3.0, 0.0, -2.0), dvec3(4.0, 3.0, 2.0));
    scene.run_with(300, |scene, tick| {
        scene.shift(pusher, DVec3::X * if tick < 100 { -0.02 } else { 0.0 });
        assert!(row.iter().all(|&id| scene.feet_of(id).x > -1e-4));
    });
    for id in row {
        scene.hero = id;
        assert!(scene.run(10).wander() < 1e-6);
    }
}

#[test]
fn only_a_heavy_rigid_body_pushes_it() {
    for (mass, end) in [(0.05, 0.0), (6.0, 0.0), (200.0, 2.0 + RADIUS)] {
        let mut scene = Scene::flat();
        let body = scene.body(BodyKind::Rigid { mass }, dvec3(-2.0, 0.0, -1.0), dvec3(-1.0, 1.0, 1.0));
        scene.run_with(60, |scene, _| scene.shift(body, DVec3::X * 0.05));
        assert!(scene.feet().distance(DVec3::X * end) < 1e-4, "{mass} kg: {}", scene.feet());
    }
}

#[test]
fn it_does_not_hang_between_a_slab_and_a_corner() {
    let mut scene = Scene::flat();
    scene.block(dvec3(-7.0, -1.0, -10.0), dvec3(-6.0, 59.0, 10.0));
    scene.block(dvec3(-10.0, -1.0, 6.0), dvec3(10.0, 59.0, 7.0));
    let mut random = fastrand::Rng::with_seed(1);
    for attempt in 0..300 {
        let tilt = DQuat::from_scaled_axis(vector(&mut random, -0.5, 0.5) * dvec3(1.0, 0.2, 1.0));
        let place = dvec3(-3.45, 2.6, 3.55) + vector(&mut random, -0.1, 0.1);
        let slab =
            scene.add(Shape::cuboid(dvec3(2.0, 0.15, 2.0)).unwrap(), DAffine3::from_rotation_translation(tilt, place));
        scene.settle(dvec3(-5.65, 5.0, 5.65));
        scene.run(60);
        assert!(scene.state().is_on_floor(), "attempt {attempt} hangs at {}", scene.feet());
        scene.world.level.remove(slab);
    }
}
