//! The bodies that the world itself moves.

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

use super::World;
use crate::IdMap;
use crate::level::BodyId;
use crate::path::{Journey, Path, Phase};

/// Names a path platform within its world. Saved states match platforms by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlatformId(pub u64);

crate::id_map::impl_id!(PlatformId);

/// A platform as a saved state holds it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SavedPlatform {
    pub id: PlatformId,
    /// How long it has travelled.
    pub seconds: f64,
    /// Where that has taken it, if its speed has changed on the way.
    pub phase: Option<Phase>,
}

impl SavedPlatform {
    pub(super) fn is_plausible(&self) -> bool {
        self.seconds.is_finite() && self.phase.is_none_or(|phase| phase.is_plausible())
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Platform {
    journey: Journey,
    pub body: BodyId,
    path: Path,
    pose: DAffine3,
    paused: bool,
}

pub(crate) type Platforms = IdMap<PlatformId, Platform>;

impl Platform {
    /// The velocity over the coming `seconds` of the point of it that is now at `point`.
    pub fn velocity_at(&self, point: DVec3, seconds: f64) -> DVec3 {
        let next = self.journey_after(seconds).pose(&self.path);
        ((next * self.pose.inverse()).transform_point3(point) - point) / seconds
    }

    pub(super) fn save(&self, id: PlatformId) -> SavedPlatform {
        SavedPlatform { id, seconds: self.journey.seconds, phase: self.journey.phase }
    }

    fn journey_after(&self, seconds: f64) -> Journey {
        if self.paused { self.journey } else { self.journey.after(&self.path, seconds) }
    }
}

impl World {
    /// Moves the level's body `body` along `path`, starting now. The body may join the level later.
    pub fn add_platform(&mut self, body: BodyId, path: Path) -> PlatformId {
        self.add_platform_as(None, body, path)
    }

    /// The same, under the id that is `wanted` if that is free.
    pub fn add_platform_as(&mut self, wanted: Option<PlatformId>, body: BodyId, path: Path) -> PlatformId {
        let (id, pose) = (self.platforms.take_id(wanted), path.pose_at(0.0));
        self.numbering.platforms.add(id);
        self.platforms.insert(id, Platform { journey: Journey::along(&path, 0.0), body, path, pose, paused: false });
        self.level.place(body, pose);
        id
    }

    /// Leaves the body where it is.
    pub fn remove_platform(&mut self, id: PlatformId) {
        if let Some(platform) = self.platforms.remove(id) {
            self.numbering.platforms.remove(id);
            self.level.release(platform.body);
        }
    }

    /// Gives a platform another path, which it joins as far along as it has come. A change of speed, pause, bob
    /// period or spin does not move it.
    pub fn set_platform_path(&mut self, id: PlatformId, path: Path) {
        if let Some(platform) = self.platforms.get_mut(id) {
            if platform.journey.seconds == 0.0 {
                // It has not set off, so it starts from there and does not rush there.
                (platform.journey, platform.pose) = (Journey::along(&path, 0.0), path.pose_at(0.0));
            }
            platform.path = path;
        }
    }

    pub fn set_platform_paused(&mut self, id: PlatformId, paused: bool) {
        if let Some(platform) = self.platforms.get_mut(id) {
            platform.paused = paused;
        }
    }

    /// Each platform's body, path and pose, in order of id.
    pub fn platforms(&self) -> impl Iterator<Item = (PlatformId, BodyId, &Path, &DAffine3)> {
        self.platforms.iter().map(|(id, platform)| (id, platform.body, &platform.path, &platform.pose))
    }

    pub fn platform_pose(&self, id: PlatformId) -> Option<DAffine3> {
        Some(self.platforms.get(id)?.pose)
    }

    /// Where a platform is in the state that `saved` is from.
    pub fn saved_platform_pose(&self, saved: &SavedPlatform) -> Option<DAffine3> {
        self.platforms.get(saved.id).map(|it| it.journey.at(saved.seconds, saved.phase).pose(&it.path))
    }

    /// How long a platform has travelled or, if its speed has changed, the time on its path that it is now at.
    pub fn platform_seconds(&self, id: PlatformId) -> Option<f64> {
        self.platforms.get(id).map(|platform| platform.journey.clock(&platform.path))
    }

    /// Puts a platform where `seconds` of travel take it, carrying and pushing nothing on the way.
    pub fn seek_platform(&mut self, id: PlatformId, seconds: f64) {
        if let Some(platform) = self.platforms.get(id).filter(|_| seconds.is_finite()) {
            self.resume_platform(id, Journey::along(&platform.path, seconds));
        }
    }

    /// How far a platform has come, to keep while it is out of the world.
    pub fn platform_journey(&self, id: PlatformId) -> Option<Journey> {
        Some(self.platforms.get(id)?.journey)
    }

    /// Puts a platform where `journey` left it, carrying and pushing nothing on the way.
    pub fn resume_platform(&mut self, id: PlatformId, journey: Journey) {
        if let Some(platform) = self.platforms.get_mut(id) {
            (platform.journey, platform.pose) = (journey, journey.pose(&platform.path));
            self.level.place(platform.body, platform.pose);
        }
    }

    pub(super) fn load_platform(&mut self, saved: &SavedPlatform) {
        if let Some(journey) = self.platform_journey(saved.id) {
            self.resume_platform(saved.id, journey.at(saved.seconds, saved.phase));
        }
    }

    pub(super) fn advance_platforms(&mut self, seconds: f64) {
        for (_, platform) in self.platforms.iter_mut() {
            let from = platform.pose;
            platform.journey = platform.journey_after(seconds);
            platform.pose = platform.journey.pose(&platform.path);
            self.level.drive(platform.body, from, platform.pose);
        }
    }
}
