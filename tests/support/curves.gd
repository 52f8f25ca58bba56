extends RefCounted
## Curves for lanes.


## It starts at +Z, heading along +X.
static func ring(radius: float) -> Curve3D:
	var curve := Curve3D.new()
	for index in 8:
		var turn := Basis(Vector3.UP, index * TAU / 8)
		var handle := turn.x * radius * 4 / 3 * tan(TAU / 32)
		curve.add_point(turn.z * radius, -handle, handle)
	curve.closed = true
	return curve


static func line(from: Vector3, to: Vector3) -> Curve3D:
	var curve := Curve3D.new()
	curve.add_point(from)
	curve.add_point(to)
	return curve
