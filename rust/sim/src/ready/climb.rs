use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::mantle::Mantle;
use super::{PUSH, drive, face, floor_between, is_thrown};
use crate::level::{Aabb, BodyId, ZoneKind};
use crate::{Character, Contact, Move, MoveContext, Plane};

/// For how long after a jump off a ladder it takes none, in seconds.
const JUMP_SECONDS: f64 = 0.35;
/// The speed away from the ladder of that jump, in m/s.
const JUMP_AWAY: f64 = 2.0;
/// A ladder of up to this many radii across is climbed in its middle.
const NARROW: f64 = 4.0;
/// How far ahead of its axis, in radii, it feels for a floor to step off onto.
const LANDINGS: [f64; 2] = [1.3, 2.0];
/// A ladder that seems to have moved more than this in a step, in radii, is the next one.
const SAME_LADDER: f64 = 1.5;
/// How far over a ladder's top the feet go, in metres.
const TOP_CLEARANCE: f64 = 4e-3;

ready_move! {
    /// Climbs ladders. A push along a ladder's -Z, or up on the side plane, goes up, and the reverse goes down. It steps
    /// off at both ends and gets on from the top, and a jump leaves.
    Climb("") {
        /// How fast it climbs, in m/s. It cannot be off.
        speed = 2.5, 0.01..=100.0;
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Climbing {
    /// Where the ladder was in the world in the last step, if that had no body to ride.
    origin: Option<DVec3>,
    /// The upward speed that it gave itself in the last step.
    rise: f64,
    seconds_to_wait: f64,
    mantle: Option<Mantle>,
}

/// A ladder as one character sees it.
struct Ladder {
    frame: DAffine3,
    bounds: Aabb,
    /// The feet, in the ladder's frame.
    feet: DVec3,
    /// Horizontal, into the wall. Zero on the side plane.
    inward: DVec3,
    /// The stick along the ladder, and across it as a direction.
    up: f64,
    across: DVec3,
}

impl Ladder {
    /// The highest that it has its hands or feet on.
    fn find(character: &MoveContext) -> Option<Self> {
        let (feet, radius) = (character.state().position(), character.current_radius());
        let ladders = character.zones_of(ZoneKind::Ladder, radius).into_iter().filter_map(|zone| {
            let (frame, bounds) = (zone.frame(), zone.own_bounds());
            let (feet, steer) = (frame.inverse().transform_point3(feet), character.stick());
            let (inward, up) = match character.capsule().plane {
                Plane::Side => {
                    (DVec3::ZERO, if character.input.down { -steer.y.abs().max(PUSH * 1.5) } else { -steer.y })
                }
                Plane::Free => {
                    let inward = -frame.matrix3.z_axis.with_y(0.0).try_normalize()?;
                    (inward, character.steering().dot(inward))
                }
            };
            let across = match inward == DVec3::ZERO {
                true => DVec3::X * steer.x,
                false => character.steering().reject_from_normalized(inward),
            };
            let is_level_with_it = (bounds.min.x - radius * 0.5..=bounds.max.x + radius * 0.5).contains(&feet.x);
            (is_level_with_it || inward == DVec3::ZERO).then_some(Self { frame, bounds, feet, inward, up, across })
        });
        ladders.max_by(|a, b| a.above().total_cmp(&b.above()))
    }

    /// How much of it is above the feet.
    fn above(&self) -> f64 {
        self.bounds.max.y - self.feet.y
    }

    /// The horizontal way to where it is climbed: a radius from its back, and in the middle of a narrow one.
    fn way_on(&self, character: &MoveContext) -> DVec3 {
        let radius = character.current_radius();
        let mut place = self.feet.with_z(self.bounds.min.z + radius);
        if self.bounds.size().x <= radius * NARROW {
            place.x = self.bounds.center().x;
        }
        if self.inward == DVec3::ZERO {
            place.z = if self.frame.matrix3.z_axis.x.abs() > PUSH { self.bounds.center().z } else { self.feet.z };
        }
        character.flatten(self.frame.transform_vector3(place - self.feet).with_y(0.0))
    }

    /// Whether it goes on down past the floor that the character is on.
    fn leads_down(&self, character: &MoveContext) -> bool {
        let (place, radius) = (character.state().position() + self.way_on(character), character.current_radius());
        self.feet.y - self.bounds.min.y > radius
            && (character.state().is_on_one_way()
                || floor_between(character, place, place.y + radius, place.y - radius).is_none())
    }

    /// The way off onto a floor ahead that the feet have come level with.
    fn landing(&self, character: &MoveContext, speed: f64) -> Option<Mantle> {
        let (feet, radius) = (character.state().position(), character.current_radius());
        let floor_at = |ahead: f64, depth: f64| {
            floor_between(character, feet + self.inward * radius * ahead, feet.y + radius, feet.y - depth)
        };
        let floor = LANDINGS.into_iter().find_map(|ahead| floor_at(ahead, radius * 0.5))?;
        let is_at_foot = floor_at(0.0, radius * 1.5).is_some();
        Mantle::onto(character, floor.point, self.inward, |_| speed).filter(|_| !is_at_foot)
    }
}

impl Climb {
    /// Returns whether it stays on.
    fn climb(&self, state: &mut Climbing, character: &mut MoveContext) -> bool {
        let Some(ladder) = Ladder::find(character) else { return false };
        let (feet, radius, seconds) = (character.state().position(), character.current_radius(), character.seconds());
        if character.take_jump_press() {
            let away = if ladder.up > PUSH { DVec3::ZERO } else { ladder.inward * -JUMP_AWAY };
            let height = character.movement().jump_height;
            let _within_limits = (character.set_velocity(away), character.bounce(height));
            state.seconds_to_wait = JUMP_SECONDS;
            return false;
        }
        let goes_across = ladder.across.length() > ladder.up.abs().max(PUSH);
        let up = if goes_across || ladder.up.abs() < PUSH * 0.5 { 0.0 } else { (ladder.up / 0.7).clamp(-1.0, 1.0) };
        if character.state().is_on_floor() && (goes_across || up < 0.0 && !ladder.leads_down(character)) {
            return false;
        }

        // It rides the wall behind the ladder. With none it holds on to the air, where no wind takes it.
        let chest = feet + DVec3::Y * radius.min(ladder.above() - radius * 0.1);
        let wall = character
            .cast_ray(chest, chest - ladder.frame.matrix3.z_axis * (ladder.feet.z - ladder.bounds.min.z + radius));
        let wall = wall.filter(|wall| wall.character.is_none());
        character.ride(Some(&wall.unwrap_or_else(|| in_the_air(chest))));
        let (origin, before) = (character.frame().to_world(ladder.frame.translation), state.origin);
        state.origin = wall.is_none().then_some(origin);
        let carried = state
            .origin
            .and(before)
            .map(|it| character.frame().to_local(origin - it))
            .filter(|it| it.length() < radius * SAME_LADDER);

        if ladder.inward != DVec3::ZERO {
            face(character, ladder.inward);
            state.mantle = (up > 0.0).then(|| ladder.landing(character, self.speed)).flatten();
        }
        if let Some(mantle) = &mut state.mantle {
            return mantle.advance(character);
        }
        let (stride, to_top) = (self.speed * seconds, ladder.above() + TOP_CLEARANCE);
        // A one-way floor over the top is stood on.
        if up > 0.0 && to_top < 1e-6 && floor_between(character, feet, feet.y + radius, feet.y - radius).is_some() {
            drive(character, DVec3::NEG_Y * TOP_CLEARANCE * 2.0 / seconds, false);
            return false;
        }
        let aside = match goes_across {
            true => ladder.across * stride,
            false => ladder.way_on(character).clamp_length_max(stride * up.abs()),
        };
        let way = aside + DVec3::Y * (up * stride).min(to_top.max(0.0)) + carried.unwrap_or_default();
        let passes_floors = up < 0.0 && ladder.feet.y - ladder.bounds.min.y > radius;
        drive(character, way / seconds, passes_floors);
        true
    }
}

fn in_the_air(point: DVec3) -> Contact {
    let (normal, velocity) = (DVec3::ZERO, DVec3::ZERO);
    Contact { body: BodyId::NONE, collider: 0, character: None, point, normal, velocity, distance: 0.0 }
}

impl Move for Climb {
    type State = Climbing;

    const POSE: &'static str = "climb";

    fn can_start(&self, state: &mut Climbing, character: &mut MoveContext) -> bool {
        if state.seconds_to_wait > 0.0 {
            state.seconds_to_wait = (state.seconds_to_wait - character.seconds()).max(0.0);
            return false;
        }
        let (now, radius) = (character.state(), character.current_radius());
        let is_thrown_up = now.is_launched() && now.velocity().y > 0.0;
        let Some(ladder) = Ladder::find(character).filter(|_| !is_thrown_up) else { return false };
        let is_in_front = ladder.inward == DVec3::ZERO || ladder.feet.z > ladder.bounds.min.z;
        match ladder.up {
            up if up.abs() < ladder.across.length() * 0.9 => false,
            up if up > PUSH => ladder.above() > radius && is_in_front,
            up if up < -PUSH => now.is_on_floor() && ladder.leads_down(character),
            _ => false,
        }
    }

    fn start(&self, _: &mut Climbing, character: &mut MoveContext) {
        character.take_jump_press();
        character.refill();
    }

    fn step(&self, state: &mut Climbing, character: &mut MoveContext) {
        let goes_on = !is_thrown(character, state.rise)
            && match &mut state.mantle {
                Some(mantle) => mantle.advance(character),
                None => self.climb(state, character),
            };
        state.rise = character.state().velocity().y.max(0.0);
        if !goes_on {
            character.stop();
        }
    }

    fn stop(&self, state: &mut Climbing, _: &mut MoveContext) {
        *state = Climbing { seconds_to_wait: state.seconds_to_wait, ..Climbing::default() };
    }

    fn reach(&self, character: &Character, seconds: f64) -> f64 {
        let is_by_ladder = !character.zones().is_empty() || character.state().is_riding();
        character.current_radius() * if is_by_ladder { 3.0 } else { 1.0 } + self.speed * seconds
    }
}
