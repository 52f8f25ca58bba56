extends "../support/case.gd"
## What cannot be collided with is skipped, with one message that names its node.

const BOTH_ENGINES := true

var hero: Node3D


func before_each():
	ground(-2.0)
	hero = character(Vector3.UP * 0.2)


func test_triangles_with_no_area_are_left_out_in_silence():
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(PlaneMesh.new().get_faces() + PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.UP * 2]))
	_named("Sheet", shape)
	await _check_rests_at(0.0)


func test_triangles_that_are_not_finite_are_left_out_with_one_message_for_all_their_users():
	var shape := ConcavePolygonShape3D.new()
	shape.set_faces(PlaneMesh.new().get_faces() + PackedVector3Array([Vector3.ZERO, Vector3.UP, Vector3.ONE * NAN]))
	var body := _named("Sheet", shape)
	await ticks()
	solid(shape, Transform3D.IDENTITY)
	expect_warning("the triangles of %s" % body.get_child(0).get_path())
	await _check_rests_at(0.0)
	remove_child(body)
	await ticks()
	add_child(body)
	await _check_rests_at(0.0)


func test_empty_shapes_are_skipped_until_they_are_filled():
	var shapes := [ConcavePolygonShape3D.new(), ConvexPolygonShape3D.new()]
	for shape in shapes:
		_without_godots_complaints(_named.bind(shape.get_class(), shape), self)
		expect_warning("skips a shape of %s" % get_child(-1).get_child(0).get_path())
	await _check_rests_at(-2.0)
	shapes[0].set_faces(PlaneMesh.new().get_faces())
	hero.teleport(Vector3.UP * 0.2)
	await _check_rests_at(0.0)


func test_flat_and_broken_transforms_are_skipped_until_they_are_mended():
	var flat := Transform3D(Basis.from_scale(Vector3.ZERO), Vector3.ZERO)
	for broken in [flat, Transform3D(Basis.IDENTITY, Vector3.ONE * NAN)]:
		for on_shape in [false, true]:
			context = "%s, on the shape: %s" % [broken, on_shape]
			var body := _named("Slab", _box_shape(Vector3(4, 1, 4)))
			var node: Node3D = body.get_child(0) if on_shape else body
			await ticks(2)
			_without_godots_complaints(func(): node.transform = broken, node)
			expect_warning("skips %s while" % node.get_path())
			await _check_rests_at(-2.0)
			_without_godots_complaints(func(): node.transform = Transform3D.IDENTITY, node)
			hero.teleport(Vector3.UP)
			await _check_rests_at(0.5)
			body.free()


func test_a_concave_one_way_shape_stays_solid():
	var holder = add("OneWayShape3D", {"shape": BoxMesh.new().create_trimesh_shape()}, add("StaticBody3D"))
	holder.position.y = 0.5
	hero.teleport(Vector3.DOWN * 2)
	expect_error("%s stays solid" % holder.get_path())
	var bumps := record(hero.hit_ceiling)
	await ticks(3)
	hero.jump()
	await ticks(30)
	check_eq(bumps.size(), 1)


func test_nodes_that_are_freed_while_the_tree_blocks_its_signals_are_dropped():
	hero.use_gravity_areas = true
	var ledge := box(Vector3.DOWN * 0.5, Vector3.ONE)
	var far := box(Vector3.RIGHT * 200, Vector3.ONE)
	var other = character(Vector3.RIGHT * 3)
	var area := solid(SphereShape3D.new(), Transform3D.IDENTITY, Area3D.new())
	area.gravity_space_override = Area3D.SPACE_OVERRIDE_REPLACE
	await _check_rests_at(0.0)
	get_tree().set_block_signals(true)
	for node in [ledge, far, other, area]:
		node.free()
	get_tree().set_block_signals(false)
	await _check_rests_at(-2.0)


func _named(title: String, shape: Shape3D) -> Node3D:
	var body := solid(shape, Transform3D.IDENTITY)
	body.name = title
	return body


func _without_godots_complaints(change: Callable, node: Node3D) -> void:
	Engine.print_error_messages = false
	change.call()
	node.force_update_transform()
	Engine.print_error_messages = true


func _check_rests_at(height: float) -> void:
	await ticks(60)
	check_near(hero.position.y, height, 0.02)
