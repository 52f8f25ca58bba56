//! How far ahead of the server a client runs.

use std::collections::VecDeque;

use super::Frame;
use super::message::Receipt;

/// How many ticks early an input should arrive, so that the next messages can stand in for a lost one.
const MARGIN: i64 = 3;
/// How many measurements are remembered: about a second's worth.
const MEASUREMENTS: usize = 20;
/// How many ticks too far ahead it may be and do nothing about it.
const SLACK: i64 = 2;
/// It gains or gives up a tick once in this many at most.
const NUDGE_TICKS: i64 = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Lead {
    /// The server's frame when a message arrived, less the client's clock when it was sent.
    /// No change of lead alters these, so there is no feedback to settle.
    offsets: VecDeque<i64>,
    offset: i64,
}

impl Lead {
    pub fn measure(&mut self, receipt: &Receipt) {
        if self.offsets.len() == MEASUREMENTS {
            self.offsets.pop_front();
        }
        self.offsets.push_back(receipt.arrived - receipt.sent);
        let mut sorted = Vec::from(self.offsets.clone());
        sorted.sort_unstable();
        // Room for the usual jitter, and none for a single stall.
        self.offset = sorted[(sorted.len() - 1) * 4 / 5];
    }

    /// The frame to have reached before the step at `clock`.
    pub fn goal(&self, clock: Frame) -> Frame {
        clock + self.offset + MARGIN
    }

    /// How many steps to take at `clock`, having reached `frame`. A press is never kept waiting.
    pub fn steps(&self, clock: Frame, frame: Frame, pressed: bool) -> i64 {
        match self.goal(clock) - frame {
            _ if clock % NUDGE_TICKS != 0 => 1,
            1.. => 2,
            behind if behind < -SLACK && !pressed => 0,
            _ => 1,
        }
    }
}
