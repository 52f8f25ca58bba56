//! The bake: spots, then the walks between neighbours, then the leaps between patches, then the game's links.

mod candidates;
mod leaps;
mod lift_leaps;
mod lifts;
mod links;
mod ranges;
mod spots;
mod workers;

pub use workers::Progress;

use super::graph::Graph;
use super::map::{Map, MapData};
use super::search::Effort;
use super::survey::Survey;
use leaps::LeapFinder;
use workers::Workers;

/// The most spots in one map.
pub const MAX_SPOTS: usize = 1_000_000;

/// Why a bake gave no map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BakeError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the level is too large for {MAX_SPOTS} spots; set bounds, or raise cell_size")]
    TooLarge,
    #[error("the character has no floor to stand on; check its collision mask, its plane and bounds")]
    NoFloor,
}

impl Survey {
    /// Bakes on `threads` threads, the caller's among them. The map is the same on any number.
    pub fn bake(&self, threads: usize, progress: &Progress) -> Result<Map, BakeError> {
        let workers = Workers { threads, progress };
        let (spots, notes, walks) = spots::find(self, &workers)?;
        if spots.is_empty() {
            return Err(BakeError::NoFloor);
        }
        let mut graph = Graph::new(&spots, &walks, self.options.cell_size);
        let finder = LeapFinder::new(self, &spots, notes, &graph);
        // Most leaps are easy. Only the places that they leave cut off are worth the search for hard ones.
        let mut leaps = Vec::new();
        let mut add = |graph: &mut Graph, found: Vec<_>| {
            let known = leaps.len();
            leaps.extend(found);
            graph.add_leaps(&spots, &leaps, known);
        };
        let easy = finder.find(&graph, Effort::Quick, &workers, 0.5..0.78)?;
        add(&mut graph, easy);
        let (approaches, lifted) = finder.find_by_lifts(&graph, &workers, 0.78..0.8)?;
        add(&mut graph, lifted);
        let hard = finder.find(&graph, Effort::Thorough, &workers, 0.8..1.0)?;
        add(&mut graph, hard);
        let (fingerprint, layout, range) = (self.fingerprint(), self.layout.clone(), finder.ranges.full);
        let data = MapData {
            fingerprint,
            options: self.options,
            plane: self.plane(),
            layout,
            range,
            spots,
            walks,
            leaps,
            approaches,
        };
        let map = Map::new(data, graph);
        let links = links::find(self, &map);
        Ok(map.with_leaps(links))
    }
}
