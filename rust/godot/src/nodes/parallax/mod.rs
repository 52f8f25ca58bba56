//! Scenery that moves by a share of the camera's movement.

mod repeats;
mod warnings;

use foothold_camera::Kind;
use foothold_camera::parallax::{Backdrop, ParallaxSettings};
use foothold_sim::glam::{DAffine3, DQuat, DVec2, DVec3, Vec3Swizzles};
use godot::classes::node::PhysicsInterpolationMode;
use godot::classes::notify::Node3DNotification;
use godot::classes::{Camera3D, Engine};
use godot::prelude::*;

use self::repeats::Repeats;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::node_class;
use crate::bindings::relay::{self, Heard, Wants};
use crate::nodes::camera::{CurrentCamera, lens_of, view_from};

node_class! {
    /// Moves its children by a share of the camera's movement along world x and y, and can repeat them without end.
    ///
    /// It works with any camera, and does nothing without one. Keep colliders out of it. Where a [SideCamera] turns with
    /// a lane or with up, the layer turns too.
    ParallaxLayer3D: Node3D {
        settings: ParallaxSettings,
        view: CurrentCamera,
        backdrop: Option<Backdrop>,
        /// The global transform that it was last given, and the same in the backdrop.
        written: Option<(Transform3D, DAffine3)>,
        /// Where in the backdrop it was first placed.
        placed: Option<DVec2>,
        /// How far scripts have moved it since.
        drift: DVec2,
        repeats: Repeats,
        is_collected: bool,
        texel_grid: Option<f64>,
        warned: Vec<String>,
    }
    properties {
        /// How it scrolls across and up: 0 stays with the camera, 1 with the world, and above 1 is a foreground.
        #[export_group(name = "Parallax")]
        #[export(range = (0.0, 2.0, 0.01, or_greater, or_less, suffix = "x"))]
        scroll_factor: Vector2 = settings.scroll_factor, -1e3, 1e3;
        /// The world x and y, in metres, of the frame's centre when the children show just as they are placed.
        #[export(range = (-100.0, 100.0, 0.01, or_greater, or_less, suffix = "m"))]
        origin: Vector2 = settings.origin, -1e7, 1e7;
        /// Metres between copies of the children, across and up. 0 is no repeat.
        #[export(range = (0.0, 100.0, 0.0001, or_greater, suffix = "m"))]
        repeat_size: Vector2 = settings.repeat_size, 0.0, 1e6, then refresh;
    }
    api {
        /// Makes the copies again on the next frame. Call it after changing something on a child that copies do not
        /// follow by themselves, such as a surface's material or its shadows.
        #[func]
        pub fn refresh(&mut self) {
            self.is_collected = false;
            if Engine::singleton().is_editor_hint() {
                self.base_mut().update_configuration_warnings();
            }
        }
    }
}

impl ParallaxLayer3D {
    fn frame(mut this: Gd<Self>) {
        let is_plain = {
            let mut layer = this.bind_mut();
            layer.update();
            layer.view.rigged().is_none() && layer.view.camera().is_some()
        };
        // Tweens run after every `_process`, in the order they were made, and one may be moving a plain camera.
        if is_plain {
            let again = this.linked_callable("update", {
                let mut this = this.clone();
                move |_| this.bind_mut().update()
            });
            if let Some(mut tween) = this.create_tween() {
                tween.tween_callback(&again);
            }
        }
    }

    fn update(&mut self) {
        let mut node = self.base().clone();
        self.view.refresh(&node, None);
        let Some((camera, shot)) = self.view.camera().cloned().zip(self.view.shot(|_| 0.0)) else { return };
        let turns = self.view.kind() == Some(Kind::Side);
        let backdrop = self.backdrop.get_or_insert_with(|| {
            let parent = node.get_parent_node_3d().filter(|_| turns && !shot.view.horizon.is_near_identity());
            let axes = parent.map(|parent| view_from(parent.get_global_transform(), 0.0).rotation());
            Backdrop::new(axes.unwrap_or_default(), &shot.view)
        });
        let from_world = backdrop.to_world().inverse();
        let has_turned = turns && backdrop.follow(&shot.view);
        let backdrop = *backdrop;
        if std::mem::replace(&mut self.texel_grid, shot.texels_per_meter) != shot.texels_per_meter {
            self.warn();
        }
        if !self.is_collected {
            self.collect();
        }

        let (pose, to_world) = (node.get_global_transform(), backdrop.to_world());
        let (written, mut flat) = self.written.unwrap_or_else(|| (pose, from_world * pose.to_sim()));
        if pose.basis != written.basis {
            flat.matrix3 = from_world.matrix3 * pose.basis.to_sim();
        }
        let moved = from_world.transform_vector3((pose.origin - written.origin).to_sim());
        self.drift += moved.xy();
        let centre = if self.view.kind() == Some(Kind::Fly) { shot.view.eye() } else { shot.view.aim };
        let centre = to_world.inverse().transform_point3(centre).xy();
        let placed = *self.placed.get_or_insert(flat.translation.xy());
        let position = self.settings.position(placed, self.drift, centre, shot.texels_per_meter);
        flat.translation = position.extend(flat.translation.z + moved.z);
        let (wanted, is_solid) = ((to_world * flat).to_engine(), pose.basis.determinant() != 0.0);
        if has_turned && is_solid {
            self.base_mut().set_global_transform(wanted);
        } else if wanted.origin != pose.origin && is_solid {
            self.base_mut().set_global_position(wanted.origin);
        }
        self.written = Some((node.get_global_transform(), flat));
        if self.settings.repeat_size != DVec2::ZERO && is_solid && node.is_visible_in_tree() {
            // The camera as drawn, shake and offsets included.
            let eye = to_world.inverse().transform_point3(camera.get_camera_transform().origin.to_sim());
            let view = (eye - flat.translation, backdrop.rotation.inverse() * shot.view.rotation());
            self.repeat(&mut node, &camera, view, flat.matrix3.to_engine());
        }
    }

    /// The camera's eye and rotation, and the layer's `basis`, are in the backdrop's axes and from the layer's origin.
    fn repeat(&mut self, node: &mut Gd<Node3D>, camera: &Camera3D, (eye, rotation): (DVec3, DQuat), basis: Basis) {
        let mut repeats = std::mem::take(&mut self.repeats);
        if let Some((content, depths)) = repeats.follow(self.settings.repeat_size, basis) {
            let lens = lens_of(camera);
            let [near, far] = depths.map(|z| lens.frame_at_depth(eye, rotation, z));
            let wanted = self.settings.repeats_in(near.union(far), content, rotation * DVec3::Z, repeats.nodes());
            let _reentrant = self.base_mut();
            repeats.cover(node, wanted);
        }
        // Adding copies changes the children, but is no reason to collect them again.
        (self.repeats, self.is_collected) = (repeats, true);
    }

    fn collect(&mut self) {
        let (node, mut repeats) = (self.to_gd().upcast::<Node3D>(), std::mem::take(&mut self.repeats));
        let descendants = warnings::descendants(&node);
        let refresh = node.callable("refresh");
        for mut descendant in descendants.iter().cloned() {
            if !descendant.is_connected("child_order_changed", &refresh) {
                descendant.connect("child_order_changed", &refresh);
            }
        }
        let repeated = if self.settings.repeat_size == DVec2::ZERO { &[] } else { descendants.as_slice() };
        {
            let _reentrant = self.base_mut();
            repeats.collect(&node, repeated);
        }
        (self.repeats, self.is_collected) = (repeats, true);
        self.warn();
    }

    /// Logs each warning once, for layers that are built at run time and never seen in the editor.
    fn warn(&mut self) {
        let is_turned = self.backdrop.is_some_and(|backdrop| backdrop.rotation != DQuat::IDENTITY);
        let warnings = warnings::warnings(&self.base(), &self.settings, self.texel_grid, is_turned);
        for warning in warnings.iter().filter(|warning| !self.warned.contains(warning)) {
            godot_warn!("ParallaxLayer3D {}: {warning}", self.base().get_name());
        }
        self.warned = warnings;
    }
}

#[godot_api]
impl INode3D for ParallaxLayer3D {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_TREE if Engine::singleton().is_editor_hint() => {
                self.base_mut().set_notify_transform(true);
            }
            Node3DNotification::ENTER_TREE => {
                let this = self.to_gd();
                let mut node = self.base_mut();
                // It moves on every frame, and is drawn where it is put.
                node.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
                let wants = Wants { frames: Some(relay::AFTER_CAMERAS), ..Wants::default() };
                relay::attach(&mut node, wants, move |heard| {
                    if matches!(heard, Heard::Frame(_)) {
                        Self::frame(this.clone());
                    }
                });
            }
            Node3DNotification::TRANSFORM_CHANGED if Engine::singleton().is_editor_hint() => self.refresh(),
            Node3DNotification::CHILD_ORDER_CHANGED => self.refresh(),
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let warnings =
            warnings::warnings(&self.base(), &self.settings, warnings::edited_texel_grid(&self.base()), false);
        warnings.iter().map(GString::from).collect()
    }
}
