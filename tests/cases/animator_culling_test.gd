extends "../support/case.gd"
## A model that no camera sees. It stands at the origin, and the camera looks away from it.

const Humanoids := preload("../support/humanoids.gd")

const PLAYER := "res://addons/foothold/player.tscn"

var camera: Camera3D
var hero
var animator
var skeleton: Skeleton3D
var steps := 0


func before_each():
	ground(0.0, 400.0)
	camera = add("Camera3D", {"current": true, "position": Vector3(0, 1, -30)})


func test_it_stops_out_of_view_only_when_asked_to():
	_build()
	check(not await _is_posed())
	animator.cull_off_screen = false
	check(await _is_posed())
	check_eq(ClassDB.class_get_property_default_value("PlatformerAnimator", "cull_off_screen"), false)


func test_the_first_frame_back_in_view_has_the_pose_that_it_would_have_had():
	var pair := [true, false].map(_add_hero)
	var skeletons := pair.map(func(it): return it.find_children("*", "Skeleton3D")[0])
	for turn in 8:
		context = "turn %d" % turn
		camera.rotation.y = 0.0
		await frames(rng.randi_range(40, 60))
		for it in pair:
			it.get_node("PlatformerAnimator").scale_run_to_speed = false
			it.steer = Vector2(1 - (turn & 4) / 2, 0) * (1 - turn % 2)
		await frames(rng.randi_range(30, 60))
		if turn & 2:
			pair.map(func(it): it.jump())
			await frames(rng.randi_range(15, 30))
		check_gt(_difference(skeletons), 0.01, "it had stopped")
		# A tween made by a timer is the last thing in a frame that can move a camera.
		var seen := []
		create_tween().tween_callback(func(): camera.rotation.y = PI)
		get_tree().physics_frame.connect(func(): seen.append(_difference(skeletons)), CONNECT_ONE_SHOT)
		await frames(3)
		check_lt(seen[0], 0.001)
		check_lt(_difference(skeletons), 0.001, "and it goes on from there")


func test_a_fall_that_follows_a_jump_is_as_far_on_as_it_would_have_been():
	var pair := [true, false].map(_add_hero)
	await frames(60)
	for it in pair:
		it.jump()
		it.collision_mask = 0
	await frames(90)
	camera.look_at(pair[0].position)
	await frames()
	var playbacks := pair.map(func(it): return it.get_node("PlatformerAnimator")["parameters/playback"])
	check_eq(playbacks.map(func(it): return it.get_current_node()), [&"fall", &"fall"])
	check_near(playbacks[0].get_current_play_position(), playbacks[1].get_current_play_position(), 0.02)


func test_an_action_ends_on_time():
	_build()
	await frames(40)
	var finished := record(animator.action_finished)
	animator.play_action("slash")
	await frames(29)
	check_eq(finished.size(), 0)
	await frames(2)
	check_eq(finished.size(), 1)
	check(not await _is_posed())


func test_a_clip_with_a_method_track_plays_even_when_a_loaded_state_starts_it():
	_build()
	var world = add("PlatformerWorld")
	hero.steer = Vector2.RIGHT
	await frames(120)
	check_eq(steps, 2)
	var running = world.save_state()
	hero.steer = Vector2.ZERO
	check(not await _is_posed())
	steps = 0
	world.load_state(running)
	hero.steer = Vector2.RIGHT
	await frames(120)
	check_eq(steps, 2)


func test_whatever_follows_the_bones_keeps_it_going():
	_build()
	for type in ["BoneAttachment3D", "LookAtModifier3D", "PhysicalBoneSimulator3D"]:
		context = type
		var follower = add(type, {"bone_name": "Hips"} if type == "BoneAttachment3D" else {}, skeleton)
		check(await _is_posed(2))
		follower.free()
		check(not await _is_posed())
	for heard: Signal in [skeleton.skeleton_updated, skeleton.pose_updated, animator.mixer_applied]:
		context = heard.get_name()
		heard.connect(is_queued_for_deletion)
		check(await _is_posed(62))
		heard.disconnect(is_queued_for_deletion)
		check(not await _is_posed())


func test_a_shadow_that_may_be_in_view_keeps_it_going():
	_build()
	var sun = add("DirectionalLight3D", {"rotation": Vector3(-0.2, 0, 0)})
	check(not await _is_posed(), "it casts none")
	sun.shadow_enabled = true
	check(await _is_posed(2))
	sun.rotation.y = PI
	check(not await _is_posed(), "it falls the other way")
	add("OmniLight3D", {"shadow_enabled": true, "omni_range": 50.0, "position": Vector3(0, 2, 3)})
	check(await _is_posed(2))


func test_any_viewport_of_its_world_keeps_it_going_and_so_does_having_no_camera():
	_build()
	var screen = add("SubViewport")
	add("Camera3D", {"current": true, "position": Vector3(0, 1, 5)}, screen)
	check(await _is_posed())
	screen.own_world_3d = true
	check(not await _is_posed(), "that camera is in another world")
	camera.free()
	check(await _is_posed(2), "as on a server")


func test_a_pause_a_cutscene_and_leaving_the_tree_leave_it_as_they_would_in_view():
	_build()
	for node_and_property in [[get_tree(), "paused"], [animator, "active"]]:
		var node: Object = node_and_property[0]
		var property: String = node_and_property[1]
		context = property
		camera.rotation.y = 0.0
		check(not await _is_posed())
		node[property] = not node[property]
		camera.rotation.y = PI
		check(not await _is_posed(2))
		node[property] = not node[property]
		check(await _is_posed(2))
	camera.rotation.y = 0.0
	check(not await _is_posed())
	remove_child(hero)
	camera.rotation.y = PI
	add_child(hero)
	check(await _is_posed(2))


func _on_step() -> void:
	steps += 1


func _build() -> void:
	var sway := [Vector3(0, 1, 0), Vector3(0, 0.9, 0), Vector3(0, 1, 0)]
	var clips := {"idle": Humanoids.clip(1, sway), "run": Humanoids.clip(1, sway), "slash": Humanoids.clip(0.5, sway)}
	var track: int = clips.run.add_track(Animation.TYPE_METHOD)
	clips.run.track_set_path(track, "../..")
	clips.run.track_insert_key(track, 0.5, {"method": "_on_step", "args": []})
	hero = character()
	skeleton = add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero).get_child(0)
	animator = add("PlatformerAnimator", {"cull_off_screen": true, "scale_run_to_speed": false}, hero)


func _add_hero(culls: bool) -> Node:
	var player: Node = load(PLAYER).instantiate()
	player.get_node("JumpInput").free()
	player.get_node("PlatformerAnimator").cull_off_screen = culls
	return add(player, {"collision_layer": 2})


## Whether the hips move, after `wait` frames.
func _is_posed(wait := 50) -> bool:
	await frames(wait)
	var heights := []
	for frame in 3:
		heights.append(skeleton.get_bone_pose_position(skeleton.find_bone("Hips")).y)
		await frames()
	return heights.min() != heights.max()


func _difference(skeletons: Array) -> float:
	var most := 0.0
	for bone in skeletons[0].get_bone_count():
		var turns := skeletons.map(func(it): return it.get_bone_pose_rotation(bone))
		most = maxf(most, minf((turns[0] - turns[1]).length(), (turns[0] + turns[1]).length()))
	return most
