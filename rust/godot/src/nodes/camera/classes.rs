//! The properties and methods that cameras share. Rust classes cannot inherit from each other, so a macro writes them.

/// Declares a camera with an orbit, a shake and a blend.
///
/// `follows`, `avoids` and `steered` each add a set of properties, in an inspector group of the given title. The
/// camera's own properties go before the orbit's (`first`) or after them (`properties`).
macro_rules! camera_class {
    (
        $(#[$($doc:tt)*])* $class:ident: $kind:ident
        $(, follows $follow:tt)? $(, avoids $walls:tt)? $(, steered $control:tt)?;
        $(first { $($first:tt)* })?
        $(properties { $($properties:tt)* })?
    ) => {
        $crate::bindings::node_class::node_class! {
            $(#[$($doc)*])*
            $class: Camera3D {
                #[init(val = Driver::new(Kind::$kind))]
                driver: Driver,
            }
            properties {
                $(
                    /// What the camera follows. Empty finds the [PlatformerCharacter] that has a [JumpInput].
                    #[export]
                    target: Option<Gd<Node3D>> = driver.tracker, then refresh_editor;
                    /// A group to keep in the frame, along with [member target] if that is set. The camera takes its up, its
                    /// lane and its swing from the first. Freed ones are skipped. Empty follows one target.
                    #[export]
                    targets: Targets = driver.tracker.group, then refresh_editor;
                    /// Metres above the target's feet that the camera aims at.
                    #[export_group(name = $follow)]
                    #[export(range = (0.0, 5.0, 0.01, or_greater, or_less, suffix = "m"))]
                    aim_height: f64 = driver.rig.settings.framing.aim_height, -1e4, 1e4, then refresh_editor;
                    /// Seconds by which the aim trails the target. 0 aims hard.
                    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                    damping: f64 = driver.rig.settings.framing.damping, 0.0, 3600.0;
                    /// Seconds over which the view takes up the height of a step. 0 follows each step at once.
                    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "s"))]
                    stair_smoothing: f64 = driver.rig.settings.framing.stair_smoothing, 0.0, 60.0;
                    /// Keeps the view's height through a jump, until the landing or a fall below the take-off.
                    #[export]
                    hold_height: bool = driver.rig.settings.framing.hold_height, then refresh_inspector;
                    /// Metres that the target can rise before a held view follows it after all, so that a spring does not throw it out of the frame.
                    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
                    hold_height_limit: f64 = driver.rig.settings.framing.hold_height_limit, 0.0, 1e6;
                    /// Metres kept between each of [member targets] and the edge of the frame. 0 lets them touch it.
                    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
                    frame_margin: f64 = driver.rig.settings.frame_margin, 0.0, 1e4;
                    /// Takes its up from the character, round a planet or up a wall. Off, up is always +Y.
                    #[export]
                    follow_up: bool = driver.rig.settings.follow_up;
                )?
                $($($first)*)?
                /// Degrees round the target, about up. At 0 the camera looks along -Z, or a side camera square to the lane.
                #[export_group(name = "Orbit")]
                #[export(range = (-180.0, 180.0, 0.1, or_greater, or_less, degrees))]
                azimuth_degrees: f64 = driver.rig.orbit.azimuth_degrees, -1e6, 1e6, then keep_azimuth;
                /// The tilt, in degrees from straight above. At 90 the view is horizontal.
                #[export(range = (0.0, 180.0, 0.1, degrees))]
                polar_degrees: f64 = driver.rig.orbit.polar_degrees, 0.0, 180.0, then refresh_editor;
                /// Metres from the aim to the eye.
                #[export(range = (0.0, 50.0, 0.01, or_greater, suffix = "m"))]
                distance: f64 = driver.rig.orbit.distance, 0.0, 1e6, then refresh_editor;
                $($($properties)*)?
                $(
                    /// The nearest that the player can zoom, in metres. Walls can bring the eye nearer.
                    #[export(range = (0.1, 50.0, 0.01, or_greater, suffix = "m"))]
                    min_distance: f64 = driver.rig.settings.look.min_distance, 0.01, 1e6, then refresh_editor;
                    /// The farthest that the player can zoom, and that it pulls back for a group or a lock-on, in metres.
                    #[export(range = (0.1, 50.0, 0.01, or_greater, suffix = "m"))]
                    max_distance: f64 = driver.rig.settings.look.max_distance, 0.01, 1e6, then refresh_editor;
                    /// Locks on: the camera looks past its target at this node, and the player cannot turn it. Empty for none.
                    #[export]
                    look_target: Option<Gd<Node3D>> = driver.tracker.look_target;
                    /// Moves the eye in so that no wall cuts the picture or hides the target. Characters, one-way shapes,
                    /// thin poles and narrow things that go by are ignored.
                    #[export_group(name = $walls)]
                    #[export]
                    avoid_walls: bool = driver.rig.settings.avoid_walls, then refresh_inspector;
                    /// The physics layers that count as walls.
                    #[export(flags_3d_physics)]
                    wall_mask: u32 = driver.wall_mask;
                    /// Metres kept between the eye and a wall, up to nine tenths of the character's radius. 0 keeps only the near plane out.
                    #[export(range = (0.0, 0.5, 0.01, or_greater, suffix = "m"))]
                    wall_margin: f64 = driver.rig.settings.wall_margin, 0.0, 100.0;
                    /// Seconds in which the eye eases back out once a wall has passed. 0 jumps back.
                    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "s"))]
                    wall_return_seconds: f64 = driver.rig.settings.wall_return_seconds, 0.0, 3600.0;
                )?
                $(
                    /// Off, the player cannot move the camera, and only scripts do.
                    #[export_group(name = $control)]
                    #[export]
                    player_control: bool = driver.controls.enabled, then refresh_inspector;
                    /// A click captures the mouse, which then turns the view with no button held; Escape frees it. Off, a drag turns it.
                    #[export]
                    capture_mouse: bool = driver.controls.capture_mouse;
                    /// Degrees of turn for each screen pixel that the mouse moves, or point that a finger does, however the game is stretched. 0 turns dragging off.
                    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "°/px"))]
                    drag_sensitivity: f64 = driver.rig.settings.look.drag_sensitivity, 0.0, 360.0;
                    /// Degrees a second at a full push of the right stick. 0 turns it off.
                    #[export(range = (0.0, 720.0, 1.0, or_greater, suffix = "°/s"))]
                    stick_sensitivity: f64 = driver.rig.settings.look.stick_sensitivity, 0.0, 1e5;
                    /// Scales the wheel and the pinch; at 1 a notch is about 10%. 0 turns them off.
                    #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "x"))]
                    zoom_sensitivity: f64 = driver.rig.settings.look.zoom_sensitivity, 0.0, 100.0;
                    /// Reverses turning left and right.
                    #[export]
                    invert_x: bool = driver.rig.settings.look.invert_x;
                    /// Reverses tilting up and down.
                    #[export]
                    invert_y: bool = driver.rig.settings.look.invert_y;
                    /// The steepest view from above that the player can tilt to, in degrees from straight above. 0 is no bound.
                    #[export(range = (0.0, 180.0, 0.1, degrees))]
                    min_polar_degrees: f64 = driver.rig.settings.look.min_polar_degrees, 0.0, 180.0, then refresh_editor;
                    /// The lowest view that the player can tilt to, in degrees from straight above. 180 is no bound.
                    #[export(range = (0.0, 180.0, 0.1, degrees))]
                    max_polar_degrees: f64 = driver.rig.settings.look.max_polar_degrees, 0.0, 180.0, then refresh_editor;
                    /// The action that turns the view left; empty for none. If missing, it is added as the right stick.
                    #[export_subgroup(name = "Actions")]
                    #[export]
                    look_left: StringName = driver.controls.stick.left.name;
                    /// The action that turns the view right; empty for none. If missing, it is added as the right stick.
                    #[export]
                    look_right: StringName = driver.controls.stick.right.name;
                    /// The action that tilts the view up; empty for none. If missing, it is added as the right stick.
                    #[export]
                    look_up: StringName = driver.controls.stick.up.name;
                    /// The action that tilts the view down; empty for none. If missing, it is added as the right stick.
                    #[export]
                    look_down: StringName = driver.controls.stick.down.name;
                )?
                /// Seconds that [method blend_in] and the trigger area take to move the view here. 0 cuts.
                #[export_group(name = "Switching")]
                #[export(range = (0.0, 5.0, 0.01, or_greater, suffix = "s"))]
                blend_seconds: f64 = driver.switching.blend_seconds, 0.0, 3600.0;
                /// This camera blends in when its target enters this area. Empty for none.
                #[export]
                trigger_area: Option<Gd<Area3D>> = driver.switching.area, then refresh_inspector;
                /// Goes back to the earlier camera when the target leaves the trigger area. Off, this one stays.
                #[export]
                trigger_returns: bool = driver.switching.returns;
            }
            api {
                /// Emitted when a blend to this camera has ended.
                #[signal]
                fn blend_finished();

                /// Makes this camera current, moving the view to it over [member blend_seconds].
                #[func(gd_self)]
                pub fn blend_in(this: Gd<Self>) {
                    let seconds = this.bind().driver.switching.blend_seconds;
                    switching::blend_in(this.into_dyn::<dyn Rigged>().upcast(), seconds);
                }

                /// Whether the view is on its way to this camera.
                #[func]
                pub fn is_blending(&self) -> bool {
                    self.driver.switching.blending.is_some()
                }

                /// Shakes the picture by `strength` metres at the target, dying away over `seconds`.
                #[func]
                pub fn shake(&mut self, strength: f64, seconds: f64) {
                    let strength = strength.checked::<Self>("shake's strength", 0.0, 0.0..=1e3);
                    self.driver.shake.start(strength, seconds.checked::<Self>("shake's seconds", 0.0, 0.0..=3600.0));
                }

                /// Ends all easing and blending, so that the next frame is at rest on the target. A teleport does this by itself.
                #[func]
                pub fn cut(&mut self) {
                    self.driver.cut();
                }
            }
        }

        impl $class {
            fn keep_azimuth(&mut self) {
                self.driver.rig.keep_azimuth();
                self.refresh_editor();
            }

            fn refresh_editor(&mut self) {
                if Engine::singleton().is_editor_hint() {
                    self.base_mut().update_gizmos();
                    self.base_mut().update_configuration_warnings();
                }
            }

            fn refresh_inspector(&mut self) {
                self.refresh_editor();
                self.base_mut().notify_property_list_changed();
            }
        }

        #[godot_dyn]
        impl Rigged for $class {
            fn driver(&self) -> &Driver {
                &self.driver
            }

            fn driver_mut(&mut self) -> &mut Driver {
                &mut self.driver
            }
        }

        #[godot_api]
        impl ICamera3D for $class {
            fn on_notification(&mut self, what: Node3DNotification) {
                match what {
                    Node3DNotification::ENTER_TREE => {
                        let this = self.to_gd().into_dyn::<dyn Rigged>().upcast();
                        let _reentrant = self.base_mut();
                        driver::start(this);
                    }
                    Node3DNotification::EXIT_TREE => self.driver.leave(),
                    _ => {}
                }
            }

            $(
                /// The setter would refuse an untyped array, which scripts write.
                #[doc = $follow]
                fn on_set(&mut self, property: StringName, value: Variant) -> bool {
                    let untyped = value.try_to::<AnyArray>().ok().filter(|_| property == "targets" && value.try_to::<Targets>().is_err());
                    untyped.map(|nodes| self.set_targets(nodes.iter_shared().map(|node| node.try_to().ok()).collect())).is_some()
                }
            )?

            fn on_validate_property(&self, property: &mut PropertyInfo) {
                if inspector::is_irrelevant(&self.driver, &property.property_name.to_string()) {
                    property.usage = PropertyUsageFlags::NO_EDITOR;
                }
            }

            fn get_configuration_warnings(&self) -> PackedStringArray {
                inspector::warnings(&self.driver, &self.base())
            }
        }
    };
}

pub(super) use camera_class;
