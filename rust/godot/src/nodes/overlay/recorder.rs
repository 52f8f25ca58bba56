//! Remembers one character's last steps and its last press.

use std::cell::{Cell, Ref, RefCell};
use std::collections::VecDeque;
use std::rc::{Rc, Weak};

use foothold_sim::glam::DVec3;
use foothold_sim::{Character, CharacterId, GroundKind, Refusal, World};
use godot::classes::{Engine, InputEvent};
use godot::prelude::*;

use super::press::{self, Fate, Loss};
use crate::nodes::character::PlatformerCharacter;
use crate::runtime::{Simulation, StepObserver};

pub const REMEMBERED_STEPS: usize = 180;

/// The timeline's rows, each with its colour.
pub const TRACKS: [(&str, Color); 4] = [
    ("floor", Color::from_rgb(0.4, 1.0, 0.55)),
    ("coyote", Color::from_rgb(1.0, 0.82, 0.25)),
    ("buffer", Color::from_rgb(1.0, 0.55, 0.85)),
    ("press", Color::WHITE),
];

/// How one step ended.
pub struct Sample {
    tick: u64,
    pub feet: DVec3,
    /// Whether each of [`TRACKS`] held.
    pub tracks: [bool; 4],
    pub teleports: u32,
    /// Whether it was jumping, and why not.
    outcome: (bool, Option<Refusal>),
}

/// A press of the button that no step has taken yet.
#[derive(Clone, Copy)]
struct Awaited {
    physics_frame: u64,
    tick: u64,
    hindrance: Option<Loss>,
}

pub struct Recorder {
    node: Gd<PlatformerCharacter>,
    simulation: Weak<Simulation>,
    id: CharacterId,
    samples: RefCell<VecDeque<Sample>>,
    awaited: Cell<Option<Awaited>>,
    /// What the step under way will do with its press, if it has one.
    taking: Cell<Option<Fate>>,
    fate: Cell<Option<Fate>>,
}

impl Recorder {
    pub fn start(node: Gd<PlatformerCharacter>) -> Option<Rc<Self>> {
        let (simulation, id) = node.bind().simulation().map(|(simulation, id)| (simulation.clone(), id))?;
        let recorder = Rc::new(Self {
            node,
            simulation: Rc::downgrade(&simulation),
            id,
            samples: RefCell::default(),
            awaited: Cell::default(),
            taking: Cell::default(),
            fate: Cell::default(),
        });
        simulation.observe(Rc::<Self>::downgrade(&recorder));
        Some(recorder)
    }

    pub fn watches(&self, node: &Gd<PlatformerCharacter>) -> bool {
        let place = node.bind().simulation().map(|(simulation, id)| (Rc::as_ptr(simulation), id));
        self.node().is_some_and(|own| own == node) && place == Some((self.simulation.as_ptr(), self.id))
    }

    pub fn node(&self) -> Option<&Gd<PlatformerCharacter>> {
        Some(&self.node).filter(|node| node.is_instance_valid() && node.is_inside_tree())
    }

    /// `read` must not call into a script.
    pub fn read<Answer>(&self, read: impl FnOnce(&Character, &World) -> Answer) -> Option<Answer> {
        let simulation = self.simulation.upgrade()?;
        let world = simulation.world();
        Some(read(world.character(self.id)?, &world))
    }

    /// Unlike `get_floor_body`, this looks nothing up in the level after a rewind, and so writes nothing.
    pub fn floor_node(&self) -> Option<Gd<Node3D>> {
        let body = self.read(|character, world| match character.state().ground()?.kind {
            GroundKind::Character(under) => Some(world.character(under)?.body),
            _ => character.floor_body(),
        });
        self.simulation.upgrade()?.node_of(body??)
    }

    /// The oldest first.
    pub fn samples(&self) -> Ref<'_, VecDeque<Sample>> {
        self.samples.borrow()
    }

    pub fn fate(&self) -> Option<Fate> {
        self.fate.get()
    }

    pub fn hear(&self, event: &Gd<InputEvent>) {
        if let Some(node) = self.node().filter(|node| press::is_jump(node, event)) {
            let (physics_frame, hindrance) = (Engine::singleton().get_physics_frames(), press::hindrance(node, event));
            self.awaited.set(self.read(|_, world| Awaited { physics_frame, tick: world.tick(), hindrance }));
        }
    }

    /// With automatic steps, a press reaches the step by the next tick or not at all.
    pub fn give_up_on_lost_press(&self) {
        let overdue = |awaited: &Awaited| Engine::singleton().get_physics_frames() > awaited.physics_frame;
        if let Some(Awaited { tick, hindrance, .. }) = self.awaited.get().filter(overdue) {
            let stepped = self.read(|_, world| world.tick()) != Some(tick);
            self.awaited.set(None);
            self.fate.set(Some(Fate::Lost(hindrance.unwrap_or(if stepped { Loss::Handled } else { Loss::NoStep }))));
        }
    }
}

impl StepObserver for Recorder {
    fn before_step(&self, _: &Simulation) {
        let fate = |it: &Character| if it.is_moved_by_game() { Fate::Lost(Loss::MovedByGame) } else { Fate::Taken };
        self.taking.set(self.read(|character, _| character.input.jump.then(|| fate(character))).flatten());
    }

    fn after_step(&self, _: &Simulation) {
        self.read(|character, world| {
            let (samples, state) = (&mut *self.samples.borrow_mut(), character.state());
            // A rewind replaces the steps that it undid.
            samples.truncate(samples.partition_point(|sample| sample.tick < world.tick()));
            samples.drain(..(samples.len() + 1).saturating_sub(REMEMBERED_STEPS));

            // A press from inside the step, such as a replay's, shows only by what it did.
            let outcome = (state.is_jumping(), character.refusal());
            let acted = samples.back().is_some_and(|last| {
                last.outcome.1 != outcome.1 && outcome.1.is_some() || outcome.0 && !last.outcome.0 && !last.tracks[2]
            });
            let taken = self.taking.take().or(acted.then_some(Fate::Taken));
            let active = character.active_move().and_then(|key| character.moves.get(key)).filter(|_| !acted);
            let taken = taken.map(|fate| active.map_or(fate, |slot| Fate::Lost(Loss::Move(slot.handle))));
            if taken.is_some() {
                self.awaited.set(None);
                self.fate.set(taken);
            }
            samples.push_back(Sample {
                tick: world.tick(),
                feet: state.position(),
                tracks: [state.is_on_floor(), state.coyote_left() > 0.0, state.buffer_left() > 0.0, taken.is_some()],
                teleports: character.teleport_count(),
                outcome,
            });
        });
    }
}
