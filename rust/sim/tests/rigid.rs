//! The rules of mass and strength, with an engine that only reports velocities.

use foothold_sim::glam::{DAffine3, DQuat, DVec2, DVec3, dvec3};
use foothold_sim::level::{Body, BodyId, BodyKind, Shape};
use foothold_sim::rigid::{Effort, Proxy, RigidBodies};
use foothold_sim::{Character, CharacterId, World};

const TICK: f64 = 1.0 / 60.0;
const CRATE: BodyId = BodyId(2);
const STEPPED: Effort = Effort { has_stepped: true, impact_speed: None };

/// Every body has this velocity and this mask.
struct Engine(DVec3, u32);

const STILL: Engine = Engine(DVec3::ZERO, 1);

impl RigidBodies for Engine {
    fn feels(&self, _: BodyId, layers: u32) -> bool {
        self.1 & layers != 0
    }

    fn velocity_at(&self, _: BodyId, _: DVec3) -> DVec3 {
        self.0
    }
}

struct Yard {
    world: World,
    hero: CharacterId,
}

impl Yard {
    /// A floor 3 m wide, and a character that has come to rest at `feet` among `boxes`: centres, sizes and masses.
    fn new(feet: DVec3, boxes: &[(DVec3, DVec3, f64)]) -> Self {
        let mut world = World::default();
        let cuboid =
            |center, size: DVec3| Body::new(Shape::cuboid(size * 0.5).unwrap(), DAffine3::from_translation(center));
        world.level.insert(BodyId(1), cuboid(DVec3::NEG_Y * 0.5, dvec3(12.0, 1.0, 3.0)));
        for (id, &(center, size, mass)) in (CRATE.0..).zip(boxes) {
            world.level.insert(BodyId(id), Body { kind: BodyKind::Rigid { mass }, ..cuboid(center, size) });
        }
        let hero = world.add(Character::at(feet).unwrap());
        world.step(TICK);
        Self { world, hero }
    }

    /// A crate that touches its -X side.
    fn beside(mass: f64) -> Self {
        Self::new(DVec3::ZERO, &[(dvec3(-0.85, 0.5, 0.0), DVec3::ONE, mass)])
    }

    fn hero(&self) -> &Character {
        self.world.character(self.hero).unwrap()
    }

    fn run(&mut self, steer: DVec2) {
        self.world.character_mut(self.hero).unwrap().input.set_steering(steer);
        (0..30).for_each(|_| self.world.step(TICK));
    }

    fn plan(&self, engine: &Engine, effort: Effort) -> Proxy {
        let mut proxy = Proxy::default();
        proxy.plan(self.hero(), &self.world.level, engine, effort, None, TICK);
        proxy
    }
}

fn any_mass(random: &mut fastrand::Rng) -> f64 {
    libm::pow(10.0, random.f64() * 6.0 - 2.0)
}

#[test]
fn it_pushes_with_its_strength_and_never_with_its_momentum() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..200 {
        let (mass, speed) = (any_mass(&mut random), random.f64() * 4.0);
        let mut yard = Yard::beside(mass);
        yard.run(DVec2::NEG_X);
        let proxy = yard.plan(&Engine(DVec3::NEG_X * speed, 1), STEPPED);
        let wanted = DVec3::NEG_X * ((5.0 - speed) * mass).min(600.0 * TICK);
        assert!(proxy.pushes.len() == 1 && proxy.pushes[0].impulse.abs_diff_eq(wanted, 1e-9), "{proxy:?}");
        let lean = (10.0 - wanted.length()) / 70.0;
        assert!(proxy.velocity.abs_diff_eq(DVec3::NEG_X * (speed + lean), 1e-9), "{proxy:?}");
    }
}

#[test]
fn two_bodies_share_its_strength_and_the_lighter_is_served_first() {
    let beside = |z: f64, mass| (dvec3(-0.85, 0.5, z), DVec3::ONE, mass);
    let mut yard = Yard::new(DVec3::ZERO, &[beside(0.5, 100.0), beside(-0.5, 0.5)]);
    yard.run(DVec2::NEG_X);
    let pushes = yard.plan(&STILL, STEPPED).pushes;
    assert_eq!(pushes.iter().map(|push| (push.body.0, push.impulse.x)).collect::<Vec<_>>(), [(3, -2.5), (2, -7.5)]);
}

#[test]
fn it_pushes_nothing_that_masks_it_out_or_without_a_step() {
    let mut yard = Yard::beside(5.0);
    yard.run(DVec2::NEG_X);
    assert_eq!(yard.plan(&Engine(DVec3::ZERO, 2), STEPPED).pushes, []);
    assert_eq!(yard.plan(&STILL, Effort::default()).pushes, []);
}

#[test]
fn a_blow_is_what_the_solver_found_and_no_more_than_the_body_could_give() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..200 {
        let (mass, speed) = (any_mass(&mut random), random.f64() * 30.0);
        let (yard, shared) = (Yard::beside(mass), speed * mass / (mass + 70.0));
        let knock = |proxy_after: f64| {
            let mut proxy = yard.plan(&Engine(DVec3::X * speed, 1), STEPPED);
            proxy.knock(yard.hero(), &STILL, DVec3::X * proxy_after, DVec3::ZERO, TICK)
        };
        assert!(knock(shared).abs_diff_eq(DVec3::X * if shared < 0.2 { 0.0 } else { shared }, 1e-9), "{mass} kg");
        // As if the proxy had been thrown by something else.
        assert!(knock(100.0).x <= shared * 2.0 + 1e-9, "{mass} kg");
    }
}

#[test]
fn it_bears_on_its_floor_without_dragging_it_and_lands_with_its_speed() {
    let mut yard = Yard::new(dvec3(-2.0, 1.0, 0.0), &[(DVec3::Y * 0.5, dvec3(6.0, 1.0, 2.0), 100.0)]);
    yard.run(DVec2::X);
    let rising = Engine(dvec3(0.0, 1.0, 0.5), 1);
    let proxy = yard.plan(&rising, STEPPED);
    assert_eq!((proxy.is_load(), proxy.mass, proxy.velocity, proxy.pushes.len()), (true, 70.0, rising.0, 0));
    assert_eq!(yard.plan(&rising, Effort { impact_speed: Some(8.0), ..STEPPED }).velocity.y, -8.0);
}

#[test]
fn its_proxy_touches_an_edge_that_holds_its_feet() {
    let yard = Yard::new(dvec3(0.8, 1.0, 0.0), &[(DVec3::Y * 0.5, DVec3::ONE, 100.0)]);
    let feet = yard.plan(&STILL, STEPPED).feet;
    assert!((feet.x - 0.5).abs() < 1e-6 && (0.99..1.0).contains(&feet.y), "{feet}");
}

#[test]
fn litter_slips_from_under_it_and_a_heavy_or_wide_body_carries_it() {
    for (size, mass, carries) in [(0.4, 1.0, false), (0.4, 100.0, true), (3.0, 1.0, true)] {
        let mut yard = Yard::new(DVec3::Y * 0.4, &[(DVec3::Y * 0.2, dvec3(size, 0.4, size), mass)]);
        for tick in 1..=3 {
            let (turn, at) = (DQuat::from_rotation_y(f64::from(tick) * 0.1), dvec3(f64::from(tick) * 0.1, 0.2, 0.0));
            yard.world.level.move_to(CRATE, DAffine3::from_rotation_translation(turn, at));
            yard.world.step(TICK);
        }
        let state = yard.hero().state();
        assert!((state.position().x - if carries { 0.3 } else { 0.0 }).abs() < 0.02, "{size} m, {mass} kg: {state:?}");
        assert_eq!((state.floor_velocity().x > 1.0, state.facing() != 0.0), (carries, carries));
    }
}
