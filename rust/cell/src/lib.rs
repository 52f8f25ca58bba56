//! The cell that gdext keeps each Rust object in.
//!
//! It waits where gdext's own does: any number of threads may read an object, and a write waits for the other threads
//! and they for it. But gdext's wakes other threads after every borrow, which on Linux and Android is a system call
//! that costs more than all the rest of a call into a node. This one wakes them only if one is waiting.

pub mod blocking;

/// What gdext uses without threads, as on the web. With one thread, the same cell never waits.
pub use blocking as panicking;
