extends "../support/case.gd"
## Plays the wall run, the stomp and the enemy of docs/own-moves.md.

var _blocks := []


func before_each():
	var page := FileAccess.get_file_as_string(ProjectSettings.globalize_path("res://").path_join("../docs/own-moves.md"))
	_blocks = Array(page.split("```gdscript\n")).slice(1).map(func(rest): return rest.get_slice("```", 0))


func test_each_is_short():
	check_eq(_blocks.map(func(block): return block.count("\n") < 25), [true, true, true])


func test_the_wall_run_holds_its_height_for_a_second_and_a_jump_kicks_off():
	ground()
	box(Vector3(0, 5, -1.5), Vector3(90, 10, 1))
	for kicks in [false, true]:
		var hero = character(Vector3(-20, 0, 0), {steer = Vector2.RIGHT})
		var move = scripted(_blocks[0], {}, hero)
		await ticks(20)
		hero.jump()
		hero.steer = Vector2(1, -0.5).normalized()
		check(await until(move.is_active, 60), "it starts")
		var start: Vector3 = hero.position
		await ticks(30)
		check_near(hero.position - start, Vector3(3.5, 0, 0), 0.01)
		if kicks:
			hero.steer = Vector2.ZERO
			hero.jump()
		await ticks(40)
		check_eq([move.is_active(), hero.position.z > 1.0], [false, kicks])
		hero.free()


func test_the_stomp_hurts_the_enemy_who_keeps_to_its_ledge():
	ground(0.0, 4.0)
	var enemy = scripted(_blocks[2])
	await seconds(5)
	check(enemy.is_on_floor(), "it is still on the ledge")
	var hero = character(enemy.position + Vector3.UP * 1.85)
	scripted(_blocks[1], {}, hero)
	var jumps := record(hero.jumped)
	await ticks(20)
	check_eq([enemy.health, jumps.map(func(jump): return jump[0])], [1, [2.0]])
