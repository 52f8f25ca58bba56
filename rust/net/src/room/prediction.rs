//! The part of a state that a client predicts: the time, the platforms, the game's own state and its own character.

use foothold_sim::format::hash;
use foothold_sim::{CharacterId, PlatformId, SavedCharacter, SavedPlatform, Snapshot};

/// Equal for states whose predicted parts are.
pub(super) fn digest(state: &Snapshot, own: CharacterId) -> u64 {
    let own = character_index(state, own).map(|index| state.characters[index].digest());
    hash(&(state.tick, state.seconds, &state.platforms, &state.game_bytes, &state.variables, own))
}

/// Gives `state` the predicted part of `truth`, as far as the two have the same things in them.
pub(super) fn adopt(state: &mut Snapshot, truth: &Snapshot, own: CharacterId) {
    (state.tick, state.seconds) = (truth.tick, truth.seconds);
    state.game_bytes.clone_from(&truth.game_bytes);
    for saved in &mut state.platforms {
        *saved = *platform(truth, saved.id).unwrap_or(saved);
    }
    for (id, bytes) in &mut state.variables {
        if let Ok(index) = truth.variables.binary_search_by_key(id, |saved| saved.0) {
            bytes.clone_from(&truth.variables[index].1);
        }
    }
    if let (Some(here), Some(there)) = (character_index(state, own), character_index(truth, own)) {
        let own: &mut SavedCharacter = &mut state.characters[here];
        let old = std::mem::replace(own, truth.characters[there].clone());
        (own.input, own.saved_input, own.controller) = (old.input, old.saved_input, old.controller);
    }
}

pub(super) fn character_index(state: &Snapshot, id: CharacterId) -> Option<usize> {
    state.characters.binary_search_by_key(&id, |character| character.id).ok()
}

pub(super) fn platform(state: &Snapshot, id: PlatformId) -> Option<&SavedPlatform> {
    Some(&state.platforms[state.platforms.binary_search_by_key(&id, |platform| platform.id).ok()?])
}
