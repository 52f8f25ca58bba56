//! The rigid bodies round a character, and where its proxy has to be to touch them.

use glam::DVec3;

use super::RigidBodies;
use crate::Character;
use crate::level::order::rank_vectors;
use crate::level::{BodyId, Filter, Level, Piece, Segment};

/// Solvers make contacts across gaps of less than this, in metres.
pub const CONTACT_GAP: f64 = 0.05;
/// A gap or an overlap of less than this, in metres, is a touch.
const TOUCHING: f64 = 2e-3;
/// A face whose normal is less horizontal than this is over or under the character, and cannot be pushed aside.
const MIN_SLANT: f64 = 0.3;

/// A body that moves within this many metres may pass its blow on through those that touch the character.
const QUIET_RANGE: f64 = 4.0;

/// The nearest point of a rigid body that may meet the proxy in the engine's next step, in the world's axes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Touch {
    pub body: BodyId,
    pub mass: f64,
    pub point: DVec3,
    /// Toward the character.
    pub normal: DVec3,
    /// The part of that which is horizontal to the character.
    across: DVec3,
    /// In metres; negative for an overlap.
    pub gap: f64,
    pub velocity: DVec3,
    /// The character's mask includes the body.
    pub is_solid: bool,
    /// The body's mask includes the character.
    pub feels: bool,
}

impl Touch {
    /// Toward the character, in m/s.
    pub fn speed(&self) -> f64 {
        self.velocity.dot(self.normal)
    }

    /// The horizontal direction toward the character, and how fast the face advances that way. None for a floor or a
    /// ceiling.
    pub fn approach(&self) -> Option<(DVec3, f64)> {
        let (way, slant) = self.across.normalize_and_length();
        (slant > MIN_SLANT).then(|| (way, self.speed() / slant))
    }

    pub fn is_close(&self) -> bool {
        self.gap < CONTACT_GAP
    }

    /// Whether the character has run into it, as it has not into a low box that it is about to step onto.
    pub fn is_in_the_way(&self, character: &Character) -> bool {
        let reach = if character.state().wall_normal().is_some() { TOUCHING } else { -TOUCHING };
        self.is_solid && self.feels && self.gap < reach
    }
}

/// Whether it does nothing to the rigid bodies within `gap` metres, and none that moves is about to reach it through
/// them. If they are asleep too, it needs no proxy.
pub fn is_at_peace(character: &Character, level: &Level, gap: f64) -> bool {
    let state = character.state();
    let pushes = state.wall_normal().is_some() && character.movement().push_force > 0.0;
    let is_load = super::engine_floor(character, level).is_some();
    if pushes
        || is_load
        || state.is_on_ceiling()
        || level.has_moving_rigid_body_in(&character.bounds().grown(QUIET_RANGE))
    {
        return false;
    }
    let (segment, overlapping, mut is_clear) = (character.segment(), character.current_radius() - TOUCHING, true);
    level.view(character.frame()).rigid_pieces_near(&character.local_bounds().grown(gap), |piece, layers, _| {
        is_clear &= filter(character).admits(piece.body, layers)
            && piece.primitive.distance_to(&segment, overlapping).is_none();
    });
    is_clear
}

/// Fills `touches` with one for each body but `floor`, lightest first.
pub(super) fn gather(
    character: &Character,
    level: &Level,
    engine: &impl RigidBodies,
    floor: Option<BodyId>,
    touches: &mut Vec<Touch>,
) {
    let (segment, radius, capsule) = (character.segment(), character.current_radius(), character.capsule());
    touches.clear();
    engine.pieces_near(
        level.view(character.frame()),
        &character.local_bounds().grown(CONTACT_GAP),
        &mut |piece, layers, travel| {
            let (body, Some(mass)) = (piece.body, piece.kind.mass()) else { return };
            // A body outside its mask does nothing to it, and the engine moves that out of the way by itself.
            if Some(body) == floor || !filter(character).admits(body, layers) {
                return;
            }
            if let Some(it) = piece.primitive.distance_to(&segment, radius + CONTACT_GAP + travel) {
                let [point, normal, across] =
                    [it.point, it.normal, it.normal.with_y(0.0)].map(|it| character.frame().to_world(it));
                let (gap, is_solid) = (it.distance - radius, piece.one_way.is_none());
                touches.push(Touch {
                    body,
                    mass,
                    point,
                    normal,
                    across,
                    gap,
                    velocity: DVec3::ZERO,
                    is_solid,
                    feels: false,
                });
            }
        },
    );
    touches.sort_by(|a, b| a.body.cmp(&b.body).then(a.gap.total_cmp(&b.gap)).then(rank_vectors(a.point, b.point)));
    touches.dedup_by_key(|touch| touch.body);
    touches.sort_by(|a, b| a.mass.total_cmp(&b.mass).then(rank_vectors(a.point, b.point)));
    for touch in touches {
        touch.feels = engine.feels(touch.body, capsule.layers);
        touch.velocity = engine.velocity_at(touch.body, touch.point);
    }
}

/// How far from the character to put the proxy, so that the solver finds the contacts that the character has.
/// It is in the character's frame.
pub(super) fn contact_offset(
    character: &Character,
    level: &Level,
    depth: f64,
    is_on_rigid: bool,
    touches: &[Touch],
) -> DVec3 {
    let (state, radius) = (character.local(), character.current_radius());
    let depth = depth.min(radius * 0.1);
    let mut offset = DVec3::ZERO;
    let mut sink_into = |normal: DVec3, gap: f64| {
        if gap < TOUCHING {
            offset -= normal * (gap + depth + offset.dot(normal)).max(0.0);
        }
    };
    touches
        .iter()
        .filter(|touch| touch.is_solid)
        .for_each(|touch| sink_into(character.frame().to_local(touch.normal), touch.gap));
    if touches.iter().any(|touch| touch.gap < -depth.max(TOUCHING)) {
        // It is pinned, and what is behind it has to hold the body off.
        solid_gaps(character, level, &character.segment(), radius + TOUCHING, |piece, normal, gap| {
            if !piece.kind.is_rigid() {
                sink_into(normal, gap);
            }
        });
    }
    let Some(ground) = state.ground() else { return offset };
    offset -= ground.normal * (offset.dot(ground.normal) + depth);

    // An edge holds the feet level with its face, where a round foot does not reach it.
    let on_edge = ground.point + (ground.normal - DVec3::Y) * radius;
    let mut has_room = is_on_rigid && on_edge.distance(state.position()) > TOUCHING;
    if has_room {
        let segment = Segment { bottom: on_edge + DVec3::Y * radius, ..character.segment() };
        solid_gaps(character, level, &segment, radius - TOUCHING * 2.0, |_, _, _| has_room = false);
    }
    if has_room { offset + on_edge - state.position() } else { offset }
}

/// Visits what is solid to the character within `reach` of `segment`, with its normal and its gap from the capsule.
fn solid_gaps(
    character: &Character,
    level: &Level,
    segment: &Segment,
    reach: f64,
    mut visit: impl FnMut(&Piece, DVec3, f64),
) {
    let region = crate::Aabb::new(segment.bottom, segment.top()).grown(reach);
    level.view(character.frame()).pieces(&region, filter(character), &mut |piece, _| {
        if let Some(it) = piece.primitive.distance_to(segment, reach).filter(|_| piece.one_way.is_none()) {
            visit(&piece, it.normal, it.distance - character.current_radius());
        }
    });
}

fn filter(character: &Character) -> Filter<'_> {
    Filter { mask: character.capsule().mask, exceptions: character.exceptions() }
}
