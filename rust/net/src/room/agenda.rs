//! When to look at each thing next, so that a client costs the server nothing for what rests, and little for what is far.

use std::collections::{BTreeMap, BTreeSet};

use super::Frame;
use super::update::Number;

#[derive(Clone, Debug, Default)]
pub(super) struct Agenda {
    times: BTreeMap<Number, Frame>,
    queue: BTreeSet<(Frame, Number)>,
}

impl Agenda {
    /// It keeps the earlier of two times.
    pub fn add(&mut self, number: Number, frame: Frame) {
        let time = self.times.entry(number).or_insert(Frame::MAX);
        if frame < *time {
            self.queue.remove(&(std::mem::replace(time, frame), number));
            self.queue.insert((frame, number));
        }
    }

    /// Takes out those that are due by `frame`.
    pub fn take(&mut self, frame: Frame) -> Vec<Number> {
        let due = self.queue.extract_if(..=(frame, Number::MAX), |_| true);
        due.map(|(_, number)| number).inspect(|number| _ = self.times.remove(number)).collect()
    }
}
