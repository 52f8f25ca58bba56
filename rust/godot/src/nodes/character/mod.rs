//! `PlatformerCharacter`: its properties, and its life in the tree.

mod announce;
mod methods;
mod warnings;

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foothold_sim::{CapsuleSettings, Character, CharacterId, CharacterState, Plane, check_vector};
use godot::classes::notify::Node3DNotification;
use godot::classes::{AnimatableBody3D, ClassDb, Engine, IAnimatableBody3D};
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

pub use announce::announce;

use crate::bindings::checked::{self, accessors};
use crate::bindings::convert::{ToEngine, ToSim};
use crate::nodes::movement::PlatformerMovement;
use crate::runtime::{Activity, Simulation, current_size, fit_capsule, prepare_driven_body};

thread_local! {
    static READING_DEFAULTS: Cell<bool> = const { Cell::new(false) };
}

/// Has Godot note, once and for all, that `movement` has no default. It would otherwise find a character's own
/// resource there, and warn of it each time that a game packs a scene.
pub fn record_defaults() {
    READING_DEFAULTS.set(true);
    ClassDb::singleton()
        .class_get_property_default_value(&PlatformerCharacter::class_id().to_string_name(), "movement");
    READING_DEFAULTS.set(false);
}

/// Who holds the simulated character.
enum Place {
    Outside(Box<RefCell<Character>>),
    Inside(Rc<Simulation>, CharacterId),
}

impl Default for Place {
    fn default() -> Self {
        Self::Outside(Box::default())
    }
}

/// A character that runs and jumps through any level with colliders.
///
/// Give it a mesh and a [JumpInput] and it is the player; without one it is an NPC that a script steers. It makes its
/// own capsule. Its origin is its feet and it faces -Z. It is stepped once a physics tick, after every
/// `_physics_process`, and its signals fire after that step.
#[derive(GodotClass)]
#[class(tool, base = AnimatableBody3D)]
pub struct PlatformerCharacter {
    /// How it runs and jumps. Each character has its own until one is assigned; assign the same one to share it.
    #[export]
    #[var(get, set, usage_flags = [DEFAULT, EDITOR_INSTANTIATE_OBJECT])]
    movement: PhantomVar<Option<Gd<PlatformerMovement>>>,
    /// Side locks it to x and y for a side-scroller. Free, the default, turns that off.
    #[export(enum = (Free, Side))]
    #[var(get, set)]
    plane: PhantomVar<i64>,

    /// The capsule's radius in metres.
    #[export_group(name = "Capsule")]
    #[export(range = (0.05, 2.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(get, set)]
    radius: PhantomVar<f64>,
    /// The capsule's height in metres, from the feet to the top of the head. Under two radii it is a sphere.
    #[export(range = (0.1, 4.0, 0.01, or_greater, or_less, suffix = "m"))]
    #[var(get, set)]
    height: PhantomVar<f64>,
    /// Its mass in kg, which is what rigid bodies meet and what it weighs on them. It does not change a run or a jump.
    /// Nothing turns it off; a rigid body whose mask leaves out the character's layer never feels it.
    #[export(range = (1.0, 500.0, 0.5, or_greater, or_less, suffix = "kg"))]
    #[var(get, set)]
    mass: PhantomVar<f64>,

    /// The highest tread that it walks onto or keeps to the ground down, in metres. 0 turns stepping off.
    #[export_group(name = "Ground")]
    #[export(range = (0.0, 1.0, 0.01, or_greater, suffix = "m"))]
    #[var(get, set)]
    step_height: PhantomVar<f64>,
    /// The steepest floor, in degrees, inclusive. Steeper faces are walls. 89 makes almost every slope a floor.
    #[export(range = (0.0, 89.0, 0.5, suffix = "°"))]
    #[var(get, set)]
    max_slope_degrees: PhantomVar<f64>,
    /// How many seconds the `land` pose lasts. A [PlatformerAnimator] sets it from its clip. 0 turns the pose off.
    #[export(range = (0.0, 3.0, 0.01, or_greater, suffix = "s"))]
    #[var(get, set)]
    land_seconds: PhantomVar<f64>,

    /// The number by which saved states know it, unique in its world. -1 turns that off, and takes the lowest free
    /// number on entering the tree. Set it where characters may enter in another order than when a state was saved.
    #[export_group(name = "Saved States")]
    #[export(range = (-1.0, 1000.0, 1.0, or_greater))]
    #[var(set)]
    state_id: i64,

    /// Where it is steered, as world x and z, of length up to 1. It stays until changed; zero stops.
    #[var(get, set)]
    steer: PhantomVar<Vector2>,
    /// Whether the jump button is down, for [member PlatformerMovement.release_gravity_scale].
    #[var(get, set)]
    jump_held: PhantomVar<bool>,
    /// Whether down is held, for dropping through a [OneWayShape3D].
    #[var(get, set)]
    down_held: PhantomVar<bool>,
    /// Sixteen buttons of the game's own, as bits. The step ignores them; replays and rooms carry them.
    #[var(get, set)]
    buttons: PhantomVar<i64>,
    /// In m/s. On a floor it is level and leaves out the floor's own motion. Write it to launch the character.
    #[var(get, set)]
    velocity: PhantomVar<Vector3>,
    /// Seconds since it left the floor; 0 on it.
    #[var(get, no_set)]
    air_time: PhantomVar<f64>,
    /// The global position that [signal fell_out] returns it to. Until set, where it was at its first step.
    #[var(get, set)]
    respawn_position: PhantomVar<Vector3>,

    place: Place,
    /// Made when first needed, so that the editor sees no default value.
    movement_resource: RefCell<Option<Gd<PlatformerMovement>>>,
    /// The last value given, which the input holds only roughly.
    steer_given: Vector2,
    has_respawn: bool,
    /// Kept to the end of the frame that it left in, so that reparenting does not mirror the level again.
    last_simulation: Rc<Cell<Option<Rc<Simulation>>>>,
    base: Base<AnimatableBody3D>,
}

// After the struct, whose derive defines a macro that this needs.
mod members;

#[godot_api]
impl IAnimatableBody3D for PlatformerCharacter {
    fn init(base: Base<AnimatableBody3D>) -> Self {
        base.to_init_gd().set_sync_to_physics(false);
        Self {
            movement: PhantomVar::default(),
            plane: PhantomVar::default(),
            radius: PhantomVar::default(),
            height: PhantomVar::default(),
            mass: PhantomVar::default(),
            step_height: PhantomVar::default(),
            max_slope_degrees: PhantomVar::default(),
            land_seconds: PhantomVar::default(),
            state_id: -1,
            steer: PhantomVar::default(),
            jump_held: PhantomVar::default(),
            down_held: PhantomVar::default(),
            buttons: PhantomVar::default(),
            velocity: PhantomVar::default(),
            air_time: PhantomVar::default(),
            respawn_position: PhantomVar::default(),
            place: Place::default(),
            movement_resource: RefCell::default(),
            steer_given: Vector2::ZERO,
            has_respawn: false,
            last_simulation: Rc::default(),
            base,
        }
    }

    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                self.fit_capsule();
                self.join();
            }
            Node3DNotification::EXIT_WORLD => self.leave(),
            _ if Activity::changes_on(what) => {
                if let Place::Inside(simulation, id) = &self.place {
                    simulation.with_actor(*id, |actor, _| actor.set_activity(Activity::of(&self.base())));
                }
            }
            Node3DNotification::CHILD_ORDER_CHANGED if Engine::singleton().is_editor_hint() => {
                self.base_mut().update_configuration_warnings();
            }
            _ => {}
        }
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let name = property.property_name.to_string();
        let unused = ["sync_to_physics", "constant_linear_velocity", "constant_angular_velocity", "axis_lock_"];
        if unused.iter().any(|start| name.starts_with(start)) {
            property.usage = PropertyUsageFlags::NONE;
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        warnings::of(self)
    }
}

accessors!(PlatformerCharacter, capsule, edit_capsule:
    radius, height, mass, step_height, max_slope_degrees, land_seconds,
);

impl PlatformerCharacter {
    /// The simulation that steps it, and its id there. There is none in the editor or outside the tree.
    pub fn simulation(&self) -> Option<(&Rc<Simulation>, CharacterId)> {
        match &self.place {
            Place::Inside(simulation, id) => Some((simulation, *id)),
            Place::Outside(_) => None,
        }
    }

    /// Reads the simulated character. `read` must not call into Godot.
    pub fn read<Answer>(&self, read: impl FnOnce(&Character) -> Answer) -> Answer {
        match &self.place {
            Place::Inside(simulation, id) => read(simulation.world().character(*id).expect("it joined")),
            Place::Outside(character) => read(&character.borrow()),
        }
    }

    /// Changes the simulated character. `write` must not call into Godot.
    pub fn write<Answer>(&self, write: impl FnOnce(&mut Character) -> Answer) -> Answer {
        match &self.place {
            Place::Inside(simulation, id) => write(simulation.world_mut().character_mut(*id).expect("it joined")),
            Place::Outside(character) => write(&mut character.borrow_mut()),
        }
    }

    pub fn state<Answer>(&self, read: impl FnOnce(&CharacterState) -> Answer) -> Answer {
        self.read(|character| read(character.state()))
    }

    pub fn capsule(&self) -> CapsuleSettings {
        self.read(|character| *character.capsule())
    }

    fn edit_capsule(&mut self, change: impl FnOnce(&mut CapsuleSettings)) {
        let (old, mut capsule) = (self.capsule(), self.capsule());
        change(&mut capsule);
        checked::report::<Self, _>(self.write(|character| character.set_capsule(capsule)));
        if self.base().is_inside_tree() {
            if (capsule.radius, capsule.height) != (old.radius, old.height) {
                self.fit_capsule();
            }
            self.base_mut().update_gizmos();
        }
    }

    /// Gives the body the capsule that areas, rays and rigid bodies meet.
    fn fit_capsule(&mut self) {
        let size = self.read(current_size);
        fit_capsule(&mut self.base_mut().clone().upcast(), size);
    }

    fn join(&mut self) {
        if self.base().get_parent().is_some_and(|parent| parent.try_cast::<crate::nodes::replay::ReplayGhost>().is_ok())
        {
            return;
        }
        let (Some(simulation), Place::Outside(character)) = (Simulation::of(&self.to_gd().upcast()), &self.place)
        else {
            return;
        };
        let (character, movement) = (character.take(), self.get_movement().expect("a game always has one"));
        let wanted = u64::try_from(self.state_id).ok().map(CharacterId);
        prepare_driven_body(&mut self.base_mut());
        let id = simulation.add_actor(self.to_gd(), character, movement.bind().shared(), wanted);
        simulation.with_actor(id, |actor, _| actor.has_respawn = self.has_respawn);
        self.place = Place::Inside(simulation, id);
    }

    fn leave(&mut self) {
        let Place::Inside(simulation, id) = &self.place else { return };
        let (simulation, (actor, character)) = (simulation.clone(), simulation.remove_actor(*id));
        self.has_respawn = actor.has_respawn;
        self.place = Place::Outside(Box::new(RefCell::new(character)));
        self.last_simulation.set(Some(simulation));
        let kept = Rc::downgrade(&self.last_simulation);
        Callable::from_fn("release_simulation", move |_| drop(kept.upgrade().map(|kept| kept.take())))
            .call_deferred(&[]);
    }
}
