extends RefCounted
## One material's worth of skinned triangles, made of rounded shapes.
##
## Colours come from a palette texture, since vertex colours look different on each of Godot's renderers.

const Bones := preload("bones.gd")
const Glb := preload("glb.gd")
## Half the length over which one bone hands a shape over to the next, in metres.
const BLEND := 0.06

## While true, each shape is also added mirrored, on the twin bones.
var mirrored := false

var _positions: Array[Vector3] = []
var _normals: Array[Vector3] = []
var _palette: Array[Color]
var _uvs := StreamPeerBuffer.new()
var _joints := PackedByteArray()
var _weights := PackedByteArray()
var _indices := PackedInt32Array()


func _init(palette: Array[Color]) -> void:
	_palette = palette


## A place, turned by Euler angles in degrees.
static func at(origin: Vector3, degrees := Vector3.ZERO) -> Transform3D:
	return Transform3D(Basis.from_euler(degrees * PI / 180), origin)


## An ellipsoid, or a rounded box as `roundness` goes from 1 toward 0.
func blob(frame: Transform3D, radii: Vector3, color: Color, bones: Array, sides := 12, roundness := 1.0) -> void:
	var rings := []
	var count := ceili(sides * 0.6)
	for ring in count + 1:
		var point := _on_circle(PI * ring / count, roundness)
		rings.append([-point.x * radii.y, point.y * radii.x, point.y * radii.z, color])
	loft(frame, rings, bones, sides, roundness)


## A skin over rings along the frame's Y. A ring is [y, x radius, z radius, colour up to the next ring, z shift].
## `bones` is a chain, each of which takes over at its own joint.
func loft(frame: Transform3D, rings: Array, bones: Array, sides := 10, roundness := 1.0) -> void:
	_add_loft(frame, rings, bones, sides, roundness)
	if mirrored:
		_add_loft(frame.scaled(Bones.MIRROR), rings, bones.map(Bones.twin), sides, roundness)


func to_primitive(glb: Glb, material: int) -> Dictionary:
	var bounds := AABB(_positions[0], Vector3.ZERO)
	for position in _positions:
		bounds = bounds.expand(position)
	var limits := {"min": Glb.numbers([bounds.position]), "max": Glb.numbers([bounds.end])}
	var indices := StreamPeerBuffer.new()
	for index in _indices:
		indices.put_u16(index)
	var attributes := {
		"POSITION": glb.add_accessor(Glb.numbers(_positions).to_byte_array(), Glb.FLOAT, "VEC3", limits),
		"NORMAL": glb.add_accessor(Glb.numbers(_normals).to_byte_array(), Glb.FLOAT, "VEC3"),
		"TEXCOORD_0": glb.add_accessor(_uvs.data_array, Glb.SHORT, "VEC2", {"normalized": true}),
		"JOINTS_0": glb.add_accessor(_joints, Glb.BYTE, "VEC4"),
		"WEIGHTS_0": glb.add_accessor(_weights, Glb.BYTE, "VEC4", {"normalized": true}),
	}
	var triangles := glb.add_accessor(indices.data_array, Glb.SHORT, "SCALAR")
	return {"attributes": attributes, "indices": triangles, "material": material}


func _add_loft(frame: Transform3D, rings: Array, bones: Array, sides: int, roundness: float) -> void:
	var point := func(ring: int, side: int) -> Vector3:
		var row: Array = rings[clampi(ring, 0, rings.size() - 1)]
		var around := _on_circle(TAU * side / sides, roundness)
		return Vector3(around.y * row[1], row[0], around.x * row[2] + (row[4] if row.size() > 4 else 0.0))
	var flipped := frame.basis.determinant() < 0
	for ring in rings.size():
		var below: Color = rings[maxi(ring - 1, 0)][3]
		var above: Color = rings[mini(ring, rings.size() - 2)][3]
		var start := _positions.size()
		# A change of colour is a sharp line, which takes the ring twice.
		for color: Color in [below] if below == above else [below, above]:
			for side in sides:
				var along: Vector3 = point.call(ring + 1, side) - point.call(ring - 1, side)
				var across: Vector3 = point.call(ring, side + 1) - point.call(ring, side - 1)
				var normal := across.cross(along) if across.length() > 1e-4 else Vector3.UP * (1 if ring > 0 else -1)
				_add_vertex(frame * point.call(ring, side), (frame.basis * normal).normalized(), color, bones)
		for side in sides if ring > 0 else 0:
			var next := (side + 1) % sides
			_add_triangle(start - sides + side, start - sides + next, start + next, flipped)
			_add_triangle(start - sides + side, start + next, start + side, flipped)


func _add_triangle(a: int, b: int, c: int, flipped: bool) -> void:
	if (_positions[b] - _positions[a]).cross(_positions[c] - _positions[a]).length() > 1e-7:
		_indices.append_array([a, c, b] if flipped else [a, b, c])


func _add_vertex(position: Vector3, normal: Vector3, color: Color, bones: Array) -> void:
	_positions.append(position)
	_normals.append(normal)
	_uvs.put_u16(roundi(0xffff * (_palette.find(color) + 0.5) / _palette.size()))
	_uvs.put_u16(0x8000)
	var pair := [bones[0], bones[0]]
	var share := 0
	for link in range(1, bones.size()):
		var joint := Bones.place(bones[link])
		var past := (position - joint).dot(Bones.place(bones[link - 1]).direction_to(joint))
		if past > -BLEND:
			pair = [bones[link - 1], bones[link]]
			share = roundi(255 * smoothstep(-BLEND, BLEND, past))
	var names := Bones.names()
	_joints.append_array([names.find(pair[0]) if share < 255 else 0, names.find(pair[1]) if share > 0 else 0, 0, 0])
	_weights.append_array([255 - share, share, 0, 0])


static func _on_circle(angle: float, roundness: float) -> Vector2:
	var point := Vector2.from_angle(angle).snappedf(1e-6)
	return point.sign() * Vector2(pow(absf(point.x), roundness), pow(absf(point.y), roundness))
