@tool
extends StaticBody3D
## A grassy block of any size. Its origin is the middle of its top.

## How far the grass overhangs the earth, in metres.
const LIP := 0.07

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


func _ready() -> void:
	_build()


func _build() -> void:
	var box := BoxShape3D.new()
	box.size = size
	var collider: CollisionShape3D = $Shape
	collider.shape = box
	collider.position.y = -size.y / 2.0
	var surface := SurfaceTool.new()
	surface.append_from(_rounded(size, 0.28), 0, Transform3D.IDENTITY.translated(Vector3.DOWN * 0.02))
	surface.append_from(_rounded(Vector3(size.x + LIP * 2.0, 0.34, size.z + LIP * 2.0), 0.16), 0, Transform3D.IDENTITY)
	surface.set_material(material)
	($Mesh as MeshInstance3D).mesh = surface.commit()
	for plants: Scatter in [$Tufts, $Flowers]:
		plants.area = Vector2(size.x - 0.6, size.z - 0.6)
		plants.count = roundi(size.x * size.z * 0.2)
		plants.strew()


func _rounded(extent: Vector3, radius: float) -> RoundedBoxMesh:
	var mesh := RoundedBoxMesh.new()
	mesh.size = extent
	mesh.radius = radius
	return mesh
