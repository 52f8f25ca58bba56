extends Node
## The skills that autopilot.gd plays by. Each works the controls that steer any NPC, and returns when it is done.
##
## They look where the character is on every tick, so they still work after the movement has been tuned a little.

## It jumps once the place to land is this near, in metres, or at an edge.
const TAKE_OFF_DISTANCE := 4.0

var _level: Level
var _hero: PlatformerCharacter


## This and the next two are all the controls. A test overrides them to play through a gamepad.
func _steer(direction: Vector3) -> void:
	_hero.steer_direction = direction


func _press_jump() -> void:
	_hero.jump()


func _hold_crouch(is_held: bool) -> void:
	_hero.set_action(&"crouch", is_held)


func _tick() -> void:
	await get_tree().physics_frame


func _until(condition: Callable) -> void:
	_steer(Vector3.ZERO)
	while not condition.call():
		await _tick()


## Returns how far there is to go, leaving out height.
func _steer_to(place: Vector3) -> float:
	var way := (place - _hero.global_position).slide(_hero.up_direction)
	_steer((way * 1.5).limit_length())
	return way.length()


func _run(place: Vector3, within := 0.5) -> void:
	while _steer_to(place) > within:
		await _tick()


## Runs toward a place, jumps in time, and steers until it lands. It uses an air jump or a ledge if it falls short.
func _leap(place: Vector3, take_off_distance := TAKE_OFF_DISTANCE) -> void:
	while _steer_to(place) > take_off_distance and not _hero.is_at_ledge() or not _hero.is_on_floor():
		await _tick()
	await _jump()
	while not _hero.is_on_floor():
		var is_short := _steer_to(place) > 1.8 and _hero.velocity.y < -2.0 and _hero.global_position.y < place.y + 0.9
		if is_short and _hero.air_jumps_left > 0 or _hero.get_pose() == &"hang":
			_press_jump()
		await _tick()
	await _run(place)


func _jump() -> void:
	_press_jump()
	await _tick()


## Waits at `stop` for a platform, and stays on it until it is at `end`.
func _ride(platform: Node3D, stop: Vector3, end: Vector3) -> void:
	await _run(stop)
	await _until(func() -> bool: return platform.global_position.distance_to(stop) < 2.9)
	await _run(platform.global_position)
	await _until(func() -> bool: return platform.global_position.distance_to(end) < 0.3)


func _jump_between_walls(height: float) -> void:
	_steer(Vector3.RIGHT)
	_press_jump()
	while not (_hero.is_on_floor() and _hero.global_position.y > height - 0.1):
		await _tick()
		if _hero.is_on_wall() and _hero.velocity.y < 2.0:
			_steer(_hero.get_wall_normal())
			_press_jump()


func _crawl(place: Vector3) -> void:
	await _until(func() -> bool: return _hero.velocity.length() < 1.0)
	_hold_crouch(true)
	await _run(place)
	_hold_crouch(false)


## Swims to a shore and leaps out.
func _swim(shore: Vector3) -> void:
	while _steer_to(shore) > 0.5:
		if _hero.is_on_wall() and _hero.get_move() is PlatformerSwim:
			_press_jump()
		await _tick()


## Jumps on a beetle until it is gone.
func _stomp(path: String) -> void:
	while _level.has_node(path):
		var beetle: Beetle = _level.get_node(path)
		_steer_to(beetle.global_position + beetle.velocity * 0.2)
		if _hero.is_on_floor() and _hero.global_position.distance_to(beetle.global_position) < 2.6:
			_press_jump()
		await _tick()
	await _until(_hero.is_on_floor)


## Pushes a crate along one axis until it is level with a place.
func _push(crate: Node3D, way: Vector3, place: Vector3) -> void:
	await _run(crate.global_position - way * 1.5, 0.2)
	while (place - crate.global_position).dot(way) > 0.15:
		var aside := (crate.global_position - _hero.global_position).slide(way).slide(Vector3.UP)
		_steer((way + aside).normalized() * clampf((place - crate.global_position).dot(way), 0.4, 1.0))
		await _tick()
	_steer(Vector3.ZERO)


## Jumps to a rope, pumps it, and lets go on the way up.
func _swing(rope: Node3D, place: Vector3) -> void:
	var way := (place - rope.global_position).slide(Vector3.UP).normalized()
	await _jump_at_edge(place)
	while not _hero.is_on_floor():
		_steer_to(place)
		if _hero.get_move() is RopeSwing and (_hero.global_position - rope.global_position).dot(way) > 1.9:
			_press_jump()
		await _tick()


## Runs onto a rail, and stays on to its end.
func _grind(start: Vector3) -> void:
	while _hero.get_pose() != &"grind":
		_steer_to(start)
		await _tick()
	await _until(func() -> bool: return _hero.get_pose() != &"grind")
	await _until(_hero.is_on_floor)


func _glide(place: Vector3) -> void:
	await _jump_at_edge(place)
	while _hero.velocity.y > 0.0:
		await _tick()
	_press_jump()
	await _run(place)
	await _until(_hero.is_on_floor)


func _jump_at_edge(place: Vector3) -> void:
	while _steer_to(place) and not _hero.is_at_ledge():
		await _tick()
	await _jump()


## Runs forward along its lane until that ends, and jumps at each edge.
func _follow_lane() -> void:
	while _hero.lane:
		_steer(Vector3.RIGHT)
		if _hero.is_on_floor() and _hero.is_at_ledge() or _hero.get_pose() == &"hang":
			_press_jump()
		await _tick()
