//! A level under construction, with one character to bake it for.

use std::sync::Arc;

use foothold_reach::{Followers, Hazard, Link, Live, Map, Options, Progress, Route, Survey};
use foothold_sim::glam::{DAffine3, DQuat, DVec3};
use foothold_sim::level::{Body, BodyId, Collider, OneWay, Shape};
use foothold_sim::path::{Path, Travel};
use foothold_sim::{CapsuleSettings, Character, CharacterId, Event, Movement, Plane, Rules, World};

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

impl Site {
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
        assert!(self.feet(id).distance(to) < 0.05, "it ended at {}, not {to}", self.feet(id));
        self.world.remove(id);
        true
    }

    #[track_caller]
    pub fn connects(&mut self, from: DVec3, to: DVec3) -> bool {
        self.travels(&self.bake(), from, to)
    }
}
