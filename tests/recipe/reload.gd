@tool
extends Node
## Swaps the library for its .changed copy under the running editor. `cargo xtask check-package` runs this.


func _ready() -> void:
	for frame in 60:
		await get_tree().process_frame
	ClassDB.instantiate("PlatformerCharacter").free()
	var library := OS.get_cmdline_user_args()[0]
	DirAccess.rename_absolute(library + ".changed", library)
	GDExtensionManager.reload_extension("res://addons/foothold/foothold.gdextension")
	for frame in 60:
		await get_tree().process_frame
	if ClassDB.class_has_method("PlatformerWorld", "state_hush"):
		print("The new code runs")
	get_tree().root.propagate_notification(NOTIFICATION_WM_CLOSE_REQUEST)
