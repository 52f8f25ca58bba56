//! A copy of one part of a level, where a character tries things with the real step.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec3};

use super::course::lane_of;
use super::layout::{Layout, Place, PlaceMotion, displacement};
use super::link_driver::{LinkDriver, Status};
use super::search::gaits;
use super::{abilities, upright};
use foothold_sim::level::{Body, BodyId, Level, Shape, ZoneId, Zones};
use foothold_sim::path::Path;
use foothold_sim::{Aabb, Character, CharacterState, Event, Frame, MoveSet, Rules, StepInput, Surroundings, World};

/// How far, in metres, a leap may stray from the box round its ends.
pub(super) const STRAY: f64 = 3.0;
/// Bounds the work of one trial.
const MAX_STEPS: u32 = 100_000;
/// A character that is put down has this many seconds to come to rest.
const SETTLING_SECONDS: f64 = 0.3;
/// How far a character that waits may be moved, in metres: aside, and up or down on a platform.
const HELD_WITHIN: (f64, f64) = (0.15, 0.7);

/// A world as it is now.
pub struct Live<'a> {
    pub world: &'a mut World,
    /// The length of a step.
    pub seconds: f64,
    /// Makes one region of the level current, where a level is loaded only as it is needed.
    pub refresh: &'a mut dyn FnMut(&mut Level, &Aabb),
}

impl Live<'_> {
    pub(super) fn sandbox(&mut self, layout: &Layout, character: Character, region: Aabb) -> Sandbox {
        (self.refresh)(&mut self.world.level, &layout.frame.bounds_to_world(&Sandbox::extent(&character, &region)));
        Sandbox::new(self.world, layout, character, region, self.seconds)
    }
}

/// Where the feet may go in a leap between the points of `ends`.
pub(super) fn leap_region(character: &Character, ends: Aabb) -> Aabb {
    let movement = character.movement();
    let rise = (movement.jump_height * (f64::from(movement.air_jumps) + 1.0)).min(super::range::HIGHEST);
    ends.grown(STRAY).swept(DVec3::Y * rise)
}

struct Ride {
    platform: u32,
    body: BodyId,
    path: Path,
    period: f64,
    /// The feet must be in this for it to matter where the platform is.
    within: Aabb,
    /// How long it had travelled when the sandbox was made, and has in the trial under way.
    clock: f64,
    time: f64,
    pose: DAffine3,
    /// The time that `pose` is for.
    posed: f64,
    /// The zones that ride on it, each with its pose in the platform's space.
    zones: Vec<(ZoneId, DAffine3)>,
}

impl Ride {
    fn move_zones(&self, zones: &mut Zones) {
        self.zones.iter().for_each(|&(id, offset)| zones.move_to(id, self.pose * offset));
    }
}

/// One step of a trial, before it is taken.
pub(super) struct Moment<'a> {
    pub character: &'a Character,
    pub driver: &'a LinkDriver,
    pub target: PlaceMotion<'a>,
}

pub(super) struct Sandbox {
    pub level: Level,
    pub character: Character,
    pub seconds: f64,
    /// The character's moves, in the states that each trial starts with.
    moves: MoveSet,
    /// The state that it is put down in, so that no trial depends on the one before.
    resting: CharacterState,
    rides: Vec<Ride>,
    /// Whether a trial has come near a platform, or has touched a wall, since these were last cleared.
    pub met_platform: bool,
    pub met_wall: bool,
    hazards: Vec<(Aabb, Shape, DAffine3)>,
    /// Feet that leave this have failed, since the level beyond it is missing.
    pub region: Aabb,
    rules: Rules,
    frame: Frame,
}

impl Sandbox {
    /// All that a character can touch with its feet in `region`.
    pub fn extent(character: &Character, region: &Aabb) -> Aabb {
        let capsule = character.capsule();
        region.grown(capsule.radius + capsule.step_height * 2.0 + 0.5).swept(DVec3::Y * capsule.height)
    }

    /// `character` and `region` are in the frame of `layout`, as all that it holds will be.
    pub fn new(world: &World, layout: &Layout, mut character: Character, region: Aabb, seconds: f64) -> Self {
        let (extent, frame) = (Self::extent(&character, &region), layout.frame);
        let mut rides: Vec<Ride> = Vec::new();
        for (index, platform) in layout.platforms.iter().enumerate().filter(|(_, platform)| platform.crosses(&extent)) {
            rides.extend(platform.platforms(world).map(|(body, path, clock)| {
                let within =
                    Self::extent(&character, &platform.bounds).swept(DVec3::NEG_Y * character.capsule().height);
                let (platform, period, pose) =
                    (index as u32, platform.period, frame.pose_to_local(&path.pose_at(clock)));
                Ride {
                    platform,
                    body,
                    path: path.clone(),
                    period,
                    within,
                    clock,
                    time: clock,
                    pose,
                    posed: clock,
                    zones: Vec::new(),
                }
            }));
        }
        let meets =
            |id, body: &Body| body.layers & character.capsule().mask != 0 && !character.exceptions().contains(&id);
        let keeps = |id, body: &Body| meets(id, body) && rides.iter().all(|ride| ride.body != id);
        let mut level = world.level.excerpt(&frame.bounds_to_world(&extent), keeps);
        if !frame.is_identity() {
            level = upright::level(&frame, &level).excerpt(&extent, |_, _| true);
        }
        let lane_carrier = character.state().lane().and_then(|lane| level.lanes.get(&lane)?.carrier);
        for ride in &mut rides {
            if lane_carrier.is_some_and(|(body, _)| body == ride.body) {
                ride.within = Aabb::EVERYWHERE;
            }
            let around = frame.bounds_to_world(&layout.platforms[ride.platform as usize].bounds.grown(STRAY));
            world.level.zones.near(&around, |id, zone| {
                if zone.carrier == Some(ride.body) {
                    level.zones.insert(id, upright::zone(&frame, zone));
                    ride.within = Aabb::EVERYWHERE;
                    ride.zones.push((id, ride.pose.inverse() * frame.pose_to_local(&zone.pose)));
                }
            });
            if let Some(body) = world.level.body(ride.body).filter(|body| meets(ride.body, body)) {
                level.insert(ride.body, Body { pose: ride.pose, ..upright::body(&frame, body) });
            }
        }
        let hazards = (layout.hazards.iter().filter(|hazard| hazard.bounds().intersects(&extent)))
            .filter_map(|hazard| Some((hazard.bounds(), Shape::cuboid(hazard.half).ok()?, hazard.pose)))
            .collect();
        character.enter_level();
        character.end_move();
        let moves = abilities::ready_moves(&character);
        character.moves = moves.clone();
        character.set_controller(None);
        let (resting, rules) = (abilities::resting_state(&character), *world.rules());
        Self {
            level,
            character,
            moves,
            resting,
            seconds,
            rides,
            met_platform: false,
            met_wall: false,
            hazards,
            region,
            rules,
            frame,
        }
    }

    /// Whether nothing but solids can act on a character in `region`.
    pub fn is_plain(&self, region: &Aabb) -> bool {
        let mut has_zone = false;
        self.level.zones.near(region, |_, _| has_zone = true);
        !has_zone
            && self.rules.kill_below_height.is_none_or(|height| self.frame.bounds_to_world(region).min.y >= height)
            && !self.hazards.iter().any(|hazard| hazard.0.intersects(region))
    }

    /// The longest period of the platforms here; zero if there are none.
    pub fn period(&self) -> f64 {
        self.rides.iter().fold(0.0, |longest, ride| ride.period.max(longest))
    }

    /// Delays to try something at: none if nothing here moves, else `count` spread over the period.
    pub fn delays(&self, count: u32) -> impl Iterator<Item = f64> + use<> {
        let (period, count) = (self.period(), if self.rides.is_empty() { 1 } else { count });
        (0..count).map(move |index| period * f64::from(index) / f64::from(count))
    }

    fn ride(&self, platform: Option<u32>) -> Option<&Ride> {
        platform.and_then(|platform| self.rides.iter().find(|ride| ride.platform == platform))
    }

    /// Where `place` is, `delay` seconds after the sandbox was made.
    pub fn position(&self, place: Place, delay: f64) -> DVec3 {
        let carried =
            |ride: &Ride| displacement(&self.frame, &ride.path, ride.clock + delay).transform_point3(place.at);
        self.ride(place.platform).map_or(place.at, carried)
    }

    fn seek(&mut self, delay: f64) {
        for ride in &mut self.rides {
            ride.time = ride.clock + delay;
            (ride.pose, ride.posed) = (self.frame.pose_to_local(&ride.path.pose_at(ride.time)), ride.time);
            self.level.place(ride.body, ride.pose);
            ride.move_zones(&mut self.level.zones);
        }
        self.level.zones.finish_step();
    }

    /// Makes the character's moves and zones forget the last trial, once it is where the next one starts.
    fn begin_trial(&mut self) {
        if !self.moves.slots().is_empty() {
            self.character.moves.clone_from(&self.moves);
        }
        self.character.enter_zones(&self.level.zones);
    }

    /// Returns whether the character has come to no harm.
    #[inline]
    fn step(&mut self, input: StepInput) -> bool {
        self.character.input = input;
        self.character.step(Surroundings { level: &self.level, gravity: self.rules.gravity, seconds: self.seconds });
        let (character, feet) = (&self.character, self.character.state().position());
        self.met_wall |= character.state().wall_normal().is_some();
        self.met_platform |= self.rides.iter().any(|ride| ride.within.contains_point(feet));
        let hurts = |(bounds, shape, pose): &(Aabb, Shape, DAffine3)| {
            bounds.intersects(&character.bounds()) && character.overlaps(shape, pose)
        };
        self.region.contains_point(feet)
            && self.rules.kill_below_height.is_none_or(|height| self.frame.to_world(feet).y >= height)
            && !character.events().contains(&Event::Crushed)
            && !self.hazards.iter().any(hurts)
    }

    /// Gives `look` the moment that the next step starts from, and returns that step's input.
    #[inline]
    fn steer<T>(&self, driver: &mut LinkDriver, look: impl FnOnce(&Moment) -> T) -> (T, StepInput, Status) {
        let ride = self.ride(driver.target.platform).map(|ride| (&ride.path, ride.time));
        let lane = lane_of(&self.level, &self.character, &Frame::IDENTITY);
        let target = PlaceMotion { lane: lane.as_ref(), ..driver.target.motion(&self.frame, ride, self.seconds) };
        let (input, status) = driver.steer(&self.character, &target, self.rules.gravity, self.seconds);
        (look(&Moment { character: &self.character, driver, target }), input, status)
    }

    #[inline]
    fn step_with_platforms(&mut self, input: StepInput) -> bool {
        let (state, seconds) = (self.character.state(), self.seconds);
        for ride in &mut self.rides {
            let (before, time) = (ride.time, ride.time + seconds);
            ride.time = time;
            if ride.within.grown(state.velocity().length() * seconds).contains_point(state.position()) {
                let pose_at = |time: f64| self.frame.pose_to_local(&ride.path.pose_at(time));
                let from = if ride.posed == before { ride.pose } else { pose_at(before) };
                (ride.pose, ride.posed) = (pose_at(time), time);
                self.level.drive(ride.body, from, ride.pose);
                ride.move_zones(&mut self.level.zones);
            }
        }
        let is_unharmed = self.step(input);
        self.level.zones.finish_step();
        is_unharmed
    }

    /// The character at rest on the floor or afloat, at or just under `feet`, with the platforms stopped at `delay`.
    pub fn put_down(&mut self, feet: DVec3, delay: f64) -> Option<CharacterState> {
        self.seek(delay);
        self.character.restore(&self.resting);
        self.character.teleport(feet).ok()?;
        self.begin_trial();
        // It starts low, and then stands up as far as there is room.
        if let Some(height) = abilities::crouch_height(&self.character) {
            self.character.limits_mut().height = Some(height);
            let is_unharmed = self.step(StepInput::default());
            self.character.limits_mut().height = None;
            is_unharmed.then_some(())?;
        }
        for _ in 0..=(SETTLING_SECONDS / self.seconds) as u32 {
            self.step(StepInput::default()).then_some(())?;
            (!self.character.state().is_launched()).then_some(())?;
            if abilities::is_supported(&self.character) {
                return Some(*self.character.state());
            }
        }
        None
    }

    pub fn stand(&mut self, place: Place, delay: f64) -> Option<CharacterState> {
        self.put_down(self.position(place, delay), delay)
    }

    /// Returns how many seconds it took to arrive. `watch` sees each step, and may end the trial either way.
    pub fn watch(
        &mut self,
        start: &CharacterState,
        mut driver: LinkDriver,
        delay: f64,
        mut watch: impl FnMut(&Moment) -> ControlFlow<bool>,
    ) -> Option<f64> {
        self.seek(delay);
        self.character.restore(start);
        self.begin_trial();
        for steps in 0..MAX_STEPS {
            let (ended, input, status) = self.steer(&mut driver, |moment| watch(moment).break_value());
            if let Some(well) = ended.or((status != Status::Going).then_some(status == Status::Arrived)) {
                return well.then_some(f64::from(steps) * self.seconds);
            }
            self.step_with_platforms(input).then_some(())?;
        }
        None
    }

    pub fn arrives(&mut self, start: &CharacterState, driver: LinkDriver, delay: f64) -> bool {
        self.watch(start, driver, delay, |_| ControlFlow::Continue(())).is_some()
    }

    /// Whether it can walk, crawl or swim to `target`.
    pub fn walks(&mut self, start: &CharacterState, target: Place, delay: f64) -> bool {
        gaits(&self.character).iter().any(|&gait| self.arrives(start, LinkDriver::new(target, gait), delay))
    }

    /// Whether the character can wait at `place` for a whole period, neither scraped off, pushed nor crushed.
    pub fn is_safe(&mut self, place: Place) -> bool {
        let mut driver = LinkDriver::walk(place);
        let max_rise = if place.platform.is_some() { HELD_WITHIN.1 } else { HELD_WITHIN.0 };
        self.stand(place, 0.0).is_some()
            && (0..=(self.period() / self.seconds) as u32).all(|_| {
                let (is_held, input, _) = self.steer(&mut driver, |Moment { character, driver, target }| {
                    driver.offset(character.state(), target).length() <= HELD_WITHIN.0
                        && (target.at.y - character.state().position().y).abs() <= max_rise
                });
                is_held && self.step_with_platforms(input)
            })
    }
}
