extends "stopwatch.gd"
## Cameras, parallax, the animator and `.vrma` files. Each cost is what many of them add to a frame, for one.

const COPIES := 50
const CROWD := 200
const HERO := "res://addons/foothold/hero/"


func rows() -> Dictionary:
	return {
		side_camera = _compare.bind(_camera.bind("SideCamera"), _follower, "a camera that a script moves"),
		chase_camera = _compare.bind(_camera.bind("ChaseCamera"), _spring_arm, "a camera on a SpringArm3D"),
		parallax = _compare.bind(_layer, _follower, "a camera that a script moves"),
		animator = _compare.bind(_animated.bind(true), _animated.bind(false), "an AnimationPlayer"),
		animated_crowd = _animated_crowd,
		vrma = _vrma,
	}


## `ours` and `peer` each take a running character and return a node to add.
func _compare(ours: Callable, peer: Callable, peer_name: String) -> Array:
	var level := add_level("boxes", [48])
	var hero: Node3D = runners(level, 1, {}).bodies[0]
	level.add_child(_camera(hero, "SideCamera"))
	var without := await time_ticks()
	var costs := []
	for make in [ours, peer]:
		var nodes := range(COPIES).map(func(_copy): return make.call(hero))
		for node in nodes.filter(func(it): return not it.get_parent()):
			level.add_child(node)
		costs.append((await time_ticks() - without) / COPIES)
		for node in nodes:
			node.free()
	level.free()
	return costs + [peer_name]


func _camera(hero: Node3D, type: String) -> Node:
	var camera: Camera3D = ClassDB.instantiate(type)
	camera.target = hero
	return camera


func _follower(hero: Node3D) -> Node:
	var camera := Follower.new()
	camera.hero = hero
	return camera


func _spring_arm(hero: Node3D) -> Node:
	var arm := SpringArm3D.new()
	arm.shape = SphereShape3D.new()
	arm.spring_length = 6
	arm.position.y = 1
	arm.add_child(Camera3D.new())
	hero.add_child(arm)
	return arm


func _layer(_hero: Node3D) -> Node:
	var layer := ParallaxLayer3D.new()
	layer.scroll_factor = Vector2(0.5, 1)
	layer.repeat_size = Vector2(20, 0)
	var hill := MeshInstance3D.new()
	hill.mesh = BoxMesh.new()
	layer.add_child(hill)
	return layer


func _animated(hero: Node3D, with_animator: bool) -> Node:
	var holder := Node3D.new()
	var model: Node = load(HERO + "hero.glb").instantiate()
	holder.add_child(model)
	if with_animator:
		holder.add_child(PlatformerAnimator.new())
	hero.add_child(holder)
	if not with_animator:
		var player: AnimationPlayer = model.find_child("AnimationPlayer")
		player.animation_finished.connect(player.play)
		player.play("run")
	return holder


## The whole cost of a hero that runs and jumps, with the camera placed to see a tenth of them.
func _animated_crowd() -> Array:
	var costs := []
	for stock in [false, true]:
		var level := add_level("boxes", [48])
		var without := await time_ticks()
		var bodies: Array = runners(level, CROWD, {stock = stock}).bodies
		var trees := StockTrees.new()
		level.add_child(trees)
		for body: Node3D in bodies:
			var model: Node = load(HERO + "hero.glb").instantiate()
			body.add_child(model)
			if stock:
				trees.add(body, model)
			else:
				var animator := PlatformerAnimator.new()
				animator.cull_off_screen = true
				body.add_child(animator)
		var camera := Camera3D.new()
		camera.position = Vector3(0, 3, -11)
		level.add_child(camera)
		camera.make_current()
		var in_view := _count_in_view(camera, bodies)
		costs.append((await time_ticks() - without) / CROWD)
		var share: float = in_view.reduce(func(sum, count): return sum + count, 0.0) / in_view.size() / CROWD
		if absf(share - 0.1) > 0.015:
			push_error("animated_crowd: %.1f%% of the heroes were in view, not a tenth." % (share * 100))
		level.free()
	return costs + ["CharacterBody3D, each with an AnimationTree"]


## The array gains a count each second, which is too seldom to reach the median leg.
func _count_in_view(camera: Camera3D, bodies: Array) -> Array:
	var counts := []
	var is_seen := func(body: Node3D): return camera.is_position_in_frustum(body.position + Vector3.UP)
	var timer := Timer.new()
	timer.autostart = true
	timer.timeout.connect(func(): counts.append(bodies.filter(is_seen).size()))
	camera.add_child(timer)
	return counts


func _vrma() -> Array:
	var path := HERO + "land.vrma"
	var read_gltf := func():
		var state := GLTFState.new()
		GLTFDocument.new().append_from_buffer(FileAccess.get_file_as_bytes(path), "", state)
		GLTFDocument.new().generate_scene(state).free()
	return [time_calls(func(): PlatformerHumanoid.load_vrma(path)), time_calls(read_gltf), "Godot's glTF reader"]


class Follower:
	extends Camera3D

	var hero: Node3D

	func _process(_delta: float) -> void:
		var aim := hero.get_global_transform_interpolated().origin + Vector3.UP
		look_at_from_position(aim + Vector3(0, 1.5, 9), aim)


## Gives each body an AnimationTree, and tells it when to change between standing, running and falling.
class StockTrees:
	extends Node

	const STATES: Array[StringName] = [&"idle", &"run", &"fall"]

	var _machine := AnimationNodeStateMachine.new()
	var _bodies: Array[CharacterBody3D] = []
	var _playbacks: Array[AnimationNodeStateMachinePlayback] = []
	var _shown: Array[int] = []

	func _init() -> void:
		var fade := AnimationNodeStateMachineTransition.new()
		fade.xfade_time = 0.12
		for state in STATES:
			var clip := AnimationNodeAnimation.new()
			clip.animation = state
			clip.use_custom_timeline = true
			clip.loop_mode = Animation.LOOP_LINEAR
			_machine.add_node(state, clip)
		for from in STATES:
			for to in STATES.filter(func(it): return it != from):
				_machine.add_transition(from, to, fade)

	func add(body: CharacterBody3D, model: Node) -> void:
		var tree := AnimationTree.new()
		tree.tree_root = _machine
		tree.anim_player = "../AnimationPlayer"
		model.add_child(tree)
		_bodies.append(body)
		_playbacks.append(tree.get("parameters/playback"))
		_shown.append(-1)

	func _physics_process(_delta: float) -> void:
		for i in _bodies.size():
			var state := int(_bodies[i].velocity != Vector3.ZERO) if _bodies[i].is_on_floor() else 2
			if state != _shown[i]:
				_shown[i] = state
				_playbacks[i].travel(STATES[state])
