extends "../support/case.gd"
## Our geometry agrees with Godot's own rays, in random levels of every source, while they are edited.

const RandomLevel := preload("../support/random_level.gd")
const RayJudge := preload("../support/ray_judge.gd")

const BOTH_ENGINES := true
const REGION := Vector3.ONE * 5

var level: RandomLevel
var view: FootholdLevelView
var judge: RayJudge
var centers := PackedVector3Array()


func before_each():
	level = add(RandomLevel.new(rng), {"name": "Level"})
	# Half the level is there before the mirror is.
	for half in 2:
		view = FootholdLevelView.of(self)
		for source in RandomLevel.SOURCES:
			level.add_piece(source)
	for source in RandomLevel.SOURCES:
		level.add_piece(source)
	judge = RayJudge.new(view, get_world_3d())
	await ticks(2)


func test_a_few_regions_are_current_on_the_next_tick():
	await _follow_edits(4, 300)


func test_a_crowd_of_regions_is_current_on_the_next_tick():
	await _follow_edits(90, 150)


func test_the_whole_level_is_current_on_request():
	for turn in 30:
		for i in 4:
			level.edit()
		await ticks(2)
		view.sync_all()
		for i in 200:
			judge.compare(level.spot(12), level.spot(12), [1, 2, 3][i % 3])
		if not check_eq(judge.faults.slice(0, 3), [], "turn %d" % turn):
			return
	check_gt(judge.hits, 1000, "rays that hit")


func test_the_judge_notices_a_stale_level():
	var block := box(Vector3(0, 100, 0), Vector3.ONE)
	view.sync_all()
	block.position.y += 0.01
	await ticks(2)
	judge.compare(Vector3(0, 102, 0), Vector3(0, 100, 0))
	check_eq(judge.faults.size(), 1)


func _follow_edits(regions: int, edits: int) -> void:
	for i in regions:
		centers.append(level.spot())
	for turn in edits:
		level.edit()
		# Godot itself takes a tick to move a body on its server.
		await ticks()
		centers[turn % regions] = level.spot()
		await ticks()
		view.sync(centers, REGION)
		for i in 160:
			# From the middle, as a character sees one-sided triangles.
			var center := centers[i % regions]
			var way := Vector3(rng.randfn(), rng.randfn(), rng.randfn()).normalized()
			judge.compare(center, center + way * REGION.x / 2, [1, 2, 3][i % 3])
		if not check_eq(judge.faults.slice(0, 3), [], "turn %d, %s" % [turn, level.last_edit]):
			return
	check_gt(judge.hits, judge.rays / 40.0, "rays that hit")
