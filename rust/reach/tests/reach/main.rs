//! Reachability, checked by really going there.

mod edges;
mod following;
mod lanes;
mod links;
mod maps;
mod moves;
mod random;
mod ready_moves;
mod rebakes;
mod site;
mod tilted;
mod zones;
