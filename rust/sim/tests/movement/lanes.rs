//! Side-scrolling along curves.

use std::f64::consts::TAU;

use foothold_sim::level::{Curve, CurveError, CurvePoint, Lane, LaneId};
use foothold_sim::path::{Path, Travel};

use crate::scene::*;

const LANE: LaneId = LaneId(7);

/// The curve of `shape` from 0 to 1, in `count` spans.
pub fn traced(count: u32, shape: impl Fn(f64) -> DVec3) -> Curve {
    let point = |index: u32| {
        let t = f64::from(index) / f64::from(count);
        let out_handle = (shape(t + 1e-6) - shape(t - 1e-6)) / (6e-6 * f64::from(count));
        CurvePoint { at: shape(t), in_handle: -out_handle, out_handle }
    };
    Curve::new(&(0..=count).map(point).collect::<Vec<_>>(), false).unwrap()
}

/// It starts at +Z, heading along +X.
fn helix(radius: f64, turns: f64, pitch: f64) -> Curve {
    let shape = |t: f64| DQuat::from_rotation_y(t * turns * TAU) * DVec3::Z * radius + DVec3::Y * t * turns * pitch;
    traced((turns * 24.0) as u32, shape)
}

fn polyline(points: &[[f64; 3]]) -> Curve {
    Curve::new(&points.iter().map(|&point| DVec3::from(point).into()).collect::<Vec<_>>(), false).unwrap()
}

impl Scene {
    pub fn lay_lane(&mut self, curve: Curve) {
        self.world.level.lanes.insert(LANE, Lane::new(curve, DAffine3::IDENTITY));
    }

    pub fn join_lane(&mut self) {
        self.capsule(|it| it.plane = Plane::Side);
        self.character().set_lane(Some(LANE));
    }

    fn on_lane(curve: Curve, feet: DVec3) -> Self {
        let mut scene = Self::flat();
        scene.lay_lane(curve);
        scene.join_lane();
        scene.settle(feet);
        scene
    }

    fn lane(&mut self) -> &mut Lane {
        self.world.level.lanes.get_mut(&LANE).unwrap()
    }

    fn lane_offset(&self) -> f64 {
        self.world.character(self.hero).unwrap().lane_offset(&self.world.level).unwrap()
    }

    pub fn distance_from_lane(&self) -> f64 {
        let ribbon = self.world.character(self.hero).unwrap().ribbon(&self.world.level).unwrap();
        ribbon.gap(ribbon.follow(self.state().curve_offset().unwrap(), self.feet()), self.feet()).length()
    }

    /// Steers, and gets up to speed.
    fn set_off(&mut self, x: f64) {
        self.steer(DVec2::X * x);
        self.run(15);
    }
}

impl Trace {
    /// The longest move in a tick, and the most that one differs from the one before.
    fn jolts(&self) -> (f64, f64) {
        let moves: Vec<_> = self.0.windows(2).map(|pair| pair[1].position() - pair[0].position()).collect();
        let changes = moves.windows(2).map(|pair| pair[0].distance(pair[1]));
        (moves.iter().map(|it| it.length()).fold(0.0, f64::max), changes.fold(0.0, f64::max))
    }
}

#[test]
fn it_runs_round_a_ring_of_any_size_and_scale_at_full_speed() {
    for seed in seeds().take(20) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let (radius, way) = (between(random, 0.6, 12.0), if random.bool() { 1.0 } else { -1.0 });
        let scale =
            dvec3(between(random, 0.7, 2.0) * if seed % 3 == 0 { -1.0 } else { 1.0 }, 3.0, between(random, 0.7, 2.0));
        let mut scene = Scene::on_lane(helix(radius, 1.0, 0.0), DVec3::Z * radius);
        let turn = DQuat::from_rotation_y(random.f64() * TAU);
        scene.lane().pose = DAffine3::from_scale_rotation_translation(scale, turn, vector(random, -50.0, 50.0));
        scene.settle(DVec3::ZERO);
        scene.set_off(way);
        let (mut gone, mut last) = (0.0, scene.lane_offset());
        let trace = scene.run_with(1500, |scene, _| {
            assert!(scene.distance_from_lane() < 1e-6, "seed {seed}");
            let step = scene.lane_offset() - std::mem::replace(&mut last, scene.lane_offset());
            gone += if step * way > 0.0 { step.abs() } else { STRIDE };
            let facing = scene.state().rotation() * DVec3::NEG_Z;
            assert!(facing.dot(scene.character().side_forward().unwrap()) * way > 0.9, "seed {seed}");
        });
        trace.assert_steady(STRIDE, format_args!("seed {seed}"));
        assert_near(gone, 1500.0 * STRIDE, 1.0, "metres along it");
    }
}

#[test]
fn a_straight_lane_is_the_side_plane() {
    for seed in seeds().take(20) {
        let play = |has_lane: bool| {
            let random = &mut fastrand::Rng::with_seed(seed);
            let mut scene = Scene::flat().with_every_move();
            for _ in 0..10 {
                let corner = dvec3(between(random, 1.0, 15.0) * if random.bool() { 1.0 } else { -1.2 }, 0.0, -1.0);
                scene.block(corner, corner + dvec3(0.5, between(random, 0.1, 2.5), 2.0));
            }
            scene.capsule(|it| it.plane = Plane::Side);
            if has_lane {
                scene.lay_lane(polyline(&[[-90.0, 0.0, 0.0], [90.0, 30.0, 0.0]]));
                scene.join_lane();
            }
            scene.run_with(600, |scene, _| crate::ready_play::press_at_random(scene, random))
        };
        for (tick, (on_lane, plain)) in play(true).0.into_iter().zip(play(false).0).enumerate() {
            let gap = on_lane.position().distance(plain.position());
            assert!(gap < 1e-6, "seed {seed}, tick {tick}:\n{on_lane:?}\n{plain:?}");
        }
    }
}

#[test]
fn it_keeps_to_its_own_stretch_where_a_lane_crosses_itself() {
    let eight = traced(32, |t| dvec3((t * TAU).sin() * 8.0, 0.0, (t * TAU * 2.0).sin() * 3.0));
    let (length, mut scene) = (eight.length(), Scene::on_lane(eight, dvec3(8.0, 0.0, 0.0)));
    scene.set_off(1.0);
    for _ in 0..1500 {
        let before = scene.lane_offset();
        scene.run(1);
        assert_near((scene.lane_offset() - before).rem_euclid(length), STRIDE, 1e-3, "the offset's change");
    }
}

#[test]
fn it_takes_corners_cliffs_and_switchbacks_and_stops_at_the_ends() {
    let points = [[0.0, 0.0, 0.0], [3.0, 0.0, 0.0], [3.0, 4.0, 0.0], [3.0, 4.0, 3.0], [7.0, 5.0, 3.0], [4.0, 6.0, 3.0]];
    let mut scene = Scene::on_lane(polyline(&points), DVec3::X);
    for (way, end) in [(1.0, dvec3(4.0, 0.0, 3.0)), (-1.0, DVec3::ZERO)] {
        scene.steer(DVec2::X * way);
        let trace = scene.run_with(200, |scene, _| assert!(scene.distance_from_lane() < 0.02));
        assert!(trace.jolts().0 < STRIDE * 1.2 && scene.feet().distance(end) < 1e-4, "at {}", scene.feet());
        assert!(trace.0.windows(2).all(|it| it[0].rotation().angle_between(it[1].rotation()) < 0.6));
        scene.jump(80);
        assert!(scene.feet().distance(end) < 1e-4 && scene.state().velocity().length() < 1e-9);
    }
}

#[test]
fn a_fall_down_a_spiral_moves_it_to_the_turn_that_it_lands_on() {
    let mut scene = Scene::on_lane(helix(4.0, 2.0, 5.0), dvec3(0.0, 0.0, 4.0));
    let (lap, shelf) = ((TAU * 4.0).hypot(5.0), scene.block(dvec3(3.0, 6.0, -1.0), dvec3(5.0, 6.25, 1.0)));
    scene.settle(dvec3(4.0, 6.3, 0.0));
    assert_near(scene.lane_offset(), lap * 1.25, 0.01, "on the upper turn");
    scene.world.level.remove(shelf);
    assert!(scene.run(120).wander() < 6.3);
    assert_near(scene.lane_offset(), lap * 0.25, 0.01, "on the lower turn");
    // The curve's height is no floor, so a walk on the ground goes on to its end.
    scene.steer(DVec2::X);
    scene.run_with(700, |scene, tick| scene.input().jump = tick % 90 == 0);
    assert_near(scene.lane_offset(), lap * 2.0, 0.01, "at the top end");
}

#[test]
fn joining_switching_editing_and_leaving_do_not_jolt() {
    for seed in seeds() {
        let random = &mut fastrand::Rng::with_seed(seed);
        let mut scene = Scene::flat();
        scene.lay_lane(helix(between(random, 2.0, 5.0), 1.0, 0.0));
        let turn =
            DAffine3::from_rotation_translation(DQuat::from_rotation_y(random.f64() * TAU), vector(random, -2.0, 2.0));
        scene.world.level.lanes.insert(LaneId(8), Lane::new(polyline(&[[-90.0, 0.0, 0.0], [90.0, 0.0, 0.0]]), turn));
        scene.steer(heading(random.f64() * 360.0));
        let trace = scene.run_with(800, |scene, tick| match tick {
            20 => scene.join_lane(),
            150 => scene.character().set_lane(Some(LaneId(8))),
            160 => scene.steer(DVec2::ZERO),
            300 => scene.character().set_lane(Some(LANE)),
            450 => scene.lay_lane(helix(between(random, 2.0, 5.0), 1.0, 0.0)),
            600 => scene.steer(DVec2::X),
            700 => scene.capsule(|it| it.plane = Plane::Free),
            149 | 299 | 449 | 599 => assert!(scene.distance_from_lane() < 1e-6, "seed {seed}, tick {tick}"),
            _ => {}
        });
        let (longest, change) = trace.jolts();
        assert!(longest < STRIDE * 1.4 && change < STRIDE * 0.4, "seed {seed}: {longest}, {change}");
        assert!(trace.0.windows(2).all(|it| it[0].rotation().angle_between(it[1].rotation()) < 0.6), "seed {seed}");
        assert!(scene.state().frame().is_identity() && scene.state().velocity().distance(DVec3::X * 5.0) < 1e-9);
    }
}

#[test]
fn a_wall_holds_it_back_from_a_lane_until_it_is_past() {
    let mut scene = Scene::flat();
    scene.block(dvec3(-5.0, 0.0, 1.0), dvec3(5.0, 3.0, 1.2));
    scene.lay_lane(polyline(&[[-20.0, 0.0, 3.0], [20.0, 0.0, 3.0]]));
    scene.join_lane();
    scene.run(60);
    assert_near(scene.feet().z, 1.0 - RADIUS, 0.01, "at the wall");
    scene.steer(DVec2::X);
    assert!(scene.run(150).jolts().0 < STRIDE * 1.4 && scene.distance_from_lane() < 1e-6);
}

#[test]
fn it_rides_a_lane_on_a_platform_that_travels_and_spins() {
    for (speed, spin_degrees) in [(12.0, 0.0), (0.0, 60.0), (4.0, -40.0)] {
        let (mut scene, start) = (Scene::empty(), dvec3(3.0, 0.0, 0.0));
        let floor = Collider {
            offset: DAffine3::from_translation(DVec3::NEG_Y * 0.5),
            ..Shape::cylinder(5.0, 1.0).unwrap().into()
        };
        let colliders = vec![floor, Shape::cylinder(2.6, 8.0).unwrap().into()];
        scene.world.level.insert(BodyId(1), Body { colliders, ..Body::default() });
        scene.lay_lane(helix(3.0, 1.0, 0.0));
        scene.lane().carrier = Some((BodyId(1), DAffine3::IDENTITY));
        scene.join_lane();
        scene.settle(start);
        let travel = Travel { speed, spin_degrees, ..Travel::default() };
        scene
            .world
            .add_platform(BodyId(1), Path::new(DAffine3::IDENTITY, &[dvec3(200.0, 20.0, 300.0)], travel).unwrap());
        let aboard = |scene: &Scene| scene.pose(BodyId(1)).inverse().transform_point3(scene.feet());
        scene.run(100);
        assert!(aboard(&scene).distance(start) < 1e-3, "it stood still, and is at {}", aboard(&scene));
        scene.set_off(1.0);
        let mut last = aboard(&scene);
        scene.run_with(500, |scene, tick| {
            scene.input().jump = tick % 100 == 20;
            let stride = aboard(scene).xz().distance(std::mem::replace(&mut last, aboard(scene)).xz());
            assert!(tick == 0 || (stride - STRIDE).abs() < STRIDE * 0.2, "at {speed} m/s, tick {tick}: {stride}");
            assert_near(aboard(scene).xz().length(), 3.0, 5e-3, format_args!("at {speed} m/s, tick {tick}"));
        });
        assert!(scene.crushes() == 0 && scene.jumps() == 5 && aboard(&scene).y > -0.01);
    }
}

#[test]
fn a_lane_works_under_any_up() {
    for seed in seeds().take(10) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let turn = DQuat::from_scaled_axis(vector(random, -2.0, 2.0));
        let mut scene = Scene::empty();
        scene.add(
            Shape::cuboid(dvec3(9.0, 0.5, 9.0)).unwrap(),
            DAffine3::from_rotation_translation(turn, turn * DVec3::Y * -0.5),
        );
        scene.lay_lane(helix(4.0, 1.0, 0.0));
        scene.lane().pose = DAffine3::from_quat(turn);
        scene.join_lane();
        scene.character().set_up_direction(turn * DVec3::Y).unwrap();
        scene.settle(turn * dvec3(0.0, 0.1, 4.0));
        scene.set_off(1.0);
        let places: Vec<_> = scene.run(400).places().map(|feet| turn.inverse() * feet).collect();
        for pair in places.windows(2) {
            assert_near(pair[0].cross(pair[1]).y, STRIDE * 4.0, 1e-3, format_args!("seed {seed}"));
            assert!(pair[0].y.abs() < 1e-4);
        }
    }
}

#[test]
fn it_laps_a_planet_on_a_lane() {
    use foothold_sim::level::{GravityArea, GravitySource};
    let mut scene = Scene::empty();
    scene.add(Shape::sphere(5.0).unwrap(), DAffine3::IDENTITY);
    let source = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };
    scene.world.level.gravity.insert(1, GravityArea::new(Shape::sphere(20.0).unwrap(), DAffine3::IDENTITY, source));
    scene.lay_lane(traced(24, |t| DQuat::from_rotation_x(t * TAU) * DVec3::Y * 5.0));
    scene.join_lane();
    scene.character().set_uses_gravity_areas(true);
    scene.settle(DVec3::Y * 5.0);
    scene.set_off(1.0);
    let trace = scene.run_with(900, |scene, tick| scene.input().jump = tick == 500);
    assert!(trace.places().all(|feet| feet.x.abs() < 1e-6 && (4.99..6.3).contains(&feet.length())));
    assert!(trace.0.windows(2).all(|pair| pair[0].position().cross(pair[1].position()).x > STRIDE * 4.9));
}

#[test]
fn a_lane_that_goes_leaves_the_side_plane_and_a_state_brings_all_back() {
    let mut scene = Scene::flat();
    scene.lay_lane(helix(4.0, 1.0, 0.0));
    let free = scene.world.save_state();
    scene.join_lane();
    scene.steer(DVec2::X);
    scene.run(100);
    let (on_lane, offset, lane) =
        (scene.world.save_state(), scene.lane_offset(), scene.world.level.lanes.remove(&LANE));
    let trace = scene.run(60);
    assert!(trace.moved().z.abs() < 1e-9 && trace.moved().x > 3.0 && scene.state().frame().is_identity());
    scene.world.level.lanes.extend(lane.map(|lane| (LANE, lane)));
    scene.world.load_state(&free).unwrap();
    assert_eq!((scene.state().lane(), scene.character().capsule().plane), (None, Plane::Free));
    scene.world.load_state(&on_lane).unwrap();
    assert!(scene.character().is_on_lane() && scene.lane_offset() == offset);
}

#[test]
fn bad_curves_are_refused_and_tight_ones_are_found() {
    let error = |points: &[DVec3]| Curve::new(&points.iter().map(|&it| it.into()).collect::<Vec<_>>(), true).err();
    assert_eq!([error(&[]), error(&[DVec3::X; 3])], [Some(CurveError::NoLength); 2]);
    assert_eq!(error(&[DVec3::X, DVec3::NAN]), Some(CurveError::BadPoint));
    assert_eq!(error(&vec![DVec3::X; 10_001]), Some(CurveError::TooManyPoints));
    let is_tight = |curve: Curve| {
        let scene = Scene::on_lane(curve, DVec3::ZERO);
        !scene.world.level.ribbon(LANE, DVec3::Y).unwrap().tight_turns(RADIUS).is_empty()
    };
    assert_eq!([0.1, 0.3, 0.4, 5.0].map(|radius| is_tight(helix(radius, 1.0, 0.0))), [true, true, false, false]);
    assert_eq!([1.0, 9.0].map(|z| is_tight(polyline(&[[0.0; 3], [3.0, 0.0, 0.0], [5.0, 0.0, z]]))), [false, true]);
    let mut upright = Scene::on_lane(polyline(&[[0.0; 3], [0.0, 5.0, 0.0]]), DVec3::X);
    upright.set_off(1.0);
    assert!(upright.feet().length() < 1e-6);
}
