extends PlatformerRoom
## Run this scene twice on one machine. Host in one window, and join in the other.

@export var port := 7777
@export var buttons: Control


func _ready() -> void:
	closed.connect(buttons.show.unbind(1))


func _on_host_pressed() -> void:
	buttons.visible = host(port) != OK


func _on_join_pressed() -> void:
	buttons.visible = join("127.0.0.1", port) != OK
