//! The bake: spots, then the walks between neighbours, then the leaps between patches, then the game's links.

mod cache;
mod candidates;
mod lane_cells;
mod leaps;
mod lift_leaps;
mod lifts;
mod links;
mod pairing;
mod ranges;
mod smooth;
mod spots;
mod walks;
mod workers;

use std::pin::Pin;
use std::sync::Arc;
use std::task::Poll;

pub use cache::BakeCache;
pub use workers::Progress;

use super::graph::Graph;
use super::map::{Map, MapData};
use super::search::Effort;
use super::survey::Survey;
use cache::Memo;
use leaps::LeapFinder;
use workers::{Workers, pause};

/// The most spots in one map.
pub const MAX_SPOTS: usize = 1_000_000;

/// Why a bake gave no map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum BakeError {
    #[error("it was cancelled")]
    Cancelled,
    #[error("the level is too large for {MAX_SPOTS} spots; set bounds, or raise cell_size")]
    TooLarge,
    #[error("the character has no floor to stand on; check its collision mask, its plane, its lane and bounds")]
    NoFloor,
    #[error(
        "the character follows gravity areas, so its up may change from place to place, and a bake needs one up; \
         turn use_gravity_areas off and set up_direction"
    )]
    GravityAreas,
}

type Work = Pin<Box<dyn Future<Output = Result<Map, BakeError>>>>;

/// A bake that goes on a slice at a time, for where there are no threads.
pub struct SlicedBake {
    progress: Arc<Progress>,
    work: Option<Work>,
}

impl SlicedBake {
    pub fn new(survey: Survey, progress: Arc<Progress>, cache: Arc<BakeCache>) -> Self {
        let own = progress.clone();
        let work = async move { survey.run(&Workers { threads: 1, progress: &own }, &cache).await };
        Self { progress, work: Some(Box::pin(work)) }
    }

    /// Does one small piece of work, and more for as long as `has_time`. Returns the result, once, when there is one.
    pub fn advance(&mut self, mut has_time: impl FnMut() -> bool) -> Option<Result<Map, BakeError>> {
        loop {
            if let Poll::Ready(result) = self.progress.resume(self.work.as_mut()?.as_mut()) {
                self.work = None;
                return Some(result.flatten());
            }
            has_time().then_some(())?;
        }
    }
}

impl Survey {
    /// Bakes on `threads` threads, the caller's among them. The map is the same on any number.
    pub fn bake(&self, threads: usize, progress: &Progress) -> Result<Map, BakeError> {
        self.bake_with(threads, progress, &BakeCache::default())
    }

    /// The same map, sooner if `cache` was last used for a like level.
    pub fn bake_with(&self, threads: usize, progress: &Progress, cache: &BakeCache) -> Result<Map, BakeError> {
        progress.finish(self.run(&Workers { threads, progress }, cache))?
    }

    async fn run(&self, workers: &Workers<'_>, cache: &BakeCache) -> Result<Map, BakeError> {
        if self.has_gravity_areas {
            return Err(BakeError::GravityAreas);
        }
        let memo = Memo::new(self, cache);
        let (spots, notes, walks) = spots::find(self, &memo, workers).await?;
        if spots.is_empty() {
            return Err(BakeError::NoFloor);
        }
        let mut graph = Graph::new(&spots, &walks, self.options.cell_size);
        pause().await;
        let (finder, mut leaps) = (LeapFinder::new(self, &memo, &spots, notes, &graph).await, Vec::new());
        // Most leaps are easy. Only the places that they leave cut off are worth the search for hard ones.
        finder.find(&mut graph, &mut leaps, Effort::Quick, workers, 0.4..0.78).await?;
        let ((approaches, lifted), known) = (finder.find_by_lifts(&graph, workers, 0.78..0.8).await?, leaps.len());
        leaps.extend(lifted);
        graph.add_leaps(&spots, &leaps, known);
        finder.find(&mut graph, &mut leaps, Effort::Thorough, workers, 0.8..1.0).await?;
        cache.drop_unused();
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
        pause().await;
        let map = Map::new(data, graph);
        let links = links::find(self, &map);
        Ok(map.with_leaps(links))
    }
}
