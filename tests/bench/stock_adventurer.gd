extends CharacterBody3D
## The ready moves as a lean script would have them on CharacterBody3D. It casts only when a move could start.

enum Move { NONE, SWIM, CLIMB, HANG, POUND, GLIDE, SLIDE, CROUCH }

var steer := Vector2.ZERO
var held := {jump = false, crouch = false, sprint = false}
## The areas that it is in, which keep this up to date.
var zones: Array[Area3D]
var _move := Move.NONE
var _seconds := 0.0
var _was_crouched := false
var _ray := PhysicsRayQueryParameters3D.new()


func set_action(action: StringName, is_held: bool) -> void:
	held[action] = is_held


func _physics_process(delta: float) -> void:
	var way := Vector3(steer.x, 0, steer.y)
	var traction := 1.0
	var flow := Vector3.ZERO
	var kind := &""
	for zone in zones:
		traction *= zone.get_meta(&"traction")
		flow += zone.get_meta(&"flow")
		kind = zone.get_meta(&"kind")
	_change_to(_next_move(way, kind))
	_was_crouched = held.crouch
	_seconds += delta
	match _move:
		Move.SWIM:
			velocity = way * 3.0 + Vector3.UP * (-1.0 if held.crouch else 1.0)
		Move.CLIMB:
			velocity = Vector3.UP * -way.z * 2.5
		Move.HANG:
			velocity = Vector3.ZERO if _seconds < 0.2 else way * 2.0 + Vector3.UP * 5.0
		Move.POUND:
			velocity = Vector3.ZERO if _seconds < 0.2 else Vector3.DOWN * 20.0
		Move.SLIDE:
			velocity = velocity.move_toward(Vector3.ZERO, 4.0 * delta) + Vector3.DOWN * 9.8 * delta
		_:
			var speed := 2.5 if _move == Move.CROUCH else 8.0 if held.sprint else 5.0
			var rise := 0.0 if is_on_floor() else velocity.y - 9.8 * delta
			var run := Vector3(velocity.x, 0, velocity.z).move_toward(way * speed + flow, 60.0 * traction * delta)
			rise = maxf(rise, velocity.y) if is_on_floor() else rise
			velocity = run + Vector3.UP * (maxf(rise, -2.0) if _move == Move.GLIDE else rise)
	move_and_slide()


func _next_move(way: Vector3, kind: StringName) -> Move:
	var is_low := _move in [Move.SLIDE, Move.CROUCH]
	var next := Move.NONE
	if kind == &"PlatformerWater":
		next = Move.SWIM
	elif kind == &"PlatformerLadder" and (_move == Move.CLIMB or way.z < -0.5):
		next = Move.CLIMB
	elif _move == Move.HANG and _seconds < 0.6 or velocity.y < 0.0 and _finds_ledge(way):
		next = Move.HANG
	elif not is_on_floor():
		var pounds: bool = _move == Move.POUND or held.crouch and not _was_crouched
		next = Move.POUND if pounds else Move.GLIDE if held.jump and velocity.y < 0.0 else Move.NONE
	elif held.crouch:
		next = Move.SLIDE if _move != Move.CROUCH and velocity.length() > 3.0 else Move.CROUCH
	elif is_low and test_move(global_transform, Vector3.UP * 0.9):
		next = Move.CROUCH
	return next


func _finds_ledge(way: Vector3) -> bool:
	_ray.from = global_position + way * 0.6 + Vector3.UP * 2.05
	_ray.to = _ray.from + Vector3.DOWN * 0.5
	_ray.collision_mask = collision_mask
	return not get_world_3d().direct_space_state.intersect_ray(_ray).is_empty()


func _change_to(next: Move) -> void:
	if next != _move:
		var holder: CollisionShape3D = get_child(0)
		var height := 0.9 if next in [Move.SLIDE, Move.CROUCH] else 1.8
		if not is_equal_approx(holder.shape.height, height):
			holder.shape.height = height
			holder.position.y = height / 2
		_move = next
		_seconds = 0.0
