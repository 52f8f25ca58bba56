//! Wire shapes, for gizmos and the debug overlay.

use std::f64::consts::{PI, TAU};

use foothold_sim::glam::DVec3;
use foothold_sim::level::{Block, Primitive, Ribbon, Round};
use foothold_sim::{Aabb, CapsuleSettings};
use godot::classes::StandardMaterial3D;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::prelude::*;

use crate::bindings::convert::ToEngine;

const CIRCLE_SEGMENTS: f64 = 32.0;
/// Cells along one side of a grid.
const GRID_CELLS: u32 = 8;

/// A ribbon has a post for each metre, and at most this many.
const RIBBON_POSTS: f64 = 1000.0;

/// Line segments, as pairs of points.
#[derive(Default)]
pub struct Sketch(Vec<DVec3>);

impl Sketch {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The points, after `place`.
    pub fn packed(&self, place: impl Fn(DVec3) -> DVec3) -> PackedVector3Array {
        self.0.iter().map(|&point| place(point).to_engine()).collect::<Vec<_>>().into()
    }

    #[cfg(feature = "editor")]
    pub fn reshape(&mut self, change: &dyn Fn(DVec3) -> DVec3) {
        self.0.iter_mut().for_each(|point| *point = change(*point));
    }

    pub fn line(&mut self, from: DVec3, to: DVec3) {
        self.0.extend([from, to]);
    }

    pub fn strip(&mut self, points: &[DVec3]) {
        self.0.extend(points.windows(2).flatten());
    }

    pub fn polygon(&mut self, corners: &[DVec3]) {
        self.strip(corners);
        if let [first, .., last] = corners {
            self.line(*last, *first);
        }
    }

    pub fn arrow(&mut self, from: DVec3, by: DVec3) {
        let Some(way) = by.try_normalize() else { return };
        let (tip, head) = (from + by, (by.length() * 0.3).min(0.15));
        let (first, second) = way.any_orthonormal_pair();
        self.line(from, tip);
        for side in [first, -first, second, -second] {
            self.line(tip, tip + (side * 0.4 - way) * head);
        }
    }

    pub fn cross(&mut self, at: DVec3, reach: f64) {
        DVec3::AXES.into_iter().for_each(|axis| self.line(at - axis * reach, at + axis * reach));
    }

    /// Part of an ellipse that starts at `centre + from` and is at `centre + toward` a quarter turn on.
    fn arc(&mut self, centre: DVec3, from: DVec3, toward: DVec3, angle: f64) {
        let segments = (angle / TAU * CIRCLE_SEGMENTS).round();
        let point = |index: u32| {
            let (sine, cosine) = (angle * f64::from(index) / segments).sin_cos();
            centre + from * cosine + toward * sine
        };
        (0..segments as u32).for_each(|index| self.line(point(index), point(index + 1)));
    }

    /// `normal` must be of length 1.
    pub fn circle(&mut self, centre: DVec3, normal: DVec3, radius: f64) {
        let (first, second) = normal.any_orthonormal_pair();
        self.arc(centre, first * radius, second * radius, TAU);
    }

    pub fn capsule(&mut self, Round { ends: [bottom, top], radius }: Round) {
        let axis = (top - bottom).normalize_or(DVec3::Y);
        let (first, second) = axis.any_orthonormal_pair();
        for (end, outward) in [(bottom, -axis), (top, axis)] {
            self.circle(end, axis, radius);
            self.arc(end, first * radius, outward * radius, PI);
            self.arc(end, second * radius, outward * radius, PI);
        }
        for side in [first, -first, second, -second] {
            self.line(bottom + side * radius, top + side * radius);
        }
    }

    /// Two like polygons, joined corner to corner.
    pub fn prism(&mut self, bottom: [DVec3; 4], top: [DVec3; 4]) {
        self.polygon(&bottom);
        self.polygon(&top);
        bottom.into_iter().zip(top).for_each(|(from, to)| self.line(from, to));
    }

    /// A grid that reaches `along` and `across` to either side of `centre`.
    pub fn grid(&mut self, centre: DVec3, along: DVec3, across: DVec3) {
        for share in (0..=GRID_CELLS).map(|index| f64::from(index * 2) / f64::from(GRID_CELLS) - 1.0) {
            self.line(centre + along * share - across, centre + along * share + across);
            self.line(centre + across * share - along, centre + across * share + along);
        }
    }

    /// A lane's ribbon from `offsets[0]` to `offsets[1]`: its curve, the same `height` higher, and posts with arrows.
    pub fn ribbon(&mut self, ribbon: &Ribbon, offsets: [f64; 2], height: f64) {
        let (length, up) = (ribbon.metres(offsets[1]) - ribbon.metres(offsets[0]), ribbon.up * height);
        let posts = length.ceil().clamp(1.0, RIBBON_POSTS);
        let at = |share: f64| offsets[0] + (offsets[1] - offsets[0]) * share;
        let points: Vec<_> =
            (0..=posts as u32 * 8).map(|index| ribbon.point(at(f64::from(index) / (posts * 8.0)))).collect();
        self.strip(&points);
        self.strip(&points.iter().map(|point| point + up).collect::<Vec<_>>());
        for (index, &foot) in points.iter().step_by(8).enumerate() {
            self.line(foot, foot + up);
            if let Some(forward) = (index % 4 == 0).then(|| ribbon.direction(at(index as f64 / posts), 0.3)).flatten() {
                self.arrow(foot + up * 0.5, forward * height * 0.3);
            }
        }
    }

    /// The edges of a piece of a collider. An endless plane is drawn where it passes `region`.
    pub fn primitive(&mut self, primitive: &Primitive, region: &Aabb) {
        match primitive {
            Primitive::Block(block) => self.prism(block_face(block, -1.0), block_face(block, 1.0)),
            Primitive::Round(round) => self.capsule(*round),
            Primitive::Triangle(triangle) => self.polygon(&triangle.corners),
            Primitive::Plane { normal, offset } => {
                let (height, reach) = (normal.dot(region.center()) - offset, region.size().max_element() * 0.5);
                let (along, across) = normal.any_orthonormal_pair();
                if height < reach {
                    self.grid(region.center() - normal * height, along * reach, across * reach);
                }
            }
            Primitive::Interior(_) => {}
        }
    }
}

/// The corners of a rectangle that reaches `along` and `across` to either side of `centre`.
pub fn rectangle(centre: DVec3, along: DVec3, across: DVec3) -> [DVec3; 4] {
    [centre - along - across, centre + along - across, centre + along + across, centre - along + across]
}

/// A block's top for a `side` of 1, and its bottom for -1.
pub fn block_face(Block { center, half, axis }: &Block, side: f64) -> [DVec3; 4] {
    let along = DVec3::new(axis.x, 0.0, axis.y);
    rectangle(center + DVec3::Y * half.y * side, along * half.x, along.cross(DVec3::Y) * half.z)
}

/// The capsule of a character that stands at `feet`.
pub fn capsule_of(capsule: &CapsuleSettings, feet: DVec3, up: DVec3) -> Round {
    let heights = [capsule.radius, (capsule.height - capsule.radius).max(capsule.radius)];
    Round { ends: heights.map(|height| feet + up * height), radius: capsule.radius }
}

/// A material that light and fog leave alone.
pub fn flat_material(through_solids: bool) -> Gd<StandardMaterial3D> {
    let mut material = StandardMaterial3D::new_gd();
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_cull_mode(CullMode::DISABLED);
    material.set_flag(Flags::DISABLE_FOG, true);
    material.set_flag(Flags::DISABLE_DEPTH_TEST, through_solids);
    material
}
