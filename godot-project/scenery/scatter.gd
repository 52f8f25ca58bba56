@tool
class_name Scatter
extends Node3D
## Strews copies of a scene's meshes over a rectangle, with one draw call for each mesh and no colliders.

@export var scene: PackedScene
@export var count := 20
## The rectangle's size in x and z, and that of a clear one in its middle.
@export var area := Vector2(10, 10)
@export var hole := Vector2.ZERO
## The least and the greatest scale.
@export var scales := Vector2(0.8, 1.3)
## If set, the copies stand on it, and keep off its footpath and out of its pond.
@export var terrain: Terrain


func _ready() -> void:
	strew()


func strew() -> void:
	for child in get_children():
		child.free()
	if not scene:
		return
	var places := _places()
	var model := scene.instantiate()
	for part: MeshInstance3D in model.find_children("*", "MeshInstance3D"):
		var copies := MultiMeshInstance3D.new()
		copies.cast_shadow = part.cast_shadow
		copies.physics_interpolation_mode = Node.PHYSICS_INTERPOLATION_MODE_OFF
		copies.multimesh = MultiMesh.new()
		copies.multimesh.transform_format = MultiMesh.TRANSFORM_3D
		copies.multimesh.mesh = part.mesh
		copies.multimesh.instance_count = places.size()
		add_child(copies)
		for index in places.size():
			copies.multimesh.set_instance_transform(index, places[index] * part.transform)
	model.free()


func _places() -> Array[Transform3D]:
	var random := RandomNumberGenerator.new()
	random.seed = hash([name, global_position])
	var places: Array[Transform3D] = []
	for attempt in count:
		var point := Vector2(random.randf() - 0.5, random.randf() - 0.5) * area
		var height := terrain.height_at(point) if terrain else 0.0
		if Rect2(-hole / 2.0, hole).has_point(point) or height < 0.0:
			continue
		if terrain and terrain.distance_to_footpath(point) < 1.7:
			continue
		var turned := Basis(Vector3.UP, random.randf() * TAU) * random.randf_range(scales.x, scales.y)
		places.append(Transform3D(turned, Vector3(point.x, height, point.y)))
	return places
