//! The wrapping of everything that is stored or sent: a tag, a format version, a postcard body and a checksum.
//!
//! | Bytes | Holds |
//! |---|---|
//! | 4 | The tag, which says what kind of thing it is. |
//! | 2 | The format version, little-endian. |
//! | any | The body. |
//! | 8 | XXH3-64 of all the bytes before it, little-endian. |

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("it is not a Foothold {0}")]
    WrongKind(&'static str),
    #[error("it is {size} bytes long, over the limit of {limit}")]
    TooLarge { size: usize, limit: usize },
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it has format version {found}, and this release of Foothold reads version {known}")]
    UnknownVersion { found: u16, known: u16 },
}

/// One kind of stored or sent thing.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// What messages call it.
    pub name: &'static str,
    pub tag: [u8; 4],
    pub version: u16,
    /// Longer input is refused unread.
    pub max_bytes: usize,
}

/// Postcard's own outputs cannot start with room reserved, or copy a byte at a time.
struct Append<'a>(&'a mut Vec<u8>);

impl postcard::ser_flavors::Flavor for Append<'_> {
    type Output = ();

    #[inline(always)]
    fn try_push(&mut self, byte: u8) -> postcard::Result<()> {
        self.0.push(byte);
        Ok(())
    }

    #[inline(always)]
    fn try_extend(&mut self, bytes: &[u8]) -> postcard::Result<()> {
        self.0.extend_from_slice(bytes);
        Ok(())
    }

    fn finalize(self) -> postcard::Result<()> {
        Ok(())
    }
}

impl Envelope {
    /// Wraps `body`. `size_hint` is about how many bytes it takes.
    pub fn seal(&self, body: &impl Serialize, size_hint: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(size_hint + 14);
        bytes.extend(self.tag);
        bytes.extend(self.version.to_le_bytes());
        postcard::serialize_with_flavor(body, Append(&mut bytes)).expect("writing plain data to memory cannot fail");
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    /// The checksum of sealed bytes.
    pub fn checksum(sealed: &[u8]) -> Option<u64> {
        sealed.last_chunk().copied().map(u64::from_le_bytes)
    }

    pub fn open<'a, Body: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<Body, DecodeError> {
        if bytes.len() > self.max_bytes {
            return Err(DecodeError::TooLarge { size: bytes.len(), limit: self.max_bytes });
        }
        let rest = bytes.strip_prefix(&self.tag).ok_or(DecodeError::WrongKind(self.name))?;
        let (version, rest) = rest.split_first_chunk().ok_or(DecodeError::Damaged)?;
        let (body, checksum) = rest.split_last_chunk::<8>().ok_or(DecodeError::Damaged)?;
        if xxh3_64(&bytes[..bytes.len() - checksum.len()]) != u64::from_le_bytes(*checksum) {
            return Err(DecodeError::Damaged);
        }
        let found = u16::from_le_bytes(*version);
        if found != self.version {
            return Err(DecodeError::UnknownVersion { found, known: self.version });
        }
        match postcard::take_from_bytes(body) {
            Ok((body, [])) => Ok(body),
            _ => Err(DecodeError::Damaged),
        }
    }
}
