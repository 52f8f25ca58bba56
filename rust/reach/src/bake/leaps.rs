//! Finds a leap from one patch to another.

use std::ops::ControlFlow;

use glam::{DVec2, DVec3, Vec3Swizzles};
use petgraph::graph::NodeIndex;

use super::cache::Memo;
use super::candidates::{CLIMB_SPAN, Candidate, RIDE_HELP};
use super::ranges::Ranges;
use super::spots::SpotInfo;
use super::workers::pause;
use crate::graph::{Graph, Patch};
use crate::link_driver::{Gait, LinkDriver, Maneuver, Walls};
use crate::sandbox::{Sandbox, leap_region};
use crate::search::{AMPLE_ROOM, Effort, Trial, styles, varied};
use crate::{Leap, Spot, Survey, zones};
use foothold_sim::{Aabb, BoxTree};

/// How far, in metres, a run-up goes on at full speed, so that there are take-offs to choose from.
const RUN_UP: f64 = 1.3;
/// A leap must also work from this many metres either side of its start.
const NUDGE: f64 = 0.004;
/// A leap among platforms must also work this many steps later, since a follower looks only every few.
const LATE_STEPS: [f64; 2] = [2.0, 4.0];
/// What a leap costs besides its own time, in seconds: any leap, and one with no room for error.
const LEAP_PENALTY: (f64, f64) = (0.2, 4.0);
const TRAIL_SECONDS: f64 = 0.08;

pub(super) struct LeapFinder<'a> {
    pub survey: &'a Survey,
    pub memo: &'a Memo<'a>,
    pub spots: &'a [Spot],
    pub notes: Vec<SpotInfo>,
    pub ranges: Ranges,
    /// Patches, by everywhere that they go.
    pub patches: BoxTree<NodeIndex>,
    /// For each patch, those that a walk leads to, and its island before there were any leaps.
    pub beside: Vec<Vec<NodeIndex>>,
    pub walk_islands: Vec<usize>,
}

impl<'a> LeapFinder<'a> {
    pub async fn new(
        survey: &'a Survey,
        memo: &'a Memo<'a>,
        spots: &'a [Spot],
        mut notes: Vec<SpotInfo>,
        graph: &Graph,
    ) -> Self {
        let ways = [(1, 0), (-1, 0), (0, 1), (0, -1), (1, 1), (-1, 1), (1, -1), (-1, -1)];
        let all_ways = ways.map(|(x, z)| DVec2::new(x.into(), z.into()));
        for ((number, spot), note) in (0..).zip(spots).zip(&mut notes) {
            let along = survey.line_near(spot.place.at).map(|line| [line.forward.xz(), -line.forward.xz()]);
            let ways = along.as_ref().map_or(&all_ways[..], |along| along);
            let next: Vec<_> = graph.neighbours(number).map(|other| &spots[other as usize]).collect();
            let is_shut = |way: &&DVec2| {
                let beyond = spot.center() + *way * (f64::from(spot.half) + 0.01);
                !next.iter().any(|other| (other.center() - beyond).abs().max_element() <= f64::from(other.half) + 1e-3)
            };
            let first = ways.iter().find(is_shut);
            note.outward =
                first.map(|first| ways.iter().filter(is_shut).sum::<DVec2>().normalize_or(first.normalize()));
        }
        let beside = graph.patches.node_indices().map(|patch| graph.patches.neighbors(patch).collect()).collect();
        let (ranges, patches) = (Ranges::measure(survey, memo).await, BoxTree::default());
        let mut finder = Self { survey, memo, spots, notes, ranges, patches, beside, walk_islands: graph.islands() };
        for id in graph.patches.node_indices() {
            finder.patches.insert(finder.swept_bounds(&graph.patches[id]), id);
        }
        finder
    }

    /// Everywhere that a patch goes.
    pub fn swept_bounds(&self, patch: &Patch) -> Aabb {
        patch.platform.map_or(patch.bounds, |platform| self.survey.layout.platforms[platform as usize].bounds)
    }

    pub async fn between(&self, graph: &Graph, a: &Patch, b: &Patch, effort: Effort) -> Option<Leap> {
        let (character, cell) = (&self.survey.character, self.survey.options.cell_size);
        let movement = character.movement();
        let run_up = (movement.speed * movement.speed / (2.0 * movement.acceleration)).min(20.0) + RUN_UP;
        let rides = a.platform != b.platform;
        for pairs in self.candidates(a, b, effort).iter().filter(|pairs| !pairs.is_empty()) {
            let ends = Aabb::around(pairs.iter().flat_map(|pair| pair.ends));
            let mut sandbox = self.survey.sandbox(leap_region(character, ends.grown(run_up)));
            let spread = |count| varied(pairs, count, cell * 2.0, |pair| pair.ends);
            let mut picks: Vec<_> = spread(2).into_iter().map(|pair| (pair, effort)).collect();
            if effort == Effort::Thorough && !rides {
                if movement.wall_jump_speed > 0.0 {
                    picks.extend(self.in_shafts(&sandbox, pairs).into_iter().map(|pair| (pair, effort)));
                }
                let more = pairs.iter().copied().skip(1).take(6).chain(spread(8).into_iter().skip(2));
                picks.extend(more.map(|pair| (pair, Effort::Quick)));
            }
            for (pair, effort) in picks {
                for delay in sandbox.delays(if rides { 1 } else { 4 }) {
                    let (pair, mut met_platform) = (Candidate { delay: pair.delay + delay, ..pair }, false);
                    let mut starts = vec![self.run_up(graph, &sandbox, &pair, run_up)];
                    if effort == Effort::Thorough {
                        starts.extend([pair.from, self.run_up(graph, &sandbox, &pair, run_up + RUN_UP * 2.0)]);
                    } else if self.notes[pair.from as usize].one_way && pair.ends[1].y < pair.ends[0].y {
                        starts.insert(0, pair.from);
                    }
                    for (_, &from) in starts.iter().enumerate().filter(|(turn, spot)| !starts[..*turn].contains(spot)) {
                        match self.attempt(&mut sandbox, from, &pair, effort).await {
                            (Some(leap), _) => return Some(Leap { from, to: pair.to, ..leap }),
                            (None, met) => met_platform |= met,
                        }
                    }
                    if !met_platform {
                        break;
                    }
                }
            }
        }
        None
    }

    /// Where to aim first to get round the ledge between a pair's ends: out past the higher one.
    fn way_round(&self, pair: &Candidate) -> Option<DVec2> {
        let (capsule, [start, end]) = (self.survey.character.capsule(), pair.ends);
        let clear = capsule.radius + self.survey.options.cell_size * 0.6;
        let outward = |spot: u32| self.notes[spot as usize].outward.map(|way| way * clear);
        match end.y - start.y {
            rise if rise > capsule.step_height => outward(pair.to),
            rise if rise < -capsule.step_height => outward(pair.from).map(|way| (start - end).xz() + way),
            _ => None,
        }
    }

    /// The styles worth trying for `pair` from the spot `from`.
    fn styles_for(&self, from: u32, pair: &Candidate, effort: Effort) -> Vec<Maneuver> {
        let (source, target) = (self.spots[from as usize].place, self.spots[pair.to as usize].place);
        let way = pair.ends[1] - pair.ends[0];
        let is_helped = effort == Effort::Thorough && zones::may_help(&self.survey.level().zones, pair.ends);
        let swims = self.notes[from as usize].swims;
        let is_low = self.notes[pair.to as usize].crouches;
        let (distance, rides) = (way.xz().length(), source.platform != target.platform);
        let in_range = |style: &Maneuver| {
            let (farther, higher) = if rides { RIDE_HELP } else { (0.0, 0.0) };
            // No range allows for a wall jump, and a platform's motion can do as much for a plain jump as a boost.
            let is_rough = style.walls != Walls::None || rides && !style.goes_far() && !is_helped;
            let farthest = match is_rough {
                true => self.farthest(way.y, rides, Effort::Quick).max(CLIMB_SPAN),
                false => self.ranges.of(style, is_helped, swims, way.y - higher) + farther,
            };
            distance <= farthest && (style.gait != Gait::Crawl || is_low)
        };
        let mut styles: Vec<_> = styles(&self.survey.character, effort).into_iter().filter(in_range).collect();
        if let Some(via) = self.way_round(pair).filter(|_| effort == Effort::Thorough) {
            let plain = styles
                .iter()
                .filter(|style| style.walls == Walls::None && style.speed_share == 1.0 && !style.goes_far());
            let round: Vec<_> = plain.map(|style| Maneuver { via: Some(via), ..*style }).collect();
            styles.extend(round);
        }
        styles
    }

    /// A leap whose `from` and `to` are yet to be set, and whether trying at another time could turn out otherwise.
    async fn attempt(
        &self,
        sandbox: &mut Sandbox,
        from: u32,
        pair: &Candidate,
        effort: Effort,
    ) -> (Option<Leap>, bool) {
        let ([source, target], region) = ([from, pair.to].map(|spot| self.spots[spot as usize].place), sandbox.region);
        let (styles, places) = (self.styles_for(from, pair, effort), [source, target].map(|it| self.memo.place(it)));
        let inputs = ("leap", region, places, pair.delay, effort == Effort::Thorough, &styles);
        let work = async || {
            sandbox.met_platform = false;
            let Some(start) = sandbox.stand(source, pair.delay) else { return (None, true) };
            let (trial, mut wall_free) = (Trial::new(start, target, pair.delay), Vec::new());
            for &style in &styles {
                // A wall jump needs a wall.
                if wall_free.contains(&Maneuver { walls: Walls::None, ..style }) {
                    continue;
                }
                sandbox.met_wall = false;
                if let Some(leap) = self.try_style(sandbox, [from, pair.to], &trial, style, effort) {
                    return (Some(leap), true);
                }
                wall_free.extend((!sandbox.met_wall).then_some(style));
                pause().await;
            }
            (None, sandbox.met_platform)
        };
        self.memo.get(&region, inputs, work).await
    }

    fn try_style(
        &self,
        sandbox: &mut Sandbox,
        ends: [u32; 2],
        trial: &Trial,
        style: Maneuver,
        effort: Effort,
    ) -> Option<Leap> {
        // The longest leaps start at the edge.
        let mut found = trial.search(sandbox, style, if style.goes_far() { Effort::Quick } else { effort })?;
        let room = trial.center(sandbox, &mut found);
        let centered = found.centered.and_then(|maneuver| self.record(sandbox, ends, trial, maneuver, room));
        // Take-offs on both sides of this one work, which is a harder test than a nudge.
        let is_roomy = centered.is_some() && room == AMPLE_ROOM && !sandbox.met_platform;
        let leap = centered.or_else(|| self.record(sandbox, ends, trial, found.maneuver, room))?;
        (is_roomy || self.is_robust(sandbox, ends[0], trial, leap.maneuver)).then_some(leap)
    }

    /// Whether it also works from as far off in place and time as a follower can be.
    pub fn is_robust(&self, sandbox: &mut Sandbox, from: u32, trial: &Trial, maneuver: Maneuver) -> bool {
        let source = self.spots[from as usize].place;
        let along = (sandbox.position(trial.target, trial.delay) - trial.start.position()).with_y(0.0);
        let nudge = along.normalize_or(DVec3::X) * NUDGE;
        let late =
            LATE_STEPS.map(|steps| trial.delay + if sandbox.period() > 0.0 { steps * sandbox.seconds } else { 0.0 });
        [nudge, -nudge].into_iter().zip(late).all(|(nudge, delay)| {
            let start = sandbox.put_down(sandbox.position(source, delay) + nudge, delay);
            start.is_some_and(|start| Trial::new(start, trial.target, delay).works(sandbox, maneuver))
        })
    }

    pub fn record(
        &self,
        sandbox: &mut Sandbox,
        ends: [u32; 2],
        trial: &Trial,
        maneuver: Maneuver,
        room: f64,
    ) -> Option<Leap> {
        let (every, mut steps, mut trail) = ((TRAIL_SECONDS / sandbox.seconds).ceil() as u32, 0, Vec::new());
        let seconds = sandbox.watch(&trial.start, LinkDriver::new(trial.target, maneuver), trial.delay, |moment| {
            if steps % every == 0 {
                trail.push(moment.character.state().position().as_vec3());
            }
            steps += 1;
            ControlFlow::Continue(())
        })?;
        trail.push(sandbox.character.state().position().as_vec3());
        let rides = self.spots[ends[0] as usize].place.platform != trial.target.platform;
        let wait = if rides { sandbox.period() * 0.5 } else { 0.0 };
        let penalty = LEAP_PENALTY.0 + LEAP_PENALTY.1 * (1.0 - room / AMPLE_ROOM);
        let cost = (seconds + wait + penalty) * sandbox.character.movement().speed;
        Some(Leap { from: ends[0], to: ends[1], maneuver, room, cost, trail, link: None })
    }
}
