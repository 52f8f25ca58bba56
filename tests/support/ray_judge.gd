extends RefCounted
## Casts the same rays through Godot's physics and through a FootholdLevelView, and notes where they differ.

const TOLERANCE := 0.005

var rays := 0
var hits := 0
var faults: Array[String] = []

var _view: RefCounted
var _space: PhysicsDirectSpaceState3D
var _ball := SphereShape3D.new()


func _init(view: RefCounted, world: World3D) -> void:
	_view = view
	_ball.radius = TOLERANCE
	_space = world.direct_space_state


func compare(from: Vector3, to: Vector3, mask := 0xFFFFFFFF) -> void:
	var ours: Dictionary = _view.ray(from, to, mask)
	# Godot's rays ignore a shape that they start in, where ours stop at once.
	if ours and (ours.position - from).dot(ours.normal) > -TOLERANCE:
		return
	var theirs := _cast(from, to, mask)
	rays += 1
	hits += int(not theirs.is_empty())
	if _agree(ours, theirs, to):
		return
	# A ray that passes an edge within the tolerance may go either way.
	var across := Basis.looking_at(to - from, Vector3(0.3, 0.9, 0.1))
	for i in 8:
		var shift := across * Vector3(cos(i * TAU / 8), sin(i * TAU / 8), 0) * TOLERANCE
		if _agree(ours, _cast(from + shift, to + shift, mask), to):
			return
	if ours and _is_on_height_map(ours) and not _is_nearer(theirs, ours, from):
		return
	faults.append("from %s to %s: Godot has %s, we have %s" % [from, to, _show(theirs), _show(ours)])


## Godot Physics loses rays that enter a height map from the side; its shape queries do not.
func _is_on_height_map(hit: Dictionary) -> bool:
	if _space.get_class().begins_with("Jolt"):
		return false
	var query := PhysicsShapeQueryParameters3D.new()
	query.shape = _ball
	query.transform.origin = hit.position + hit.normal * TOLERANCE / 4
	return _space.intersect_shape(query).any(func(met): return _type_of(met) == PhysicsServer3D.SHAPE_HEIGHTMAP)


func _is_nearer(hit: Dictionary, other: Dictionary, from: Vector3) -> bool:
	return not hit.is_empty() and from.distance_to(hit.position) < from.distance_to(other.position)


func _type_of(hit: Dictionary) -> int:
	return PhysicsServer3D.shape_get_type(PhysicsServer3D.body_get_shape(hit.rid, hit.shape))


func _cast(from: Vector3, to: Vector3, mask: int) -> Dictionary:
	return _space.intersect_ray(PhysicsRayQueryParameters3D.create(from, to, mask))


func _agree(ours: Dictionary, theirs: Dictionary, end: Vector3) -> bool:
	if ours and theirs:
		var apart: Vector3 = ours.position - theirs.position
		return absf(apart.dot(ours.normal)) <= TOLERANCE and apart.length() < 40 * TOLERANCE
	var only := ours if ours else theirs
	return only.is_empty() or absf((only.position - end).dot(only.normal)) <= TOLERANCE


func _show(hit: Dictionary) -> String:
	if hit.is_empty():
		return "nothing"
	var where: String = hit.collider.get_path() if hit.collider else "a server body"
	if hit.has("rid"):
		where += ", shape type %d" % _type_of(hit)
	return "%s on %s" % [hit.position, where]
