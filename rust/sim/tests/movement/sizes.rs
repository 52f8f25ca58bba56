//! Capsules of every size, and changes of size.

use crate::scene::*;

fn size(scene: &mut Scene) -> DVec2 {
    dvec2(scene.character().current_radius(), scene.character().current_height())
}

#[test]
fn a_level_scaled_with_the_capsule_is_walked_alike() {
    for scale in [0.05 / RADIUS, 0.4, 1.0, 4.0, 5.0 / RADIUS] {
        let mut scene = Scene::flat();
        scene.capsule(|it| (it.radius, it.height, it.step_height) = (RADIUS * scale, 1.8 * scale, 0.6 * scale));
        scene.tune(|it| (it.speed, it.acceleration) = (5.0 * scale, 50.0 * scale));
        // Narrow stairs, a crest, a sloped riser, and trim on a wall.
        let stairs = (0..4).flat_map(|n| [0, 1].map(|up| [1.0 + f64::from(n) * 0.15, f64::from(n + up) * 0.25]));
        let rest = [[3.0, 1.0], [4.0, 1.8], [5.0, 1.0], [6.0, 1.0], [6.2, 1.5], [8.0, 1.5], [8.0, 1.9]];
        let trim = 8.0 + 0.05 / scale.max(1.0);
        let outline = stairs.chain(rest).chain([[trim, 1.9], [trim, 9.0]]);
        scene.profile(&Vec::from_iter(outline.map(|point| point.map(|it| it * scale))));
        scene.steer(DVec2::X);
        scene.run(10);
        scene.run(80).assert_steady(STRIDE * scale, format_args!("scale {scale}"));
        scene.run(30);
        assert_near(scene.feet().y / scale, 1.5, 1e-3, format_args!("the end at scale {scale}"));
    }
}

#[test]
fn it_grows_taller_only_as_there_is_room() {
    for (as_mesh, low) in [(false, 0.9), (true, 0.9), (true, 0.1)] {
        let mut scene = Scene::flat();
        scene.capsule(|it| (it.radius, it.height) = (0.05, low));
        match as_mesh {
            true => scene.profile(&[[3.0, 1.1], [-3.0, 1.1]]),
            false => scene.block(dvec3(-3.0, 1.1, -9.0), dvec3(3.0, 6.0, 9.0)),
        };
        scene.capsule(|it| it.height = 5.0);
        assert_eq!((size(&mut scene).y, scene.run(10).wander()), (low, 0.0));
        assert_near(size(&mut scene).y, 1.097, 0.003, "in the tunnel");
        assert_eq!(scene.character().bounds().max.y, size(&mut scene).y);
        let in_tunnel = scene.state();
        scene.steer(DVec2::X);
        assert!(scene.run(60).top() == 0.0 && scene.feet().x > 4.7);
        assert_eq!(size(&mut scene).y, 5.0);
        scene.character().restore(&in_tunnel);
        assert_near(size(&mut scene).y, 1.097, 0.003, "restored");
    }
}

#[test]
fn it_grows_wider_away_from_a_wall_and_waits_between_two() {
    let mut scene = Scene::flat();
    scene.block(dvec3(-9.0, 0.0, RADIUS), dvec3(9.0, 9.0, RADIUS + 0.01));
    let other = scene.block(dvec3(-9.0, 0.0, -0.66), dvec3(9.0, 9.0, -0.65));
    scene.capsule(|it| (it.radius, it.height) = (2.0, 4.0));
    scene.run(30);
    assert_near(size(&mut scene).x, 0.497, 0.003, "between two walls");
    scene.world.level.remove(other);
    let trace = scene.run(60);
    assert_eq!(size(&mut scene), dvec2(2.0, 4.0));
    assert_near(scene.feet().z, RADIUS - 2.0, 2e-3, "beside one");
    assert!(trace.0.windows(2).all(|pair| pair[0].position().distance(pair[1].position()) < STRIDE));
}

#[test]
fn a_new_character_takes_its_size_at_once() {
    let mut scene = Scene::empty();
    scene.capsule(|it| (it.radius, it.height) = (1.0, 3.0));
    assert_eq!(size(&mut scene), dvec2(1.0, 3.0));
}

#[test]
fn a_capsule_shorter_than_its_step_does_not_step_through_a_shelf() {
    let mut scene = Scene::flat();
    scene.capsule(|it| (it.radius, it.height) = (0.05, 0.1));
    scene.block(dvec3(-9.0, 0.3, -9.0), dvec3(9.0, 0.31, 9.0));
    scene.steer(DVec2::X);
    assert!(scene.run(60).top() == 0.0 && scene.feet().x > 4.7);
}
