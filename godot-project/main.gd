extends Node
## Goes between the menu and the levels. docs/example.md lists the command line's options.

const MENU := preload("res://ui/menu.tscn")
const GALLERY := preload("res://ui/gallery.tscn")
const SESSION := preload("res://game/session.tscn")

var screen: Node


func _ready() -> void:
	get_viewport().gui_focus_changed.connect(($Click as Sound).sound.unbind(1))
	var options := Options.parse(OS.get_cmdline_user_args())
	if options.problem:
		printerr(options.problem)
		get_tree().quit(2)
	elif options.replay:
		_show(ReplayCheck.new(options.replay))
	elif options.skips_menu:
		play(options)
	else:
		show_menu()


func _input(event: InputEvent) -> void:
	var is_typing := get_viewport().gui_get_focus_owner() is LineEdit
	if event is InputEventScreenTouch or event is InputEventJoypadButton or event is InputEventKey and not is_typing:
		Menu.is_by_touch = event is InputEventScreenTouch


func show_menu(message := "") -> void:
	var menu: Menu = MENU.instantiate()
	menu.message = message
	menu.chosen.connect(play, CONNECT_DEFERRED)
	menu.gallery_chosen.connect(show_gallery, CONNECT_DEFERRED)
	_show(menu)


func show_gallery() -> void:
	var gallery: Gallery = GALLERY.instantiate()
	gallery.left.connect(show_menu, CONNECT_DEFERRED)
	_show(gallery)


func play(options: Options) -> void:
	var session: Session = SESSION.instantiate()
	session.options = options
	session.left.connect(show_menu, CONNECT_DEFERRED)
	session.advanced.connect(play, CONNECT_DEFERRED)
	_show(session)


func _show(next: Node) -> void:
	if screen:
		screen.free()
	get_tree().paused = false
	screen = next
	add_child(screen)
