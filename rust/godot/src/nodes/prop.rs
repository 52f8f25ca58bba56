//! `PlatformerProp`: a rigid body that the simulation moves, so that it rewinds.

use std::rc::Rc;

use foothold_sim::{Prop, PropId, PropSettings, prop_settings};
use godot::classes::notify::Node3DNotification;
use godot::classes::physics_server_3d::BodyParameter;
use godot::classes::{AnimatableBody3D, CollisionShape3D, IAnimatableBody3D, PhysicsServer3D};
use godot::prelude::*;
use godot::register::info::PropertyInfo;

use super::character::PlatformerCharacter;
use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::runtime::{Activity, Simulation, hide_unused, prepare_shaped_body};

const SOLID_SHAPES: [&str; 5] =
    ["BoxShape3D", "SphereShape3D", "CapsuleShape3D", "CylinderShape3D", "ConvexPolygonShape3D"];

prop_settings!(node_class! {
    /// A crate, a ball or a seesaw: a rigid body that is simulated inside the step, so that it rewinds, replays and is
    /// predicted in a room.
    ///
    /// Put box, sphere, capsule, cylinder or convex shapes under it. Its friction and bounce are those of
    /// [member StaticBody3D.physics_material_override]. Setting its transform puts it there and keeps its velocity.
    PlatformerProp: AnimatableBody3D {
        /// The axis, in its own space, that it turns about while its origin stays put: a seesaw's or a door's.
        /// Zero is no hinge.
        #[export]
        #[var(get, set)]
        hinge_axis: PhantomVar<Vector3>,
        /// The global velocity of its centre of mass, in m/s. Zero starts it at rest.
        #[export]
        #[var(get, set)]
        linear_velocity: PhantomVar<Vector3>,
        /// Its global spin, in rad/s. Zero starts it with none.
        #[export]
        #[var(get, set)]
        angular_velocity: PhantomVar<Vector3>,
        /// All of it while it is out of the tree, and only its settings while it is in a world.
        own: Prop,
        /// Where its node was as it left a world.
        seen: Transform3D,
        place: MainThread<(Rc<Simulation>, PropId)>,
    }
    properties {}
    api {
        /// Fires inside the step, repeated ones too, when it and `body` come together at over 1 m/s. `speed` is in m/s.
        #[signal]
        fn struck(body: Gd<Node3D>, speed: f64);

        /// Fires inside the step, repeated ones too, when it goes under [member PlatformerWorld.kill_below_height].
        /// It stops there until it is moved or despawned.
        #[signal]
        fn fell_out();

        /// It moves and turns in all three dimensions.
        #[constant]
        const PLANE_FREE: i64 = foothold_sim::Plane::Free as i64;
        /// It keeps its z, and turns only about Z.
        #[constant]
        const PLANE_SIDE: i64 = foothold_sim::Plane::Side as i64;

        /// Strikes it with a global `impulse` in N·s, at a global `offset` in metres from its centre of mass, or from
        /// its hinge if it has one. Its spin changes in the next step.
        #[func]
        fn apply_impulse(&mut self, impulse: Vector3, #[opt(default = Vector3::ZERO)] offset: Vector3) {
            self.write(|prop| prop.apply_impulse(impulse.to_sim(), offset.to_sim()));
        }

        /// Has `character` carry it at `offset`, in metres from its feet along its own axes, until [method release].
        /// The two pass through each other, and all else still stops the prop. One that is caught on something is dropped.
        #[func]
        fn hold(&mut self, character: Gd<PlatformerCharacter>, offset: Vector3) {
            let holder = character.bind().simulation().map(|(simulation, id)| (simulation.clone(), id));
            let both = self.place.as_ref().zip(holder).filter(|(own, holder)| Rc::ptr_eq(&own.0, &holder.0));
            let Some(((simulation, id), (_, holder))) = both else {
                return godot_error!("PlatformerProp: hold() needs the prop and the character to be in one world");
            };
            simulation.read_prop(*id);
            simulation.read_actor(holder);
            checked::report::<Self, _>(simulation.world_mut().hold_prop(*id, holder, offset.to_sim()));
        }

        /// Ends [method hold]. It keeps its velocity, so follow this with [method apply_impulse] to throw it.
        #[func]
        fn release(&mut self) {
            self.write(|prop| {
                prop.release();
                Ok(())
            });
        }

        /// The character that holds it, or null.
        #[func]
        fn get_holder(&self) -> Option<Gd<PlatformerCharacter>> {
            self.place.as_ref()?.0.character_node(self.read(Prop::holder)?)?.try_cast().ok()
        }

        /// Whether it is at rest and costs next to nothing. Whatever would move it wakes it.
        #[func]
        fn is_sleeping(&self) -> bool {
            self.read(Prop::is_asleep)
        }

        #[func]
        fn get_hinge_axis(&self) -> Vector3 {
            self.settings().hinge_axis.to_engine()
        }

        #[func]
        fn set_hinge_axis(&mut self, axis: Vector3) {
            let axis = checked::report::<Self, _>(foothold_sim::check_vector("hinge_axis", axis.to_sim(), 1e6));
            axis.inspect(|&axis| self.edit(|settings| settings.hinge_axis = axis));
        }

        #[func]
        fn get_linear_velocity(&self) -> Vector3 {
            self.read(Prop::velocity).to_engine()
        }

        #[func]
        fn set_linear_velocity(&mut self, velocity: Vector3) {
            self.write(|prop| prop.set_velocity(velocity.to_sim()));
        }

        #[func]
        fn get_angular_velocity(&self) -> Vector3 {
            self.read(Prop::spin).to_engine()
        }

        #[func]
        fn set_angular_velocity(&mut self, spin: Vector3) {
            self.write(|prop| prop.set_spin(spin.to_sim()));
        }
    }
    settings(settings, edit)
});

#[godot_api]
impl IAnimatableBody3D for PlatformerProp {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                self.publish_mass();
                *self.place = Simulation::of(&self.to_gd().upcast()).map(|simulation| {
                    prepare_shaped_body(&mut self.base_mut());
                    let leave = |node: Gd<Node>| node.cast::<Self>().bind_mut().leave();
                    let id = simulation.add_prop(self.to_gd().upcast(), self.own.clone(), self.seen, leave);
                    (simulation, id)
                });
            }
            Node3DNotification::EXIT_WORLD => self.leave(),
            _ if Activity::changes_on(what) => {
                if let Some((simulation, id)) = &*self.place {
                    simulation.set_prop_activity(*id, Activity::of(&self.base()));
                }
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        hide_unused(property);
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        let holders = self
            .base()
            .get_children()
            .iter_shared()
            .filter_map(|it| it.try_cast::<CollisionShape3D>().ok())
            .collect::<Vec<_>>();
        let hollow = holders.iter().filter_map(|holder| {
            let class = holder.get_shape()?.get_class().to_string();
            let warning =
                || format!("{} is a {class}, which a prop cannot use. Give it convex shapes.", holder.get_name());
            (!SOLID_SHAPES.contains(&class.as_str())).then(|| GString::from(&warning()))
        });
        hollow.collect()
    }
}

impl PlatformerProp {
    fn settings(&self) -> &PropSettings {
        self.own.settings()
    }

    fn read<Answer>(&self, ask: impl Fn(&Prop) -> Answer) -> Answer {
        let placed = self.place.as_ref().and_then(|(simulation, id)| simulation.world().props.get(*id).map(&ask));
        placed.unwrap_or_else(|| ask(&self.own))
    }

    fn write(&mut self, change: impl FnOnce(&mut Prop) -> Result<(), foothold_sim::BadVector>) {
        let result = match &*self.place {
            Some((simulation, id)) => simulation.world_mut().props.get_mut(*id).map_or(Ok(()), change),
            None => change(&mut self.own),
        };
        checked::report::<Self, _>(result);
    }

    fn edit(&mut self, change: impl FnOnce(&mut PropSettings)) {
        let mut settings = *self.settings();
        change(&mut settings);
        checked::report::<Self, _>(self.own.set_settings(settings));
        let settings = *self.settings();
        self.write(|prop| {
            let _checked_before = prop.set_settings(PropSettings { mask: prop.settings().mask, ..settings });
            Ok(())
        });
        if self.base().is_inside_tree() {
            self.publish_mass();
        }
    }

    /// The mirror reads it from the server, in the editor too.
    fn publish_mass(&self) {
        let (body, mass) = (self.base().get_rid(), self.settings().mass.to_variant());
        PhysicsServer3D::singleton().body_set_param(body, BodyParameter::MASS, &mass);
    }

    fn leave(&mut self) {
        if let Some(left) = self.place.take().and_then(|(simulation, id)| simulation.remove_prop(id)) {
            (self.own, self.seen) = left;
        }
    }
}
