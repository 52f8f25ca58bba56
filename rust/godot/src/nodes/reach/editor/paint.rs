//! Coloured triangles in the viewport. They belong to no node, so nothing of them is saved or can be selected.

use foothold_reach::{Leap, Route, Spot, Standing};
use foothold_sim::Frame;
use foothold_sim::glam::{DVec2, DVec3, Vec3Swizzles};
use godot::classes::base_material_3d::Flags;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, RenderingServer, World3D};
use godot::obj::IndexEnum;
use godot::prelude::*;

use crate::bindings::convert::ToEngine;
use crate::bindings::sketch::flat_material;

// They differ in lightness too, for eyes that confuse red and green.
const REACHABLE: Color = Color::from_rgba(0.1, 1.0, 0.7, 0.7);
const TRAPPED: Color = Color::from_rgba(0.6, 0.25, 1.0, 0.75);
const UNREACHABLE: Color = Color::from_rgba(0.85, 0.05, 0.1, 0.7);
const TIGHT: Color = Color::from_rgb(1.0, 0.55, 0.0);
const ROUTE: Color = Color::from_rgb(0.1, 0.35, 1.0);
/// In metres: how far tiles float over their floor, the gap between them, and the least half of one's side.
const LIFT: f64 = 0.05;
const TILE_GAP: f64 = 0.03;
const MIN_HALF: f64 = 0.08;
/// On the side plane a tile has a lip this many metres high, which shows from the side.
const LIP: f64 = 0.2;
const LINE_RADIUS: f64 = 0.06;

pub(super) struct Paint {
    /// That of the map, which all that is painted is in.
    frame: Frame,
    points: Vec<Vector3>,
    colors: Vec<Color>,
}

/// A mesh that is in a world for as long as this lives.
pub(super) struct Layer {
    instance: Rid,
    visible: bool,
    _mesh: Gd<ArrayMesh>,
}

impl Paint {
    pub fn new(frame: Frame) -> Self {
        Self { frame, points: Vec::new(), colors: Vec::new() }
    }

    fn quad(&mut self, [a, b, c, d]: [DVec3; 4], color: Color) {
        self.points.extend([a, b, c, a, c, d].map(|point| self.frame.to_world(point).to_engine()));
        self.colors.extend([color; 6]);
    }

    /// `forward` is the way that the side plane or the lane runs there.
    pub fn spot(&mut self, spot: &Spot, standing: Standing, forward: Option<DVec2>, faded: bool) {
        let color = match standing {
            Standing::Reachable => REACHABLE,
            Standing::Trapped => TRAPPED,
            Standing::Unreachable => UNREACHABLE,
        };
        let color = color.with_alpha(color.a * if faded { 0.4 } else { 1.0 });
        let (side_on, turn) = (forward.is_some(), forward.unwrap_or(DVec2::X));
        // A spot is off its square's middle when its floor ends there, so the tile does too.
        let (at, to_middle) = (spot.place.at, DVec2::new(turn.x, -turn.y).rotate(spot.square.as_dvec2()));
        let half = DVec2::new(spot.half.into(), if side_on { 0.4 } else { spot.half.into() }) - TILE_GAP;
        let low = DVec2::select(to_middle.cmplt(DVec2::splat(-0.01)), DVec2::ZERO, to_middle - half);
        let high = DVec2::select(to_middle.cmpgt(DVec2::splat(0.01)), DVec2::ZERO, to_middle + half);
        let (low, high) = (low.min(DVec2::splat(-MIN_HALF)), high.max(DVec2::splat(MIN_HALF)));
        let gradient = spot.normal.as_dvec3().xz() / -f64::from(spot.normal.y.max(0.1));
        let corner = |offset: DVec2| at + offset.extend(gradient.dot(offset) + LIFT).xzy();
        let corners = [low, low.with_x(high.x), high, high.with_x(low.x)].map(|it| corner(turn.rotate(it)));
        self.quad(corners, color);
        if side_on {
            self.quad([corners[0], corners[1], corners[1] + DVec3::Y * LIP, corners[0] + DVec3::Y * LIP], color);
        }
    }

    /// Two crossed ribbons, which show from any side.
    fn line(&mut self, points: &[DVec3], radius: f64, color: Color) {
        for pair in points.windows(2) {
            let (from, to) = (pair[0] + DVec3::Y * LIFT * 2.0, pair[1] + DVec3::Y * LIFT * 2.0);
            let way = (to - from).normalize_or(DVec3::X);
            let across = way.cross(DVec3::Y).normalize_or(DVec3::X);
            for side in [across, across.cross(way)].map(|side| side * radius) {
                self.quad([from - side, to - side, to + side, from + side], color);
            }
        }
    }

    pub fn tight_leap(&mut self, leap: &Leap) {
        self.line(&leap.trail.iter().map(|point| point.as_dvec3()).collect::<Vec<_>>(), LINE_RADIUS * 1.5, TIGHT);
    }

    pub fn route(&mut self, route: &Route, tight: f64) {
        let points: Vec<_> = route.points().into_iter().map(|point| self.frame.to_local(point)).collect();
        self.line(&points, LINE_RADIUS, ROUTE);
        route.leaps().filter(|leap| leap.room < tight).for_each(|leap| self.tight_leap(leap));
    }

    pub fn layer(self, world: &Gd<World3D>, through_solids: bool) -> Layer {
        let mut mesh = ArrayMesh::new_gd();
        if !self.points.is_empty() {
            let mut arrays = VarArray::new();
            arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
            arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(self.points).to_variant());
            arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(self.colors).to_variant());
            mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
            let mut material = flat_material(through_solids);
            material.set_flag(Flags::ALBEDO_FROM_VERTEX_COLOR, true);
            material.set_flag(Flags::SRGB_VERTEX_COLOR, true);
            material.set_render_priority(1 + i32::from(through_solids));
            mesh.surface_set_material(0, &material);
        }
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create2(mesh.get_rid(), world.get_scenario());
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Layer { instance, visible: true, _mesh: mesh }
    }
}

impl Layer {
    pub fn set_visible(&mut self, visible: bool) {
        // Any call to the server makes the editor draw another frame.
        if std::mem::replace(&mut self.visible, visible) != visible {
            RenderingServer::singleton().instance_set_visible(self.instance, visible);
        }
    }
}

impl Drop for Layer {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
