//! Takes a character along a route by its inputs alone.
//!
//! It commits only to what it has rehearsed from its present state, and each rehearsal ends at rest on the route. So it
//! cuts corners and jumps in its stride where that works, and can always fall back on the links as they were baked.

mod others;
mod outlook;

use glam::{DVec3, Vec3Swizzles};

use super::layout::Place;
use super::link_driver::{LONGEST_FLIGHT, LinkDriver, Phase, Status};
use super::map::{Map, Spot};
use super::route::Route;
use super::sandbox::Live;
use foothold_sim::{Character, CharacterId, CharacterState, StepInput};
use outlook::Outlook;

/// Every this many steps it looks for a way on, checks the way that it is on, and, when stuck, thinks harder.
const LOOK_STEPS: u32 = 3;
const CHECK_STEPS: u32 = 12;
const THINK_STEPS: u32 = 15;
/// How many seconds it stays stuck before it plans a way round: for another character, and before it gives up.
const COURTESY: f64 = 0.7;
const PATIENCE: f64 = 10.0;
/// How many of their periods it waits for platforms to line up.
const PLATFORM_PERIODS: f64 = 20.0;
/// Farther than this many metres from the start of a route, it plans its own.
const NEAR_START: f64 = 1.5;
/// How many links may let it down before it gives up.
const MAX_BANNED: usize = 32;

/// What a follower wants of its character.
pub(crate) enum Order {
    Steer(StepInput),
    Finish,
    GiveUp,
}

/// All that following a route changes, so that it rewinds.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Follower {
    /// The [`Map::id`] that the spots are of.
    pub map: u64,
    pub goal: Place,
    /// Empty when it has to plan again. The goal is one more stop after these.
    pub spots: Vec<u32>,
    /// The stop that it is at or making for.
    pub stop: usize,
    pub driver: Option<LinkDriver>,
    /// The pilot is making for somewhere beside the route.
    pub aside: bool,
    /// Links that did not work when it got to them.
    pub banned: Vec<[u32; 2]>,
    /// Seconds since it last got anywhere.
    pub stuck: f64,
    pub steps: u32,
    /// Where it was a step ago, if on a floor.
    pub last: Option<DVec3>,
}

/// One step's view of the world.
struct Turn<'a, 'b> {
    map: &'a Map,
    live: &'a mut Live<'b>,
    id: CharacterId,
    state: CharacterState,
}

impl Turn<'_, '_> {
    fn character(&self) -> &Character {
        self.live.world.character(self.id).expect("followers leave with their characters")
    }

    fn position(&self, place: Place) -> DVec3 {
        self.map.chart.layout.position(self.live.world, place)
    }

    fn steer(&self, driver: &mut LinkDriver) -> (StepInput, Status) {
        let (world, seconds) = (&*self.live.world, self.live.seconds);
        let target = driver.target.sight(self.map.chart.layout.ride(world, driver.target.platform), seconds);
        driver.steer(self.character(), &target, world.rules().gravity, seconds)
    }
}

impl Follower {
    /// A flight that `previous` has under way is finished first, and so is a run-up that both routes share.
    pub(crate) fn new(route: &Route, previous: Option<&Self>) -> Self {
        let (map, goal) = (route.map.id(), route.goal);
        if let Some(previous) = previous.filter(|previous| (previous.map, previous.goal) == (map, goal)) {
            return previous.clone();
        }
        let driver =
            previous.and_then(|it| it.driver.filter(|driver| it.map == map || driver.target.platform.is_none()));
        let leaping_to = driver.filter(|driver| driver.phase != Phase::Walk).map(|driver| driver.target);
        let shared = route.spots.iter().position(|&spot| Some(route.map.place(spot)) == leaping_to);
        let driver = driver.filter(|driver| shared.is_some() || driver.phase != Phase::RunUp);
        let (spots, stop, aside) = (route.spots.clone(), shared.unwrap_or(0), shared.is_none());
        Self { map, goal, spots, stop, driver, aside, banned: Vec::new(), stuck: 0.0, steps: 0, last: None }
    }

    /// Whether steps could have made it.
    pub(crate) fn is_plausible(&self) -> bool {
        LinkDriver::walk(self.goal).is_plausible()
            && self.driver.is_none_or(|driver| driver.is_plausible())
            && self.stop <= self.spots.len()
            && self.stuck.is_finite()
    }

    pub(crate) fn order(&mut self, map: &Map, live: &mut Live, id: CharacterId) -> Order {
        let Some(state) = live.world.character(id).map(|character| *character.state()) else { return Order::GiveUp };
        let mut turn = Turn { map, live, id, state };
        let last = std::mem::replace(&mut self.last, state.is_on_floor().then_some(state.position()));
        let verdict = match state.is_on_floor() {
            true => self.decide(&mut turn, last),
            false => (state.air_time() > LONGEST_FLIGHT).then_some(Order::GiveUp),
        };
        self.steps = self.steps.wrapping_add(1);
        verdict.unwrap_or_else(|| Order::Steer(self.driver.as_mut().map(|it| turn.steer(it).0).unwrap_or_default()))
    }

    /// Chooses the pilot, unless the route is over.
    fn decide(&mut self, turn: &mut Turn, last: Option<DVec3>) -> Option<Order> {
        let spots = turn.map.spots().len();
        if self.goal.platform.is_some_and(|platform| platform as usize >= turn.map.chart.layout.platforms.len())
            || self.spots.iter().skip(self.stop).take(outlook::MAX_STOPS + 1).any(|&spot| spot as usize >= spots)
        {
            return Some(Order::GiveUp);
        }
        let is_new = self.aside && self.stop == 0 && self.stuck == 0.0;
        let Some(driver) = self.driver.filter(|_| !is_new) else { return self.start_afresh(turn) };

        let (mut ahead, feet) = (driver, turn.state.position());
        let (input, status) = turn.steer(&mut ahead);
        let jolted = last.is_none_or(|last| last.distance(feet) > turn.character().capsule().radius);
        let in_doubt = jolted || input.jump || self.steps.is_multiple_of(CHECK_STEPS);
        if status == Status::Lost || status == Status::Going && in_doubt && !Outlook::confirms(turn, driver) {
            self.spots.clear();
            self.steps = 0;
            return self.start_afresh(turn);
        }
        let arrived = status == Status::Arrived;
        if self.stop == self.spots.len() {
            return arrived.then_some(Order::Finish);
        }
        if arrived || self.aside {
            self.stuck += turn.live.seconds;
        }
        let movement = turn.character().movement();
        let braking = movement.speed * (movement.speed / (2.0 * movement.deceleration) + 0.1);
        let is_near = ahead.phase == Phase::Walk && (turn.position(driver.target) - feet).xz().length() <= braking;
        if (is_near || arrived) && self.steps.is_multiple_of(LOOK_STEPS) {
            let mut outlook = Outlook::new(turn, self);
            if let Some(way) = outlook.way_on(turn) {
                self.take(way);
            } else if arrived && self.steps.is_multiple_of(THINK_STEPS) {
                return self.get_unstuck(turn, outlook);
            }
        }
        None
    }

    fn take(&mut self, (stop, driver): (usize, LinkDriver)) {
        (self.stop, self.driver, self.aside, self.stuck) = (stop, Some(driver), false, 0.0);
    }

    /// Joins its route from wherever it is, or plans another.
    fn start_afresh(&mut self, turn: &mut Turn) -> Option<Order> {
        (self.driver, self.stop) = (None, 0);
        self.stuck += turn.live.seconds;
        let first = self.spots.first().and_then(|&spot| turn.map.spots().get(spot as usize));
        let distance = |first: &Spot| turn.position(first.place).distance(turn.state.position());
        if first.is_some_and(|first| distance(first) <= f64::from(first.half) * 2.0 + NEAR_START) && self.join(turn) {
            return None;
        }
        if !self.spots.is_empty() || self.steps.is_multiple_of(THINK_STEPS) {
            self.spots = self.plan(turn, &|_| true).unwrap_or_default();
            if !self.spots.is_empty() && self.join(turn) {
                return None;
            }
            self.spots.clear();
        }
        // It may be sliding, or on something that will take it back.
        let is_still = turn.state.velocity() == DVec3::ZERO && turn.state.floor_velocity() == DVec3::ZERO;
        (self.stuck > if is_still { COURTESY } else { PATIENCE }).then_some(Order::GiveUp)
    }

    fn join(&mut self, turn: &mut Turn) -> bool {
        let mut outlook = Outlook::new(turn, self);
        if let Some(way) = outlook.way_on(turn) {
            self.take(way);
        } else {
            // Getting to the route is no progress along it.
            (self.driver, self.aside) = (outlook.way_in(turn), true);
        }
        self.driver.is_some()
    }

    fn plan(&self, turn: &mut Turn, is_free: &dyn Fn(DVec3) -> bool) -> Option<Vec<u32>> {
        let (map, character) = (turn.map, turn.character().clone());
        let (entries, exits) =
            (map.entries(turn.live, &character, &turn.state), map.exits(turn.live, &character, self.goal));
        let allows =
            |from, to| !self.banned.contains(&[from, to]) && (exits.contains(&to) || is_free(map.place(to).at));
        map.path(&entries, &exits, &allows)
    }

    /// It is at rest, and the next link does not work.
    fn get_unstuck(&mut self, turn: &mut Turn, mut outlook: Outlook) -> Option<Order> {
        if let Some(way) = outlook.improvised(turn) {
            self.take(way);
            return None;
        }
        let others = std::mem::take(&mut outlook.others);
        if !others.is_empty() && self.stuck < PATIENCE {
            if self.stuck > COURTESY
                && let Some(spots) = self.plan(turn, &|at| others.iter().all(|other| !other.crowds(at)))
                && spots.get(1..) != self.spots.get(self.stop + 1..)
            {
                self.spots = spots;
                return self.start_afresh(turn);
            }
            if let Some(driver) = outlook.sidestep(turn, &others) {
                (self.driver, self.aside) = (Some(driver), true);
            }
            return None;
        }
        let here = turn.map.place(self.spots[self.stop]);
        if self.driver.is_some_and(|driver| driver.target != here) && self.stuck < PATIENCE {
            self.spots.clear();
            return self.start_afresh(turn);
        }
        if self.stuck < outlook.period * PLATFORM_PERIODS {
            return None;
        }
        match self.spots.get(self.stop + 1) {
            Some(&next) if others.is_empty() && self.banned.len() < MAX_BANNED => {
                self.banned.push([self.spots[self.stop], next]);
                (self.spots, self.stuck) = (Vec::new(), 0.0);
                self.start_afresh(turn)
            }
            _ => Some(Order::GiveUp),
        }
    }
}
