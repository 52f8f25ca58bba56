class_name Options
extends RefCounted
## What to play, from the menu or the command line.

enum Mode { ALONE, PAIR, HOST, JOIN, SERVER }

const LEVELS: Array[String] = ["meadow", "ridge", "isles"]
const MODES: Dictionary[String, Mode] = {
	"--pair": Mode.PAIR, "--host": Mode.HOST, "--join": Mode.JOIN, "--server": Mode.SERVER
}
const USAGE := """Options: --level=meadow|ridge|isles --continue --pair --host --join --server --address=HOST --port=N
--replay=LEVEL|FILE"""

var level := LEVELS[0]
var mode := Mode.ALONE
## Where a client connects, and where a host listens.
var address := "127.0.0.1"
var port := 7777
var replay := ""
## Starts from the level's save game, if it has one.
var continues := false
var skips_menu := false
## What was wrong with the command line, if anything.
var problem := ""


static func parse(arguments: PackedStringArray) -> Options:
	var options := Options.new()
	for argument in arguments:
		var key := argument.get_slice("=", 0)
		var value := argument.substr(key.length() + 1)
		options.skips_menu = true
		if argument in MODES:
			options.mode = MODES[argument]
		elif argument == "--continue":
			options.continues = true
		elif key == "--level" and value in LEVELS:
			options.level = value
		elif key == "--port" and value.is_valid_int() and value.length() <= 5 and int(value) in range(65536):
			options.port = int(value)
		elif key in ["--address", "--replay"] and value:
			options.set(key.trim_prefix("--"), value)
		else:
			options.problem = "Cannot use %s\n%s" % [argument, USAGE]
	return options


static func alone(level_name: String) -> Options:
	var options := Options.new()
	options.level = level_name
	return options


static func load_level(level_name: String) -> Level:
	return (load("res://levels/%s.tscn" % level_name) as PackedScene).instantiate()


func is_online() -> bool:
	return mode not in [Mode.ALONE, Mode.PAIR]


## The level after this one, or "".
func next_level() -> String:
	return "" if level == LEVELS[-1] else LEVELS[LEVELS.find(level) + 1]
