//! Finds the leaps that go by springs, ladders and updrafts: first the ways onto each, and then where those lead.

use std::collections::BTreeMap;
use std::ops::Range as Share;

use glam::{DVec3, Vec3Swizzles};
use petgraph::graph::NodeIndex;

use super::BakeError;
use super::candidates::gap;
use super::leaps::LeapFinder;
use super::lifts::{self, LiftZone};
use super::workers::Workers;
use crate::Leap;
use crate::approach::Approach;
use crate::graph::Graph;
use crate::link_driver::{Lift, Maneuver, Walls};
use crate::sandbox::{Moment, Sandbox, leap_region};
use crate::search::{Effort, Trial, styles, varied};
use foothold_sim::Aabb;
use foothold_sim::level::order::sort_by_number;

/// How many of an island's patches are tried, as a start or as an end, before the island is passed over.
const PATCH_TRIES: u32 = 4;
/// A run onto a lift starts about this many metres from it, and a jump this many.
const START_DISTANCES: [f64; 2] = [1.2, 3.5];
/// A floor this many metres higher or lower is worth a lift, even if there is another way to it.
const STOREY: f64 = 1.5;

/// An approach, and the index of the lift that it ends at.
type Arrival = (Approach, usize);

/// Counts tries by island and by whether they are a storey away from some height.
#[derive(Default)]
struct Tries(BTreeMap<(usize, bool), u32>);

impl Tries {
    /// Calls `attempt`, unless an earlier one with this key has worked or too many have failed.
    fn run<T>(&mut self, key: (usize, bool), attempt: impl FnOnce() -> Option<T>) -> Option<T> {
        let count = Some(self.0.entry(key).or_default()).filter(|count| **count < PATCH_TRIES)?;
        let found = attempt();
        *count = if found.is_some() { PATCH_TRIES } else { *count + 1 };
        found
    }
}

impl LeapFinder<'_> {
    pub fn find_by_lifts(
        &self,
        graph: &Graph,
        workers: &Workers,
        share: Share<f64>,
    ) -> Result<(Vec<Approach>, Vec<Leap>), BakeError> {
        let lifts = lifts::find(self.survey);
        if lifts.is_empty() {
            return Ok(Default::default());
        }
        let (islands, middle) = (graph.islands(), share.start.midpoint(share.end));
        let island = |arrival: &Arrival| islands[graph.patch(arrival.0.spot).index()];
        let numbered: Vec<_> = lifts.iter().enumerate().collect();
        let direct = workers.map(&numbered, share.start..middle, |&(index, lift)| {
            self.approaches(graph, &islands, lift).into_iter().map(|it| (it, index)).collect::<Vec<_>>()
        })?;
        // One lift may lead straight to another, which its island has no other way onto.
        let (mut arrivals, mut next) = (direct.concat(), 0);
        while let Some(&first) = arrivals.get(next).filter(|_| !workers.progress.is_cancelled()) {
            for (index, lift) in lifts.iter().enumerate() {
                let is_known = || arrivals.iter().any(|other| other.1 == index && island(other) == island(&first));
                let entrance = lift.entered_from(lifts[first.1].landing(f64::INFINITY).0.y - STOREY).at;
                if self.miss(&lifts[first.1], &Aabb::around([entrance])).is_some() && !is_known() {
                    arrivals.extend(self.extended(&first.0, lift, entrance).map(|approach| (approach, index)));
                }
            }
            next += 1;
        }
        let leaps = workers.map(&arrivals, middle..share.end, |(approach, lift)| {
            self.leaps_from(graph, &islands, approach, &lifts[*lift])
        })?;
        Ok((arrivals.into_iter().map(|arrival| arrival.0).collect(), leaps.concat()))
    }

    fn sandbox_for(&self, ways: &[Maneuver], ends: [DVec3; 2]) -> Sandbox {
        let bounds = ways.iter().fold(Aabb::around(ends), |all, way| all.union(&way.bounds(ends)));
        self.survey.sandbox(leap_region(&self.survey.character, bounds))
    }

    fn at(&self, spot: u32) -> DVec3 {
        self.spots[spot as usize].place.at
    }

    /// The patches that `miss` gives a number for, the lowest first.
    fn ranked(&self, graph: &Graph, miss: impl Fn(NodeIndex) -> Option<f64>) -> Vec<NodeIndex> {
        let mut ranked: Vec<_> = graph.patches.node_indices().filter_map(|it| Some((miss(it)?, it))).collect();
        sort_by_number(&mut ranked, |it| it.0);
        ranked.into_iter().map(|it| it.1).collect()
    }

    /// A way onto `lift` from each island that has one.
    fn approaches(&self, graph: &Graph, islands: &[usize], lift: &LiftZone) -> Vec<Approach> {
        let sources = self.ranked(graph, |patch| {
            let (bounds, is_still) = (&graph.patches[patch].bounds, graph.patches[patch].platform.is_none());
            let entrance = lift.entered_from(bounds.max.y).at;
            let (distance, rise) = (gap(bounds, &Aabb::around([entrance])), entrance.y - bounds.max.y);
            (is_still && distance <= self.ranges.full.at(rise)).then_some(distance + rise.abs() * 0.5)
        });
        let (foot, mut tries) = (lift.entered_from(f64::NEG_INFINITY), Tries::default());
        let from_patch = |patch: NodeIndex| {
            let is_up = matches!(foot.lift, Lift::Ladder { .. })
                && graph.patches[patch].bounds.max.y > foot.at.y + STOREY * 2.0;
            tries.run((islands[patch.index()], is_up), || {
                let mut spots = graph.patches[patch].spots.clone();
                let distance = |spot: u32| self.at(spot).distance(lift.entered_from(self.at(spot).y).at);
                sort_by_number(&mut spots, |&spot| (distance(spot) - START_DISTANCES[0]).abs());
                let mut starts = varied(&spots, 3, self.survey.options.cell_size * 1.2, |&spot| [self.at(spot); 2]);
                let run_up = distance(spots[0]) + START_DISTANCES[1];
                starts.extend(
                    spots
                        .iter()
                        .min_by(|&&a, &&b| (distance(a) - run_up).abs().total_cmp(&(distance(b) - run_up).abs())),
                );
                starts.into_iter().find_map(|spot| self.approach(spot, lift))
            })
        };
        sources.into_iter().filter_map(from_patch).collect()
    }

    fn approach(&self, spot: u32, lift: &LiftZone) -> Option<Approach> {
        let waypoint = lift.entered_from(self.at(spot).y);
        let mut styles = styles(&self.survey.character, Effort::Thorough);
        styles.retain(|style| style.walls == Walls::None);
        let styles: Vec<_> = styles.into_iter().filter_map(|style| style.then(waypoint)).collect();
        let mut sandbox = self.sandbox_for(&styles, [self.at(spot), waypoint.at]);
        let trial = self.trial_onto(&mut sandbox, spot, waypoint.at)?;
        let mut found = styles.into_iter().find_map(|style| trial.search(&mut sandbox, style, Effort::Quick))?;
        let room = trial.center(&mut sandbox, &mut found);
        Some(Approach { spot, maneuver: found.maneuver, room })
    }

    /// A trial that succeeds when the last lift takes hold.
    fn trial_onto(&self, sandbox: &mut Sandbox, spot: u32, entrance: DVec3) -> Option<Trial<'static>> {
        let trial = Trial::new(sandbox.put_down(self.at(spot), 0.0)?, entrance.into(), 0.0);
        Some(Trial { touches: Some(&|moment: &Moment| moment.driver.is_past_waypoints()), ..trial })
    }

    /// `first`, and then on to another lift.
    fn extended(&self, first: &Approach, lift: &LiftZone, entrance: DVec3) -> Option<Approach> {
        let mut waypoint = lift.entered_from(entrance.y);
        if let Lift::Ladder { from_top, .. } = &mut waypoint.lift {
            *from_top = false;
        }
        let ways = first.ways_to(&self.survey.character, entrance);
        let ways: Vec<_> = ways.into_iter().filter_map(|way| way.then(waypoint)).collect();
        let mut sandbox = self.sandbox_for(&ways, [self.at(first.spot), entrance]);
        let trial = self.trial_onto(&mut sandbox, first.spot, entrance)?;
        ways.into_iter().find(|&way| trial.works(&mut sandbox, way)).map(|maneuver| Approach { maneuver, ..*first })
    }

    /// How far `bounds` is from where `lift` alone would take a character, if it might be in range.
    fn miss(&self, lift: &LiftZone, bounds: &Aabb) -> Option<f64> {
        let distance = gap(bounds, &Aabb::around([lift.landing(bounds.min.y).0]));
        let speed = self.survey.character.movement().speed;
        (distance <= lift.farthest(bounds.min.y, &self.ranges.full, speed)).then_some(distance)
    }

    /// A leap by `approach` to each island that it leads to.
    fn leaps_from(&self, graph: &Graph, islands: &[usize], approach: &Approach, lift: &LiftZone) -> Vec<Leap> {
        let (start, home) = (self.at(approach.spot), islands[graph.patch(approach.spot).index()]);
        let targets = self.ranked(graph, |patch| self.miss(lift, &self.swept_bounds(&graph.patches[patch])));
        let mut tries = Tries::default();
        let to_patch = |patch: NodeIndex| {
            let (island, patch) = (islands[patch.index()], &graph.patches[patch]);
            let is_storey_away = (patch.bounds.center().y - start.y).abs() > STOREY;
            (island != home || is_storey_away).then_some(())?;
            tries.run((island, is_storey_away), || {
                let mut spots = patch.spots.clone();
                spots.retain(|&spot| !self.notes[spot as usize].is_submerged);
                sort_by_number(&mut spots, |&spot| self.at(spot).xz().distance(lift.landing(self.at(spot).y).0.xz()));
                let ends = varied(&spots, 2, self.survey.options.cell_size * 1.2, |&spot| [self.at(spot); 2]);
                ends.into_iter().find_map(|to| self.leap_to(approach, to, &self.swept_bounds(patch)))
            })
        };
        targets.into_iter().filter_map(to_patch).collect()
    }

    /// `swept` is everywhere that the spot `to` may be.
    fn leap_to(&self, approach: &Approach, to: u32, swept: &Aabb) -> Option<Leap> {
        let (source, target) = (self.spots[approach.spot as usize].place, self.spots[to as usize].place);
        let ways = approach.ways_to(&self.survey.character, target.at);
        let ends = Aabb::around([source.at, target.at]);
        let ends = if target.platform.is_some() { ends.union(swept) } else { ends };
        let mut sandbox = self.sandbox_for(&ways, [ends.min, ends.max]);
        sandbox.delays(if target.platform.is_some() { 8 } else { 2 }).find_map(|delay| {
            let trial = Trial::new(sandbox.stand(source, delay)?, target, delay);
            ways.iter().find_map(|&way| {
                let leap = self.record(&mut sandbox, [approach.spot, to], &trial, way, approach.room)?;
                self.is_robust(&mut sandbox, approach.spot, &trial, way).then_some(leap)
            })
        })
    }
}
