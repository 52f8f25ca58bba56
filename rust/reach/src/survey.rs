//! All that a bake reads, copied so that it can run on other threads while the game goes on.

use std::borrow::Cow;

use glam::DVec3;

use super::course::{Line, lane_of};
use super::layout::{Hazard, Layout, Link, Platform, displacement};
use super::sandbox::Sandbox;
use super::{abilities, upright, zones};
use foothold_sim::level::order::{rank_vectors, sort_by};
use foothold_sim::level::{Body, BodyId, Level, Ribbon, Zone, ZoneId};
use foothold_sim::limits;
use foothold_sim::{Aabb, Character, Frame, Limited, Plane, Rules, World};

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
    /// In the world's axes. The rest is in the frame of `layout`.
    pub(super) world: World,
    /// Its level, if that frame is another.
    turned: Option<Level>,
    pub(super) has_gravity_areas: bool,
    pub(super) layout: Layout,
    pub(super) character: Character,
    pub(super) seconds: f64,
    pub(super) options: Options,
    pub(super) links: Vec<Link>,
}

impl Survey {
    /// Copies what `character` collides with in `world`, but for what it can push and those that it has exceptions with,
    /// and the zones that change how it moves. Of its moves, only the [ready](foothold_sim::ready) ones are tried.
    /// It is baked for its own up, and on the side plane for its lane or else for the z that it is at.
    /// `seconds` is the length of a step.
    pub fn new(
        source: &World,
        character: &Character,
        seconds: f64,
        mut options: Options,
        mut hazards: Vec<Hazard>,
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

        let mut resting = abilities::at_rest(character);
        resting.set_lane(
            character.state().lane().filter(|_| lane_of(&source.level, &resting, &Frame::IDENTITY).is_some()),
        );
        world.level.lanes.retain(|&id, _| resting.state().lane() == Some(id));
        let frame = resting.own_frame();
        hazards.iter_mut().for_each(|hazard| hazard.pose = frame.pose_to_local(&hazard.pose));

        let mut platforms = Vec::new();
        for (id, body, path, _) in source.platforms() {
            world.level.place(body, path.pose_at(0.0));
            for lane in world.level.lanes.values_mut() {
                lane.pose = lane.carrier.filter(|it| it.0 == body).map_or(lane.pose, |it| path.pose_at(0.0) * it.1);
            }
            let platform = world.level.body(body).and_then(|body| Platform::new(path, body, &frame));
            platforms
                .extend(platform.map(|platform| (platform, body, path, source.platform_seconds(id).unwrap_or(0.0))));
        }
        // In an order and at a time that do not depend on how the scene was loaded, or when.
        sort_by(&mut platforms, |a, b| rank_vectors(a.0.bounds.center(), b.0.bounds.center()));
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
        let layout = Layout { platforms: platforms.into_iter().map(|platform| platform.0).collect(), hazards, frame };
        let has_areas = source.level.gravity.acts_on(character.capsule().layers);
        Self {
            turned: None,
            has_gravity_areas: has_areas && character.uses_gravity_areas(),
            world,
            layout,
            character: abilities::at_rest(&upright::character(&frame, &resting)),
            seconds: seconds.clamp(1e-3, 1.0),
            options,
            links: Vec::new(),
        }
        .without_zones(&[])
    }

    /// The same, with the ways that the game vouches for.
    pub fn with_links(mut self, mut links: Vec<Link>) -> Self {
        links.retain(|link| link.start.is_finite() && link.end.is_finite());
        let frame = self.layout.frame;
        links
            .iter_mut()
            .for_each(|link| (link.start, link.end) = (frame.to_local(link.start), frame.to_local(link.end)));
        sort_by(&mut links, |a, b| rank_vectors(a.start, b.start).then(rank_vectors(a.end, b.end)));
        self.links = links;
        self
    }

    /// The same, as if these zones were not there.
    pub fn without_zones(mut self, ids: &[ZoneId]) -> Self {
        ids.iter().for_each(|&id| _ = self.world.level.zones.remove(id));
        self.turned = match upright::level(&self.layout.frame, &self.world.level) {
            Cow::Owned(level) => Some(level),
            Cow::Borrowed(_) => None,
        };
        self
    }

    /// Its level, in the frame of its layout.
    pub(super) fn level(&self) -> &Level {
        self.turned.as_ref().unwrap_or(&self.world.level)
    }

    pub(super) fn lane(&self) -> Option<Ribbon<'_>> {
        // Where it is before its platform has travelled, as the spots on that platform are.
        self.level().lanes.values().next().map(|lane| lane.ribbon(DVec3::Y))
    }

    /// The nearest piece of the side plane or the lane that the character keeps to, if it does.
    pub(super) fn line_near(&self, point: DVec3) -> Option<Line> {
        Line::near(self.lane(), self.plane(), point)
    }

    pub(super) fn sandbox(&self, region: Aabb) -> Sandbox {
        Sandbox::new(&self.world, &self.layout, self.character.clone(), region, self.seconds)
    }

    /// The z of the plain side plane, for a character that is locked to it.
    pub(super) fn plane(&self) -> Option<f64> {
        (self.character.capsule().plane == Plane::Side && self.lane().is_none())
            .then(|| self.character.state().position().z)
    }

    /// The bodies that stand still, or one platform alone where it starts.
    pub(super) fn part(&self, platform: Option<u32>) -> World {
        let mut part = World::default();
        let rules = Rules { gravity: self.world.rules().gravity, ..Rules::default() };
        let _checked_before = part.set_rules(if platform.is_some() { rules } else { *self.world.rules() });
        match platform.and_then(|platform| self.world.platforms().nth(platform as usize)) {
            Some((platform, id, path, _)) => {
                let rewind = displacement(&Frame::IDENTITY, path, self.world.platform_seconds(platform).unwrap_or(0.0))
                    .inverse();
                part.level.zones = zones::filter_map(&self.world.level.zones, |zone| {
                    (zone.carrier == Some(id)).then(|| Zone { pose: rewind * zone.pose, ..zone.clone() })
                });
                part.level.lanes = self.world.level.lanes.clone();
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
        let (frame, level) = (&self.layout.frame, upright::level(&self.layout.frame, &part.level));
        let limit = self.options.bounds.map(|bounds| upright::bounds(frame, bounds));
        for (id, body) in level.bodies() {
            for shape in body.colliders.iter().map(|it| it.shape.bounds_at(&(body.pose * it.offset))) {
                endless |= shape == Aabb::EVERYWHERE && id != BodyId::RIM;
                bounds = if shape == Aabb::EVERYWHERE { bounds } else { bounds.union(&shape) };
            }
        }
        for (_, zone) in level.zones.iter().filter(|(_, zone)| zones::is_pool(zone, &self.character)) {
            let pool = zone.bounds().swept(DVec3::NEG_Y * self.character.capsule().height);
            endless |= zone.bounds() == Aabb::EVERYWHERE;
            bounds = if zone.bounds() == Aabb::EVERYWHERE { bounds } else { bounds.union(&pool) };
        }
        let within = |a: Aabb, b: Aabb| Aabb::new(a.min.max(b.min), a.max.min(b.max));
        let rules = part.rules();
        if endless {
            let around = bounds.union(&Aabb::around([DVec3::ZERO, self.character.state().respawn_position()]));
            let lanes = self
                .lane()
                .into_iter()
                .flat_map(|lane| lane.curve.vertices().iter().map(move |&it| lane.pose.transform_point3(it)));
            let around = around.union(&Aabb::around(lanes));
            bounds = limit.unwrap_or(around.grown(ENDLESS_MARGIN.max(rules.map_size)));
        }
        if rules.map_size > 0.0 && frame.is_identity() {
            let half = DVec3::new(rules.map_size, f64::INFINITY, rules.map_size) * 0.75;
            bounds = within(bounds, Aabb::new(rules.map_pose.translation - half, rules.map_pose.translation + half));
        }
        limit.filter(|_| !is_platform).map_or(bounds, |limit| within(bounds, limit)).grown(0.01)
    }
}
