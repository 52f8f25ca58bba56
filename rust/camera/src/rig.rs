//! From what a camera follows and what the player does to it, to its view.

use glam::DVec3;

use super::boom::{Arm, Boom, Sweep};
use super::damper::{remainder, trail};
use super::framing::{Framing, within_limits};
use super::group::{GroupEasing, distance_to_show};
use super::horizon::{Horizon, yaw_of};
use super::{FramingSettings, Lens, Look, LookSettings, Orbit, Subjects, Target, View, wrap_angle};

/// How long after the player lets go the swing starts again.
const SWING_HOLD_SECONDS: f64 = 1.0;
/// How fast a lock-on turns and tilts the view, per second.
const LOCK_RATE: f64 = 8.0;
/// What is locked on to gives no heading when it is within this many metres of straight overhead.
const MIN_LOCK_RANGE: f64 = 0.5;
/// The cosine of the lean past which a body is turning to a new up, and its facing means nothing.
const UPRIGHT: f64 = 0.9;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Side,
    Chase,
    FollowOrbit,
    Fly,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigSettings {
    pub framing: FramingSettings,
    pub look: LookSettings,
    /// Whether up is the target's, or always +Y.
    pub follow_up: bool,
    /// Metres kept between each of a group and the edge of the frame.
    pub frame_margin: f64,
    /// How fast the azimuth closes on the target's facing, per second; 0 never does.
    pub turn_rate: f64,
    pub avoid_walls: bool,
    /// The least gap between the eye and a wall.
    pub wall_margin: f64,
    /// Seconds in which the eye eases back out once a wall has passed.
    pub wall_return_seconds: f64,
    pub fly_speed: f64,
}

/// What a cut forgets.
#[derive(Clone, Debug, Default)]
struct Easing {
    /// None until the first frame.
    framing: Option<Framing>,
    group: GroupEasing,
    /// The radians that a lock-on adds to the polar angle.
    tilt: f64,
    /// From the target to the aim, and from there to the eye.
    booms: [Boom; 2],
}

#[derive(Clone, Debug)]
pub struct Rig {
    pub settings: RigSettings,
    pub orbit: Orbit,
    kind: Kind,
    horizon: Horizon,
    easing: Easing,
    azimuth_placed: bool,
    /// The azimuth that it swings toward.
    facing: f64,
    swing_hold: f64,
    zoom: f64,
}

impl Rig {
    pub fn new(kind: Kind) -> Self {
        let mut settings = RigSettings {
            framing: FramingSettings::default(),
            look: LookSettings::default(),
            follow_up: true,
            frame_margin: 1.0,
            turn_rate: if kind == Kind::Chase { 2.0 } else { 0.0 },
            avoid_walls: matches!(kind, Kind::Chase | Kind::FollowOrbit),
            wall_margin: 0.2,
            wall_return_seconds: 0.3,
            fly_speed: 10.0,
        };
        match kind {
            Kind::Fly => (settings.look.min_polar_degrees, settings.look.max_polar_degrees) = (1.0, 179.0),
            Kind::Side => settings.look.max_distance = 30.0,
            Kind::Chase | Kind::FollowOrbit => {}
        }
        let (polar_degrees, distance) = match kind {
            Kind::Side => (80.0, 9.0),
            Kind::Chase | Kind::FollowOrbit => (70.0, 6.0),
            Kind::Fly => (90.0, 6.0),
        };
        Self {
            settings,
            orbit: Orbit { azimuth_degrees: 0.0, polar_degrees, distance },
            kind,
            horizon: Horizon::at(Default::default()),
            easing: Easing::default(),
            azimuth_placed: false,
            facing: 0.0,
            swing_hold: 0.0,
            zoom: 1.0,
        }
    }

    /// Forgets all easing, so that the next frame is at rest on the target.
    pub fn cut(&mut self) {
        self.easing = Easing::default();
    }

    /// Makes a cut on this frame keep the azimuth, which has just been set, instead of jumping behind the target.
    pub fn keep_azimuth(&mut self) {
        self.azimuth_placed = true;
    }

    pub fn turn_to(&mut self, view: &View) {
        self.horizon = Horizon::at(view.horizon);
        (self.orbit.azimuth_degrees, self.orbit.polar_degrees) = (view.azimuth.to_degrees(), view.polar.to_degrees());
    }

    /// The view just after a cut to `subjects`, with no walls.
    pub fn at_rest(&self, subjects: Subjects, lens: &Lens) -> View {
        let mut rig = Self { easing: Easing::default(), ..self.clone() };
        rig.follow(subjects, &Look::default(), lens, 0.0, |_, _, _| 1.0)
    }

    pub fn view_of(&self, aim: DVec3) -> View {
        let Orbit { azimuth_degrees, polar_degrees, distance } = self.orbit;
        let (azimuth, polar) = (azimuth_degrees.to_radians(), polar_degrees.to_radians());
        View { aim, horizon: self.horizon.shown(), azimuth, polar, roll: 0.0, distance }
    }

    /// The view that it is easing toward. A stick that is read in this does not waver while the picture turns.
    pub fn settled_view(&self) -> View {
        View { horizon: self.horizon.goal, ..self.view_of(DVec3::ZERO) }
    }

    /// How many times its own distance it has pulled back to. An orthographic frame must grow by this.
    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    /// The radius that is kept clear of walls round the eye. It fits inside the target, where each sweep starts.
    pub fn clearance(&self, target: &Target, lens: &Lens) -> f64 {
        let near_plane = if lens.orthographic { 0.0 } else { lens.near_reach() };
        self.settings.wall_margin.max(near_plane).min(target.head.1 * 0.9)
    }

    /// The view after a frame of `dt`. `sweep(from, to, radius)` is the share of a sphere's path that is free.
    pub fn follow(
        &mut self,
        subjects: Subjects,
        look: &Look,
        lens: &Lens,
        dt: f64,
        mut sweep: impl FnMut(DVec3, DVec3, f64) -> f64,
    ) -> View {
        let is_cut = self.easing.framing.is_none();
        let subjects = Subjects { regrouped: subjects.regrouped && !is_cut, ..subjects };
        self.turn(&subjects, look, is_cut, dt);
        let mut view = self.view_of(DVec3::ZERO);
        view.polar += self.tilt(&subjects, is_cut, dt);

        let (settings, centre) = (&self.settings.framing, subjects.centre(view.heading()));
        self.easing.framing.take_if(|_| subjects.regrouped);
        let framing = self.easing.framing.get_or_insert_with(|| Framing::cut_to(settings, &centre, &view, lens));
        view.aim = self.easing.group.aim(framing.aim(settings, &centre, &view, lens), subjects.regrouped, centre.dt);

        let radius = self.clearance(subjects.leader, lens);
        if self.settings.avoid_walls {
            view.aim = self.reachable_aim(&view, &subjects, radius, dt, &mut sweep);
        }
        self.pull_back(&mut view, &subjects, lens);
        if self.settings.avoid_walls {
            let arm = Arm { from: view.aim, to: view.eye(), radius, up: view.up() };
            view.distance *= self.easing.booms[1].reach(&arm, self.settings.wall_return_seconds, dt, &mut sweep);
        }
        view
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
        let way = before.slerp(after, 0.5) * travel.with_y(0.0) + self.horizon.goal * DVec3::Y * travel.y;
        self.view_of(eye + way * self.settings.fly_speed * dt - after * DVec3::Z * self.orbit.distance)
    }

    /// Moves the horizon and the orbit.
    fn turn(&mut self, subjects: &Subjects, look: &Look, is_cut: bool, dt: f64) {
        let (leader, azimuth) = (subjects.leader, self.orbit.azimuth_degrees);
        self.orbit.turn(&self.settings.look, look, dt);
        self.orbit.zoom(&self.settings.look, look);
        let step = if is_cut { Horizon::cut_to } else { Horizon::follow };
        step(&mut self.horizon, self.kind, self.settings.follow_up, leader, azimuth.to_radians());
        if subjects.look_at.is_some() {
            self.orbit.azimuth_degrees = azimuth;
        }
        let yaw = if self.kind == Kind::Side { 0.0 } else { self.horizon.take_yaw() };
        if yaw != 0.0 {
            self.facing += yaw;
            self.orbit.azimuth_degrees = wrap_angle(self.orbit.azimuth_degrees.to_radians() + yaw).to_degrees();
        }

        let (toward, least, rate, turning) = match subjects.look_at {
            Some(point) => (point - leader.feet, MIN_LOCK_RANGE, LOCK_RATE, false),
            None if (leader.rotation * DVec3::Y).dot(leader.up) < UPRIGHT => (DVec3::ZERO, 1.0, 0.0, look.is_turning()),
            None => (leader.forward(), 1e-3, self.settings.turn_rate, look.is_turning()),
        };
        let toward = (self.horizon.goal.inverse() * toward).with_y(0.0);
        if subjects.look_at.is_some() {
            self.swing_hold = 0.0;
        }
        self.swing(if toward.length() < least { self.facing } else { yaw_of(toward) }, rate, turning, is_cut, dt);
    }

    fn swing(&mut self, facing: f64, rate: f64, turning: bool, is_cut: bool, dt: f64) {
        let turned = wrap_angle(facing - std::mem::replace(&mut self.facing, facing));
        let placed = std::mem::take(&mut self.azimuth_placed);
        let free = if turning { 0.0 } else { dt - self.swing_hold };
        self.swing_hold = if turning { SWING_HOLD_SECONDS } else { (self.swing_hold - dt).max(0.0) };
        if rate <= 0.0 || turning {
            return;
        }
        if is_cut {
            if !placed {
                self.orbit.azimuth_degrees = facing.to_degrees();
            }
        } else if free > 0.0 {
            let turned = turned * free / dt;
            // Wrapped against the new facing, so that a sudden about-turn is also followed the short way round.
            let gap = wrap_angle(self.orbit.azimuth_degrees.to_radians() - facing) + turned;
            let gap = trail(gap, turned, 1.0 / rate, free);
            self.orbit.azimuth_degrees = wrap_angle(facing + gap).to_degrees();
        }
    }

    /// What a lock-on adds to the polar angle, to look up or down at its target.
    fn tilt(&mut self, subjects: &Subjects, is_cut: bool, dt: f64) -> f64 {
        let (look, polar) = (&self.settings.look, self.orbit.polar_degrees);
        let goal = subjects.look_at.map_or(0.0, |point| {
            let toward = self.horizon.goal.inverse() * (point - subjects.leader.feet);
            let rise = libm::atan2(toward.y, toward.with_y(0.0).length() + self.orbit.distance).to_degrees();
            rise.clamp((look.min_polar_degrees - polar).min(0.0), (look.max_polar_degrees - polar).max(0.0))
                .to_radians()
        });
        self.easing.tilt = goal + (self.easing.tilt - goal) * if is_cut { 0.0 } else { remainder(1.0 / LOCK_RATE, dt) };
        self.easing.tilt
    }

    /// A high, trailing or shared aim can be behind a wall itself, so it is reached from inside the leader.
    fn reachable_aim(&mut self, view: &View, subjects: &Subjects, radius: f64, dt: f64, sweep: Sweep) -> DVec3 {
        let leader = subjects.leader;
        let inside = leader.above(self.settings.framing.aim_height.max(radius * 1.1).min(leader.head.0));
        if inside.distance_squared(view.aim) <= 1e-6 {
            return view.aim;
        }
        // With a little to spare, so that the next sweep does not start in contact.
        let arm = Arm { from: inside, to: view.aim, radius: radius * 1.05, up: view.up() };
        let share = match subjects.others {
            [] => sweep(arm.from, arm.to, arm.radius),
            _ => self.easing.booms[0].reach(&arm, self.settings.wall_return_seconds, dt, sweep),
        };
        inside.lerp(view.aim, share)
    }

    /// Moves the eye back until the whole group shows, and what is locked on to.
    fn pull_back(&mut self, view: &mut View, subjects: &Subjects, lens: &Lens) {
        let (settings, own) = (&self.settings, view.distance);
        let members = subjects.members().filter(|_| !subjects.others.is_empty()).flat_map(Target::ends);
        let points = members.chain(subjects.look_at);
        let needed =
            distance_to_show(view, lens, settings.frame_margin, points).min(settings.look.max_distance.max(own));
        let eases = subjects.regrouped || subjects.look_at.is_some() && subjects.others.is_empty();
        view.distance += self.easing.group.extra_distance(needed - own, eases, subjects.leader.dt).max(0.0);
        self.zoom = if own > 0.0 { view.distance / own } else { 1.0 };
        view.aim = within_limits(&settings.framing, view.aim, view, &lens.zoomed(self.zoom));
    }
}
