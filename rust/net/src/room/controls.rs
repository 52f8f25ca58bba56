//! Inputs in a form that survives a bad network.

use foothold_sim::{Action, StepInput};
use serde::{Deserialize, Serialize};

/// How many different actions one player may press in one room. Presses of any more are dropped.
pub const MAX_ROOM_ACTIONS: usize = 64;

/// How many times each action has been pressed since joining, in the order of their first presses.
///
/// Any later message carries a lost press, and a repeated or late one adds nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Presses(pub Vec<u32>);

/// One tick's input, with the presses so far in place of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Controls {
    pub held: StepInput,
    pub presses: Presses,
}

impl Controls {
    /// Becomes the next tick's. `actions` are those that the presses count, and gains any new one.
    pub fn advance(&mut self, input: StepInput, actions: &mut Vec<Action>) {
        for action in input.presses() {
            if !actions.contains(&action) && actions.len() < MAX_ROOM_ACTIONS {
                actions.push(action);
            }
            self.presses.0.resize(actions.len(), 0);
            let counts = actions.iter().zip(&mut self.presses.0);
            counts.filter(|(known, _)| **known == action).for_each(|(_, count)| *count = count.saturating_add(1));
        }
        self.held = input.without_presses();
    }

    /// What a step reads: one press of each action that has any not yet `taken`.
    pub fn take(&self, actions: &[Action], taken: &mut Presses) -> StepInput {
        let mut input = self.held.without_presses();
        taken.0.resize(taken.0.len().max(self.presses.0.len()), 0);
        for ((&action, &count), taken) in actions.iter().zip(&self.presses.0).zip(&mut taken.0) {
            *taken += u32::from(*taken < count && input.press(action).is_ok());
        }
        input
    }
}
