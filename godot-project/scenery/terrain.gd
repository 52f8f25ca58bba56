@tool
class_name Terrain
extends StaticBody3D
## Rolling hills round a level clearing with a pond in it. The mesh and the height map share a grid of metres.

const POINTS := 121
const HALF := (POINTS - 1) / 2.0
## Farther out than this nobody walks, and the mesh takes every other row.
const FINE := 32

@export var clearing_radius := 28.0
## The pond is the ellipse in this rectangle of x and z.
@export var pond := Rect2(-17, -24, 34, 30)
## The corners of the footpath, as x and z.
@export var footpath := PackedVector2Array()

var _noise := FastNoiseLite.new()


func _init() -> void:
	_noise.frequency = 0.028
	_noise.fractal_type = FastNoiseLite.FRACTAL_NONE


func _ready() -> void:
	var heights := PackedFloat32Array()
	for index in POINTS * POINTS:
		heights.append(height_at(_point(index)))
	var shape := HeightMapShape3D.new()
	shape.map_width = POINTS
	shape.map_depth = POINTS
	shape.map_data = heights
	($Shape as CollisionShape3D).shape = shape
	($Mesh as MeshInstance3D).mesh = _mesh()


func height_at(point: Vector2) -> float:
	var roll := _noise.get_noise_2dv(point)
	var hills := smoothstep(clearing_radius, HALF - 6.0, point.length()) * (5.5 + 4.0 * roll)
	var shore := ((point - pond.get_center()) / pond.size * 2.0).length() + 0.07 * roll
	# Rounding hides the last bits of the noise, which replays must not depend on.
	return snappedf(hills - 3.0 * smoothstep(1.06, 0.72, shore), 1.0 / 64.0)


func distance_to_footpath(point: Vector2) -> float:
	var nearest := 4.0
	for index in footpath.size() - 1:
		var closest := Geometry2D.get_closest_point_to_segment(point, footpath[index], footpath[index + 1])
		nearest = minf(nearest, point.distance_to(closest))
	return nearest


func _point(index: int) -> Vector2:
	return Vector2(index % POINTS - HALF, floorf(index / float(POINTS)) - HALF)


func _mesh() -> ArrayMesh:
	var rows := range(-int(HALF), int(HALF) + 1).filter(func(row: int) -> bool: return absi(row) < FINE or row % 2 == 0)
	var surface := SurfaceTool.new()
	surface.begin(Mesh.PRIMITIVE_TRIANGLES)
	var index := 0
	for z: int in rows:
		for x: int in rows:
			surface.set_uv(Vector2(distance_to_footpath(Vector2(x, z)), 0.0))
			surface.add_vertex(Vector3(x, height_at(Vector2(x, z)), z))
			if x < HALF and z < HALF:
				for corner: int in [0, 1, rows.size(), 1, rows.size() + 1, rows.size()]:
					surface.add_index(index + corner)
			index += 1
	surface.generate_normals()
	return surface.commit()
