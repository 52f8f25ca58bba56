//! All that is stored or sent.
//!
//! Version 2 writes a struct as [tagged sections](crate::sections), so a new field needs a new tag and no new version.
//! Version 1 is frozen in [`v1`], and is converted as it is read.

mod envelope;
mod sections;
pub mod v1;
mod v2;

pub use envelope::{DecodeError, Envelope, Opened, decode, encode, hash};
pub use sections::{Blank, Capped, Sections};
#[doc(hidden)]
pub use serde;

/// The format version that is written.
pub const VERSION: u16 = 2;
