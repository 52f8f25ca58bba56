extends "../support/case.gd"
## Clips that are played over the pose.

const Humanoids := preload("../support/humanoids.gd")

const FADE := 0.2
const ARM := "Skeleton3D:LeftUpperArm"
const LEG := "Skeleton3D:LeftUpperLeg"

var hero
var animator
var skeleton: Skeleton3D


func before_each():
	ground()
	hero = character(Vector3.ZERO)


func test_no_start_end_or_interruption_turns_a_bone_faster_than_the_clips_and_the_blend():
	# Each clip turns by 1 degree a frame at most, and no two are more than 150 degrees apart.
	var slash := _turning(0.8, {ARM: [120, 150], LEG: [60, 90]})
	_build({"slash": slash, "stab": _turning(0.5, {ARM: [90, 60]}), "jump": _turning(1, {ARM: [30, 60]})})
	var changes := [
		animator.play_action.bind("slash"),
		animator.play_action.bind("slash", "Spine"),
		animator.play_action.bind("stab"),
		animator.stop_action,
		hero.jump,
		func(): hero.steer = Vector2.UP - hero.steer,
	]
	var fastest := 0.0
	for frame in 900:
		if rng.randf() < (0.2 if frame < 450 else 0.03):
			changes[rng.randi() % changes.size()].call()
		var before := [_angle("LeftUpperArm"), _angle("LeftUpperLeg")]
		await frames()
		fastest = maxf(fastest, maxf(absf(_angle("LeftUpperArm") - before[0]), absf(_angle("LeftUpperLeg") - before[1])))
	check_between(fastest, 8.0, 2.0 + 150.0 / (FADE * 60))


func test_one_action_goes_straight_to_the_next_without_passing_through_the_pose():
	_build({"high": _turning(2, {ARM: [100]}), "higher": _turning(2, {ARM: [112]})})
	var finished := record(animator.action_finished)
	animator.play_action("high")
	await frames(20)
	animator.play_action("higher")
	for frame in 12:
		await frames()
		check_near(_angle("LeftUpperArm"), 101.0 + frame, 0.01)
	check_eq([animator.get_action(), finished.size()], ["higher", 0])


func test_it_ends_with_its_clip_and_gives_back_bones_that_no_pose_moves():
	_build({"Armature|Nod": _turning(1, {"Skeleton3D:Head": [40]})})
	var finished := record(animator.action_finished)
	animator.play_action("nod")
	await frames(30)
	check_near(_angle("Head"), 40.0, 0.01)
	await frames(29)
	check_eq(finished.size(), 0)
	await frames(2)
	check_eq([finished.size(), animator.get_action()], [1, ""])
	check_near(_angle("Head"), 0.0, 0.01)


func test_it_keeps_the_time_of_a_tree_that_is_advanced_by_hand():
	_build({"slash": _turning(1, {ARM: [0, 100]})})
	animator.callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL
	animator.advance(0.1)
	animator.play_action("slash")
	for step in 5:
		animator.advance(0.1)
	check_near(_angle("LeftUpperArm"), 50.0, 0.01)


func test_from_a_bone_the_legs_run_on():
	_build({"slash": _turning(1, {ARM: [120], LEG: [90]})})
	hero.steer = Vector2.UP
	for bone in ["Spine", "spine", "LeftUpperArm"]:
		animator.play_action("slash", bone)
		await frames(20)
		check_near(_angle("LeftUpperArm"), 120.0, 0.01, bone)
		check_between(_angle("LeftUpperLeg"), 9.9, 20.1, bone)
	check_eq(animator["parameters/playback"].get_current_node(), &"run")


func test_a_clip_of_another_body_is_retargeted_and_a_humanoid_name_finds_the_bone():
	skeleton = add(Humanoids.model("unreal", 100), {}, hero).get_child(0)
	animator = add("PlatformerAnimator", {"clips": [load(Humanoids.HERO + "hero.glb")]}, hero)
	await frames(3)
	var before := [Humanoids.place(skeleton, "hand_l"), Humanoids.place(skeleton, "foot_l")]
	animator.play_action(load(Humanoids.HERO + "jump.vrma"), "Spine")
	await frames(12)
	check_gt(Humanoids.place(skeleton, "hand_l").distance_to(before[0]), 0.2)
	check_near(Humanoids.place(skeleton, "foot_l"), before[1], 0.03)


func test_a_looping_clip_plays_until_it_is_stopped_and_a_handler_may_play_the_next():
	var aim := _turning(0.1, {ARM: [90]})
	aim.loop_mode = Animation.LOOP_LINEAR
	_build({"aim": aim, "fire": _turning(0.5, {ARM: [60]})})
	animator.action_finished.connect(animator.play_action.bind("fire"), CONNECT_ONE_SHOT)
	animator.play_action("aim_loop")
	await frames(40)
	check_near(_angle("LeftUpperArm"), 90.0, 0.01)
	animator.stop_action()
	await frames(14)
	check_near(_angle("LeftUpperArm"), 60.0, 0.01)


func test_calls_fire_once_and_a_hit_box_is_not_left_on():
	var slash := _turning(0.5, {ARM: [90]})
	slash.add_track(Animation.TYPE_METHOD)
	slash.track_set_path(1, "Box")
	for time in [0.0, 0.45]:
		slash.track_insert_key(1, time, {"method": &"emit_signal", "args": [&"renamed"]})
	slash.add_track(Animation.TYPE_VALUE)
	slash.track_set_path(2, "Box:visible")
	slash.value_track_set_update_mode(2, Animation.UPDATE_DISCRETE)
	slash.track_insert_key(2, 0.0, false)
	slash.track_insert_key(2, 0.1, true)
	_build({"slash": slash})
	var box: Node3D = add(Node3D.new(), {"name": "Box", "visible": false}, skeleton.get_parent())
	var fired := record(box.renamed)
	for cut_short in [animator.stop_action, animator.rebuild]:
		animator.play_action("slash")
		await frames(10)
		check(box.visible)
		cut_short.call()
		await frames(30)
		check(not box.visible)
	check_eq(fired.size(), 2)
	animator.play_action("slash")
	await frames(40)
	check_eq([fired.size(), box.visible, animator.get_child_count(true)], [4, false, 0])


func test_a_model_made_of_nodes_takes_an_action_from_a_node():
	var model := Node3D.new()
	var arm: Node3D = add(Node3D.new(), {"name": "arm"}, add(Node3D.new(), {"name": "torso"}, model))
	var leg: Node3D = add(Node3D.new(), {"name": "leg"}, model)
	var wave := Humanoids.clip(1, [Vector3.ONE], "leg")
	wave.add_track(Animation.TYPE_VALUE)
	wave.track_set_path(1, "torso/arm:rotation")
	wave.track_insert_key(1, 0, Vector3(1.2, 0, 0))
	add(Humanoids.with_clips(model, {"idle": Humanoids.clip(1, [Vector3.UP], "leg"), "wave": wave}), {}, hero)
	animator = add("PlatformerAnimator", {"fade_seconds": FADE}, hero)
	await frames(2)
	animator.play_action("wave", "Torso")
	await frames(6)
	check_near(arm.rotation.x, 0.6, 1e-4)
	check_near(leg.position, Vector3.UP, 1e-5)
	await frames(60)
	check_near(arm.rotation.x, 0.0, 1e-5)


func test_a_mistake_is_named_and_changes_nothing():
	_build({"slash": _turning(1, {ARM: [90]})})
	animator.play_action("slash")
	expect_error('"slosh": the clips are: idle, run, slash')
	animator.play_action("slosh")
	expect_error('no bone or node called "Tail"')
	animator.play_action("run", "Tail")
	await frames(20)
	check_near(_angle("LeftUpperArm"), 90.0, 0.01)


func test_losing_the_model_in_mid_action_finishes_it():
	_build({"slash": _turning(1, {ARM: [90]})})
	var finished := record(animator.action_finished)
	animator.play_action("slash")
	await frames(3)
	expect_warning("Put a model")
	skeleton.get_parent().free()
	await frames(3)
	check_eq(finished.size(), 1)


func _build(clips: Dictionary) -> void:
	clips.merge({"idle": _turning(1, {ARM: [0], LEG: [0]}), "run": _turning(1, {ARM: [0, 10, 0], LEG: [10, 20, 10]})})
	skeleton = add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero).get_child(0)
	animator = add("PlatformerAnimator", {"fade_seconds": FADE, "scale_run_to_speed": false}, hero)


## A clip that turns each path about X through its list of degrees.
func _turning(length: float, paths: Dictionary) -> Animation:
	var clip := Animation.new()
	clip.length = length
	for path in paths:
		var track := clip.add_track(Animation.TYPE_ROTATION_3D)
		clip.track_set_path(track, path)
		for index in paths[path].size():
			var turn := Quaternion(Vector3.RIGHT, deg_to_rad(paths[path][index]))
			clip.rotation_track_insert_key(track, length * index / maxi(paths[path].size() - 1, 1), turn)
	return clip


func _angle(bone: String) -> float:
	var turn := skeleton.get_bone_pose_rotation(skeleton.find_bone(bone))
	return wrapf(rad_to_deg(2 * atan2(turn.x, turn.w)), -180, 180)
