//! What a level's zones mean to a bake.

use glam::{DAffine3, DVec3, Vec3Swizzles};

use crate::Survey;
use crate::abilities::{self, FLOATING};
use crate::range::HIGHEST;
use foothold_sim::level::order::sort_by;
use foothold_sim::level::{Shape, Zone, ZoneKind, Zones};
use foothold_sim::ready::Swim;
use foothold_sim::{Aabb, Character};

/// Weaker gravity than this share is taken to carry a jump no farther.
const MIN_GRAVITY_SCALE: f64 = 0.05;
/// How far from the box round its ends, in metres, a zone can help a leap.
const NEAR_LEAP: f64 = 2.5;

/// Whether it can change how `character` moves. A coin's zone cannot.
pub(super) fn acts_on(zone: &Zone, character: &Character) -> bool {
    let is_neutral = [zone.speed_scale, zone.gravity_scale, zone.traction] == [1.0; 3] && zone.flow == DVec3::ZERO;
    zone.mask & character.capsule().layers != 0 && !(zone.kind == ZoneKind::Plain && is_neutral)
}

/// Replaces each zone with what `change` makes of it.
pub(super) fn filter_map(zones: &Zones, change: impl Fn(&Zone) -> Option<Zone>) -> Zones {
    let mut changed = Zones::default();
    for (id, zone) in zones.iter() {
        change(zone).into_iter().for_each(|zone| changed.insert(id, zone));
    }
    changed
}

/// Whether `character` can swim in it.
pub(super) fn is_pool(zone: &Zone, character: &Character) -> bool {
    zone.kind == ZoneKind::Water && acts_on(zone, character) && abilities::find::<Swim>(character).is_some()
}

/// Where `character`'s feet float on the vertical line through the middle of `column`, within it, the highest first.
pub(super) fn floating_points(zones: &Zones, character: &Character, column: &Aabb) -> Vec<DVec3> {
    let (depth, mut points) = (character.capsule().height * FLOATING, Vec::new());
    zones.near(&column.swept(DVec3::Y * depth), |_, zone| {
        let span = is_pool(zone, character).then(|| zone.span(column.center())).flatten();
        points.extend(span.map(|span| column.center().with_y(span.y - depth)).filter(|&it| column.contains_point(it)));
    });
    sort_by(&mut points, |a, b| b.y.total_cmp(&a.y));
    points
}

/// How much higher than a jump, in metres, a leap out of this level's water can end over where it starts.
pub(super) fn leap_depth(survey: &Survey) -> f64 {
    let character = &survey.character;
    let depth = character.capsule().height * FLOATING - character.movement().jump_height * 0.4;
    if survey.level().zones.iter().any(|(_, zone)| is_pool(zone, character)) { depth.max(0.0) } else { 0.0 }
}

/// Whether a zone that can lengthen a jump lies near the way between `ends`.
pub(super) fn may_help(zones: &Zones, ends: [DVec3; 2]) -> bool {
    let mut helps = false;
    zones.near(&Aabb::around(ends).grown(NEAR_LEAP), |_, zone| {
        let is_tailwind = zone.frame().transform_vector3(zone.flow).xz().dot((ends[1] - ends[0]).xz()) > 0.0;
        helps |= zone.speed_scale > 1.0 || zone.gravity_scale < 1.0 || is_tailwind;
    });
    helps
}

/// One zone, round the origin, that carries a jump along +X as far as the best of `zones` together could.
/// None if none of them helps a jump.
pub(super) fn most_helpful(zones: &Zones) -> Option<Zone> {
    let everywhere = Shape::cuboid(DVec3::splat(HIGHEST * 5.0)).ok()?;
    let mut best = Zone { mask: u32::MAX, ..Zone::new(everywhere, DAffine3::IDENTITY) };
    for (_, zone) in zones.iter() {
        let flow = zone.frame().transform_vector3(zone.flow);
        best.speed_scale = best.speed_scale.max(zone.speed_scale);
        best.gravity_scale = best.gravity_scale.min(zone.gravity_scale.max(MIN_GRAVITY_SCALE));
        best.flow.x = best.flow.x.max(flow.xz().length());
    }
    (best.speed_scale > 1.0 || best.gravity_scale < 1.0 || best.flow.x > 0.0).then_some(best)
}

/// Its shapes' places and sizes, and its settings, for a fingerprint.
pub(super) fn describe(zone: &Zone) -> Vec<DVec3> {
    let kind = match zone.kind {
        ZoneKind::Plain => DVec3::ZERO,
        ZoneKind::Water => DVec3::X,
        ZoneKind::Ladder => DVec3::Y,
        ZoneKind::Spring { height } => DVec3::new(height, 0.0, 1.0),
    };
    let (axes, scales) = (zone.frame().matrix3, DVec3::new(zone.speed_scale, zone.gravity_scale, zone.traction));
    vec![kind, scales, zone.flow, axes.y_axis, axes.z_axis, zone.bounds().min, zone.bounds().max]
}
