//! The ids by which states know things, in every run and on every machine.

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::{CharacterId, Id};

/// Names anything that a state knows. The id of a character, a platform or a zone holds the same number.
///
/// It is a number that the game has chosen, below 2⁶³, or the hash of a path.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EntityId(pub u64);

crate::id_map::impl_id!(EntityId);

const HASHED: u64 = 1 << 63;
const BY_ORDER: u64 = 1 << 62;
/// Zero in a hash, so that there is room to count up from it.
const COUNT_BITS: u64 = 0xff;

impl EntityId {
    /// Where a level's paths start.
    pub const ROOT: Self = Self(0);

    /// The id at the end of a path that goes on from this one by `name`.
    pub fn child(self, name: impl AsRef<[u8]>) -> Self {
        let hash = xxh3_64_with_seed(name.as_ref(), self.0) & !(BY_ORDER | COUNT_BITS);
        Self(HASHED | hash | if self.goes_by_order() { BY_ORDER } else { 0 })
    }

    /// The id of one of several things that have this path, told apart only by the order in which they came.
    pub fn nth(self, count: u64) -> Self {
        Self(self.0.wrapping_add(count) | HASHED | BY_ORDER)
    }

    /// Whether it, or something on its path, is from [`nth`](Self::nth). Another machine may then mean another thing by it.
    pub fn goes_by_order(self) -> bool {
        self.0 >= HASHED | BY_ORDER
    }

    /// Whether it is from a path, and not a number that the game has chosen.
    pub fn is_hashed(self) -> bool {
        self.0 >= HASHED
    }

    /// The id of a spawn. It counts nothing but spawns that are alike in all else, so a client that predicts its own
    /// shot gives it the server's id whoever else has fired.
    pub(super) fn of_spawn(tick: u64, scene: u32, cause: Option<CharacterId>, count: u64) -> Self {
        let cause = cause.map_or(0, |id| id.0.wrapping_add(1));
        Self::ROOT.child([tick, scene.into(), cause, count].map(u64::to_le_bytes).as_flattened())
    }

    /// The id of a part of what a [`Prefab`](crate::Prefab) makes.
    pub fn part<Kind: Id>(self, index: u8) -> Kind {
        Kind::new(self.0.wrapping_add(index.into()))
    }

    /// The same number as the id of a kind of thing.
    #[inline]
    pub fn cast<Kind: Id>(self) -> Kind {
        Kind::new(self.0)
    }

    #[inline]
    pub fn of(id: impl Id) -> Self {
        Self(id.number())
    }
}
