//! Finds the leaps that go by springs, ladders and updrafts: first the ways onto each, and then where those lead.

use std::collections::BTreeMap;
use std::ops::Range as Share;

use glam::{DVec3, Vec3Swizzles};
use petgraph::graph::NodeIndex;

use super::BakeError;
use super::candidates::gap;
use super::leaps::LeapFinder;
use super::lifts::{self, LiftZone};
use super::workers::{Workers, pause};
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
    async fn run<T>(&mut self, key: (usize, bool), attempt: impl AsyncFnOnce() -> Option<T>) -> Option<T> {
        let count = Some(self.0.entry(key).or_default()).filter(|count| **count < PATCH_TRIES)?;
        let found = attempt().await;
        *count = if found.is_some() { PATCH_TRIES } else { *count + 1 };
        found
    }
}

async fn find_map<T>(spots: Vec<u32>, attempt: impl AsyncFn(u32) -> Option<T>) -> Option<T> {
    for spot in spots {
        if let found @ Some(_) = attempt(spot).await {
            return found;
        }
    }
    None
}

impl LeapFinder<'_> {
    pub async fn find_by_lifts(
        &self,
        graph: &Graph,
        workers: &Workers<'_>,
        share: Share<f64>,
    ) -> Result<(Vec<Approach>, Vec<Leap>), BakeError> {
        let lifts = lifts::find(self.survey);
        if lifts.is_empty() {
            return Ok(Default::default());
        }
        let (islands, middle) = (graph.islands(), share.start.midpoint(share.end));
        let island = |arrival: &Arrival| islands[graph.patch(arrival.0.spot).index()];
        let numbered: Vec<_> = lifts.iter().enumerate().collect();
        let direct = workers
            .map(&numbered, share.start..middle, async |&(index, lift)| {
                self.approaches(graph, &islands, lift).await.into_iter().map(|it| (it, index)).collect::<Vec<_>>()
            })
            .await?;
        // One lift may lead straight to another, which its island has no other way onto.
        let (mut arrivals, mut next) = (direct.concat(), 0);
        while let Some(&first) = arrivals.get(next) {
            for (index, lift) in lifts.iter().enumerate() {
                let is_known = || arrivals.iter().any(|other| other.1 == index && island(other) == island(&first));
                let entrance = lift.entered_from(lifts[first.1].landing(f64::INFINITY).0.y - STOREY).at;
                if self.miss(&lifts[first.1], &Aabb::around([entrance])).is_some() && !is_known() {
                    arrivals.extend(self.extended(&first.0, lift, entrance).await.map(|approach| (approach, index)));
                }
            }
            next += 1;
        }
        let leaps = workers
            .map(&arrivals, middle..share.end, async |(approach, lift)| {
                self.leaps_from(graph, &islands, approach, &lifts[*lift]).await
            })
            .await?;
        Ok((arrivals.into_iter().map(|arrival| arrival.0).collect(), leaps.concat()))
    }

    /// What `work` gives in a sandbox that holds `ways` between `ends`. It may depend on nothing else but `inputs`.
    async fn try_ways<T: Clone + Send + Sync + 'static>(
        &self,
        ways: &[Maneuver],
        ends: [DVec3; 2],
        inputs: impl serde::Serialize,
        work: impl FnOnce(&mut Sandbox) -> T,
    ) -> T {
        let bounds = ways.iter().fold(Aabb::around(ends), |all, way| all.union(&way.bounds(ends)));
        let region = leap_region(&self.survey.character, bounds);
        pause().await;
        self.memo.get(&region, (inputs, ways, ends), async || work(&mut self.survey.sandbox(region))).await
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
    async fn approaches(&self, graph: &Graph, islands: &[usize], lift: &LiftZone) -> Vec<Approach> {
        let sources = self.ranked(graph, |patch| {
            let (bounds, is_still) = (&graph.patches[patch].bounds, graph.patches[patch].platform.is_none());
            let entrance = lift.entered_from(bounds.max.y).at;
            let (distance, rise) = (gap(bounds, &Aabb::around([entrance])), entrance.y - bounds.max.y);
            (is_still && distance <= self.ranges.full.at(rise)).then_some(distance + rise.abs() * 0.5)
        });
        let (foot, mut tries) = (lift.entered_from(f64::NEG_INFINITY), Tries::default());
        let mut found = Vec::new();
        for patch in sources {
            let is_up = matches!(foot.lift, Lift::Ladder { .. })
                && graph.patches[patch].bounds.max.y > foot.at.y + STOREY * 2.0;
            let approach = tries.run((islands[patch.index()], is_up), async || {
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
                find_map(starts, async |spot| self.approach(spot, lift).await).await
            });
            found.extend(approach.await);
        }
        found
    }

    async fn approach(&self, spot: u32, lift: &LiftZone) -> Option<Approach> {
        let waypoint = lift.entered_from(self.at(spot).y);
        let mut styles = styles(&self.survey.character, Effort::Thorough);
        styles.retain(|style| style.walls == Walls::None);
        let styles: Vec<_> = styles.into_iter().filter_map(|style| style.then(waypoint)).collect();
        let search = |sandbox: &mut Sandbox| {
            let trial = self.trial_onto(sandbox, spot, waypoint.at)?;
            let mut found = styles.iter().find_map(|&style| trial.search(sandbox, style, Effort::Quick))?;
            let room = trial.center(sandbox, &mut found);
            Some((found.centered.filter(|&it| trial.works(sandbox, it)).unwrap_or(found.maneuver), room))
        };
        let (maneuver, room) = self.try_ways(&styles, [self.at(spot), waypoint.at], "approach", search).await?;
        Some(Approach { spot, maneuver, room })
    }

    /// A trial that succeeds when the last lift takes hold.
    fn trial_onto(&self, sandbox: &mut Sandbox, spot: u32, entrance: DVec3) -> Option<Trial<'static>> {
        let trial = Trial::new(sandbox.put_down(self.at(spot), 0.0)?, entrance.into(), 0.0);
        Some(Trial { touches: Some(&|moment: &Moment| moment.driver.is_past_waypoints()), ..trial })
    }

    /// `first`, and then on to another lift.
    async fn extended(&self, first: &Approach, lift: &LiftZone, entrance: DVec3) -> Option<Approach> {
        let mut waypoint = lift.entered_from(entrance.y);
        if let Lift::Ladder { from_top, .. } = &mut waypoint.lift {
            *from_top = false;
        }
        let ways = first.ways_to(&self.survey.character, entrance);
        let ways: Vec<_> = ways.into_iter().filter_map(|way| way.then(waypoint)).collect();
        let search = |sandbox: &mut Sandbox| {
            let trial = self.trial_onto(sandbox, first.spot, entrance)?;
            ways.iter().copied().find(|&way| trial.works(sandbox, way))
        };
        let maneuver = self.try_ways(&ways, [self.at(first.spot), entrance], "extended", search).await?;
        Some(Approach { maneuver, ..*first })
    }

    /// How far `bounds` is from where `lift` alone would take a character, if it might be in range.
    fn miss(&self, lift: &LiftZone, bounds: &Aabb) -> Option<f64> {
        let distance = gap(bounds, &Aabb::around([lift.landing(bounds.min.y).0]));
        let speed = self.survey.character.movement().speed;
        (distance <= lift.farthest(bounds.min.y, &self.ranges.full, speed)).then_some(distance)
    }

    /// A leap by `approach` to each island that it leads to.
    async fn leaps_from(&self, graph: &Graph, islands: &[usize], approach: &Approach, lift: &LiftZone) -> Vec<Leap> {
        let (start, home) = (self.at(approach.spot), islands[graph.patch(approach.spot).index()]);
        let targets = self.ranked(graph, |patch| self.miss(lift, &self.swept_bounds(&graph.patches[patch])));
        let (mut tries, mut leaps) = (Tries::default(), Vec::new());
        for patch in targets {
            let (island, patch) = (islands[patch.index()], &graph.patches[patch]);
            let is_storey_away = (patch.bounds.center().y - start.y).abs() > STOREY;
            if island == home && !is_storey_away {
                continue;
            }
            let leap = tries.run((island, is_storey_away), async || {
                let mut spots = patch.spots.clone();
                spots.retain(|&spot| !self.notes[spot as usize].is_submerged);
                sort_by_number(&mut spots, |&spot| self.at(spot).xz().distance(lift.landing(self.at(spot).y).0.xz()));
                let ends = varied(&spots, 2, self.survey.options.cell_size * 1.2, |&spot| [self.at(spot); 2]);
                find_map(ends, async |to| self.leap_to(approach, to, &self.swept_bounds(patch)).await).await
            });
            leaps.extend(leap.await);
        }
        leaps
    }

    /// `swept` is everywhere that the spot `to` may be.
    async fn leap_to(&self, approach: &Approach, to: u32, swept: &Aabb) -> Option<Leap> {
        let (source, target) = (self.spots[approach.spot as usize].place, self.spots[to as usize].place);
        let ways = approach.ways_to(&self.survey.character, target.at);
        let ends = Aabb::around([source.at, target.at]);
        let ends = if target.platform.is_some() { ends.union(swept) } else { ends };
        let search = |sandbox: &mut Sandbox| {
            sandbox.delays(if target.platform.is_some() { 8 } else { 2 }).find_map(|delay| {
                let trial = Trial::new(sandbox.stand(source, delay)?, target, delay);
                ways.iter().find_map(|&way| {
                    let leap = self.record(sandbox, [approach.spot, to], &trial, way, approach.room)?;
                    self.is_robust(sandbox, approach.spot, &trial, way).then_some(leap)
                })
            })
        };
        let inputs = ("lifted", [source, target].map(|it| self.memo.place(it)), approach.room);
        Some(Leap { from: approach.spot, to, ..self.try_ways(&ways, [ends.min, ends.max], inputs, search).await? })
    }
}
