//! The mover and the moves, against computed answers.

mod allocation;
mod crowds;
mod feel;
mod jumping;
mod one_way;
mod platforms;
mod poses;
mod random_play;
mod room;
mod scene;
mod sealed_room;
mod sizes;
mod slopes;
mod squeezes;
mod steps;
mod walking;
