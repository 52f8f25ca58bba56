//! A character as a saved state holds it.

use std::any::Any;
use std::fmt::Debug;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::bumps::SideContact;
use super::{Character, CharacterState};
use crate::level::ZoneId;
use crate::moves::SavedMove;
use crate::props::SavedProxy;
use crate::{CapsuleSettings, CharacterId, Limited, MoveKey, Plane, StepInput};

/// What steers a character in place of a player, such as a route. It is saved, and not hashed: it only gives inputs.
pub trait Controller: Any + Debug + Send + Sync {
    /// Never empty. A loaded state gives these bytes back as the controller, for their owner to read.
    fn to_bytes(&self) -> Vec<u8>;
    fn duplicate(&self) -> Box<dyn Controller>;
}

impl Controller for Vec<u8> {
    fn to_bytes(&self) -> Vec<u8> {
        self.clone()
    }

    fn duplicate(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }
}

impl Clone for Box<dyn Controller> {
    fn clone(&self) -> Self {
        self.duplicate()
    }
}

/// How much of a character's input is part of its state. Each includes the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum SavedInput {
    /// The presses that are waiting for a step.
    Presses,
    /// The actions that are held, since a press is a change in those.
    Actions,
    /// The steering and the rest, for a character whose own rules set them inside the step.
    All,
}

impl SavedInput {
    /// This much of `saved`, and the rest from `other`.
    fn merge(self, saved: StepInput, other: StepInput) -> StepInput {
        match self {
            Self::Presses => StepInput { jump: saved.jump, dash: saved.dash, drop: saved.drop, ..other },
            Self::Actions => StepInput {
                steer: other.steer,
                steer_y: other.steer_y,
                down: other.down,
                buttons: other.buttons,
                ..saved
            },
            Self::All => saved,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct SavedCharacter {
    pub id: CharacterId,
    pub state: CharacterState,
    pub input: StepInput,
    pub saved_input: SavedInput,
    /// The radius and height that it was set to. None leaves them as they are.
    pub(crate) size: Option<[f64; 2]>,
    /// None leaves it as it is.
    pub(crate) plane: Option<Plane>,
    pub(crate) moves: Vec<SavedMove>,
    pub(crate) variables: Vec<(MoveKey, ByteBuf)>,
    pub controller: ByteBuf,
    pub(crate) side_contacts: Vec<SideContact>,
    pub(crate) zones: Vec<ZoneId>,
    pub(crate) proxy: Option<Box<SavedProxy>>,
}

impl SavedCharacter {
    /// Equal for characters that will move alike on the same input.
    pub fn digest(&self) -> u64 {
        crate::format::hash(&(&self.state, self.size, &self.moves, &self.variables, &self.proxy))
    }

    /// Whether steps could have made it.
    pub fn is_plausible(&self) -> bool {
        let fits = |[radius, height]: [f64; 2]| {
            CapsuleSettings { radius, height, ..Default::default() }.limit(&Default::default()).is_ok()
        };
        self.state.is_plausible()
            && self.size.into_iter().chain(self.state.mover.cramped).all(fits)
            && self.proxy.as_deref().is_none_or(SavedProxy::is_plausible)
            && self.zones.is_sorted_by(|a, b| a < b)
            && self.moves.iter().all(SavedMove::is_plausible)
    }
}

impl Character {
    /// `whole` includes what is not hashed.
    pub(crate) fn save(&self, id: CharacterId, whole: bool) -> SavedCharacter {
        SavedCharacter {
            id,
            state: self.state,
            input: self.saved_input.merge(self.input, StepInput::default()),
            saved_input: self.saved_input,
            size: Some([self.capsule.radius, self.capsule.height]),
            plane: whole.then_some(self.capsule.plane),
            moves: self.moves.save(),
            variables: self.variables.iter().map(|(&key, bytes)| (key, bytes.clone().into())).collect(),
            controller: self.controller.as_ref().filter(|_| whole).map(|it| it.to_bytes()).unwrap_or_default().into(),
            side_contacts: if whole { self.side_contacts.clone() } else { Vec::new() },
            zones: if whole { self.zones.clone() } else { Vec::new() },
            proxy: self.proxy.clone(),
        }
    }

    /// Takes all of a saved character but its id. Moves and variables that only one of the two has are passed over.
    pub fn load(&mut self, saved: &SavedCharacter) {
        let [radius, height] = saved.size.unwrap_or([self.capsule.radius, self.capsule.height]);
        let plane = saved.plane.unwrap_or(self.capsule.plane);
        if (radius, height, plane) != (self.capsule.radius, self.capsule.height, self.capsule.plane) {
            let _checked_before = self.set_capsule(CapsuleSettings { radius, height, plane, ..self.capsule });
        }
        self.restore(&saved.state);
        self.set_controller((!saved.controller.is_empty()).then(|| saved.controller.duplicate()));
        self.input = saved.saved_input.merge(saved.input, self.input);
        self.moves.load(&saved.moves);
        for (key, bytes) in &saved.variables {
            self.variables.entry(*key).and_modify(|own| own.clone_from(bytes));
        }
        self.side_contacts.clone_from(&saved.side_contacts);
        self.zones.clone_from(&saved.zones);
        self.proxy.clone_from(&saved.proxy);
        self.loads = self.loads.wrapping_add(1);
    }

    /// Counts loads, so that whatever works its controls knows when to set them again.
    pub fn load_count(&self) -> u32 {
        self.loads
    }

    pub fn controller(&self) -> Option<&dyn Controller> {
        self.controller.as_deref()
    }

    /// Takes the controller out, leaving the controls as they are.
    pub fn take_controller(&mut self) -> Option<Box<dyn Controller>> {
        self.controller.take()
    }

    /// One that is replaced lets go of the controls.
    pub fn set_controller(&mut self, controller: Option<Box<dyn Controller>>) {
        if std::mem::replace(&mut self.controller, controller).is_some() {
            self.input = StepInput { buttons: self.input.buttons, ..StepInput::default() };
        }
    }
}
