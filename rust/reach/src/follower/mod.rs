//! Takes a character along a route by its inputs alone.
//!
//! It commits only to what it has rehearsed from its present state, and each rehearsal ends at rest on the route. So it
//! cuts corners and jumps in its stride where that works, and can always fall back on the links as they were baked.

mod links;
mod others;
mod rehearsal;

use glam::{DVec3, Vec3Swizzles};

use super::abilities::{is_holding_on, is_supported};
use super::course::lane_of;
use super::layout::{Place, PlaceMotion};
use super::link_driver::{LinkDriver, MAX_AIR_SECONDS, Phase, Status, get_off};
use super::map::{Map, Spot};
use super::route::Route;
use super::sandbox::Live;
use super::upright;
use foothold_sim::{Character, CharacterId, CharacterState, StepInput};
use rehearsal::Rehearsal;

/// Every this many steps it looks for a way on, checks the way that it is on, and, when stuck, thinks harder.
const LOOK_STEPS: u32 = 3;
const CHECK_STEPS: u32 = 12;
const THINK_STEPS: u32 = 15;
/// How many seconds it stays stuck before it plans a way round: for another character, and before it gives up.
const REPLAN_SECONDS: f64 = 0.7;
const GIVE_UP_SECONDS: f64 = 10.0;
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
    /// The driver is making for somewhere beside the route.
    pub aside: bool,
    /// Links that did not work when it got to them.
    pub banned: Vec<[u32; 2]>,
    /// Seconds since it last got anywhere.
    pub stuck: f64,
    pub steps: u32,
    /// Where it was a step ago, if on a floor or swimming.
    pub last: Option<DVec3>,
    /// Seconds that it has been off any floor with no way to its next stop.
    pub stranded: f64,
}

/// One step's view of the world, in the map's frame.
struct Context<'a, 'b> {
    map: &'a Map,
    live: &'a mut Live<'b>,
    id: CharacterId,
    state: CharacterState,
    /// The character, if that frame is not the world's.
    turned: Option<Box<Character>>,
}

impl Context<'_, '_> {
    fn character(&self) -> &Character {
        self.turned
            .as_deref()
            .or_else(|| self.live.world.character(self.id))
            .expect("followers leave with their characters")
    }

    fn position(&self, place: Place) -> DVec3 {
        self.map.data.layout.position(self.live.world, place)
    }

    /// `input`, with its steering as the real character reads it.
    fn order(&self, mut input: StepInput) -> Order {
        if self.turned.as_ref().is_some_and(|character| !character.is_on_lane()) {
            input.set_steer_direction(self.map.frame().to_world(input.steer_direction()));
        }
        Order::Steer(input)
    }

    fn steer(&self, driver: &mut LinkDriver) -> (StepInput, Status) {
        let (world, seconds) = (&*self.live.world, self.live.seconds);
        let (frame, ride) = (self.map.frame(), self.map.data.layout.ride(world, driver.target.platform));
        let lane = lane_of(&world.level, self.character(), frame);
        let target = PlaceMotion { lane: lane.as_ref(), ..driver.target.motion(frame, ride, seconds) };
        driver.steer(self.character(), &target, world.rules().gravity, seconds)
    }
}

impl Follower {
    /// A leap that `previous` has under way is finished first, and so is a run-up that both routes share.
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
        Self {
            map,
            goal,
            spots,
            stop,
            driver,
            aside,
            banned: Vec::new(),
            stuck: 0.0,
            steps: 0,
            last: None,
            stranded: 0.0,
        }
    }

    /// Whether steps could have made it.
    pub(crate) fn is_plausible(&self) -> bool {
        LinkDriver::walk(self.goal).is_plausible()
            && self.driver.is_none_or(|driver| driver.is_plausible())
            && self.stop <= self.spots.len()
            && self.stuck.is_finite()
            && self.stranded.is_finite()
    }

    pub(crate) fn order(&mut self, map: &Map, live: &mut Live, id: CharacterId) -> Order {
        let Some(character) = live.world.character(id) else { return Order::GiveUp };
        let turned =
            (!map.frame().is_identity()).then(|| Box::new(upright::character(map.frame(), character).into_owned()));
        let state = *turned.as_deref().unwrap_or(character).state();
        let mut context = Context { map, live, id, state, turned };
        let (is_supported, seconds) = (is_supported(context.character()), context.live.seconds);
        let last = std::mem::replace(&mut self.last, is_supported.then_some(state.position()));
        // It lets go of the controls while the game takes it along a link.
        if !is_supported && last.is_some_and(|last| self.is_at_link(&context, last)) {
            self.driver = None;
        }
        let verdict = if is_supported { self.decide(&mut context, last) } else { None };
        self.steps = self.steps.wrapping_add(1);
        if let Some(verdict) = verdict {
            return verdict;
        }
        let (input, status) = self.driver.as_mut().map_or((StepInput::default(), Status::Lost), |it| context.steer(it));
        self.stranded = if is_supported || status != Status::Lost { 0.0 } else { self.stranded + seconds };
        if self.stranded > MAX_AIR_SECONDS {
            Order::GiveUp
        } else if status == Status::Lost && is_holding_on(context.character()) {
            self.driver = None;
            context.order(get_off(context.character(), self.stranded > GIVE_UP_SECONDS))
        } else {
            context.order(input)
        }
    }

    /// Plans again without a link that does not work.
    fn ban(&mut self, context: &mut Context, link: [u32; 2]) -> Option<Order> {
        if self.banned.len() >= MAX_BANNED {
            return Some(Order::GiveUp);
        }
        self.banned.push(link);
        (self.spots, self.stuck) = (Vec::new(), 0.0);
        self.start_afresh(context)
    }

    /// Chooses the driver, unless the route is over.
    fn decide(&mut self, context: &mut Context, last: Option<DVec3>) -> Option<Order> {
        let spots = context.map.spots().len();
        if self.goal.platform.is_some_and(|platform| platform as usize >= context.map.data.layout.platforms.len())
            || self.spots.iter().skip(self.stop).take(rehearsal::MAX_STOPS + 1).any(|&spot| spot as usize >= spots)
        {
            return Some(Order::GiveUp);
        }
        let is_new = self.aside && self.stop == 0 && self.stuck == 0.0;
        let Some(driver) = self.driver.filter(|_| !is_new) else { return self.start_afresh(context) };

        let (mut ahead, feet) = (driver, context.state.position());
        let (input, status) = context.steer(&mut ahead);
        let jolted = last.is_none_or(|last| last.distance(feet) > context.character().capsule().radius);
        let in_doubt = jolted || input.jump || self.steps.is_multiple_of(CHECK_STEPS);
        if status == Status::Lost || status == Status::Going && in_doubt && !Rehearsal::confirms(context, driver) {
            self.spots.clear();
            self.steps = 0;
            return self.start_afresh(context);
        }
        let arrived = status == Status::Arrived;
        if self.stop == self.spots.len() {
            return arrived.then_some(Order::Finish);
        }
        if arrived || self.aside {
            self.stuck += context.live.seconds;
        }
        if let Some(link) = self.link_ahead(context.map, &driver) {
            return if self.stuck > GIVE_UP_SECONDS { self.ban(context, link) } else { None };
        }
        let movement = context.character().movement();
        let braking = movement.speed * (movement.speed / (2.0 * movement.deceleration) + 0.1);
        let is_near = ahead.phase == Phase::Walk && (context.position(driver.target) - feet).xz().length() <= braking;
        if (is_near || arrived) && self.steps.is_multiple_of(LOOK_STEPS) {
            let mut rehearsal = Rehearsal::new(context, self);
            if let Some(way) = rehearsal.way_on(context) {
                self.take(way);
            } else if arrived && self.steps.is_multiple_of(THINK_STEPS) {
                return self.get_unstuck(context, rehearsal);
            }
        }
        None
    }

    fn take(&mut self, (stop, driver): (usize, LinkDriver)) {
        (self.stop, self.driver, self.aside, self.stuck) = (stop, Some(driver), false, 0.0);
    }

    /// Joins its route from wherever it is, or plans another.
    fn start_afresh(&mut self, context: &mut Context) -> Option<Order> {
        (self.driver, self.stop) = (None, 0);
        self.stuck += context.live.seconds;
        let first = self.spots.first().and_then(|&spot| context.map.spots().get(spot as usize));
        let distance = |first: &Spot| context.position(first.place).distance(context.state.position());
        if first.is_some_and(|first| distance(first) <= f64::from(first.half) * 2.0 + NEAR_START) && self.join(context)
        {
            return None;
        }
        if !self.spots.is_empty() || self.steps.is_multiple_of(THINK_STEPS) {
            self.spots = self.plan(context, &|_| true).unwrap_or_default();
            if !self.spots.is_empty() && self.join(context) {
                return None;
            }
            self.spots.clear();
        }
        // It may be sliding, or on something that will take it back.
        let is_still = context.state.velocity() == DVec3::ZERO && context.state.floor_velocity() == DVec3::ZERO;
        (self.stuck > if is_still { REPLAN_SECONDS } else { GIVE_UP_SECONDS }).then_some(Order::GiveUp)
    }

    fn join(&mut self, context: &mut Context) -> bool {
        let mut rehearsal = Rehearsal::new(context, self);
        if let Some(way) = rehearsal.way_on(context) {
            self.take(way);
        } else {
            // Getting to the route is no progress along it.
            (self.driver, self.aside) = (rehearsal.way_in(context), true);
        }
        self.driver.is_some()
    }

    fn plan(&self, context: &mut Context, is_free: &dyn Fn(DVec3) -> bool) -> Option<Vec<u32>> {
        let (map, character) = (context.map, context.character().clone());
        let (entries, exits) =
            (map.entries(context.live, &character, &context.state), map.exits(context.live, &character, self.goal));
        let allows =
            |from, to| !self.banned.contains(&[from, to]) && (exits.contains(&to) || is_free(map.place(to).at));
        map.path(&entries, &exits, &allows)
    }

    /// It is at rest, and the next link does not work.
    fn get_unstuck(&mut self, context: &mut Context, mut rehearsal: Rehearsal) -> Option<Order> {
        if let Some(way) = rehearsal.improvised(context) {
            self.take(way);
            return None;
        }
        let others = std::mem::take(&mut rehearsal.others);
        if !others.is_empty() && self.stuck < GIVE_UP_SECONDS {
            if self.stuck > REPLAN_SECONDS
                && let Some(spots) = self.plan(context, &|at| others.iter().all(|other| !other.crowds(at)))
                && spots.get(1..) != self.spots.get(self.stop + 1..)
            {
                self.spots = spots;
                return self.start_afresh(context);
            }
            if let Some(driver) = rehearsal.sidestep(context, &others) {
                (self.driver, self.aside) = (Some(driver), true);
            }
            return None;
        }
        let here = context.map.place(self.spots[self.stop]);
        if self.driver.is_some_and(|driver| driver.target != here) && self.stuck < GIVE_UP_SECONDS {
            self.spots.clear();
            return self.start_afresh(context);
        }
        if self.stuck < rehearsal.period * PLATFORM_PERIODS {
            return None;
        }
        match self.spots.get(self.stop + 1) {
            Some(&next) if others.is_empty() => self.ban(context, [self.spots[self.stop], next]),
            _ => Some(Order::GiveUp),
        }
    }
}
