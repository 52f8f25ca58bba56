//! Walks from each spot to its neighbours.

use std::ops::Range;

use glam::DVec3;

use super::BakeError;
use super::cache::Memo;
use super::smooth::are_close;
use super::spots::{MAX_DIVE, SpotInfo, Tile};
use super::workers::{Workers, pause};
use crate::Spot;
use crate::graph::index_of;
use foothold_sim::{Aabb, BoxTree};

/// How many walks over open ground each job tries. If those work, the rest are taken as read.
const OPEN_SAMPLES: usize = 8;

/// The pairs of spots that can be walked, crawled or swum, in order. Each job is some of one tile's spots.
pub(super) async fn find(
    spots: &[Spot],
    notes: &[SpotInfo],
    jobs: &[(&Tile<'_>, Range<usize>)],
    memo: &Memo<'_>,
    workers: &Workers<'_>,
) -> Result<Vec<[u32; 2]>, BakeError> {
    let index = index_of(spots);
    let walks = workers.map(jobs, 0.25..0.4, async |(tile, own)| {
        let mut pairs = neighbours(tile, spots, notes, &index, own.clone());
        let end = |spot: u32| (spots[spot as usize].place.at, notes[spot as usize].is_open);
        let ends: Vec<_> = pairs.iter().map(|pair| pair.map(end)).collect();
        let region = Aabb::around(ends.as_flattened().iter().map(|end| end.0)).grown(2.0);
        if !pairs.is_empty() {
            let inputs = ("walks", memo.platform(tile.platform()), &ends);
            let mut works = memo.get(&region, inputs, async || try_each(tile, region, &ends).await).await.into_iter();
            pairs.retain(|_| works.next() == Some(true));
        }
        pairs
    });
    Ok(walks.await?.concat())
}

/// Each of the spots `own` with each whose square touches its own, in order.
fn neighbours(
    tile: &Tile,
    spots: &[Spot],
    notes: &[SpotInfo],
    index: &BoxTree<u32>,
    own: Range<usize>,
) -> Vec<[u32; 2]> {
    let max_rise = tile.survey.character.capsule().step_height + tile.survey.options.cell_size * 2.0;
    let mut pairs = Vec::new();
    for from in own {
        let (spot, swims) = (&spots[from], notes[from].swims);
        let around = |rise: f64| {
            let slack = DVec3::new(1e-3, rise, 1e-3);
            Aabb::new(spot.bounds().min - slack, spot.bounds().max + slack)
        };
        let on_foot = around(max_rise);
        index.visit(&if swims { around(MAX_DIVE.max(max_rise)) } else { on_foot }, |bounds, &to| {
            let is_near = !swims || notes[to as usize].swims || bounds.intersects(&on_foot);
            if to as usize != from && is_near && spots[to as usize].place.platform == spot.place.platform {
                pairs.push([from as u32, to]);
            }
        });
    }
    pairs.sort_unstable();
    pairs
}

/// Whether each walk works. An end is a place, and whether it is on open ground.
async fn try_each(tile: &Tile<'_>, region: Aabb, walks: &[[(DVec3, bool); 2]]) -> Vec<bool> {
    let (mut sandbox, mut works) = (tile.sandbox(region), Vec::with_capacity(walks.len()));
    let (mut samples, mut samples_work) = (0, true);
    for group in walks.chunk_by(|a, b| a[0] == b[0]) {
        let mut start = None;
        for &[(from, from_open), (to, to_open)] in group {
            let is_open = from_open && to_open && are_close(&sandbox, from, to, tile.survey.options.cell_size);
            let arrives = is_open && samples >= OPEN_SAMPLES && samples_work
                || (*start.get_or_insert_with(|| sandbox.put_down(from, 0.0)))
                    .is_some_and(|start| sandbox.walks(&start, to.into(), 0.0));
            (samples, samples_work) = (samples + usize::from(is_open), samples_work && (arrives || !is_open));
            works.push(arrives);
        }
        pause().await;
    }
    works
}
