//! All that a bake reads, copied so that it can run on other threads while the game goes on.

use glam::DVec3;

use super::layout::{Hazard, Layout, Link, Platform, displacement};
use super::sandbox::Sandbox;
use super::{abilities, zones};
use foothold_sim::level::order::rank_vectors;
use foothold_sim::level::{Body, BodyId, Zone, ZoneId};
use foothold_sim::limits;
use foothold_sim::{Aabb, Character, Limited, Plane, Rules, World};

/// How far, in metres, an endless floor is searched beyond everything else.
const ENDLESS_MARGIN: f64 = 30.0;

/// How a level is searched.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Options {
    /// The spacing of spots near edges and walls, in metres.
    pub cell_size: f64,
    /// Floors outside it are left out.
    pub bounds: Option<Aabb>,
}

impl Default for Options {
    fn default() -> Self {
        Self { cell_size: 0.7, bounds: None }
    }
}

limits!(Options { cell_size: 0.05..=50.0 });

/// A level and a character, ready to [`bake`](Self::bake).
#[derive(Clone, Debug)]
pub struct Survey {
    pub(super) world: World,
    pub(super) layout: Layout,
    pub(super) character: Character,
    pub(super) seconds: f64,
    pub(super) options: Options,
    pub(super) links: Vec<Link>,
}

impl Survey {
    /// Copies what `character` collides with in `world`, but for what it can push and those that it has exceptions with,
    /// and the zones that change how it moves. Of its moves, only the [ready](foothold_sim::ready) ones are tried.
    /// A side-plane character is baked for the z that it is at. `seconds` is the length of a step.
    pub fn new(
        source: &World,
        character: &Character,
        seconds: f64,
        mut options: Options,
        hazards: Vec<Hazard>,
    ) -> Self {
        let _clamped = options.limit(&Options::default());
        let counts = |id, body: &Body| {
            !foothold_sim::rigid::can_push(character, body.kind, source.rules().gravity)
                && body.layers & character.capsule().mask != 0
                && !character.exceptions().contains(&id)
        };
        let mut world = World::default();
        world.level = source.level.excerpt(&Aabb::EVERYWHERE, counts);
        let _checked_before = world.set_rules(*source.rules());

        let mut platforms = Vec::new();
        for (id, body, path, _) in source.platforms() {
            world.level.place(body, path.pose_at(0.0));
            let platform = world.level.body(body).and_then(|body| Platform::new(path, body));
            platforms
                .extend(platform.map(|platform| (platform, body, path, source.platform_seconds(id).unwrap_or(0.0))));
        }
        // In an order and at a time that do not depend on how the scene was loaded, or when.
        platforms.sort_by(|a, b| rank_vectors(a.0.bounds.center(), b.0.bounds.center()));
        let start = platforms.iter().fold(f64::INFINITY, |least, platform| least.min(platform.3));
        for &(_, body, path, seconds) in &platforms {
            let id = world.add_platform(body, path.clone());
            world.seek_platform(id, seconds - start);
        }
        // A zone that rides on a platform goes back in time with it.
        world.level.zones = zones::filter_map(&source.level.zones, |zone| {
            let ride = platforms.iter().find(|platform| Some(platform.1) == zone.carrier);
            let pose = ride.map_or(zone.pose, |&(_, _, path, now)| {
                path.pose_at(now - start) * path.pose_at(now).inverse() * zone.pose
            });
            zones::acts_on(zone, character).then(|| Zone { pose, carrier: ride.map(|ride| ride.1), ..zone.clone() })
        });
        let layout = Layout { platforms: platforms.into_iter().map(|platform| platform.0).collect(), hazards };
        Self {
            world,
            layout,
            character: abilities::at_rest(character),
            seconds: seconds.clamp(1e-3, 1.0),
            options,
            links: Vec::new(),
        }
    }

    /// The same, with the ways that the game vouches for.
    pub fn with_links(mut self, mut links: Vec<Link>) -> Self {
        links.retain(|link| link.start.is_finite() && link.end.is_finite());
        links.sort_by(|a, b| rank_vectors(a.start, b.start).then(rank_vectors(a.end, b.end)));
        self.links = links;
        self
    }

    /// The same, as if these zones were not there.
    pub fn without_zones(mut self, ids: &[ZoneId]) -> Self {
        ids.iter().for_each(|&id| _ = self.world.level.zones.remove(id));
        self
    }

    pub(super) fn sandbox(&self, region: Aabb) -> Sandbox {
        Sandbox::new(&self.world, &self.layout, self.character.clone(), region, self.seconds)
    }

    /// The z of the side plane, for a character that is locked to it.
    pub(super) fn plane(&self) -> Option<f64> {
        (self.character.capsule().plane == Plane::Side).then(|| self.character.state().position().z)
    }

    /// The bodies that stand still, or one platform alone where it starts.
    pub(super) fn part(&self, platform: Option<u32>) -> World {
        let mut part = World::default();
        let rules = Rules { gravity: self.world.rules().gravity, ..Rules::default() };
        let _checked_before = part.set_rules(if platform.is_some() { rules } else { *self.world.rules() });
        match platform.and_then(|platform| self.world.platforms().nth(platform as usize)) {
            Some((platform, id, path, _)) => {
                let rewind = displacement(path, self.world.platform_seconds(platform).unwrap_or(0.0)).inverse();
                part.level.zones = zones::filter_map(&self.world.level.zones, |zone| {
                    (zone.carrier == Some(id)).then(|| Zone { pose: rewind * zone.pose, ..zone.clone() })
                });
                if let Some(body) = self.world.level.body(id) {
                    part.level.insert(id, Body { pose: path.pose_at(0.0), ..body.clone() });
                }
            }
            None => {
                let mut moving: Vec<BodyId> = self.world.platforms().map(|platform| platform.1).collect();
                moving.sort_unstable();
                part.level = self.world.level.excerpt(&Aabb::EVERYWHERE, |id, _| moving.binary_search(&id).is_err());
                part.level.zones =
                    zones::filter_map(&part.level.zones, |zone| zone.carrier.is_none().then(|| zone.clone()));
            }
        }
        part
    }

    /// Where the floors of one [`part`](Self::part) can be.
    pub(super) fn bounds_of(&self, part: &World, is_platform: bool) -> Aabb {
        let (mut bounds, mut endless) = (Aabb::EMPTY, false);
        for (id, body) in part.level.bodies() {
            for shape in body.colliders.iter().map(|it| it.shape.bounds_at(&(body.pose * it.offset))) {
                endless |= shape == Aabb::EVERYWHERE && id != BodyId::RIM;
                bounds = if shape == Aabb::EVERYWHERE { bounds } else { bounds.union(&shape) };
            }
        }
        for (_, zone) in part.level.zones.iter().filter(|(_, zone)| zones::is_pool(zone, &self.character)) {
            let pool = zone.bounds().swept(DVec3::NEG_Y * self.character.capsule().height);
            endless |= zone.bounds() == Aabb::EVERYWHERE;
            bounds = if zone.bounds() == Aabb::EVERYWHERE { bounds } else { bounds.union(&pool) };
        }
        let within = |a: Aabb, b: Aabb| Aabb::new(a.min.max(b.min), a.max.min(b.max));
        let rules = part.rules();
        if endless {
            let around = bounds.union(&Aabb::around([DVec3::ZERO, self.character.state().respawn_position()]));
            bounds = self.options.bounds.unwrap_or(around.grown(ENDLESS_MARGIN.max(rules.map_size)));
        }
        if rules.map_size > 0.0 {
            let half = DVec3::new(rules.map_size, f64::INFINITY, rules.map_size) * 0.75;
            bounds = within(bounds, Aabb::new(rules.map_pose.translation - half, rules.map_pose.translation + half));
        }
        self.options.bounds.filter(|_| !is_platform).map_or(bounds, |limit| within(bounds, limit)).grown(0.01)
    }
}
