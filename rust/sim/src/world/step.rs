//! One step of a world.

use glam::DVec3;

use super::{Slot, World};
use crate::moves::{MoveContext, run_moves};
use crate::{BadVector, CharacterId, Surroundings};

impl World {
    /// Advances everything by `seconds`: each character's moves, [`advance`](Self::advance), and then the zones.
    /// Each character's [`events`](crate::Character::events) then say what happened to it.
    pub fn step(&mut self, seconds: f64) {
        let Some(seconds) = Surroundings::usable(seconds) else { return };
        self.slots.close_gaps();
        for index in 0..self.slots.len() {
            let (id, slot) = self.slots.at(index);
            if slot.character.has_moves() && !slot.paused {
                self.run_moves(id, seconds);
            }
        }
        self.advance(seconds);
        self.sense_zones();
    }

    /// The first part of a step, for a character whose moves all have rules in Rust.
    pub fn run_moves(&mut self, id: CharacterId, seconds: f64) {
        self.with_context(id, seconds, |context| run_moves(context, seconds));
    }

    /// The last part of a step: finds each character's [`crossings`](crate::Character::crossings), and lets zones act.
    pub fn sense_zones(&mut self) {
        let surroundings = Surroundings { level: &self.level, gravity: self.rules.gravity, seconds: self.step_seconds };
        self.slots
            .iter_mut()
            .filter(|(_, slot)| !slot.paused)
            .for_each(|(_, it)| it.character.sense_zones(surroundings));
        self.level.zones.finish_step();
    }

    /// A step without the moves, for a [host](crate::MoveHost) that has run them: the platforms, the props, and then each
    /// character's built-in run and jump.
    pub fn advance(&mut self, seconds: f64) {
        let Some(seconds) = Surroundings::usable(seconds) else { return };
        self.tick = self.tick.wrapping_add(1);
        (self.seconds, self.step_seconds) = (self.seconds + seconds, seconds);
        self.advance_platforms(seconds);
        self.scripted_jumps.iter_mut().for_each(|(_, jump)| jump.advance(seconds));

        self.slots.close_gaps();
        let has_props = self.props.is_in_use();
        if has_props {
            self.advance_props(seconds);
        }
        let (meet, bumps) = self.gather_crowd(seconds);
        self.riders.clear();
        let order = if self.steps_by_number { self.numbered_order() } else { Vec::new() };
        for place in 0..self.slots.len() {
            let index = order.get(place).copied().unwrap_or(place);
            match self.slots.at(index).1.character.carrier() {
                Some(_) if meet => self.riders.push(index),
                _ => self.step_character(index, seconds, meet, bumps),
            }
        }
        // Under other ups no one height orders them.
        let state = |index: usize| self.slots.at(index).1.character.state();
        let is_upright = self.riders.iter().all(|&index| state(index).frame().is_identity());
        let height = |index| if is_upright { state(index).position().y } else { self.crowd.depth_of(index) as f64 };
        self.riders.sort_unstable_by(|&a, &b| height(a).total_cmp(&height(b)).then(a.cmp(&b)));
        for rider in 0..self.riders.len() {
            self.step_character(self.riders[rider], seconds, meet, bumps);
        }
        if bumps {
            self.pass_on_bumps();
        }
        if has_props {
            self.note_landings();
        }
        self.level.finish_step();
        self.crowd.expire();
    }

    /// Lends a character with what it may ask of the world between two steps of `seconds`.
    pub fn with_context<Answer>(
        &mut self,
        id: CharacterId,
        seconds: f64,
        act: impl FnOnce(&mut MoveContext) -> Answer,
    ) -> Option<Answer> {
        self.slots.close_gaps();
        self.settle_props();
        let index = self.index_of(id)?;
        let member_at = |index: usize| {
            let (id, slot) = self.slots.at(index);
            slot.character.as_member(id, DVec3::ZERO)
        };
        self.crowd.refresh(self.slots.len(), member_at);
        let surroundings = Surroundings { level: &self.level, gravity: self.rules.gravity, seconds };
        let character = &mut self.slots.at_mut(index).1.character;
        let mut context = MoveContext::new(character, surroundings, Some((&self.crowd, index)));
        (context.platforms, context.props) = (Some(&self.platforms), Some((&mut self.props, id)));
        let answer = act(&mut context);
        self.crowd.expire_member(index);
        Some(answer)
    }

    /// [`MoveContext::move_character`], from outside a move and by a global `velocity`.
    pub fn move_character(
        &mut self,
        id: CharacterId,
        velocity: DVec3,
        drop_through: bool,
        seconds: f64,
    ) -> Result<(), BadVector> {
        self.with_context(id, seconds, |context| {
            let velocity = context.checked_local("velocity", velocity, DVec3::ZERO)?;
            context.move_character(velocity, drop_through)
        })
        .unwrap_or(Ok(()))
    }

    /// Returns whether any character can meet another, and whether any reports bumps.
    fn gather_crowd(&mut self, seconds: f64) -> (bool, bool) {
        let (mut layers, mut masks, mut bumps) = (0, 0, false);
        for (_, character) in self.characters() {
            let capsule = character.capsule();
            (layers, masks, bumps) = (layers | capsule.layers, masks | capsule.mask, bumps | character.reports_bumps);
        }
        let meet = layers & masks != 0 && self.slots.len() > 1;
        if meet {
            // Those yet to step are where their floor will take them, so riders of one platform do not collide.
            self.crowd.rebuild(self.slots.iter().map(|(id, slot)| {
                let mut member = slot.character.as_member(id, DVec3::ZERO);
                if !slot.paused {
                    member.feet += slot.character.coming_carry(&self.level, seconds);
                }
                member
            }));
        }
        (meet, bumps)
    }

    #[inline]
    fn step_character(&mut self, index: usize, seconds: f64, meet: bool, bumps: bool) {
        let (id, Slot { paused, character }) = self.slots.at_mut(index);
        if *paused {
            return character.sit_out();
        }
        if character.proxy.is_some() && self.props.is_empty() {
            character.proxy = None;
        }
        let surroundings = Surroundings { level: &self.level, gravity: self.rules.gravity, seconds };
        let crowd = meet.then_some((&self.crowd, index));
        let mut shift = character.step_among(surroundings, crowd);
        if self.rules.kill_below_height.is_some_and(|height| character.state().position().y < height) {
            character.fall_out();
            shift = DVec3::ZERO;
        }
        if bumps {
            let mut context = MoveContext::new(character, surroundings, crowd);
            (context.platforms, context.is_in_step) = (Some(&self.platforms), true);
            context.props = Some((&mut self.props, id));
            context.find_bumps();
        }
        character.end_events();
        if meet {
            self.crowd.update(index, character.as_member(id, shift));
        }
    }

    /// A character that is run into is bumped too, though it may have moved off since.
    fn pass_on_bumps(&mut self) {
        for index in 0..self.slots.len() {
            for side in 0.. {
                let (id, slot) = self.slots.at(index);
                let Some(touch) = slot.character.touch_on_other(id, side) else { break };
                if let Some((other, contact)) = touch
                    && let Some(other) = self.slots.get_mut(other)
                {
                    other.character.take_touch(contact, other.paused);
                }
            }
        }
    }
}
