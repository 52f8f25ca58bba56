extends "../support/case.gd"

const Humanoids := preload("../support/humanoids.gd")

const Z_UP := Basis(Vector3.RIGHT, PI / 2)
const BACKWARD := Basis(Vector3.UP, PI)


func test_clips_point_the_limbs_of_every_makers_rig_as_their_source_does():
	var rigs := {
		"godot": Humanoids.model(),
		"mixamo": Humanoids.model("mixamo", 100, Z_UP, 0, rng),
		"unreal": Humanoids.model("unreal", 100, BACKWARD, 0.9, rng),
		"rigify": Humanoids.model("rigify", 1, Z_UP * BACKWARD, 0.5, rng),
	}
	for naming in rigs:
		context = naming
		var model: Node3D = add(rigs[naming])
		check_eq(PlatformerHumanoid.find_bones(model.get_child(0)), Humanoids.names(naming))
		check_lt(_worst_limb_degrees(model, Humanoids.names(naming)), 0.5)


func test_a_bone_map_names_unusual_bones():
	var bone_map := BoneMap.new()
	bone_map.profile = SkeletonProfileHumanoid.new()
	var bone_names := Humanoids.names("unknown")
	for bone in bone_names:
		bone_map.set_skeleton_bone_name(bone, bone_names[bone])
	var model: Node3D = add(Humanoids.model("unknown"))
	check_lt(_worst_limb_degrees(model, bone_names, bone_map), 0.5)

	var clip: Animation = load(Humanoids.HERO + "jump.vrma")
	expect_error("it is not a humanoid: it has no Hips, LeftUpperLeg")
	check_eq(PlatformerHumanoid.retarget(clip, model.get_child(0), model, null), null)
	bone_map.set_skeleton_bone_name("Head", "typo")
	expect_error('gives Head as "typo"')
	check_eq(PlatformerHumanoid.retarget(clip, model.get_child(0), model, bone_map), null)


func test_both_versions_of_vrm_load_and_animate_by_their_own_bone_map():
	for version in 2:
		context = "VRM %d" % version
		var model: Node3D = add(PlatformerHumanoid.parse_vrm(Humanoids.vrm(version)))
		model.rotation.y = 0.0 if version == 1 else PI
		check_eq(model.find_children("*", "MeshInstance3D", true, false).size(), 1)
		check_lt(_worst_limb_degrees(model, PlatformerHumanoid.find_bones(_skeleton(model))), 0.5)


func test_a_clip_plays_as_it_is_on_a_skeleton_that_godot_retargeted():
	var profile := SkeletonProfileHumanoid.new()
	var model: Node3D = add(Node3D.new())
	var skeleton: Skeleton3D = add(Skeleton3D.new(), {"name": "GeneralSkeleton", "motion_scale": 0.75}, model)
	skeleton.owner = model
	skeleton.unique_name_in_owner = true
	for index in profile.bone_size:
		skeleton.add_bone(profile.get_bone_name(index))
		skeleton.set_bone_parent(index, profile.find_bone(profile.get_bone_parent(index)))
		skeleton.set_bone_rest(index, profile.get_reference_pose(index))
	skeleton.reset_bone_poses()
	Humanoids.with_clips(model, {"clip": load(Humanoids.HERO + "land.vrma")})
	_seek(model, 0.6)
	check_near(Humanoids.place(skeleton, "LeftFoot").y, 0.0, 0.01)
	check_lt(Humanoids.place(skeleton, "LeftHand").y, Humanoids.place(skeleton, "LeftUpperArm").y - 0.3)


func test_a_file_outside_the_project_loads_under_its_own_name():
	var path := OS.get_temp_dir().path_join("Jump Start %d.VRMA" % OS.get_process_id())
	FileAccess.open(path, FileAccess.WRITE).store_buffer(Humanoids.hero_file("jump.vrma"))
	var clip := PlatformerHumanoid.load_vrma(path)
	DirAccess.remove_absolute(path)
	check_eq(clip.resource_name, path.get_file().get_basename())
	check_near(clip.length, 1.0, 1e-5)
	check_eq(clip.get_track_count(), load(Humanoids.HERO + "jump.vrma").get_track_count())
	expect_error("file not found")
	check_eq(PlatformerHumanoid.load_vrma(path), null)


func test_files_load_on_another_thread():
	var thread := Thread.new()
	var read := func():
		return [
			PlatformerHumanoid.parse_vrm(Humanoids.vrm(1)),
			PlatformerHumanoid.parse_vrma(Humanoids.hero_file("land.vrma"), "")
		]
	thread.start(read)
	while thread.is_alive():
		OS.delay_msec(1)
		await frames()
	var loaded: Array = thread.wait_to_finish()
	check_eq(PlatformerHumanoid.find_bones(_skeleton(add(loaded[0]))).size(), 20)
	check_near(loaded[1].length, 0.6, 1e-5)


func test_a_bad_file_gets_one_message_that_names_the_cause():
	var good := Humanoids.hero_file("jump.vrma")
	var legless := func(json): json.extensions.VRMC_vrm_animation.humanoid.humanBones.erase("leftLowerLeg")
	var files := {
		"it is empty": PackedByteArray(),
		"not binary glTF": "hello, world".to_utf8_buffer(),
		"cut short": good.slice(0, 5000),
		"plain glTF": Humanoids.hero_file("hero.glb"),
		"a VRM body, not a clip": Humanoids.vrm(1),
		"it has no LeftLowerLeg bone": Humanoids.edited(good, legless),
		"its own ancestor": Humanoids.edited(good, func(json): json.nodes[-1].children = [0]),
	}
	for cause in files:
		expect_error(cause)
		check_eq(PlatformerHumanoid.parse_vrma(files[cause], "clip"), null, cause)
	expect_error("a VRM clip, not a body")
	check_eq(PlatformerHumanoid.parse_vrm(good), null)


## Plays the hero's running jump on `model`, which faces +Z, beside the file's own nodes.
func _worst_limb_degrees(model: Node3D, bone_names: Dictionary, bone_map: BoneMap = null) -> float:
	var document := GLTFDocument.new()
	var state := GLTFState.new()
	document.append_from_buffer(Humanoids.hero_file("run_jump.vrma"), "", state)
	var source: Node3D = add(document.generate_scene(state, 30, false, false))
	var skeleton := _skeleton(model)
	var clip := PlatformerHumanoid.retarget(load(Humanoids.HERO + "run_jump.vrma"), skeleton, model, bone_map)
	Humanoids.with_clips(model, {"clip": clip})
	var worst := 0.0
	for time in [0.0, 0.2, 0.5, 0.9]:
		_seek(source, time)
		_seek(model, time)
		for side in ["Left", "Right"]:
			for limb in Humanoids.LIMBS:
				var wanted: Array = limb.map(func(bone): return source.find_child(side + bone).global_position)
				var shown: Array = limb.map(func(bone): return Humanoids.place(skeleton, bone_names[side + bone]))
				worst = maxf(worst, (wanted[1] - wanted[0]).angle_to(shown[1] - shown[0]))
	return rad_to_deg(worst)


func _skeleton(model: Node) -> Skeleton3D:
	return model.find_children("*", "Skeleton3D", true, false)[0]


func _seek(model: Node, time: float) -> void:
	var mixer: AnimationPlayer = model.get_node("AnimationPlayer")
	mixer.play(mixer.get_animation_list()[0])
	mixer.seek(time, true)
