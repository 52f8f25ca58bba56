extends PlatformerWorld
## A state is a save game: it holds where the player is, and which coins are gone.

@export var path := "user://gallery.fhstate"


func _on_save_pressed() -> void:
	save_state_file(path)


func _on_load_pressed() -> void:
	if FileAccess.file_exists(path):
		load_state_file(path)
