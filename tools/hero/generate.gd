extends SceneTree
## Writes the hero's model and clips into addons/foothold/hero, and two clips into the example. From the repository's root:
##
##     godot --headless -s tools/hero/generate.gd

const Body := preload("body.gd")
const Bones := preload("bones.gd")
const Glb := preload("glb.gd")
const Jumps := preload("jumps.gd")
const Loops := preload("loops.gd")
const Moves := preload("moves.gd")
const Puppet := preload("puppet.gd")

const FRAME_RATE := 30
const NEAREST := 9728
const EXAMPLE := "../../../godot-project/moves/"


func _initialize() -> void:
	var folder: String = get_script().resource_path.get_base_dir().path_join("../../addons/foothold/hero")
	var files := {
		"hero.glb": _model(),
		"jump.vrma": _vrma("jump", 1.0, _through(Jumps.jump())),
		"run_jump.vrma": _vrma("run_jump", 1.0, _through(Jumps.run_jump())),
		"land.vrma": _vrma("land", 0.6, _through(Jumps.land())),
		EXAMPLE + "grind.vrma": _vrma("grind", 0.8, Moves.grind),
		EXAMPLE + "swing.vrma": _vrma("swing", 1.2, Moves.swing),
	}
	for file_name: String in files:
		var file := FileAccess.open(folder.path_join(file_name), FileAccess.WRITE)
		if file == null or not file.store_buffer(files[file_name].to_bytes()):
			push_error("Cannot write %s in %s" % [file_name, folder])
			quit(1)
			return
	quit()


func _model() -> Glb:
	var glb := Glb.new()
	var nodes := _add_bones(glb, Bones.names())
	var binds := PackedFloat32Array()
	for bone: String in nodes:
		var place := -Bones.place(bone)
		binds.append_array([1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, place.x, place.y, place.z, 1])
	var matrices := glb.add_accessor(binds.to_byte_array(), Glb.FLOAT, "MAT4")
	glb.json.skins = [{"joints": nodes.values(), "inverseBindMatrices": matrices}]
	var palette := Image.create_empty(Body.PALETTE.size(), 1, false, Image.FORMAT_RGB8)
	for index in Body.PALETTE.size():
		palette.set_pixel(index, 0, Body.PALETTE[index])
	glb.json.images = [
		{"name": "palette", "mimeType": "image/png", "bufferView": glb.add_view(palette.save_png_to_buffer())}
	]
	glb.json.samplers = [{"magFilter": NEAREST, "minFilter": NEAREST}]
	glb.json.textures = [{"source": 0, "sampler": 0}]
	glb.json.materials = [_material("Body", Color.WHITE), _material("Jacket", Body.JACKET)]
	glb.json.meshes = [
		{"name": "Fox", "primitives": [Body.body().to_primitive(glb, 0), Body.jacket().to_primitive(glb, 1)]}
	]
	glb.add_node("Fox", 0, {"mesh": 0, "skin": 0})
	# Godot's importer takes the suffix off and makes the clip loop.
	_add_clip(glb, nodes, "idle-loop", 3.2, Loops.idle)
	_add_clip(glb, nodes, "run-loop", Loops.RUN_SECONDS, Loops.run)
	_add_clip(glb, nodes, "turn_left-loop", 0.4, Loops.turn.bind(1))
	_add_clip(glb, nodes, "turn_right-loop", 0.4, Loops.turn.bind(-1))
	_add_clip(glb, nodes, "fall-loop", 0.6, Loops.fall)
	_add_clip(glb, nodes, "air_jump", 0.8, Moves.air_jump)
	_add_clip(glb, nodes, "wall_slide-loop", 0.4, Moves.wall_slide)
	_add_clip(glb, nodes, "dash-loop", 0.2, Moves.dash)
	_add_clip(glb, nodes, "crouch-loop", 2.0, Moves.crouch)
	_add_clip(glb, nodes, "crawl-loop", Moves.CRAWL_SECONDS, Moves.crawl)
	_add_clip(glb, nodes, "slide-loop", 0.4, Moves.slide)
	_add_clip(glb, nodes, "hang-loop", 1.6, Moves.hang)
	_add_clip(glb, nodes, "mantle", 0.4, Moves.mantle)
	_add_clip(glb, nodes, "climb-loop", Moves.CLIMB_SECONDS, Moves.climb)
	_add_clip(glb, nodes, "swim-loop", 0.8, Moves.swim)
	_add_clip(glb, nodes, "tread-loop", 1.4, Moves.tread)
	_add_clip(glb, nodes, "glide-loop", 1.2, Moves.glide)
	_add_clip(glb, nodes, "pound", 10 / 30.0, Moves.pound)
	return glb


func _vrma(clip_name: String, seconds: float, pose_at: Callable) -> Glb:
	var glb := Glb.new()
	var nodes := _add_bones(
		glb, Bones.names().filter(func(bone: String) -> bool: return bone not in Bones.NOT_HUMANOID)
	)
	var human_bones := {}
	for bone: String in nodes:
		if not bone.ends_with("Eye"):
			human_bones[bone.to_camel_case()] = {"node": nodes[bone]}
	glb.add_extension("VRMC_vrm_animation", {"specVersion": "1.0", "humanoid": {"humanBones": human_bones}})
	_add_clip(glb, nodes, clip_name, seconds, pose_at)
	return glb


func _through(keys: Dictionary) -> Callable:
	return func(phase: float) -> Dictionary: return Puppet.between(keys, phase)


## Returns each bone's node.
func _add_bones(glb: Glb, bones: Array) -> Dictionary:
	var root_node := glb.add_node("Rig", -1)
	var nodes := {}
	for bone: String in bones:
		var fields := {"translation": Glb.numbers([Bones.offset(bone)])}
		nodes[bone] = glb.add_node(bone, nodes.get(Bones.parent(bone), root_node), fields)
	return nodes


func _add_clip(glb: Glb, nodes: Dictionary, clip_name: String, seconds: float, pose_at: Callable) -> void:
	var steps := roundi(seconds * FRAME_RATE)
	var poses := range(steps + 1).map(func(step: int) -> Dictionary: return pose_at.call(float(step) / steps))
	var from_rest := func(pose: Dictionary, rest: Vector3, control: String) -> Vector3:
		return rest + Puppet.control(pose, control)
	var hips := func(pose: Dictionary) -> Vector3:
		return Bones.place("Hips") + Puppet.control(pose, "seat") + Puppet.control(pose, "shift")
	var tracks := [[nodes.Hips, "translation", poses.map(hips)]]
	var rotations := poses.map(Puppet.rotations)
	for bone: String in nodes:
		if bone in rotations[0]:
			tracks.append(
				[nodes[bone], "rotation", rotations.map(func(all: Dictionary) -> Quaternion: return all[bone])]
			)
		elif bone.ends_with("Eye") and "eyes" in poses[0] and "skins" in glb.json:
			tracks.append([nodes[bone], "scale", poses.map(from_rest.bind(Vector3.ONE, "eyes"))])
	glb.add_animation(clip_name, seconds, tracks)


func _material(material_name: String, color: Color) -> Dictionary:
	var linear := color.srgb_to_linear()
	var surface := {"baseColorFactor": [linear.r, linear.g, linear.b, 1], "metallicFactor": 0, "roughnessFactor": 0.85}
	surface.baseColorTexture = {"index": 0}
	return {"name": material_name, "pbrMetallicRoughness": surface}
