//! Inputs in a form that survives a bad network.

use serde::{Deserialize, Serialize};

use crate::StepInput;

/// How many times jump, dash and drop have been pressed since joining.
///
/// Any later message carries a lost press, and a repeated or late one adds nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Presses([u32; 3]);

/// One tick's input, with the presses so far in place of its own.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct Controls {
    held: StepInput,
    presses: Presses,
}

impl Controls {
    pub fn presses(&self) -> Presses {
        self.presses
    }

    /// The next tick's.
    pub fn then(self, input: StepInput) -> Self {
        let pressed = [input.jump, input.dash, input.drop];
        let presses = std::array::from_fn(|button| self.presses.0[button].saturating_add(pressed[button].into()));
        Self { held: input.without_presses(), presses: Presses(presses) }
    }

    /// What a step reads: one press of each button that has any not yet `taken`.
    pub fn take(&self, taken: &mut Presses) -> StepInput {
        let [jump, dash, drop] = std::array::from_fn(|button| {
            let is_due = taken.0[button] < self.presses.0[button];
            taken.0[button] += u32::from(is_due);
            is_due
        });
        StepInput { jump, dash, drop, ..self.held }
    }
}
