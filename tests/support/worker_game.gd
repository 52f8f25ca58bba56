extends SceneTree
## A game that builds, edits and frees its level on other threads while a character plays. It prints where that stands.

const ROUNDS := 12


func _initialize() -> void:
	var sheet := ConcavePolygonShape3D.new()
	sheet.set_faces(_faces(0))
	# Godot itself complains of a CollisionShape3D whose shape is edited on a worker.
	var ground := StaticBody3D.new()
	ground.shape_owner_add_shape(ground.create_shape_owner(ground), sheet)
	root.add_child(ground)
	var hero := PlatformerCharacter.new()
	root.add_child(hero)
	var packed := PackedScene.new()
	var model := _chunk()
	packed.pack(model)
	model.free()
	for turn in ROUNDS:
		var made := []
		await _on_a_worker(func(): made.append(packed.instantiate()))
		root.add_child(made[0])
		_add_generators(made[0])
		await _on_a_worker(_edit.bind(sheet, turn))
		root.remove_child(made[0])
		await _on_a_worker(func(): made[0].free())
	await _on_a_worker(sheet.set_faces.bind(_faces(-1)))
	for tick in 60:
		await physics_frame
	print("stands at %.1f" % hero.position.y)
	quit()


func _on_a_worker(job: Callable) -> void:
	var task := WorkerThreadPool.add_task(job)
	await physics_frame
	while not WorkerThreadPool.is_task_completed(task):
		await physics_frame
	WorkerThreadPool.wait_for_task_completion(task)


func _edit(sheet: ConcavePolygonShape3D, turn: int) -> void:
	for i in 50:
		sheet.set_faces(_faces(-0.001 * ((turn + i) % 7)))
		OS.delay_usec(50)


## Boxes all round the character, so that some are being read on every tick.
func _chunk() -> Node3D:
	var chunk := Node3D.new()
	var shape := BoxShape3D.new()
	for i in 400:
		var body := _body(shape, Vector3(i % 20 * 2 - 19, 0, floorf(i / 20.0) * 2 - 19))
		chunk.add_child(body)
		body.owner = chunk
		body.get_child(0).owner = chunk
	return chunk


func _add_generators(chunk: Node3D) -> void:
	var grid := GridMap.new()
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [BoxShape3D.new(), Transform3D.IDENTITY])
	grid.set_cell_item(Vector3i(0, 1, 0), 0)
	chunk.add_child(grid)
	var csg := CSGBox3D.new()
	csg.use_collision = true
	csg.position = Vector3(1.2, 1, 0)
	chunk.add_child(csg)


func _body(shape: Shape3D, at: Vector3) -> StaticBody3D:
	var body := StaticBody3D.new()
	body.add_child(CollisionShape3D.new())
	body.get_child(0).shape = shape
	body.position = at
	return body


func _faces(height: float) -> PackedVector3Array:
	return [Vector3(-9, height, -9), Vector3(9, height, -9), Vector3(0, height, 9)]
