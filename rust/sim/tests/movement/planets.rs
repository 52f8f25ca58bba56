//! Random play where up changes from place to place. Overlaps are judged by Parry.

use std::f64::consts::TAU;

use foothold_sim::glam::Vec3;
use foothold_sim::level::{GravityArea, GravitySource};
use rapier3d::parry::math::Pose;
use rapier3d::parry::query;
use rapier3d::parry::shape::{Capsule, SharedShape};

use crate::ready_play::press_buttons;
use crate::scene::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Sphere,
    Faceted,
    Torus,
    /// It pulls toward its middle, so its edges are ridges.
    Cube,
    /// Each face pulls straight at itself, so up changes by a right angle at each edge.
    SixSidedCube,
    Drum,
}

struct Planet {
    scene: Scene,
    kind: Kind,
    size: f64,
    pose: DAffine3,
    solids: Vec<(Pose, SharedShape)>,
}

/// A closed or open surface of `point(u, v)`, with each from 0 to 1.
fn surface(cells: [u32; 2], point: impl Fn(f64, f64) -> DVec3) -> Vec<[Vec3; 3]> {
    let corner =
        |u: u32, v: u32| point(f64::from(u) / f64::from(cells[0]), f64::from(v) / f64::from(cells[1])).as_vec3();
    let cell = |u, v| {
        [[corner(u, v), corner(u + 1, v), corner(u, v + 1)], [corner(u + 1, v), corner(u + 1, v + 1), corner(u, v + 1)]]
    };
    (0..cells[0]).flat_map(|u| (0..cells[1]).flat_map(move |v| cell(u, v))).collect()
}

fn round(share: f64) -> DVec3 {
    dvec3((share * TAU).sin(), 0.0, (share * TAU).cos())
}

impl Planet {
    fn new(kind: Kind, random: &mut fastrand::Rng) -> Self {
        let turn = DQuat::from_scaled_axis(vector(random, -2.0, 2.0));
        let pose = DAffine3::from_rotation_translation(turn, vector(random, -50.0, 50.0));
        let (scene, size) = (Scene::empty().with_every_move(), between(random, 3.0, 8.0));
        let mut planet = Self { scene, kind, size, pose, solids: Vec::new() };
        planet.build(random);
        for _ in 0..random.usize(0..12) {
            let (place, half) = (planet.on_surface(random), vector(random, 0.15, 0.9));
            let turn = DQuat::from_rotation_arc(DVec3::Y, planet.up_at(place))
                * DQuat::from_scaled_axis(vector(random, -0.3, 0.3));
            let Vec3 { x, y, z } = half.as_vec3();
            planet.add(
                Shape::cuboid(half).unwrap(),
                SharedShape::cuboid(x, y, z),
                DAffine3::from_rotation_translation(turn, place),
            );
        }
        let start = planet.on_surface(random);
        let (up, feet) = (turn * planet.up_at(start), pose.transform_point3(start + planet.up_at(start) * 1.6));
        let character = planet.scene.character();
        character.set_uses_gravity_areas(!matches!(kind, Kind::Torus | Kind::Drum));
        character.set_up_direction(up).unwrap();
        character.teleport(feet).unwrap();
        character.place_along(up);
        planet.scene.tune(|it| (it.dash_speed, it.wall_slide_speed) = (8.0, 2.0));
        planet
    }

    fn add(&mut self, shape: Shape, judge: SharedShape, offset: DAffine3) {
        let pose = self.pose * offset;
        self.scene.add(shape, pose);
        self.solids.push((Pose::from_parts(pose.translation.as_vec3(), DQuat::from_affine3(&pose).as_quat()), judge));
    }

    fn add_mesh(&mut self, triangles: Vec<[Vec3; 3]>) {
        let indices = (0..triangles.len() as u32).map(|it| [it * 3, it * 3 + 1, it * 3 + 2]).collect();
        let judge = SharedShape::trimesh(triangles.as_flattened().to_vec(), indices).unwrap();
        self.add(Shape::mesh(triangles, false).unwrap(), judge, DAffine3::IDENTITY);
    }

    fn build(&mut self, random: &mut fastrand::Rng) {
        let (size, side) = (self.size, self.size as f32);
        let toward_middle = GravitySource::Point { center: DVec3::ZERO, unit_distance: 0.0 };
        let mut areas = vec![GravityArea::new(Shape::sphere(size * 20.0).unwrap(), self.pose, toward_middle)];
        match self.kind {
            Kind::Sphere => self.add(Shape::sphere(size).unwrap(), SharedShape::ball(side), DAffine3::IDENTITY),
            Kind::Faceted if random.bool() => {
                let points = Vec::from_iter((0..80).map(|_| (vector(random, -1.0, 1.0).normalize() * size).as_vec3()));
                self.add(Shape::hull(&points).unwrap(), SharedShape::convex_hull(&points).unwrap(), DAffine3::IDENTITY);
            }
            Kind::Faceted => self.add_mesh(surface([12, 7], |u, v| {
                (round(u) * (v * TAU / 2.0).sin() - DVec3::Y * (v * TAU / 2.0).cos()) * size
            })),
            Kind::Torus => self.add_mesh(surface([24, 12], |u, v| {
                round(u) * size * (2.0 + round(v).z * 0.5) + DVec3::Y * round(v).x * size * 0.5
            })),
            Kind::Cube | Kind::SixSidedCube => {
                self.add(
                    Shape::cuboid(DVec3::splat(size)).unwrap(),
                    SharedShape::cuboid(side, side, side),
                    DAffine3::IDENTITY,
                );
            }
            Kind::Drum => {
                self.add_mesh(surface([20, 2], |u, v| round(-u) * size + DVec3::Y * (v - 0.5) * 8.0));
                for end in [-4.5, 4.5] {
                    let (cap, judge) =
                        (Shape::cuboid(dvec3(9.0, 0.5, 9.0)).unwrap(), SharedShape::cuboid(9.0, 0.5, 9.0));
                    self.add(cap, judge, DAffine3::from_translation(DVec3::Y * end));
                }
            }
        }
        for out in DVec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).filter(|_| self.kind == Kind::SixSidedCube) {
            let (u, v) = (out.yzx(), out.zxy());
            let corners =
                [DVec3::ZERO, out + u + v, out + u - v, out - u + v, out - u - v].map(|it| (it * size * 9.0).as_vec3());
            let down = GravitySource::Direction(self.pose.transform_vector3(-out));
            areas
                .push(GravityArea { priority: 1, ..GravityArea::new(Shape::hull(&corners).unwrap(), self.pose, down) });
        }
        areas.into_iter().zip(0..).for_each(|(area, id)| self.scene.world.level.gravity.insert(id, area));
    }

    /// These three are in the planet's own space.
    fn up_at(&self, point: DVec3) -> DVec3 {
        match self.kind {
            Kind::Torus => point - point.with_y(0.0).normalize() * self.size * 2.0,
            Kind::Drum => -point.with_y(0.0),
            _ => point,
        }
        .normalize()
    }

    /// Above the surface, which facets lie a little off.
    fn height_at(&self, point: DVec3) -> f64 {
        match self.kind {
            Kind::Sphere | Kind::Faceted => point.length() - self.size,
            Kind::Torus => point.distance(point.with_y(0.0).normalize() * self.size * 2.0) - self.size * 0.5,
            Kind::Cube | Kind::SixSidedCube => point.abs().max_element() - self.size,
            Kind::Drum => self.size - point.xz().length(),
        }
    }

    fn on_surface(&self, random: &mut fastrand::Rng) -> DVec3 {
        let mut point = vector(random, -1.0, 1.0) * dvec3(self.size * 2.0, 3.0, self.size * 2.0);
        (0..20).for_each(|_| point -= self.up_at(point) * self.height_at(point));
        point
    }

    /// Where no area can say which way is up, the game does.
    fn step(&mut self) {
        if matches!(self.kind, Kind::Torus | Kind::Drum) {
            let up = self.pose.transform_vector3(self.up_at(self.pose.inverse().transform_point3(self.scene.feet())));
            self.scene.character().set_up_direction(up).unwrap();
        }
        self.scene.world.step(self.scene.seconds);
    }

    #[track_caller]
    fn assert_outside(&mut self, what: &str) {
        let (state, height) = (self.scene.state(), self.scene.character().current_height());
        let body = Capsule::new_y((height * 0.5 - RADIUS) as f32, 0.345);
        for (feet, rotation) in [(state.position(), state.rotation()), state.drawn()] {
            let center = feet + rotation * DVec3::Y * height * 0.5;
            let place = Pose::from_parts(center.as_vec3(), rotation.as_quat());
            for (index, (pose, solid)) in self.solids.iter().enumerate() {
                let contact = query::contact(&place, &body, pose, solid.as_ref(), 0.0).unwrap();
                // Parry's single precision sometimes sees a touch with a large solid as deep, so points have the last word.
                let is_near = |share: f32| {
                    let point = place * body.segment.a.lerp(body.segment.b, share / 64.0);
                    solid.distance_to_point(pose, point, true) < body.radius
                };
                let is_inside = contact.is_some() && (0..=64_u8).map(f32::from).any(is_near);
                assert!(!is_inside, "{what}: it is inside solid {index}, {contact:?}, {state:?}");
            }
            let above = self.height_at(self.pose.inverse().transform_point3(center));
            let facets = if self.kind == Kind::Faceted { self.size * 0.35 } else { 0.0 };
            assert!(above > -facets && above < 12.0, "{what}: its centre is {above} m over the surface");
        }
    }
}

fn play(kind: Kind) {
    let (mut travelled, mut lowest_up) = (0.0, 1.0_f64);
    for seed in seeds().step_by(3) {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut planet, mut stick) = (Planet::new(kind, &mut random), DVec2::ZERO);
        let first_up = planet.scene.state().up();
        for tick in 0..900 {
            if random.u8(0..70) == 0 {
                stick = heading(random.f64() * 360.0) * [1.0, 1.0, 1.0, 0.4, 0.0][random.usize(0..5)];
            }
            let before = planet.scene.state();
            planet.scene.input().set_steer_direction(before.frame().to_world(dvec3(stick.x, 0.0, stick.y)));
            press_buttons(&mut planet.scene, &mut random);
            let saved = planet.scene.world.save_state();
            planet.step();
            let first = planet.scene.world.save_state();
            // The second time it has kept nothing from earlier steps, and then gets that back.
            let kept = planet.scene.character().clone();
            planet.scene.world.load_state(&saved).unwrap();
            planet.scene.character().enter_level();
            planet.step();
            let (state, what) =
                (planet.scene.state(), format!("{kind:?}, seed {seed}, tick {tick}, {}", planet.scene.pose_name()));
            assert!(planet.scene.world.save_state() == first, "{what}: it does not rewind");
            *planet.scene.character() = kept;
            planet.assert_outside(&what);
            // Only a ground pound is faster than a fall from the highest jump.
            let (speed, moved) = (state.velocity().length(), state.drawn().0.distance(before.drawn().0));
            assert!(speed < 24.0 && moved < 1.0, "{what}: it is thrown {moved} m, at {speed} m/s");
            (travelled, lowest_up) = (travelled + moved, lowest_up.min(state.up().dot(first_up)));
        }
        *planet.scene.input() = StepInput::default();
        (0..420).for_each(|_| planet.step());
        let (rest, what) = (planet.scene.state(), format!("{kind:?}, seed {seed}, at rest"));
        (0..30).for_each(|_| planet.step());
        let (state, up) = (planet.scene.state(), planet.scene.character().up_direction());
        assert!(state.is_on_floor() || state.is_riding(), "{what}: it hangs in the air");
        assert!(
            state.position().distance(rest.position()) < 1e-4,
            "{what}: it creeps {}",
            state.position() - rest.position()
        );
        assert!(state.up().dot(up) > 0.999 && !state.is_swinging(), "{what}: it has not turned");
    }
    let runs = seeds().step_by(3).count();
    assert!(
        runs < 20 || travelled > runs as f64 * 35.0 && lowest_up < -0.8,
        "{kind:?}: {travelled} m, and up to {lowest_up}"
    );
}

#[test]
fn on_a_sphere() {
    play(Kind::Sphere);
}

#[test]
fn on_a_faceted_planet() {
    play(Kind::Faceted);
}

#[test]
fn on_a_torus() {
    play(Kind::Torus);
}

#[test]
fn on_a_cube() {
    play(Kind::Cube);
}

#[test]
fn on_a_cube_with_six_gravities() {
    play(Kind::SixSidedCube);
}

#[test]
fn inside_a_drum() {
    play(Kind::Drum);
}
