//! What gravity and zones do to a prop.

use glam::{DVec3, Vec3};

use super::Prop;
use super::prop::Form;
use crate::Frame;
use crate::level::order::sort_by_key;
use crate::level::{Level, Segment, Zone, ZoneKind};

/// In kg/m³.
const WATER_DENSITY: f64 = 1000.0;
/// The least share of a floating prop that is under water. At its true draught a light crate would stand on the surface.
const MIN_DRAUGHT: f64 = 0.35;
/// The share of the water that it displaces which moves with it. That also keeps a light prop from shooting out.
const ADDED_MASS: f64 = 0.5;
/// The share of its difference from the flow that the displaced water loses in a second, and that a prop in wind does.
const WATER_DRAG: f64 = 4.0;
const WIND_DRAG: f64 = 2.0;
/// The same for the waves that it makes as it bobs, for each radian of that.
const WAVE_DRAG: f64 = 0.4;
/// A spring launches a prop that is going its way at less than this share of its speed.
const SPRUNG: f64 = 0.1;

#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Forces {
    /// The unit vector against gravity.
    pub up: DVec3,
    /// In kg, with the water that it drags along.
    pub mass: f64,
    pub force: DVec3,
    /// About its centre of mass.
    pub torque: DVec3,
    /// The share of its spin that it loses in a second.
    pub spin_drag: f64,
    /// Multiplies its friction.
    pub traction: f64,
    /// The velocity that a spring gives it.
    pub launch: Option<DVec3>,
}

impl Forces {
    pub fn on(prop: &Prop, form: &Form, level: &Level, gravity: f64, seconds: f64) -> Self {
        let (settings, center, plain) = (&prop.settings, prop.center(), DVec3::NEG_Y * gravity);
        let pull = if settings.use_gravity_areas { level.gravity.at(center, form.layers, plain) } else { plain };
        let (up, mass) = (-pull.normalize_or(DVec3::NEG_Y), settings.mass);
        let mut forces = Self { up, mass, spin_drag: settings.angular_damp, traction: 1.0, ..Self::default() };
        if prop.state.hold.is_some() {
            return forces;
        }
        let mut zones = Vec::new();
        level.zones.near(&prop.region, |id, zone| zones.extend((zone.mask & form.layers != 0).then_some((id, zone))));
        sort_by_key(&mut zones, |zone| zone.0);
        let (offset, radius) = form.solid.core;
        let core = Segment::point(center + (prop.state.rotation * offset).as_dvec3());
        let (mut scale, mut water) = (settings.gravity_scale, None);
        for (_, zone) in zones {
            let flow = zone.frame().transform_vector3(zone.flow);
            if zone.kind == ZoneKind::Water {
                let found = Immersion::of(prop, form, zone, up).map(|immersion| (immersion, flow));
                water = water.into_iter().chain(found).max_by(|a, b| a.0.mass.total_cmp(&b.0.mass));
            }
            if zone.overlaps(&core, f64::from(radius).max(1e-3)) {
                (scale, forces.traction) = (scale * zone.gravity_scale, forces.traction * zone.traction);
                let (way, speed) = flow.normalize_and_length();
                if zone.kind != ZoneKind::Water && speed > 0.0 {
                    forces.force +=
                        way * ((speed - prop.velocity().dot(way)).max(0.0) * settled(WIND_DRAG, seconds) * mass);
                }
                let launch = zone.launch_velocity(pull.length() * settings.gravity_scale.abs());
                let is_due = |it: &DVec3| prop.velocity().dot(*it) < it.length_squared() * SPRUNG;
                forces.launch = forces.launch.or(launch.filter(is_due));
            }
        }
        forces.force += pull * (scale * mass);
        if let Some((Immersion { mass: displaced, moment, gradient }, flow)) = water {
            // The second part makes the step implicit, and so steady at any stiffness.
            let stiffness = gradient * pull.length() * scale.abs();
            forces.mass += displaced * ADDED_MASS + stiffness * seconds * seconds;
            let waves = (stiffness / forces.mass).sqrt() * WAVE_DRAG;
            forces.force -= up * (prop.velocity().dot(up) * settled(waves, seconds) * forces.mass);
            let drag = WATER_DRAG * displaced / forces.mass;
            forces.force +=
                (flow - prop.velocity()) * (settled(drag, seconds) * forces.mass) - pull * (scale * displaced);
            (forces.torque, forces.spin_drag) = (moment.cross(pull * -scale), forces.spin_drag + drag + waves);
        }
        forces
    }

    /// All that tells it from other forces on a prop at rest.
    pub fn numbers(&self) -> [Vec3; 4] {
        [self.force, self.torque, self.launch.unwrap_or_default(), DVec3::splat(self.traction)].map(|it| it.as_vec3())
    }
}

/// A rate of drag that cannot overshoot in a step of `seconds`.
fn settled(rate: f64, seconds: f64) -> f64 {
    rate / (1.0 + rate * seconds)
}

/// The water that a prop displaces.
#[derive(Clone, Copy)]
struct Immersion {
    mass: f64,
    /// The sum of its parts' masses times their offsets from the prop's centre.
    moment: DVec3,
    /// How many more kg it would displace for each metre that it sank.
    gradient: f64,
}

impl Immersion {
    /// The prop counts as four upright columns, so it rights itself onto its nearest face.
    fn of(prop: &Prop, Form { solid, .. }: &Form, water: &Zone, up: DVec3) -> Option<Self> {
        let frame = Frame::with_up(up);
        let center = frame.to_local(prop.center());
        let span = water.in_frame(&frame).span(center)?;
        let (half, rotation) = ((solid.bounds[1] - solid.bounds[0]).as_dvec3() * 0.5, prop.state.rotation.as_dquat());
        let rise = (rotation.inverse() * up).abs();
        let (vertical, height) = (rise.max_position(), (half * rise).length() * 2.0);
        // A ball has no face to turn up.
        let spread = 0.5 * f64::from(solid.turn_reach / solid.radius.max(1e-6)).min(1.0);
        let [along, across] = [1, 2].map(|next| rotation * (DVec3::AXES[(vertical + next) % 3] * half * spread));
        let most = WATER_DENSITY * f64::from(solid.volume);
        let power = (libm::log(prop.settings.mass / most) / libm::log(MIN_DRAUGHT)).max(1.0);
        let mut sum = Self { mass: 0.0, moment: DVec3::ZERO, gradient: 0.0 };
        for arm in [along + across, along - across, across - along, -along - across] {
            let middle = center.y + arm.dot(up);
            let depth = span.y.min(middle + height * 0.5) - span.x.max(middle - height * 0.5);
            let mass = most * 0.25 * libm::pow((depth / height.max(1e-6)).clamp(0.0, 1.0), power);
            let gradient = if depth > 0.0 && span.y < middle + height * 0.5 { power * mass / depth } else { 0.0 };
            sum = Self { mass: sum.mass + mass, moment: sum.moment + arm * mass, gradient: sum.gradient + gradient };
        }
        Some(sum).filter(|sum| sum.mass > 0.0)
    }
}
