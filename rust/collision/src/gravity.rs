//! Areas that change gravity, combined by the rules of Godot's `Area3D`.

use std::collections::BTreeMap;

use glam::{DAffine3, DVec3};

use crate::change_log::ChangeLog;
use crate::order::{rank_vectors, sort_by};
use crate::{Aabb, BodyId, BoxTree, Collider, Frame, Segment, Shape, is_usable_pose};

/// The radius, in metres, of what stands for a point. Shapes tell only whether something reaches into them.
const POINT_RADIUS: f64 = 1e-100;

/// What an area does with the gravity of those that outrank it, and whether lower ones still count.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GravityMode {
    /// Adds to it, and goes on.
    Combine,
    /// Replaces it, and goes on.
    ReplaceCombine,
    /// Adds to it, and stops.
    CombineReplace,
    /// Replaces it, and stops.
    Replace,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GravitySource {
    /// In the world's axes, however the area is turned. Its length multiplies the strength.
    Direction(DVec3),
    /// Toward `center`, which is in the area's own space. With a `unit_distance` over zero it has its strength that
    /// many metres away, and falls off with the square of the distance.
    Point { center: DVec3, unit_distance: f64 },
}

#[derive(Clone, Debug, PartialEq)]
pub struct GravityArea {
    pub colliders: Vec<Collider>,
    pub pose: DAffine3,
    /// It acts on what is on one of these layers.
    pub mask: u32,
    /// The highest goes first.
    pub priority: i32,
    pub mode: GravityMode,
    pub source: GravitySource,
    /// In m/s². A negative one repels.
    pub strength: f64,
}

impl GravityArea {
    /// An area that replaces gravity with Earth's strength of it, on the first layer.
    pub fn new(collider: impl Into<Collider>, pose: DAffine3, source: GravitySource) -> Self {
        let colliders = vec![collider.into()];
        Self { colliders, pose, mask: 1, priority: 0, mode: GravityMode::Replace, source, strength: 9.8 }
    }

    /// Its own gravity at `point`, and the squared distance from there to its middle.
    fn pull_at(&self, point: DVec3) -> (DVec3, f64) {
        match self.source {
            GravitySource::Direction(way) => (way * self.strength, self.pose.translation.distance_squared(point)),
            GravitySource::Point { center, unit_distance } => {
                let way = self.pose.transform_point3(center) - point;
                let squared = way.length_squared();
                let falloff =
                    if unit_distance > 0.0 && squared > 0.0 { unit_distance * unit_distance / squared } else { 1.0 };
                (way.normalize_or_zero() * (self.strength * falloff), squared)
            }
        }
    }
}

/// One area's part in the gravity at a point.
#[derive(Clone, Copy)]
struct Share {
    priority: i32,
    mode: GravityMode,
    pull: DVec3,
    distance: f64,
}

/// A level's gravity areas. Each is known by a number that its host chooses, on which no result depends.
#[derive(Clone, Debug, Default)]
pub struct GravityField {
    /// The key in the tree of each.
    keys: BTreeMap<u64, usize>,
    tree: BoxTree<GravityArea>,
    pub(crate) log: ChangeLog,
}

impl GravityField {
    /// Adds an area, or replaces the one with this id.
    pub fn insert(&mut self, id: u64, mut area: GravityArea) {
        self.remove(id);
        area.colliders.retain(|it| is_usable_pose(&(area.pose * it.offset)));
        let bounds = area.colliders.iter().map(|it| it.shape.bounds_at(&(area.pose * it.offset)));
        if let Some(bounds) = bounds.reduce(|all, one| all.union(&one)) {
            self.keys.insert(id, self.tree.insert(bounds, area));
            self.log.note(BodyId::NONE, || bounds);
        }
    }

    pub fn remove(&mut self, id: u64) {
        let bounds = self.keys.remove(&id).map(|key| self.tree.remove(key));
        bounds.inspect(|&bounds| self.log.note(BodyId::NONE, || bounds));
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.keys.is_empty()
    }

    pub(crate) fn excerpt(&self, region: &Aabb) -> Self {
        let mut excerpt = Self::default();
        self.tree.visit(region, |_, area| excerpt.insert(excerpt.keys.len() as u64, area.clone()));
        excerpt
    }

    /// Whether any area acts on `layers`.
    pub fn acts_on(&self, layers: u32) -> bool {
        let mut found = false;
        self.tree.visit(&Aabb::EVERYWHERE, |_, area| found |= area.mask & layers != 0);
        found
    }

    /// The gravity, in m/s², on a point that is on `layers`. `default` is what there is outside every area.
    pub fn at(&self, point: DVec3, layers: u32, default: DVec3) -> DVec3 {
        let holds = |shape: &Shape, pose: &DAffine3| shape.overlaps(pose, &Segment::point(point), POINT_RADIUS);
        self.sum(&Aabb::new(point, point), holds, point, layers, default).unwrap_or(default)
    }

    /// The gravity at the foot of a capsule in `frame`, from the areas that any of it reaches into. None if there is no
    /// such area. `default` and the answer are in the world's axes.
    pub fn on_capsule(
        &self,
        frame: &Frame,
        segment: &Segment,
        radius: f64,
        layers: u32,
        default: DVec3,
    ) -> Option<DVec3> {
        let (bottom, up) = (frame.to_world(segment.bottom), frame.up());
        let region = Aabb::around([bottom, bottom + up * segment.length]).grown(radius);
        let holds = |shape: &Shape, pose: &DAffine3| {
            shape.plainly_holds(pose, bottom) || shape.overlaps(&frame.pose_to_local(pose), segment, radius)
        };
        self.sum(&region, holds, bottom - up * radius, layers, default)
    }

    /// The gravity at `point` from the areas in `region` that have a shape which `holds` what is pulled.
    fn sum(
        &self,
        region: &Aabb,
        holds: impl Fn(&Shape, &DAffine3) -> bool,
        point: DVec3,
        layers: u32,
        default: DVec3,
    ) -> Option<DVec3> {
        // Nearly always there is one, which then needs no list.
        let (mut first, mut rest) = (None, Vec::new());
        self.tree.visit(region, |_, area| {
            if area.mask & layers != 0 && area.colliders.iter().any(|it| holds(&it.shape, &(area.pose * it.offset))) {
                let (pull, distance) = area.pull_at(point);
                let share = Share { priority: area.priority, mode: area.mode, pull, distance };
                rest.extend(pull.is_finite().then(|| first.replace(share)).flatten());
            }
        });
        if rest.is_empty() {
            return Some(combine(&[first?], default));
        }
        rest.extend(first);
        // Godot leaves the order of equal priorities to chance. Here the stronger goes first, and then the nearer.
        let strength = |share: &Share| share.pull.length() as f32;
        sort_by(&mut rest, |a, b| {
            (b.priority.cmp(&a.priority).then(strength(b).total_cmp(&strength(a))))
                .then(a.distance.total_cmp(&b.distance))
                .then(rank_vectors(a.pull, b.pull))
                .then(a.mode.cmp(&b.mode))
        });
        Some(combine(&rest, default))
    }
}

fn combine(shares: &[Share], default: DVec3) -> DVec3 {
    let mut sum = DVec3::ZERO;
    for share in shares {
        match share.mode {
            GravityMode::Combine => sum += share.pull,
            GravityMode::ReplaceCombine => sum = share.pull,
            GravityMode::CombineReplace => return sum + share.pull,
            GravityMode::Replace => return share.pull,
        }
    }
    sum + default
}
