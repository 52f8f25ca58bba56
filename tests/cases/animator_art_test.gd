extends "../support/case.gd"
## Models and clips with the quirks of published ones.

const Humanoids := preload("../support/humanoids.gd")

const REST := Vector3(0, 0.95, 0)

var hero


func before_each():
	ground()
	hero = character(Vector3.ZERO)


func test_a_scene_that_inherits_or_holds_an_imported_model_is_turned_round():
	var folder := DirAccess.create_temp("foothold")
	var model := _blocky()
	for child in model.get_children():
		child.owner = model
	var imported := PackedScene.new()
	imported.pack(model)
	model.free()
	imported.take_over_path("res://blocky.GLB")
	var inherits := '[node name="Model" instance=ExtResource("1")]'
	var holds := '[node name="Model" type="Node3D"]\n[node name="Inner" parent="." instance=ExtResource("1")]'
	var base := imported.resource_path
	for nodes in [inherits, inherits, holds]:
		var path := folder.get_current_dir().path_join("%d.tscn" % rng.randi())
		var header := '[gd_scene format=3]\n[ext_resource type="PackedScene" path="%s" id="1"]\n' % base
		FileAccess.open(path, FileAccess.WRITE).store_string(header + nodes + "\n")
		base = path
		var who = character(Vector3.RIGHT * 3 * get_child_count())
		var leg: Node3D = add(load(path).instantiate(), {}, who).find_child("leg")
		add("PlatformerAnimator", {}, who).rebuild()
		check_near(leg.global_basis.z, Vector3.FORWARD, 1e-5, nodes)


func test_a_rig_whose_sides_are_named_from_in_front_faces_forward_and_takes_clips():
	var walk := Animation.new()
	walk.add_track(Animation.TYPE_ROTATION_3D)
	walk.track_set_path(0, "Skeleton3D:r-leg")
	walk.rotation_track_insert_key(0, 0, Quaternion(Vector3.RIGHT, 0.8))
	var model: Node3D = add(Humanoids.with_clips(Humanoids.model("mirrored"), {"walk": walk}), {}, hero)
	add("PlatformerAnimator", {"clips": [load(Humanoids.HERO + "land.vrma")], "idle_clip": "land"}, hero)
	await frames(10)
	check_near(model.basis.z, Vector3.FORWARD, 1e-5)
	var knee := Humanoids.place(model.get_child(0), "r-leg")
	check_lt(knee.z, Humanoids.place(model.get_child(0), "r-foot").z - 0.1, "the knee bends forward")
	check_lt(knee.x, 0.0)


func test_clips_that_cannot_play_lose_to_the_models_own():
	var model: Node3D = add(_blocky(), {}, hero)
	var elsewhere := Humanoids.clip(1, [Vector3.ONE], "wing")
	elsewhere.resource_name = "idle"
	expect_warning("the model has no Skeleton3D")
	expect_warning('Cannot play "idle": it moves none')
	add("PlatformerAnimator", {"clips": [load(Humanoids.HERO + "hero.glb"), elsewhere]}, hero)
	await frames(3)
	check_near(model.get_node("leg").position, Vector3.UP, 1e-5)
	hero.steer = Vector2.UP
	await frames(20)
	check_near(model.get_node("leg").position, Vector3.RIGHT, 1e-5)


func test_one_bone_in_common_does_not_make_a_clip_playable():
	var other := Humanoids.clip(1, [REST * 2])
	for bone in ["Fin", "Tail", "Jaw"]:
		other.track_set_path(other.add_track(Animation.TYPE_ROTATION_3D), "Skeleton3D:" + bone)
	other.resource_name = "idle"
	add(Humanoids.with_clips(Humanoids.model(), {"Stand": Humanoids.clip(1, [REST])}), {}, hero)
	expect_warning("made for other bones")
	var animator = add("PlatformerAnimator", {"clips": [other]}, hero)
	await frames(2)
	check_eq(animator.get_clip_name("idle"), "Stand")


func test_a_jump_loop_that_lost_its_suffix_is_the_fall():
	var clips := {}
	for clip_name in ["Idle", "Jump", "Jump_Start", "NinjaJump_Idle"]:
		clips[clip_name] = Humanoids.clip(1, [REST])
		clips[clip_name].loop_mode = Animation.LOOP_NONE if clip_name == "Jump_Start" else Animation.LOOP_LINEAR
	add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero)
	var animator = add("PlatformerAnimator", {}, hero)
	check_eq([animator.get_clip_name("jump"), animator.get_clip_name("fall")], ["Jump_Start", "Jump"])


func test_a_jumps_crouches_are_not_played_in_the_air():
	var heights := [0.95, 0.6, 0.95, 1.4, 1.4, 0.95, 0.6, 0.95].map(func(y): return Vector3.UP * y)
	var clips := {"idle": Humanoids.clip(1, [REST]), "jump": Humanoids.clip(0.7, heights)}
	var skeleton: Skeleton3D = add(Humanoids.with_clips(Humanoids.model(), clips), {}, hero).get_child(0)
	var animator = add("PlatformerAnimator", {}, hero)
	for timed in [false, true]:
		animator.time_jump_to_apex = timed
		await ticks(20)
		hero.jump()
		await ticks(2)
		while not hero.is_on_floor():
			check_gt(skeleton.get_bone_pose_position(0).y, 0.85)
			await frames()


## A model with no skeleton.
func _blocky() -> Node3D:
	var model := Node3D.new()
	add(Node3D.new(), {"name": "leg"}, model)
	var clips := {"idle": Humanoids.clip(1, [Vector3.UP], "leg"), "walk": Humanoids.clip(1, [Vector3.RIGHT], "leg")}
	return Humanoids.with_clips(model, clips)
