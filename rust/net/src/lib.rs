//! A world's steps, stored as replays or shared between machines.

#![forbid(unsafe_code)]

pub mod replay;
pub mod room;
