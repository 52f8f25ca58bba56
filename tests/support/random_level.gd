extends Node3D
## A seeded level with every source of collision in it, and random edits of the kinds that games make.

const HALF_WIDTH := 9.0
const SOURCES: Array[String] = ["body", "compound", "polygon", "csg", "grid", "server", "owners", "moving"]

var rng: RandomNumberGenerator
## Each is a parent node with one source under it, or with a server body in its "body" metadata.
var pieces: Array[Node3D] = []
var last_edit := ""

var _shared_shapes := {}


func _init(chance: RandomNumberGenerator) -> void:
	rng = chance


func _exit_tree() -> void:
	for piece in pieces:
		_free_server_body(piece)


func spot(reach := HALF_WIDTH) -> Vector3:
	return Vector3(rng.randf_range(-1, 1), rng.randf_range(-0.4, 0.4), rng.randf_range(-1, 1)) * reach


func add_piece(source: String) -> Node3D:
	var piece := Node3D.new()
	piece.name = source
	piece.set_meta("source", source)
	# Godot takes an uneven scale only on shapes that are not round, and not turned within their body.
	var uneven := source in ["body", "csg"] and rng.randf() < 0.4
	piece.transform = _pose(HALF_WIDTH)
	if uneven:
		piece.set_meta("uneven", true)
		piece.scale *= _size(0.6, 1.6)
	add_child(piece, true)
	call("_build_" + source, piece)
	pieces.append(piece)
	return piece


## Frees the oldest piece and adds a new one.
func replace_piece() -> void:
	_free_server_body(pieces[0])
	pieces.pop_front().free()
	add_piece(_pick(SOURCES))


func edit() -> void:
	var piece: Node3D = _pick(pieces)
	var source: String = piece.get_meta("source")
	var kind := rng.randi_range(0, 9)
	last_edit = "edit %d of %s" % [kind, piece.name]
	if kind == 0:
		replace_piece()
	elif source == "server":
		_edit_server(piece, kind)
	elif kind == 1:
		piece.position = spot()
	elif kind == 2 and piece.get_parent():
		remove_child(piece)
		piece.position = spot()
		add_child(piece)
	elif kind == 3:
		piece.get_child(0).collision_layer = _pick([0, 1, 1, 2, 3])
	elif source == "csg":
		piece.get_child(0).get_child(0).position = spot(1)
		piece.get_child(0).size = _size(1.5, 4)
	elif source == "grid":
		for i in 4:
			_set_cell(piece.get_child(0), rng.randi_range(-1, 2))
	elif source == "polygon":
		piece.get_child(0).get_child(0).depth = rng.randf_range(0.5, 3)
	elif source == "owners":
		_edit_owners(piece.get_child(0), kind)
	else:
		_edit_body(piece.get_child(0), kind, piece.has_meta("uneven"))


func _edit_body(body: PhysicsBody3D, kind: int, uneven: bool) -> void:
	var holder: CollisionShape3D = _pick(body.get_children())
	match kind:
		4:
			holder.disabled = not holder.disabled
		5:
			holder.position = spot(4)
		6:
			holder.shape = _shape(uneven)
		7:
			_resize(holder.shape)
		8:
			body.process_mode = _pick([PROCESS_MODE_INHERIT, PROCESS_MODE_DISABLED])
		9:
			if body.get_child_count() > 1 and rng.randf() < 0.5:
				holder.free()
			else:
				_add_holder(body, uneven)


func _edit_owners(body: PhysicsBody3D, kind: int) -> void:
	var owner_id: int = _pick(body.get_shape_owners())
	if kind < 6:
		body.shape_owner_set_disabled(owner_id, not body.is_shape_owner_disabled(owner_id))
	elif kind < 8:
		body.shape_owner_set_transform(owner_id, _pose(3))
	else:
		body.shape_owner_clear_shapes(owner_id)
		body.shape_owner_add_shape(owner_id, _shape())


func _edit_server(piece: Node3D, kind: int) -> void:
	var body: RID = piece.get_meta("body")
	var index := rng.randi_range(0, 1)
	if kind < 3:
		PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, _pose(HALF_WIDTH))
	elif kind == 3:
		PhysicsServer3D.body_set_space(body, _pick([RID(), get_world_3d().space]))
	elif kind < 7:
		PhysicsServer3D.body_set_shape_disabled(body, index, rng.randf() < 0.5)
	elif kind == 7:
		PhysicsServer3D.body_set_shape_transform(body, index, _pose(2))
	else:
		_resize(piece.get_meta("shapes")[index])


func _build_body(piece: Node3D) -> void:
	var body := StaticBody3D.new()
	_add_holder(body, piece.has_meta("uneven"))
	piece.add_child(body)


func _build_compound(piece: Node3D) -> void:
	var body := StaticBody3D.new()
	piece.add_child(body)
	for i in _pick([2, 3, 24]):
		_add_holder(body, false)


func _build_moving(piece: Node3D) -> void:
	var body: PhysicsBody3D = _pick([AnimatableBody3D, CharacterBody3D, RigidBody3D]).new()
	body.set("sync_to_physics", false)
	body.set("freeze", true)
	# Rigid bodies lose their scale.
	piece.basis = Basis(piece.basis.get_rotation_quaternion())
	_add_holder(body, false)
	piece.add_child(body)


func _build_owners(piece: Node3D) -> void:
	var body := StaticBody3D.new()
	piece.add_child(body)
	for i in 2:
		var owner_id := body.create_shape_owner(piece)
		body.shape_owner_add_shape(owner_id, _shape())
		body.shape_owner_set_transform(owner_id, _pose(2))


func _build_polygon(piece: Node3D) -> void:
	var outline := CollisionPolygon3D.new()
	var corners := PackedVector2Array()
	for i in 7:
		corners.append(Vector2.from_angle(i * TAU / 7) * rng.randf_range(0.6, 2.5))
	outline.polygon = corners
	piece.add_child(StaticBody3D.new())
	piece.get_child(0).add_child(outline)


func _build_csg(piece: Node3D) -> void:
	var block := CSGBox3D.new()
	block.size = _size(1.5, 4)
	block.use_collision = true
	var bite := CSGCylinder3D.new()
	bite.operation = CSGShape3D.OPERATION_SUBTRACTION
	bite.position = spot(1)
	block.add_child(bite)
	piece.add_child(block)


func _build_grid(piece: Node3D) -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.cell_size = _size(1, 2)
	grid.cell_scale = _pick([1.0, 0.7])
	grid.cell_center_y = rng.randf() < 0.5
	for item in 3:
		grid.mesh_library.create_item(item)
		grid.mesh_library.set_item_mesh(item, BoxMesh.new())
		grid.mesh_library.set_item_shapes(item, [_new_shape(true), _pose(0.5)])
	for i in 8:
		_set_cell(grid, i % 3)
	piece.add_child(grid)


func _build_server(piece: Node3D) -> void:
	var body := PhysicsServer3D.body_create()
	var shapes := [_new_shape(false), _new_shape(false)]
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	for shape in shapes:
		PhysicsServer3D.body_add_shape(body, shape.get_rid(), _pose(2))
	PhysicsServer3D.body_set_state(body, PhysicsServer3D.BODY_STATE_TRANSFORM, piece.global_transform)
	PhysicsServer3D.body_set_space(body, get_world_3d().space)
	piece.set_meta("body", body)
	piece.set_meta("shapes", shapes)


func _free_server_body(piece: Node3D) -> void:
	if piece.has_meta("body"):
		PhysicsServer3D.free_rid(piece.get_meta("body"))
		piece.remove_meta("body")


func _set_cell(grid: GridMap, item: int) -> void:
	var cell := Vector3i(rng.randi_range(-2, 1), rng.randi_range(-1, 0), rng.randi_range(-2, 1))
	grid.set_cell_item(cell, item, rng.randi_range(0, 23))


func _add_holder(body: Node, uneven: bool) -> void:
	var holder := CollisionShape3D.new()
	holder.shape = _shape(uneven)
	holder.transform = Transform3D(Basis.IDENTITY, spot(1)) if uneven else _pose(3)
	body.add_child(holder)


func _shape(angular := false) -> Shape3D:
	if angular:
		return _new_shape(true)
	var slot := rng.randi_range(0, 11)
	if slot not in _shared_shapes or rng.randf() < 0.5:
		_shared_shapes[slot] = _new_shape(false)
	return _shared_shapes[slot]


func _new_shape(angular: bool) -> Shape3D:
	var kinds := [BoxShape3D, ConvexPolygonShape3D, ConcavePolygonShape3D, HeightMapShape3D]
	var shape: Shape3D = _pick(kinds if angular else kinds + [SphereShape3D, CapsuleShape3D, CylinderShape3D]).new()
	_resize(shape)
	return shape


func _resize(shape: Shape3D) -> void:
	if shape is BoxShape3D:
		shape.size = _size(0.4, 3)
	elif shape is ConvexPolygonShape3D:
		shape.points = PackedVector3Array(range(12).map(func(_i): return spot(1.5)))
	elif shape is ConcavePolygonShape3D:
		shape.backface_collision = rng.randf() < 0.5
		shape.set_faces(PackedVector3Array(range(12).map(func(_i): return spot(2))))
	elif shape is HeightMapShape3D:
		shape.map_width = rng.randi_range(3, 5)
		shape.map_depth = rng.randi_range(3, 5)
		var heights := range(shape.map_width * shape.map_depth).map(func(_i): return rng.randf_range(0, 0.4))
		heights[rng.randi_range(1, heights.size() - 1)] = _pick([NAN, 0.0])
		shape.map_data = PackedFloat32Array(heights)
	else:
		shape.radius = rng.randf_range(0.3, 1)
		shape.set("height", rng.randf_range(2, 3))


## Turned, at times evenly scaled and at times mirrored.
func _pose(reach: float) -> Transform3D:
	var turn := Basis.from_euler(_pick([Vector3.UP * rng.randf() * TAU, _size(0, TAU), Vector3.ZERO]))
	var mirror: Vector3 = _pick([Vector3.ONE, Vector3.ONE, Vector3.ONE, Vector3(-1, 1, 1)])
	return Transform3D(turn * Basis.from_scale(mirror * _pick([1.0, rng.randf_range(0.6, 1.4)])), spot(reach))


func _size(least: float, most: float) -> Vector3:
	return Vector3(rng.randf_range(least, most), rng.randf_range(least, most), rng.randf_range(least, most))


func _pick(choices: Variant) -> Variant:
	return choices[rng.randi_range(0, choices.size() - 1)]
