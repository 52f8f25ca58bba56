//! The bodies that the world itself moves.

use glam::DAffine3;
use serde::{Deserialize, Serialize};

use super::{World, lowest_free};
use crate::level::BodyId;
use crate::path::Path;

/// Names a path platform within its world. Saved states match platforms by it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PlatformId(pub u64);

#[derive(Clone, Debug)]
pub(super) struct Platform {
    pub id: PlatformId,
    /// How long it has travelled.
    pub seconds: f64,
    body: BodyId,
    path: Path,
    pose: DAffine3,
    paused: bool,
}

impl World {
    /// Moves the level's body `body` along `path`, starting now. The body may join the level later.
    pub fn add_platform(&mut self, body: BodyId, path: Path) -> PlatformId {
        let index = lowest_free(self.platforms.len(), |index| self.platforms[index].id.0);
        let (id, pose) = (PlatformId(index), path.pose_at(0.0));
        self.platforms.insert(index as usize, Platform { id, seconds: 0.0, body, path, pose, paused: false });
        self.level.place(body, pose);
        id
    }

    /// Leaves the body where it is.
    pub fn remove_platform(&mut self, id: PlatformId) {
        if let Some(index) = self.platform_index(id) {
            self.level.release(self.platforms.remove(index).body);
        }
    }

    /// Gives a platform another path, which it joins at the time that it has travelled.
    pub fn set_platform_path(&mut self, id: PlatformId, path: Path) {
        if let Some(index) = self.platform_index(id) {
            let platform = &mut self.platforms[index];
            if platform.seconds == 0.0 {
                // It has not set off, so it starts from there and does not rush there.
                platform.pose = path.pose_at(0.0);
            }
            platform.path = path;
        }
    }

    pub fn set_platform_paused(&mut self, id: PlatformId, paused: bool) {
        if let Some(index) = self.platform_index(id) {
            self.platforms[index].paused = paused;
        }
    }

    /// Each platform's body, path and pose, in order of id.
    pub fn platforms(&self) -> impl Iterator<Item = (PlatformId, BodyId, &Path, &DAffine3)> {
        self.platforms.iter().map(|platform| (platform.id, platform.body, &platform.path, &platform.pose))
    }

    pub fn platform_pose(&self, id: PlatformId) -> Option<DAffine3> {
        Some(self.platforms[self.platform_index(id)?].pose)
    }

    /// How long a platform has travelled.
    pub fn platform_seconds(&self, id: PlatformId) -> Option<f64> {
        Some(self.platforms[self.platform_index(id)?].seconds)
    }

    /// Puts a platform where `seconds` of travel take it, carrying and pushing nothing on the way.
    pub fn seek_platform(&mut self, id: PlatformId, seconds: f64) {
        if let Some(index) = self.platform_index(id).filter(|_| seconds.is_finite()) {
            let platform = &mut self.platforms[index];
            (platform.seconds, platform.pose) = (seconds, platform.path.pose_at(seconds));
            self.level.place(platform.body, platform.pose);
        }
    }

    fn platform_index(&self, id: PlatformId) -> Option<usize> {
        self.platforms.binary_search_by_key(&id, |platform| platform.id).ok()
    }

    pub(super) fn advance_platforms(&mut self, seconds: f64) {
        for platform in &mut self.platforms {
            let from = platform.pose;
            if !platform.paused {
                platform.seconds += seconds;
            }
            platform.pose = platform.path.pose_at(platform.seconds);
            self.level.drive(platform.body, from, platform.pose);
        }
    }
}
