//! Picks the floor at the end of a stride: up a step, down a step, or on along a slope.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::is_hard;
use super::support::{Candidate, Support};
use super::tolerances::{HEIGHT_SLACK, MIN_STAIR, OVERHEAD, OVERLAP, TOUCHING, TOWARD_STEP};
use super::{Ground, GroundKind, Mover, at_height, gradient};
use crate::level::{BodyId, BodyKind, MIN_UPWARD, Piece};

/// How far, in metres, one stride may step.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    pub up: f64,
    pub down: f64,
}

impl Steps {
    /// Leaves no floor to find.
    pub const NO_FLOOR: Self = Self { up: 0.0, down: f64::NEG_INFINITY };
}

impl Mover<'_> {
    /// The floor at `axis` for feet that come from `ground`, no higher than `highest`.
    #[inline]
    pub(super) fn next_floor(&self, ground: &Ground, axis: DVec2, steps: Steps, highest: f64) -> Option<Support> {
        let lowest = self.state.feet.y - steps.down - self.shape.radius * 2.0;
        self.support(axis, lowest, |floor| {
            floor.flush <= highest
                && self.can_step_up(ground, floor, axis, steps.up)
                && self.can_stick_to_floor(ground, floor, axis, steps.down)
        })
    }

    /// Whether `floor` is low enough to get onto from `ground`.
    #[inline]
    fn can_step_up(&self, ground: &Ground, floor: &Candidate, axis: DVec2, step: f64) -> bool {
        let (from, point) = (self.state.feet, floor.rest.point);
        let ahead = ground.height_at(point.xz());
        let above = point.y - ahead.max(ground.point.y);
        // A slope or an edge under the foot may be well above the feet, so a step is measured from them too.
        let lifts_within = |step: f64| {
            let rise = floor.flush - from.y;
            let unstoops = || {
                point.y <= ground.point.y + HEIGHT_SLACK
                    && ground.kind != GroundKind::Wedge
                    && rise <= self.shape.ledge_hold() + HEIGHT_SLACK
            };
            rise <= step || rise <= step + from.xz().distance(axis) * self.shape.slope_tangent || unstoops()
        };
        // Brought to a step that it is walking past or away from, it would go up and down on alternate ticks.
        let is_passed = || {
            let (toward, way) = ((point - from).xz(), axis - from.xz());
            self.contacts.pushed
                && above > self.shape.scaled(MIN_STAIR)
                && toward.dot(way) < toward.length() * way.length() * TOWARD_STEP
        };
        match floor.piece.one_way {
            // One that sinks past the feet into the floor does not lift them by its margin on the way.
            Some(_) if floor.piece.shift.y < 0.0 && ground.kind != GroundKind::OneWay => above <= OVERLAP,
            Some(rule) => above <= rule.margin + OVERLAP || floor.was_under(from, axis, 0.0),
            // A character is landed on, or walked onto from as high, and never climbed.
            None if floor.piece.kind == BodyKind::Character && !ground.is_on_character(floor.piece) => {
                point.y <= ahead.min(ground.point.y) + HEIGHT_SLACK && lifts_within(HEIGHT_SLACK)
            }
            // Something light that comes to its feet, or into them, does not lift it.
            None if self.shape.outweighs(floor.piece.kind)
                && (axis == from.xz() || self.nearby.allowed_depth(floor.piece.owner) > 0.0) =>
            {
                let seam = self.shape.scaled(MIN_STAIR);
                above <= seam && lifts_within(seam) || self.continues_slope(floor, axis)
            }
            None => above <= step && lifts_within(step) && !is_passed() || self.continues_slope(floor, axis),
        }
    }

    /// Whether `floor` is high enough to keep to from `ground`, with no fall.
    #[inline]
    fn can_stick_to_floor(&self, ground: &Ground, floor: &Candidate, axis: DVec2, step: f64) -> bool {
        let point = floor.rest.point;
        let can_drop = |to: f64| ground.height_at(point.xz()).min(ground.point.y) - to <= step + HEIGHT_SLACK;
        // A ledge holds the feet until they are past it, by when a slope below has fallen away further.
        let under_ledge = || {
            let back = gradient(floor.rest.face).dot((ground.point - point).xz());
            if floor.rolls && !floor.rest.on_edge { point.y + back } else { point.y }
        };
        can_drop(point.y) || self.continues_slope(floor, axis) || can_drop(under_ledge())
    }

    /// Whether a walkable slope could lead from the feet to `floor`.
    #[inline]
    fn continues_slope(&self, floor: &Candidate, axis: DVec2) -> bool {
        let from = self.state.feet;
        let most = from.xz().distance(axis) * self.shape.slope_tangent + HEIGHT_SLACK;
        floor.rolls && (floor.touching - from.y).abs() <= most && (!floor.rest.on_edge || self.is_crest(floor, axis))
    }

    /// The edge that the feet were on at `left`, if a stride by `way` would put them down at the height `below` though
    /// it does not lead off it. A floor that moves would bring them back, and they would go up and down.
    pub(super) fn kept_ledge(&mut self, left: &Ground, way: DVec2, axis: DVec2, below: f64) -> Option<Support> {
        let from = self.state.feet;
        if below >= from.y - HEIGHT_SLACK || way.dot((left.point - from).xz()) < way.length() * HEIGHT_SLACK {
            return None;
        }
        let reach = from.xz().distance(axis) + self.shape.scaled(MIN_STAIR);
        let is_same_edge = |it: &Candidate| it.rest.on_edge && it.rest.point.distance(left.point) <= reach;
        self.support(axis, from.y - self.shape.radius, is_same_edge)
            .filter(|ledge| ledge.height > below && self.is_free(at_height(axis, ledge.height)))
    }

    /// What a stair of `rise` would lift its riders into. They would be squeezed out sideways in one step.
    pub(super) fn ceiling_over_riders(&self, rise: f64) -> Option<BodyId> {
        let (crowd, own) = self.obstacles.crowd.filter(|_| rise > 0.0)?;
        let (level, filter, mut ceiling) = (self.obstacles.level, self.obstacles.filter, None);
        crowd.riders(own, level.frame.up(), &mut |rider| {
            let head = level.frame.to_local(rider.ends()[1]);
            let hit = level.cast(head, head + DVec3::Y * rise, rider.radius - TOUCHING, filter, |it| {
                it.one_way.is_none() && is_hard(it)
            });
            ceiling = ceiling.max(hit.filter(|hit| hit.normal.y < OVERHEAD).map(|hit| hit.body));
        });
        ceiling
    }

    /// `support`, stooped if that is the only way to fit on it at `axis`.
    pub(super) fn stooped_to_fit(&mut self, support: Option<Support>, axis: DVec2) -> Option<Support> {
        let (support, height) = support.and_then(|support| Some((support, support.stooped?)))?;
        let edge = support.ground.point;
        let lean = (at_height(axis, height + self.shape.radius) - edge) / self.shape.radius;
        // Stooping round the far edge of a face would put it behind that face, where no surface is met.
        let fits = self.is_free(at_height(axis, height))
            && self.is_open_way(self.state.feet, at_height(axis, height))
            && (self.shape.is_walkable(lean) || self.can_duck_onto(edge.with_y(support.height)));
        fits.then_some(Support { height, ..support })
    }

    /// Whether the foot may climb round a tread's edge to `feet`, as it must under a stairwell's sloping ceiling.
    /// A one-way floor would not stop it from stooping too low.
    fn can_duck_onto(&mut self, feet: DVec3) -> bool {
        self.cover(feet);
        let (segment, within) = (self.shape.segment(feet), self.shape.radius - OVERLAP);
        let is_underfoot =
            |piece: &Piece| piece.primitive.distance_to(&segment, within).is_none_or(|gap| gap.normal.y > MIN_UPWARD);
        self.nearby.iter().all(|piece| piece.one_way.is_none() && is_underfoot(piece))
    }
}
