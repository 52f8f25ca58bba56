extends Button
## Plays a clip on the upper body while it or E is held. The clip may have been made for any humanoid.

@export var animator: PlatformerAnimator
@export var clip: Animation

var _was_held := false


func _process(_delta: float) -> void:
	var is_held := button_pressed or Input.is_physical_key_pressed(KEY_E)
	if is_held and not _was_held:
		animator.play_action(clip, &"Spine")
	elif _was_held and not is_held:
		animator.stop_action()
	_was_held = is_held
