//! Spots and links as two graphs: a fine one, and a coarse one of patches that narrows each search of it.

use std::collections::BTreeMap;

use glam::{DVec3, Vec3Swizzles};
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::{DiGraph, EdgeReference, NodeIndex};
use petgraph::unionfind::UnionFind;
use petgraph::visit::{Dfs, EdgeFiltered, EdgeRef, Reversed};

use super::map::{Leap, Spot};
use foothold_sim::{Aabb, BoxTree};

/// The side of a patch, in cells.
const PATCH_CELLS: f64 = 8.0;
/// Over 1, a search takes a route a little longer than the best for far less work.
const HEURISTIC_WEIGHT: f64 = 1.3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Edge {
    /// In metres of walking.
    cost: f64,
    pub leap: Option<u32>,
}

/// Spots close together that can all be walked to from each other.
#[derive(Clone, Debug)]
pub(super) struct Patch {
    pub spots: Vec<u32>,
    pub bounds: Aabb,
    pub platform: Option<u32>,
}

#[derive(Debug)]
pub(super) struct Graph {
    links: DiGraph<DVec3, Edge>,
    pub patches: DiGraph<Patch, f64>,
    patch_of: Vec<NodeIndex>,
    index: BoxTree<u32>,
}

/// Finds spots by their squares.
pub(super) fn index_of(spots: &[Spot]) -> BoxTree<u32> {
    let mut index = BoxTree::default();
    for (number, spot) in spots.iter().enumerate() {
        index.insert(spot.bounds(), number as u32);
    }
    index
}

impl Graph {
    /// `walks` must be sorted.
    pub fn new(spots: &[Spot], walks: &[[u32; 2]], cell_size: f64) -> Self {
        let tile = |spot: u32| (spots[spot as usize].center() / (cell_size * PATCH_CELLS)).floor();
        let mut groups = UnionFind::new(spots.len());
        for &[from, to] in walks {
            if from < to && tile(from) == tile(to) && walks.binary_search(&[to, from]).is_ok() {
                groups.union(from, to);
            }
        }
        let (links, patches) = (DiGraph::with_capacity(spots.len(), walks.len()), DiGraph::new());
        let mut graph = Self { links, patches, patch_of: Vec::new(), index: index_of(spots) };
        let mut known = BTreeMap::new();
        for (number, spot) in (0..).zip(spots) {
            let fresh = || {
                graph.patches.add_node(Patch { spots: Vec::new(), bounds: Aabb::EMPTY, platform: spot.place.platform })
            };
            let id = *known.entry(groups.find_mut(number)).or_insert_with(fresh);
            let patch = &mut graph.patches[id];
            patch.spots.push(number);
            patch.bounds = patch.bounds.union(&Aabb::around([spot.place.at]));
            graph.patch_of.push(id);
            graph.links.add_node(spot.place.at);
        }
        for &[from, to] in walks {
            let cost = spots[from as usize].place.at.distance(spots[to as usize].place.at);
            graph.add(spots, from, to, Edge { cost, leap: None });
        }
        graph
    }

    /// Adds the leaps from the `first` on.
    pub fn add_leaps(&mut self, spots: &[Spot], leaps: &[Leap], first: usize) {
        for (number, leap) in (0..).zip(leaps).skip(first) {
            if self.link(leap.from, leap.to).is_none() {
                self.add(spots, leap.from, leap.to, Edge { cost: leap.cost, leap: Some(number) });
            }
        }
    }

    fn add(&mut self, spots: &[Spot], from: u32, to: u32, link: Edge) {
        self.links.add_edge(from.into(), to.into(), link);
        let (a, b) = (self.patch(from), self.patch(to));
        if a != b {
            let inside = |patch, spot: u32| self.middle(patch).distance(spots[spot as usize].place.at);
            let cost = inside(a, from) + link.cost + inside(b, to);
            let known = self.patches.find_edge(a, b).map_or(cost, |edge| self.patches[edge]);
            self.patches.update_edge(a, b, cost.min(known));
        }
    }

    pub fn middle(&self, patch: NodeIndex) -> DVec3 {
        self.patches[patch].bounds.center()
    }

    pub fn patch(&self, spot: u32) -> NodeIndex {
        self.patch_of[spot as usize]
    }

    pub fn link(&self, from: u32, to: u32) -> Option<Edge> {
        Some(self.links[self.links.find_edge(from.into(), to.into())?])
    }

    /// The spots that can be walked to from `spot`, and back from.
    pub fn neighbours(&self, spot: u32) -> impl Iterator<Item = u32> {
        let walks = self.links.edges(spot.into()).filter(|edge| edge.weight().leap.is_none());
        (walks.map(|edge| edge.target().index() as u32))
            .filter(move |&other| self.link(other, spot).is_some_and(|back| back.leap.is_none()))
    }

    /// The spots whose squares touch `region`, in order. Those on a platform are where it starts.
    pub fn spots_in(&self, region: &Aabb) -> Vec<u32> {
        let mut found = Vec::new();
        self.index.visit(region, |_, &spot| found.push(spot));
        found.sort_unstable();
        found
    }

    /// For each patch, the number of its island. An island's patches all lead to each other.
    pub fn islands(&self) -> Vec<usize> {
        let mut islands = vec![0; self.patches.node_count()];
        for (island, patches) in kosaraju_scc(&self.patches).iter().enumerate() {
            patches.iter().for_each(|patch| islands[patch.index()] = island);
        }
        islands
    }

    /// For each patch, whether it can be reached from one of `starts`; or, `backward`, whether it leads to one.
    pub fn flood(&self, starts: &[u32], backward: bool) -> Vec<bool> {
        let mut flooded = vec![false; self.patches.node_count()];
        let mut search = Dfs::empty(&self.patches);
        search.stack.extend(starts.iter().map(|&spot| self.patch(spot)));
        while let Some(patch) = if backward { search.next(Reversed(&self.patches)) } else { search.next(&self.patches) }
        {
            flooded[patch.index()] = true;
        }
        flooded
    }

    /// Marks as `visited` the spots that can be reached from one of `starts`, by the links that `allows` accepts.
    pub fn flood_spots(&self, starts: &[u32], visited: &mut [bool], allows: impl Fn(&Edge) -> bool) {
        let mut waiting: Vec<_> = starts.iter().map(|&spot| NodeIndex::from(spot)).collect();
        while let Some(spot) = waiting.pop() {
            if !std::mem::replace(&mut visited[spot.index()], true) {
                waiting.extend(self.links.edges(spot).filter(|edge| allows(edge.weight())).map(|edge| edge.target()));
            }
        }
    }

    /// The spots from `from` to `to`, both included, by links that `allows` accepts.
    pub fn path(&self, from: u32, to: u32, allows: &dyn Fn(u32, u32) -> bool) -> Option<Vec<u32>> {
        let (last, goal) = (self.patch(to), self.links[NodeIndex::from(to)]);
        let guess = |patch| self.middle(patch).xz().distance(self.middle(last).xz()) * HEURISTIC_WEIGHT;
        let (_, corridor) = astar(&self.patches, self.patch(from), |it| it == last, |edge| *edge.weight(), guess)?;

        // Each patch of the corridor looks to the one after next, and knows how far the goal is from there.
        let mut outlooks = BTreeMap::new();
        let mut beyond = (goal, 0.0);
        for (index, &patch) in corridor.iter().enumerate().rev() {
            if let Some(&ahead) = corridor.get(index + 2).filter(|&&ahead| ahead != last) {
                beyond = (self.middle(ahead), beyond.1 + self.middle(ahead).distance(beyond.0));
            }
            outlooks.insert(patch, beyond);
        }
        let search = |narrow: bool| {
            let outlook = |spot: NodeIndex| outlooks.get(&self.patch_of[spot.index()]).filter(|_| narrow);
            let allowed = EdgeFiltered::from_fn(&self.links, |edge: EdgeReference<Edge>| {
                (!narrow || outlook(edge.target()).is_some())
                    && allows(edge.source().index() as u32, edge.target().index() as u32)
            });
            let guess = |spot| {
                let (ahead, rest) = outlook(spot).copied().unwrap_or((goal, 0.0));
                (self.links[spot].distance(ahead) + rest) * HEURISTIC_WEIGHT
            };
            astar(&allowed, from.into(), |spot| spot.index() == to as usize, |edge| edge.weight().cost, guess)
        };
        let (_, path) = search(true).or_else(|| search(false))?;
        Some(path.into_iter().map(|spot| spot.index() as u32).collect())
    }
}
