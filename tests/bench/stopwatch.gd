extends Node
## What every benchmark needs: levels, runners and a stopwatch. A row returns its time, its peer's and the peer's name.

const Levels := preload("levels.gd")
const Runners := preload("runners.gd")

const LEG_TICKS := 10
const LEGS := 36


func ticks(count: int) -> void:
	for i in count:
		await get_tree().physics_frame
		await get_tree().process_frame


## Microseconds for one tick: the median leg, so that another program's turn on the processor does not count.
func time_ticks() -> float:
	await ticks(90)
	var legs := []
	for leg in LEGS:
		var start := Time.get_ticks_usec()
		await ticks(LEG_TICKS)
		legs.append(Time.get_ticks_usec() - start)
	legs.sort()
	return float(legs[LEGS >> 1]) / LEG_TICKS


func add_level(title: String, arguments := []) -> Node3D:
	var level := Node3D.new()
	add_child(level)
	Callable(Levels, title).callv([level] + arguments)
	return level


func runners(level: Node, count: int, settings: Dictionary) -> Runners:
	var runners := Runners.new()
	for key in settings:
		runners.set(key, settings[key])
	level.add_child(runners)
	runners.spawn(count)
	return runners


func time_calls(call: Callable) -> float:
	var times := []
	for i in 201:
		var start := Time.get_ticks_usec()
		call.call()
		times.append(Time.get_ticks_usec() - start)
	times.sort()
	return times[100]
