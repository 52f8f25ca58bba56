//! One step of a world's props. It comes after the platforms' and before the characters', which props then carry.

use std::collections::BTreeSet;
use std::sync::Arc;

use foothold_dynamics::{Body, Convex, Pose, Solid, Sweep};
use glam::{DVec3, Vec3};

use super::contacts::{Contacts, Party};
use super::forces::Forces;
use super::islands::Islands;
use super::prop::MAX_SPIN;
use super::proxies::{Engine, SavedProxy, Visitor};
use super::{Prop, PropEvent, PropId, Props};
use crate::level::{Level, Material, Piece};
use crate::rigid::Push;
use crate::{Character, CharacterId, MAX_DISTANCE, MAX_SPEED, Rules, Surroundings};

/// The share of friction's torque that a push makes up for. A floor may be smoother than the prop.
const PUSH_DEPTH: f64 = 0.6;

/// What a step has done to a character: the change in its velocity, and what its proxy must remember.
pub(crate) type Blow = (CharacterId, DVec3, SavedProxy);

impl Props {
    /// `characters` are in order of id, each with whether it is paused. `holder` finds one.
    pub(crate) fn advance<'a>(
        &mut self,
        level: &mut Level,
        rules: &Rules,
        seconds: f64,
        characters: impl Iterator<Item = (CharacterId, &'a Character, bool)>,
        holder: impl Fn(CharacterId) -> Option<&'a Character>,
    ) -> Vec<Blow> {
        self.events.clear();
        for id in self.awake.iter().copied().collect::<Vec<_>>() {
            if let Some(prop) = self.all.get_mut(id).filter(|prop| !prop.is_paused) {
                prop.holder().inspect(|&id| prop.follow(holder(id), seconds));
            }
            self.set_region(id, seconds);
        }
        let surroundings = Surroundings { level, gravity: rules.gravity, seconds };
        let mut visitors = self.visitors(characters, level, seconds);
        self.check_sleepers(&visitors, surroundings);
        visitors.iter().for_each(|visitor| self.take_pushes(visitor, surroundings));
        let islands = self.islands(&visitors);
        if islands.members.is_empty() {
            return Vec::new();
        }

        let mut contacts = Contacts::default();
        let origins: Vec<_> =
            islands.members.iter().map(|it| self.get(it.1).map_or(DVec3::ZERO, Prop::pivot)).collect();
        for (&(id, _), &origin) in islands.members.iter().zip(&origins) {
            self.all.get_mut(id).into_iter().for_each(|prop| prop.enter(&mut contacts, origin, surroundings));
        }
        self.find_contacts(&mut contacts, &islands, surroundings);
        let proxies = self.add_proxies(&mut contacts, &visitors, &islands, &origins, surroundings);
        contacts.solve(seconds, |index, body, speed| {
            self.events.extend(islands.members.get(index).map(|it| (it.0, PropEvent::Struck { body, speed })));
        });

        let sleepers = self.take_results(&mut contacts, &islands, level, rules, seconds);
        let blow = |(visitor, index): (&mut Visitor, Option<usize>)| {
            let (body, party) = (&contacts.bodies[index?], &mut contacts.parties[index?]);
            let (velocity, fallen) = (body.velocity.as_dvec3(), (body.force / body.mass).as_dvec3() * seconds);
            let engine = Engine { props: self, near: &visitor.props, seconds };
            let knock = visitor.proxy.knock(visitor.character, &engine, velocity, fallen, seconds);
            let saved = self.save_proxy(&visitor.proxy, std::mem::take(&mut party.warm_starts));
            Some((visitor.id, knock, saved)).filter(|blow| !visitor.is_paused && blow.2.is_plausible())
        };
        let blows = visitors.iter_mut().zip(proxies).filter_map(blow).collect();
        self.put_to_sleep(&sleepers, &visitors, Surroundings { level, gravity: rules.gravity, seconds });
        blows
    }

    fn take_pushes(&mut self, visitor: &Visitor, Surroundings { level, gravity, seconds }: Surroundings) {
        for &id in visitor.props.iter().filter(|_| visitor.stirs) {
            let Some(prop) = self.rouse(id) else { continue };
            prop.wake();
            if let Some(push) = visitor.proxy.pushes.iter().find(|push| push.body == prop.body) {
                let offset = prop.push_offset(push, level, gravity, seconds);
                let _finite = prop.apply_impulse(push.impulse, offset);
                self.set_region(id, seconds);
            }
        }
    }

    fn find_contacts(
        &self,
        contacts: &mut Contacts,
        islands: &Islands,
        Surroundings { level, seconds, .. }: Surroundings,
    ) {
        for (index, &(id, _)) in islands.members.iter().enumerate() {
            if let Some(prop) = self.get(id).filter(|prop| !prop.is_paused) {
                contacts.with_level(index, level, self.filter(prop), &prop.reach(seconds), seconds);
            }
        }
        for pair in &islands.pairs {
            if let [Some((first, a)), Some((second, b))] = pair.map(|id| islands.index_of(id).zip(self.get(id))) {
                let gives_way = [(a, b), (b, a)].map(|(own, other)| !own.is_paused && self.feels(own, other));
                contacts.between(first, second, gives_way, true);
            }
        }
    }

    /// Returns each visitor's index among the bodies, unless all its props sleep.
    fn add_proxies(
        &self,
        contacts: &mut Contacts,
        visitors: &[Visitor],
        islands: &Islands,
        origins: &[DVec3],
        surroundings @ Surroundings { level, seconds, .. }: Surroundings,
    ) -> Vec<Option<usize>> {
        let mut indices = Vec::<Option<usize>>::new();
        for visitor in visitors {
            let (character, index) = (visitor.character, contacts.bodies.len());
            let props = || visitor.props.iter().filter_map(|&id| islands.index_of(id).zip(self.get(id)));
            let first = props().find(|(_, prop)| !prop.is_paused);
            indices.push(first.map(|_| index));
            let Some((first, _)) = first else { continue };
            visitor.enter(contacts, origins[first], surroundings);
            // A paused character still weighs on its floor, and nothing else moves it.
            let is_free = !visitor.is_paused || visitor.proxy.is_load();
            if is_free {
                let region = character.bounds().grown(0.1).swept(visitor.proxy.velocity * seconds);
                contacts.with_level(index, level, character.filter(), &region, seconds);
            }
            for (own, prop) in props() {
                let feels = !prop.is_paused && prop.settings.mask & character.capsule().layers != 0;
                let is_solid = prop.form.as_ref().is_some_and(|form| character.filter().admits(prop.body, form.layers));
                // Only feet grip: a shoulder would lift what it pushes.
                contacts.between(own, index, [feels, is_solid && is_free], visitor.proxy.floor() == Some(prop.body));
            }
            visitor
                .under
                .and_then(|under| indices[under])
                .inspect(|&under| contacts.between(under, index, [true; 2], true));
        }
        indices
    }

    /// Moves the props and their bodies. Returns those that are to sleep.
    fn take_results(
        &mut self,
        contacts: &mut Contacts,
        islands: &Islands,
        level: &mut Level,
        rules: &Rules,
        seconds: f64,
    ) -> Vec<PropId> {
        let (mut restless, mut sleepers) = (BTreeSet::new(), Vec::new());
        let is_out = |prop: &Prop| {
            rules.kill_below_height.is_some_and(|height| prop.state.position.y < height)
                || prop.state.position.abs().max_element() >= MAX_DISTANCE
        };
        for ((&(id, first), body), party) in islands.members.iter().zip(&contacts.bodies).zip(&mut contacts.parties) {
            let Some(prop) = self.get(id).filter(|prop| !prop.is_paused) else { continue };
            let shift = self.unblocked(prop, party, body.shift, level, seconds);
            let Some(prop) = self.all.get_mut(id) else { continue };
            let (from, was_out) = (prop.pose(), is_out(prop));
            prop.leave(body, shift, party);
            level.drive(prop.body, from, prop.pose());
            self.moved.insert(id);
            let is_ready = prop.rest(party.reach(), seconds);
            if is_out(prop) && prop.holder().is_none() {
                self.events.extend((!was_out).then_some((id, PropEvent::FellOut)));
                sleepers.push((id, None));
            } else {
                restless.extend((!is_ready).then_some(first));
                sleepers.extend(is_ready.then_some((id, Some(first))));
            }
        }
        sleepers.into_iter().filter(|it| it.1.is_none_or(|first| !restless.contains(&first))).map(|it| it.0).collect()
    }

    /// Contacts look only as far as a prop was going. One that is struck may go much farther, so its core is cast there.
    fn unblocked(&self, prop: &Prop, party: &Party, shift: Vec3, level: &Level, seconds: f64) -> DVec3 {
        let ((offset, radius), way) = (party.solid.core, shift.as_dvec3());
        if shift.length().min(shift.distance(party.sweep.shift)) <= radius * 0.5 || radius == 0.0 {
            return way;
        }
        let from = party.center + (party.rotation * offset).as_dvec3();
        let is_slow =
            |other: &Prop| other.body != prop.body && other.velocity().length() * seconds < way.length() * 0.25;
        let blocks = |piece: &Piece| {
            piece.one_way.is_none() && (!piece.kind.is_rigid() || self.of_body(piece.body).is_some_and(is_slow))
        };
        way * level
            .cast(from, from + way, f64::from(radius) * 0.5, self.filter(prop), blocks)
            .map_or(1.0, |it| it.fraction)
    }
}

impl Prop {
    /// Where a character's push acts: at its hand on a hinged prop, and else under the centre by as much as balances
    /// the floor's friction, so that a crate slides and does not tip.
    fn push_offset(&self, push: &Push, level: &Level, gravity: f64, seconds: f64) -> DVec3 {
        let Some(form) = self.form.as_ref().filter(|_| self.hinge().is_none()) else {
            return push.point - self.pivot();
        };
        let (forces, solid) = (Forces::on(self, form, level, gravity, seconds), &form.solid);
        let friction =
            -forces.force.dot(forces.up) * forces.traction * f64::from(form.material.friction.abs().min(1.0));
        let depth = (self.state.rotation.inverse() * forces.up.as_vec3()).abs().dot(-solid.bounds[0]);
        // A ball is left to roll.
        let is_borne = !self.state.warm_starts.is_empty() && solid.turn_reach > 0.0;
        let share = if is_borne { (friction * seconds / push.impulse.length()).clamp(0.0, 1.0) } else { 0.0 };
        forces.up * (-f64::from(depth) * share * PUSH_DEPTH)
    }

    /// Adds it to the solver's bodies, which are measured from `origin`.
    fn enter(
        &mut self,
        contacts: &mut Contacts,
        origin: DVec3,
        Surroundings { level, gravity, seconds }: Surroundings,
    ) {
        let Some(form) = &self.form else { return };
        let (forces, center, pivot) = (Forces::on(self, form, level, gravity, seconds), self.center(), self.pivot());
        let (inertia, spin) = self.turning(&form.solid, forces.mass as f32);
        let mut body =
            Body { position: (pivot - origin).as_vec3(), place: pivot.as_vec3(), mass: 1.0, ..Body::default() };
        let mut sweep = Sweep { shift: Vec3::ZERO, turn: 0.0 };
        if !self.is_paused {
            let way = forces.launch.unwrap_or_default().normalize_or_zero();
            let velocity = self.velocity() - way * way.dot(self.velocity()) + forces.launch.unwrap_or_default();
            let spin = (spin + inertia.spin_from(std::mem::take(&mut self.state.kick))).clamp_length_max(MAX_SPIN);
            self.state.velocity = (self.allowed(velocity) / (1.0 + self.settings.linear_damp * seconds)).as_vec3();
            self.state.spin = spin / (1.0 + forces.spin_drag * seconds) as f32;
            let (force, torque) = (self.allowed(forces.force), forces.torque + (center - pivot).cross(forces.force));
            let (shift, turn) = self.travel(&form.solid, seconds);
            sweep = Sweep { shift: (shift + force * (seconds * seconds / forces.mass)).as_vec3(), turn: turn as f32 };
            (body.velocity, body.spin, body.locked) = (self.state.velocity, self.state.spin, self.locked());
            (body.mass, body.inertia) = (forces.mass as f32, inertia);
            (body.force, body.torque) = (force.as_vec3(), torque.as_vec3());
        }
        contacts.bodies.push(body);
        contacts.parties.push(Party {
            solid: form.solid.clone(),
            center,
            rotation: self.state.rotation,
            lever: (center - pivot).as_vec3(),
            hinge: self.hinge(),
            up: forces.up,
            sweep,
            material: form.material,
            traction: forces.traction as f32,
            body: self.body,
            id: self.state.id.0,
            warm_starts: if self.is_paused { Vec::new() } else { std::mem::take(&mut self.state.warm_starts) },
        });
    }

    /// Takes what the solver has made of it.
    fn leave(&mut self, body: &Body, shift: DVec3, party: &mut Party) {
        let pivot = self.pivot();
        if body.turn.xyz() != Vec3::ZERO {
            // Adding zero drops the sign of a zero, on which processors differ.
            self.state.rotation = (body.turn * self.state.rotation).normalize() + glam::Quat::from_array([0.0; 4]);
        }
        let position = self.state.position + self.allowed(shift + (pivot - self.pivot()));
        self.state.position = position.clamp(DVec3::splat(-MAX_DISTANCE), DVec3::splat(MAX_DISTANCE)) + 0.0;
        self.state.velocity = body.velocity.clamp_length_max(MAX_SPEED as f32) + 0.0;
        self.state.spin = body.spin.clamp_length_max(MAX_SPIN) + 0.0;
        self.state.warm_starts = std::mem::take(&mut party.warm_starts);
    }
}

impl Visitor<'_> {
    fn enter(&self, contacts: &mut Contacts, origin: DVec3, Surroundings { gravity, seconds, .. }: Surroundings) {
        let (character, proxy, up) = (self.character, &self.proxy, self.character.state().up());
        let (radius, half) = (character.current_radius(), character.current_height() * 0.5);
        let capsule = Convex::round((up * (half - radius)).as_vec3(), radius as f32);
        let (center, pull) = (proxy.feet + up * half, up * -character.own_gravity(gravity));
        contacts.bodies.push(Body {
            position: (center - origin).as_vec3(),
            place: center.as_vec3(),
            velocity: proxy.velocity.as_vec3(),
            mass: proxy.mass as f32,
            force: (pull * proxy.mass).as_vec3(),
            ..Body::default()
        });
        contacts.parties.push(Party {
            solid: Arc::new(Solid::new(vec![(capsule, Pose::IDENTITY)])),
            center,
            rotation: glam::Quat::IDENTITY,
            lever: Vec3::ZERO,
            hinge: None,
            up,
            sweep: Sweep { shift: ((proxy.velocity + pull * seconds) * seconds).as_vec3(), turn: 0.0 },
            material: Material::default(),
            traction: 1.0,
            body: character.body,
            id: !self.id.0,
            warm_starts: character.proxy.as_ref().map(|saved| saved.warm_starts.clone()).unwrap_or_default(),
        });
    }
}
