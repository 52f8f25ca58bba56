//! Climbing ladders.

use foothold_sim::level::{ZoneId, ZoneKind};

use crate::scene::*;

const UP: DVec2 = DVec2::NEG_Y;

/// Every move, and a tower 5 m high from z = -2 on, with a ladder of this `top` and `depth` on it.
fn by_ladder(top: f64, depth: f64) -> (Scene, BodyId, ZoneId) {
    let mut scene = Scene::flat().with_every_move();
    let tower = scene.body(BodyKind::Kinematic, dvec3(-3.0, 0.0, -9.0), dvec3(3.0, 5.0, -2.0));
    let ladder = scene.zone(dvec3(-0.3, -1.0, -2.0), dvec3(0.7, top, depth - 2.0), |it| it.kind = ZoneKind::Ladder);
    (scene, tower, ladder)
}

#[test]
fn it_climbs_holds_steps_off_at_the_top_and_comes_all_the_way_back() {
    for (top, depth) in [(5.0, 0.6), (6.0, 0.1), (4.85, 1.0)] {
        let (mut scene, ..) = by_ladder(top, depth);
        scene.steer(UP);
        scene.run(50);
        assert_near(scene.run(30).moved().y, 1.25, 1e-6, "half a second's climb");
        assert!(scene.feet().xz().abs_diff_eq(dvec2(0.2, RADIUS - 2.0), 1e-3), "{}", scene.feet());
        scene.steer(DVec2::ZERO);
        assert!(scene.run(30).wander() == 0.0 && scene.pose_name() == "climb");
        scene.steer(UP);
        scene.run(110);
        assert!(scene.pose_name() == "run" && (scene.feet().y - 5.0).abs() < 1e-4, "{top}: {}", scene.feet());
        scene.steer(-UP);
        let down = scene.run(240);
        assert!(down.0.iter().all(|it| it.velocity().y > -2.6), "{top}: it fell");
        assert!(scene.pose_name() == "run" && scene.feet().y.abs() < 1e-4, "{top}: {}", scene.feet());
        assert_eq!(scene.count(|it| matches!(it, Event::MoveStarted(_))), 2, "{top}");
    }
}

#[test]
fn a_jump_leaves_and_running_past_does_not_get_on() {
    let (mut scene, ..) = by_ladder(5.0, 0.6);
    scene.steer(UP);
    scene.run(60);
    scene.steer(DVec2::ZERO);
    let jump = scene.jump(120);
    assert!((jump.rise() - 1.2).abs() < 0.01 && scene.state().is_on_floor());
    scene.character().teleport(dvec3(-3.0, 0.0, -1.6)).unwrap();
    scene.steer(heading(-20.0));
    assert_eq!(scene.run(90).airborne(), 0);
}

#[test]
fn on_the_side_plane_up_climbs_through_a_one_way_floor_and_down_comes_back() {
    let mut scene = Scene::flat().with_every_move();
    scene.capsule(|it| it.plane = Plane::Side);
    scene.one_way(dvec3(-3.0, 3.8, -1.0), dvec3(3.0, 4.0, 1.0));
    scene.zone(dvec3(-0.2, 0.0, -0.5), dvec3(0.8, 4.0, 0.5), |it| it.kind = ZoneKind::Ladder);
    for (steer, height) in [(UP, 4.0), (-UP, 0.0)] {
        scene.steer(steer);
        scene.input().down = steer.y > 0.0;
        let trace = scene.run(120);
        assert!(trace.0.iter().all(|it| it.velocity().y.abs() < 2.6 && it.position().z == 0.0));
        assert!(scene.feet().abs_diff_eq(dvec3(0.3, height, 0.0), 1e-4), "{}", scene.feet());
        assert!(scene.state().is_on_floor() && scene.character().active_move().is_none());
    }
}

#[test]
fn it_goes_with_a_ladder_that_moves_on_a_wall_or_alone_and_no_wind_takes_it() {
    for has_wall in [true, false] {
        let (mut scene, tower, ladder) = by_ladder(5.0, 0.6);
        scene.steer(UP);
        scene.run(60);
        scene.steer(DVec2::ZERO);
        scene.zone(DVec3::splat(-99.0), DVec3::splat(99.0), |it| it.flow = DVec3::X * 3.0);
        if !has_wall {
            scene.world.level.remove(tower);
        }
        scene.run(2);
        let (start, mut whole) = (scene.feet(), DAffine3::IDENTITY);
        let turn = DAffine3::from_rotation_y(if has_wall { 0.01 } else { 0.0 });
        let change = DAffine3::from_translation(dvec3(0.03, 0.02, 0.04)) * turn;
        scene.run_with(120, |scene, _| {
            whole = change * whole;
            scene.shift_zone(ladder, change);
            if has_wall {
                scene.world.level.move_to(tower, change * scene.pose(tower));
            }
        });
        assert_eq!(scene.pose_name(), "climb");
        assert_near(scene.feet().distance(whole.transform_point3(start)), 0.0, 1e-3, "drift");
    }
}
