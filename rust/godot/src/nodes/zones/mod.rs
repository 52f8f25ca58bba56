//! `PlatformerZone`: a volume that the step knows.

mod kinds;
mod warnings;

use std::rc::Rc;

use foothold_sim::level::{Shape, Zone, ZoneKind};
use foothold_sim::{MAX_SPEED, check_vector};
use godot::classes::notify::Node3DNotification;
use godot::classes::{Area3D, IArea3D, PhysicsServer3D, Shape3D};
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use crate::nodes::path_platform::PathPlatform;
use crate::runtime::{Simulation, ZoneLink, read_zone};

node_class! {
    /// A volume that acts on the characters in it: wind, ice, a coin, a hazard. Put ordinary shapes under it.
    ///
    /// Unlike a plain [Area3D] it is part of the step, so it rewinds, and is never missed at any speed. It may move. It
    /// acts on the characters whose layers are in its [member CollisionObject3D.collision_mask], while
    /// [member Area3D.monitoring] is on.
    PlatformerZone: Area3D {
        /// The velocity with which it carries a character, in m/s along its own axes: wind, a current. Zero is none.
        #[export]
        #[var(get, set)]
        flow: PhantomVar<Vector3>,
        /// All but its shapes and pose. Its mask is empty while its process mode has it out of the world.
        #[init(val = Zone { mask: u32::MAX, ..Zone::default() })]
        settings: Zone,
        place: MainThread<(Rc<Simulation>, ZoneLink)>,
    }
    properties {
        /// Multiplies the speed of a character in it. 1 turns that off.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "x"))]
        speed_scale: f64 = settings.speed_scale, 0.0, 100.0, then note_edit;
        /// Multiplies the gravity of a character in it. 1 turns that off.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "x"))]
        gravity_scale: f64 = settings.gravity_scale, 0.0, 100.0, then note_edit;
        /// Multiplies the acceleration and deceleration on the floor of a character in it. Ice is 0.1; 1 turns it off.
        #[export(range = (0.0, 4.0, 0.01, or_greater, suffix = "x"))]
        traction: f64 = settings.traction, 0.0, 100.0, then note_edit;
    }
    api {
        /// A character has come into it. It fires inside the step, on re-simulated ticks too, so what it changes rewinds.
        #[signal]
        fn character_entered(character: Gd<PlatformerCharacter>);
        /// A character has left it, or it has been turned off with one inside. It fires as [signal character_entered] does.
        #[signal]
        fn character_exited(character: Gd<PlatformerCharacter>);

        /// Puts it somewhere else. Unlike any other move of a zone, this meets nobody on the way.
        #[func(gd_self)]
        fn teleport(mut this: Gd<Self>, global_position: Vector3) {
            this.bind().place.on_any_thread().inspect(|(_, link)| link.note_move(true));
            match this.is_inside_tree() {
                true => this.set_global_position(global_position),
                false => this.set_position(global_position),
            }
        }

        #[func]
        fn get_flow(&self) -> Vector3 {
            self.settings.flow.to_engine()
        }

        #[func]
        fn set_flow(&mut self, flow: Vector3) {
            if let Some(flow) = checked::report::<Self, _>(check_vector("flow", flow.to_sim(), MAX_SPEED)) {
                self.settings.flow = flow;
                self.note_edit();
            }
        }

        #[func(rename = _get_setting)]
        fn get_setting(&self, _index: i64) -> f64 {
            if let ZoneKind::Spring { height } = self.settings.kind { height } else { 0.0 }
        }

        #[func(rename = _set_setting)]
        fn set_setting(&mut self, _index: i64, value: f64) {
            if let ZoneKind::Spring { height } = &mut self.settings.kind {
                checked::set_number::<Self>(kinds::HEIGHT.name, height, value, kinds::HEIGHT.limits);
                self.note_edit();
            }
        }

        #[func(rename = _note_edit)]
        fn note_edit(&self) {
            self.place.on_any_thread().inspect(|(_, link)| link.note_edit(&self.settings));
        }
    }
}

#[godot_api]
impl IArea3D for PlatformerZone {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => self.join(),
            Node3DNotification::EXIT_WORLD => self.leave(),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED | Node3DNotification::TRANSFORM_CHANGED => {
                self.place.on_any_thread().inspect(|(_, link)| link.note_move(false));
            }
            Node3DNotification::CHILD_ORDER_CHANGED => self.note_edit(),
            Node3DNotification::DISABLED | Node3DNotification::ENABLED => {
                self.read_process_mode();
                self.note_edit();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }
}

impl PlatformerZone {
    /// The simulation's form of a node in the tree, in the editor too.
    pub fn read(this: &Gd<Self>, shape_of: impl FnMut(&Gd<Shape3D>) -> Option<Shape>) -> Zone {
        let settings = this.bind().settings.clone();
        read_zone(&this.clone().upcast(), &settings, shape_of)
    }

    /// Godot takes a disabled area out of its space, unless its `disable_mode` says otherwise.
    fn read_process_mode(&mut self) {
        let is_in_world = PhysicsServer3D::singleton().area_get_space(self.base().get_rid()).is_valid();
        self.settings.mask = if is_in_world { u32::MAX } else { 0 };
    }

    fn join(&mut self) {
        self.read_process_mode();
        let mut above = std::iter::successors(self.base().get_parent_node_3d(), |node| node.get_parent_node_3d());
        self.settings.carrier = above.find_map(|node| Some(node.try_cast::<PathPlatform>().ok()?.get_rid().to_sim()));
        // A ghost's character is only shown, and so is what it carries.
        let mut above = std::iter::successors(self.base().get_parent(), |node| node.get_parent());
        let is_shown_only = above.any(|node| node.is_class("ReplayGhost"));
        let Some(simulation) = Simulation::of(&self.to_gd().upcast()).filter(|_| !is_shown_only) else { return };
        self.base_mut().set_notify_local_transform(true);
        let leave = |node: Gd<Node>| node.cast::<Self>().bind_mut().leave();
        let link =
            simulation.add_zone(self.to_gd().upcast(), &self.settings, self.base().callable("_note_edit"), leave);
        *self.place = Some((simulation, link));
    }

    fn leave(&mut self) {
        self.place.take().inspect(|(simulation, link)| simulation.remove_zone(link));
    }
}
