//! The [`Range`] of each style of leap.

use glam::DVec3;

use super::cache::Memo;
use super::workers::pause;
use crate::link_driver::{Boosts, Gait, Maneuver};
use crate::range::Range;
use crate::search::{Effort, styles};
use crate::{Survey, zones};
use foothold_sim::Aabb;

/// A range is measured in a level of its own, so nothing in the real one counts.
const NOWHERE: Aabb = Aabb { min: DVec3::splat(2e9), max: DVec3::splat(2e9) };

/// All that a style's range depends on: whether it has boosts, sprints and glides, and whether zones help it.
type Key = [bool; 4];

fn key(style: &Maneuver, is_helped: bool) -> Key {
    [style.boosts != Boosts::None, style.gait == Gait::Sprint, style.glides, is_helped]
}

pub(super) struct Ranges {
    by_style: Vec<(Key, Range)>,
    /// The best of the styles that a quick search tries, and of them all.
    pub quick: Range,
    pub full: Range,
    /// How much higher each is for the sake of leaps out of water, in metres.
    out_of_water: f64,
}

impl Ranges {
    pub async fn measure(survey: &Survey, memo: &Memo<'_>) -> Self {
        let (help, out_of_water) = (zones::most_helpful(&survey.level().zones), zones::leap_depth(survey));
        let mut by_style: Vec<(Key, Range)> = Vec::new();
        for style in styles(&survey.character, Effort::Thorough) {
            for help in [Some(None), help.clone().map(Some)].into_iter().flatten() {
                let key = key(&style, help.is_some());
                if by_style.iter().all(|known| known.0 != key) {
                    let inputs = ("range", style, help.as_ref().map(zones::describe), out_of_water);
                    let measure = async || Range::measure(survey, style, help, out_of_water);
                    by_style.push((key, memo.get(&NOWHERE, inputs, measure).await));
                    pause().await;
                }
            }
        }
        let mut plain = by_style.iter().filter(|(key, _)| key[1..] == [false; 3]);
        let quick = plain.next_back().map_or(Range(Vec::new()), |(_, range)| range.clone());
        let mut full = quick.clone();
        by_style.iter().filter(|(key, _)| key[1..] != [false; 3]).for_each(|(_, range)| full.widen(range));
        Self { by_style, quick, full, out_of_water }
    }

    /// The farthest that `style` goes with this rise.
    pub fn of(&self, style: &Maneuver, is_helped: bool, from_water: bool, rise: f64) -> f64 {
        let range = self.by_style.iter().find(|known| known.0 == key(style, is_helped)).map_or(&self.full, |it| &it.1);
        range.at(if from_water { rise } else { rise + self.out_of_water })
    }
}
