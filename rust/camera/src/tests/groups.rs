use super::*;

fn watch(rig: &mut Rig, group: &[Target], lens: &Lens, regrouped: bool) -> View {
    let subjects = Subjects { others: &group[1..], regrouped, ..(&group[0]).into() };
    rig.follow(subjects, &Look::default(), lens, group[0].dt, |_, _, _| 1.0)
}

/// The metres between `point` and the nearest edge of the frame.
fn room(view: &View, lens: &Lens, point: DVec3) -> f64 {
    let seen = view.rotation().inverse() * (point - view.eye());
    (lens.corners(-seen.z)[2] - seen.abs()).truncate().min_element()
}

#[test]
fn a_wandering_group_keeps_its_margin_under_any_lens_and_up() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (kind, lens) in [Kind::Side, Kind::Chase].into_iter().flat_map(|kind| [(kind, WIDE), (kind, FLAT)].repeat(10)) {
        let (mut rig, rotation) = (Rig::new(kind), any_rotation(&mut rng));
        (rig.settings.look.max_distance, rig.settings.framing.damping) = (500.0, rng.f64());
        let one = Target { rotation, up: rotation * DVec3::Y, ..standing(DVec3::ZERO) };
        let (mut group, mut tightest) = (vec![one; rng.usize(2..6)], f64::INFINITY);
        let strides: Vec<_> = group.iter().map(|_| within(&mut rng, 0.15)).collect();
        for tick in 0..400 {
            let way = if tick < 250 { 1.0 } else { -1.0 };
            group.iter_mut().zip(&strides).for_each(|(member, stride)| member.feet += *stride * way);
            let view = watch(&mut rig, &group, &lens, false);
            let rooms = group.iter().flat_map(Target::ends).map(|end| room(&view, &lens.zoomed(rig.zoom()), end));
            tightest = rooms.fold(tightest, f64::min);
        }
        assert!(
            tightest > 1.0 - 1e-6 && (tightest < 1.0 + 1e-6 || lens.orthographic || rig.zoom() < 1.1),
            "{kind:?}: {tightest}"
        );
    }
}

#[test]
fn it_stops_at_max_distance_and_eases_when_the_group_changes() {
    let (mut rig, pair) = (Rig::new(Kind::Side), [standing(DVec3::ZERO), standing(DVec3::X * 100.0)]);
    let mut last = watch(&mut rig, &pair, &WIDE, true);
    assert_eq!((last.aim.x, last.distance), (50.0, 30.0));
    for (count, x, distance) in [(1, 0.0, 9.0), (2, 50.0, 30.0)] {
        for tick in 0..300 {
            let view = watch(&mut rig, &pair[..count], &WIDE, tick == 0);
            assert!(view.eye().distance(last.eye()) < 3.0);
            last = view;
        }
        assert!((last.aim.x - x).abs() < 1e-3 && (last.distance - distance).abs() < 1e-3, "{last:?}");
    }
}

#[test]
fn the_grown_frame_stays_inside_the_limits() {
    for lens in [WIDE, FLAT] {
        let mut rig = side(|it| it.use_limits = true);
        let view = watch(&mut rig, &[standing(DVec3::X * -48.0), standing(DVec3::X * -20.0)], &lens, false);
        let seen = lens.zoomed(rig.zoom()).frame_at_depth(view.eye(), view.rotation(), 0.0);
        assert!(rig.zoom() > 1.0 && seen.min.cmpge(rig.settings.framing.limits.min - 1e-6).all(), "{seen:?}");
    }
}

#[test]
fn a_lock_on_turns_to_show_both_whatever_the_player_does() {
    let mut rng = fastrand::Rng::with_seed(2);
    for kind in [Kind::Chase, Kind::FollowOrbit].repeat(50) {
        let (mut rig, rotation) = (Rig::new(kind), any_rotation(&mut rng));
        let target = Target { rotation, up: rotation * DVec3::Y, ..standing(DVec3::ZERO) };
        let toward = DQuat::from_rotation_y(rng.f64() * 7.0) * DVec3::Z;
        let enemy = rotation * (toward * (1.0 + rng.f64() * 30.0) + DVec3::Y * (rng.f64() * 10.0 - 3.0));
        let (mut last, look) = (frame(&mut rig, &target), Look { stick: DVec2::X, ..Look::default() });
        for _ in 0..180 {
            let subjects = Subjects { look_at: Some(enemy), ..(&target).into() };
            let view = rig.follow(subjects, &look, &WIDE, target.dt, |_, _, _| 1.0);
            assert!(view.rotation().angle_between(last.rotation()) < 0.6);
            last = view;
        }
        assert!((last.heading() * DVec3::NEG_Z).abs_diff_eq(rotation * toward, 1e-6));
        assert!(room(&last, &WIDE, enemy) > 0.9 && room(&last, &WIDE, target.feet) > 0.9, "{last:?}");
    }
}
