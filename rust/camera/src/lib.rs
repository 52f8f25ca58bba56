//! One camera rig. Side, chase, orbit and fly cameras differ only in their settings and in what drives them.

#![forbid(unsafe_code)]

mod blend;
mod clock;
mod damper;
mod framing;
mod gestures;
mod orbit;
pub mod parallax;
mod shake;
#[cfg(test)]
mod tests;
mod texels;
mod view;

use glam::{DQuat, DVec2, DVec3};

pub use self::blend::Blend;
pub use self::clock::TargetClock;
use self::damper::{remainder, trail};
use self::framing::Framing;
pub use self::framing::FramingSettings;
pub use self::gestures::Gestures;
pub use self::orbit::{Look, LookSettings, Orbit};
pub use self::shake::Shake;
pub use self::texels::TexelGrid;
pub use self::view::{Lens, Rect, View, snap_to_texels, wrap_angle};

/// How long after the player lets go the swing starts again.
const SWING_HOLD_SECONDS: f64 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Side,
    Chase,
    FollowOrbit,
    Fly,
}

/// What a camera follows, as it is drawn on this frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Target {
    pub feet: DVec3,
    /// Yaw in radians; 0 faces -Z.
    pub facing: f64,
    pub on_floor: bool,
    /// The running sum of the heights of the steps that it has taken.
    pub stair_height: f64,
    /// The height of the highest point that the body keeps clear of walls, and the radius kept clear.
    pub head: (f64, f64),
    /// The time that has passed for it: see [`TargetClock`].
    pub dt: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigSettings {
    pub framing: FramingSettings,
    pub look: LookSettings,
    /// How fast the azimuth closes on the target's facing, per second; 0 never does.
    pub turn_rate: f64,
    pub avoid_walls: bool,
    /// The least gap between the eye and a wall.
    pub wall_margin: f64,
    /// Seconds in which the eye eases back out once a wall has passed.
    pub wall_return_seconds: f64,
    pub fly_speed: f64,
}

#[derive(Clone, Debug)]
pub struct Rig {
    pub settings: RigSettings,
    pub orbit: Orbit,
    /// None until the first frame after a cut.
    framing: Option<Framing>,
    azimuth_placed: bool,
    facing: f64,
    swing_hold: f64,
    /// The share of the distance that walls leave.
    boom: f64,
}

impl Rig {
    pub fn new(kind: Kind) -> Self {
        let mut settings = RigSettings {
            framing: FramingSettings::default(),
            look: LookSettings::default(),
            turn_rate: if kind == Kind::Chase { 2.0 } else { 0.0 },
            avoid_walls: matches!(kind, Kind::Chase | Kind::FollowOrbit),
            wall_margin: 0.2,
            wall_return_seconds: 0.3,
            fly_speed: 10.0,
        };
        if kind == Kind::Fly {
            (settings.look.min_polar_degrees, settings.look.max_polar_degrees) = (1.0, 179.0);
        }
        let (polar_degrees, distance) = match kind {
            Kind::Side => (80.0, 9.0),
            Kind::Chase | Kind::FollowOrbit => (70.0, 6.0),
            Kind::Fly => (90.0, 6.0),
        };
        let orbit = Orbit { azimuth_degrees: 0.0, polar_degrees, distance };
        Self { settings, orbit, framing: None, azimuth_placed: false, facing: 0.0, swing_hold: 0.0, boom: 1.0 }
    }

    /// Forgets all easing, so that the next frame is at rest on the target.
    pub fn cut(&mut self) {
        self.framing = None;
    }

    /// Makes a cut on this frame keep the azimuth, which has just been set, instead of jumping behind the target.
    pub fn keep_azimuth(&mut self) {
        self.azimuth_placed = true;
    }

    pub fn turn_to(&mut self, view: &View) {
        (self.orbit.azimuth_degrees, self.orbit.polar_degrees) = (view.azimuth.to_degrees(), view.polar.to_degrees());
    }

    /// The view just after a cut to a target at `feet` that faces away, with no walls.
    pub fn at_rest(&self, feet: DVec3, lens: &Lens) -> View {
        let view = self.view_of(DVec3::ZERO);
        let (settings, target) = (&self.settings.framing, Target { feet, facing: view.azimuth, ..Target::default() });
        self.view_of(Framing::cut_to(settings, &target, &view, lens).aim(settings, &target, &view, lens))
    }

    pub fn view_of(&self, aim: DVec3) -> View {
        let Orbit { azimuth_degrees, polar_degrees, distance } = self.orbit;
        View { aim, azimuth: azimuth_degrees.to_radians(), polar: polar_degrees.to_radians(), roll: 0.0, distance }
    }

    /// The radius that is kept clear of walls round the eye. It fits inside the target, where each sweep starts.
    pub fn clearance(&self, target: &Target, lens: &Lens) -> f64 {
        let near_plane = if lens.orthographic { 0.0 } else { lens.near_reach() };
        self.settings.wall_margin.max(near_plane).min(target.head.1 * 0.9)
    }

    /// The view of `target` after a frame of `dt`. `sweep(from, to, radius)` is the share of a sphere's path that is free.
    pub fn follow(
        &mut self,
        target: &Target,
        look: &Look,
        lens: &Lens,
        dt: f64,
        sweep: impl FnMut(DVec3, DVec3, f64) -> f64,
    ) -> View {
        self.orbit.turn(&self.settings.look, look, dt);
        self.orbit.zoom(&self.settings.look, look);
        self.swing(target.facing, look.is_turning(), dt);
        if self.framing.is_none() {
            self.boom = 1.0;
        }
        let mut view = self.view_of(DVec3::ZERO);
        let settings = &self.settings.framing;
        let framing = self.framing.get_or_insert_with(|| Framing::cut_to(settings, target, &view, lens));
        view.aim = framing.aim(settings, target, &view, lens);
        if self.settings.avoid_walls { self.clear_of_walls(view, target, lens, dt, sweep) } else { view }
    }

    /// The view after flying from `eye` for `dt`. `travel` is right, up and back; the wheel sets the speed.
    pub fn fly(&mut self, eye: DVec3, travel: DVec3, look: &Look, dt: f64) -> View {
        let before = self.view_of(eye).rotation();
        self.orbit.turn(&self.settings.look, look, dt);
        if look.zoom != 0.0 {
            let factor = libm::exp(-look.zoom * self.settings.look.zoom_sensitivity);
            self.settings.fly_speed = (self.settings.fly_speed * factor).clamp(0.1, 1000.0);
        }
        let after = self.view_of(eye).rotation();
        // The heading in mid-frame gives the same curve at any frame rate.
        let way = before.slerp(after, 0.5) * travel.with_y(0.0) + DVec3::Y * travel.y;
        self.view_of(eye + way * self.settings.fly_speed * dt - after * DVec3::Z * self.orbit.distance)
    }

    fn swing(&mut self, facing: f64, turning: bool, dt: f64) {
        let turned = wrap_angle(facing - std::mem::replace(&mut self.facing, facing));
        let placed = std::mem::take(&mut self.azimuth_placed);
        let free = if turning { 0.0 } else { dt - self.swing_hold };
        self.swing_hold = if turning { SWING_HOLD_SECONDS } else { (self.swing_hold - dt).max(0.0) };
        if self.settings.turn_rate <= 0.0 || turning {
            return;
        }
        if self.framing.is_none() {
            if !placed {
                self.orbit.azimuth_degrees = facing.to_degrees();
            }
        } else if free > 0.0 {
            let turned = turned * free / dt;
            // Wrapped against the new facing, so that a sudden about-turn is also followed the short way round.
            let gap = wrap_angle(self.orbit.azimuth_degrees.to_radians() - facing) + turned;
            let gap = trail(gap, turned, 1.0 / self.settings.turn_rate, free);
            self.orbit.azimuth_degrees = wrap_angle(facing + gap).to_degrees();
        }
    }

    fn clear_of_walls(
        &mut self,
        mut view: View,
        target: &Target,
        lens: &Lens,
        dt: f64,
        mut sweep: impl FnMut(DVec3, DVec3, f64) -> f64,
    ) -> View {
        let radius = self.clearance(target, lens);
        // A high or trailing aim can be behind a wall itself, so it is reached from inside the target.
        let inside = target.feet + DVec3::Y * self.settings.framing.aim_height.max(radius * 1.1).min(target.head.0);
        if inside.distance_squared(view.aim) > 1e-6 {
            // With a little to spare, so that the next sweep does not start in contact.
            view.aim = inside.lerp(view.aim, sweep(inside, view.aim, radius * 1.05));
        }
        let free = sweep(view.aim, view.eye(), radius);
        self.boom = free.min(free + (self.boom - free) * remainder(self.settings.wall_return_seconds, dt));
        View { distance: view.distance * self.boom, ..view }
    }
}

/// The eye and rotation of `view` with its picture moved by `offset` metres at the aim.
///
/// A perspective view turns instead of moving, so near and far things shake alike and the eye stays clear of walls.
pub fn shaken(view: &View, lens: &Lens, offset: DVec2) -> (DVec3, DQuat) {
    let (eye, rotation) = (view.eye(), view.rotation());
    if lens.orthographic || offset == DVec2::ZERO {
        return (eye + rotation * offset.extend(0.0), rotation);
    }
    let toward = offset.extend(-view.distance.max(1.0)).normalize();
    (eye, rotation * DQuat::from_rotation_arc(DVec3::NEG_Z, toward))
}
