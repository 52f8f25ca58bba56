//! How far a character could jump at best, so that hopeless leaps are never tried.

use std::ops::ControlFlow;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::Survey;
use super::abilities::{find, grab_height};
use super::layout::Layout;
use super::link_driver::{Gait, LinkDriver, Maneuver, Start};
use super::sandbox::Sandbox;
use foothold_sim::level::{Body, BodyId, Shape, Zone, ZoneId};
use foothold_sim::ready::Sprint;
use foothold_sim::{Aabb, Rules, Scale, World};

/// The most that one leap rises or spans, in metres. A deeper fall goes no farther than one this deep.
pub(super) const HIGHEST: f64 = 40.0;
const FARTHEST: f64 = 60.0;

/// For each rise in metres, lowest first, the farthest that the feet get while they are still that high.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Range(pub Vec<(f64, f64)>);

impl Range {
    /// Jumps the survey's character off a block in empty space, in this style and inside the zone `help`.
    pub fn measure(survey: &Survey, style: Maneuver, help: Option<Zone>, extra_rise: f64) -> Self {
        let (character, gravity, seconds) = (&survey.character, survey.world.rules().gravity, survey.seconds);
        let (capsule, movement) = (*character.capsule(), *character.movement());
        let sprint = find::<Sprint>(character).filter(|_| style.gait == Gait::Sprint).map_or(1.0, |it| it.speed_scale);
        let speed =
            movement.speed * character.scale(Scale::Speed) * sprint * help.as_ref().map_or(1.0, |it| it.speed_scale);
        let mut world = World::default();
        let _checked_before = world.set_rules(Rules { gravity, ..Rules::default() });
        let block = Shape::cuboid(DVec3::splat(0.5)).expect("it has a size");
        let pose = DAffine3::from_translation(DVec3::new(-0.5, -0.5, 0.0));
        world.level.insert(BodyId::NONE, Body { layers: u32::MAX, ..Body::new(block, pose) });
        help.into_iter().for_each(|zone| world.level.zones.insert(ZoneId(0), zone));
        let region = Aabb::new(DVec3::ZERO, DVec3::ZERO).grown(FARTHEST);
        let mut sandbox = Sandbox::new(&world, &Layout::default(), character.clone(), region, seconds);
        let running = sandbox.put_down(DVec3::ZERO, 0.0).and_then(|_| {
            sandbox.character.set_velocity(DVec3::X * speed).ok()?;
            Some(*sandbox.character.state())
        });
        let Some(running) = running else { return Self(Vec::new()) };

        // A floor's spots lie some way from its edges.
        let slack = survey.options.cell_size * 1.5 + capsule.radius * 2.0 + movement.coyote_seconds.min(1.0) * speed;
        // The round foot and corner correction both catch a ledge that is a little above the feet.
        let catch = capsule.radius * 0.4 + movement.corner_correction + grab_height(character) + extra_rise;
        let maneuver = style.starting(Start::Jump { within: f64::MAX });
        let (mut table, mut rise) = (Vec::new(), -HIGHEST);
        while rise <= HIGHEST {
            let mut farthest = None;
            let target = DVec3::new(FARTHEST * 2.0, rise - catch, 0.0);
            sandbox.watch(&running, LinkDriver::new(target.into(), maneuver), 0.0, |moment| {
                let feet = moment.character.state().position();
                farthest = if feet.y >= target.y { Some(feet.x) } else { farthest };
                ControlFlow::Continue(())
            });
            let Some(farthest) = farthest else { break };
            table.push((rise, farthest + slack + movement.corner_correction));
            rise += (rise.abs() * 0.05).max(0.1);
        }
        table.push((rise, f64::NEG_INFINITY));
        Self(table)
    }

    /// Takes in all that `other` reaches. Each table has the same rises, as far as it goes.
    pub fn widen(&mut self, other: &Self) {
        let rises = if other.0.len() > self.0.len() { &other.0 } else { &self.0 };
        self.0 = rises.iter().map(|&(rise, _)| (rise, self.at(rise).max(other.at(rise)))).collect();
    }

    /// Negative if `rise` is out of reach.
    pub fn at(&self, rise: f64) -> f64 {
        let index = self.0.partition_point(|entry| entry.0 <= rise).saturating_sub(1);
        self.0.get(index).map_or(f64::NEG_INFINITY, |entry| entry.1)
    }

    pub fn is_plausible(&self) -> bool {
        self.0.iter().all(|entry| entry.1 < 1e4)
    }
}
