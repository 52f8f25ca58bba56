//! Looks for the inputs that take a character from one start to one target.

use std::ops::ControlFlow;

use glam::DVec3;

use super::abilities::{crouch_height, find, is_supported};
use super::layout::Place;
use super::link_driver::{Boosts, Gait, LinkDriver, Maneuver, Phase, Start, Walls};
use super::sandbox::{Moment, Sandbox};
use foothold_sim::ready::{Glide, Sprint};
use foothold_sim::{Character, CharacterState};

/// Room for error, in seconds, past which no more is measured.
pub const AMPLE_ROOM: f64 = 0.25;
/// About how many take-offs a thorough search tries, besides those at the edge.
const THOROUGH_TAKE_OFFS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Effort {
    Quick,
    Thorough,
}

/// A step of the run-up on which jump could be pressed.
#[derive(Clone, Copy)]
struct TakeOff {
    step: u32,
    within: f64,
    on_floor: bool,
}

/// A start and a target.
#[derive(Clone, Copy)]
pub(super) struct Trial<'a> {
    pub start: CharacterState,
    pub target: Place,
    pub delay: f64,
    /// Succeeds as soon as this holds, and not by arriving.
    pub touches: Option<&'a dyn Fn(&Moment) -> bool>,
}

/// Inputs that work.
pub(super) struct Found {
    pub maneuver: Maneuver,
    /// The same with more room for error, which has yet to be tried.
    pub centered: Option<Maneuver>,
    take_offs: Vec<TakeOff>,
    chosen: usize,
}

/// The ways through the air that are worth trying for `character`, the plainest first.
pub(super) fn styles(character: &Character, effort: Effort) -> Vec<Maneuver> {
    let (movement, plain) = (character.movement(), Maneuver::WALK);
    let thorough = effort == Effort::Thorough;
    let boosted = movement.air_jumps > 0 || movement.dash_speed > 0.0;
    let (steers_poorly, climbs) = (thorough && movement.air_control < 0.5, thorough && movement.wall_jump_speed > 0.0);
    let (sprints, glides) =
        (thorough && find::<Sprint>(character).is_some(), thorough && find::<Glide>(character).is_some());
    let glide = Maneuver { glides: true, boosts: if boosted { Boosts::High } else { Boosts::None }, ..plain };
    let styles = [
        (true, plain),
        (boosted, Maneuver { boosts: Boosts::Far, ..plain }),
        (boosted && thorough, Maneuver { boosts: Boosts::High, ..plain }),
        (steers_poorly, Maneuver { speed_share: 0.6, ..plain }),
        (steers_poorly, Maneuver { speed_share: 0.3, ..plain }),
        (climbs, Maneuver { walls: Walls::Across, ..plain }),
        (climbs, Maneuver { walls: Walls::Back, ..plain }),
        (climbs && boosted, Maneuver { walls: Walls::Back, boosts: Boosts::High, ..plain }),
        (sprints && !boosted, Maneuver { gait: Gait::Sprint, ..plain }),
        (sprints && boosted, Maneuver { gait: Gait::Sprint, boosts: Boosts::Far, ..plain }),
        (glides, glide),
        (glides && sprints, Maneuver { gait: Gait::Sprint, ..glide }),
        (thorough && crouch_height(character).is_some(), Maneuver::CRAWL),
    ];
    styles.into_iter().filter_map(|(applies, style)| applies.then_some(style)).collect()
}

/// The ways to walk that are worth trying for `character`, the quickest first.
pub(super) fn gaits(character: &Character) -> &'static [Maneuver] {
    if crouch_height(character).is_some() { &[Maneuver::WALK, Maneuver::CRAWL] } else { &[Maneuver::WALK] }
}

impl Trial<'_> {
    pub fn new(start: CharacterState, target: Place, delay: f64) -> Self {
        Self { start, target, delay, touches: None }
    }

    pub fn works(&self, sandbox: &mut Sandbox, maneuver: Maneuver) -> bool {
        let driver = LinkDriver::new(self.target, maneuver);
        let Some(touches) = self.touches else { return sandbox.arrives(&self.start, driver, self.delay) };
        let mut touched = false;
        sandbox.watch(&self.start, driver, self.delay, |moment| {
            touched = touches(moment);
            if touched { ControlFlow::Break(true) } else { ControlFlow::Continue(()) }
        });
        touched
    }

    /// Tries `style` with each way of leaving the floor.
    pub fn search(&self, sandbox: &mut Sandbox, style: Maneuver, effort: Effort) -> Option<Found> {
        let rise = sandbox.position(self.target, self.delay).y - self.start.position().y;
        let is_low = rise <= sandbox.character.capsule().step_height || style.waypoints[0].is_some();
        let may_run = is_low && style.walls == Walls::None;
        let may_drop = may_run && rise < 0.0 && self.start.is_on_one_way();
        for (start, _) in [(Start::Drop, may_drop), (Start::Run, may_run)].into_iter().filter(|way| way.1) {
            if self.works(sandbox, style.starting(start)) {
                return Some(Found {
                    maneuver: style.starting(start),
                    centered: None,
                    take_offs: Vec::new(),
                    chosen: 0,
                });
            }
        }

        let take_offs = self.take_offs(sandbox, style);
        let last = take_offs.len().checked_sub(1)?;
        let edge = take_offs.iter().rposition(|take_off| take_off.on_floor).unwrap_or(0);
        let mut order = vec![edge, last, edge / 2, 0];
        if effort == Effort::Thorough {
            order.extend((edge..last).step_by(2).chain((0..edge).step_by(edge / THOROUGH_TAKE_OFFS + 1)));
        }
        let fresh = order.iter().enumerate().filter(|(turn, index)| !order[..*turn].contains(index));
        let jumping = |index: usize| style.starting(Start::Jump { within: take_offs[index].within });
        let chosen = fresh.map(|(_, &index)| index).find(|&index| self.works(sandbox, jumping(index)))?;
        Some(Found { maneuver: jumping(chosen), centered: None, take_offs, chosen })
    }

    /// Runs at the target without jumping, until it is too late to.
    fn take_offs(&self, sandbox: &mut Sandbox, style: Maneuver) -> Vec<TakeOff> {
        let (mut take_offs, mut nearest, mut step) = (Vec::new(), f64::from(f32::MAX), 0);
        let runner = LinkDriver::new(self.target, style.starting(Start::Jump { within: -1.0 }));
        sandbox.watch(&self.start, runner, self.delay, |moment| {
            let state = moment.character.state();
            let distance = moment.driver.offset(state, &moment.target).length();
            if distance < nearest - 1e-3 {
                // Halfway between two steps, so that a start a hair away presses on the same one.
                take_offs.push(TakeOff {
                    step,
                    within: (distance + nearest) * 0.5,
                    on_floor: is_supported(moment.character),
                });
                nearest = distance;
            }
            step += 1;
            if moment.driver.phase == Phase::RunUp { ControlFlow::Continue(()) } else { ControlFlow::Break(false) }
        });
        take_offs
    }

    /// Finds the middle of the take-offs that work, and returns how many seconds they span.
    pub fn center(&self, sandbox: &mut Sandbox, found: &mut Found) -> f64 {
        let (take_offs, seconds, style) = (&found.take_offs, sandbox.seconds, found.maneuver);
        if take_offs.is_empty() {
            return AMPLE_ROOM;
        }
        let jumping = |index: usize| style.starting(Start::Jump { within: take_offs[index].within });
        let span = |[first, last]: [usize; 2]| f64::from(take_offs[last].step - take_offs[first].step + 1) * seconds;
        let mut window = [found.chosen; 2];
        // Most leaps have ample room, which one trial from far enough back shows.
        let earliest = (0..found.chosen).rev().find(|&first| first == 0 || span([first, found.chosen]) >= AMPLE_ROOM);
        if let Some(earliest) = earliest.filter(|&earliest| self.works(sandbox, jumping(earliest))) {
            window[0] = earliest;
        }
        for (end, way) in [(0, -1), (1, 1)] {
            for stride in [4, 1] {
                while span(window) < AMPLE_ROOM
                    && (window[0] > 0 || window[1] == 0)
                    && let Some(next) = window[end].checked_add_signed(way * stride).filter(|&it| it < take_offs.len())
                    && self.works(sandbox, jumping(next))
                {
                    window[end] = next;
                }
            }
        }
        let middle = jumping((window[0] + window[1]) / 2);
        found.centered = Some(middle).filter(|&middle| middle != style);
        // A jump that works from a standstill can wait for as long as the player likes.
        if window[0] == 0 { AMPLE_ROOM } else { span(window).min(AMPLE_ROOM) }
    }
}

/// The first `count` of `ranked` whose two ends are not both within `apart` metres of an earlier pick's.
pub(super) fn varied<T: Copy>(ranked: &[T], count: usize, apart: f64, ends: impl Fn(&T) -> [DVec3; 2]) -> Vec<T> {
    let mut picks: Vec<T> = Vec::new();
    for candidate in ranked {
        if picks.len() == count {
            break;
        }
        let [from, to] = ends(candidate);
        if picks.iter().map(&ends).all(|[a, b]| a.distance(from).max(b.distance(to)) >= apart) {
            picks.push(*candidate);
        }
    }
    picks
}
