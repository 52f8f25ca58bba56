//! Reachability, checked by really going there.

mod edges;
mod following;
mod maps;
mod moves;
mod random;
mod site;
