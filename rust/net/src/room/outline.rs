//! A puppet on its way to a client: what changes from tick to tick as rounded numbers, and the rest as bytes.

use std::collections::BTreeMap;
use std::f64::consts::TAU;

use foothold_sim::format::{decode, encode};
use foothold_sim::level::BodyId;
use foothold_sim::{CharacterId, EntityId, EntityKind, Outline, SavedCharacter, World};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::bits::{Reader, Writer};
use super::update::Value;
use super::{Dropped, require};

/// How many units make a metre a second, a metre, a radian, and one of an outline's details.
const SPEED_UNITS: f64 = 16.0;
const METRE_UNITS: f64 = 1024.0;
const RADIAN_UNITS: f64 = 512.0 / TAU;
const DETAIL_UNITS: f64 = 256.0;

#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Numbers {
    velocity: [i64; 3],
    /// In the space of what it rides, so that a rider at rest does not change.
    feet: [i64; 3],
    yaw: i64,
    flags: i64,
    details: [i64; Outline::DETAILS],
}

#[derive(Serialize, Deserialize)]
struct Rest {
    saved: SavedCharacter,
    teleports: u32,
    rides: Option<(EntityKind, EntityId)>,
    /// Its feet and yaw unrounded, once they have stopped changing.
    still: Option<(DVec3, f64)>,
}

/// A puppet at one frame.
#[derive(Clone, Debug)]
pub(super) struct Sample {
    pub saved: SavedCharacter,
    /// In the space of what it rides.
    pub feet: DVec3,
    pub rides: Option<(EntityKind, EntityId)>,
    pub teleports: u32,
    /// It stays as it is until the next sample.
    pub is_still: bool,
}

fn rounded<const N: usize>(numbers: [f64; N], units: f64) -> [i64; N] {
    numbers.map(|number| (number * units).round() as i64)
}

fn unrounded<const N: usize>(numbers: [i64; N], units: f64) -> [f64; N] {
    numbers.map(|number| number as f64 / units)
}

/// `seconds` is the room's time. `has_rested` says whether it has been in this place for a while.
pub(super) fn value_of(
    saved: &SavedCharacter,
    world: &mut World,
    carriers: &BTreeMap<BodyId, (EntityKind, EntityId)>,
    seconds: f64,
    has_rested: impl FnOnce(&Numbers) -> bool,
) -> Value {
    let (teleports, input) = world.character(saved.id).map(|it| (it.teleport_count(), it.input)).unwrap_or_default();
    let (rides, mut saved) = (world.floor_body(saved.id).and_then(|body| carriers.get(&body).copied()), saved.clone());
    let outline = saved.take_outline(input, seconds);
    let pose = rides.and_then(|(kind, id)| world.entity_pose(kind, id));
    let feet = pose.map_or(outline.feet, |pose| pose.inverse().transform_point3(outline.feet));
    let numbers = Numbers {
        velocity: rounded(outline.velocity.to_array(), SPEED_UNITS),
        feet: rounded(feet.to_array(), METRE_UNITS),
        yaw: rounded([outline.yaw], RADIAN_UNITS)[0],
        flags: outline.flags.into(),
        details: rounded(outline.details, DETAIL_UNITS),
    };
    // The last bits of a rider's place never settle.
    let still = (rides.is_none() && has_rested(&numbers)).then_some((feet, outline.yaw));
    Value { numbers: Some(Box::new(numbers)), bytes: encode(&Rest { saved, teleports, rides, still }) }
}

impl Sample {
    pub fn of(id: CharacterId, value: &Value, seconds: f64) -> Result<Self, Dropped> {
        let numbers = value.numbers.as_ref().ok_or(Dropped::Implausible)?;
        let Rest { mut saved, teleports, rides, still } = decode(&value.bytes)?;
        let near = (unrounded(numbers.feet, METRE_UNITS).into(), numbers.yaw as f64 / RADIAN_UNITS);
        let ((feet, yaw), velocity) = (still.unwrap_or(near), unrounded(numbers.velocity, SPEED_UNITS).into());
        let details = unrounded(numbers.details, DETAIL_UNITS);
        saved.put_outline(&Outline { feet, velocity, yaw, flags: numbers.flags as u16, details }, seconds);
        require(saved.id == id && saved.is_plausible())?;
        Ok(Self { saved, feet, rides, teleports, is_still: still.is_some() || numbers.velocity == [0; 3] })
    }
}

impl Numbers {
    pub fn is_placed_as(&self, other: &Self) -> bool {
        (self.feet, self.yaw, self.velocity) == (other.feet, other.yaw, other.velocity)
    }

    /// Goes through the numbers, in the order that they are sent. `code` is given each one's place, what both ends
    /// expect it to be, and how many bits the difference usually has.
    fn each(&mut self, old: &Self, ticks: i64, rate: i64, mut code: impl FnMut(&mut i64, i64, usize)) {
        self.velocity.iter_mut().zip(old.velocity).for_each(|(speed, old)| code(speed, old, 5));
        for axis in 0..3 {
            // This is exact for a run and for a fall.
            let twice_speed = self.velocity[axis].wrapping_add(old.velocity[axis]);
            let way = twice_speed.wrapping_mul(ticks).wrapping_mul((METRE_UNITS / SPEED_UNITS) as i64 / 2) / rate;
            code(&mut self.feet[axis], old.feet[axis].wrapping_add(way), 4);
        }
        code(&mut self.yaw, old.yaw, 5);
        code(&mut self.flags, old.flags, 5);
    }

    /// `old` is from `ticks` before, at `rate` ticks a second.
    pub fn write(&self, out: &mut Writer, old: Option<&Self>, ticks: i64, rate: i64) {
        let old = old.cloned().unwrap_or_default();
        self.clone().each(&old, ticks, rate, |number, guess, usual| out.signed(number.wrapping_sub(guess), usual));
        if out.flag(self.details != old.details) {
            self.details.iter().zip(old.details).for_each(|(new, old)| out.signed(new.wrapping_sub(old), 5));
        }
    }

    pub fn read(input: &mut Reader, old: Option<&Self>, ticks: i64, rate: i64) -> Result<Self, Dropped> {
        let old = old.cloned().unwrap_or_default();
        let (mut new, mut read) = (old.clone(), Ok(()));
        new.each(&old, ticks, rate, |number, guess, usual| {
            read = read.and_then(|()| input.signed(usual)).map(|change| *number = guess.wrapping_add(change));
        });
        if read.and_then(|()| input.flag())? {
            for detail in &mut new.details {
                *detail = detail.wrapping_add(input.signed(5)?);
            }
        }
        Ok(new)
    }
}
