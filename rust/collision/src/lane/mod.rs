//! Curves that side-scrolling characters keep to.

mod curve;
mod ribbon;

use std::sync::Arc;

use glam::{DAffine3, DVec3};
use serde::{Deserialize, Serialize};

pub use curve::{Curve, CurveError, CurvePoint, MAX_CURVE_POINTS};
pub use ribbon::Ribbon;

use crate::{BodyId, Level, is_usable_pose};

/// Chosen by whoever adds the lane. States hold it, so it must be the same in each run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct LaneId(pub u64);

#[derive(Clone, Debug)]
pub struct Lane {
    pub curve: Arc<Curve>,
    /// It may scale, shear and mirror.
    pub pose: DAffine3,
    /// A body that it rides on, and its pose in that body's space. While the level has the body, this replaces `pose`.
    pub carrier: Option<(BodyId, DAffine3)>,
}

impl Lane {
    pub fn new(curve: impl Into<Arc<Curve>>, pose: DAffine3) -> Self {
        Self { curve: curve.into(), pose, carrier: None }
    }

    /// Its ribbon along `up`, at its own `pose`.
    pub fn ribbon(&self, up: DVec3) -> Ribbon<'_> {
        Ribbon { curve: &self.curve, pose: self.pose, up }
    }
}

impl Level {
    /// The ribbon along `up` through a lane, where it is now. None if there is no such lane, or its pose flattens it.
    pub fn ribbon(&self, id: LaneId, up: DVec3) -> Option<Ribbon<'_>> {
        let lane = self.lanes.get(&id)?;
        let carried = lane.carrier.and_then(|(body, offset)| Some(self.body(body)?.pose * offset));
        Some(Ribbon { pose: carried.unwrap_or(lane.pose), ..lane.ribbon(up) }).filter(|it| is_usable_pose(&it.pose))
    }
}
