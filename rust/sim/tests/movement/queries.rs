//! What a move may ask of the level, and bumps.

use foothold_sim::MoveContext;

use crate::scene::*;

impl Scene {
    fn ask<Answer>(&mut self, question: impl FnOnce(&mut MoveContext) -> Answer) -> Answer {
        self.world.with_context(self.hero, self.seconds, question).unwrap()
    }

    fn bumps(&self) -> usize {
        self.count(|event| matches!(event, Event::Bumped(_)))
    }
}

#[test]
fn casts_meet_the_first_surface_in_the_mask_and_never_the_character() {
    let mut scene = Scene::flat();
    let wall = scene.block(dvec3(30.0, 0.0, -9.0), dvec3(31.0, 9.0, 9.0));
    let other = scene.spawn(DVec3::Z * 3.0);
    let ray = scene.ask(|it| it.cast_ray(dvec3(-2.0, 1.0, 0.0), dvec3(90.0, 1.0, 0.0))).unwrap();
    assert!(ray.body == wall && ray.normal == DVec3::NEG_X && (ray.distance - 32.0).abs() < 1e-4, "{ray:?}");
    let sweep = scene.ask(|it| it.cast_motion(DVec3::X * 90.0)).unwrap();
    assert_near(sweep.distance, 30.0 - RADIUS, 1e-4, "along the floor");
    assert_eq!(scene.ask(|it| it.cast_motion(DVec3::Z * 9.0)).unwrap().character, Some(other));
    assert_eq!(scene.ask(|it| it.cast_motion(DVec3::X * 29.0).or(it.cast_ray(DVec3::Y, DVec3::NAN))), None);
    scene.capsule(|it| it.mask = 2);
    assert_eq!(scene.ask(|it| it.cast_motion(DVec3::X * 90.0)), None);
}

#[test]
fn a_one_way_surface_is_met_only_from_above() {
    let mut scene = Scene::flat();
    let shelf = scene.one_way(dvec3(-2.0, 1.0, -2.0), dvec3(2.0, 1.1, 2.0));
    assert_eq!(scene.ask(|it| it.cast_ray(DVec3::Y * 0.5, DVec3::Y * 5.0)), None);
    assert_eq!(scene.ask(|it| it.cast_ray(DVec3::Y * 5.0, DVec3::Y * 0.5)).unwrap().body, shelf);
    assert!(scene.ask(|it| it.fits(DVec3::ZERO, 1.8)));
}

#[test]
fn it_fits_under_a_box_or_a_one_sided_mesh_only_if_it_is_lower() {
    for is_mesh in [false, true] {
        let mut scene = Scene::flat();
        match is_mesh {
            true => scene.profile(&[[9.0, 1.0], [2.0, 1.0]]),
            false => scene.block(dvec3(2.0, 1.0, -9.0), dvec3(9.0, 30.0, 9.0)),
        };
        let fits = [0.9, 1.0, 1.1, 1.8, 6.0].map(|height| scene.ask(|it| it.fits(dvec3(5.0, 0.0, 0.2), height)));
        assert_eq!(fits, [true, true, false, false, false], "mesh: {is_mesh}");
    }
}

#[test]
fn a_ledge_is_a_drop_and_not_a_slope_a_step_a_seam_or_a_wall() {
    let outlines: [(&[[f64; 2]], bool); 5] = [
        (&[[2.0, -3.0], [9.0, -3.0]], true),
        (&[[7.0, -4.0]], false),
        (&[[2.0, -0.2], [9.0, -0.2]], false),
        (&[[9.0, 0.0]], false),
        (&[[2.0, 3.0], [9.0, 3.0]], false),
    ];
    for (rest, is_ledge) in outlines {
        let mut scene = Scene::empty();
        scene.profile(&[&[[-2.0, 0.0], [2.0, 0.0]], rest].concat());
        scene.settle(DVec3::ZERO);
        scene.steer(DVec2::X);
        let mut found = None;
        scene.run_with(50, |scene, _| found = found.or(scene.ask(|it| it.is_at_ledge()).then(|| scene.feet().x)));
        assert_eq!(found.is_some(), is_ledge, "{rest:?}: {found:?}");
        found.inspect(|&x| assert_near(x, 2.0 - RADIUS, STRIDE, "where it is first told"));
    }
}

#[test]
fn contacts_are_the_floor_with_its_velocity_and_each_wall_once() {
    let mut scene = Scene::empty();
    let floor = scene.body(BodyKind::Kinematic, dvec3(-9.0, -1.0, -9.0), dvec3(9.0, 0.0, 9.0));
    let wall = scene.profile(&[[1.0, -1.0], [1.0, 0.5], [1.0, 4.0]]);
    scene.settle(DVec3::ZERO);
    scene.steer(DVec2::X);
    scene.run_with(30, |scene, _| scene.shift(floor, DVec3::Z / 60.0));
    let contacts = scene.ask(|it| it.contacts());
    assert_eq!(contacts.iter().map(|it| it.body).collect::<Vec<_>>(), [floor, wall]);
    assert!(contacts[0].velocity.abs_diff_eq(DVec3::Z, 1e-6) && contacts[1].normal.x < -0.99, "{contacts:?}");
}

#[test]
fn a_bump_is_told_once_and_to_both() {
    let mut scene = Scene::flat();
    let other = scene.spawn(DVec3::X * 2.0);
    scene.world.characters_mut().for_each(|(_, it)| it.reports_bumps = true);
    scene.steer(DVec2::X);
    let mut others = Vec::new();
    scene.run_with(60, |scene, _| others.extend(scene.world.character(other).unwrap().bumps().iter().copied()));
    assert_eq!((scene.bumps(), others.len(), others[0].character), (1, 1, Some(scene.hero)));
    let saved = scene.world.save_state();
    scene.steer(DVec2::NEG_X);
    scene.run(20);
    scene.world.load_state(&saved).unwrap();
    scene.steer(DVec2::X);
    scene.run(5);
    assert_eq!(scene.bumps(), 1, "a loaded touch is not new");
}
