//! Decides which move is active, and runs it.

use super::{ActiveMove, MoveKey, Verdict};
use crate::{Character, Event};

/// One of the things that a move is asked to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    CanStart,
    Start,
    Step,
    Stop,
}

/// Runs one character's moves. A move may change anything, so the character is looked up again after each call.
pub trait MoveHost {
    /// None once the character is gone.
    fn with_character<Answer>(&mut self, change: impl FnOnce(&mut Character) -> Answer) -> Option<Answer>;

    /// Returns the answer to [`Hook::CanStart`], or none if the move gave none.
    fn call(&mut self, key: MoveKey, hook: Hook) -> Option<bool>;
}

/// What comes next in a step.
enum Turn {
    Stop,
    Ask(MoveKey),
    Step(MoveKey),
    Done,
}

/// One step of a character's moves.
pub fn run_moves(host: &mut impl MoveHost, seconds: f64) {
    let (mut next, mut asked) = (0, None);
    while let Some(turn) = host.with_character(|character| character.next_turn(&mut next, asked.take())) {
        match turn {
            Turn::Stop => stop_move(host),
            Turn::Ask(key) => match host.call(key, Hook::CanStart) {
                Some(true) => {
                    start_move(host, key);
                    next = usize::MAX;
                }
                Some(false) => asked = Some((key, Verdict::Declined)),
                None => asked = Some((key, Verdict::Failed)),
            },
            Turn::Step(key) => return call_active(host, key, Hook::Step, seconds),
            Turn::Done => return,
        }
    }
}

/// Makes a move the active one, unless it is already or is disabled.
pub fn start_move(host: &mut impl MoveHost, key: MoveKey) {
    let may_start = |character: &mut Character| {
        character.active_move() != Some(key) && character.moves.get(key).is_some_and(|slot| !slot.disabled)
    };
    if host.with_character(may_start) != Some(true) {
        return;
    }
    stop_move(host);
    // The move that stopped may have started another, which then stays.
    if host.with_character(|character| character.active_move().is_none() && character.begin_move(key)) == Some(true) {
        call_active(host, key, Hook::Start, 0.0);
    }
}

/// Stops the active move, if there is one.
pub fn stop_move(host: &mut impl MoveHost) {
    if let Some(key) = host.with_character(Character::end_move).flatten() {
        host.call(key, Hook::Stop);
    }
}

/// Calls a hook of the active move, which has then run for `seconds` more.
fn call_active(host: &mut impl MoveHost, key: MoveKey, hook: Hook, seconds: f64) {
    host.call(key, hook);
    let must_stop = host.with_character(|character| {
        character.moves.is_running = false;
        character.state.active_move.as_mut().filter(|active| active.key == key).is_some_and(|active| {
            active.seconds += seconds;
            active.must_stop
        })
    });
    if must_stop == Some(true) {
        stop_move(host);
    }
}

impl Character {
    #[inline]
    pub fn active_move(&self) -> Option<MoveKey> {
        self.state.active_move.map(|active| active.key)
    }

    /// For how long the active move had run before this step. Zero with none.
    pub fn active_move_seconds(&self) -> f64 {
        self.state.active_move.map_or(0.0, |active| active.seconds)
    }

    /// `next` is the index of the next move to ask, and `asked` is what became of the last.
    fn next_turn(&mut self, next: &mut usize, asked: Option<(MoveKey, Verdict)>) -> Turn {
        if let Some((slot, verdict)) = asked.and_then(|(key, verdict)| Some((self.moves.get_mut(key)?, verdict))) {
            slot.verdict = verdict;
        }
        let active = self.active_move().map(|key| self.moves.index_of(key));
        let (slots, must_stop) = (&mut self.moves.slots, self.state.active_move.is_some_and(|it| it.must_stop));
        if must_stop || active.is_some_and(|index| index.is_none_or(|index| slots[index].disabled)) {
            return Turn::Stop;
        }
        let ahead = active.flatten().unwrap_or(slots.len());
        while *next < ahead {
            let slot = &mut slots[*next];
            *next += 1;
            match slot.disabled {
                true => slot.verdict = Verdict::Disabled,
                false => return Turn::Ask(slot.key),
            }
        }
        let Some((active, behind)) = slots[ahead..].split_first_mut() else { return Turn::Done };
        active.verdict = Verdict::Active;
        for slot in behind {
            slot.verdict = if slot.disabled { Verdict::Disabled } else { Verdict::Outranked };
        }
        self.moves.is_running = true;
        Turn::Step(active.key)
    }

    fn begin_move(&mut self, key: MoveKey) -> bool {
        self.state.active_move = Some(ActiveMove { key, seconds: 0.0, must_stop: false, scales_before: [None; 3] });
        self.moves.is_running = true;
        self.report(Event::MoveStarted(key));
        true
    }

    /// Ends the active move without telling it, and returns which that was.
    pub fn end_move(&mut self) -> Option<MoveKey> {
        let active = self.state.active_move.take()?;
        for (scale, before) in self.state.moves.scales.0.iter_mut().zip(active.scales_before) {
            *scale = before.unwrap_or(*scale);
        }
        self.ride(None);
        // The stick turns it again, though it has not changed.
        (self.state.moves.limits, self.state.moves.facing.steer) = Default::default();
        self.report(Event::MoveStopped(active.key));
        Some(active.key)
    }
}
