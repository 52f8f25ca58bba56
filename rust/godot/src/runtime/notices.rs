//! What characters' signals have yet to tell, so that a tick which is simulated again tells nothing twice.

use std::collections::BTreeMap;

use foothold_sim::{Character, CharacterId, Contact, Event, EventDeduplicator, IdMap, MoveKey, Subject, World};
use godot::prelude::*;

use super::{Actor, Simulation};

/// A character's node, and what fires its signals.
#[derive(Clone, Copy)]
pub struct Voice {
    pub node: InstanceId,
    pub announce: fn(&Simulation, InstanceId, Notice),
}

pub enum Notice {
    Event(Event),
    Pose(StringName),
    Bumped(Contact),
    /// The move with this handle has started, or else stopped.
    Move(u64, bool),
    /// The move with this handle has struck the floor.
    Struck(u64, Contact),
}

/// What one character's signals last told. A rewind changes these outside any step, so they are compared.
pub(super) struct Told {
    pose: String,
    active_move: Option<(MoveKey, u64)>,
}

impl Told {
    pub fn of(character: &Character) -> Self {
        let mut told = Self { pose: character.pose_name().into(), active_move: None };
        told.change_move(character, character.active_move(), |_| {});
        told
    }

    /// Each start is followed by one stop, whatever is rewound.
    fn change_move(&mut self, character: &Character, key: Option<MoveKey>, mut tell: impl FnMut(Notice)) {
        let now = key.and_then(|key| Some((key, character.moves.get(key)?.handle)));
        if now != self.active_move {
            std::mem::replace(&mut self.active_move, now).inspect(|before| tell(Notice::Move(before.1, false)));
            now.inspect(|now| tell(Notice::Move(now.1, true)));
        }
    }
}

#[derive(Default)]
pub struct Notices {
    pub announced: EventDeduplicator,
    pub(super) waiting: Vec<(Voice, Notice)>,
    /// Of the characters that a load has removed. A repeated step may spawn them again, and they then go on from this.
    pub(super) told_before: BTreeMap<CharacterId, Told>,
}

impl Notices {
    pub(super) fn remember(&mut self, id: CharacterId, told: Told) {
        self.told_before.insert(id, told);
    }

    pub(super) fn recall(&mut self, id: CharacterId, told: &mut Told, character: &Character) {
        if let Some(Told { pose, active_move }) = self.told_before.remove(&id) {
            let active_move = active_move.and_then(|(key, _)| Some((key, character.moves.get(key)?.handle)));
            *told = Told { pose, active_move };
        }
    }

    /// A node that has been despawned says no more.
    pub(super) fn drop_those_of_absent_nodes(&mut self) {
        let is_present = |id| Gd::<Node>::try_from_instance_id(id).is_ok_and(|node| node.is_inside_tree());
        self.waiting.retain(|(voice, _)| is_present(voice.node));
    }

    /// Takes the events of the step just taken. `is_new` is false for one that repeats a tick.
    pub(super) fn collect_events(
        &mut self,
        actors: &mut IdMap<CharacterId, Actor>,
        world: &mut World,
        seconds: f64,
        is_new: bool,
    ) {
        let (tick, mut strikes) = (world.tick(), Vec::new());
        for (id, character) in world.characters_mut().filter(|(_, character)| !character.events().is_empty()) {
            let Some(actor) = actors.get_mut(id) else { continue };
            let mut tell = |notice| self.waiting.push((actor.belongings.voice, notice));
            let mut has_new_bumps = false;
            for &event in character.events() {
                let mut is_untold = || self.announced.insert(tick, Subject::Character(id), &event);
                match event {
                    Event::PoseChanged(_) | Event::Shoved { .. } => {}
                    Event::MoveStarted(key) if is_new => actor.told.change_move(character, Some(key), &mut tell),
                    Event::MoveStopped(_) if is_new => actor.told.change_move(character, None, &mut tell),
                    Event::MoveStarted(_) | Event::MoveStopped(_) => {}
                    Event::Bumped(index) => {
                        has_new_bumps |= is_untold();
                        let bump = character.bumps().get(usize::from(index)).filter(|_| has_new_bumps);
                        bump.inspect(|&&contact| tell(Notice::Bumped(contact)));
                    }
                    Event::Struck(key) => {
                        let slot = character.moves.get(key).filter(|_| is_untold());
                        strikes.extend(slot.map(|slot| (id, actor.belongings.voice, slot.handle)));
                    }
                    _ if is_untold() => tell(Notice::Event(event)),
                    _ => {}
                }
            }
            character.take_events().for_each(drop);
        }
        for (id, voice, handle) in strikes {
            let contact = floor_contact(world, id, seconds);
            self.waiting.extend(contact.map(|contact| (voice, Notice::Struck(handle, contact))));
        }
    }

    /// Takes an event of a character that another machine steps.
    fn collect_heard(&mut self, actor: &mut Actor, world: &mut World, id: CharacterId, event: Event, seconds: f64) {
        let Some(character) = world.character(id) else { return };
        let mut tell = |notice| self.waiting.push((actor.belongings.voice, notice));
        match event {
            Event::MoveStarted(key) => actor.told.change_move(character, Some(key), tell),
            Event::MoveStopped(_) => actor.told.change_move(character, None, tell),
            Event::Struck(key) => {
                let handle = character.moves.get(key).map(|slot| slot.handle);
                handle.zip(floor_contact(world, id, seconds)).inspect(|it| tell(Notice::Struck(it.0, it.1)));
            }
            _ => tell(Notice::Event(event)),
        }
    }

    /// Notes each pose and active move that is not the one last told of.
    pub(super) fn collect_changes(&mut self, actors: &mut IdMap<CharacterId, Actor>, world: &World) {
        for (id, actor) in actors.iter_mut() {
            let Some(character) = world.character(id) else { continue };
            let mut tell = |notice| self.waiting.push((actor.belongings.voice, notice));
            if actor.told.active_move.map(|it| it.0) != character.active_move() {
                actor.told.change_move(character, character.active_move(), &mut tell);
            }
            if actor.told.pose != character.pose_name() {
                character.pose_name().clone_into(&mut actor.told.pose);
                tell(Notice::Pose(character.pose_name().into()));
            }
        }
    }
}

fn floor_contact(world: &mut World, id: CharacterId, seconds: f64) -> Option<Contact> {
    world.with_context(id, seconds, |context| Some(context.floor_contact()?.to_world(context.frame())))?
}

impl Simulation {
    /// Has the signal of an event from another machine fire at the end of this tick.
    pub fn hear(&self, id: CharacterId, event: Event) {
        let seconds = self.step_seconds();
        self.with(|parts, world| {
            let actor = parts.actors.get_mut(id);
            actor.into_iter().for_each(|actor| parts.notices.collect_heard(actor, world, id, event, seconds));
        });
    }
}
