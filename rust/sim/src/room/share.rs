//! The share of a state that a client predicts: the time, the platforms, the game's bytes and its own character.

use crate::envelope::Envelope;
use crate::{CharacterId, PlatformId, Snapshot};

const SHARE: Envelope = Envelope { name: "share", tag: *b"FHSH", version: 1, max_bytes: usize::MAX };

impl Snapshot {
    /// Equal for states whose predicted shares are.
    pub(super) fn digest(&self, own: CharacterId) -> u64 {
        let own = self.character_index(own).map(|index| &self.characters[index].1);
        let share = (self.tick, self.seconds, &self.platforms, serde_bytes::Bytes::new(&self.game_bytes), own);
        Envelope::checksum(&SHARE.seal(&share, 512)).unwrap_or_default()
    }

    /// Takes the predicted share from `truth`, as far as the two have the same things in them.
    pub(super) fn adopt(&mut self, truth: &Self, own: CharacterId) {
        (self.tick, self.seconds) = (truth.tick, truth.seconds);
        self.game_bytes.clone_from(&truth.game_bytes);
        for (id, seconds) in &mut self.platforms {
            *seconds = truth.platform_seconds(*id).unwrap_or(*seconds);
        }
        if let (Some(here), Some(there)) = (self.character_index(own), truth.character_index(own)) {
            self.characters[here].1 = truth.characters[there].1;
        }
    }

    pub(super) fn character_index(&self, id: CharacterId) -> Option<usize> {
        self.characters.binary_search_by_key(&id, |character| character.0).ok()
    }

    pub(super) fn platform_seconds(&self, id: PlatformId) -> Option<f64> {
        self.platforms.binary_search_by_key(&id, |platform| platform.0).ok().map(|index| self.platforms[index].1)
    }
}
