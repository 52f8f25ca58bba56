//! The same play in the same level, turned any way up, goes the same way.

use foothold_sim::Frame;
use foothold_sim::level::Zone;

use crate::ready_play::{playground, press_buttons};
use crate::scene::*;

/// A copy of `world`, turned by `frame`.
fn turned(world: &World, frame: &Frame) -> World {
    let (mut copy, turn) = (world.clone(), DAffine3::from_quat(frame.rotation()));
    for (id, body) in world.level.bodies() {
        let surface_velocity = frame.to_world(body.surface_velocity);
        copy.level.remove(id);
        copy.level.insert(id, Body { pose: turn * body.pose, surface_velocity, ..body.clone() });
    }
    for (id, zone) in world.level.zones.iter() {
        copy.level.zones.remove(id);
        copy.level.zones.insert(id, Zone { pose: turn * zone.pose, ..zone.clone() });
    }
    for (_, character) in copy.characters_mut() {
        let (feet, forward) = (character.state().position(), character.state().rotation() * DVec3::NEG_Z);
        character.set_up_direction(frame.up()).unwrap();
        character.teleport(frame.to_world(feet)).unwrap();
        character.place_along(frame.up());
        character.face_along(frame.to_world(forward)).unwrap();
    }
    copy
}

/// The events of the last step, with their vectors in `frame`.
fn happenings(character: &Character, frame: &Frame) -> Vec<(std::mem::Discriminant<Event>, DVec3)> {
    let vector = |event: &Event| match *event {
        Event::WallJumped { normal } | Event::WallSlideStarted { normal } => normal,
        Event::Dashed { direction } => direction,
        Event::Bumped(index) => character.bumps()[usize::from(index)].normal,
        _ => DVec3::ZERO,
    };
    character.events().iter().map(|event| (std::mem::discriminant(event), frame.to_local(vector(event)))).collect()
}

fn is_alike(upright: &Character, tilted: &Character, frame: &Frame) -> bool {
    let (first, second) = (upright.state(), tilted.state());
    let events = [happenings(upright, &Frame::IDENTITY), happenings(tilted, frame)];
    first.position().distance(frame.to_local(second.position())) < 0.01
        && first.velocity().distance(frame.to_local(second.velocity())) < 0.05
        && (frame.rotation() * first.rotation()).angle_between(second.rotation()) < 0.02
        && upright.pose_name() == tilted.pose_name()
        && upright.zones() == tilted.zones()
        && events[0].len() == events[1].len()
        && events[0].iter().zip(&events[1]).all(|(a, b)| a.0 == b.0 && a.1.distance(b.1) < 0.02)
}

/// Rounding differs, and a brush with an edge can make that a different path. So it counts the ticks that both agree on.
#[test]
fn every_move_platform_zone_and_crowd_goes_by_up() {
    let (mut alike, mut parted, mut poses) = (0, Vec::new(), std::collections::BTreeSet::new());
    for seed in seeds() {
        let mut random = fastrand::Rng::with_seed(seed);
        let (mut scene, _) = playground(&mut random);
        let (platform, lift, ..) = scene.world.platforms().next().unwrap();
        scene.world.remove_platform(platform);
        scene.one_way(dvec3(-3.0, 0.9, -3.0), dvec3(3.0, 1.0, 3.0));
        scene.tune(|it| (it.dash_speed, it.wall_slide_speed, it.wall_jump_speed) = (10.0, 2.0, 4.0));
        // Otherwise the sign of a velocity that is all rounding would choose between the two.
        scene.tune(|it| it.deceleration = it.acceleration);
        scene.character().reports_bumps = true;
        let other = scene.spawn(DVec3::ZERO);
        let frame = Frame::new(DQuat::from_scaled_axis(vector(&mut random, -2.0, 2.0)));
        for round in 0..6 {
            let start = vector(&mut random, -5.0, 5.0).with_y(5.0);
            scene.character().teleport(start).unwrap();
            scene.world.character_mut(other).unwrap().teleport(start + dvec3(0.2, -2.5, 0.1)).unwrap();
            let mut tilted = turned(&scene.world, &frame);
            for tick in 0..200 {
                if tick % 40 == 39 {
                    scene.steer(heading(random.f64() * 360.0) * f64::from(random.u8(0..6) > 0));
                }
                press_buttons(&mut scene, &mut random);
                let pose = DAffine3::from_translation(dvec3(0.02, 0.01, 0.0) * if round % 2 == 0 { 1.0 } else { -1.0 })
                    * scene.pose(lift)
                    * DAffine3::from_rotation_y(0.01);
                scene.world.level.move_to(lift, pose);
                tilted.level.move_to(lift, DAffine3::from_quat(frame.rotation()) * pose);
                let mut input = *scene.input();
                input.set_steer_direction(frame.to_world(input.steer_direction()));
                tilted.character_mut(scene.hero).unwrap().input = input;
                scene.run(1);
                tilted.step(scene.seconds);
                if !scene.world.characters().zip(tilted.characters()).all(|(a, b)| is_alike(a.1, b.1, &frame)) {
                    parted.push((seed, round, tick, scene.pose_name().to_owned()));
                    break;
                }
                alike += 1;
                poses.insert(scene.pose_name().to_owned());
            }
        }
    }
    assert!(parted.len() * 1500 < alike, "after {alike} ticks alike they parted at {parted:?}");
    let wanted = ["swim", "tread", "climb", "hang", "mantle", "pound", "glide", "slide", "crawl", "wall_slide", "dash"];
    assert!(seeds().count() < 60 || wanted.iter().all(|&pose| poses.contains(pose)), "{poses:?}");
}
