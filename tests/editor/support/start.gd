@tool
extends Node
## An autoload that turns the editor's own tree into a worker. Starting it with `-s` would make a second tree.

const Worker := preload("worker.gd")


func _ready() -> void:
	if OS.has_environment(Worker.JOB_VARIABLE):
		get_tree().set_script(Worker)
		get_tree().call_deferred("_initialize")
