extends RefCounted
## The levels that are timed. Each fills `side` metres square round the origin, and is the same on every run.

const SIDE := 128


static func solid(parent: Node, shape: Shape3D, pose: Transform3D, body: CollisionObject3D = null) -> Node3D:
	body = body if body else StaticBody3D.new()
	var holder := CollisionShape3D.new()
	holder.shape = shape
	body.add_child(holder)
	body.transform = pose
	parent.add_child(body)
	return body


static func cuboid(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape


static func at(place: Vector3, yaw := 0.0) -> Transform3D:
	return Transform3D(Basis(Vector3.UP, yaw), place)


static func flat(root: Node, side := SIDE) -> void:
	solid(root, cuboid(Vector3(side * 2, 2, side * 2)), at(Vector3.DOWN))


## The middles of a grid of squares, each with a number from 0 to 1 of its own.
static func cells(side: int, spacing: float) -> Array[Vector3]:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var found: Array[Vector3] = []
	var count := int(side / spacing)
	for x in count:
		for z in count:
			found.append(Vector3((x + 0.5) * spacing - side / 2.0, random.randf(), (z + 0.5) * spacing - side / 2.0))
	return found


static func hill(x: float, z: float) -> float:
	return sin(x * 0.19) * sin(z * 0.23) * 1.6 + cos(x * 0.8 - z * 0.5) * 0.25


static func hill_faces(side: float, cell: float) -> PackedVector3Array:
	var count := int(side / cell)
	var points := PackedVector3Array()
	for x in count + 1:
		for z in count + 1:
			points.append(Vector3(x * cell - side / 2, hill(x * cell - side / 2, z * cell - side / 2), z * cell - side / 2))
	var faces := PackedVector3Array()
	for x in count:
		for z in count:
			var first := x * (count + 1) + z
			for offset in [0, count + 1, 1, count + 1, count + 2, 1]:
				faces.append(points[first + offset])
	return faces


static func mesh(root: Node, faces: PackedVector3Array) -> void:
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(faces)
	solid(root, shape, Transform3D.IDENTITY)


## 1,024 copies of `faces`, none of which shares its shape.
static func tiles(root: Node, faces: PackedVector3Array) -> void:
	for cell in cells(32 * 22, 22):
		var shape := ConcavePolygonShape3D.new()
		shape.set_faces(faces)
		solid(root, shape, at(cell * Vector3(1, 0, 1)))


static func boxes(root: Node, side := SIDE) -> void:
	flat(root, side)
	for cell in cells(side, 4):
		solid(root, cuboid(Vector3(2, 0.2 + cell.y * 2, 1.6)), at(cell * Vector3(1, 0, 1), cell.y * 40))


static func terrain(root: Node, side := SIDE) -> void:
	mesh(root, hill_faces(side, 1.0))


static func dense_mesh(root: Node) -> void:
	mesh(root, hill_faces(SIDE, 0.25))


static func height_map(root: Node) -> void:
	var shape := HeightMapShape3D.new()
	shape.map_width = SIDE + 1
	shape.map_depth = SIDE + 1
	shape.map_data = range((SIDE + 1) ** 2).map(func(i): return hill(i % (SIDE + 1), floorf(i / (SIDE + 1.0))))
	solid(root, shape, Transform3D.IDENTITY)


static func grid_map(root: Node) -> void:
	var grid := GridMap.new()
	grid.cell_size = Vector3(2, 1, 2)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	grid.mesh_library.set_item_shapes(0, [cuboid(grid.cell_size), Transform3D.IDENTITY])
	for cell in cells(SIDE, 2):
		for y in range(-1, 1 if cell.y < 0.15 else 0):
			grid.set_cell_item(Vector3i(floori(cell.x / 2), y, floori(cell.z / 2)), 0)
	root.add_child(grid)


static func hulls(root: Node, shared := true) -> void:
	flat(root)
	var rock := ConvexPolygonShape3D.new()
	var point := func(i): return Vector3(1.3 - absf(i - 10) * 0.06, (i - 6) * 0.1, 0).rotated(Vector3.UP, i * 2.4)
	rock.points = range(20).map(point)
	for cell in cells(SIDE, 4):
		solid(root, rock if shared else rock.duplicate(), at(cell * Vector3(1, -1, 1), cell.y * 40))


static func stairs(root: Node) -> void:
	flat(root)
	for cell in cells(SIDE, 8):
		for step in 6:
			var width := 6.0 - step * 0.8
			solid(root, cuboid(Vector3(width, 0.2, width)), at(Vector3(cell.x, 0.1 + step * 0.2, cell.z), cell.y))


## 256 crates that the characters run into.
static func crates(root: Node) -> void:
	flat(root)
	var crate := cuboid(Vector3.ONE)
	for cell in cells(64, 4):
		solid(root, crate, at(Vector3(cell.x, 0.5, cell.z), cell.y * 40), RigidBody3D.new())


## 324 lifts that a script moves, among which the characters run.
static func platforms(root: Node) -> void:
	flat(root)
	var mover := Shuttles.new()
	for cell in cells(72, 4):
		var lift := solid(mover, cuboid(Vector3(3, 0.3, 3)), at(Vector3(cell.x, 0.1, cell.z)), AnimatableBody3D.new())
		mover.lifts.append(lift)
		mover.homes.append(lift.position)
	root.add_child(mover)


## The same lifts as `PathPlatform`s.
static func paths(root: Node) -> void:
	flat(root)
	for cell in cells(72, 4):
		var lift := PathPlatform.new()
		lift.waypoints = [Vector3(0.8, 0, cell.y)]
		solid(root, cuboid(Vector3(3, 0.3, 3)), at(Vector3(cell.x, 0.1, cell.z)), lift)


## Boxes, in a game that makes something to draw on every tick.
static func busy(root: Node) -> void:
	boxes(root)
	root.add_child(Sparks.new())


class Sparks:
	extends Node

	func _physics_process(_delta: float) -> void:
		var spark := MeshInstance3D.new()
		add_child(spark)
		spark.queue_free()


class Shuttles:
	extends Node3D

	var lifts: Array[Node3D]
	var homes: PackedVector3Array
	var seconds := 0.0

	func _physics_process(delta: float) -> void:
		seconds += delta
		for i in lifts.size():
			lifts[i].position = homes[i] + Vector3(sin(seconds + i) * 0.4, 0, cos(seconds + i) * 0.4)
