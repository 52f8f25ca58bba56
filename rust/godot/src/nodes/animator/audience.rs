//! Tells the animators that cull what the cameras of every viewport see, at the very end of each frame.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use foothold_camera::sight::{Frustum, Light, Onlookers, Sphere};
use godot::classes::light_3d::Param;
use godot::classes::tween::TweenPauseMode;
use godot::classes::{DirectionalLight3D, Light3D, Viewport};
use godot::prelude::*;

use super::PlatformerAnimator;
use crate::bindings::convert::ToSim;
use crate::nodes::vrm::body::all_of;

/// One frame, as it is about to be drawn.
pub struct Sight {
    /// By `World3D`. One with no camera is not here.
    pub worlds: Vec<(InstanceId, Onlookers)>,
    pub seconds: f64,
    /// The length of a tick, which is how far behind its node a model may be drawn.
    pub tick_seconds: f64,
}

/// An animator is told for as long as it holds this.
pub struct Seat {
    animator: Gd<PlatformerAnimator>,
    _audience: Rc<Audience>,
}

struct Audience {
    tree: Gd<SceneTree>,
    /// Its connections end with this.
    listener: Gd<RefCounted>,
    seats: RefCell<Vec<Weak<Seat>>>,
    lights: RefCell<Vec<Gd<Light3D>>>,
}

thread_local! {
    static SHARED: RefCell<Weak<Audience>> = const { RefCell::new(Weak::new()) };
}

impl Seat {
    /// `animator` must let go of it on leaving the tree.
    pub fn take(animator: Gd<PlatformerAnimator>) -> Rc<Self> {
        let audience = SHARED.with_borrow(Weak::upgrade).unwrap_or_else(|| Audience::new(animator.get_tree()));
        let seat = Rc::new(Self { animator, _audience: audience.clone() });
        audience.seats.borrow_mut().push(Rc::downgrade(&seat));
        seat
    }
}

impl Audience {
    fn new(mut tree: Gd<SceneTree>) -> Rc<Self> {
        let lights = RefCell::new(tree.get_root().iter().flat_map(|root| all_of(&root.clone().upcast())).collect());
        let this =
            Rc::new(Self { tree: tree.clone(), listener: RefCounted::new_gd(), seats: RefCell::default(), lights });
        tree.connect("node_added", &this.callable(|this, arguments| this.notice(arguments[0])));
        // Timers run after every `_process`, and tweens after them, and any of those may move a camera.
        let after_timers = |this: &Rc<Self>, _: &[&Variant]| {
            let Some(mut tween) = this.tree.clone().create_tween() else { return };
            tween.set_pause_mode(TweenPauseMode::PROCESS);
            tween.set_ignore_time_scale();
            tween.tween_callback(&this.callable(|this, _| this.tell()));
        };
        let on_frame = this.callable(move |this, _| {
            let Some(mut timer) = this.tree.clone().create_timer_ex(0.0).ignore_time_scale(true).done() else { return };
            timer.connect("timeout", &this.callable(after_timers));
        });
        tree.connect("process_frame", &on_frame);
        SHARED.set(Rc::downgrade(&this));
        this
    }

    fn callable(self: &Rc<Self>, call: impl Fn(&Rc<Self>, &[&Variant]) + 'static) -> Callable {
        let this = Rc::downgrade(self);
        Callable::from_linked_fn("cull_off_screen", &self.listener, move |arguments| {
            this.upgrade().iter().for_each(|this| call(this, arguments));
        })
    }

    fn notice(&self, node: &Variant) {
        let light = node.try_to::<Gd<Node>>().ok().and_then(|node| node.try_cast::<Light3D>().ok());
        let mut lights = self.lights.borrow_mut();
        let is_new = |light: &Gd<Light3D>| lights.iter().all(|it| it.instance_id_unchecked() != light.instance_id());
        let light = light.filter(is_new);
        lights.extend(light);
    }

    fn tell(&self) {
        let Some(root) = self.tree.get_root() else { return };
        let (seconds, tick_seconds) = (root.get_process_delta_time(), root.get_physics_process_delta_time());
        let sight = Sight { worlds: self.read_worlds(), seconds, tick_seconds };
        // One that wakes may run a script, which may add others.
        let mut seats = self.seats.take();
        seats.retain(|seat| seat.upgrade().map(|seat| seat.animator.clone().bind_mut().cull(&sight)).is_some());
        self.seats.borrow_mut().append(&mut seats);
    }

    fn read_worlds(&self) -> Vec<(InstanceId, Onlookers)> {
        let mut worlds = Vec::<(InstanceId, Onlookers)>::new();
        // Godot keeps every viewport in this group.
        let viewports = self.tree.get_nodes_in_group("_viewports");
        for viewport in viewports.iter_shared().filter_map(|it| it.try_cast::<Viewport>().ok()) {
            let Some((camera, world)) = viewport.get_camera_3d().zip(viewport.find_world_3d()) else { continue };
            // A headset's lenses are not its camera's.
            let planes = if viewport.clone().is_using_xr() { Array::new() } else { camera.get_frustum() };
            let view =
                Frustum(planes.iter_shared().map(|plane| plane.normal.to_sim().extend(plane.d.into())).collect());
            match worlds.iter_mut().find(|it| it.0 == world.instance_id()) {
                Some((_, known)) => known.views.push(view),
                None => worlds.push((world.instance_id(), Onlookers { views: vec![view], lights: Vec::new() })),
            }
        }
        let mut lights = self.lights.borrow_mut();
        lights.retain(|light| light.is_instance_valid() && light.is_inside_tree());
        for light in lights.iter().filter(|light| light.has_shadow() && light.is_visible_in_tree()) {
            let world = light.get_world_3d().and_then(|world| worlds.iter_mut().find(|it| it.0 == world.instance_id()));
            world.into_iter().for_each(|(_, onlookers)| onlookers.lights.push(read_light(light)));
        }
        worlds
    }
}

fn read_light(light: &Gd<Light3D>) -> Light {
    let pose = light.get_global_transform().to_sim();
    match light.clone().try_cast::<DirectionalLight3D>() {
        Ok(_) => Light::Sun(-pose.matrix3.z_axis.normalize_or_zero()),
        Err(_) => Light::Lamp(Sphere { centre: pose.translation, radius: light.get_param(Param::RANGE).into() }),
    }
}
