//! Routes between any two points. The first and last stretch are walked in the live level.

use std::sync::Arc;

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::course::{Line, lane_of};
use super::floors::{Floor, column, footprint};
use super::layout::Place;
use super::map::{Leap, Map};
use super::sandbox::{Live, Sandbox, leap_region};
use super::search::{AMPLE_ROOM, Effort, Trial, styles};
use super::upright;
use foothold_sim::level::order::sort_by_number;
use foothold_sim::{Aabb, Character, CharacterState, MAX_DISTANCE};

/// How far, in metres, a point may be beside its floor or sunk into it.
const NEAR: f64 = 0.5;
/// How far, in metres, a start may be above its floor.
const HIGHEST_START: f64 = 50.0;
/// How many spots are tried near a point; and how many, within how many metres, if none of those will do.
const CLOSE_SPOTS: usize = 6;
const FAR_SPOTS: (usize, f64) = (12, 5.0);

/// A way from one point to another that the real step has taken, link by link.
#[derive(Clone, Debug)]
pub struct Route {
    pub(super) map: Arc<Map>,
    pub(super) start: DVec3,
    pub(super) spots: Vec<u32>,
    pub(super) goal: Place,
}

impl Route {
    pub fn map(&self) -> &Arc<Map> {
        &self.map
    }

    pub fn leaps(&self) -> impl Iterator<Item = &Leap> {
        self.spots.windows(2).filter_map(|pair| self.map.leap(pair[0], pair[1]))
    }

    /// The least room for error of its leaps, in seconds.
    pub fn room(&self) -> f64 {
        self.leaps().fold(AMPLE_ROOM, |least, leap| least.min(leap.room))
    }

    /// Where the feet go. A ride is a straight line from where it is boarded to where it is left.
    pub fn points(&self) -> Vec<DVec3> {
        let mut points = vec![self.start];
        for (index, &spot) in self.spots.iter().enumerate() {
            let (place, next) = (self.map.place(spot), self.spots.get(index + 1));
            points.extend(place.platform.is_none().then_some(place.at));
            if let Some(leap) = next.and_then(|&next| self.map.leap(spot, next)) {
                points.extend(leap.trail.iter().map(|point| point.as_dvec3()));
            }
        }
        points.push(self.goal.at);
        points.dedup_by(|a, b| a.distance(*b) < 0.01);
        points.into_iter().map(|point| self.map.frame().to_world(point)).collect()
    }
}

impl Map {
    /// A route for `character` from the floor under `from` to the floor at or near `to`.
    pub fn route(self: &Arc<Self>, live: &mut Live, character: &Character, from: DVec3, to: DVec3) -> Option<Route> {
        let (character, [from, to]) =
            (&*upright::character(self.frame(), character), [from, to].map(|it| self.frame().to_local(it)));
        let goal = self.goal_at(live, character, to)?;
        let (start, entries) = self.start_at(live, character, from)?;
        let spots = self.path(&entries, &self.exits(live, character, goal), &|_, _| true)?;
        Some(Route { map: self.clone(), start, spots, goal })
    }

    pub(super) fn path(&self, entries: &[u32], exits: &[u32], allows: &dyn Fn(u32, u32) -> bool) -> Option<Vec<u32>> {
        entries.iter().find_map(|&from| exits.iter().find_map(|&to| self.graph.path(from, to, allows)))
    }

    /// Where a character at `point` would stand, and the spots that it can get to from there.
    pub(super) fn start_at(&self, live: &mut Live, character: &Character, point: DVec3) -> Option<(DVec3, Vec<u32>)> {
        let (state, _) = self.floor_at(live, character, point, HIGHEST_START)?;
        Some((state.position(), self.entries(live, character, &state)))
    }

    pub(super) fn goal_at(&self, live: &mut Live, character: &Character, point: DVec3) -> Option<Place> {
        let depth = character.capsule().height + character.movement().jump_height;
        Some(self.floor_at(live, character, point, depth)?.1)
    }

    /// The nearest piece of the side plane or the lane that `who` keeps to, if it does.
    pub(super) fn line_near(&self, live: &Live, who: &Character, point: DVec3) -> Option<Line> {
        Line::near(lane_of(&live.world.level, who, self.frame()), self.data.plane, point)
    }

    /// The character standing on the floor that `point` is on, or at most `depth` above.
    pub(super) fn floor_at(
        &self,
        live: &mut Live,
        who: &Character,
        point: DVec3,
        depth: f64,
    ) -> Option<(CharacterState, Place)> {
        foothold_sim::check_vector("point", point, MAX_DISTANCE).ok()?;
        let (capsule, layout) = (who.capsule(), &self.data.layout);
        let line = self.line_near(live, who, point);
        let point = line.map_or(Some(point), |line| {
            Some(line.project(point)).filter(|on_line| on_line.distance(point) <= capsule.radius + NEAR * 2.0)
        })?;
        // Nearly every point is close to its floor, and a short column holds far less.
        for depth in [depth.min(capsule.height), depth] {
            let around = column(point.xz(), footprint(who, NEAR), [point.y - depth, point.y + NEAR]);
            let mut sandbox = live.sandbox(layout, who.clone(), around.grown(NEAR));
            let miss = |floor: &Floor| {
                let above = point.y - floor.point.y;
                floor.point.xz().distance(point.xz()) * 4.0 + above.max(above * -3.0)
            };
            let mut floors = sandbox.floors(&around, line);
            sort_by_number(&mut floors, miss);
            // Only the nearest floor counts, or a point on a shelf too low to stand on would mean the ground under it.
            let Some(nearest) = floors.first().map(|floor| floor.point.y) else { continue };
            return floors.iter().filter(|floor| (floor.point.y - nearest).abs() <= NEAR).take(4).find_map(|floor| {
                let state = sandbox.stand_on(floor)?;
                let platform = layout.platform_of(live.world, sandbox.character.floor_body().unwrap_or(floor.body));
                (state.position().xz().distance(point.xz()) <= NEAR + capsule.radius)
                    .then(|| (state, layout.place(live.world, platform, state.position())))
            });
        }
        None
    }

    /// At most `count` spots within `radius` of `place` on the same platform, with their distances, the nearest first.
    fn spots_near(&self, place: Place, radius: f64, count: usize) -> Vec<(f64, u32)> {
        let heights = [place.at.y - radius, place.at.y + radius];
        let mut spots: Vec<_> =
            (self.graph.spots_in(&column(place.at.xz(), DVec2::splat(radius), heights)).into_iter())
                .filter(|&spot| self.place(spot).platform == place.platform)
                .map(|spot| (((self.place(spot).at - place.at) * DVec3::new(1.0, 2.0, 1.0)).length(), spot))
                .collect();
        sort_by_number(&mut spots, |spot| spot.0);
        spots.truncate(count);
        spots
    }

    /// Those spots near `places`, one for each patch, that `joins` accepts.
    fn joined(
        &self,
        live: &mut Live,
        character: &Character,
        places: &[Place],
        mut joins: impl FnMut(&mut Sandbox, Place, bool) -> bool,
    ) -> Vec<u32> {
        let (layout, mut joined) = (&self.data.layout, Vec::new());
        for (count, radius, far) in
            [(CLOSE_SPOTS, self.data.options.cell_size, false), (FAR_SPOTS.0, FAR_SPOTS.1, true)]
        {
            let mut near: Vec<_> = places.iter().flat_map(|&place| self.spots_near(place, radius, count)).collect();
            sort_by_number(&mut near, |it| it.0);
            let ends = near.iter().map(|&(_, spot)| self.place(spot)).chain([places[0]]);
            let ends = Aabb::around(ends.map(|place| layout.position(live.world, place)));
            let mut region = if far { leap_region(character, ends) } else { ends.grown(1.0) };
            for platform in near.iter().filter_map(|&(_, spot)| self.place(spot).platform) {
                region = region.union(&layout.platforms[platform as usize].bounds.grown(1.0));
            }
            let mut sandbox = live.sandbox(layout, character.clone(), region);
            for (_, spot) in near {
                let is_new = joined.iter().all(|&other| self.graph.patch(other) != self.graph.patch(spot));
                if is_new && joins(&mut sandbox, self.place(spot), far) {
                    joined.push(spot);
                }
            }
            if !joined.is_empty() {
                break;
            }
        }
        joined
    }

    /// The spots that a character in `state` can get to at once.
    pub(super) fn entries(&self, live: &mut Live, character: &Character, state: &CharacterState) -> Vec<u32> {
        let (layout, feet) = (&self.data.layout, state.position());
        let platforms =
            (0..).zip(&layout.platforms).filter(|(_, platform)| platform.crosses(&Aabb::around([feet]).grown(1.0)));
        let platforms = [None].into_iter().chain(platforms.map(|(index, _)| Some(index)));
        let places: Vec<_> = platforms.map(|platform| layout.place(live.world, platform, feet)).collect();
        self.joined(live, character, &places, |sandbox, spot, far| {
            let leaps = |style| Trial::new(*state, spot, 0.0).search(sandbox, style, Effort::Quick).is_some();
            let styles = if far { styles(character, Effort::Quick) } else { Vec::new() };
            styles.into_iter().any(leaps) || sandbox.walks(state, spot, 0.0)
        })
    }

    /// The spots that `goal` can be walked to from.
    pub(super) fn exits(&self, live: &mut Live, character: &Character, goal: Place) -> Vec<u32> {
        self.joined(live, character, &[goal], |sandbox, spot, _| {
            sandbox
                .delays(4)
                .any(|delay| sandbox.stand(spot, delay).is_some_and(|start| sandbox.walks(&start, goal, delay)))
        })
    }
}
