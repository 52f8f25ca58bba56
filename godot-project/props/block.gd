@tool
extends StaticBody3D
## A grassy block of any size. Its origin is the middle of its top.

## How far the grass overhangs the earth, in metres.
const LIP := 0.07
const TIERS := 3

@export var size := Vector3(4, 2, 4):
	set(value):
		size = value.max(Vector3.ONE * 0.6)
		if is_node_ready():
			_build()
@export var material: Material:
	set(value):
		material = value
		if is_node_ready():
			_build()
## Off for bare stone.
@export var has_lip := true
@export var has_plants := true
## How far a floating island tapers away below its collider, in metres.
@export var underside := 0.0


func _ready() -> void:
	_build()


func _build() -> void:
	var box := BoxShape3D.new()
	box.size = size
	var collider: CollisionShape3D = $Shape
	collider.shape = box
	collider.position.y = -size.y / 2.0
	var surface := SurfaceTool.new()
	surface.append_from(_rounded(size, 0.28 if has_lip else 0.1), 0, Transform3D.IDENTITY.translated(Vector3.DOWN * 0.02))
	if has_lip:
		var lip := Vector3(size.x + LIP * 2.0, 0.34, size.z + LIP * 2.0)
		surface.append_from(_rounded(lip, 0.16), 0, Transform3D.IDENTITY)
	for tier in TIERS if underside else 0:
		var share := 1.0 - (tier + 1.0) / (TIERS + 0.7)
		var extent := Vector3(size.x * share, underside / TIERS + 1.0, size.z * share)
		var top := Vector3(sin(tier * 2.4 + position.z) * 0.4, 1.0 - size.y - underside * tier / TIERS, 0.0)
		var radius := minf(extent[extent.min_axis_index()] / 2.0, 0.9)
		surface.append_from(_rounded(extent, radius, 2), 0, Transform3D.IDENTITY.translated(top))
	surface.set_material(material)
	($Mesh as MeshInstance3D).mesh = surface.commit()
	for plants: Scatter in [$Tufts, $Flowers]:
		plants.area = Vector2(size.x - 0.6, size.z - 0.6)
		plants.count = roundi(size.x * size.z * 0.2) if has_plants else 0
		plants.strew()


func _rounded(extent: Vector3, radius: float, rows := 3) -> RoundedBoxMesh:
	var mesh := RoundedBoxMesh.new()
	mesh.size = extent
	mesh.radius = radius
	mesh.rows = rows
	return mesh
