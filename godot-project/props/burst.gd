class_name Burst
extends CPUParticles3D
## Sparks and a sound that outlast what made them. They are only for show, so they are not spawned by the world.


static func play(scene: PackedScene, at: Node3D) -> void:
	var level := Level.of(at)
	if not level.world.is_resimulating():
		var burst: Burst = scene.instantiate()
		burst.position = level.to_local(at.global_position)
		level.add_child(burst)


func _ready() -> void:
	finished.connect(queue_free)
	restart()
