extends "../support/case.gd"
## How the animator follows its character.

const Humanoids := preload("../support/humanoids.gd")

const POSES := ["idle", "run", "turn_left", "turn_right", "jump", "run_jump", "fall", "land"]

var hero
var animator
var skeleton: Skeleton3D


class Puppet:
	extends Node3D
	signal pose_changed(pose: StringName)
	var pose := &"idle"
	var velocity := Vector3.ZERO

	func get_pose() -> StringName:
		return pose


func before_each():
	ground()


func test_the_player_scene_shows_every_pose_within_a_frame():
	_ready_made()
	var seen := {}
	var script := {
		10: hero.face.bind(1.5),
		40: hero.face.bind(0.0),
		70: hero.jump,
		180: hero.set.bind("steer", Vector2.UP),
		200: hero.jump,
		280: hero.set.bind("steer", Vector2.ZERO),
		300: hero.teleport.bind(Vector3.UP * 2),
	}
	for frame in 360:
		script.get(frame, func(): pass).call()
		await frames()
		seen[String(hero.get_pose())] = true
		check_eq(_state(), hero.get_pose(), "frame %d" % frame)
	for pose in POSES:
		check(pose in seen, pose)
		check_eq(animator.get_clip_name(pose), pose)


func test_the_player_scene_loads_on_a_thread():
	var path := "res://addons/foothold/player.tscn"
	ResourceLoader.load_threaded_request(path)
	hero = add(ResourceLoader.load_threaded_get(path).instantiate())
	await ticks(5)
	input.tap(KEY_SPACE)
	await frames(5)
	check_eq(hero.get_node("PlatformerAnimator")["parameters/playback"].get_current_node(), &"jump")


func test_the_player_lands_with_its_feet_on_the_floor_and_crouches():
	_ready_made()
	check_near(hero.land_seconds, 0.6, 1e-5)
	await ticks(5)
	animator.fade_seconds = 0
	hero.jump()
	check(await until(func(): return hero.get_pose() == &"land"))
	var lowest := INF
	while hero.get_pose() == &"land":
		await frames()
		check_near(Humanoids.place(skeleton, "LeftFoot").y, 0.12, 0.025)
		lowest = minf(lowest, Humanoids.place(skeleton, "Hips").y)
	check_between(lowest, 0.4, 0.5)


func test_a_change_in_mid_fade_is_taken_at_once_and_does_not_jump():
	_marked({"fade_seconds": 0.5})
	await frames(10)
	hero.steer = Vector2.UP
	await frames(6)
	check_eq(animator["parameters/playback"].get_fading_from_node(), &"idle")
	hero.jump()
	var mark := _mark()
	for frame in 35:
		await frames()
		check_eq(_state(), hero.get_pose())
		check_near(_mark(), mark, 0.2, "frame %d" % frame)
		mark = _mark()
	check_near(mark, POSES.find(_state()), 1e-4)


func test_the_run_plays_as_fast_as_the_character_goes():
	_marked({"run_clip_speed": 4.0})
	for speed in [2.0, 8.0]:
		hero.movement.speed = speed
		hero.steer = Vector2.UP
		await seconds(0.3)
		check_near(await _rate(), speed / 4, 0.01)
	animator.scale_run_to_speed = false
	await frames(2)
	check_near(await _rate(), 1.0, 0.01)


func test_the_heros_planted_foot_does_not_slide():
	_ready_made()
	hero.movement.speed = 3
	hero.steer = Vector2.UP
	await seconds(0.5)
	var slides := []
	for frame in 60:
		var before := Humanoids.place(skeleton, "LeftToes")
		await frames()
		var after := Humanoids.place(skeleton, "LeftToes")
		if maxf(before.y, after.y) < hero.position.y + 0.02:
			slides.append(before.distance_to(after) * 60)
	slides.sort()
	check_lt(slides[slides.size() >> 1], 0.3)


func test_a_timed_jump_is_half_played_at_the_apex():
	_marked({"time_jump_to_apex": true}, 0.4)
	for fall_scale in [1.0, 3.0]:
		hero.movement.fall_gravity_scale = fall_scale
		await seconds(1.2)
		hero.jump()
		await frames(2)
		while hero.velocity.y > 0:
			await frames()
		check_eq(_state(), &"jump")
		check_near(animator["parameters/playback"].get_current_play_position(), 0.2, 0.015)


func test_a_jump_that_outlasts_its_clip_falls_and_an_air_jump_starts_it_again():
	_marked({}, 0.3)
	hero.movement.air_jumps = 1
	await ticks(5)
	for jump in 2:
		hero.jump()
		await frames(15)
		check_eq(_state(), &"jump")
		await frames(6)
		check_eq([hero.get_pose(), _state()], [&"air_jump" if jump else &"jump", &"fall"])


func test_it_follows_a_loaded_state():
	_marked()
	await ticks(5)
	var world = PlatformerWorld.of(hero)
	var standing = world.save_state()
	hero.jump()
	await frames(10)
	world.load_state(standing)
	await frames(2)
	check_eq(_state(), &"idle")


func test_it_catches_up_after_being_inactive():
	_marked()
	await frames(5)
	animator.active = false
	hero.steer = Vector2.UP
	await frames(20)
	animator.active = true
	await frames(20)
	check_eq(_state(), &"run")
	check_near(_mark(), 1.0, 1e-4)


func test_it_plays_on_after_being_inactive_in_one_pose():
	_marked()
	hero.steer = Vector2.UP
	await frames(20)
	animator.active = false
	await frames(5)
	animator.active = true
	await frames()
	check_eq(_state(), &"run")
	check_near(_mark(), 1.0, 1e-4)


func test_it_follows_any_node_that_has_poses():
	var puppet = add(Puppet.new())
	add(load(Humanoids.HERO + "hero.glb").instantiate(), {}, puppet)
	animator = add("PlatformerAnimator", {"run_clip_speed": 2.0}, puppet)
	await frames(2)
	puppet.pose = &"run"
	puppet.velocity = Vector3(3, 9, 0)
	puppet.pose_changed.emit(&"run")
	await frames()
	check_eq(_state(), &"run")
	check_near(animator["parameters/run/rate/scale"], 1.5, 1e-5)


func test_it_survives_losing_its_model_or_its_character():
	_marked()
	var outside = add("PlatformerAnimator", {"character": hero}, add(Node.new()))
	await frames(3)
	check_eq(outside.get_clip_name("run"), "run")
	hero.jump()
	await frames(2)
	hero.free()
	await frames(3)
	check(is_instance_valid(outside))


func test_bad_numbers_are_refused():
	_marked()
	for property in ["fade_seconds", "run_clip_speed"]:
		var before = animator.get(property)
		expect_error(property)
		animator.set(property, NAN)
		check_eq(animator.get(property), before)


func _ready_made() -> void:
	hero = load("res://addons/foothold/player.tscn").instantiate()
	hero.get_node("JumpInput").free()
	add(hero)
	animator = hero.get_node("PlatformerAnimator")
	skeleton = hero.find_child("Skeleton3D")


## Each clip holds the head at its pose's index along x.
func _marked(properties := {}, length := 2.0) -> void:
	var clips := {}
	for index in POSES.size():
		clips[POSES[index]] = Humanoids.clip(length, [Vector3(index, 0, 0)], "Skeleton3D:Head")
	hero = character(Vector3.ZERO)
	skeleton = add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero).get_child(0)
	animator = add("PlatformerAnimator", properties, hero)


func _mark() -> float:
	return skeleton.get_bone_pose_position(skeleton.find_bone("Head")).x


func _state() -> StringName:
	return animator["parameters/playback"].get_current_node()


func _rate() -> float:
	await frames()
	var before: float = animator["parameters/playback"].get_current_play_position()
	await frames()
	return fposmod(animator["parameters/playback"].get_current_play_position() - before, 2.0) * 60
