//! Finds the spots to stand on.
//!
//! The level is cut into squares, and a square into quarters until it is one cell or holds nothing but one flat floor.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::cache::Memo;
use super::lane_cells::{self, LaneCell};
use super::smooth::is_open_ground;
use super::workers::{Workers, pause};
use super::{BakeError, MAX_SPOTS, walks};
use crate::course::Line;
use crate::floors::{column, footprint, may_be_floor, plumb};
use crate::layout::{Layout, Place};
use crate::sandbox::Sandbox;
use crate::{Spot, Survey, abilities, zones};
use foothold_sim::level::{Primitive, ZoneKind};
use foothold_sim::ready::Swim;
use foothold_sim::{Aabb, World};

/// The side of the largest square, in cells.
const TILE_CELLS: f64 = 32.0;
/// How many cells round a square must be open for it to stay whole.
const OPEN_CELLS: f64 = 2.0;
/// How far above a spot, in metres, ceilings are looked for.
const MAX_HEADROOM: f64 = 12.0;
/// The most that one swim goes up or down, in metres.
pub(super) const MAX_DIVE: f64 = 40.0;
const CORNERS: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::new(-1.0, 1.0), DVec2::ONE];

/// What the search for leaps wants to know of a spot.
#[derive(Clone, Copy, Debug)]
pub(super) struct SpotInfo {
    /// How far the head can rise.
    pub headroom: f64,
    pub one_way: bool,
    pub swims: bool,
    /// It has no room to stand up.
    pub crouches: bool,
    /// It is too deep under water to leap from.
    pub is_submerged: bool,
    /// There is nothing round it but gentle ground.
    pub is_open: bool,
    /// Toward the side where it cannot walk on, if there is one.
    pub outward: Option<DVec2>,
}

/// The bodies that stand still, or one platform.
pub(super) struct Part {
    platform: Option<u32>,
    world: World,
    layout: Layout,
    bounds: Aabb,
}

pub(super) struct Tile<'a> {
    pub survey: &'a Survey,
    part: &'a Part,
    center: DVec2,
    /// The part's bounds, cut down to what is here so that a change elsewhere leaves them alone.
    bounds: Aabb,
    /// On a lane, it has these in place of squares.
    cells: &'a [LaneCell],
}

type Findings = (Vec<Spot>, Vec<SpotInfo>, Vec<[u32; 2]>);

pub(super) async fn find(survey: &Survey, memo: &Memo<'_>, workers: &Workers<'_>) -> Result<Findings, BakeError> {
    let platforms = [None].into_iter().chain((0..survey.layout.platforms.len() as u32).map(Some));
    let parts: Vec<_> = platforms.map(|platform| Part::new(survey, platform)).collect();
    let cells = survey.lane().map(|lane| lane_cells::cut(&lane, survey.options.cell_size)).transpose()?;
    let mut tiles = Vec::new();
    for part in parts.iter().filter(|part| part.bounds.min.cmple(part.bounds.max).all()) {
        if let Some(cells) = &cells {
            for cells in cells.chunks(TILE_CELLS as usize / 2) {
                let tile = Tile::new(survey, memo, part, cells[cells.len() / 2].line.at.xz());
                tiles.extend(tile.map(|tile| Tile { cells, ..tile }));
            }
            continue;
        }
        let side = survey.options.cell_size * TILE_CELLS;
        let (first, last) = ((part.bounds.min.xz() / side).floor(), (part.bounds.max.xz() / side).floor());
        let (columns, rows) = (last.x - first.x + 1.0, survey.plane().map_or(last.y - first.y + 1.0, |_| 1.0));
        if columns * rows + tiles.len() as f64 > MAX_SPOTS as f64 {
            return Err(BakeError::TooLarge);
        }
        for (x, z) in (0..rows as u32).flat_map(|z| (0..columns as u32).map(move |x| (x, z))) {
            let center = (first + DVec2::new(x.into(), z.into()) + 0.5) * side;
            tiles.extend(Tile::new(survey, memo, part, survey.plane().map_or(center, |z| center.with_y(z))));
        }
    }

    let count = AtomicUsize::new(0);
    let found = workers
        .map(&tiles, 0.0..0.25, async |tile| {
            let spots = if count.load(Relaxed) > MAX_SPOTS { Vec::new() } else { tile.cached_spots(memo).await };
            count.fetch_add(spots.len(), Relaxed);
            spots
        })
        .await?;
    if count.into_inner() > MAX_SPOTS {
        return Err(BakeError::TooLarge);
    }
    let (mut spots, mut notes, mut jobs) = (Vec::new(), Vec::new(), Vec::new());
    for (tile, found) in tiles.iter().zip(&found) {
        for some in found.chunks(256) {
            jobs.push((tile, spots.len()..spots.len() + some.len()));
            spots.extend(some.iter().map(|found| found.0));
            notes.extend(some.iter().map(|found| found.1));
        }
    }

    let walks = walks::find(&spots, &notes, &jobs, memo, workers).await?;
    Ok((spots, notes, walks))
}

impl Part {
    fn new(survey: &Survey, platform: Option<u32>) -> Self {
        let world = survey.part(platform);
        let hazards = if platform.is_none() { survey.layout.hazards.clone() } else { Vec::new() };
        let bounds = survey.bounds_of(&world, platform.is_some());
        Self { platform, world, layout: Layout { platforms: Vec::new(), hazards, frame: survey.layout.frame }, bounds }
    }
}

impl<'a> Tile<'a> {
    /// None if there is nothing there.
    fn new(survey: &'a Survey, memo: &Memo, part: &'a Part, center: DVec2) -> Option<Self> {
        let half = DVec2::splat(survey.options.cell_size * (TILE_CELLS * 0.5 + OPEN_CELLS));
        let mut bounds = column(center, half, [part.bounds.min.y, part.bounds.max.y]);
        if part.platform.is_none() {
            let near = memo.bounds_near(&bounds).grown(survey.character.capsule().height + 1.0);
            (bounds.min.y, bounds.max.y) = (near.min.y, near.max.y);
        }
        let bounds = Aabb::new(bounds.min.max(part.bounds.min), bounds.max.min(part.bounds.max));
        bounds.min.cmple(bounds.max).all().then_some(Self { survey, part, center, bounds, cells: &[] })
    }

    pub fn platform(&self) -> Option<u32> {
        self.part.platform
    }

    pub fn sandbox(&self, region: Aabb) -> Sandbox {
        Sandbox::new(&self.part.world, &self.part.layout, self.survey.character.clone(), region, self.survey.seconds)
    }

    fn column(&self, center: DVec2, half: f64) -> Aabb {
        column(center, footprint(&self.survey.character, half), [self.bounds.min.y, self.bounds.max.y])
    }

    fn region(&self) -> Aabb {
        self.column(self.center, self.survey.options.cell_size * (TILE_CELLS * 0.5 + OPEN_CELLS)).grown(1.0)
    }

    async fn cached_spots(&self, memo: &Memo<'_>) -> Vec<(Spot, SpotInfo)> {
        let (platform, mut region) = (self.part.platform, self.region().swept(DVec3::Y * MAX_HEADROOM));
        if let Some(platform) = platform {
            region = region.union(&self.survey.layout.platforms[platform as usize].bounds.grown(1.0));
        }
        let inputs =
            ("spots", self.center, self.cells.first().map(|cell| cell.offset), self.bounds, memo.platform(platform));
        let region = region.grown(self.survey.character.capsule().height);
        let mut found = memo.get(&region, inputs, async || self.spots().await).await;
        found.iter_mut().for_each(|(spot, _)| spot.place.platform = platform);
        found
    }

    async fn spots(&self) -> Vec<(Spot, SpotInfo)> {
        let (cell, mut found) = (self.survey.options.cell_size, Vec::new());
        let mut squares = Vec::from_iter(self.cells.is_empty().then_some((self.center, cell * TILE_CELLS * 0.5)));
        let mut sandbox = self.sandbox(self.region());
        for on_lane in self.cells {
            self.add_spots(&mut sandbox, on_lane.line.at.xz(), cell * 0.5, Some(on_lane), &mut found);
            pause().await;
        }
        while let Some((center, half)) = squares.pop() {
            let is_cell = half < cell * 0.75;
            match if is_cell { Some(true) } else { self.is_open(&sandbox, center, half) } {
                None => {}
                Some(true) => self.add_spots(&mut sandbox, center, half, None, &mut found),
                Some(false) if self.survey.plane().is_some() => {
                    squares.extend([0.5, -0.5].map(|way| (center + DVec2::X * way * half, half * 0.5)));
                }
                Some(false) => squares.extend(CORNERS.map(|way| (center - way * half * 0.5, half * 0.5))),
            }
            pause().await;
        }
        let mut safe = Vec::new();
        for found in found {
            safe.extend(self.is_safe(found.0.place).then_some(found));
            pause().await;
        }
        safe
    }

    /// Whether one floor covers the square and its surroundings, with nothing else there. None if it has no floor.
    fn is_open(&self, sandbox: &Sandbox, center: DVec2, half: f64) -> Option<bool> {
        let (capsule, wide) = (self.survey.character.capsule(), half + self.survey.options.cell_size * OPEN_CELLS);
        let (inner, outer) = (self.column(center, half), self.column(center, wide));
        let corners = CORNERS.map(|way| center + way * footprint(&self.survey.character, wide));
        let line = self.survey.plane().map(Line::along_x);
        let (mut covering, mut others, mut has_floor) = (0, 0, false);
        sandbox.level.primitives_in(&outer, capsule.mask, |_, _, primitive| {
            let faces = match primitive {
                Primitive::Triangle(triangle) => triangle.normal,
                Primitive::Plane { normal, .. } => *normal,
                _ => DVec3::Y,
            };
            let is_clear_wall = |offset: &f64| corners.iter().all(|at| faces.xz().dot(*at) > *offset);
            match primitive {
                Primitive::Interior(_) => return,
                Primitive::Plane { offset, .. } if faces.y == 0.0 && is_clear_wall(offset) => return,
                Primitive::Round(_) => others += 1,
                _ if may_be_floor(capsule, line, faces) && corners.iter().all(|&at| plumb(primitive, at).is_some()) => {
                    covering += 1
                }
                _ => others += 1,
            }
            has_floor |= may_be_floor(capsule, line, faces) && primitive.bounds().intersects(&inner);
        });
        let mut is_afloat = false;
        sandbox.level.zones.near(&outer.swept(DVec3::Y * capsule.height), |_, zone| {
            let is_even = matches!(zone.kind, ZoneKind::Plain | ZoneKind::Water)
                && corners.iter().all(|at| zone.span(at.extend(zone.bounds().center().y).xzy()).is_some());
            let is_pool = zones::is_pool(zone, &sandbox.character) && zone.bounds().intersects(&inner);
            (has_floor, is_afloat) = (has_floor || is_pool, is_afloat || is_pool && is_even);
            others += u32::from(!is_even);
        });
        let covering = covering.max(u32::from(is_afloat));
        let (layout, around) = (&self.survey.layout, outer.swept(DVec3::Y * MAX_HEADROOM));
        let is_quiet = || {
            !layout.platforms.iter().any(|platform| platform.crosses(&around))
                && !layout.hazards.iter().any(|hazard| hazard.bounds().intersects(&around))
        };
        let bounds = self.bounds;
        let is_inside = self.survey.options.bounds.is_none()
            || bounds.grown(capsule.radius).contains(&inner) && self.survey.layout.frame.is_identity();
        (has_floor && bounds.intersects(&inner)).then(|| (covering, others) == (1, 0) && is_inside && is_quiet())
    }

    fn add_spots(
        &self,
        sandbox: &mut Sandbox,
        center: DVec2,
        half: f64,
        on_lane: Option<&LaneCell>,
        found: &mut Vec<(Spot, SpotInfo)>,
    ) {
        let (capsule, square, first) = (*self.survey.character.capsule(), self.column(center, half), found.len());
        let slope = libm::tan(capsule.max_slope_degrees.min(60.0).to_radians());
        let one_floor = |a: DVec3, b: DVec3| (a.y - b.y).abs() <= 0.15 + a.xz().distance(b.xz()) * slope;
        let line = on_lane.map(|cell| cell.line).or(self.survey.plane().map(Line::along_x));
        let half = half + on_lane.map_or(0.0, |_| lane_cells::SHIFT);
        // A turned box is smaller than the one round it that the tile has.
        let limit = self.survey.options.bounds.filter(|_| self.part.platform.is_none()).map(|it| it.grown(0.011));
        let is_inside =
            |point| limit.is_none_or(|limit| limit.contains_point(self.survey.layout.frame.to_world(point)));
        for floor in sandbox.floors(&square, line).into_iter().filter(|floor| is_inside(floor.point)) {
            let is_known = |point: DVec3| found[first..].iter().any(|(spot, _)| one_floor(spot.place.at, point));
            if is_known(floor.point) || !self.bounds.contains_point(floor.point) || sandbox.buries(&floor, half) {
                continue;
            }
            let Some(state) = sandbox.stand_on(&floor) else { continue };
            let at = state.position();
            let is_elsewhere = on_lane.zip(state.curve_offset()).is_some_and(|(cell, offset)| !cell.holds(offset));
            if is_known(at) || is_elsewhere || (at.xz() - center).abs().max_element() > half + 1e-3 {
                continue;
            }
            let head = at + DVec3::Y * (capsule.height - capsule.radius).max(capsule.radius);
            let ceiling =
                sandbox.level.sweep_sphere(head, head + DVec3::Y * MAX_HEADROOM, capsule.radius * 0.9, capsule.mask);
            let headroom = ceiling.map_or(f64::INFINITY, |hit| hit.fraction * MAX_HEADROOM);
            let (place, normal) =
                (Place { at, platform: self.part.platform }, state.ground().map_or(DVec3::Y, |it| it.normal));
            let spot =
                Spot { place, normal: normal.as_vec3(), square: (center - at.xz()).as_vec2(), half: half as f32 };
            let crouches = sandbox.character.current_height() < capsule.height;
            let swims = abilities::active::<Swim>(&sandbox.character).is_some();
            let above = Aabb::around([at.with_y(at.y + capsule.radius), at.with_y(at.y + MAX_DIVE)]);
            let is_submerged =
                swims && !zones::floating_points(&sandbox.level.zones, &sandbox.character, &above).is_empty();
            let cell = self.survey.options.cell_size;
            let is_open = line.is_none() && half < cell && is_open_ground(sandbox, at, cell);
            let one_way = state.is_on_one_way();
            found.push((spot, SpotInfo { headroom, one_way, swims, crouches, is_submerged, is_open, outward: None }));
        }
    }

    /// Routes wait on spots, so there are none where a platform would push, crush or scrape a character off.
    fn is_safe(&self, place: Place) -> bool {
        let (capsule, platforms) = (self.survey.character.capsule(), &self.survey.layout.platforms);
        let body = Aabb::around([place.at, place.at + DVec3::Y * capsule.height]).grown(capsule.radius);
        match place.platform {
            Some(platform) => self.survey.sandbox(platforms[platform as usize].bounds.grown(1.0)).is_safe(place),
            None => {
                !platforms.iter().any(|platform| platform.crosses(&body))
                    || self.survey.sandbox(body.grown(1.0)).is_safe(place)
            }
        }
    }
}
