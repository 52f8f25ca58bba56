//! The mover and the moves, against computed answers.

mod allocation;
mod crowds;
mod feel;
mod jumping;
mod ladders;
mod lanes;
mod ledges;
mod momentum;
mod one_way;
mod own_moves;
mod platforms;
mod poses;
mod queries;
mod random_play;
mod ready_moves;
mod ready_play;
mod room;
mod scene;
mod sealed_room;
mod shakes;
mod sizes;
mod slopes;
mod squeezes;
mod steps;
mod walking;
mod zones;
