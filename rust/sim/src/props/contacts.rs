//! The contacts of one step, among props, characters' proxies and the level.

use std::sync::Arc;

use foothold_dynamics::{Body, Contact, Manifold, Other, Pose, Solid, Sweep, WarmStart, Workspace};
use glam::{DVec3, Quat, Vec3};

use super::obstacles::{Obstacles, scramble};
use super::prop::MAX_WARM_STARTS;
use crate::level::{BodyId, Filter, Level, Material, OneWay};
use crate::{Aabb, Frame};

/// Bodies that meet more slowly than this, in m/s, neither bounce nor strike.
const MIN_STRIKE_SPEED: f32 = 1.0;
/// How much deeper than its margin, in metres, a one-way shape still holds a body that has been pressed into it.
const ONE_WAY_SLACK: f32 = 0.03;
/// A hinged prop passes through the level within this share of its radius from its axis, where its stand or its frame is.
const HINGE_CLEARANCE: f32 = 0.15;

/// A prop or a proxy, as contacts see it.
pub(super) struct Party {
    pub solid: Arc<Solid>,
    pub center: DVec3,
    pub rotation: Quat,
    /// From the point that it turns about to its centre.
    pub lever: Vec3,
    pub hinge: Option<Vec3>,
    pub up: DVec3,
    pub sweep: Sweep,
    pub material: Material,
    pub traction: f32,
    pub body: BodyId,
    /// Its id as a prop or a character.
    pub id: u64,
    /// Those from the last step that have yet to be used, and after the solve the new ones.
    pub warm_starts: Vec<WarmStart>,
}

/// What a contact is with.
struct Meeting {
    body: BodyId,
    /// Tells it from the other things that its first body touches.
    tag: u16,
    /// How fast they come together, if they did not touch in the last step.
    speed: f32,
}

#[derive(Default)]
pub(super) struct Contacts {
    /// These two have the same order.
    pub parties: Vec<Party>,
    pub bodies: Vec<Body>,
    /// So have these.
    all: Vec<Contact>,
    meetings: Vec<Meeting>,
    workspace: Workspace,
    obstacles: Obstacles,
    found: Vec<(Manifold, usize)>,
}

impl Contacts {
    /// Finds those of two parties, of which `first` is the earlier. Each flag says whether that one gives way.
    pub fn between(&mut self, first: usize, second: usize, gives_way: [bool; 2], has_friction: bool) {
        let (own, other) = match gives_way {
            [false, false] => return,
            [false, true] => (second, first),
            [true, _] => (first, second),
        };
        let (a, b) = (&self.parties[own], &self.parties[other]);
        let pose = Pose::from_parts((b.center - a.center).as_vec3(), b.rotation);
        let sweep = Sweep { shift: a.sweep.shift - b.sweep.shift, turn: a.sweep.turn + b.sweep.turn };
        self.workspace.between((&a.solid, a.rotation), (&b.solid, pose), sweep, |it| self.found.push((it, 0)));
        let Body { velocity, spin, .. } = self.bodies[other];
        let velocity = velocity + spin.cross(b.lever - pose.translation - a.lever);
        let kind = if gives_way == [true; 2] { Other::Body(other) } else { Other::Surface { velocity, spin } };
        let (mut material, body, tag) = (a.material.against(b.material), b.body, scramble(b.id) as u16 | 1);
        material.friction *= f32::from(has_friction);
        while let Some((manifold, _)) = self.found.pop() {
            self.add(own, kind, manifold, material, [velocity, spin], Meeting { body, tag, speed: 0.0 });
        }
    }

    /// Finds those of a party with the level in `region`.
    pub fn with_level(&mut self, index: usize, level: &Level, filter: Filter, region: &Aabb, seconds: f64) {
        let party = &self.parties[index];
        self.obstacles.gather(level, filter, region, party.center, party.sweep, seconds);
        let (obstacles, lever, hinge, radius) = (&self.obstacles, party.lever, party.hinge, party.solid.radius);
        let holds = |at: usize, it: &Manifold| obstacles.surfaces[at].one_way.is_none_or(|rule| party.lands(rule, it));
        let found = |manifold, at| self.found.push((manifold, at));
        self.workspace.among((&party.solid, party.rotation), &obstacles.all, holds, found);
        let (own, traction) = (party.material, party.traction);
        while let Some((mut manifold, at)) = self.found.pop() {
            let surface = self.obstacles.surfaces[at];
            let mut material = own.against(surface.material);
            material.friction *= traction;
            if let Some(axis) = hinge {
                let normal = manifold.normal;
                manifold.points.retain(|it| (it.at + lever).cross(normal).dot(axis).abs() > radius * HINGE_CLEARANCE);
            }
            let (velocity, spin) = (surface.velocity - surface.spin.cross(lever), surface.spin);
            let meeting = Meeting { body: surface.body, tag: 0, speed: 0.0 };
            if !manifold.points.is_empty() {
                self.add(index, Other::Surface { velocity, spin }, manifold, material, [velocity, spin], meeting);
            }
        }
    }

    /// `motion` is the other's velocity at the point that the party turns about, and its spin.
    fn add(
        &mut self,
        index: usize,
        other: Other,
        mut manifold: Manifold,
        material: Material,
        [velocity, spin]: [Vec3; 2],
        mut meeting: Meeting,
    ) {
        let (party, body) = (&mut self.parties[index], &self.bodies[index]);
        manifold.points.iter_mut().for_each(|point| point.at += party.lever);
        let closing = |at: Vec3| (velocity - body.velocity + (spin - body.spin).cross(at)).dot(manifold.normal);
        let speed = manifold.points.iter().fold(0.0, |most, point| closing(point.at).max(most));
        let bounce = if speed > MIN_STRIKE_SPEED { material.bounce } else { 0.0 };
        let mut contact = Contact::new(index, other, manifold, material.friction, bounce);
        match party.warm_starts.iter().position(|it| it.suits(&contact, meeting.tag)) {
            Some(at) => party.warm_starts.remove(at).apply(&mut contact, party.reach()),
            None => meeting.speed = speed,
        }
        self.all.push(contact);
        self.meetings.push(meeting);
    }

    /// Advances the bodies. `strike` is given each party that has struck a body, that body, and their speed.
    pub fn solve(&mut self, seconds: f64, mut strike: impl FnMut(usize, BodyId, f64)) {
        foothold_dynamics::solve(&mut self.bodies, &mut self.all, seconds as f32);
        self.parties.iter_mut().for_each(|party| party.warm_starts.clear());
        for (contact, meeting) in self.all.iter().zip(&self.meetings) {
            let party = &mut self.parties[contact.body];
            let Some(borne) = WarmStart::of(contact, meeting.tag, party.reach()) else { continue };
            let has_room = party.warm_starts.len() < MAX_WARM_STARTS;
            party.warm_starts.extend(has_room.then_some(borne));
            if meeting.speed > MIN_STRIKE_SPEED {
                strike(contact.body, meeting.body, meeting.speed.into());
                if let Other::Body(other) = contact.other {
                    strike(other, party.body, meeting.speed.into());
                }
            }
        }
    }
}

impl Party {
    /// How far it reaches from the point that it turns about.
    pub fn reach(&self) -> f32 {
        self.solid.radius + self.lever.length()
    }

    /// Whether it comes down on a one-way shape, and is not on its way through.
    fn lands(&self, rule: OneWay, manifold: &Manifold) -> bool {
        rule.faces_up(Frame::with_up(self.up).to_local(manifold.normal.as_dvec3()))
            && manifold.gap() > -(rule.margin as f32 + ONE_WAY_SLACK)
    }
}
