extends SceneTree
## Times each feature beside its peer in one run, and prints the middle of three rounds. `cargo xtask bench` runs it.

const ROUNDS := 3
const GROUPS := [
	preload("characters.gd"),
	preload("games.gd"),
	preload("moves.gd"),
	preload("planet.gd"),
	preload("presentation.gd"),
	preload("props.gd"),
]


func _initialize() -> void:
	var rows := {}
	for script in GROUPS:
		var group: Node = script.new()
		root.add_child(group)
		rows.merge(group.rows())

	await process_frame
	print("%-22s %12s %12s %7s  %s" % ["row", "us", "peer's us", "ratio", "peer"])
	var wanted := Array(OS.get_cmdline_user_args())
	for row: String in rows:
		if wanted.is_empty() or wanted.any(row.contains):
			var rounds := []
			for round in ROUNDS:
				rounds.append(await rows[row].call())
			rounds.sort_custom(func(a, b): return a[1] / a[0] < b[1] / b[0])
			var middle: Array = rounds[ROUNDS >> 1]
			print("%-22s %12.2f %12.2f %6.2fx  %s" % [row, middle[0], middle[1], middle[1] / middle[0], middle[2]])
	quit()
