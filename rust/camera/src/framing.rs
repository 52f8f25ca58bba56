//! Where to aim: from the target's feet to the centre of the frame.

use glam::{DVec2, DVec3};

use super::damper::{Damper, remainder};
use super::{Lens, Rect, Target, View};

/// Seconds in which the view closes on the height of a landing.
const LANDING_SECONDS: f64 = 0.2;
/// Metres that the view may lag on stairs. More than this is no step, but a saved state being loaded.
const MAX_STAIR_LAG: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FramingSettings {
    pub aim_height: f64,
    /// Seconds by which the aim trails the target; 0 aims hard.
    pub damping: f64,
    /// Seconds over which the height of a step is spread; 0 follows each step at once.
    pub stair_smoothing: f64,
    /// The width and height in which the target moves without moving the view.
    pub dead_zone: DVec2,
    /// Metres by which the aim leads in the way the target faces.
    pub look_ahead: f64,
    pub look_ahead_seconds: f64,
    /// Whether the view keeps its height through a jump that rises less than `hold_height_limit`.
    pub hold_height: bool,
    pub hold_height_limit: f64,
    /// Whether the frame stays inside `limits`, which are along the view's right and up.
    pub use_limits: bool,
    pub limits: Rect,
}

impl Default for FramingSettings {
    fn default() -> Self {
        Self {
            aim_height: 1.0,
            damping: 0.0,
            stair_smoothing: 0.08,
            dead_zone: DVec2::ZERO,
            look_ahead: 0.0,
            look_ahead_seconds: 0.4,
            hold_height: false,
            hold_height_limit: 3.0,
            use_limits: false,
            limits: Rect { min: DVec2::new(-50.0, -5.0), max: DVec2::new(50.0, 25.0) },
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Framing {
    stairs: Damper<f64>,
    /// The target's feet and up on the last frame.
    last: (DVec3, DVec3),
    /// How far the height that a jump is framed at is above the feet; never positive.
    held: f64,
    /// What is left of the change of height at the last landing.
    landing_gap: f64,
    airborne: bool,
    zone_centre: DVec3,
    lead: Damper<f64>,
    aim: Damper<DVec3>,
}

impl Framing {
    /// At rest on the target.
    pub fn cut_to(settings: &FramingSettings, target: &Target, view: &View, lens: &Lens) -> Self {
        let lead = lead(settings, target, view);
        let zone_centre = target.above(settings.aim_height);
        Self {
            stairs: Damper::at(target.stair_height),
            last: (target.feet, target.up),
            held: 0.0,
            landing_gap: 0.0,
            airborne: false,
            zone_centre,
            lead: Damper::at(lead),
            aim: Damper::at(within_limits(settings, zone_centre + view.right() * lead, view, lens)),
        }
    }

    pub fn aim(&mut self, settings: &FramingSettings, target: &Target, view: &View, lens: &Lens) -> DVec3 {
        let (dt, right, up) = (target.dt, view.right(), view.up());
        let stair_lag = self.stairs.follow(target.stair_height, settings.stair_smoothing, dt) - target.stair_height;
        let stair_lag = stair_lag.clamp(-MAX_STAIR_LAG, MAX_STAIR_LAG);
        let point = target.above(self.height(settings, target) + stair_lag + settings.aim_height);

        let (stray, half) = (self.zone_centre - point, settings.dead_zone / 2.0);
        self.zone_centre =
            point + right * stray.dot(right).clamp(-half.x, half.x) + up * stray.dot(up).clamp(-half.y, half.y);

        let lead = self.lead.follow(lead(settings, target, view), settings.look_ahead_seconds, dt);
        // Limited before damping to slow into an edge, and after it to hold when the limits or the lens change.
        let goal = within_limits(settings, self.zone_centre + right * lead, view, lens);
        within_limits(settings, self.aim.follow(goal, settings.damping, dt), view, lens)
    }

    /// How far above the feet the view takes them to be.
    fn height(&mut self, settings: &FramingSettings, target: &Target) -> f64 {
        let (feet, up) = std::mem::replace(&mut self.last, (target.feet, target.up));
        // Along the mean of the two ups, a run round a planet is no rise.
        let held = (self.held - (target.feet - feet).dot((up + target.up).normalize_or(target.up))).min(0.0);
        let airborne = settings.hold_height && !target.on_floor;
        self.landing_gap *= remainder(LANDING_SECONDS, target.dt);
        if self.airborne && !airborne {
            self.landing_gap += held;
        }
        self.held = if airborne { held.max(-settings.hold_height_limit) } else { 0.0 };
        self.airborne = airborne;
        self.held + self.landing_gap
    }
}

fn lead(settings: &FramingSettings, target: &Target, view: &View) -> f64 {
    settings.look_ahead * target.forward().dot(view.right())
}

pub(super) fn within_limits(settings: &FramingSettings, aim: DVec3, view: &View, lens: &Lens) -> DVec3 {
    if !settings.use_limits {
        return aim;
    }
    let (frame, right) = (view.frame(lens), view.right());
    let (low, high) = (settings.limits.min - frame.min, settings.limits.max - frame.max);
    // Where the level is smaller than the frame, both bounds become its middle.
    let middle = low.midpoint(high);
    let at = DVec2::new(aim.dot(right), aim.dot(view.up()));
    let shift = at.clamp(low.min(middle), high.max(middle)) - at;
    aim + right * shift.x + view.up() * shift.y
}
