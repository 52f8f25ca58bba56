//! Moves through the air. Sideways and vertical movement are resolved apart, so that running at a steep face never
//! climbs it and falling on a floor never slides along it.

use glam::{DVec2, DVec3, Vec3Swizzles};

use super::contact::{Contact, Probe};
use super::planes::Planes;
use super::support::{Candidate, Support};
use super::tolerances::{
    HEIGHT_SLACK, MIN_HEADWAY_SHARE, NO_HEADWAY, ON_FACE, OVERHEAD, OVERLAP, PLACED_SLOPE_GAP, STRIDE_SLACK,
};
use super::{CapsuleShape, Ground, GroundKind, Mover, at_height};

/// Floors lift, ceilings deflect, and every other face is an upright wall.
pub(super) fn sideways_gain(shape: &CapsuleShape, normal: DVec3) -> DVec3 {
    if shape.is_walkable(normal) {
        DVec3::Y * normal.y
    } else if shape.is_walkable(-normal) {
        normal
    } else {
        normal.with_y(0.0)
    }
}

/// Floors and ceilings stop, and every other face deflects.
fn vertical_gain(shape: &CapsuleShape, normal: DVec3) -> DVec3 {
    if shape.is_walkable(normal.with_y(normal.y.abs())) { DVec3::Y * normal.y } else { normal }
}

impl Mover<'_> {
    /// Flies by `way`. What is left after a landing is walked, and nothing rises after a ceiling.
    #[inline]
    pub fn fly(&mut self, way: DVec3) {
        let (count, share) = self.shape.strides(way.length());
        let stride = way * share;
        self.nearby.at_rest = false;
        for _ in 0..count {
            match self.state.ground {
                Some(ground) => self.walk_stride(&ground, stride.xz()),
                None if self.contacts.ceiling.is_some() => self.fly_stride(stride.with_y(0.0)),
                None => {
                    self.fly_stride(stride);
                    // A wedge is not walked along until the fall has ended in it.
                    if self.state.ground.is_some_and(|ground| ground.kind == GroundKind::Wedge) {
                        return;
                    }
                }
            }
        }
    }

    /// Stands on a floor that the feet have been put on.
    pub fn find_floor(&mut self) {
        let feet = self.state.feet;
        self.cover(feet);
        self.try_landing(feet, feet, feet.y - HEIGHT_SLACK * 2.0);
    }

    /// The same after a placing, which may have left them just over a slope. A run down that would skim it for long.
    pub fn find_floor_or_slope(&mut self) {
        self.find_floor();
        let (feet, radius) = (self.state.feet, self.shape.radius);
        let lowest = feet.y - PLACED_SLOPE_GAP.at(radius);
        if self.state.ground.is_none()
            && self.support(feet.xz(), lowest - radius, |it| it.rolls).is_some_and(|it| it.ground.normal.y < ON_FACE)
        {
            self.try_landing(feet, feet, lowest);
        }
    }

    /// Whether the capsule would be clear of everything with its feet moved by `offset`.
    pub fn has_room(&mut self, offset: DVec3) -> bool {
        self.is_free(self.state.feet + offset)
    }

    #[inline]
    pub(super) fn fly_stride(&mut self, way: DVec3) {
        let from = self.state.feet;
        let goal = from + way;
        self.cover(goal);
        if self.nearby.is_empty() {
            self.put(goal);
            return;
        }
        let rising = way.y > 0.0;
        let clear = self.deepest(goal, if rising { Probe::Surfaces } else { Probe::Sinking { from } }).is_none();
        if rising {
            if clear {
                self.put(goal);
            } else {
                self.rise(way.y);
                self.sideways(way.xz());
            }
            return self.ride_up_one_way(from);
        }
        if clear {
            if !self.try_landing(from, goal.with_y(from.y), goal.y) {
                self.put(goal);
            }
            return;
        }
        self.sideways(way.xz());
        let beside = self.state.feet;
        if !self.try_landing(from, beside, beside.y.min(from.y) + way.y) && way.y < 0.0 {
            self.sink(-way.y, from.y);
            self.contacts.held_back += self.state.feet.y - goal.y;
        }
    }

    fn sideways(&mut self, way: DVec2) {
        if way == DVec2::ZERO {
            return;
        }
        let (from, mut planes) = (self.state.feet, Planes::default());
        let goal = from + at_height(way, 0.0);
        let mut feet = self.push_out_near(goal, Probe::Surfaces, &mut planes, sideways_gain);
        let meets = |test: &dyn Fn(&Contact) -> bool| planes.contacts.iter().any(test);
        let is_near = |feet: &DVec3| feet.xz().distance(from.xz()) <= way.length() * STRIDE_SLACK + OVERLAP;
        // Where a floor and a ceiling close on each other, neither can turn it aside, so together they are a wall.
        let is_pinched = meets(&|it| self.shape.is_walkable(it.normal)) && meets(&|it| it.normal.y < OVERHEAD);
        if is_pinched || feet.is_none_or(|feet| !is_near(&feet) && !meets(&|it| it.from_behind)) {
            planes = Planes::default();
            feet = self.push_out_near(goal, Probe::Surfaces, &mut planes, |_, normal| normal.with_y(0.0));
            feet = feet.filter(is_near);
        }
        let has_moved = feet.is_some_and(|feet| self.put(feet));
        self.note_walls(&planes, if has_moved { self.state.feet } else { goal });
    }

    /// As [`push_out`](Self::push_out), but a far answer is a failure: two faces that nearly oppose can give one.
    pub(super) fn push_out_near(
        &mut self,
        goal: DVec3,
        probe: Probe,
        planes: &mut Planes,
        gain: fn(&CapsuleShape, DVec3) -> DVec3,
    ) -> Option<DVec3> {
        let allowed = goal.distance(self.state.feet) * 2.0 + OVERLAP;
        let feet = self.push_out(goal, probe, planes, gain)?;
        let through: f64 = planes.contacts.iter().filter(|it| it.from_behind).map(|it| it.depth).sum();
        (feet.distance(goal) <= allowed + through * 2.0).then_some(feet)
    }

    /// Moves up or down by `height`. Returns whether what it met stopped it.
    fn vertically(&mut self, height: f64, probe: Probe, planes: &mut Planes) -> bool {
        let from = self.state.feet;
        let feet = self.push_out_near(from + DVec3::Y * height, probe, planes, vertical_gain);
        // A crease that is flat enough to walk along holds, as a floor would.
        let feet = feet.filter(|feet| {
            let headway = (feet.y - from.y) * height.signum();
            let passed_through = headway > height.abs();
            let steep = headway > (feet - from).xz().length() * self.shape.slope_tangent + NO_HEADWAY;
            planes.contacts.is_empty() || passed_through || steep
        });
        let has_moved = feet.is_some_and(|feet| self.put(feet));
        self.note_walls(planes, self.state.feet);
        !has_moved
            || !planes.contacts.is_empty() && (self.state.feet.y - from.y).abs() < self.least_headway(height.abs())
    }

    /// A vertical move of `height` that gets less far than this is stopped.
    fn least_headway(&self, height: f64) -> f64 {
        height * MIN_HEADWAY_SHARE * (1.0 - self.shape.slope_cosine * self.shape.slope_cosine)
    }

    fn rise(&mut self, height: f64) {
        let mut planes = Planes::default();
        let stopped = self.vertically(height, Probe::Surfaces, &mut planes);
        let ceiling = (planes.contacts.iter())
            .find(|contact| self.shape.is_walkable(-contact.normal) || stopped && contact.normal.y < 0.0)
            .or(planes.contacts.first().filter(|_| stopped));
        self.contacts.ceiling = ceiling.map(|contact| contact.body).or(self.contacts.ceiling);
        self.contacts.ceiling_rise = ceiling.filter(|contact| contact.kind.is_rigid()).map(|contact| contact.shift.y);
    }

    /// Goes down by `depth`, in a stride that began at the height `start`.
    fn sink(&mut self, depth: f64, start: f64) {
        let from = self.state.feet;
        let mut planes = Planes::default();
        let stopped = self.vertically(-depth, Probe::Sinking { from }, &mut planes);
        let feet = self.state.feet;

        if planes.contacts.is_empty() || self.try_landing(from, feet, feet.y - HEIGHT_SLACK) {
            return;
        }
        // Pressing on between a floor and a ceiling can lift it by as much as it sinks, and so can easing it out.
        let start = if self.nearby.has_overlaps() { start.min(self.origin.y) } else { start };
        if !stopped && start - feet.y >= self.least_headway(depth) {
            self.contacts.slide = self.slide_on(&planes);
        } else if let Some(contact) = planes.contacts.iter().find(|it| it.normal.y > 0.0).or(planes.contacts.first()) {
            // Whatever stops a fall bears it, or it would hang there unable to jump.
            let ground = Ground::wedge(contact.point);
            self.stand(feet, Support { height: feet.y, stooped: None, ground, body: contact.body });
        }
    }

    /// After going by `way` along a crease, keeps to it if it falls no more steeply than a floor.
    pub(super) fn follow_wedge(&mut self, way: DVec2) {
        let (from, distance) = (self.state.feet, way.length());
        let depth = (distance * self.shape.slope_tangent).min(self.shape.stride()) + HEIGHT_SLACK;
        // The first try reaches the crease, and the second is stopped by it.
        for _ in 0..2 {
            if self.state.ground.is_none() {
                self.sink(depth, self.state.feet.y);
            }
        }
        // Sliding on down a face ahead is a fall, which takes time.
        let gain = (self.state.feet - from).xz().dot(way.normalize_or_zero());
        if self.state.ground.is_none() || gain > distance * (STRIDE_SLACK - 1.0) + HEIGHT_SLACK {
            self.state.ground = None;
            self.set_feet(from);
        }
    }

    /// Lands on a floor under `beside` that is no lower than `lowest`, for feet that came from `from`.
    #[inline]
    fn try_landing(&mut self, from: DVec3, beside: DVec3, lowest: f64) -> bool {
        let axis = beside.xz();
        let came_down_on = |it: &Candidate| match it.piece.one_way {
            Some(_) => it.was_under(from, axis, 0.0),
            None => it.touching <= beside.y + HEIGHT_SLACK && (it.rolls || it.flush <= from.y + HEIGHT_SLACK),
        };
        let support = self.support(axis, lowest - self.shape.radius, came_down_on);
        let Some(support) = support.filter(|support| support.height >= lowest - OVERLAP) else { return false };
        let fits = self.is_free(beside.with_y(support.height));
        let support = if fits { Some(support) } else { self.stooped_to_fit(Some(support), axis) };
        support.is_some_and(|support| self.stand(beside.with_y(support.height), support))
    }

    /// A one-way slope that rises faster than the feet lifts them, as a solid one does.
    fn ride_up_one_way(&mut self, from: DVec3) {
        let feet = self.state.feet;
        let overtook = |it: &Candidate| it.flush > feet.y && it.rolls && it.was_under(from, feet.xz(), 0.0);
        if self.nearby.iter().any(|piece| piece.one_way.is_some()) {
            self.lift_onto_one_way(overtook);
        }
    }

    /// Lifts the feet onto the highest one-way surface above them that `caught` accepts, if there is room.
    pub(super) fn lift_onto_one_way(&mut self, caught: impl Fn(&Candidate) -> bool) {
        let feet = self.state.feet;
        self.cover(feet);
        let support =
            self.support(feet.xz(), feet.y - self.shape.radius, |it| it.piece.one_way.is_some() && caught(it));
        if let Some(support) = support.filter(|support| support.height > feet.y)
            && self.is_free(feet.with_y(support.height))
        {
            match self.state.ground {
                Some(_) => self.stand(feet.with_y(support.height), support),
                None => self.put(feet.with_y(support.height)),
            };
        }
    }
}
