//! Hanging from ledges, and climbing on.

use crate::scene::*;

/// Every move, and a block whose top is at `top` from x = 1 on.
fn under_ledge(top: f64) -> (Scene, BodyId) {
    let mut scene = Scene::flat().with_every_move();
    let block = scene.body(BodyKind::Kinematic, dvec3(1.0, 0.0, -3.0), dvec3(6.0, top, 3.0));
    (scene, block)
}

/// Jumps, steers at the wall, and returns whether it hung at any time.
fn leap(scene: &mut Scene, degrees: f64) -> bool {
    let mut hung = false;
    scene.run(1);
    scene.jump(15);
    scene.steer(heading(degrees));
    scene.run_with(60, |scene, _| hung |= scene.pose_name() == "hang");
    hung
}

#[test]
fn it_hangs_level_with_the_edge_and_a_jump_or_a_fresh_push_climbs_on() {
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let top = between(&mut random, 1.95, 3.0);
        let (mut scene, _) = under_ledge(top);
        scene.capsule(|it| it.plane = if seed % 3 == 0 { Plane::Side } else { Plane::Free });
        assert!(leap(&mut scene, between(&mut random, -30.0, 30.0)), "seed {seed}");
        scene.steer(DVec2::ZERO);
        assert!(scene.run(30).wander() < 1e-6 && scene.pose_name() == "hang", "seed {seed}");
        assert_near(scene.feet().y + 1.8, top, 1e-4, "the head");
        assert_near(scene.state().facing(), -90_f64.to_radians(), 1e-6, "the yaw");
        if random.bool() {
            scene.input().jump = true
        } else {
            scene.steer(DVec2::X)
        }
        scene.run(26);
        assert!(scene.state().is_on_floor() && (scene.feet().y - top).abs() < 1e-4, "seed {seed}: {}", scene.feet());
        assert_eq!(scene.jumps(), 1);
    }
}

#[test]
fn it_moves_along_as_far_as_the_edge_goes_and_a_push_away_or_a_blow_lets_go() {
    for is_hit in [false, true] {
        let (mut scene, _) = under_ledge(2.6);
        leap(&mut scene, 0.0);
        scene.steer(DVec2::Y);
        assert_near(scene.run(60).moved().z, 1.5, 1e-6, "a second along");
        scene.run(120);
        assert!(scene.pose_name() == "hang" && (2.7..3.0).contains(&scene.feet().z), "{}", scene.feet());
        scene.steer(if is_hit { DVec2::ZERO } else { DVec2::NEG_X });
        if is_hit {
            scene.character().launch(DVec3::NEG_X * 4.0, 0.0).unwrap();
        }
        assert!(scene.run(60).moved().x < -1.0 && scene.state().is_on_floor());
    }
}

#[test]
fn thin_slabs_bevels_leaning_walls_and_sloping_tops_are_ledges() {
    let outlines: [&[[f64; 2]]; 5] = [
        &[[5.0, 2.5], [1.0, 2.5], [1.0, 2.6], [5.0, 2.6]],
        &[[1.0, 0.0], [1.0, 2.5], [1.08, 2.6], [5.0, 2.6]],
        &[[1.0, 0.0], [1.25, 2.6], [5.0, 2.6]],
        &[[1.0, 0.0], [1.0, 2.6], [5.0, 4.9]],
        &[[1.0, 0.0], [1.0, 2.6], [5.0, 1.6]],
    ];
    for outline in outlines {
        let mut scene = Scene::flat().with_every_move();
        scene.profile(outline);
        leap(&mut scene, 0.0);
        assert_eq!(scene.pose_name(), "hang", "{outline:?}");
        scene.steer(DVec2::ZERO);
        scene.jump(40);
        assert!(scene.state().is_on_floor() && scene.feet().y > 2.5, "{outline:?}: {}", scene.feet());
    }
}

#[test]
fn seams_trims_steep_slopes_characters_and_places_with_no_room_are_not() {
    let levels: [fn(&mut Scene); 8] = [
        |scene| _ = scene.block(dvec3(1.0, 2.6, -3.0), dvec3(6.0, 9.0, 3.0)),
        |scene| _ = scene.block(dvec3(1.0, 2.63, -3.0), dvec3(6.0, 9.0, 3.0)),
        |scene| _ = scene.block(dvec3(1.1, 2.6, -3.0), dvec3(6.0, 9.0, 3.0)),
        |scene| _ = scene.profile(&[[1.0, 2.6], [3.0, 6.0]]),
        |scene| _ = scene.profile(&[[-0.3, 0.0], [1.0, 2.6]]),
        |scene| _ = scene.block(dvec3(0.5, 0.0, -3.0), dvec3(1.0, 0.9, 3.0)),
        |scene| _ = scene.block(dvec3(1.0, 0.0, -3.0), dvec3(6.0, 3.3, 3.0)),
        |scene| {
            scene.world.level.remove(BodyId(2));
            let mut giant = Character::at(DVec3::X * 2.0).unwrap();
            giant.set_capsule(CapsuleSettings { radius: 1.0, height: 2.6, ..*giant.capsule() }).unwrap();
            scene.world.add(giant);
        },
    ];
    for (index, build) in levels.into_iter().enumerate() {
        let (mut scene, _) = under_ledge(2.6);
        build(&mut scene);
        assert!(!leap(&mut scene, 0.0), "level {index}: {}", scene.feet());
    }
}

#[test]
fn it_climbs_on_only_where_there_is_room_all_the_way() {
    for (min, max) in [(dvec3(1.0, 3.5, -3.0), dvec3(6.0, 4.0, 3.0)), (dvec3(0.0, 3.0, -3.0), dvec3(0.6, 3.01, 3.0))] {
        let (mut scene, _) = under_ledge(2.6);
        scene.block(min, max);
        leap(&mut scene, 0.0);
        assert!(scene.jump(40).wander() < 1e-6 && scene.pose_name() == "hang");
    }
}

#[test]
fn it_hangs_from_and_climbs_onto_a_block_that_moves_and_turns() {
    let (mut scene, block) = under_ledge(2.6);
    leap(&mut scene, 0.0);
    scene.steer(DVec2::ZERO);
    let seat = scene.pose(block).inverse().transform_point3(scene.feet());
    let travel = |scene: &mut Scene, _| {
        let pose =
            DAffine3::from_translation(dvec3(-0.05, 0.03, 0.02)) * scene.pose(block) * DAffine3::from_rotation_y(0.01);
        scene.world.level.move_to(block, pose);
    };
    scene.run_with(200, travel);
    assert_near(scene.pose(block).transform_point3(seat).distance(scene.feet()), 0.0, 1e-3, "drift");
    scene.input().jump = true;
    scene.run_with(40, travel);
    assert_eq!(scene.world.floor_body(scene.hero), Some(block));
}
