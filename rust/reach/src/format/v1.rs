//! Version 1 of a bake, as release 0.1.0 wrote it: each struct's fields in order, in postcard. Never change a layout.

use foothold_sim::format::v1::{self, Maneuver, Place, Start};
use foothold_sim::{Aabb, Character, Rules};
use glam::{DAffine3, DVec3, Vec2, Vec3};
use serde::{Deserialize, Serialize};

use crate::follower::Follower;
use crate::layout::{Hazard, Layout, Platform};
use crate::link_driver::{self, Boosts, LinkDriver, Phase, Walls};
use crate::range::Range;
use crate::{Leap, Options, Spot, map};

#[derive(Serialize, Deserialize)]
pub struct Chart {
    fingerprint: u64,
    options: (f64, Option<Aabb>),
    plane: Option<f64>,
    platforms: Vec<([DVec3; 3], f64, Vec<Aabb>, Aabb)>,
    hazards: Vec<(DAffine3, DVec3)>,
    range: Vec<(f64, f64)>,
    spots: Vec<(Place, Vec3, Vec2, f32)>,
    walks: Vec<[u32; 2]>,
    leaps: Vec<(u32, u32, Maneuver, f64, f64, Vec<Vec3>)>,
}

fn place((at, platform): Place) -> crate::Place {
    crate::Place { at, platform }
}

fn maneuver(old: Maneuver) -> crate::Maneuver {
    let start = match old.start {
        Start::Walk => link_driver::Start::Walk,
        Start::Run => link_driver::Start::Run,
        Start::Drop => link_driver::Start::Drop,
        Start::Jump(within) => link_driver::Start::Jump { within },
    };
    let boosts = [Boosts::None, Boosts::Far, Boosts::High][usize::from(old.boosts.min(2))];
    let walls = [Walls::None, Walls::Back, Walls::Across][usize::from(old.walls.min(2))];
    crate::Maneuver { start, speed_share: old.speed_share, via: old.via, boosts, walls, ..crate::Maneuver::WALK }
}

impl From<Chart> for map::MapData {
    fn from(old: Chart) -> Self {
        let platform = |(marks, period, sweep, bounds)| Platform { marks, period, sweep, bounds };
        let spot = |(at, normal, square, half)| Spot { place: place(at), normal, square, half };
        let leap = |(from, to, way, room, cost, trail)| Leap {
            from,
            to,
            maneuver: maneuver(way),
            room,
            cost,
            trail,
            link: None,
        };
        Self {
            fingerprint: old.fingerprint,
            options: Options { cell_size: old.options.0, bounds: old.options.1 },
            plane: old.plane,
            layout: Layout {
                platforms: old.platforms.into_iter().map(platform).collect(),
                hazards: old.hazards.into_iter().map(|(pose, half)| Hazard { pose, half }).collect(),
                ..Layout::default()
            },
            range: Range(old.range),
            spots: old.spots.into_iter().map(spot).collect(),
            walks: old.walks,
            leaps: old.leaps.into_iter().map(leap).collect(),
            approaches: Vec::new(),
        }
    }
}

impl From<v1::Follower> for Follower {
    fn from(old: v1::Follower) -> Self {
        let driver =
            old.driver.map(|v1::LinkDriver { target, phase, maneuver: way, base, peak, kicked, nearest, stalled }| {
                let phase = [Phase::RunUp, Phase::Air, Phase::Walk][usize::from(phase.min(2))];
                LinkDriver {
                    phase,
                    base,
                    peak,
                    kicked,
                    nearest,
                    stalled,
                    ..LinkDriver::new(place(target), maneuver(way))
                }
            });
        let v1::Follower { map, spots, aside, banned, stuck, steps, last, .. } = old;
        let stop = old.stop.try_into().unwrap_or(usize::MAX);
        Self { map, goal: place(old.goal), spots, stop, driver, aside, banned, stuck, steps, last, stranded: 0.0 }
    }
}

/// The checksum that the bake has as a version 1 file. Saved routes know their map by it, in every version.
pub fn map_id(new: &map::MapData) -> u64 {
    let leap = |it: &Leap| {
        let crate::Maneuver { start, speed_share, via, boosts, walls, .. } = it.maneuver;
        let start = match start {
            link_driver::Start::Walk => Start::Walk,
            link_driver::Start::Run => Start::Run,
            link_driver::Start::Drop => Start::Drop,
            link_driver::Start::Jump { within } => Start::Jump(within),
        };
        let maneuver = Maneuver { start, speed_share, via, boosts: boosts as u8, walls: walls as u8 };
        (it.from, it.to, maneuver, it.room, it.cost, it.trail.clone())
    };
    let old = Chart {
        fingerprint: new.fingerprint,
        options: (new.options.cell_size, new.options.bounds),
        plane: new.plane,
        platforms: new.layout.platforms.iter().map(|it| (it.marks, it.period, it.sweep.clone(), it.bounds)).collect(),
        hazards: new.layout.hazards.iter().map(|it| (it.pose, it.half)).collect(),
        range: new.range.0.clone(),
        spots: new.spots.iter().map(|it| ((it.place.at, it.place.platform), it.normal, it.square, it.half)).collect(),
        walks: new.walks.clone(),
        leaps: new.leaps.iter().map(leap).collect(),
    };
    v1::checksum(map::MAP.tag, &old)
}

/// The settings that version 1 knew, as the text that its fingerprints hashed. Hashing the same text keeps its bakes
/// fresh; a later setting goes into a fingerprint beside this, and only where it is in use.
pub fn settings_text(character: &Character, rules: &Rules, seconds: f64, options: &Options) -> String {
    macro_rules! fields {
        ($of:expr, $($field:ident)*) => { [$(format!("{}: {:?}", stringify!($field), $of.$field)),*].join(", ") };
    }
    let (capsule, movement) = (character.capsule(), character.movement());
    let bounds = options.bounds.map_or("None".into(), |Aabb { min, max }| {
        let [min, max] = [min, max].map(|it| format!("DVec3({:?}, {:?}, {:?})", it.x, it.y, it.z));
        format!("Some(Aabb {{ min: {min}, max: {max} }})")
    });
    format!(
        "(Build {{ {}, layers: 0, mask: {}, land_seconds: 0.0 }}, Movement {{ {}, turn_speed_degrees: 0.0, \
         push_force: 0.0, {} }}, {:?}, {:?}, {seconds:?}, Options {{ cell_size: {:?}, bounds: {bounds} }})",
        fields!(capsule, radius height step_height max_slope_degrees plane),
        capsule.mask,
        fields!(movement, speed acceleration deceleration air_control),
        fields!(movement, jump_height coyote_seconds buffer_seconds air_jumps gravity_scale release_gravity_scale
            fall_gravity_scale apex_gravity_scale max_fall_speed jump_style jump_duration jump_hang drop_through_input
            corner_correction wall_slide_speed wall_jump_speed wall_jump_seconds dash_speed dash_seconds
            dash_cooldown_seconds),
        rules.gravity,
        rules.kill_below_height,
        options.cell_size,
    )
}
