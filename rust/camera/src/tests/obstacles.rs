use foothold_sim::level::{Body, BodyId, Level, Shape};
use glam::DAffine3;

use super::*;

/// Boxes on a floor, each as its centre and size.
struct Yard(Level, Vec<(DVec3, DVec3)>);

impl Yard {
    fn new(boxes: impl IntoIterator<Item = (DVec3, DVec3)>) -> Self {
        let mut yard = Self(Level::default(), boxes.into_iter().collect());
        yard.1.push((DVec3::NEG_Y, dvec3(200.0, 2.0, 200.0)));
        for (id, (centre, size)) in (1..).zip(&yard.1) {
            let shape = Shape::cuboid(*size / 2.0).unwrap();
            yard.0.insert(BodyId(id), Body::new(shape, DAffine3::from_translation(*centre)));
        }
        yard
    }

    fn view(&self, rig: &mut Rig, x: f64) -> View {
        let sweep = |from, to, radius| self.0.sweep_sphere(from, to, radius, 1).map_or(1.0, |hit| hit.fraction);
        let view = rig.follow((&standing(DVec3::X * x)).into(), &Look::default(), &WIDE, 1.0 / 60.0, sweep);
        let gaps = self.1.iter().map(|(centre, size)| ((view.eye() - *centre).abs() - *size / 2.0).max(DVec3::ZERO));
        assert!(gaps.map(DVec3::length).all(|gap| gap > 0.199), "the eye is in a box at {}", view.eye());
        view
    }

    fn shortest_arm_of_a_run(&self) -> f64 {
        let mut rig = Rig::new(Kind::FollowOrbit);
        (0..400).map(|tick| self.view(&mut rig, f64::from(tick) / 12.0).distance).fold(6.0, f64::min)
    }
}

fn posts(width: f64, z: f64) -> impl Iterator<Item = (DVec3, DVec3)> {
    (1..8).map(move |index| (dvec3(f64::from(index) * 4.0, 0.0, z), dvec3(width, 20.0, width)))
}

#[test]
fn poles_and_pillars_that_go_by_do_not_pull_it_in() {
    for (width, z) in [(0.08, 0.6), (0.08, 1.5), (0.3, 3.0), (1.0, 1.5), (1.4, 3.0)] {
        assert_eq!(Yard::new(posts(width, z)).shortest_arm_of_a_run(), 6.0, "{width} m wide at {z}");
    }
    assert!((5.3..6.0).contains(&Yard::new(posts(0.1, 5.6)).shortest_arm_of_a_run()), "it steps round one at the eye");
    assert_eq!(Yard::new([(dvec3(0.0, 2.0, 2.8), dvec3(100.0, 0.2, 0.2))]).shortest_arm_of_a_run(), 6.0, "a rail");
}

#[test]
fn standing_behind_a_pillar_pulls_it_in_after_all_but_behind_a_pole_never() {
    for (width, arm) in [(0.2, 6.0), (1.0, 1.3 / libm::sin(70f64.to_radians()))] {
        let (yard, mut rig) = (Yard::new(posts(width, 2.0)), Rig::new(Kind::FollowOrbit));
        yard.view(&mut rig, 2.0);
        let arms: Vec<_> = (0..120).map(|_| yard.view(&mut rig, 4.0).distance).collect();
        assert!(arms[20] == 6.0 && arms[40..].iter().all(|it| (it - arm).abs() < 1e-3), "{arms:?}");
    }
}

#[test]
fn among_random_poles_it_is_never_inside_anything_or_behind_a_wall() {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut pulls = 0;
    for _ in 0..40 {
        let mut place = || (dvec3(15.0, 0.0, 4.0) + within(&mut rng, 1.0) * dvec3(15.0, 0.0, 3.0), rng.f64());
        let poles: Vec<_> = (0..20).map(|_| place()).map(|(at, it)| (at, dvec3(0.02 + it, 20.0, 0.02 + it))).collect();
        // Each is laid of planks, which are thin one by one.
        let planks = |(at, it): (DVec3, f64)| {
            (0..15).map(move |plank| (at + DVec3::X * f64::from(plank) * 0.2, dvec3(0.2, 20.0, 0.01 + it)))
        };
        let walls: Vec<_> = (0..3).flat_map(|_| planks(place())).collect();
        let (yard, walls) = (Yard::new(poles.into_iter().chain(walls.clone())), Yard::new(walls));
        let mut rig = Rig::new(Kind::FollowOrbit);
        rig.orbit.azimuth_degrees = rng.f64() * 60.0 - 30.0;
        for tick in 0..360 {
            let view = yard.view(&mut rig, f64::from(tick) / 12.0);
            assert_eq!(walls.0.ray(view.aim, view.eye(), 1), None);
            pulls += u32::from(view.distance < 3.0);
        }
    }
    assert!(pulls > 100);
}
