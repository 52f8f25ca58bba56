use crate::scene::*;

#[test]
fn characters_block_each_other_by_layer_and_exception() {
    for (layers, excepted, end) in [(1, false, 3.0 - 2.0 * RADIUS), (2, false, 4.79), (1, true, 4.79)] {
        let mut scene = Scene::flat();
        let mut other = Character::at(DVec3::X * 3.0).unwrap();
        other.body = BodyId(77);
        other.set_capsule(CapsuleSettings { layers, ..CapsuleSettings::default() }).unwrap();
        other.set_exceptions(&[BodyId::NONE]);
        scene.world.add(other);
        scene.character().set_exceptions(&[BodyId(77)][..usize::from(excepted)]);
        scene.steer(DVec2::X);
        assert_near(scene.run(60).moved().x, end, 0.01, format_args!("layers {layers}, excepted {excepted}"));
    }
}

#[test]
fn a_character_carries_and_lifts_those_who_stand_on_it() {
    let mut scene = Scene::flat();
    let top = scene.spawn(dvec3(0.2, 3.8, 0.0));
    let middle = scene.spawn(dvec3(0.1, 1.9, 0.0));
    scene.run(60);
    let seats = |scene: &Scene| [top, middle].map(|id| scene.feet_of(id) - scene.feet());
    let before = seats(&scene);
    scene.steer(DVec2::X);
    scene.run(10);
    scene.run(30).assert_steady(STRIDE, "with two riders");
    assert_near(scene.jump(80).rise(), 1.2, 1e-3, "the jump");
    assert!(seats(&scene).iter().zip(before).all(|(now, before)| now.distance(before) < 1e-6), "{:?}", seats(&scene));
}

#[test]
fn touching_riders_of_one_platform_keep_their_seats() {
    let mut scene = Scene::empty();
    let platform = scene.block(dvec3(-4.0, -0.4, -4.0), dvec3(4.0, 0.0, 4.0));
    let ahead = scene.spawn(DVec3::X * 0.71);
    scene.run(5);
    scene.run_with(120, |scene, tick| scene.shift(platform, DVec3::X * [0.3, 0.0, 0.05, -0.2][tick % 4]));
    let shift = scene.pose(platform).translation.x;
    assert_near(scene.feet().x, shift, 1e-6, "the one behind");
    assert_near(scene.feet_of(ahead).x, shift + 0.71, 1e-6, "the one ahead");
}

#[test]
fn a_pile_spawned_in_one_place_spreads_out_and_nobody_is_crushed() {
    let mut scene = Scene::flat();
    for _ in 0..30 {
        scene.spawn(DVec3::ZERO);
    }
    for _ in 0..120 {
        scene.run(1);
        assert!(scene.world.characters().all(|(_, it)| !it.events().contains(&Event::Crushed)));
    }
    let places = Vec::from_iter(scene.world.characters().map(|(_, it)| it.state().position()));
    for (index, feet) in places.iter().enumerate() {
        assert!(feet.y >= 0.0 && places[..index].iter().all(|other| other.distance(*feet) > 0.69), "{places:?}");
    }
}

#[test]
fn a_wall_pushes_a_row_along() {
    let mut scene = Scene::flat();
    let last = [0.8, 1.6].map(|x| scene.spawn(DVec3::X * x))[1];
    let wall = scene.block(dvec3(-1.0, 0.0, -3.0), dvec3(-0.5, 3.0, 3.0));
    scene.run_with(120, |scene, _| scene.shift(wall, DVec3::X * 0.03));
    assert_near(scene.feet().x, 3.1 + RADIUS, 1e-3, "the first");
    assert_near(scene.feet_of(last).x, 3.1 + 5.0 * RADIUS, 0.07, "the last");
    assert_eq!(scene.count(|event| *event == Event::Crushed), 0);
}

#[test]
fn a_game_that_moves_it_meets_others_as_they_are_now() {
    let mut scene = Scene::flat();
    let others = [10.0, 20.0, 30.0].map(|z| scene.spawn(DVec3::Z * z));
    scene.run(2);
    let dash = |scene: &mut Scene| {
        scene.character().teleport(DVec3::ZERO).unwrap();
        scene.world.move_character(scene.hero, DVec3::X * 10.0, false, 1.0).unwrap();
        scene.feet().x
    };
    assert_near(dash(&mut scene), 10.0, 1e-6, "with nobody in the way");
    scene.world.character_mut(others[1]).unwrap().teleport(DVec3::X * 8.0).unwrap();
    assert_near(dash(&mut scene), 8.0 - 2.0 * RADIUS, 1e-3, "once one has been put there");
    let wide = CapsuleSettings { radius: 3.0, height: 6.0, ..CapsuleSettings::default() };
    scene.world.character_mut(others[1]).unwrap().set_capsule(wide).unwrap();
    scene.character().teleport(DVec3::ZERO).unwrap();
    scene.run(1);
    assert_near(dash(&mut scene), 8.0 - (3.35_f64.powi(2) - 1.55_f64.powi(2)).sqrt(), 0.01, "once it has grown");
    scene.world.remove(others[1]);
    assert_near(dash(&mut scene), 10.0, 1e-6, "once it has gone");
}

#[test]
fn it_follows_a_slower_character_at_an_even_speed() {
    for way in [1.0, -1.0] {
        let mut scene = Scene::flat();
        let other = scene.spawn(DVec3::X);
        // Characters step in order of id, so each way round is another case.
        let (leader, follower) = if way > 0.0 { (other, scene.hero) } else { (scene.hero, other) };
        scene.world.character_mut(leader).unwrap().input.set_steering(DVec2::X * way * 0.4);
        scene.hero = follower;
        scene.steer(DVec2::X * way);
        scene.run(60);
        let speed = scene.world.character(leader).unwrap().state().velocity().length();
        scene.run(30).assert_steady(speed / 60.0, "behind it");
    }
}

#[test]
fn a_head_on_meeting_stops_both_at_any_speed() {
    for (speed, degrees) in [(5.0, 17.0), (20.0, 71.0), (60.0, 200.0)] {
        let (mut scene, way) = (Scene::flat(), heading(degrees));
        let other = scene.spawn((way * 8.0 + way.perp() * 0.01).extend(0.0).xzy());
        for (id, way) in [(other, -way), (scene.hero, way)] {
            scene.hero = id;
            scene.tune(|it| (it.speed, it.acceleration) = (speed, speed * 10.0));
            scene.steer(way);
        }
        scene.run(240);
        assert_near(
            (scene.feet_of(other) - scene.feet()).xz().dot(way),
            RADIUS * 2.0,
            1e-3,
            format_args!("at {speed} m/s"),
        );
    }
}

#[test]
fn a_low_character_is_landed_on_and_never_stepped_onto() {
    for is_engines in [false, true] {
        let mut scene = Scene::flat();
        if is_engines {
            scene.body(BodyKind::Character, dvec3(1.8, 0.0, -0.2), dvec3(2.2, 0.15, 0.2));
        } else {
            let mut low = Character::at(DVec3::X * 2.0).unwrap();
            low.set_capsule(CapsuleSettings { radius: 0.075, height: 0.15, ..CapsuleSettings::default() }).unwrap();
            scene.world.add(low);
        }
        scene.steer(DVec2::X);
        assert!(scene.run(90).top() < 1e-6 && scene.feet().x < 1.8, "{}", scene.feet());
        scene.steer(DVec2::ZERO);
        scene.settle(dvec3(2.0, 1.0, 0.0));
        assert_near(scene.feet().y, 0.15, 1e-3, "on its head");
    }
}
