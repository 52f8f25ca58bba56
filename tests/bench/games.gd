extends "stopwatch.gd"
## Whole games, each beside the same game on CharacterBody3D.

const CHUNK_SIDE := 32
const STREAMED_TICKS := 3600
const RESPAWN_TICKS := 300
## In every this many chunks, one has a mesh of 131,072 triangles, and not 2,048.
const LARGE_CHUNK_INTERVAL := 4


func rows() -> Dictionary:
	return {worst_tick = _worst_tick, far_rigid_bodies = _far_rigid_bodies}


func _worst_tick() -> Array:
	return [await _stream(false), await _stream(true), "the same game on CharacterBody3D"]


## Nine characters run for a minute, while chunks come ahead of them and go behind them. A game makes its chunks on a
## worker, so that is not timed.
func _stream(stock: bool) -> float:
	var level := Node3D.new()
	add_child(level)
	var faces := [Levels.hill_faces(CHUNK_SIDE, 1.0), Levels.hill_faces(CHUNK_SIDE, 0.125)]
	var chunks: Array[Node3D] = []
	var field: Runners
	var made := 0
	var worst := 0
	for tick in STREAMED_TICKS:
		var front := tick * Runners.SPEED / 60.0
		var chunk := _chunk(made, faces) if made * CHUNK_SIDE < front + CHUNK_SIDE * 1.5 else null
		var start := Time.get_ticks_usec()
		if chunk:
			level.add_child(chunk)
			chunks.append(chunk)
			made += 1
		if chunks[0].position.x < front - CHUNK_SIDE * 2:
			chunks.pop_front().free()
		if tick % RESPAWN_TICKS == 0:
			if field:
				field.free()
			field = runners(level, 9, {stock = stock, heading = Vector2.RIGHT, position = Vector3(front, 1, 0)})
		await ticks(1)
		# The first ticks load the level.
		worst = maxi(worst, Time.get_ticks_usec() - start) if tick > 10 else 0
	level.free()
	return worst


func _chunk(index: int, faces: Array) -> Node3D:
	var chunk := Node3D.new()
	chunk.position.x = index * CHUNK_SIDE
	Levels.mesh(chunk, faces[int(index % LARGE_CHUNK_INTERVAL == LARGE_CHUNK_INTERVAL - 1)])
	for cell in Levels.cells(CHUNK_SIDE, 3):
		Levels.solid(chunk, Levels.cuboid(Vector3(0.6, 0.5, 0.6)), Levels.at(cell * Vector3(1, 0, 1), cell.y * 40))
	return chunk


## A whole tick with 2,000 crates asleep in the middle of the level.
func _far_rigid_bodies() -> Array:
	var level := add_level("flat", [400])
	var crate := Levels.cuboid(Vector3.ONE)
	for cell in Levels.cells(90, 2).slice(0, 2000):
		Levels.solid(level, crate, Levels.at(Vector3(cell.x, 0.5, cell.z)), RigidBody3D.new())
	var costs := []
	for corner in [-150, 150]:
		runners(level, 1, {position = Vector3(corner, 0, corner)})
		costs.push_front(await time_ticks())
	level.free()
	return costs + ["one character, not one on each side of them"]
