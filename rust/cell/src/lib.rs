//! The cell that gdext keeps each Rust object in.
//!
//! With threads on, gdext's own wakes other threads after every borrow. On Linux and Android that is a system call even
//! when nobody waits, and it costs more than all the rest of a call into a node. This one counts borrows under a mutex
//! and wakes nobody. Any number of threads may read an object at once; a write that meets another thread's read or
//! write is logged as an error, where gdext's own would wait.

pub use locked_cell::panicking as blocking;
