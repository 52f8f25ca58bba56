//! What a map says of a whole level, seen from its spawn.

use std::collections::BTreeSet;

use glam::DVec3;

use super::graph::Edge;
use super::map::Map;
use super::sandbox::Live;
use super::upright;
use foothold_sim::Character;
use foothold_sim::level::order::CollectTree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Reachable,
    /// It can be reached, and from it the goal cannot; or, with no goal, the spawn.
    Trapped,
    Unreachable,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Verdict {
    /// One for each of the map's spots.
    pub standings: Vec<Standing>,
    /// The leaps with little room that a player has to make, having no easier way to where they land.
    pub tight_leaps: Vec<usize>,
}

impl Map {
    /// None if `spawn` has no floor under it. A leap is tight if it leaves less than `tight` seconds of room.
    pub fn verdict(
        &self,
        live: &mut Live,
        character: &Character,
        spawn: DVec3,
        goal: Option<DVec3>,
        tight: f64,
    ) -> Option<Verdict> {
        let (frame, character) = (self.frame(), &*upright::character(self.frame(), character));
        let (spawn, goal) = (frame.to_local(spawn), goal.map(|goal| frame.to_local(goal)));
        let (_, entries) = self.start_at(live, character, spawn).filter(|start| !start.1.is_empty())?;
        let goal = goal.and_then(|goal| self.goal_at(live, character, goal));
        let exits = goal.map_or_else(|| entries.clone(), |goal| self.exits(live, character, goal));
        let (reached, free) = (self.graph.flood(&entries, false), self.graph.flood(&exits, true));
        let standing = |spot| match self.graph.patch(spot).index() {
            patch if !reached[patch] => Standing::Unreachable,
            patch if !free[patch] => Standing::Trapped,
            _ => Standing::Reachable,
        };
        let standings = (0..self.spots().len() as u32).map(standing).collect();

        // Each round takes the roomiest of the tight leaps that lead somewhere new.
        let leaps = self.leaps();
        let is_easy = |link: &Edge| link.leap.is_none_or(|leap| leaps[leap as usize].room >= tight);
        let mut left: BTreeSet<_> = (0..leaps.len()).filter(|&leap| leaps[leap].room < tight).collect_tree();
        let (mut visited, mut tight_leaps) = (vec![false; self.spots().len()], Vec::new());
        self.graph.flood_spots(&entries, &mut visited, is_easy);
        loop {
            left.retain(|&leap| !visited[leaps[leap].to as usize]);
            let open = left.iter().filter(|&&leap| visited[leaps[leap].from as usize]);
            let Some(&best) = open.max_by(|&&a, &&b| leaps[a].room.total_cmp(&leaps[b].room)) else { break };
            tight_leaps.push(best);
            self.graph.flood_spots(&[leaps[best].to], &mut visited, is_easy);
        }
        Some(Verdict { standings, tight_leaps })
    }
}
