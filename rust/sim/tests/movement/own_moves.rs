//! The `Move` trait: who starts, what it may do, and what is put back when it stops.

use foothold_sim::{Action, Move, MoveContext, MoveKey, Scale, Verdict};

use crate::scene::*;

/// Active while its action is held. It counts its starts, steps and stops.
#[derive(Clone, Debug)]
struct Held(Action, fn(&mut MoveContext));

impl Move for Held {
    type State = [u32; 3];

    fn can_start(&self, _: &mut [u32; 3], character: &mut MoveContext) -> bool {
        character.input.is_held(self.0)
    }

    fn start(&self, counts: &mut [u32; 3], _: &mut MoveContext) {
        counts[0] += 1;
    }

    fn step(&self, counts: &mut [u32; 3], character: &mut MoveContext) {
        counts[1] += 1;
        if character.input.is_held(self.0) { self.1(character) } else { character.stop() }
    }

    fn stop(&self, counts: &mut [u32; 3], _: &mut MoveContext) {
        counts[2] += 1;
    }
}

impl Scene {
    fn give(&mut self, name: &str, step: fn(&mut MoveContext)) -> MoveKey {
        let slot = self.character().moves.add(name, Held(Action::named(name), step)).unwrap();
        slot.set_pose(name).unwrap();
        slot.key()
    }

    pub fn hold(&mut self, name: &str, held: bool) {
        self.input().set_action(Action::named(name), held).unwrap();
    }

    fn counts(&mut self, key: MoveKey) -> [u32; 3] {
        *self.character().moves.get(key).unwrap().state::<Held>().unwrap()
    }
}

fn hang_on_wall(character: &mut MoveContext) {
    if character.active_move_seconds() == 0.0 {
        let wall = character.cast_motion(DVec3::X * 0.1);
        character.ride(wall.as_ref());
    }
    character.move_character(DVec3::ZERO, false).unwrap();
}

#[test]
fn only_an_earlier_move_takes_over() {
    let mut scene = Scene::flat();
    let [first, second, third] = ["first", "second", "third"].map(|name| scene.give(name, |_| {}));
    scene.hold("second", true);
    scene.hold("third", true);
    scene.run(3);
    assert_eq!([first, second, third].map(|key| scene.counts(key)), [[0; 3], [1, 3, 0], [0; 3]]);
    let verdicts: Vec<_> = scene.character().moves.slots().iter().map(|slot| slot.verdict()).collect();
    assert_eq!(verdicts, [Verdict::Declined, Verdict::Active, Verdict::Outranked]);
    scene.hold("first", true);
    scene.run(1);
    assert_eq!([first, second].map(|key| scene.counts(key)), [[1, 1, 0], [1, 3, 1]]);
    assert_eq!(scene.character().pose_name(), "first");
    scene.character().moves.get_mut(first).unwrap().disabled = true;
    scene.run(1);
    assert_eq!((scene.counts(first), scene.character().active_move()), ([1, 1, 1], Some(second)));
}

#[test]
fn scales_go_back_when_their_move_stops_unless_the_game_has_set_them_since() {
    let mut scene = Scene::flat();
    scene.character().set_scale(Scale::Speed, 0.5).unwrap();
    scene.give("sprint", |character| {
        character.set_scale(Scale::Speed, 2.0).unwrap();
        if character.active_move_seconds() == 0.0 {
            character.set_scale(Scale::Gravity, 3.0).unwrap();
        }
    });
    scene.steer(DVec2::X);
    scene.hold("sprint", true);
    scene.run(60);
    scene.run(10).assert_steady(STRIDE * 2.0, "sprinting");
    scene.character().set_scale(Scale::Gravity, 0.25).unwrap();
    scene.hold("sprint", false);
    scene.run(60);
    scene.run(10).assert_steady(STRIDE * 0.5, "after it");
    assert_eq!(scene.character().scale(Scale::Gravity), 0.25);
}

#[test]
fn a_jump_press_that_a_move_leaves_stays_buffered() {
    let leaves: fn(&mut MoveContext) = |character| character.move_character(DVec3::ZERO, false).unwrap();
    for (step, jumps) in [(leaves, 1), (|character| _ = character.take_jump_press(), 0)] {
        let mut scene = Scene::flat();
        scene.give("busy", step);
        scene.hold("busy", true);
        scene.jump(2);
        assert_eq!(scene.jumps(), 0);
        scene.hold("busy", false);
        scene.run(2);
        assert_eq!(scene.jumps(), jumps);
    }
}

#[test]
fn a_move_is_in_the_state_and_a_teleport_stops_it() {
    let mut scene = Scene::flat();
    let key = scene.give("rocket", |character| character.move_character(DVec3::ONE, false).unwrap());
    scene.hold("rocket", true);
    scene.run(5);
    let saved = scene.world.save_state();
    let end = (scene.run(20).0, scene.counts(key));
    scene.hold("rocket", false);
    scene.run(20);
    scene.world.load_state(&saved).unwrap();
    assert_eq!((scene.run(20).0, scene.counts(key)), end);
    scene.character().teleport(DVec3::ZERO).unwrap();
    scene.run(1);
    assert_eq!(scene.counts(key), [2, 26, 1]);
}

#[test]
fn it_rides_a_wall_that_slides_and_turns_and_keeps_its_velocity() {
    let mut scene = Scene::empty();
    let wall = scene.body(BodyKind::Kinematic, dvec3(RADIUS, -5.0, -2.0), dvec3(1.0, 5.0, 2.0));
    scene.give("hang", hang_on_wall);
    scene.hold("hang", true);
    scene.run(1);
    let seat = scene.pose(wall).inverse().transform_point3(scene.feet());
    let (turn, velocity) = (DAffine3::from_rotation_y(0.02), dvec3(2.0, 1.0, -3.0));
    scene.run_with(100, |scene, _| {
        let pose = DAffine3::from_translation(velocity / 60.0) * scene.pose(wall) * turn;
        scene.world.level.move_to(wall, pose);
    });
    assert_near(scene.pose(wall).transform_point3(seat).distance(scene.feet()), 0.0, 1e-3, "drift");
    assert_near(scene.state().facing(), 2.0, 1e-6, "yaw");
    scene.run_with(5, |scene, _| scene.shift(wall, velocity / 60.0));
    scene.hold("hang", false);
    let moved = scene.run_with(1, |scene, _| scene.shift(wall, velocity / 60.0)).moved();
    assert_near(moved.distance(velocity / 60.0), 0.0, 2e-3, "the step that it lets go in");
}

#[test]
fn it_rides_a_character_whichever_was_added_first() {
    for hero_first in [true, false] {
        let mut scene = Scene::flat();
        let mut giant = scene.spawn(DVec3::ZERO);
        if !hero_first {
            std::mem::swap(&mut giant, &mut scene.hero);
        }
        scene.character().teleport(dvec3(-RADIUS * 2.0 - 0.01, 0.5, 0.0)).unwrap();
        scene.give("hang", hang_on_wall);
        scene.hold("hang", true);
        scene.run(1);
        let seat = scene.feet() - scene.feet_of(giant);
        scene.world.character_mut(giant).unwrap().input.set_steering(DVec2::Y);
        assert!(scene.run(60).moved().z > 4.0);
        assert_near((scene.feet() - scene.feet_of(giant)).distance(seat), 0.0, 1e-6, "drift");
    }
}

#[test]
fn a_game_that_moves_it_sets_its_pose_and_a_save_between_moves_it_once() {
    let mut scene = Scene::flat();
    scene.block(dvec3(1.0, 0.0, -9.0), dvec3(2.0, 9.0, 9.0));
    let drive = |scene: &mut Scene, velocity: DVec3, ticks: usize| {
        scene.run_with(ticks, |scene, _| {
            scene.world.move_character(scene.hero, velocity, false, scene.seconds).unwrap();
            let saved = scene.world.save_state();
            scene.world.load_state(&saved).unwrap();
        })
    };
    drive(&mut scene, DVec3::X * 0.3, 10).assert_steady(0.005, "a slow walk");
    assert_eq!(scene.character().pose_name(), "run");
    scene.steer(DVec2::X);
    drive(&mut scene, DVec3::X * 5.0, 30);
    assert_eq!(scene.character().pose_name(), "idle", "against the wall");
    drive(&mut scene, DVec3::Y * 3.0, 3);
    assert_eq!(scene.character().pose_name(), "jump");
}
