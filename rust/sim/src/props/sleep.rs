//! When props sleep and wake.
//!
//! A sleeping prop saves a digest of all that is round it, and wakes in the first step in which that differs. So waking
//! depends on the state and the level alone. Only the *suspects*, near which something has changed, are looked at.

use foothold_dynamics::Sweep;
use glam::Vec3;

use super::forces::Forces;
use super::obstacles::{Obstacles, mix, scramble};
use super::proxies::Visitor;
use super::{Prop, PropId, Props};
use crate::Surroundings;

/// A prop whose every point is slower than this, in m/s, is at rest.
const REST_SPEED: f32 = 0.04;
/// Props that touch each other sleep once they have all been at rest for this many seconds.
const REST_SECONDS: f32 = 0.5;

impl Prop {
    /// Counts a step of `seconds` toward its sleep. Returns whether it is ready for that.
    pub(super) fn rest(&mut self, radius: f32, seconds: f64) -> bool {
        let state = &mut self.state;
        let is_still = state.velocity.length() + state.spin.length() * radius < REST_SPEED;
        state.rested = if is_still { (state.rested + seconds as f32).min(REST_SECONDS) } else { 0.0 };
        state.rested >= REST_SECONDS
    }
}

impl Props {
    /// Wakes the suspects whose surroundings have changed.
    pub(super) fn check_sleepers(&mut self, visitors: &[Visitor], surroundings: Surroundings) {
        // Nothing tells of a character that leaves, so those that had one are looked at once more.
        let visited = visitors.iter().flat_map(|visitor| &visitor.props).copied().collect();
        let mut suspects = std::mem::take(&mut self.suspects);
        suspects.extend(std::mem::replace(&mut self.visited, visited).into_iter().chain(self.visited.clone()));
        self.unasked.clear();
        let mut obstacles = Obstacles::default();
        suspects.retain(|&id| {
            let saved =
                self.get(id).filter(|prop| prop.is_asleep() && !self.is_by_mover(prop)).and_then(|it| it.state.sleep);
            saved.is_some()
                && self.digest(id, visitors, surroundings, &mut obstacles).is_some_and(|it| Some(it) != saved)
        });
        suspects.into_iter().for_each(|id| self.rouse(id).into_iter().for_each(Prop::wake));
    }

    /// Such a prop joins the mover's island. Nothing makes it a suspect, so it must fare the same if it is one.
    fn is_by_mover(&self, prop: &Prop) -> bool {
        let mut found = false;
        self.near(&prop.region, |_, other| found |= !other.is_asleep() && !other.is_paused && self.meet(prop, other));
        found
    }

    pub(super) fn put_to_sleep(&mut self, ids: &[PropId], visitors: &[Visitor], surroundings: Surroundings) {
        for &id in ids {
            let Some(state) = self.all.get_mut(id).map(|prop| &mut prop.state) else { continue };
            (state.velocity, state.spin, state.warm_starts) = Default::default();
            self.awake.remove(&id);
            self.set_region(id, 0.0);
        }
        let mut obstacles = Obstacles::default();
        for &id in ids {
            let digest = self.digest(id, visitors, surroundings, &mut obstacles);
            self.all.get_mut(id).into_iter().for_each(|prop| prop.state.sleep = digest);
            // What moves beside it now may have stopped by the next step, which is a change that nothing tells of.
            self.suspects.insert(id);
        }
    }

    /// Wakes a prop, which sleeps again at once unless something moves it.
    pub(super) fn rouse(&mut self, id: PropId) -> Option<&mut Prop> {
        let prop = self.all.get_mut(id)?;
        if prop.state.sleep.take().is_some() {
            self.awake.insert(id);
            self.supports = None;
        }
        Some(prop)
    }

    /// Other props and characters count by their ids alone, since one that moves wakes it anyway.
    fn digest(
        &mut self,
        id: PropId,
        visitors: &[Visitor],
        Surroundings { level, gravity, seconds }: Surroundings,
        obstacles: &mut Obstacles,
    ) -> Option<u32> {
        let prop = self.get(id)?;
        let (form, settings) = (prop.form.as_ref()?, &prop.settings);
        let still = Sweep { shift: Vec3::ZERO, turn: 0.0 };
        obstacles.gather(level, self.filter(prop), &prop.region, prop.center(), still, seconds);
        let mut sum = obstacles.surfaces.iter().fold(0_u64, |sum, surface| sum.wrapping_add(surface.key));
        self.near(&prop.region, |other_id, other| {
            if self.feels(prop, other) && other.reach(0.0).intersects(&prop.region) {
                sum = sum.wrapping_add(scramble(other_id.0));
            }
        });
        let is_near =
            |it: &&Visitor| (it.under.is_some() || it.region.intersects(&prop.region)) && it.props.contains(&id);
        for visitor in visitors.iter().filter(is_near) {
            sum = sum.wrapping_add(scramble(!visitor.id.0));
        }
        let modes = f32::from(u8::from(settings.lock_rotation) + 2 * settings.plane as u8);
        let traits = Vec3::new(form.material.friction, form.solid.volume, modes);
        let own = mix(sum, &[traits, settings.hinge_axis.as_vec3(), form.solid.center]);
        let digest = mix(own, &Forces::on(prop, form, level, gravity, seconds).numbers());

        let mut supports: Vec<_> = obstacles.surfaces.iter().map(|surface| surface.body).collect();
        supports.sort_unstable();
        supports.dedup();
        let prop = self.all.get_mut(id)?;
        if !prop.is_asleep() || prop.supports != supports {
            (prop.supports, self.supports) = (supports, None);
        }
        Some(digest as u32)
    }
}
