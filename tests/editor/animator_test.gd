@tool
extends "support/case.gd"
## What the editor shows of an animator, and that none of it is saved.

const Humanoids := preload("../support/humanoids.gd")


func test_the_idle_pose_is_shown_and_never_saved():
	await new_scene()
	var hero = put("PlatformerCharacter")
	var model: Node = add(load(Humanoids.HERO + "hero.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {}, hero)
	model.owner = scene
	scene.set_editable_instance(model, true)
	var skeleton: Skeleton3D = model.find_child("Skeleton3D")
	var hand_height := func(): return Humanoids.place(skeleton, "LeftHand").y
	var at_rest: float = hand_height.call()
	var animator = put("PlatformerAnimator", {}, hero)
	for saves in 2:
		await frames(3)
		check_lt(hand_height.call(), at_rest - 0.2)
		var text := save()
		check("bones/" not in text and "Animation" not in text, text)
	await frames(3)
	animator.free()
	check_near(hand_height.call(), at_rest, 1e-5)


func test_a_part_that_is_moved_during_the_preview_is_saved_as_it_was_moved():
	await new_scene()
	var hero = put("PlatformerCharacter")
	var model: Node3D = put("Node3D", {}, hero)
	var leg: Node3D = put("Marker3D", {}, model)
	Humanoids.with_clips(model, {"idle": Humanoids.clip(1, [Vector3(0, 7, 0)], "Marker3D")}).get_child(1).owner = scene
	put("PlatformerAnimator", {}, hero)
	await frames(3)
	check_eq(leg.position.y, 7.0)
	check("transform =" not in save())
	await frames(3)
	edit(leg, "position", Vector3(0, 3, 0))
	check("0, 3, 0)" in save())


func test_clip_names_are_chosen_from_a_list():
	await new_scene()
	var hero = put("PlatformerCharacter")
	var animator = put("PlatformerAnimator", {"pose_clips": {"glide": "fall"}}, hero)
	await select(animator)
	add(load(Humanoids.HERO + "hero.glb").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {}, hero).owner = scene
	await frames(5)
	for name in ["idle_clip", "pose_clips"]:
		var found: Array = animator.get_property_list().filter(func(it): return it.name == name)
		check("turn_left" in found[0].hint_string, name)
	var lists := of_class("EditorPropertyTextEnum", EditorInterface.get_inspector())
	check(lists.any(func(it): return it.get_edited_property() == &"idle_clip"))
