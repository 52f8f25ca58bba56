//! A level under construction, with one character to bake it for.

use std::sync::Arc;

use fastrand::Rng;
use foothold_reach::{Followers, Hazard, Link, Live, Map, Options, Progress, Route, Survey, TouchTarget};
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Body, BodyId, Collider, OneWay, Shape, Zone, ZoneId, ZoneKind};
use foothold_sim::path::{Path, Travel};
use foothold_sim::ready::KINDS;
use foothold_sim::{Action, CapsuleSettings, Character, CharacterId, Event, Move, Movement, Plane, Rules, World};

pub fn at(x: f64, y: f64, z: f64) -> DVec3 {
    DVec3::new(x, y, z)
}

#[derive(Clone)]
pub struct Site {
    pub world: World,
    pub followers: Followers,
    pub character: Character,
    pub seconds: f64,
    pub hazards: Vec<Hazard>,
    pub links: Vec<Link>,
    bodies: u64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Ending {
    Finished,
    Failed,
    Fell,
    TimedOut,
}

/// Set `FOOTHOLD_SEEDS` for more.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("FOOTHOLD_SEEDS").map_or(4, |count| count.parse().unwrap())
}

/// Runs `test` on a [yard](Site::yard) for each seed, on each plane in turn.
pub fn each_yard(test: impl Fn(Site, &mut Rng)) {
    for seed in seeds() {
        let plane = [Plane::Side, Plane::Free][seed as usize % 2];
        println!("seed {seed}, {plane:?}");
        test(Site::yard(plane), &mut Rng::with_seed(seed));
    }
}

impl Site {
    /// A floor 12 m by 8 m round the origin.
    pub fn yard(plane: Plane) -> Self {
        let mut site = Self::new(plane, Movement::default());
        site.block(DVec3::ZERO, at(12.0, 1.0, 8.0));
        site
    }

    pub fn plane(&self) -> Plane {
        self.character.capsule().plane
    }

    pub fn add_move<M: Move + Default>(&mut self) {
        self.character.moves.add("move", M::default()).unwrap();
    }

    pub fn add_every_move(&mut self) {
        for kind in &KINDS {
            let slot = self.character.moves.add_hosted(kind.name).unwrap();
            (kind.install)(slot, Action::named(kind.action), &[]);
            slot.set_pose(kind.pose).unwrap();
        }
    }

    pub fn zone(&mut self, kind: ZoneKind, pose: DAffine3, size: DVec3, change: impl FnOnce(&mut Zone)) {
        let mut zone = Zone { kind, ..Zone::new(Shape::cuboid(size * 0.5).unwrap(), pose) };
        change(&mut zone);
        let zones = &mut self.world.level.zones;
        zones.insert(ZoneId(zones.iter().count() as u64), zone);
    }

    /// A pool that hangs from the middle of its surface.
    pub fn water(&mut self, top: DVec3, size: DVec3) {
        self.zone(ZoneKind::Water, DAffine3::from_translation(top - DVec3::Y * size.y * 0.5), size, |_| {});
    }

    pub fn spring(&mut self, floor: DVec3, height: f64) {
        self.zone(
            ZoneKind::Spring { height },
            DAffine3::from_translation(floor + DVec3::Y * 0.1),
            at(1.0, 0.2, 1.0),
            |_| {},
        );
    }

    /// Whether a character from the origin can touch a coin at `center`.
    pub fn touches(&mut self, center: DVec3) -> bool {
        let shapes = vec![(Shape::sphere(0.25).unwrap(), DAffine3::from_translation(center))];
        let (map, coin) = (self.bake(), TouchTarget { shapes, carrier: None });
        self.ask(|live, character| map.touches(live, character, DVec3::ZERO, &[coin])).unwrap()[0]
    }

    pub fn new(plane: Plane, movement: Movement) -> Self {
        let (mut world, mut character) = (World::default(), Character::default());
        world.set_rules(Rules { kill_below_height: Some(-20.0), ..Rules::default() }).unwrap();
        character.set_capsule(CapsuleSettings { plane, ..CapsuleSettings::default() }).unwrap();
        character.set_movement(movement).unwrap();
        Self {
            followers: Followers::default(),
            world,
            character,
            seconds: 1.0 / 60.0,
            hazards: Vec::new(),
            links: Vec::new(),
            bodies: 0,
        }
    }

    pub fn add(&mut self, collider: impl Into<Collider>, pose: DAffine3) -> BodyId {
        self.bodies += 1;
        self.world.level.insert(BodyId(self.bodies), Body::new(collider, pose));
        BodyId(self.bodies)
    }

    /// A box that hangs from the middle of its top.
    pub fn slab(&mut self, top: DVec3, size: DVec3, turn: DQuat, one_way: bool) -> BodyId {
        let offset = DAffine3::from_translation(DVec3::NEG_Y * size.y * 0.5);
        let (shape, one_way) = (Shape::cuboid(size * 0.5).unwrap(), one_way.then(OneWay::default));
        self.add(Collider { shape, offset, one_way }, DAffine3::from_rotation_translation(turn, top))
    }

    pub fn block(&mut self, top: DVec3, size: DVec3) -> BodyId {
        self.slab(top, size, DQuat::IDENTITY, false)
    }

    pub fn drive(&mut self, body: BodyId, offsets: &[DVec3], travel: Travel) {
        let path = Path::new(self.world.level.body(body).unwrap().pose, offsets, travel).unwrap();
        self.world.add_platform(body, path);
    }

    pub fn survey(&self) -> Survey {
        Survey::new(&self.world, &self.character, self.seconds, Options::default(), self.hazards.clone())
            .with_links(self.links.clone())
    }

    pub fn bake(&self) -> Arc<Map> {
        Arc::new(self.survey().bake(1, &Progress::default()).unwrap())
    }

    pub fn ask<Answer>(&mut self, question: impl FnOnce(&mut Live, &Character) -> Answer) -> Answer {
        question(&mut Live { world: &mut self.world, seconds: self.seconds, refresh: &mut |_, _| {} }, &self.character)
    }

    pub fn route(&mut self, map: &Arc<Map>, from: DVec3, to: DVec3) -> Option<Route> {
        self.ask(|live, character| map.route(live, character, from, to))
    }

    pub fn spawn(&mut self, feet: DVec3) -> CharacterId {
        let mut character = self.character.clone();
        character.teleport(feet).and(character.set_respawn_position(feet)).unwrap();
        self.world.add(character)
    }

    pub fn feet(&self, id: CharacterId) -> DVec3 {
        self.world.character(id).unwrap().state().position()
    }

    pub fn steer(&mut self) {
        self.followers.steer(&mut Live { world: &mut self.world, seconds: self.seconds, refresh: &mut |_, _| {} });
    }

    pub fn follow_route(&mut self, id: CharacterId, route: &Route) {
        self.followers.follow_route(&mut self.world, id, route);
    }

    pub fn is_following_route(&self, id: CharacterId) -> bool {
        self.world.character(id).unwrap().controller().is_some()
    }

    pub fn step(&mut self) {
        self.steer();
        self.world.step(self.seconds);
    }

    /// Steps until the character's route ends, for at most `seconds`.
    pub fn run(&mut self, id: CharacterId, seconds: f64) -> Ending {
        for _ in 0..(seconds / self.seconds) as u32 {
            self.step();
            for event in self.world.character(id).unwrap().events() {
                match event {
                    Event::RouteFinished => return Ending::Finished,
                    Event::RouteFailed => return Ending::Failed,
                    Event::FellOut | Event::Crushed => return Ending::Fell,
                    _ => {}
                }
            }
        }
        Ending::TimedOut
    }

    /// Whether there is a route. If there is, a character must get to its end.
    #[track_caller]
    pub fn travels(&mut self, map: &Arc<Map>, from: DVec3, to: DVec3) -> bool {
        let Some(route) = self.route(map, from, to) else { return false };
        let id = self.spawn(from);
        self.follow_route(id, &route);
        assert_eq!(self.run(id, 120.0), Ending::Finished, "from {from} to {to}, at {}", self.feet(id));
        let drift = self.world.character(id).unwrap().flow().length() * self.seconds * 2.0;
        assert!(self.feet(id).distance(to) < 0.05 + drift, "it ended at {}, not {to}", self.feet(id));
        self.world.remove(id);
        true
    }

    #[track_caller]
    pub fn connects(&mut self, from: DVec3, to: DVec3) -> bool {
        self.travels(&self.bake(), from, to)
    }
}
