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
	($Earth as MeshInstance3D).mesh = _rounded(size, 0.28)
	($Grass as MeshInstance3D).mesh = _rounded(Vector3(size.x + LIP * 2.0, 0.34, size.z + LIP * 2.0), 0.16)
	for plants: Scatter in [$Tufts, $Flowers]:
		plants.area = Vector2(size.x - 0.6, size.z - 0.6)
		plants.count = roundi(size.x * size.z * 0.2)
		plants.strew()


func _rounded(extent: Vector3, radius: float) -> RoundedBoxMesh:
	var mesh := RoundedBoxMesh.new()
	mesh.material = material
	mesh.size = extent
	mesh.radius = radius
	return mesh
