extends "../support/case.gd"
## How the animator finds a model and its clips.

const Humanoids := preload("../support/humanoids.gd")

const REST := Vector3(0, 0.95, 0)

var hero


func before_each():
	ground()
	hero = character(Vector3.ZERO)


func test_missing_clips_fall_back_to_the_nearest():
	_model(["Armature|Idle", "Armature|Run", "Jump_Start", "Dance"])
	var animator = _animator()
	var expected := {
		"turn_left": "Armature|Idle", "run_jump": "Jump_Start", "fall": "Jump_Start", "land": "Armature|Idle"
	}
	for pose in expected:
		check_eq(animator.get_clip_name(pose), expected[pose])
	check_near(hero.land_seconds, 1.04, 1e-5)


func test_a_jump_that_stands_in_for_a_fall_is_held_at_its_middle():
	var jump := Humanoids.clip(0.2, [Vector3.ZERO, Vector3.RIGHT], "Skeleton3D:Head")
	var model: Node3D = add(Humanoids.with_clips(Humanoids.model(), {"jump": jump}), {}, hero)
	_animator()
	hero.teleport(Vector3.UP * 20)
	await frames(40)
	check_near(model.get_child(0).get_bone_pose_position(2).x, 0.5, 1e-3)


func test_a_name_can_be_overridden_while_it_plays():
	_model(["idle", "Dance"])
	var animator = _animator()
	animator.idle_clip = "Dance"
	await frames()
	check_eq(animator.get_clip_name("idle"), "Dance")
	expect_warning('idle_clip is "Dunce", but the clips are: Dance, idle')
	animator.idle_clip = "Dunce"
	await frames()
	check_eq(animator.get_clip_name("idle"), "idle")


func test_the_models_clips_are_never_changed_and_a_crowd_shares_its_copies():
	var land := Humanoids.clip(0.8, [Vector3.UP * 1.69, REST, REST])
	var clips := {"idle": Humanoids.clip(1, [REST]), "land": land}
	var animators := []
	for who in [hero, character(Vector3.RIGHT * 3)]:
		add(Humanoids.with_clips(Humanoids.model(), clips), {}, who)
		animators.append(add("PlatformerAnimator", {}, who))
	check_eq(animators[0].get_animation("land"), animators[1].get_animation("land"))
	check_near(animators[0].get_animation("land").position_track_interpolate(0, 0).y, REST.y, 1e-4)
	check_eq(animators[0].get_animation("idle").loop_mode, Animation.LOOP_LINEAR)
	check_near(land.position_track_interpolate(0, 0).y, 1.69, 1e-4)
	check_eq(clips.idle.loop_mode, Animation.LOOP_NONE)
	land.length = 0.5
	animators[0].rebuild()
	check_near(hero.land_seconds, 0.5, 1e-5)


func test_a_skeleton_with_only_hips_still_loses_its_fall():
	var model := Node3D.new()
	var skeleton: Skeleton3D = add(Skeleton3D.new(), {"name": "Skeleton3D"}, model)
	skeleton.set_bone_rest(skeleton.add_bone("Hips"), Transform3D(Basis.IDENTITY, REST))
	add(
		Humanoids.with_clips(model, {"land": Humanoids.clip(1, [Vector3.UP * 1.69, Vector3.UP * 0.67, REST])}), {}, hero
	)
	var land: Animation = _animator().get_animation("land")
	check_near(land.position_track_interpolate(0, 0).y, REST.y, 1e-4)
	check_near(land.position_track_interpolate(0, 0.5).y, 0.67, 1e-4)


func test_a_model_ends_up_facing_forward_however_it_was_placed():
	for yaw in [0.0, PI]:
		for stance in [Basis.IDENTITY, Basis(Vector3.RIGHT, PI / 2)]:
			var who = character(Vector3(yaw * 3, 0, 3 + stance.y.y * 3), {"rotation": Vector3.UP})
			var model: Node3D = add(
				Humanoids.model("unreal", 100, stance, 0.8, rng), {"rotation": Vector3.UP * yaw}, who
			)
			add("PlatformerAnimator", {"clips": _hero_clips()}, who)
			await frames(2)
			check_lt(who.to_local(Humanoids.place(model.get_child(0), "thigh_l")).x, -0.05)
	var placed := _model(["idle"])
	_animator({"model_facing": PlatformerAnimator.FACING_AS_PLACED})
	check_eq(placed.rotation.y, 0.0)


func test_a_scene_in_clips_is_retargeted_and_named_by_its_file():
	var swing := Animation.new()
	swing.add_track(Animation.TYPE_ROTATION_3D)
	swing.track_set_path(0, "Skeleton3D:mixamorig_LeftArm")
	swing.rotation_track_insert_key(0, 0, Quaternion(Vector3.BACK, PI / 2))
	var download := Humanoids.with_clips(Humanoids.model("mixamo", 100), {"mixamo_com": swing})
	for child in download.get_children():
		child.owner = download
	var scene := PackedScene.new()
	scene.pack(download)
	scene.resource_path = "res://Breathing Idle.FBX"
	download.free()
	var skeleton: Skeleton3D = add(Humanoids.model("unreal", 1, Basis.IDENTITY, 0.8, rng), {}, hero).get_child(0)
	var clips: Array[Resource] = [scene]
	_animator({"clips": clips})
	await frames(2)
	check_gt(Humanoids.place(skeleton, "upperarm_l").direction_to(Humanoids.place(skeleton, "hand_l")).y, 0.999)


func test_a_model_made_of_nodes_keeps_the_parts_that_a_clip_leaves_alone():
	var model := Node3D.new()
	var leg: Node3D = add(Node3D.new(), {"name": "leg", "position": Vector3.UP}, model)
	add(Node3D.new(), {"name": "arm"}, model)
	var clips := {"idle": Humanoids.clip(1, [Vector3.ONE], "arm"), "walk": Humanoids.clip(1, [Vector3.RIGHT], "leg")}
	add(Humanoids.with_clips(model, clips), {}, hero)
	_animator({"model_facing": PlatformerAnimator.FACING_PLUS_Z})
	await frames(3)
	check_near(leg.position, Vector3.UP, 1e-5)
	check_near(model.basis.z, Vector3.FORWARD, 1e-5)
	hero.steer = Vector2.UP
	await frames(20)
	check_near(leg.position, Vector3.RIGHT, 1e-5)


func test_a_model_may_come_later_or_be_swapped():
	var animator = _animator()
	var first := _model(["idle"])
	await frames(2)
	check_eq(animator.get_clip_name("idle"), "idle")
	first.queue_free()
	_model(["Stand"])
	await frames(2)
	check_eq(animator.get_clip_name("idle"), "Stand")


func test_the_trees_own_player_and_libraries_are_used():
	_model(["idle", "run", "jump"])
	var second := _model(["Stand"])
	var animator = _animator({"anim_player": second.get_node("AnimationPlayer").get_path()})
	await frames(2)
	animator.rebuild()
	check_eq(animator.get_clip_name("idle"), "Stand")

	var other = character(Vector3.RIGHT * 3)
	add(Humanoids.model(), {"name": "Model"}, other)
	var library := AnimationLibrary.new()
	library.add_animation("Idle", Humanoids.clip(1, [REST], "Model/Skeleton3D:Hips"))
	animator = PlatformerAnimator.new()
	animator.add_animation_library("moves", library)
	add(animator, {}, other)
	await frames(2)
	animator.rebuild()
	await frames(2)
	check_eq(animator.get_clip_name("idle"), "Idle")


func test_clips_takes_any_kind_of_array():
	add(Humanoids.model(), {}, hero)
	var animator = _animator()
	var typed: Array[Animation] = [load(Humanoids.HERO + "land.vrma")]
	for clips in [[load(Humanoids.HERO + "jump.vrma")], typed]:
		animator.clips = clips
		await frames()
		check_eq(animator.get_clip_name("idle"), clips[0].resource_name)


func test_a_duplicate_of_a_playing_character_plays():
	_model(["Stand", "Jog"])
	_animator({"name": "Animator"})
	await frames(2)
	var copy = add(hero.duplicate(), {"position": Vector3.RIGHT * 3})
	copy.steer = Vector2.UP
	await frames(5)
	check_eq(copy.get_node("Animator").get_clip_name("run"), "Jog")
	check_eq(copy.get_node("Animator")["parameters/playback"].get_current_node(), &"run")


func test_it_plays_on_after_leaving_the_tree_and_coming_back():
	_model(["idle", "run"])
	var animator = _animator()
	await frames(2)
	remove_child(hero)
	await frames(2)
	add_child(hero)
	hero.steer = Vector2.UP
	await frames(3)
	check_eq(animator["parameters/playback"].get_current_node(), &"run")


func test_it_may_be_freed_in_the_frame_that_it_is_changed():
	_model(["idle"])
	var animator = _animator()
	animator.idle_clip = "idle"
	animator.scale_run_to_speed = false
	animator.free()
	await frames(2)
	check_eq(hero.get_pose(), &"idle")


func test_a_clip_in_the_models_player_that_was_made_for_another_path_still_plays():
	var crouch := Humanoids.clip(1, [REST / 2], "Armature/Skeleton3D:Hips")
	var model: Node3D = add(Humanoids.with_clips(Humanoids.model(), {"idle": crouch}), {}, hero)
	_animator()
	await frames(3)
	check_near(model.get_child(0).get_bone_pose_position(0), REST / 2, 1e-4)


func test_autoplay_does_not_fight_it():
	var model := Humanoids.with_clips(
		Humanoids.model(), {"idle": Humanoids.clip(1, [REST]), "x": Humanoids.clip(9, [REST * 2])}
	)
	model.get_node("AnimationPlayer").autoplay = "x"
	var who = PlatformerCharacter.new()
	add("PlatformerAnimator", {}, who)
	add(model, {}, who)
	add(who, {"position": Vector3.RIGHT * 3})
	await frames(3)
	check_near(model.get_child(0).get_bone_pose_position(0), REST, 1e-4)


func test_each_mistake_gets_one_warning():
	expect_warning("under a PlatformerCharacter")
	add("PlatformerAnimator")
	expect_warning("Put a model")
	var animator = _animator()
	await frames(2)
	expect_warning("No clip's name says which pose")
	var model := _model(["Dance"])
	await frames(2)
	model.free()
	add(Humanoids.model("unknown"), {}, hero)
	expect_warning('Cannot play "jump": the model cannot take it, as it is not a humanoid')
	animator.clips = _hero_clips()
	await frames(2)
	check_eq(animator.get_clip_name("jump"), "")


func _model(clip_names: Array) -> Node3D:
	var clips := {}
	for clip_name in clip_names:
		clips[clip_name] = Humanoids.clip(1, [REST])
	return add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero)


func _animator(properties := {}):
	return add("PlatformerAnimator", properties, hero)


func _hero_clips() -> Array[Resource]:
	return [load(Humanoids.HERO + "jump.vrma")]
