//! The ready moves but for ledges and ladders, each with all the others on.

use foothold_sim::level::ZoneKind;
use foothold_sim::ready::KINDS;

use crate::scene::*;

impl Scene {
    pub fn with_every_move(mut self) -> Self {
        KINDS.iter().for_each(|kind| kind.add_to(&mut self.character().moves).unwrap());
        self
    }

    pub fn pose_name(&self) -> &str {
        self.world.character(self.hero).unwrap().pose_name()
    }

    fn speed(&self) -> f64 {
        self.state().velocity().xz().length()
    }
}

#[test]
fn a_sprint_lasts_through_a_jump() {
    let mut scene = Scene::flat().with_every_move();
    scene.steer(DVec2::X);
    scene.hold("sprint", true);
    scene.run(30);
    scene.jump(2);
    scene.hold("sprint", false);
    assert_near(scene.run(40).moved().x, 40.0 * STRIDE * 1.6, 1e-6, "in the air");
    scene.run(40);
    scene.run(10).assert_steady(STRIDE, "after it");
}

#[test]
fn a_slide_into_a_tunnel_becomes_a_crawl_until_there_is_room() {
    for plane in [Plane::Free, Plane::Side] {
        let mut scene = Scene::flat().with_every_move();
        scene.capsule(|it| it.plane = plane);
        scene.block(dvec3(3.0, 1.0, -9.0), dvec3(9.0, 4.0, 9.0));
        scene.steer(DVec2::X);
        scene.run(25);
        scene.hold("crouch", true);
        scene.run(30);
        assert!(scene.pose_name() == "slide" && scene.feet().x > 3.5, "{}", scene.feet());
        scene.run(60);
        scene.hold("crouch", false);
        scene.run(10).assert_steady(STRIDE * 0.5, "in the tunnel");
        assert_eq!(scene.pose_name(), "crawl");
        scene.run(120);
        assert_eq!((scene.character().current_height(), scene.character().active_move()), (1.8, None));
    }
}

#[test]
fn a_slide_gains_what_the_slope_gives_and_keeps_it_through_a_jump() {
    let mut scene = Scene::empty().with_every_move();
    scene.ramp(40.0, DVec3::ZERO);
    scene.settle(dvec3(20.0, 17.0, 0.0));
    scene.steer(DVec2::NEG_X);
    scene.run(20);
    scene.hold("crouch", true);
    scene.run(120);
    let (sine, cosine) = 40_f64.to_radians().sin_cos();
    let speed = scene.speed();
    assert_near(speed, 5.0 + (9.8 * sine - 4.0) * 2.0 * cosine, 1e-3, "after 2 s");
    scene.steer(DVec2::ZERO);
    let jump = scene.jump(40);
    assert!(jump.airborne() == 40 && jump.moved().x < -speed * 40.0 / 60.0 && scene.pose_name() == "run_jump");
}

#[test]
fn put_just_over_a_slope_it_runs_down_on_it_and_over_flat_ground_it_falls() {
    for (degrees, stands) in [(10.0_f64, true), (40.0, true), (0.0, false)] {
        let mut scene = Scene::empty();
        scene.ramp(degrees, DVec3::ZERO);
        let (slope, rest) = (degrees.to_radians().tan(), 0.35 * (1.0 / degrees.to_radians().cos() - 1.0));
        scene.character().teleport(dvec3(20.0, 20.0 * slope + rest + 0.015, 0.0)).unwrap();
        scene.steer(DVec2::NEG_X);
        assert_eq!(scene.run(30).airborne() == 0, stands, "at {degrees} degrees");
    }
}

#[test]
fn a_slide_leaves_a_lip_along_the_ramp() {
    for after in [[2.0, -5.0], [30.0, 1.0]] {
        let mut scene = Scene::empty().with_every_move();
        scene.profile(&[[-9.0, 0.0], [0.0, 0.0], [2.0, 1.0], after]);
        scene.tune(|it| it.speed = 12.0);
        scene.settle(DVec3::X * -8.0);
        scene.steer(DVec2::X);
        scene.run(30);
        scene.hold("crouch", true);
        let trace = scene.run(60);
        let velocity = trace.0.iter().find(|it| it.position().x > 2.5).unwrap().velocity();
        assert!((0.38..0.5).contains(&(velocity.y / velocity.x)), "{after:?}: {velocity}");
    }
}

#[test]
fn a_glide_waits_for_the_air_jump_and_rises_in_an_updraft() {
    let mut scene = Scene::empty().with_every_move();
    scene.tune(|it| it.air_jumps = 1);
    for pose in ["air_jump", "glide"] {
        scene.jump(90);
        assert_eq!(scene.pose_name(), pose);
    }
    assert_near(scene.run(60).moved().y, -2.0, 1e-9, "a second's fall");
    scene.zone(DVec3::splat(-99.0), DVec3::splat(99.0), |it| it.flow = DVec3::Y * 5.0);
    scene.run(1);
    assert_near(scene.run(60).moved().y, 3.0, 1e-9, "a second's rise");
    scene.hold("jump", false);
    scene.run(60);
    assert!(scene.state().velocity().y < -11.0);
}

#[test]
fn a_pound_strikes_a_floor_once_and_a_spring_or_water_ends_it() {
    for (kind, strikes, pose) in
        [(ZoneKind::Plain, 1, "crouch"), (ZoneKind::Spring { height: 9.0 }, 0, "jump"), (ZoneKind::Water, 0, "swim")]
    {
        let mut scene = Scene::flat().with_every_move();
        scene.zone(dvec3(-9.0, 0.0, -9.0), dvec3(9.0, 5.0, 9.0), |it| it.kind = kind);
        scene.character().teleport(DVec3::Y * 10.0).unwrap();
        scene.character().launch(DVec3::X * 3.0, 0.0).unwrap();
        scene.run(1);
        scene.hold("crouch", true);
        assert_eq!(scene.run(12).wander(), 0.0);
        assert_eq!(scene.run(40).moved().x, 0.0);
        assert_eq!((scene.count(|it| matches!(it, Event::Struck(_))), scene.pose_name()), (strikes, pose), "{kind:?}");
    }
}

#[test]
fn it_floats_dives_leaps_out_and_wades_ashore_at_any_size_and_tick_rate() {
    for (height, rate) in [(1.8, 60.0), (0.8, 30.0), (4.0, 240.0)] {
        let mut scene = Scene::empty().with_every_move();
        let ticks = |seconds: f64| (seconds * rate) as usize;
        scene.seconds = 1.0 / rate;
        scene.capsule(|it| it.height = height);
        scene.tune(|it| it.release_gravity_scale = 3.0);
        scene.ramp(25.0, DVec3::X * 20.0);
        scene.zone(dvec3(-30.0, -30.0, -9.0), dvec3(30.0, 0.0, 9.0), |it| it.kind = ZoneKind::Water);
        scene.character().teleport(DVec3::Y * 3.0).unwrap();
        scene.run(ticks(6.0));
        assert!(scene.run(30).wander() < 1e-3 && scene.pose_name() == "tread");
        assert_near(scene.feet().y / height, -0.695, 1e-3, "afloat");
        scene.hold("crouch", true);
        assert_near(scene.run(ticks(1.0)).moved().y, -2.65, 0.1, "a dive");
        scene.hold("crouch", false);
        scene.hold("jump", true);
        assert!(scene.run(ticks(3.0)).top() < -0.6 * height && scene.jumps() == 0, "a held jump only rises");
        (scene.input().jump_held, scene.input().jump) = (false, true);
        assert_near(scene.run(ticks(4.0)).top(), 0.6, 0.01, "a tapped leap");
        scene.steer(DVec2::X);
        scene.run(ticks(8.0));
        assert!(scene.pose_name() == "run" && scene.feet().y > 0.0, "{}", scene.feet());
        assert_eq!(scene.count(|it| matches!(it, Event::MoveStarted(_))), 2);
    }
}
