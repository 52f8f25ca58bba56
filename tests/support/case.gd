extends "assertions.gd"
## The base of every test file, and the root of the test's scene: waits, level pieces, signals and input.

signal test_finished

const FakeInput := preload("fake_input.gd")

## Seeded from the test's name and `--seed`.
var rng := RandomNumberGenerator.new()
var input := FakeInput.new()
## A test that is still waiting after this many frames has hung.
var frame_limit := 36000


## Override to build what every test of the file needs. It may await.
func before_each():
	pass


func run_test(method: String) -> void:
	await call("before_each")
	await call(method)
	test_finished.emit()


## Returns when `count` more physics ticks are over, their steps included.
func ticks(count := 1) -> void:
	for i in count:
		await Engine.get_main_loop().tick_ended


## Returns when `count` more frames have been processed.
func frames(count := 1) -> void:
	for i in count:
		await Engine.get_main_loop().frame_ended


func seconds(duration: float) -> void:
	await ticks(roundi(duration * Engine.physics_ticks_per_second))


## Waits tick by tick for `condition`, and returns whether it came true in time.
func until(condition: Callable, max_ticks := 600) -> bool:
	for i in max_ticks:
		if condition.call():
			return true
		await ticks()
	return condition.call()


## Returns an array that gains the arguments, as an array, of each emission.
func record(source: Signal) -> Array:
	var emissions := []
	source.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions


## Sets the properties of a node, or of a new one of the named class, and adds it to `parent`.
func add(node_or_class: Variant, properties := {}, parent: Node = self) -> Variant:
	var node: Node = node_or_class if node_or_class is Node else ClassDB.instantiate(node_or_class)
	for property: String in properties:
		if not property.get_slice(":", 0) in node:
			push_error("%s has no property %s" % [node.get_class(), property])
		node.set_indexed(property, properties[property])
	parent.add_child(node)
	return node


## Adds a body, static unless one is given, whose first child is a CollisionShape3D.
func solid(shape: Shape3D, pose: Transform3D, body: CollisionObject3D = null) -> CollisionObject3D:
	body = body if body else StaticBody3D.new()
	add(CollisionShape3D.new(), {"shape": shape}, body)
	return add(body, {"transform": pose})


func box(center: Vector3, size: Vector3, body: CollisionObject3D = null) -> CollisionObject3D:
	return solid(_box_shape(size), Transform3D(Basis.IDENTITY, center), body)


## A square floor, 1 m thick, whose top is at `top`.
func ground(top := 0.0, width := 100.0) -> StaticBody3D:
	return box(Vector3(0, top - 0.5, 0), Vector3(width, 1, width))


## A slope that rises toward +X from the middle of its lower edge, `foot`.
func ramp(foot: Vector3, degrees: float, length := 10.0, width := 10.0) -> StaticBody3D:
	var tilt := Basis(Vector3.BACK, deg_to_rad(degrees))
	return solid(_box_shape(Vector3(length, 1, width)), Transform3D(tilt, foot + tilt * Vector3(length / 2, -0.5, 0)))


## A PlatformerCharacter that a script steers.
func character(feet := Vector3.ZERO, properties := {}) -> Variant:
	return add("PlatformerCharacter", properties.merged({"position": feet}))


## A PlatformerCharacter with a JumpInput, named so, under it.
func player(feet := Vector3.ZERO, properties := {}) -> Variant:
	var body: Node = character(feet, properties)
	add("JumpInput", {"name": "JumpInput"}, body)
	return body


## Adds a node whose script is `source`, which starts with its `extends` line.
func scripted(source: String, properties := {}, parent: Node = self) -> Variant:
	var script := GDScript.new()
	script.source_code = source
	script.reload()
	return add(script.new(), properties, parent)


func _box_shape(size: Vector3) -> BoxShape3D:
	var shape := BoxShape3D.new()
	shape.size = size
	return shape
