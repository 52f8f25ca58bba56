//! The classes that users see, a folder or a file for each family.

pub mod animator;
pub mod camera;
pub mod character;
pub mod jump_input;
pub mod movement;
pub mod moves;
pub mod one_way;
pub mod overlay;
pub mod parallax;
pub mod path_platform;
pub mod players;
pub mod prop;
pub mod reach;
pub mod replay;
pub mod room;
pub mod scripted_jump;
pub mod shadow;
pub mod stand_in;
mod state_files;
pub mod touch;
pub mod vrm;
pub mod world;
pub mod zones;
