class_name Merged
extends Node3D
## Draws the primitives under it as one mesh, and their shadows as a coarser one, so that a phone can draw the level.
##
## The parts stay apart in the editor. It leaves alone a moving body, a character or another Merged.

const SHADOW_DETAIL := 0.55

## It makes one mesh for each square of this size, so that those out of sight are not drawn. 0 makes one in all.
@export_range(0.0, 200.0, 1.0, "suffix:m") var cell_size := 0.0
## Scales the number of segments in round things. Lower it for what is only seen from afar.
@export_range(0.3, 1.0) var detail := 1.0
## A mesh whose middle is farther from the camera is not drawn, nor its shadow past half as far. 0 is no limit.
@export_range(0.0, 200.0, 1.0, "suffix:m") var view_distance := 0.0

var _seen: Dictionary[Vector2i, MeshMerger] = {}
var _shadows: Dictionary[Vector2i, MeshMerger] = {}


func _ready() -> void:
	if DisplayServer.get_name() == "headless":
		return
	_gather(self, Transform3D.IDENTITY)
	_show(_seen, false)
	_show(_shadows, true)


func _gather(parent: Node, parent_place: Transform3D) -> void:
	for child in parent.get_children():
		if child is not Node3D or child is Merged or child is AnimatableBody3D or child is PlatformerCharacter:
			continue
		var place := parent_place * (child as Node3D).transform
		var copies: MultiMesh = child.get(&"multimesh")
		var mesh: Mesh = copies.mesh if copies else child.get(&"mesh")
		if child is CPUParticles3D or not MeshMerger.can_merge(mesh):
			_gather(child, place)
			continue
		for index in copies.instance_count if copies else 1:
			_add(mesh, place * copies.get_instance_transform(index) if copies else place, child.get(&"cast_shadow"))
		child.free()


func _add(mesh: PrimitiveMesh, place: Transform3D, casts_shadow: bool) -> void:
	var cell := Vector2i((Vector2(place.origin.x, place.origin.z) / cell_size).round()) if cell_size else Vector2i.ZERO
	_merger_of(_seen, cell).add(mesh, place, detail)
	if casts_shadow:
		_merger_of(_shadows, cell).add(mesh, place.scaled_local(Vector3.ONE * 0.98), detail * SHADOW_DETAIL)


func _merger_of(mergers: Dictionary[Vector2i, MeshMerger], cell: Vector2i) -> MeshMerger:
	if cell not in mergers:
		mergers[cell] = MeshMerger.new()
	return mergers[cell]


func _show(mergers: Dictionary[Vector2i, MeshMerger], as_shadows: bool) -> void:
	for merger: MeshMerger in mergers.values():
		var drawn := MeshInstance3D.new()
		drawn.mesh = merger.commit(as_shadows)
		drawn.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		drawn.visibility_range_end = view_distance
		if as_shadows:
			drawn.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_SHADOWS_ONLY
			drawn.visibility_range_end /= 2.0
		add_child(drawn)
	mergers.clear()
