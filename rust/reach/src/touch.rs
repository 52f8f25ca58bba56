//! Whether a character can touch something, such as a coin that hangs in the air.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use super::layout::Place;
use super::map::Map;
use super::range::HIGHEST;
use super::sandbox::{Live, Moment, leap_region};
use super::search::{Effort, Trial, styles, varied};
use super::upright;
use foothold_sim::level::order::{sort_by_key, sort_by_number};
use foothold_sim::level::{BodyId, Shape};
use foothold_sim::{Aabb, Character, MAX_DISTANCE};

/// How many starts are tried, and how many metres apart they are.
const STARTS: (usize, f64) = (16, 1.0);
/// How far from its start, in metres, a wall jump may take a character to something out of its range.
const CLIMB_SPAN: f64 = 3.0;
/// How much farther than a jump, in metres, a spring may take it.
const LIFT_SPAN: f64 = 30.0;

/// Something to touch.
#[derive(Clone, Debug, Default)]
pub struct TouchTarget {
    /// Where they are now.
    pub shapes: Vec<(Shape, DAffine3)>,
    /// The path platform that it rides on.
    pub carrier: Option<BodyId>,
}

impl Map {
    /// For each target, whether `character` can get its capsule into it from `from`, standing or in a leap.
    /// It need not survive the leap. None if `from` has no floor under it.
    pub fn touches(
        &self,
        live: &mut Live,
        character: &Character,
        from: DVec3,
        targets: &[TouchTarget],
    ) -> Option<Vec<bool>> {
        let (frame, character) = (self.frame(), &*upright::character(self.frame(), character));
        let (_, entries) = self.start_at(live, character, frame.to_local(from)).filter(|start| !start.1.is_empty())?;
        let reached = self.graph.flood(&entries, false);
        let can_stand = |spot: u32| reached[self.graph.patch(spot).index()];
        let turned = targets.iter().map(|target| TouchTarget {
            shapes: target.shapes.iter().map(|(shape, pose)| (shape.clone(), frame.pose_to_local(pose))).collect(),
            ..*target
        });
        Some(turned.map(|target| self.touches_one(live, character, &target, &can_stand)).collect())
    }

    fn touches_one(
        &self,
        live: &mut Live,
        character: &Character,
        target: &TouchTarget,
        can_stand: &dyn Fn(u32) -> bool,
    ) -> bool {
        let (layout, capsule) = (&self.data.layout, character.capsule());
        let bounds = target.shapes.iter().fold(Aabb::EMPTY, |all, (shape, pose)| all.union(&shape.bounds_at(pose)));
        if [bounds.min, bounds.max]
            .iter()
            .any(|&corner| foothold_sim::check_vector("target", corner, MAX_DISTANCE).is_err())
        {
            return false;
        }
        let platform = target.carrier.and_then(|body| layout.platform_of(live.world, body));
        let middle = layout.place(live.world, platform, bounds.center());
        // Where the feet can be while the capsule touches the target's box, from its middle.
        let half = bounds.size() * 0.5;
        let feet = Aabb::new(-half - DVec3::Y * (capsule.height - 0.02), half);

        let swept = platform.map_or(bounds, |platform| {
            layout.platforms[platform as usize].bounds.grown(half.length() + capsule.height)
        });
        let around = swept.grown(self.data.range.at(-HIGHEST).max(HIGHEST));
        let mut spots = self.graph.spots_in(&around);
        for near in layout.platforms.iter().filter(|platform| platform.crosses(&around)) {
            spots.extend(
                self.graph.spots_in(&near.bounds).into_iter().filter(|&spot| self.place(spot).platform.is_some()),
            );
        }
        spots.retain(|&spot| can_stand(spot));
        sort_by_key(&mut spots, |&spot| (self.place(spot).platform, spot));
        spots.dedup();

        let climbs = if character.movement().wall_jump_speed > 0.0 { CLIMB_SPAN } else { f64::NEG_INFINITY };
        let mut starts = Vec::new();
        for group in spots.chunk_by(|&a, &b| self.place(a).platform == self.place(b).platform) {
            let own = self.place(group[0]).platform;
            for delay in layout.moments([own, platform]) {
                let displacement = layout.displacement(live.world, own, delay);
                let center = layout.displacement(live.world, platform, delay).transform_point3(middle.at);
                let line = self.line_near(live, character, center);
                for &spot in group {
                    let start = displacement.transform_point3(self.place(spot).at);
                    let mut aim = (start - center).clamp(feet.min, feet.max);
                    (aim.x, aim.z) = (aim.x * 0.5, aim.z * 0.5);
                    aim = line.map_or(aim, |line| line.project(center + aim) - center);
                    let way = center + aim - start;
                    let open = f64::from(self.spots()[spot as usize].half) * 1.5;
                    let distance = (way.xz().length() - open - half.xz().length() * 0.5).max(0.0);
                    if distance <= self.data.range.at(way.y).max(climbs) {
                        let score = distance + way.y.max(0.0) * 3.0 + way.length() * 0.2;
                        starts.push((score, spot, delay, start, aim));
                    }
                }
            }
        }
        sort_by_number(&mut starts, |start| start.0);

        let mut tries: Vec<_> = varied(&starts, STARTS.0, STARTS.1, |start| [start.3; 2])
            .into_iter()
            .map(|(_, spot, delay, start, aim)| (spot, delay, start, aim, None))
            .collect();
        for approach in self.data.approaches.iter().filter(|approach| can_stand(approach.spot)) {
            let Some(last) = approach.maneuver.last_waypoint() else { continue };
            let aside = self.line_near(live, character, middle.at).map(|line| line.project(middle.at) - middle.at);
            let aim = DVec3::NEG_Y * capsule.height * 0.5 + aside.unwrap_or_default();
            let range = self.data.range.at(bounds.min.y - capsule.height - last.height);
            if last.at.xz().distance(bounds.center().xz()) <= range + LIFT_SPAN {
                tries.push((approach.spot, 0.0, self.place(approach.spot).at, aim, Some(approach)));
            }
        }

        tries.into_iter().any(|(spot, delay, start, aim, approach)| {
            let place = Place { at: middle.at + aim, platform };
            let end = layout.displacement(live.world, platform, delay).transform_point3(place.at);
            let ways = approach.map(|approach| approach.ways_to(character, end));
            let ends =
                ways.iter().flatten().fold(Aabb::around([start, end]), |all, way| all.union(&way.bounds([start, end])));
            let mut sandbox = live.sandbox(layout, character.clone(), leap_region(character, ends));
            let touches = |moment: &Moment| {
                let moved = DAffine3::from_translation(moment.target.at - aim - bounds.center());
                let moved = if platform.is_some() { moved } else { DAffine3::IDENTITY };
                target.shapes.iter().any(|(shape, pose)| moment.character.overlaps(shape, &(moved * *pose)))
            };
            sandbox.delays(3).any(|later| {
                let Some(start) = sandbox.stand(self.place(spot), delay + later) else { return false };
                let trial = Trial { start, target: place, delay: delay + later, touches: Some(&touches) };
                if let Some(ways) = &ways {
                    return ways.iter().any(|&way| trial.works(&mut sandbox, way));
                }
                let mut styles = styles(character, Effort::Thorough).into_iter();
                styles.any(|style| trial.search(&mut sandbox, style, Effort::Thorough).is_some())
            })
        })
    }
}
