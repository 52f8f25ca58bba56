//! Decides which pairs of patches are worth a search for a leap.
//!
//! Short gaps go first. A longer one is tried only if the leaps found by then leave no good way across it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};
use std::ops::Range as Share;

use petgraph::graph::NodeIndex;
use petgraph::visit::EdgeRef;

use super::BakeError;
use super::candidates::gap;
use super::leaps::LeapFinder;
use super::workers::Workers;
use crate::Leap;
use crate::graph::Graph;
use crate::range::HIGHEST;
use crate::search::Effort;
use foothold_sim::Aabb;
use foothold_sim::level::order::{CollectTree, sort_by};

/// The longest gap of each round, in metres.
const ROUNDS: [f64; 5] = [0.0, 2.0, 5.0, 12.0, f64::INFINITY];
/// A way is good if it costs no more than this many times the straight line, plus some seconds of running: these if
/// it can be walked both ways, and else these, which allow for one leap.
const DETOUR: f64 = 1.3;
const SPARE_SECONDS: (f64, f64) = (0.5, 3.0);

/// Which islands lead to which.
struct Bridges {
    island_of: Vec<usize>,
    pairs: BTreeSet<(usize, usize)>,
}

impl Bridges {
    fn new(graph: &Graph) -> Self {
        let island_of = graph.islands();
        let islands = |from: NodeIndex, to: NodeIndex| (island_of[from.index()], island_of[to.index()]);
        let pairs = graph.patches.edge_references().map(|edge| islands(edge.source(), edge.target())).collect();
        Self { island_of, pairs }
    }

    /// Adds the islands that can be reached from `patch`.
    fn flood(&self, patch: NodeIndex, reached: &mut BTreeSet<usize>) {
        let mut waiting = vec![self.island_of[patch.index()]];
        while let Some(island) = waiting.pop() {
            if reached.insert(island) {
                waiting.extend(self.pairs.range((island, 0)..(island + 1, 0)).map(|pair| pair.1));
            }
        }
    }
}

/// Lowers `costs` by the ways on from `start`, which costs `cost` to get to, as far as `limit`.
fn spread(graph: &Graph, costs: &mut BTreeMap<NodeIndex, f64>, start: NodeIndex, cost: f64, limit: f64) {
    // Numbers that are not negative are in the order of their bits.
    let mut waiting = BinaryHeap::from([Reverse((cost.to_bits(), start))]);
    while let Some(Reverse((bits, patch))) = waiting.pop() {
        let cost = f64::from_bits(bits);
        if cost <= limit && costs.get(&patch).is_none_or(|&known| cost < known) {
            costs.insert(patch, cost);
            waiting.extend(graph.patches.edges(patch).map(|it| Reverse(((cost + it.weight()).to_bits(), it.target()))));
        }
    }
}

impl LeapFinder<'_> {
    /// Adds the leaps that it finds to `graph` and `leaps`.
    pub async fn find(
        &self,
        graph: &mut Graph,
        leaps: &mut Vec<Leap>,
        effort: Effort,
        workers: &Workers<'_>,
        share: Share<f64>,
    ) -> Result<(), BakeError> {
        let sources: Vec<_> = graph.patches.node_indices().collect();
        let all =
            workers.map(&sources, share.start..share.start, async |&from| (from, self.targets(graph, from, effort)));
        let (all, mut shortest) = (all.await?, -1.0);
        for (round, longest) in ROUNDS.into_iter().enumerate() {
            let part = |round: usize| share.start + (share.end - share.start) * round as f64 / ROUNDS.len() as f64;
            let bridges = (effort == Effort::Thorough).then(|| Bridges::new(graph));
            let found = workers.map(&all, part(round)..part(round + 1), async |(from, targets)| {
                let targets = targets.iter().filter(|it| it.1 > shortest && it.1 <= longest).map(|it| it.0).collect();
                match &bridges {
                    Some(bridges) => self.to_new_islands(graph, bridges, *from, targets).await,
                    None => self.shortcuts(graph, *from, targets).await,
                }
            });
            let (found, known) = (found.await?, leaps.len());
            leaps.extend(found.concat());
            graph.add_leaps(self.spots, leaps, known);
            shortest = longest;
        }
        Ok(())
    }

    /// The patches that might be in range, the nearest first, each with its gap.
    fn targets(&self, graph: &Graph, from: NodeIndex, effort: Effort) -> Vec<(NodeIndex, f64)> {
        let (source, mut found) = (&graph.patches[from], Vec::new());
        let (own, most) = (self.swept_bounds(source), self.farthest(-HIGHEST, true, effort).max(0.0));
        let region =
            Aabb::new((own.min - most).with_y(Aabb::EVERYWHERE.min.y), (own.max + most).with_y(own.max.y + HIGHEST));
        self.patches.visit(&region, |bounds, &to| {
            let (rides, gap) = (source.platform != graph.patches[to].platform, gap(&own, bounds));
            if to != from && gap <= self.farthest(bounds.min.y - own.max.y, rides, effort) {
                found.push((gap + own.center().distance(bounds.center()) * 0.2, to, gap));
            }
        });
        sort_by(&mut found, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        found.into_iter().map(|found| (found.1, found.2)).collect()
    }

    /// Easy leaps to those of `targets` that there is no good way to.
    async fn shortcuts(&self, graph: &Graph, from: NodeIndex, mut targets: Vec<NodeIndex>) -> Vec<Leap> {
        let beside = |patch: NodeIndex| self.beside[patch.index()].iter().copied().chain([patch]);
        let mut served: BTreeSet<_> = graph.patches.neighbors(from).chain([from]).flat_map(beside).collect_tree();
        targets.retain(|to| !served.contains(to));
        let good_cost = |to: NodeIndex| {
            let can_walk = self.walk_islands[from.index()] == self.walk_islands[to.index()];
            let seconds = if can_walk { SPARE_SECONDS.0 } else { SPARE_SECONDS.1 };
            graph.middle(from).distance(graph.middle(to)) * DETOUR + seconds * self.survey.character.movement().speed
        };
        let limit = targets.iter().fold(-1.0, |most, &to| good_cost(to).max(most));
        let (mut costs, mut leaps) = (BTreeMap::new(), Vec::new());
        spread(graph, &mut costs, from, 0.0, limit);
        for to in targets {
            if !served.contains(&to)
                && costs.get(&to).is_none_or(|&cost| cost > good_cost(to))
                && let Some(leap) = self.between(graph, &graph.patches[from], &graph.patches[to], Effort::Quick).await
            {
                served.extend(beside(to));
                spread(graph, &mut costs, to, leap.cost, limit);
                leaps.push(leap);
            }
        }
        leaps
    }

    /// Leaps of any kind to those of `targets` that there is no way to at all.
    async fn to_new_islands(
        &self,
        graph: &Graph,
        bridges: &Bridges,
        from: NodeIndex,
        targets: Vec<NodeIndex>,
    ) -> Vec<Leap> {
        let (island, mut reached, mut leaps) =
            (|it: NodeIndex| bridges.island_of[it.index()], BTreeSet::new(), Vec::new());
        for to in targets.into_iter().filter(|&to| island(to) != island(from)) {
            bridges.flood(from, &mut reached);
            if !reached.contains(&island(to))
                && let Some(leap) =
                    self.between(graph, &graph.patches[from], &graph.patches[to], Effort::Thorough).await
            {
                bridges.flood(to, &mut reached);
                leaps.push(leap);
            }
        }
        leaps
    }
}
