//! Which zones a character is in, and what they do to it.

use std::borrow::Cow;

use glam::DVec3;

use super::Character;
use crate::level::order::{sort_by_key, sort_by_number};
use crate::level::{Segment, Zone, ZoneId, ZoneKind, Zones, is_travel};
use crate::locomotion::{Scales, ZoneEffect};
use crate::pose::PoseState;
use crate::{MAX_SPEED, MoveContext, Pose, Surroundings};

/// How many zones a character can be in at once. Those with the highest ids are left out.
pub(crate) const MAX_ZONES: usize = 1024;

/// The cosine within which a spring points against the gravity where it is: 2 degrees, as it is placed by eye.
const UPRIGHT_SPRING: f64 = 0.9994;

/// A way into a zone, or out of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Crossing {
    pub zone: ZoneId,
    pub entered: bool,
}

impl Character {
    /// Those that the last step left it in, in order of id.
    pub fn zones(&self) -> &[ZoneId] {
        &self.zones
    }

    /// Those of the last step, in the order met.
    pub fn crossings(&self) -> &[Crossing] {
        &self.crossings
    }

    /// What they carry it at in the next step, in m/s.
    pub fn flow(&self) -> DVec3 {
        self.frame().to_world(self.state.moves.zone.flow)
    }

    /// Takes the zones where it stands as those that it was in already, as after a [`restore`](Self::restore).
    pub fn enter_zones(&mut self, zones: &Zones) {
        let inside = self.zones_touched(zones, 0.0, |_| true);
        self.set_zones(inside.into_iter().take(MAX_ZONES));
    }

    /// The `wanted` zones on its layers that `margin` more metres under its feet would have it touch, in order of id.
    fn zones_touched<'a>(
        &self,
        zones: &'a Zones,
        margin: f64,
        wanted: impl Fn(&Zone) -> bool,
    ) -> Vec<(ZoneId, &'a Zone)> {
        let (own, mut found) = (self.segment(), Vec::new());
        let segment = Segment { bottom: own.bottom - DVec3::Y * margin, length: own.length + margin };
        zones.near(&self.bounds().grown(margin), |id, zone| {
            let acts = wanted(zone) && zone.mask & self.capsule.layers != 0;
            found.extend(
                (acts && zone.in_frame(self.frame()).overlaps(&segment, self.current_radius())).then_some((id, zone)),
            );
        });
        sort_by_key(&mut found, |it| it.0);
        found
    }

    /// Returns those that it was in.
    fn set_zones<'a>(&mut self, inside: impl Iterator<Item = (ZoneId, &'a Zone)> + Clone) -> Vec<ZoneId> {
        let effect = effect_of(inside.clone().map(|it| it.1));
        self.state.moves.zone = ZoneEffect { flow: self.shape.flatten(self.frame().to_local(effect.flow)), ..effect };
        std::mem::replace(&mut self.zones, inside.map(|it| it.0).collect())
    }

    /// Call once it and the zones have made this step's moves.
    #[inline]
    pub(crate) fn sense_zones(&mut self, surroundings: Surroundings) {
        self.crossings.clear();
        if !(surroundings.level.zones.is_empty() && self.zones.is_empty()) {
            self.sweep_zones(surroundings);
        }
    }

    fn sweep_zones(&mut self, surroundings: Surroundings) {
        let (zones, end, radius) = (&surroundings.level.zones, self.segment(), self.current_radius());
        let frame = *self.frame();
        // Each with the share of the step at which it was met, and whether the step ends in it.
        let mut met: Vec<(ZoneId, f64, bool, &Zone)> = Vec::new();
        zones.near(&self.bounds().swept(-frame.to_world(self.last_shift)), |id, zone| {
            if zone.mask & self.capsule.layers != 0 {
                let (start, local) = (end.bottom - self.last_shift, zone.in_frame(&frame));
                let carried =
                    zones.change(id).map(|change| frame.to_local(change.transform_point3(frame.to_world(start))));
                let start = carried.filter(|&it| is_travel(it - start, surroundings.seconds)).unwrap_or(start);
                let share = (start != end.bottom && self.zones.binary_search(&id).is_err())
                    .then(|| local.first_touch(Segment { bottom: start, ..end }, end.bottom - start, radius))
                    .flatten();
                let is_inside = local.overlaps(&end, radius);
                met.extend((is_inside || share.is_some()).then_some((id, share.unwrap_or(0.0), is_inside, zone)));
            }
        });
        if met.is_empty() && self.zones.is_empty() && self.state.moves.zone == ZoneEffect::default() {
            return;
        }
        sort_by_key(&mut met, |it| it.0);
        met.truncate(MAX_ZONES);
        let before = self.set_zones(met.iter().filter(|it| it.2).map(|it| (it.0, it.3)));

        let left = before.iter().filter(|id| self.zones.binary_search(id).is_err());
        self.crossings.extend(left.map(|&zone| Crossing { zone, entered: false }));
        sort_by_number(&mut met, |it| it.1);
        for (id, _, is_inside, zone) in met {
            let is_new = before.binary_search(&id).is_err();
            self.crossings.extend(is_new.then_some(Crossing { zone: id, entered: true }));
            self.crossings.extend((!is_inside).then_some(Crossing { zone: id, entered: false }));
            if let Some(velocity) = zone.launch_velocity(self.own_gravity(surroundings.gravity))
                && (is_new || self.state.is_on_floor())
            {
                self.spring(self.spring_velocity(zone, velocity.clamp_length_max(MAX_SPEED), surroundings));
            }
        }
    }

    /// A spring's global `velocity`, in its frame. On a planet one that is upright where it stands is so to all who
    /// touch it, though their up is a little different.
    fn spring_velocity(&self, spring: &Zone, velocity: DVec3, surroundings: Surroundings) -> DVec3 {
        let local = self.frame().to_local(velocity);
        let is_upright = self.state.up.pull.is_some() && local.y > 0.0 && {
            let pull = surroundings.level.gravity.at(
                spring.pose.translation,
                self.capsule.layers,
                self.default_pull(surroundings),
            );
            -pull.normalize_or_zero().dot(velocity.normalize()) > UPRIGHT_SPRING
        };
        if is_upright { DVec3::Y * velocity.length() } else { local }
    }

    /// An upright spring leaves its run alone. One that is aimed sends it along the arc that the editor draws.
    fn spring(&mut self, velocity: DVec3) {
        let run = self.state.moves.velocity;
        if self.launch_local(velocity, 0.0).is_ok() && velocity.with_y(0.0).length() < 1e-3 {
            self.state.moves.velocity = run.with_y(velocity.y);
        }
        if velocity.y > 0.0 {
            self.state.pose = PoseState { pose: Pose::Jump, landed_for: 0.0 };
        }
    }
}

fn effect_of<'a>(zones: impl Iterator<Item = &'a Zone>) -> ZoneEffect {
    let mut effect = ZoneEffect::default();
    for zone in zones {
        for (scale, own) in effect.scales.0.iter_mut().zip([zone.speed_scale, zone.gravity_scale, zone.traction]) {
            *scale = Some(*scale * own).filter(|it| !it.is_nan()).unwrap_or(*scale).clamp(0.0, *Scales::LIMITS.end());
        }
        let flow = effect.flow + zone.frame().transform_vector3(zone.flow);
        effect.flow = if flow.is_finite() { flow.clamp_length_max(MAX_SPEED) } else { effect.flow };
    }
    effect
}

impl<'a> MoveContext<'a> {
    /// The zones of this kind, on its layers, that `margin` more metres under its feet would have it touch.
    pub fn zones_of(&self, kind: ZoneKind, margin: f64) -> Vec<Cow<'a, Zone>> {
        let found = self.zones_touched(&self.surroundings.level.zones, margin, |zone| zone.kind == kind);
        found.into_iter().map(|it| it.1.in_frame(self.frame())).collect()
    }

    /// How far its feet are under the surface of the water that its middle is in or over, in metres. Zero out of water.
    pub fn water_depth(&self) -> f64 {
        let feet = self.state.mover.feet;
        let spans = self.zones_of(ZoneKind::Water, 0.0).into_iter().filter_map(|zone| zone.span(feet));
        let middle = feet.y + self.current_height() * 0.5;
        spans.filter(|span| span.x < middle).fold(0.0, |depth, span| depth.max(span.y - feet.y))
    }
}
