## Humanoid models, clips and files, as different tools make them.

const HERO := "res://addons/foothold/hero/"
## Each bone's parent and offset in a T-pose that faces +Z. `*` is Left or Right.
const BONES := {
	"Hips": ["", Vector3(0, 0.95, 0)],
	"Spine": ["Hips", Vector3(0, 0.2, 0)],
	"Head": ["Spine", Vector3(0, 0.4, 0)],
	"*UpperLeg": ["Hips", Vector3(0.1, -0.05, 0)],
	"*LowerLeg": ["*UpperLeg", Vector3(0, -0.4, 0)],
	"*Foot": ["*LowerLeg", Vector3(0, -0.4, 0)],
	"*UpperArm": ["Spine", Vector3(0.2, 0.25, 0)],
	"*LowerArm": ["*UpperArm", Vector3(0.3, 0, 0)],
	"*Hand": ["*LowerArm", Vector3(0.25, 0, 0)],
}
## The words for left and right, then a name for each of BONES.
const NAMINGS := {
	"godot": "Left Right Hips Spine Head *UpperLeg *LowerLeg *Foot *UpperArm *LowerArm *Hand",
	"mixamo": "Left Right @Hips @Spine @Head @*UpLeg @*Leg @*Foot @*Arm @*ForeArm @*Hand",
	"unreal": "l r pelvis spine_01 head thigh_* calf_* foot_* upperarm_* lowerarm_* hand_*",
	"rigify": "L R #spine #spine.001 #head #thigh.* #shin.* #foot.* #upper_arm.* #forearm.* #hand.*",
	"mirrored": "r l hip waist head *-thigh *-leg *-foot *-arm *-forearm *-hand",
	"unknown": "i d cadera tronco cabeza muslo_* pierna_* pie_* brazo_* antebrazo_* mano_*",
}
const LIMBS := [["UpperLeg", "LowerLeg"], ["LowerLeg", "Foot"], ["UpperArm", "LowerArm"], ["LowerArm", "Hand"]]


## Each bone's name in Godot's profile, to its name in `naming`.
static func names(naming: String) -> Dictionary:
	var words: PackedStringArray = NAMINGS[naming].replace("@", "mixamorig_").replace("#", "DEF-").split(" ")
	var result := {}
	for side in 2:
		for index in BONES.size():
			var bone: String = BONES.keys()[index].replace("*", ["Left", "Right"][side])
			result[bone] = words[index + 2].replace("*", words[side])
	return result


## A model whose only child is a Skeleton3D, `unit` to the metre and turned by `stance` inside.
## `rng` gives its bones random axes, and `droop` lowers its arms by that many radians.
static func model(naming := "godot", unit := 1.0, stance := Basis.IDENTITY, droop := 0.0, rng = null) -> Node3D:
	var skeleton := Skeleton3D.new()
	skeleton.name = "Skeleton3D"
	skeleton.basis = stance.inverse() / unit
	var bone_names := names(naming)
	var places := {"": Vector3.ZERO}
	var rests := {"": Transform3D.IDENTITY}
	for bone: String in bone_names:
		var side := "Right" if bone.begins_with("Right") else "Left"
		var entry: Array = BONES[bone.replace(side, "*")]
		var parent: String = entry[0].replace("*", side)
		var offset: Vector3 = entry[1].rotated(Vector3.FORWARD, droop if parent.ends_with("Arm") else 0.0)
		places[bone] = places[parent] + offset * Vector3(-1 if side == "Right" else 1, 1, 1)
		var axes := Basis.from_euler(Vector3(rng.randf(), rng.randf(), rng.randf()) * TAU) if rng else Basis.IDENTITY
		rests[bone] = Transform3D(axes, stance * places[bone] * unit)
		var index := skeleton.add_bone(bone_names[bone])
		skeleton.set_bone_parent(index, skeleton.find_bone(bone_names[parent]) if parent else -1)
		skeleton.set_bone_rest(index, rests[parent].inverse() * rests[bone])
	skeleton.reset_bone_poses()
	var root := Node3D.new()
	root.add_child(skeleton)
	return root


## Gives a model an AnimationPlayer with these clips, by name.
static func with_clips(root: Node3D, clips: Dictionary) -> Node3D:
	var library := AnimationLibrary.new()
	for clip_name: String in clips:
		library.add_animation(clip_name, clips[clip_name])
	var player := AnimationPlayer.new()
	player.name = "AnimationPlayer"
	player.add_animation_library("", library)
	root.add_child(player)
	return root


## A clip that moves `path` through `positions`.
static func clip(seconds: float, positions: Array, path := "Skeleton3D:Hips") -> Animation:
	var result := Animation.new()
	result.length = seconds
	result.add_track(Animation.TYPE_POSITION_3D)
	result.track_set_path(0, path)
	for index in positions.size():
		result.position_track_insert_key(0, seconds * index / maxi(positions.size() - 1, 1), positions[index])
	return result


## Where a bone is in the world.
static func place(skeleton: Skeleton3D, bone_name: String) -> Vector3:
	return skeleton.global_transform * skeleton.get_bone_global_pose(skeleton.find_bone(bone_name)).origin


static func hero_file(file: String) -> PackedByteArray:
	return FileAccess.get_file_as_bytes(HERO + file)


## A binary glTF file after `change` has been called on its JSON.
static func edited(glb: PackedByteArray, change: Callable) -> PackedByteArray:
	var end := 20 + glb.decode_u32(12)
	var json: Dictionary = JSON.parse_string(glb.slice(20, end).get_string_from_utf8())
	change.call(json)
	var text := JSON.stringify(json).to_utf8_buffer()
	text.append_array(" ".repeat(posmod(-text.size(), 4)).to_utf8_buffer())
	var result := glb.slice(0, 20) + text + glb.slice(end)
	result.encode_u32(8, result.size())
	result.encode_u32(12, text.size())
	return result


## The hero as a VRM whose bones all have one meaningless name. VRM 0.x faces -Z.
static func vrm(version: int) -> PackedByteArray:
	var change := func(json: Dictionary) -> void:
		var by_name := {}
		var listed := []
		for index in json.nodes.size():
			var bone: String = json.nodes[index].name.to_camel_case()
			by_name[bone] = {"node": index}
			listed.append({"bone": bone, "node": index})
			json.nodes[index].name = "骨"
		var extension: String = ["VRM", "VRMC_vrm"][version]
		json.extensions = {extension: {"humanoid": {"humanBones": [listed, by_name][version]}}}
		json.extensionsRequired = [extension]
		json.nodes[0].rotation = [0, 1 - version, 0, version]
	return edited(hero_file("hero.glb"), change)


## A binary glTF file with a picture on its first material.
static func textured(glb: PackedByteArray) -> PackedByteArray:
	var png := Image.create_empty(8, 8, false, Image.FORMAT_RGB8).save_png_to_buffer()
	var data_header := 20 + glb.decode_u32(12)
	var offset := glb.decode_u32(data_header)
	var longer := glb + png
	longer.resize(longer.size() + posmod(-png.size(), 4))
	longer.encode_u32(data_header, longer.size() - data_header - 8)
	var change := func(json: Dictionary) -> void:
		json.buffers[0].byteLength = offset + png.size()
		json.images = [{"name": "skin", "mimeType": "image/png", "bufferView": json.bufferViews.size()}]
		json.bufferViews.append({"buffer": 0, "byteOffset": offset, "byteLength": png.size()})
		json.textures = [{"source": 0}]
		json.materials[0].pbrMetallicRoughness.baseColorTexture = {"index": 0}
	return edited(longer, change)
