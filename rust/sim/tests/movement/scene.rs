//! A world with one character, and short ways to build a level round it.

pub use foothold_sim::glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles, dvec2, dvec3};
pub use foothold_sim::level::{Body, BodyId, BodyKind, Collider, OneWay, Shape};
pub use foothold_sim::{
    CapsuleSettings, Character, CharacterId, CharacterState, Event, Movement, Plane, Rules, StepInput, World,
};

pub const RADIUS: f64 = 0.35;
/// One tick of the default run.
pub const STRIDE: f64 = 5.0 / 60.0;

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: impl std::fmt::Display) {
    assert!((actual - expected).abs() <= tolerance, "{what}: {actual} is not within {tolerance} of {expected}");
}

pub fn heading(degrees: f64) -> DVec2 {
    DVec2::from_angle(degrees.to_radians())
}

pub fn between(random: &mut fastrand::Rng, low: f64, high: f64) -> f64 {
    low + random.f64() * (high - low)
}

pub fn vector(random: &mut fastrand::Rng, low: f64, high: f64) -> DVec3 {
    DVec3::from_array([0; 3].map(|_| between(random, low, high)))
}

/// More seeds than the default: `FOOTHOLD_SEEDS=5000 cargo test`, or `FOOTHOLD_SEEDS=17..18` for one.
pub fn seeds() -> std::ops::Range<u64> {
    let Ok(seeds) = std::env::var("FOOTHOLD_SEEDS") else { return 0..60 };
    let (first, end) = seeds.split_once("..").unwrap_or(("0", &seeds));
    first.parse().unwrap()..end.parse().unwrap()
}

pub struct Scene {
    pub world: World,
    pub hero: CharacterId,
    pub seconds: f64,
    /// All that has happened to the hero.
    pub events: Vec<Event>,
    pub bodies: u64,
}

impl Scene {
    pub fn empty() -> Self {
        let mut world = World::default();
        let hero = world.add(Character::default());
        Self { world, hero, seconds: 1.0 / 60.0, events: Vec::new(), bodies: 0 }
    }

    /// A wide floor at height zero, with the hero standing at the origin.
    pub fn flat() -> Self {
        let mut scene = Self::empty();
        scene.block(dvec3(-200.0, -1.0, -200.0), dvec3(200.0, 0.0, 200.0));
        scene.run(1);
        scene
    }

    pub fn add(&mut self, collider: impl Into<Collider>, pose: DAffine3) -> BodyId {
        self.bodies += 1;
        self.world.level.insert(BodyId(self.bodies), Body::new(collider, pose));
        BodyId(self.bodies)
    }

    pub fn block(&mut self, min: DVec3, max: DVec3) -> BodyId {
        self.add(Shape::cuboid((max - min) * 0.5).unwrap(), DAffine3::from_translation((min + max) * 0.5))
    }

    pub fn one_way(&mut self, min: DVec3, max: DVec3) -> BodyId {
        let collider =
            Collider { one_way: Some(OneWay::default()), ..Shape::cuboid((max - min) * 0.5).unwrap().into() };
        self.add(collider, DAffine3::from_translation((min + max) * 0.5))
    }

    /// A slab whose top passes through `foot` and rises toward +X.
    pub fn ramp(&mut self, degrees: f64, foot: DVec3) -> BodyId {
        let tilt = DQuat::from_rotation_z(degrees.to_radians());
        let pose = DAffine3::from_rotation_translation(tilt, foot - tilt * DVec3::Y * 0.5);
        self.add(Shape::cuboid(dvec3(40.0, 0.5, 40.0)).unwrap(), pose)
    }

    /// An outline in x and y, drawn toward +X with the open air above it, stretched along z as small triangles.
    pub fn profile(&mut self, outline: &[[f64; 2]]) -> BodyId {
        let mut triangles = Vec::new();
        for (pair, row) in outline.windows(2).flat_map(|pair| (-40..40).map(move |row| (pair, f64::from(row)))) {
            let corner = |end: usize, z: f64| dvec3(pair[end][0], pair[end][1], z * 0.5).as_vec3();
            triangles.push([corner(0, row), corner(0, row + 1.0), corner(1, row)]);
            triangles.push([corner(1, row), corner(0, row + 1.0), corner(1, row + 1.0)]);
        }
        self.add(Shape::mesh(triangles, false).unwrap(), DAffine3::IDENTITY)
    }

    pub fn shift(&mut self, body: BodyId, by: DVec3) {
        self.world.level.move_to(body, DAffine3::from_translation(by) * self.pose(body));
    }

    pub fn pose(&self, body: BodyId) -> DAffine3 {
        self.world.level.body(body).unwrap().pose
    }

    pub fn character(&mut self) -> &mut Character {
        self.world.character_mut(self.hero).unwrap()
    }

    pub fn input(&mut self) -> &mut StepInput {
        &mut self.character().input
    }

    pub fn state(&self) -> CharacterState {
        *self.world.character(self.hero).unwrap().state()
    }

    pub fn feet(&self) -> DVec3 {
        self.state().position()
    }

    pub fn tune(&mut self, change: impl FnOnce(&mut Movement)) {
        let mut movement = *self.character().movement();
        change(&mut movement);
        self.character().set_movement(movement).unwrap();
    }

    pub fn capsule(&mut self, change: impl FnOnce(&mut CapsuleSettings)) {
        let mut capsule = *self.character().capsule();
        change(&mut capsule);
        self.character().set_capsule(capsule).unwrap();
    }

    pub fn steer(&mut self, steer: DVec2) {
        self.input().set_steering(steer);
    }

    /// Puts the hero at `feet` and lets it come to rest.
    pub fn settle(&mut self, feet: DVec3) {
        self.character().teleport(feet).unwrap();
        self.run((1.0 / self.seconds) as usize);
        self.events.clear();
    }

    pub fn run(&mut self, ticks: usize) -> Trace {
        self.run_with(ticks, |_, _| {})
    }

    /// Calls `before` at the start of each tick.
    pub fn run_with(&mut self, ticks: usize, mut before: impl FnMut(&mut Self, usize)) -> Trace {
        let mut states = vec![self.state()];
        for tick in 0..ticks {
            before(self, tick);
            self.world.step(self.seconds);
            self.events.extend(self.world.character(self.hero).unwrap().events());
            states.push(self.state());
        }
        Trace(states)
    }

    /// Presses and holds jump, then runs.
    pub fn jump(&mut self, ticks: usize) -> Trace {
        (self.input().jump, self.input().jump_held) = (true, true);
        self.run(ticks)
    }

    pub fn count(&self, matches: impl Fn(&Event) -> bool) -> usize {
        self.events.iter().filter(|event| matches(event)).count()
    }

    pub fn crushes(&self) -> usize {
        self.count(|event| *event == Event::Crushed)
    }

    /// A box of another kind than [`block`](Self::block) makes.
    pub fn body(&mut self, kind: BodyKind, min: DVec3, max: DVec3) -> BodyId {
        let id = self.block(min, max);
        self.world.level.insert(id, Body { kind, ..self.world.level.body(id).unwrap().clone() });
        id
    }

    pub fn spawn(&mut self, feet: DVec3) -> CharacterId {
        self.world.add(Character::at(feet).unwrap())
    }

    pub fn feet_of(&self, id: CharacterId) -> DVec3 {
        self.world.character(id).unwrap().state().position()
    }

    pub fn jumps(&self) -> usize {
        self.count(|event| matches!(event, Event::Jumped { .. }))
    }
}

/// The hero before the first tick and after each.
pub struct Trace(pub Vec<CharacterState>);

impl Trace {
    pub fn places(&self) -> impl Iterator<Item = DVec3> {
        self.0.iter().map(CharacterState::position)
    }

    pub fn moved(&self) -> DVec3 {
        self.0[self.0.len() - 1].position() - self.0[0].position()
    }

    pub fn top(&self) -> f64 {
        self.places().map(|feet| feet.y).fold(f64::MIN, f64::max)
    }

    pub fn bottom(&self) -> f64 {
        self.places().map(|feet| feet.y).fold(f64::MAX, f64::min)
    }

    pub fn rise(&self) -> f64 {
        self.top() - self.0[0].position().y
    }

    pub fn wander(&self) -> f64 {
        self.places().map(|feet| feet.distance(self.0[0].position())).fold(0.0, f64::max)
    }

    pub fn airborne(&self) -> usize {
        self.0[1..].iter().filter(|state| !state.is_on_floor()).count()
    }

    /// Each tick covers `stride`, on the floor.
    #[track_caller]
    pub fn assert_steady(&self, stride: f64, what: impl std::fmt::Display) {
        for (tick, pair) in self.0.windows(2).enumerate() {
            let (from, to) = (pair[0].position(), pair[1].position());
            assert_near(from.xz().distance(to.xz()), stride, 1e-4, format_args!("{what}, tick {tick} from {from}"));
            assert!(pair[1].is_on_floor(), "{what}: in the air on tick {tick}, at {to}");
        }
    }
}
