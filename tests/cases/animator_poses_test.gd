extends "../support/case.gd"
## Poses of any name, on a model and on a sprite.

const Humanoids := preload("../support/humanoids.gd")

var subject
var animator
var skeleton: Skeleton3D


class Puppet:
	extends Node3D
	signal pose_changed(pose: StringName)
	var velocity := Vector3.ZERO
	var pose := &"idle":
		set(value):
			pose = value
			pose_changed.emit(value)

	func get_pose() -> StringName:
		return pose


class Hold:
	extends PlatformerMove

	func _step(_delta: float) -> void:
		character.move_character(Vector3.ZERO)


func test_a_pose_fades_to_the_clip_of_its_name():
	_marked(["idle", "Gliding", "Wall_Run_Loop"])
	await frames(3)
	check_eq(animator.get_clip_name("wall_run"), "Wall_Run_Loop")
	for step in [[&"glide", 1], [&"wall_run", 2], [&"glide", 1], [&"idle", 0]]:
		var mark := _mark()
		subject.pose = step[0]
		for frame in 12:
			await frames()
			check_eq(_state(), step[0])
			check_near(_mark(), mark, 0.15)
			mark = _mark()
		check_near(mark, step[1], 1e-4)


func test_with_no_clip_it_shows_the_nearest_basic_pose_as_that_changes():
	_marked(["idle", "run", "fall"])
	subject.pose = &"juggle"
	for step in [[Vector3.ZERO, &"idle"], [Vector3.RIGHT, &"run"], [Vector3.DOWN, &"fall"]]:
		subject.velocity = step[0]
		await frames(3)
		check_eq([_state(), animator.get_clip_name("juggle")], [step[1], String(step[1])])
	check_eq(animator.get_clip_name("wall_slide"), "fall")


func test_a_characters_own_poses_play_and_its_jump_does_not_take_off_again_after_them():
	ground()
	subject = character(Vector3.ZERO, {"movement:air_jumps": 1, "movement:dash_speed": 12.0})
	_marked(["idle", "jump", "fall", "Double_Jump", "dash"], {"time_jump_to_apex": true})
	await ticks(5)
	for step in [[subject.jump, &"jump"], [subject.jump, &"air_jump"], [subject.dash, &"dash"]]:
		step[0].call()
		await frames(4)
		check_eq([subject.get_pose(), _state()], [step[1], step[1]])
	check(await until(func(): return _state() != &"dash"))
	await frames(2)
	check_eq(_state(), &"fall")


func test_pose_clips_names_a_clip_however_it_is_written():
	_marked(["idle", "A", "B", "glide"])
	var typed: Dictionary[StringName, String] = {&"glide": "B"}
	subject.pose = &"glide"
	for step in [[{"glide": &"A"}, 1], [typed, 2], [{}, 3]]:
		animator.pose_clips = step[0]
		await frames(12)
		check_near(_mark(), step[1], 1e-4)
	animator.pose_clips["idle"] = "A"
	subject.pose = &"idle"
	await frames(12)
	check_near(_mark(), 1.0, 1e-4)
	expect_warning('pose_clips["glide"] is "C", but the clips are: A, B')
	animator.pose_clips = {"glide": "C"}
	await frames(2)


func test_names_that_mean_something_to_godot_are_poses_too():
	var poses := ["Start", "End", "RESET", "a/b", "a:b", "playback", "two words"]
	var named := {}
	for pose in poses:
		named[pose] = "A"
	_marked(["idle", "A"], {"pose_clips": named, "fade_seconds": 0.0})
	for pose in poses + [""]:
		subject.pose = pose
		await frames(3)
		check_near(_mark(), 1.0 if pose else 0.0, 1e-4, pose)


func test_a_clip_repeats_only_if_it_can_and_a_climb_follows_the_speed():
	var path := "Skeleton3D:Head"
	var there_and_back := Humanoids.clip(1, [Vector3.ZERO, Vector3.RIGHT, Vector3.ZERO], path)
	var one_way := Humanoids.clip(1, [Vector3.ZERO, Vector3.RIGHT], path)
	_build({"idle": Humanoids.clip(1, [Vector3.ZERO], path), "wave": there_and_back, "die": one_way, "climb": one_way})
	for step in [[&"wave", 0.5], [&"die", 1.0]]:
		subject.pose = step[0]
		await frames(76)
		check_near(_mark(), step[1], 0.05, step[0])
	subject.pose = &"climb"
	for step in [[2.5, 0.5], [0.0, 0.5], [-1.25, 0.25]]:
		subject.velocity.y = step[0]
		await frames(30)
		check_near(_mark(), step[1], 0.05)


func test_the_hero_has_a_clip_for_every_move_that_stays_in_its_space():
	subject = add(Puppet.new())
	skeleton = add(load(Humanoids.HERO + "hero.glb").instantiate(), {}, subject).find_child("Skeleton3D")
	animator = add("PlatformerAnimator", {"fade_seconds": 0.0}, subject)
	subject.velocity = Vector3(0, 2, -2)
	for pose in "wall_slide dash air_jump crouch crawl slide hang mantle climb swim tread glide pound".split(" "):
		context = pose
		subject.pose = pose
		check_eq(animator.get_clip_name(pose), pose)
		await frames()
		for frame in 20:
			await frames()
			var hand := Humanoids.place(skeleton, "LeftHand")
			if pose in ["crouch", "crawl", "slide"]:
				check_lt(Humanoids.place(skeleton, "LeftEar").y, 0.85)
			elif pose in ["wall_slide", "climb", "hang"]:
				check_between(-hand.z, 0.2, 0.35)
			if pose == "hang":
				check_near(hand.y, 1.8, 0.05)


func test_a_move_with_no_clip_shows_the_pose_under_it_and_may_play_an_action():
	ground()
	subject = character(Vector3.UP)
	_marked(["idle", "fall", "slash"])
	var move: PlatformerMove = add("PlatformerMove", {"pose": &"juggle"}, subject)
	move.started.connect(animator.play_action.bind("slash"))
	move.start()
	await ticks(12)
	check_eq([subject.get_pose(), _state(), _mark()], [&"juggle", &"fall", 2.0])
	await ticks(120)
	check_eq([subject.get_pose(), _state(), _mark()], [&"juggle", &"idle", 0.0])


func test_a_move_hangs_another_body_by_its_hands_and_so_does_its_ghost():
	ground()
	var bodies := [character(Vector3.ZERO, {"rotation": Vector3.UP}), PlatformerCharacter.new()]
	var ghost: ReplayGhost = add("ReplayGhost")
	add(bodies[1], {}, ghost)
	for body in bodies:
		add(Humanoids.model("mixamo", 100), {"name": "Model"}, body)
		add("PlatformerAnimator", {"clips": [load(Humanoids.HERO + "hero.glb")]}, body)
	var move: Hold = add(Hold.new(), {"pose": &"hang"}, bodies[0])
	var recorder: ReplayRecorder = add("ReplayRecorder", {"character": bodies[0]})
	await ticks(3)
	recorder.start()
	move.start()
	await ticks(40)
	ghost.replay = recorder.stop()
	await ticks(20)
	for body in bodies:
		var hand: Vector3 = body.to_local(Humanoids.place(body.get_node("Model/Skeleton3D"), "mixamorig_LeftHand"))
		check_near(Vector2(hand.y, hand.z), Vector2(1.75, -0.3), 0.03)


func test_a_sprite_plays_by_pose_and_faces_the_way_of_its_character():
	var sprite := _sprite({"Idle": 2, "Run": 4, "Jump": 1, "Fall": 1})
	var camera: Camera3D = add("Camera3D", {"position": Vector3.BACK * 9})
	await ticks(5)
	check_eq([sprite.animation, sprite.is_playing()], [&"Idle", true])
	for step in [[1, false], [-1, true], [1, false]]:
		subject.steer = Vector2.RIGHT * step[0]
		await ticks(30)
		check_eq([sprite.animation, sprite.flip_h], [&"Run", step[1]])
	check_eq(sprite.billboard, BaseMaterial3D.BILLBOARD_FIXED_Y)
	camera.rotation.y = PI
	await frames(2)
	check(sprite.flip_h, "seen from behind")
	subject.jump()
	await ticks(2)
	while subject.velocity.y > 0.5:
		check_eq(sprite.animation, &"Jump")
		await ticks(1)
	await ticks(8)
	check_eq(sprite.animation, &"Fall")


func test_a_sprite_stands_along_any_up_and_is_a_billboard_again_under_the_worlds():
	var sprite := _sprite({"idle": 1, "run": 1})
	var body = sprite.get_parent()
	add("Camera3D", {"current": true, "position": Vector3(0, 0, 9)})
	body.teleport(Vector3(0, 5, 0))
	body.up_direction = Vector3.RIGHT
	await seconds(0.7)
	check_near(sprite.global_basis.y, Vector3.RIGHT)
	check_near(sprite.global_basis.z, Vector3.BACK)
	body.up_direction = Vector3.UP
	await seconds(0.7)
	check_eq([sprite.billboard, sprite.basis], [BaseMaterial3D.BILLBOARD_FIXED_Y, Basis.IDENTITY])


func test_a_sprite_that_faces_left_and_never_turns_is_flipped_by_its_movement():
	var sprite := _sprite({"idle": 1, "run": 1}, {"flip_h": true})
	subject.movement.turn_speed_degrees = 0
	for step in [[-1, false], [1, true], [0, true]]:
		subject.steer = Vector2.RIGHT * step[0]
		await ticks(30)
		check_eq(sprite.flip_h, step[1])
		animator.rebuild()


func test_a_sprite_plays_an_action_once():
	var sprite := _sprite({"idle": 1, "attack": 3})
	var finished := record(animator.action_finished)
	animator.play_action("attack")
	await frames(30)
	check_eq([sprite.animation, sprite.frame], [&"attack", 2])
	await frames(8)
	check_eq([sprite.animation, finished.size()], [&"idle", 1])


func test_a_puff_of_dust_beside_a_model_is_left_alone():
	var sprite := _sprite({"jump": 1, "land": 1})
	add(load(Humanoids.HERO + "hero.glb").instantiate(), {}, subject)
	sprite.animation = &"default"
	animator.rebuild()
	await frames(3)
	check_eq([sprite.animation, animator.get_clip_name("run")], [&"default", "run"])


## Each clip holds the head at its index along x.
func _marked(names: Array, properties := {}) -> void:
	var clips := {}
	for index in names.size():
		clips[names[index]] = Humanoids.clip(1, [Vector3(index, 0, 0)], "Skeleton3D:Head")
	_build(clips, properties)


func _build(clips: Dictionary, properties := {}) -> void:
	subject = subject if subject else add(Puppet.new())
	skeleton = add(Humanoids.with_clips(Humanoids.model(), clips), {}, subject).get_child(0)
	animator = add("PlatformerAnimator", properties, subject)


## A character with a sprite whose animations have these numbers of frames, at 5 a second.
func _sprite(counts: Dictionary, properties := {}) -> AnimatedSprite3D:
	var sheet := SpriteFrames.new()
	for animation in counts:
		sheet.add_animation(animation)
		for frame in counts[animation]:
			sheet.add_frame(animation, PlaceholderTexture2D.new())
	ground()
	subject = character(Vector3.ZERO)
	var sprite: AnimatedSprite3D = add("AnimatedSprite3D", properties.merged({"sprite_frames": sheet}), subject)
	animator = add("PlatformerAnimator", {}, subject)
	return sprite


func _mark() -> float:
	return skeleton.get_bone_pose_position(skeleton.find_bone("Head")).x


func _state() -> StringName:
	return animator["parameters/playback"].get_current_node()
