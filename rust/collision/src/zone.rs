//! A volume that acts on those inside it, and blocks nothing.

use std::borrow::Cow;

use glam::{DAffine3, DVec2, DVec3};

use crate::{Aabb, BodyId, Collider, Frame, Primitive, Segment, Shape, first_touch, is_usable_pose};

/// How far above and below, in metres, a zone's surface is looked for.
const SURFACE_RANGE: f64 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum ZoneKind {
    #[default]
    Plain,
    Water,
    /// It is climbed facing its -Z.
    Ladder,
    /// It launches along its +Y, at the speed that rises `height` metres when that is up.
    Spring {
        height: f64,
    },
}

#[derive(Clone, Debug)]
pub struct Zone {
    pub colliders: Vec<Collider>,
    pub pose: DAffine3,
    /// It acts on the characters that are on one of these layers.
    pub mask: u32,
    pub kind: ZoneKind,
    /// These three multiply a character's own.
    pub speed_scale: f64,
    pub gravity_scale: f64,
    pub traction: f64,
    /// What carries a character, in m/s along the zone's own axes.
    pub flow: DVec3,
    /// The path platform that its host moves it with. Only reach reads this.
    pub carrier: Option<BodyId>,
}

impl Default for Zone {
    fn default() -> Self {
        Self {
            colliders: Vec::new(),
            pose: DAffine3::IDENTITY,
            mask: 1,
            kind: ZoneKind::Plain,
            speed_scale: 1.0,
            gravity_scale: 1.0,
            traction: 1.0,
            flow: DVec3::ZERO,
            carrier: None,
        }
    }
}

impl Shape {
    /// Whether a capsule reaches into it, placed at `pose`. A triangle mesh has no inside.
    pub fn overlaps(&self, pose: &DAffine3, segment: &Segment, radius: f64) -> bool {
        let (bounds, mut touches) = (Aabb::around([segment.bottom, segment.top()]).grown(radius), false);
        if is_usable_pose(pose) && self.bounds_at(pose).intersects(&bounds) {
            self.primitives(pose, &bounds, |_, primitive| touches |= primitive.distance_to(segment, radius).is_some());
            touches = touches || self.nearest_exit(pose, [segment.bottom, segment.top()]).is_some();
        }
        touches
    }
}

impl Zone {
    pub fn new(collider: impl Into<Collider>, pose: DAffine3) -> Self {
        Self { colliders: vec![collider.into()], pose, ..Self::default() }
    }

    /// The same zone, as it lies in `frame`.
    #[inline]
    pub fn in_frame(&self, frame: &Frame) -> Cow<'_, Self> {
        match frame.is_identity() {
            true => Cow::Borrowed(self),
            false => Cow::Owned(Self { pose: frame.pose_to_local(&self.pose), ..self.clone() }),
        }
    }

    /// Each shape that is not flattened, with its pose in a space where the zone's own is `pose`.
    fn shapes(&self, pose: DAffine3) -> impl Iterator<Item = (&Shape, DAffine3)> {
        self.colliders.iter().map(move |it| (&it.shape, pose * it.offset)).filter(|(_, pose)| is_usable_pose(pose))
    }

    pub(crate) fn bounds_at(&self, pose: DAffine3) -> Aabb {
        self.shapes(pose).fold(Aabb::EMPTY, |all, (shape, pose)| all.union(&shape.bounds_at(&pose)))
    }

    pub fn bounds(&self) -> Aabb {
        self.bounds_at(self.pose)
    }

    /// Its pose with no scale.
    pub fn frame(&self) -> DAffine3 {
        let axes = self.pose.matrix3;
        let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(DVec3::normalize_or_zero);
        DAffine3::from_cols(x, y, z, self.pose.translation)
    }

    /// Its bounds in metres along the axes of its [`frame`](Self::frame).
    pub fn own_bounds(&self) -> Aabb {
        self.bounds_at(self.frame().inverse() * self.pose)
    }

    pub fn overlaps(&self, segment: &Segment, radius: f64) -> bool {
        self.shapes(self.pose).any(|(shape, pose)| shape.overlaps(&pose, segment, radius))
    }

    /// The share of `way` that a capsule goes before it meets the zone from outside.
    pub fn first_touch(&self, from: Segment, way: DVec3, radius: f64) -> Option<f64> {
        let (region, mut first) = (Aabb::around([from.bottom, from.top()]).grown(radius).swept(way), None::<f64>);
        for (shape, pose) in self.shapes(self.pose) {
            shape.primitives(&pose, &region, |_, primitive| {
                let touch = first_touch(&primitive, from, way, radius);
                if let Some((share, ..)) = touch.filter(|_| !matches!(primitive, Primitive::Interior(_))) {
                    first = Some(first.map_or(share, |first| first.min(share)));
                }
            });
        }
        first
    }

    /// The lowest and highest heights that it has on the vertical line through `point`.
    pub fn span(&self, point: DVec3) -> Option<DVec2> {
        let bounds = self.bounds().grown(1.0);
        let (low, high) = (bounds.min.y.max(point.y - SURFACE_RANGE), bounds.max.y.min(point.y + SURFACE_RANGE));
        let surface = |from: f64, to: f64| {
            let share = self.first_touch(Segment::point(point.with_y(from)), DVec3::Y * (to - from), 0.0)?;
            Some(from + (to - from) * share)
        };
        let top = surface(high, low).filter(|_| high > low)?;
        Some(DVec2::new(surface(low, high).unwrap_or(low), top))
    }

    /// The velocity that a spring gives, to one that `gravity` pulls.
    pub fn launch_velocity(&self, gravity: f64) -> Option<DVec3> {
        let ZoneKind::Spring { height } = self.kind else { return None };
        Some(self.frame().matrix3.y_axis * (2.0 * gravity * height).max(0.0).sqrt())
    }
}
