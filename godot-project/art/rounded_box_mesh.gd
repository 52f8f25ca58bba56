@tool
class_name RoundedBoxMesh
extends PrimitiveMesh
## A box with rounded edges, whose origin is the middle of its top.

const QUAD: Array[Vector2i] = [
	Vector2i(0, 0), Vector2i(0, 1), Vector2i(1, 0), Vector2i(1, 0), Vector2i(0, 1), Vector2i(1, 1)
]

@export var size := Vector3.ONE:
	set(value):
		size = value
		request_update()
@export var radius := 0.1:
	set(value):
		radius = value
		request_update()
## How many rows of vertices a face has on each side of its flat middle.
@export_range(2, 6) var rows := 3:
	set(value):
		rows = value
		request_update()


func _create_mesh_array() -> Array:
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	for normal: Vector3 in [Vector3.RIGHT, Vector3.LEFT, Vector3.UP, Vector3.DOWN, Vector3.BACK, Vector3.FORWARD]:
		var across := Vector3(normal.y, normal.z, normal.x)
		var along := normal.cross(across)
		for row in rows * 2 - 1:
			for column in rows * 2 - 1:
				for corner in QUAD:
					_add_vertex(surface, normal, across, along, Vector2i(row, column) + corner)
	surface.index()
	return surface.commit_to_arrays()


func _add_vertex(surface: SurfaceTool, face: Vector3, across: Vector3, along: Vector3, cell: Vector2i) -> void:
	var side := Vector2(signf(cell.x - rows + 0.5), signf(cell.y - rows + 0.5))
	var lean := (Vector2(cell) - Vector2.ONE * (rows - 0.5) - side * 0.5) / (rows - 1)
	var normal := (face + across * lean.x + along * lean.y).normalized()
	var core := (size * 0.5 - Vector3.ONE * radius) * (face + across * side.x + along * side.y)
	surface.set_normal(normal)
	surface.set_uv(Vector2.ZERO)
	surface.add_vertex(core + normal * radius + Vector3.DOWN * size.y * 0.5)
