//! Comparing what we know of a body with what Godot has now.
//!
//! A check is a few cheap calls, made at most once a sync. An audit asks what is dearer and seldom changes: a shape's
//! data, and whether the server has switched it off.

use foothold_sim::Aabb;
use foothold_sim::level::{Level, is_usable_pose};
use godot::prelude::*;

use super::LONGEST_WAIT;
use super::census::{Census, PartKey};
use super::solid::same_transform;
use super::source::{Source, Status};
use super::timing::Timing;
use crate::bindings::convert::ToSim;

/// Ticks without a move after which a solid goes back to being found through the index.
const TICKS_TO_REST: u64 = 30;
/// The most metres that a body moves in a tick without having teleported, at 60 ticks a second.
const LONGEST_MOVE: f64 = 1.7;
/// How many parts of a body are checked when its turn comes.
const PARTS_PER_TURN: usize = 16;

impl Census {
    /// Reads a solid's pose and state. Returns whether its parts may be read too.
    #[inline]
    pub fn follow(&mut self, key: usize, level: &mut Level) -> bool {
        match self.solids.get(key) {
            Some(solid) if solid.followed == self.pass => true,
            Some(solid) if solid.source.is_readable(&self.physics) => self.follow_now(key, level),
            _ => false,
        }
    }

    fn follow_now(&mut self, key: usize, level: &mut Level) -> bool {
        let solid = &self.solids[key];
        let Some(reading) = solid.source.read(&mut self.physics, solid.rid, solid.makeup) else {
            self.forget(key, level);
            return false;
        };
        self.take_transform(key, reading.transform, level);
        let solid = &mut self.solids[key];
        (solid.followed, solid.seen) = (self.pass, self.tick);
        self.take_status(key, reading.status, level);
        let solid = &mut self.solids[key];
        if std::mem::replace(&mut solid.makeup, reading.makeup) != reading.makeup {
            if let (Source::Csg(_), Some(part)) = (&solid.source, solid.parts.first())
                && reading.makeup.shape_count > 0
                && self.physics.get.shape(solid.rid, 0) == part.shape
            {
                self.geometries[part.geometry].reread(&self.physics, self.tick);
            }
            self.reread(key, level);
        }
        true
    }

    fn take_transform(&mut self, key: usize, transform: Transform3D, level: &mut Level) {
        let solid = &mut self.solids[key];
        solid.posed = self.pass;
        if same_transform(&solid.transform, &transform) {
            return;
        }
        let pose = solid.pose_for(transform, &self.physics, &self.geometries);
        // Nothing watches a body with no node, so it may have been on its way for many ticks.
        let lost_track = solid.source.carrier().is_none() && solid.seen + 1 < self.tick;
        if solid.moved != self.tick {
            solid.earlier_pose = if lost_track { pose } else { solid.pose };
        }
        (solid.transform, solid.pose, solid.moved) = (transform, pose, self.tick);
        solid.sweep();
        match (solid.loaded, lost_track) {
            (true, true) => level.place(solid.id(), pose),
            (true, false) => level.move_to(solid.id(), pose),
            (false, _) => {}
        }
        if !solid.awake {
            self.set_awake(key, true);
            self.awake.push(key);
        }
        if !is_usable_pose(&pose) {
            self.report(key);
        }
    }

    fn take_status(&mut self, key: usize, status: Status, level: &mut Level) {
        let solid = &mut self.solids[key];
        let old = std::mem::replace(&mut solid.status, status);
        if old == status || !solid.loaded {
            return;
        }
        if old.kind != status.kind {
            return self.reread(key, level);
        }
        level.set_layers(solid.id(), status.layers);
        level.set_surface_motion(solid.id(), status.surface_velocity, status.surface_spin);
    }

    /// Brings one part up to date, and its solid's pose and state.
    #[inline]
    pub fn check_part(&mut self, at: PartKey, level: &mut Level) {
        if !self.follow(at.solid, level) {
            return;
        }
        let solid = &mut self.solids[at.solid];
        let Some(part) = solid.parts.get_mut(at.part) else { return };
        let spare = &mut self.spare_audits[usize::from(matches!(solid.source, Source::Server(_)))];
        let (audited_tick, audited_pass) = part.audited;
        let audit = audited_tick + LONGEST_WAIT <= self.tick || *spare > 0 && audited_pass != self.pass;
        *spare = spare.saturating_sub(audit.into());
        if std::mem::replace(&mut part.checked, self.pass) != self.pass && solid.part_differs(at.part, &self.physics) {
            self.reread(at.solid, level);
        }
        if audit {
            self.audit(at, level);
        }
    }

    /// Checks a part that the index has in a region, and puts its solid in the level.
    #[inline]
    pub fn touch(&mut self, at: PartKey, level: &mut Level) {
        self.check_part(at, level);
        if self.solids.get(at.solid).is_some_and(|solid| !solid.awake) {
            self.load(at.solid, level);
        }
    }

    pub fn check_whole(&mut self, key: usize, level: &mut Level) {
        if self.follow(key, level) && std::mem::replace(&mut self.solids[key].checked, self.pass) != self.pass {
            for part in 0..self.solids[key].parts.len() {
                self.check_part(PartKey { solid: key, part }, level);
            }
        }
    }

    /// Checks the next few parts of a solid, which for most is all.
    pub fn check_in_turn(&mut self, key: usize, level: &mut Level) {
        if !self.follow(key, level) {
            return;
        }
        let solid = &mut self.solids[key];
        let (first, count) = (solid.cursor, solid.parts.len());
        solid.cursor = (first + PARTS_PER_TURN) % count.max(1);
        for turn in 0..count.min(PARTS_PER_TURN) {
            self.check_part(PartKey { solid: key, part: (first + turn) % count }, level);
        }
    }

    /// Looks at a solid after news of a move, which may be its own or that of one of its shapes.
    pub fn check_moved(&mut self, key: usize, level: &mut Level) {
        let Some(solid) = self.solids.get(key) else { return };
        let Some(transform) = solid.source.drawn_transform(&self.physics) else { return self.follow_pose(key, level) };
        let still = same_transform(&solid.transform, &transform);
        self.take_transform(key, transform, level);
        if still && self.follow(key, level) {
            let solid = &self.solids[key];
            let differs = (0..solid.parts.len()).any(|part| solid.part_differs(part, &self.physics));
            if differs || solid.parts.iter().any(|part| solid.is_flattened(part, &self.physics) != part.flattened) {
                self.reread(key, level);
            }
        }
    }

    fn audit(&mut self, at: PartKey, level: &mut Level) {
        let solid = &mut self.solids[at.solid];
        let Some(part) = solid.parts.get_mut(at.part) else { return };
        part.audited = (self.tick, self.pass);
        let geometry = part.geometry;
        if self.geometries[geometry].audit(&self.physics, self.tick, self.pass) {
            self.reread_users(geometry, level);
        }
        let Some(solid) = self.solids.get_mut(at.solid) else { return };
        let Some(part) = solid.parts.get(at.part) else { return };
        let mut enabled = part.enabled;
        if matches!(solid.source, Source::Server(_))
            && solid.status.layers != 0
            && !part.flattened
            && let Some(sample) = self.geometries[part.geometry].data.sample()
        {
            let pose = solid.pose * part.transform.to_sim();
            let sample = sample.map(|point| pose.transform_point3(point));
            enabled = self.probe.is_enabled(&mut self.physics, solid.rid, at.part, sample);
        }
        if enabled != part.enabled || solid.is_flattened(part, &self.physics) != part.flattened {
            solid.parts[at.part].enabled = enabled;
            self.reread(at.solid, level);
        }
    }

    /// Follows up a resource's word that it has changed.
    pub fn take_edit(&mut self, geometry: usize, level: &mut Level) {
        // The shape may have been freed since, and only a body that still has it proves otherwise.
        let users = self.geometries[geometry].users.clone();
        let holds_it = |key: usize| {
            self.follow(key, level) && {
                let solid = &self.solids[key];
                let mut parts = solid.parts.iter().enumerate();
                parts.any(|(index, part)| part.geometry == geometry && !solid.part_differs(index, &self.physics))
            }
        };
        let alive = users.iter().copied().any(holds_it);
        if !alive {
            users.into_iter().for_each(|key| self.check_whole(key, level));
        }
        if self.geometries.reread_if_kept(geometry, &self.physics, self.tick) {
            self.reread_users(geometry, level);
        }
    }

    fn reread_users(&mut self, geometry: usize, level: &mut Level) {
        for key in self.geometries[geometry].users.clone() {
            if self.follow(key, level) {
                self.reread(key, level);
            }
        }
    }

    /// Keeps the solids that move in the level while they are within `reach`, and out of it while they are not.
    pub fn follow_awake(&mut self, reach: &Aabb, level: &mut Level) {
        for index in (0..self.awake.len()).rev() {
            let Some(&key) = self.awake.get(index) else { continue };
            self.follow_pose(key, level);
            let Some(solid) = self.solids.get(key) else { continue };
            if solid.swept.intersects(reach) {
                self.solids[key].wanted = self.tick;
                self.check_whole(key, level);
                self.load(key, level);
            } else if !solid.pinned {
                self.unload(key, level);
            }
            if self.solids.get(key).is_some_and(|solid| solid.moved + TICKS_TO_REST < self.tick) {
                self.check_whole(key, level);
                self.rest(key, level);
            }
        }
    }

    /// Loads the solids that move and may be in `region` by now.
    pub fn touch_awake(&mut self, region: &Aabb, level: &mut Level) {
        let reach = region.grown(LONGEST_MOVE);
        for index in (0..self.awake.len()).rev() {
            if let Some(&key) = self.awake.get(index).filter(|&&key| self.solids[key].swept.intersects(&reach)) {
                self.check_whole(key, level);
                self.load(key, level);
            }
        }
    }

    fn follow_pose(&mut self, key: usize, level: &mut Level) {
        let solid = &self.solids[key];
        if solid.posed != self.pass {
            match solid.source.drawn_transform(&self.physics) {
                Some(transform) => self.take_transform(key, transform, level),
                None => _ = self.follow(key, level),
            }
        }
    }

    fn rest(&mut self, key: usize, level: &mut Level) {
        if let Some(index) = self.awake.iter().rposition(|&other| other == key) {
            self.awake.swap_remove(index);
            self.set_awake(key, false);
            self.solids[key].moves.timing = Timing::Unknown;
            level.set_move_seconds(self.solids[key].id(), None);
            self.reindex(key);
        }
    }
}
