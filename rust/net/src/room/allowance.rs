//! A limit on how often a peer may be heard.

use super::Dropped;

/// A token bucket, filled by ticks and not by a clock.
#[derive(Clone, Copy, Debug)]
pub(super) struct Allowance {
    left: u32,
    each_tick: u32,
}

impl Allowance {
    /// How many ticks' worth may come at once, as they do after a stall.
    const BURST_TICKS: u32 = 32;

    pub fn new(each_tick: u32) -> Self {
        Self { left: each_tick * Self::BURST_TICKS, each_tick }
    }

    pub fn refill(&mut self) {
        self.left = (self.left + self.each_tick).min(self.each_tick * Self::BURST_TICKS);
    }

    pub fn spend(&mut self) -> Result<(), Dropped> {
        self.left = self.left.checked_sub(1).ok_or(Dropped::TooFrequent)?;
        Ok(())
    }
}
