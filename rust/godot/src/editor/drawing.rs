//! Turns a subject into lines and faces.

use std::collections::BTreeMap;
use std::f64::consts::{FRAC_PI_2, TAU};

use foothold_sim::glam::{DAffine3, DVec3};
use foothold_sim::inspect::{JumpPreview, Press};
use foothold_sim::level::{
    Body, BodyId, Curve, Lane, Level, OneWay, Primitive, Ribbon, Round, Shape, Zone, ZoneKind, is_usable_pose,
};
use foothold_sim::path::{Route, Travel};
use foothold_sim::{Aabb as Bounds, Frame, Plane, Rules};
use godot::prelude::*;

use super::subject::{Details, Subject};
use super::waypoints;
use crate::bindings::convert::ToSim;
use crate::bindings::sketch::{Sketch, block_face, capsule_of, rectangle};
use crate::mirror::read_shape;

/// The name of a part of a drawing, and its colour as RGBA.
pub type Ink = (&'static str, u32);

const CAPSULE: Ink = ("capsule", 0x00c8ffff);
const FACING: Ink = ("facing", 0x00c8ffff);
const UP: Ink = ("up", 0x8cff4dff);
const LANE: Ink = ("lane", 0xbf73ffcc);
const TIGHT_TURNS: Ink = ("tight_turns", 0xff2626ff);
const STEP: Ink = ("step", 0x14e65aff);
const JUMP: Ink = ("jump", 0xffd000ff);
const SHORT_HOP: Ink = ("short_hop", 0xff6a00ff);
const AIR_JUMPS: Ink = ("air_jumps", 0xff4dc4ff);
pub const ONE_WAY: Ink = ("one_way", 0x14e65aff);
const PATH: Ink = ("path", 0xff8c1aff);
const STOPS: Ink = ("stops", 0xff8c1abb);
const FRAME: Ink = ("frame", 0xb84dffff);
const SIGHT: Ink = ("sight", 0xb84dff4d);
const DEAD_ZONE: Ink = ("dead_zone", 0xffffffff);
const LIMITS: Ink = ("limits", 0x4d79ffff);
const RIM: Ink = ("rim", 0x4d79ffff);
const KILL_HEIGHT: Ink = ("kill_height", 0xff262699);
const LINK: Ink = ("link", 0x1affb3ff);
const FLOW: Ink = ("flow", 0x00c8ffff);
const LADDER: Ink = ("ladder", 0xff8c1aff);
const SPRING: Ink = ("spring", 0xffd000ff);

/// The space between a ladder's rungs, in metres, and the most that are drawn.
const RUNGS: (f64, f64) = (0.3, 200.0);
/// The radius of the ring at each end of a link, in metres.
const LINK_RING: f64 = 0.35;
/// How high the rim is drawn, in metres. The real one has no top.
const RIM_HEIGHT: f64 = 3.0;
/// The side of the kill height's grid where there is no rim, in metres.
const KILL_GRID: f64 = 40.0;

#[derive(Default)]
pub struct Drawing {
    pub lines: BTreeMap<Ink, Sketch>,
    /// Tinted triangles.
    pub faces: Vec<[DVec3; 3]>,
    /// A solid that a click selects the node by.
    pub body: Option<Round>,
    pub handles: Vec<DVec3>,
    pub spare_handles: Vec<DVec3>,
    /// What all of those are in. What goes by a character's up is drawn where that is +Y.
    pub frame: Frame,
}

impl Drawing {
    pub fn of(Subject { pose, up, details }: &Subject) -> Self {
        let mut drawing = Self::default();
        let upright = Frame::with_up(*up);
        match details {
            Details::Character { flight, shows_jump, shows_up, lane } => {
                drawing.frame = upright;
                let (feet, capsule) = (upright.to_local(pose.translation), &flight.capsule);
                let lane = lane.as_ref().and_then(|(points, is_closed, pose)| {
                    Some(Lane::new(Curve::new(points, *is_closed).ok()?, upright.pose_to_local(pose)))
                });
                match lane.filter(|lane| is_usable_pose(&lane.pose)) {
                    Some(lane) => drawing.character_on_lane(feet, flight, &lane.ribbon(DVec3::Y)),
                    None => drawing.character(feet, flight, *shows_jump),
                }
                if *shows_up {
                    drawing.with(UP).arrow(feet + DVec3::Y * capsule.height, DVec3::Y * capsule.radius * 2.0);
                }
            }
            Details::OneWay { shape, world, rule } => {
                drawing.frame = upright;
                drawing.one_way(&upright.pose_to_local(pose), read_shape(shape, world), rule);
            }
            Details::Platform { stops, travel, solids } => drawing.platform(pose, *up, stops, travel, solids),
            Details::Camera { eye, aim, rectangles } => drawing.camera(eye.to_sim(), aim.to_sim(), rectangles),
            Details::World(rules) => drawing.world(pose, rules),
            Details::Link(end) => drawing.link(pose.translation, *end),
            Details::Zone { kind, frame, bounds, flow, flight } => {
                drawing.frame = upright;
                let frame = &upright.pose_to_local(frame);
                drawing.with(FLOW).arrow(frame.transform_point3(bounds.center()), frame.transform_vector3(*flow));
                match kind {
                    ZoneKind::Ladder => drawing.ladder(frame, bounds),
                    _ => drawing.spring(&Zone { kind: *kind, pose: *frame, ..Zone::default() }, bounds, flight),
                }
            }
        }
        drawing.lines.retain(|_, sketch| !sketch.is_empty());
        drawing
    }

    /// Whether a click on these lines selects the node. Those that span a level would get in the way.
    pub fn selects(ink: Ink) -> bool {
        [CAPSULE, PATH, LINK].contains(&ink)
    }

    /// Whether these lines show faintly through what is in front of them.
    pub fn shows_through(ink: Ink) -> bool {
        ![RIM, LANE, KILL_HEIGHT, SIGHT, STOPS].contains(&ink)
    }

    fn with(&mut self, ink: Ink) -> &mut Sketch {
        self.lines.entry(ink).or_default()
    }

    fn link(&mut self, start: DVec3, end: DVec3) {
        self.with(LINK).arrow(start, end - start);
        [start, end].into_iter().for_each(|at| self.with(LINK).circle(at, DVec3::Y, LINK_RING));
    }

    /// Rungs on its back, and the way that a climber goes to them and up.
    fn ladder(&mut self, frame: &DAffine3, bounds: &Bounds) {
        let (size, foot) = (bounds.size(), bounds.min.with_x(bounds.center().x));
        let [left, across, up, out] = [
            frame.transform_point3(bounds.min),
            frame.matrix3.x_axis * size.x,
            frame.matrix3.y_axis * size.y,
            frame.matrix3.z_axis,
        ];
        self.with(LADDER).polygon(&[left, left + across, left + across + up, left + up]);
        let rungs = (size.y / RUNGS.0).round().min(RUNGS.1);
        for start in (1..rungs as u32).map(|rung| left + up * f64::from(rung) / rungs) {
            self.with(LADDER).line(start, start + across);
        }
        let front = frame.transform_point3(foot) + out * size.z + up.clamp_length_max(RUNGS.0);
        self.with(LADDER).arrow(front + out, -out);
        self.with(LADDER).arrow(front, up.clamp_length_max(1.0));
    }

    /// The flight from the middle of its top, with a ring at the apex.
    fn spring(&mut self, zone: &Zone, bounds: &Bounds, flight: &JumpPreview) {
        let top = zone.pose.transform_point3(bounds.center().with_y(bounds.max.y));
        let path: Vec<_> = flight.spring_path(zone).into_iter().map(|point| top + point).collect();
        if let Some(apex) = path.iter().max_by(|a, b| a.y.total_cmp(&b.y)) {
            self.with(SPRING).strip(&path);
            self.with(SPRING).circle(*apex, DVec3::Y, flight.capsule.radius);
        }
    }

    /// On the side plane its jumps are bent along the ribbon.
    fn character_on_lane(&mut self, feet: DVec3, flight: &JumpPreview, ribbon: &Ribbon) {
        let (capsule, start) = (&flight.capsule, ribbon.nearest(feet));
        match ribbon.direction(start, 0.0).filter(|_| capsule.plane == Plane::Side) {
            Some(forward) => {
                let along = flight.forward.dot(forward);
                self.character(feet, &JumpPreview { forward: DVec3::X * along + DVec3::NEG_Z * 1e-3, ..*flight }, true);
                let gap = ribbon.gap(start, feet);
                let bend = |point: DVec3| {
                    // In short chords, so that the distance is along the curve.
                    let (way, stop) =
                        (point - feet, |at, distance| ribbon.ahead(at, distance).unwrap_or_else(|end| end));
                    let offset = (0..16).fold(start, |at, _| stop(at, way.x / 16.0));
                    let across = ribbon.direction(offset, 0.0).unwrap_or(forward).cross(DVec3::Y);
                    ribbon.point(offset).with_y(point.y) + across * way.z - gap
                };
                let turn =
                    |point: DVec3| feet + Frame::from_axes(DVec3::Y, forward.cross(DVec3::Y)).to_world(point - feet);
                for (ink, sketch) in &mut self.lines {
                    sketch.reshape(if [JUMP, SHORT_HOP, AIR_JUMPS].contains(ink) { &bend } else { &turn });
                }
            }
            None => self.character(feet, flight, true),
        }
        self.with(LANE).ribbon(ribbon, [0.0, ribbon.curve.length()], capsule.height);
        for offset in ribbon.tight_turns(capsule.radius) {
            self.with(TIGHT_TURNS).capsule(capsule_of(capsule, ribbon.point(offset), DVec3::Y));
        }
    }

    fn character(&mut self, feet: DVec3, flight: &JumpPreview, shows_jump: bool) {
        let (capsule, heading) = (&flight.capsule, flight.heading());
        let body = *self.body.insert(capsule_of(capsule, feet, DVec3::Y));
        self.with(CAPSULE).capsule(body);
        self.with(FACING).arrow(body.ends[1] + heading * capsule.radius, heading * capsule.radius);
        if capsule.step_height > 0.0 {
            let (tread, edge) = (DVec3::Y * capsule.step_height, feet + heading * capsule.radius * 1.5);
            self.with(STEP).circle(feet + tread, DVec3::Y, capsule.radius * 1.15);
            self.with(STEP).strip(&[feet, edge, edge + tread, edge + tread + heading * capsule.radius]);
        }
        if !shows_jump {
            return;
        }
        let held = flight.path(Press::Held);
        for (ink, press) in [(JUMP, Press::Held), (SHORT_HOP, Press::Tapped), (AIR_JUMPS, Press::Repeated)] {
            let path = flight.path(press);
            let shared =
                if press == Press::Held { 0 } else { path.iter().zip(&held).take_while(|(a, b)| a == b).count() };
            let own: Vec<_> = path[shared.saturating_sub(1)..].iter().map(|point| feet + point).collect();
            if let [_, .., landing] = own[..] {
                let apex = own.iter().copied().max_by(|a, b| a.y.total_cmp(&b.y)).unwrap_or(landing);
                self.with(ink).strip(&own);
                self.with(ink).line(apex - heading * capsule.radius, apex + heading * capsule.radius);
                self.with(ink).circle(landing, DVec3::Y, capsule.radius);
            }
        }
    }

    /// Asks the simulation's own geometry which faces hold.
    fn one_way(&mut self, pose: &DAffine3, shape: Option<Shape>, rule: &OneWay) {
        let Some(shape) = shape else { return };
        let (mut level, bounds) = (Level::default(), shape.bounds_at(pose));
        level.insert(BodyId(1), Body::new(shape, *pose));
        level.primitives_in(&bounds.grown(1.0), u32::MAX, |_, _, form| match form {
            Primitive::Block(block) => self.fill(block_face(block, 1.0)),
            Primitive::Triangle(face) if rule.faces_up(face.normal) => self.faces.push(face.corners),
            Primitive::Round(round) => self.fill_dome(round, rule),
            _ => {}
        });
        // An edge that two faces share lies inside the surface.
        let mut edges = BTreeMap::new();
        for [a, b, c] in self.faces.iter().copied() {
            for (from, to) in [(a, b), (b, c), (c, a)] {
                let [first, second] = [from, to].map(|point| (point * 1e4).round().as_i64vec3().to_array());
                let key = (first.min(second), first.max(second));
                if first != second && edges.remove(&key).is_none() {
                    edges.insert(key, (from, to));
                }
            }
        }
        edges.into_values().for_each(|(from, to)| self.with(ONE_WAY).line(from, to));
        if !self.faces.is_empty() {
            let top = Bounds::around(self.faces.iter().flatten().copied());
            self.with(ONE_WAY).arrow(top.center(), DVec3::Y * (top.size().y * 0.5 + 0.5));
        }
    }

    fn fill(&mut self, [a, b, c, d]: [DVec3; 4]) {
        self.faces.extend([[a, b, c], [a, c, d]]);
    }

    /// The part of a capsule whose normals are within the rule's arc.
    fn fill_dome(&mut self, Round { ends, radius }: &Round, rule: &OneWay) {
        const RINGS: u32 = 6;
        const SPOKES: u32 = 24;
        let widest = (rule.arc_degrees * 0.5).to_radians().min(FRAC_PI_2);
        let point = |ring: u32, spoke: u32| {
            let (out, up) = (widest * f64::from(ring) / f64::from(RINGS)).sin_cos();
            let (z, x) = (TAU * (f64::from(spoke) + 0.5) / f64::from(SPOKES)).sin_cos();
            let normal = DVec3::new(x * out, up, z * out);
            ends[usize::from(normal.dot(ends[1] - ends[0]) > 0.0)] + normal * radius
        };
        for (ring, spoke) in (0..RINGS).flat_map(|ring| (0..SPOKES).map(move |spoke| (ring, spoke))) {
            self.fill([point(ring, spoke), point(ring + 1, spoke), point(ring + 1, spoke + 1), point(ring, spoke + 1)]);
        }
    }

    fn platform(
        &mut self,
        pose: &DAffine3,
        up: DVec3,
        stops: &[DVec3],
        travel: &Travel,
        solids: &[(Transform3D, Aabb)],
    ) {
        let closing = (travel.route == Route::Loop && stops.len() > 2).then(|| (stops[stops.len() - 1], stops[0]));
        for (from, to) in stops.windows(2).map(|pair| (pair[0], pair[1])).chain(closing) {
            self.with(PATH).line(from, to);
            self.with(PATH).arrow(from, (to - from) * 0.35);
        }
        for &stop in stops {
            self.with(PATH).arrow(stop, up * travel.bob_height);
            self.with(PATH).arrow(stop, -up * travel.bob_height);
        }
        for (&stop, (offset, bounds)) in stops[1..].iter().flat_map(|stop| solids.iter().map(move |it| (stop, it))) {
            let placed = DAffine3 { translation: stop, ..*pose } * offset.to_sim();
            let (centre, half) = (bounds.center().to_sim(), bounds.size.to_sim() * 0.5);
            let face = |side: f64| rectangle(centre + DVec3::Y * half * side, DVec3::X * half, DVec3::Z * half);
            let [bottom, top] = [-1.0, 1.0].map(|side| face(side).map(|corner| placed.transform_point3(corner)));
            self.with(STOPS).prism(bottom, top);
        }
        (self.handles, self.spare_handles) = (stops[1..].to_vec(), waypoints::spare_places(stops));
    }

    fn camera(&mut self, eye: DVec3, aim: DVec3, rectangles: &[Option<[Vector3; 4]>; 3]) {
        for (ink, corners) in [FRAME, DEAD_ZONE, LIMITS].into_iter().zip(rectangles) {
            corners.inspect(|corners| self.with(ink).polygon(&corners.map(ToSim::to_sim)));
        }
        self.with(SIGHT).line(eye, aim);
        self.with(SIGHT).cross(aim, 0.15);
        self.with(SIGHT).cross(eye, 0.3);
    }

    fn world(&mut self, pose: &DAffine3, rules: &Rules) {
        let (centre, along) = (pose.translation, pose.matrix3.x_axis.with_y(0.0).normalize_or(DVec3::X));
        let across = along.cross(DVec3::Y);
        if rules.map_size > 0.0 {
            let corners = rectangle(centre, along * rules.map_size * 0.5, across * rules.map_size * 0.5);
            self.with(RIM).prism(corners, corners.map(|corner| corner + DVec3::Y * RIM_HEIGHT));
        }
        if let Some(height) = rules.kill_below_height {
            let reach = if rules.map_size > 0.0 { rules.map_size } else { KILL_GRID } * 0.5;
            self.with(KILL_HEIGHT).grid(centre.with_y(height), along * reach, across * reach);
        }
    }
}
