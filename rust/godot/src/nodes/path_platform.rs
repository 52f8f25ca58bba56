//! `PathPlatform`: a platform that the simulation moves, so that it rewinds.

use std::rc::Rc;

use foothold_sim::glam::DVec3;
use foothold_sim::path::{Route, Travel};
use foothold_sim::{MAX_DISTANCE, PlatformId, check_vector};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, IAnimatableBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use crate::bindings::checked;
use crate::bindings::convert::ToSim;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::runtime::{Activity, Progress, Simulation, prepare_shaped_body};

node_class! {
    /// A platform that travels through waypoints, bobs and spins. Put ordinary shapes and meshes under it.
    ///
    /// It rewinds with [method PlatformerWorld.load_state], and its speed may change under way.
    /// Moving the node from a script moves its whole path.
    PathPlatform: AnimatableBody3D {
        /// The places that it travels through, as offsets in metres from its starting position. Empty stays put.
        #[export_group(name = "Path")]
        #[export]
        #[var(set)]
        waypoints: PackedVector3Array,
        /// On, it goes from the last waypoint straight to the start. Off, it goes back the way that it came.
        #[export]
        #[var(get, set)]
        looping: PhantomVar<bool>,
        travel: Travel,
        place: MainThread<(Rc<Simulation>, PlatformId)>,
        progress: Option<Progress>,
    }
    properties {}
    api {
        #[func]
        pub fn set_waypoints(&mut self, waypoints: PackedVector3Array) {
            let check = |offset: &Vector3| check_vector("waypoints", offset.to_sim(), MAX_DISTANCE).map(drop);
            if checked::report::<Self, _>(waypoints.as_slice().iter().try_for_each(check)).is_some() {
                self.waypoints = waypoints;
                self.edit(|_| {});
            }
        }

        #[func]
        fn get_looping(&self) -> bool {
            self.travel.route == Route::Loop
        }

        #[func]
        fn set_looping(&mut self, looping: bool) {
            self.edit(|travel| travel.route = if looping { Route::Loop } else { Route::ThereAndBack });
        }
    }
    settings(travel, edit) {
        /// Its mean speed between waypoints in m/s. 0 stays put.
        [#[export(range = (0.0, 20.0, 0.1, or_greater, suffix = "m/s"))]]
        speed: f64;
        /// How many seconds it waits at each waypoint, and back at the start. 0 is no wait.
        [#[export(range = (0.0, 5.0, 0.05, or_greater, suffix = "s"))]]
        pause_seconds: f64;
        /// From 0 to 1, how much it slows into each waypoint and speeds up out of it. 0 keeps an even speed.
        [#[export(range = (0.0, 1.0, 0.05))]]
        easing: f64;
        /// How many seconds into its motion it starts, to put platforms out of step. 0 starts where it stands.
        [#[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "s"))]]
        head_start_seconds: f64;

        /// How many metres it bobs above and below its path. 0 turns bobbing off.
        [#[export_group(name = "Bob and Spin")] #[export(range = (0.0, 3.0, 0.05, or_greater, suffix = "m"))]]
        bob_height: f64;
        /// How many seconds one bob takes. [member bob_height] turns it off.
        [#[export(range = (0.1, 10.0, 0.05, or_greater, suffix = "s"))]]
        bob_seconds: f64;
        /// How fast it turns about its own Y axis, in degrees a second. 0 turns spinning off.
        [#[export(range = (-360.0, 360.0, 1.0, or_greater, or_less, suffix = "°/s"))]]
        spin_degrees: f64;
    }
}

#[godot_api]
impl IAnimatableBody3D for PathPlatform {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                *self.place = Simulation::of(&self.to_gd().upcast()).map(|simulation| {
                    prepare_shaped_body(&mut self.base_mut());
                    let leave = |node: Gd<Node>| node.cast::<Self>().bind_mut().leave();
                    let id = simulation.add_platform(
                        self.to_gd().upcast(),
                        self.offsets(),
                        self.travel,
                        self.progress,
                        leave,
                    );
                    (simulation, id)
                });
            }
            Node3DNotification::EXIT_WORLD => self.leave(),
            _ if Activity::changes_on(what) => {
                if let Some((simulation, id)) = &*self.place {
                    simulation.set_platform_activity(*id, Activity::of(&self.base()));
                }
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        match property.property_name.to_string().as_str() {
            "sync_to_physics" => property.usage = PropertyUsageFlags::NONE,
            name if name.starts_with("axis_lock_") => property.usage = PropertyUsageFlags::NONE,
            "bob_seconds" if self.travel.bob_height == 0.0 => property.usage = PropertyUsageFlags::NO_EDITOR,
            _ => {}
        }
    }
}

impl PathPlatform {
    pub fn travel(&self) -> Travel {
        self.travel
    }

    /// The waypoints, in its parent's space.
    pub fn offsets(&self) -> Vec<DVec3> {
        self.waypoints.as_slice().iter().map(|offset| offset.to_sim()).collect()
    }

    fn leave(&mut self) {
        self.progress = self.place.take().and_then(|(simulation, id)| simulation.remove_platform(id));
    }

    fn edit(&mut self, change: impl FnOnce(&mut Travel)) {
        let bobbed = self.travel.bob_height != 0.0;
        checked::edit::<Self, _>(&mut self.travel, change);
        if let Some((simulation, id)) = &*self.place {
            simulation.reroute_platform(*id, self.offsets(), self.travel);
        }
        if bobbed != (self.travel.bob_height != 0.0) {
            self.base_mut().notify_property_list_changed();
        }
        self.base_mut().update_gizmos();
    }
}
