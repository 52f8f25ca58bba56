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

use super::VERSION;

/// Why bytes were refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    #[error("it is not a Foothold {0}")]
    WrongKind(&'static str),
    #[error("it is {size} bytes long, over the limit of {limit}")]
    TooLarge { size: usize, limit: usize },
    #[error("it is damaged or cut short")]
    Damaged,
    #[error("it has format version {0}, and this release of Foothold writes version {VERSION}")]
    OtherVersion(u16),
    #[error("it holds more than this release of Foothold allows, or something that only a later release knows")]
    Unknown,
}

/// One kind of stored or sent thing.
#[derive(Clone, Copy, Debug)]
pub struct Envelope {
    /// What messages call it.
    pub name: &'static str,
    pub tag: [u8; 4],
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

fn append(value: &impl Serialize, bytes: &mut Vec<u8>) {
    postcard::serialize_with_flavor(value, Append(bytes)).expect("writing plain data to memory cannot fail");
}

/// `value` in postcard, with no envelope.
pub fn encode(value: &impl Serialize) -> Vec<u8> {
    let mut bytes = Vec::new();
    append(value, &mut bytes);
    bytes
}

/// The way back from [`encode`]. Nothing may be left over.
pub fn decode<'a, Value: Deserialize<'a>>(bytes: &'a [u8]) -> Result<Value, DecodeError> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        Err(postcard::Error::SerdeDeCustom) => Err(DecodeError::Unknown),
        _ => Err(DecodeError::Damaged),
    }
}

/// Equal for equal values, on every platform.
pub fn hash(value: &impl Serialize) -> u64 {
    let mut bytes = Vec::with_capacity(512);
    append(value, &mut bytes);
    xxh3_64(&bytes)
}

/// The body of an envelope whose checksum is right.
pub struct Opened<'a> {
    pub version: u16,
    pub body: &'a [u8],
}

impl Envelope {
    /// Wraps `body`. `size_hint` is about how many bytes it takes.
    pub fn seal(&self, body: &impl Serialize, size_hint: usize) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(size_hint + 14);
        append(&(self.tag, VERSION.to_le_bytes(), body), &mut bytes);
        bytes.extend(xxh3_64(&bytes).to_le_bytes());
        bytes
    }

    pub fn open<'a>(&self, bytes: &'a [u8]) -> Result<Opened<'a>, DecodeError> {
        if bytes.len() > self.max_bytes {
            return Err(DecodeError::TooLarge { size: bytes.len(), limit: self.max_bytes });
        }
        let rest = bytes.strip_prefix(&self.tag).ok_or(DecodeError::WrongKind(self.name))?;
        let (version, rest) = rest.split_first_chunk().ok_or(DecodeError::Damaged)?;
        let (body, checksum) = rest.split_last_chunk::<8>().ok_or(DecodeError::Damaged)?;
        let is_whole = xxh3_64(&bytes[..bytes.len() - checksum.len()]) == u64::from_le_bytes(*checksum);
        is_whole.then_some(Opened { version: u16::from_le_bytes(*version), body }).ok_or(DecodeError::Damaged)
    }
}

impl<'a> Opened<'a> {
    /// Reads a body of the present version.
    pub fn decode<Body: Deserialize<'a>>(self) -> Result<Body, DecodeError> {
        if self.version == VERSION { decode(self.body) } else { Err(DecodeError::OtherVersion(self.version)) }
    }

    /// The same, or a version 1 body as `Old`.
    pub fn decode_or_upgrade<Old, Body>(self) -> Result<Body, DecodeError>
    where
        Old: Deserialize<'a> + Into<Body>,
        Body: Deserialize<'a>,
    {
        if self.version == 1 { decode(self.body).map(Old::into) } else { self.decode() }
    }
}
