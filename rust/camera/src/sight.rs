//! Whether a body or its shadow can be in a picture. Every doubt is settled as "it can".

use glam::{DVec3, DVec4};

/// Metres that a sun's shadow is taken to reach. A floor may have a hole in it, or cast no shadow itself.
const LONGEST_SHADOW: f64 = 1e4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    pub centre: DVec3,
    pub radius: f64,
}

/// A camera's planes, each as its outward normal and its distance from the origin. With none, it sees everything.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Frustum(pub Vec<DVec4>);

impl Frustum {
    /// Whether `sphere` may be inside anywhere on a move by `sweep`.
    pub fn meets(&self, sphere: Sphere, sweep: DVec3) -> bool {
        let (mut first, mut last) = (0.0_f64, 1.0_f64);
        for plane in &self.0 {
            let (outside, rate) =
                (plane.truncate().dot(sphere.centre) - plane.w - sphere.radius, plane.truncate().dot(sweep));
            if rate < 0.0 {
                first = first.max(-outside / rate);
            } else if outside > 0.0 {
                return false;
            } else if rate > 0.0 {
                last = last.min(-outside / rate);
            }
        }
        first <= last
    }
}

/// A light that casts shadows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Light {
    /// It shines in this direction.
    Sun(DVec3),
    /// It lights no more than this sphere.
    Lamp(Sphere),
}

/// What looks at one world.
#[derive(Clone, Debug, Default)]
pub struct Onlookers {
    pub views: Vec<Frustum>,
    pub lights: Vec<Light>,
}

impl Onlookers {
    /// Whether `body` or a shadow of it may be in a picture.
    pub fn may_see(&self, body: Sphere) -> bool {
        let is_seen = |sphere, sweep| self.views.iter().any(|view| view.meets(sphere, sweep));
        is_seen(body, DVec3::ZERO)
            || self.lights.iter().any(|light| match *light {
                Light::Sun(way) => is_seen(body, way * LONGEST_SHADOW),
                Light::Lamp(lit) => {
                    lit.centre.distance(body.centre) < lit.radius + body.radius && is_seen(lit, DVec3::ZERO)
                }
            })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cube() -> Frustum {
        Frustum(DVec3::AXES.into_iter().flat_map(|axis| [axis.extend(1.0), (-axis).extend(1.0)]).collect())
    }

    #[test]
    fn a_sweep_meets_a_frustum_just_when_some_place_on_it_does() {
        let mut rng = fastrand::Rng::with_seed(1);
        let mut point = || DVec3::new(rng.f64(), rng.f64(), rng.f64()) * 8.0 - 4.0;
        let mut met = 0;
        for _ in 0..2000 {
            let (sphere, sweep) = (Sphere { centre: point(), radius: point().x.abs() / 4.0 }, point() * 2.0);
            let gaps = (0..=500).map(|step| (sphere.centre + sweep * f64::from(step) / 500.0).abs().max_element());
            let gap = gaps.fold(f64::INFINITY, f64::min) - 1.0 - sphere.radius;
            assert!(gap.abs() < 0.02 || cube().meets(sphere, sweep) == (gap < 0.0));
            met += u32::from(gap < 0.0);
        }
        assert!(met > 100);
    }

    #[test]
    fn a_shadow_shows_only_if_it_reaches_the_view() {
        let body = Sphere { centre: DVec3::X * 10.0, radius: 1.0 };
        let shows = |light| Onlookers { views: vec![cube()], lights: vec![light] }.may_see(body);
        assert_eq!([DVec3::NEG_X, DVec3::X, DVec3::NEG_Y].map(Light::Sun).map(shows), [true, false, false]);
        let lamp = |x, radius| Light::Lamp(Sphere { centre: DVec3::X * x, radius });
        assert_eq!([lamp(12.0, 12.0), lamp(12.0, 5.0), lamp(0.0, 5.0)].map(shows), [true, false, false]);
    }
}
