extends SceneTree
## Runs the Godot tests: `godot --headless -s tests/run.gd -- [OPTION | FILTER]...` (see README.md).
##
## The tests run in a second Godot, so that this one can see it hang, crash or leak at exit.

const EditorSupervisor := preload("editor/support/supervisor.gd")
const Project := preload("support/project.gd")
const Supervisor := preload("support/supervisor.gd")
const USAGE := "options: --example --editor --prepare --project DIR --cases DIR --engine NAME --seed N --timeout S"


func _initialize() -> void:
	quit(0 if _run() else 1)


func _run() -> bool:
	var tests := _absolute(ProjectSettings.globalize_path(get_script().resource_path)).get_base_dir()
	var options := {"project": "", "cases": "", "engine": "", "seed": "1", "timeout": "120"}
	var filters: Array[String] = []
	var prepare_only := false
	var supervisor_script: GDScript = Supervisor
	var arguments := Array(OS.get_cmdline_user_args())
	while arguments:
		var argument: String = arguments.pop_front()
		if argument == "--example":
			options.project = tests.path_join("../godot-project")
			options.cases = tests.path_join("example")
		elif argument == "--editor":
			options.project = EditorSupervisor.copy_example(tests.get_base_dir())
			options.cases = options.project.path_join("tests/editor")
			supervisor_script = EditorSupervisor
		elif argument == "--prepare":
			prepare_only = true
		elif not argument.begins_with("--"):
			filters.append(argument)
		elif argument.substr(2) in options and arguments:
			options[argument.substr(2)] = arguments.pop_front()
		else:
			printerr("%s is not an option, or lacks its value\n%s" % [argument, USAGE])
			return false
	if not (options.engine in ["", "jolt", "godot"] and options.seed.is_valid_int() and options.timeout.to_float() > 0):
		printerr(USAGE)
		return false

	var project := _absolute(options.project if options.project else tests)
	var worker := tests.path_join("support/worker.gd")
	var supervisor: Supervisor = supervisor_script.new(project, worker, options.timeout.to_float())
	var problem := Project.link_addon(project, tests.get_base_dir().path_join("addons/foothold"))
	if problem:
		printerr(problem)
		return false
	problem = Project.import_if_changed(project)
	if prepare_only:
		if problem:
			printerr(problem)
		return true
	if problem:
		supervisor.fail("importing " + project, problem)

	var job := {
		"cases": _absolute(options.cases if options.cases else tests.path_join("cases")),
		"filters": filters,
		"seed": options.seed.to_int(),
		"godot_physics": options.engine == "godot",
		"opted_in_only": false,
	}
	supervisor.run(job)
	if supervisor.wants_both_engines and not options.engine and project == tests:
		supervisor.run(job.merged({"godot_physics": true, "opted_in_only": true}, true))
	if supervisor.passed + supervisor.failed == 0:
		supervisor.fail("selecting tests", "no test in %s matches %s" % [job.cases, filters])
	print("%d passed, %d failed" % [supervisor.passed, supervisor.failed])
	return supervisor.failed == 0


func _absolute(path: String) -> String:
	return (path if path.is_absolute_path() else DirAccess.open(".").get_current_dir().path_join(path)).simplify_path()
