//! Zones: crossings, scales, flow and springs.

use foothold_sim::level::{Zone, ZoneId, ZoneKind};

use crate::scene::*;

impl Scene {
    pub fn zone(&mut self, min: DVec3, max: DVec3, change: impl FnOnce(&mut Zone)) -> ZoneId {
        let pose = DAffine3::from_translation((min + max) * 0.5);
        let mut zone = Zone::new(Shape::cuboid((max - min) * 0.5).unwrap(), pose);
        change(&mut zone);
        self.bodies += 1;
        self.world.level.zones.insert(ZoneId(self.bodies), zone);
        ZoneId(self.bodies)
    }

    pub fn shift_zone(&mut self, id: ZoneId, change: DAffine3) {
        let zones = &mut self.world.level.zones;
        zones.move_to(id, change * zones.get(id).unwrap().pose);
    }

    /// Each crossing in the next `ticks`.
    fn crossings(&mut self, ticks: usize, mut before: impl FnMut(&mut Self)) -> Vec<(ZoneId, bool)> {
        let mut all = Vec::new();
        for _ in 0..ticks {
            self.run_with(1, |scene, _| before(scene));
            all.extend(self.character().crossings().iter().map(|it| (it.zone, it.entered)));
        }
        all
    }
}

const WIDE: DVec3 = dvec3(100.0, 50.0, 100.0);

#[test]
fn thin_zones_are_each_entered_and_left_once_and_in_order_at_any_speed() {
    for speed in [5.0, 120.0, 900.0] {
        let mut scene = Scene::flat();
        let mut gates = Vec::from_iter((0..10).rev().map(|index| {
            let x = 2.0 + f64::from(index) * 1.3;
            scene.zone(dvec3(x, 0.0, -2.0), dvec3(x + 0.01, 3.0, 2.0), |it| it.pose *= DAffine3::from_rotation_x(0.3))
        }));
        gates.reverse();
        scene.tune(|it| (it.speed, it.acceleration) = (speed, 1e5));
        scene.steer(DVec2::X);
        let met = scene.crossings((1200.0 / speed) as usize + 3, |_| {});
        assert_eq!(met, Vec::from_iter(gates.iter().flat_map(|&gate| [(gate, true), (gate, false)])), "{speed} m/s");
    }
}

#[test]
fn a_zone_that_sweeps_past_is_met_but_teleports_and_other_layers_meet_nothing() {
    let mut scene = Scene::flat();
    let blade = scene.zone(dvec3(-3.8, 0.0, -1.0), dvec3(-3.79, 2.0, 1.0), |_| {});
    scene.zone(-WIDE, WIDE, |it| it.mask = 2);
    let by = |x: f64| move |scene: &mut Scene| scene.shift_zone(blade, DAffine3::from_translation(DVec3::X * x));
    assert_eq!(scene.crossings(5, by(1.5)), [(blade, true), (blade, false)]);
    assert_eq!(scene.crossings(1, by(-7.0)), []);
    assert_eq!(scene.crossings(1, |scene| scene.character().teleport(DVec3::X * -9.0).unwrap()), []);
}

#[test]
fn being_inside_is_saved_and_ends_with_the_zone() {
    let mut scene = Scene::flat();
    let room = scene.zone(-DVec3::ONE, DVec3::ONE, |_| {});
    let before = scene.world.save_state();
    assert_eq!(scene.crossings(3, |_| {}), [(room, true)]);
    scene.character().teleport(DVec3::X * 5.0).unwrap();
    let teleported = scene.world.save_state();
    for (state, entered) in [(&teleported, false), (&before, true), (&teleported, false), (&before, true)] {
        scene.world.load_state(state).unwrap();
        assert_eq!(scene.crossings(3, |_| {}), [(room, entered)]);
    }
    scene.world.level.zones.remove(room);
    assert_eq!(scene.crossings(3, |_| {}), [(room, false)]);
}

#[test]
fn scales_multiply_and_a_flow_carries_along_the_zones_axes_on_the_floor_and_off_it() {
    let mut scene = Scene::flat();
    let turned = DAffine3::from_rotation_y(std::f64::consts::FRAC_PI_2) * DAffine3::from_scale(DVec3::splat(2.0));
    scene.zone(-WIDE, WIDE, |it| (it.speed_scale, it.flow, it.pose) = (0.5, DVec3::X * 2.0, turned));
    scene.zone(-WIDE, WIDE, |it| (it.speed_scale, it.gravity_scale) = (3.0, 0.25));
    scene.steer(DVec2::X);
    scene.run(30);
    let moved = scene.run(60).moved();
    assert!(moved.abs_diff_eq(dvec3(7.5, 0.0, -2.0), 1e-6), "{moved}");
    let jump = scene.jump(60);
    assert!(jump.moved().xz().abs_diff_eq(moved.xz(), 1e-6) && jump.airborne() == 60, "{}", jump.moved());
}

#[test]
fn a_spring_throws_to_its_height_or_along_its_aim_however_fast_it_is_met() {
    for drop in [0.5, 300.0] {
        let mut scene = Scene::flat();
        scene.zone(dvec3(-1.0, 0.0, -1.0), dvec3(1.0, 0.05, 1.0), |it| it.kind = ZoneKind::Spring { height: 4.0 });
        scene.character().teleport(DVec3::Y * drop).unwrap();
        while scene.state().velocity().y <= 0.0 {
            scene.run(1);
        }
        assert_near(scene.run(100).top(), 4.025, 0.03, "the top");
    }
    let mut scene = Scene::flat();
    scene.zone(-DVec3::ONE * 0.2, DVec3::ONE * 0.2, |it| {
        (it.kind, it.pose) = (ZoneKind::Spring { height: 4.0 }, DAffine3::from_rotation_z(-45_f64.to_radians()));
    });
    assert_near(scene.run(200).moved().x, 8.0, 0.35, "the range at 45 degrees");
}

#[test]
fn a_state_restored_at_a_zones_edge_does_not_keep_its_flow() {
    let mut scene = Scene::flat();
    scene.zone(-DVec3::ONE, DVec3::ONE, |it| it.flow = DVec3::X * 6.0);
    let trace = scene.run(30);
    let last_inside = trace.0.iter().rfind(|it| it.position().x < 1.0 + RADIUS).unwrap();
    scene.character().restore(last_inside);
    scene.run(2);
    assert_eq!(scene.run(10).wander(), 0.0);
}
