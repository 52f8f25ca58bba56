//! The ready moves: a subclass of `PlatformerMove` for each of the simulation's kinds.

use foothold_sim::ready::{GroundPound, KINDS, Kind};
use foothold_sim::{MoveSet, MoveSlot};
use godot::prelude::*;

use super::PlatformerMove;
use crate::bindings::checked;
use crate::bindings::convert::ToSim;
use crate::bindings::subclass::{Parent, SignalWithObject, Subclass};
use crate::nodes::character::PlatformerContact;
use crate::runtime::stable_name;

static READY_KINDS: [Kind; KINDS.len()] = KINDS;

/// Which ready move a node is, and its settings.
pub(super) struct Ready {
    pub kind: &'static Kind,
    values: Vec<f64>,
}

impl Ready {
    pub fn install(&self, slot: &mut MoveSlot, action: &StringName) {
        (self.kind.install)(slot, action.to_sim(), &self.values);
    }

    pub fn get(&self, index: i64) -> Option<f64> {
        self.values.get(usize::try_from(index).ok()?).copied()
    }

    pub fn set(&mut self, index: i64, value: f64) {
        let index = usize::try_from(index).unwrap_or(usize::MAX);
        if let Some((field, setting)) = self.values.get_mut(index).zip(self.kind.settings.get(index)) {
            checked::set_number::<PlatformerMove>(setting.name, field, value, setting.limits.clone());
        }
    }
}

pub(super) fn class_of(kind: &Kind) -> String {
    format!("Platformer{}", kind.name)
}

impl Parent for PlatformerMove {
    const SUBCLASSES: usize = KINDS.len();

    fn subclass(index: usize) -> Subclass {
        let kind = &READY_KINDS[index];
        let signal = (kind.name == GroundPound::KIND.name).then(|| SignalWithObject {
            name: "pounded",
            help: "It has struck the floor at `contact`. It fires after the step, and not for a repeated tick.",
            argument: "contact",
            argument_class: PlatformerContact::class_id(),
        });
        Subclass { name: class_of(kind), help: kind.help, settings: kind.settings, signal }
    }

    fn specialize(&mut self, index: usize) {
        let kind = &READY_KINDS[index];
        self.ready = Some(Ready { kind, values: kind.settings.iter().map(|setting| setting.default).collect() });
        self.set_action(kind.action.into());
        self.set_pose(kind.pose.into());
    }
}

/// The moves under `character`, in order of priority.
pub fn moves_of(character: &Node) -> impl Iterator<Item = Gd<PlatformerMove>> + use<> {
    let children: Vec<_> = character.get_children().iter_shared().collect();
    children.into_iter().filter_map(|child| child.try_cast().ok())
}

/// The rules of a character's ready moves that are enabled, in the editor too.
pub fn ready_moves(character: &Gd<Node>) -> MoveSet {
    let mut moves = MoveSet::default();
    for node in moves_of(character) {
        let it = node.bind();
        let Some(ready) = it.ready.as_ref().filter(|_| it.get_enabled()) else { continue };
        let Ok(slot) = moves.add_hosted(&stable_name(&node)) else { break };
        ready.install(slot, &it.get_action());
        let _checked_when_set = slot.set_pose(&it.get_pose().to_string());
    }
    moves
}
