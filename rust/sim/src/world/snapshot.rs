//! Saving and loading all that a step changes.

use serde::{Deserialize, Serialize};

use super::{AirTime, PlatformId, ScriptedJumpId, World};
use crate::envelope::{DecodeError, Envelope};
use crate::reach::Follower;
use crate::{CharacterId, CharacterState, StepInput};

/// The most bytes of its own that a game may keep in a state.
pub const MAX_GAME_BYTES: usize = 16 << 20;
/// The largest state: room for the game's bytes and 100,000 characters.
pub const MAX_STATE_BYTES: usize = 64 << 20;
const STATE: Envelope = Envelope { name: "state", tag: *b"FHST", version: 1, max_bytes: MAX_STATE_BYTES };
/// About how many bytes one character takes.
const CHARACTER_BYTES: usize = 340;

/// Why a state was refused. The world is then as it was.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum StateError {
    #[error(transparent)]
    Decode(#[from] DecodeError),
    #[error("it holds numbers that no step could have made")]
    Implausible,
    #[error("it is from another world: it has {saved} {what} and this one has {present}, or their ids differ")]
    Foreign { what: &'static str, saved: usize, present: usize },
}

/// All that a step changes, and none of the level's geometry or anyone's settings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub tick: u64,
    pub seconds: f64,
    /// With the jump, dash and drop presses that are waiting for a step.
    pub characters: Vec<(CharacterId, CharacterState, [bool; 3])>,
    /// How long each has travelled.
    pub platforms: Vec<(PlatformId, f64)>,
    pub hops: Vec<(ScriptedJumpId, Option<AirTime>)>,
    #[serde(with = "serde_bytes")]
    pub game_bytes: Vec<u8>,
    /// How far along its route each character that has one is.
    pub followers: Vec<(CharacterId, Follower)>,
}

impl Snapshot {
    pub fn to_bytes(&self) -> Vec<u8> {
        STATE.seal(self, self.size_hint())
    }

    /// About how many bytes it takes.
    pub(crate) fn size_hint(&self) -> usize {
        32 + self.characters.len() * CHARACTER_BYTES + self.platforms.len() * 12 + self.game_bytes.len()
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self, StateError> {
        Ok(STATE.open(bytes)?)
    }

    /// Whether steps could have made it.
    pub fn is_plausible(&self) -> bool {
        let mut times = self.platforms.iter().map(|(_, seconds)| seconds).chain([&self.seconds]);
        times.all(|seconds| seconds.is_finite())
            && self.hops.iter().flat_map(|hop| hop.1).all(|flight| (flight.ground + flight.elapsed).is_finite())
            && self.game_bytes.len() <= MAX_GAME_BYTES
            && self.followers.iter().all(|(_, follower)| follower.is_plausible())
            && self.characters.iter().all(|(_, state, _)| state.is_plausible())
    }
}

fn same_ids<Id: PartialEq>(
    what: &'static str,
    saved: impl ExactSizeIterator<Item = Id>,
    present: impl ExactSizeIterator<Item = Id>,
) -> Result<(), StateError> {
    let foreign = StateError::Foreign { what, saved: saved.len(), present: present.len() };
    saved.eq(present).then_some(()).ok_or(foreign)
}

impl World {
    pub fn snapshot(&self) -> Snapshot {
        let followers = self.followers.by_id.iter().map(|(&id, follower)| (id, follower.clone())).collect();
        Snapshot { followers, ..self.snapshot_without_routes() }
    }

    fn snapshot_without_routes(&self) -> Snapshot {
        let presses = |input: StepInput| [input.jump, input.dash, input.drop];
        Snapshot {
            tick: self.tick,
            seconds: self.seconds,
            characters: self.characters().map(|(id, it)| (id, *it.state(), presses(it.input))).collect(),
            platforms: self.platforms.iter().map(|platform| (platform.id, platform.seconds)).collect(),
            hops: self.scripted_jumps.iter().map(|(id, jump)| (*id, jump.flight)).collect(),
            game_bytes: self.game_bytes.clone(),
            followers: Vec::new(),
        }
    }

    /// Goes back, or forward, to a snapshot of a world with the same characters and platforms.
    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), StateError> {
        same_ids("characters", snapshot.characters.iter().map(|saved| saved.0), self.slots.iter().map(|it| it.id))?;
        let platforms = snapshot.platforms.iter().map(|saved| saved.0);
        same_ids("path platforms", platforms, self.platforms.iter().map(|it| it.id))?;
        same_ids(
            "scripted jumps",
            snapshot.hops.iter().map(|saved| saved.0),
            self.scripted_jumps.iter().map(|it| it.0),
        )?;
        if !snapshot.is_plausible() {
            return Err(StateError::Implausible);
        }
        (self.tick, self.seconds) = (snapshot.tick, snapshot.seconds);
        self.game_bytes.clone_from(&snapshot.game_bytes);
        self.resume_routes(&snapshot.followers);
        for ((_, character), (_, state, presses)) in self.characters_mut().zip(&snapshot.characters) {
            character.restore(state);
            [character.input.jump, character.input.dash, character.input.drop] = *presses;
        }
        for ((_, jump), (_, flight)) in self.scripted_jumps.iter_mut().zip(&snapshot.hops) {
            jump.flight = *flight;
        }
        for &(id, seconds) in &snapshot.platforms {
            self.seek_platform(id, seconds);
        }
        Ok(())
    }

    pub fn save_state(&self) -> Vec<u8> {
        self.snapshot().to_bytes()
    }

    pub fn load_state(&mut self, bytes: &[u8]) -> Result<(), StateError> {
        self.restore(&Snapshot::from_bytes(bytes)?)
    }

    /// Equal for equal states, on every platform. Routes are left out: like a player, a route only gives inputs.
    pub fn state_hash(&self) -> u64 {
        Envelope::checksum(&self.snapshot_without_routes().to_bytes()).unwrap_or_default()
    }
}
