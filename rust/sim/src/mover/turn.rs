//! Finds room for a capsule that has been turned.

use glam::DVec3;

use super::Mover;
use super::contact::{Meets, Probe, is_hard};
use super::planes::Planes;
use super::ride::pushed_gain;
use super::tolerances::{HEIGHT_SLACK, MAX_TURN_PUSH};
use crate::level::Primitive;

impl Mover<'_> {
    /// The nearest clear place to the feet after a turn that moved the capsule's ends by `swept` metres. `center` is
    /// where its centre was, which no turn takes through a solid. One that `may_press` leaves rigid bodies to the step.
    pub fn room_after_turn(&mut self, center: DVec3, swept: f64, may_press: bool) -> Option<DVec3> {
        let (feet, from) = (self.state.feet, center - DVec3::Y * (self.shape.height * 0.5));
        let is_clear = self.deepest(feet, Probe::now(Meets::All)).is_none();
        let most = (swept * MAX_TURN_PUSH + HEIGHT_SLACK).min(self.shape.height);
        let probe = Probe::now(if may_press { Meets::Hard } else { Meets::Pushers });
        let place = match is_clear {
            true => feet,
            false => self.push_out(feet, probe, &mut Planes::default(), pushed_gain)?,
        };
        // The capsule that it had held everything within a radius of its centre.
        let is_open = place.distance(from) < self.shape.radius * 0.99 || self.is_open_way(from, place);
        self.nearby.unchecked = !is_clear || self.state.placed;
        self.nearby.at_rest = false;
        (is_open && place.distance(feet) <= most).then_some(place)
    }

    /// Whether it is clear of hard solids, and not behind a one-sided face that `center` is in front of.
    pub fn is_clear_from(&mut self, center: DVec3) -> bool {
        let (feet, from) = (self.state.feet, center - DVec3::Y * (self.shape.height * 0.5));
        self.deepest(feet, Probe::now(Meets::Hard)).is_none_or(|contact| contact.depth < HEIGHT_SLACK)
            && (self.solid_between(from, feet, |it| {
                is_hard(it) && matches!(it.primitive, Primitive::Triangle(face) if !face.two_sided)
            }))
            .is_none()
    }
}
