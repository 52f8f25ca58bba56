//! `PlatformerWorld`: a simulation's settings, and stepping and rewinding it by hand.

use std::rc::{Rc, Weak};
use std::sync::Arc;
use std::sync::atomic::Ordering;

use foothold_sim::{MAX_DISTANCE, MAX_GAME_BYTES, Rules, World};
use godot::classes::INode3D;
use godot::classes::notify::Node3DNotification;
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::{MainThread, lock};
use crate::runtime::{Settings, SharedWorld, Simulation};

node_class! {
    /// The settings of the simulation that steps every [PlatformerCharacter] in a [World3D].
    ///
    /// It is optional: a world without one uses the defaults. It also steps, saves and rewinds that simulation.
    PlatformerWorld: Node3D {
        /// The global height in metres below which a character fires [signal PlatformerCharacter.fell_out] and returns
        /// to its respawn position. `-INF` turns it off.
        #[export(range = (-200.0, 50.0, 0.5, or_greater, or_less, suffix = "m"))]
        #[var(get, set)]
        kill_below_height: PhantomVar<f64>,
        /// On, the simulation steps once each physics tick. Off, only [method step] advances it.
        #[export]
        #[var(get, set)]
        auto_step: PhantomVar<bool>,

        /// The scenes that [method spawn] may add. A state names each by its place in this list, so add new ones at the
        /// end. Empty allows none.
        #[export_group(name = "Saved States")]
        #[export]
        spawnable_scenes: Array<Option<Gd<PackedScene>>>,

        /// How many steps have been taken. [method load_state] sets it back.
        #[var(get, no_set)]
        tick: PhantomVar<i64>,
        /// Bytes of the game's own, up to 16 MiB, which are saved, loaded and hashed with the state.
        #[var(get, set)]
        game_state: PhantomVar<PackedByteArray>,

        level: GString,
        settings: Arc<Settings>,
        simulation: MainThread<Weak<Simulation>>,
        /// What other threads may read of it.
        shared: std::sync::Weak<SharedWorld>,
        /// The default node is in no tree and belongs to its simulation, so only others keep it alive.
        kept: MainThread<Rc<Simulation>>,
    }
    properties {
        /// What tells this level's states from another's, which are refused. Empty goes by the paths of its scenes.
        /// After moving a scene, give its old path here to keep its saved games.
        #[export]
        level_name: GString = level, then rename_level;
    }
    api {
        /// Fires inside each step, before anything moves, on re-simulated ticks too.
        #[signal]
        pub fn step_started(delta: f64);
        /// Fires inside each step, after the characters have moved and before their signals, on re-simulated ticks too.
        /// Pickups and hazards belong here: see [method PlatformerCharacter.overlaps].
        #[signal]
        pub fn step_ended(delta: f64);
        /// Fires after a state has been loaded, so that the game can read [member game_state] back.
        #[signal]
        pub fn state_loaded();
        /// Fires for each new instance, whether [method spawn] has made it or a load has. Connect its signals here, or in
        /// its own [code]_ready[/code].
        #[signal]
        fn spawned(node: Gd<Node3D>);

        /// The node that configures the world that `node` is in, or else that world's default one.
        #[func]
        fn of(node: Option<Gd<Node>>) -> Option<Gd<PlatformerWorld>> {
            let found = node.as_ref().and_then(|node| Some((node, Simulation::of_any(node)?)));
            let (node, simulation) = checked::report::<Self, _>(found.ok_or("of() needs a node in a running game's tree"))?;
            Some(simulation.host_for(node, |settings| Self::default_of(&simulation, settings).upcast()).cast())
        }

        /// Advances the simulation by one physics tick, whatever the time scale. Nodes show the result at once.
        #[func(gd_self)]
        fn step(this: Gd<Self>) {
            if let Some(simulation) = Self::running(&this, "step") {
                simulation.step();
            }
        }

        /// Adds one of [member spawnable_scenes] under this node, at a global transform, as part of the state: loads,
        /// replays and rooms undo and redo it. Null, with a message, if it cannot. At most 10,000 exist at once.
        #[func(gd_self)]
        fn spawn(this: Gd<Self>, scene: Option<Gd<PackedScene>>, transform: Transform3D) -> Option<Gd<Node3D>> {
            let simulation = Self::running(&this, "spawn")?;
            let (host, listed) = (this.clone().upcast(), scene.and_then(|scene| this.bind().listed(&scene)));
            let spawned = match listed {
                _ if simulation.host().as_ref() != Some(&host) => Err("this is not the PlatformerWorld in charge of the tree's world".into()),
                Some((index, scene)) => simulation.spawn(&host, index, &scene, transform),
                None => Err("the scene is not in spawnable_scenes".into()),
            };
            checked::report::<Self, _>(spawned.map_err(|why| format!("nothing was spawned: {why}")))
        }

        /// Takes out a spawned node, or any node of the level, until an earlier state is loaded. It is disabled at once,
        /// and leaves the tree once the calling script is done: within the step, or else before the next step or save.
        #[func(gd_self)]
        fn despawn(this: Gd<Self>, node: Option<Gd<Node>>) {
            if let Some(simulation) = Self::running(&this, "despawn") {
                let despawned = node.ok_or("the node is null").and_then(|node| simulation.despawn(node));
                checked::report::<Self, _>(despawned.map_err(|why| format!("nothing was despawned: {why}")));
            }
        }

        /// All that a step changes. It does not hold the level.
        #[func(gd_self)]
        pub fn save_state(this: Gd<Self>) -> PackedByteArray {
            Self::running(&this, "save_state").map(|it| it.snapshot().to_bytes().as_slice().into()).unwrap_or_default()
        }

        /// Goes back to a state of this level, spawning and despawning to match it. What the level has gained since stays
        /// as it is, and what it has lost is skipped with a warning. Damaged bytes, or another level's, are refused with
        /// a message and change nothing.
        #[func(gd_self)]
        pub fn load_state(this: Gd<Self>, bytes: PackedByteArray) -> Error {
            Self::load_named_state(&this, &bytes, "the state")
        }

        /// A number that is equal for equal states, on every platform.
        #[func(gd_self)]
        fn state_hash(this: Gd<Self>) -> i64 {
            Self::running(&this, "state_hash")
                .map_or(0, |simulation| simulation.state_hash_in(foothold_sim::format::VERSION) as i64)
        }

        /// Whether the step under way, or the last one, repeats a tick that was rewound. Skip sounds and effects then.
        #[func]
        fn is_resimulating(&self) -> bool {
            self.simulation().is_some_and(|simulation| simulation.is_resimulating())
        }

        /// Makes the ticks after this one new again, so that [method step] fires their signals. Call it after loading a
        /// checkpoint. Automatic steps do it themselves.
        #[func]
        fn forget_future(&self) {
            if let Some(simulation) = self.simulation() {
                simulation.forget_future();
            }
        }

        #[func]
        fn get_tick(&self) -> i64 {
            self.read(|world| world.tick() as i64)
        }

        #[func]
        fn get_game_state(&self) -> PackedByteArray {
            self.read(|world| world.game_bytes.as_slice().into())
        }

        #[func]
        fn set_game_state(&mut self, bytes: PackedByteArray) {
            let simulation = match self.simulation() {
                Some(_) if bytes.len() > MAX_GAME_BYTES => Err("game_state is over 16 MiB; it was ignored"),
                simulation => simulation.ok_or("game_state needs the node to be in a running game's tree"),
            };
            if let Some(simulation) = checked::report::<Self, _>(simulation) {
                bytes.as_slice().clone_into(&mut simulation.world_mut().game_bytes);
            }
        }

        #[func]
        fn get_kill_below_height(&self) -> f64 {
            self.rules().kill_below_height.unwrap_or(f64::NEG_INFINITY)
        }

        #[func]
        fn set_kill_below_height(&mut self, value: f64) {
            let mut height = if value == f64::NEG_INFINITY { value } else { self.get_kill_below_height() };
            if value != f64::NEG_INFINITY {
                checked::set_number::<Self>("kill_below_height", &mut height, value, -MAX_DISTANCE..=MAX_DISTANCE);
            }
            self.edit(|rules| rules.kill_below_height = height.is_finite().then_some(height));
        }

        #[func]
        fn get_auto_step(&self) -> bool {
            self.settings.auto_step()
        }

        #[func]
        fn set_auto_step(&mut self, on: bool) {
            self.settings.is_manual.store(!on, Ordering::Relaxed);
        }
    }
    settings(rules, edit) {
        /// The downward pull on characters in m/s². It starts as the project's. A jump keeps its height whatever this is;
        /// 0 turns falling and ballistic jumps off.
        [#[export(range = (0.0, 60.0, 0.1, or_greater, suffix = "m/s²"))]]
        gravity: f64;
        /// The side in metres of a square of invisible walls round this node, which no jump clears. 0 turns it off.
        [#[export(range = (0.0, 500.0, 0.5, or_greater, suffix = "m"))]]
        map_size: f64;
    }
}

#[godot_api]
impl INode3D for PlatformerWorld {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            Node3DNotification::ENTER_WORLD => {
                *self.kept = Simulation::of(&self.to_gd().upcast());
                if let Some(simulation) = self.kept.clone() {
                    self.link(&simulation);
                    simulation.add_host(self.to_gd().upcast(), self.settings.clone());
                }
            }
            Node3DNotification::EXIT_WORLD => {
                (*self.simulation, self.shared) = Default::default();
                if let Some(simulation) = self.kept.take() {
                    simulation.remove_host(&self.settings);
                }
            }
            _ => {}
        }
    }
}

impl PlatformerWorld {
    /// The node that stands for a simulation with none in its tree.
    fn default_of(simulation: &Rc<Simulation>, settings: Arc<Settings>) -> Gd<Self> {
        let mut node = Self::new_alloc();
        node.bind_mut().settings = settings;
        node.bind_mut().link(simulation);
        node
    }

    /// A scene's place in `spawnable_scenes`, and the scene there, which may be another copy of its file.
    fn listed(&self, scene: &Gd<PackedScene>) -> Option<(u32, Gd<PackedScene>)> {
        let all = || (0..).zip(self.spawnable_scenes.iter_shared()).filter_map(|(index, it)| Some((index, it?)));
        let path = || Some(scene.get_path()).filter(|path| !path.is_empty());
        all().find(|it| it.1 == *scene).or_else(|| all().find(|it| Some(it.1.get_path()) == path()))
    }

    fn rename_level(&mut self) {
        self.settings.set_level_name(&self.level.to_string());
    }

    fn link(&mut self, simulation: &Rc<Simulation>) {
        (*self.simulation, self.shared) = (Some(Rc::downgrade(simulation)), simulation.shared_world());
    }

    fn simulation(&self) -> Option<Rc<Simulation>> {
        self.simulation.as_ref()?.upgrade()
    }

    fn read<Answer: Default>(&self, read: impl FnOnce(&World) -> Answer) -> Answer {
        self.shared.upgrade().and_then(|world| Some(read(&*world.borrow().ok()?))).unwrap_or_default()
    }

    /// Its settings. `map_pose` is not among them: it is the node's global transform.
    pub fn rules(&self) -> Rules {
        *lock(&self.settings.rules)
    }

    fn edit(&mut self, change: impl FnOnce(&mut Rules)) {
        let mut rules = self.rules();
        checked::edit::<Self, _>(&mut rules, change);
        *lock(&self.settings.rules) = rules;
        self.base_mut().update_gizmos();
    }

    pub(super) fn running(this: &Gd<Self>, method: &str) -> Option<Rc<Simulation>> {
        let simulation = this.bind().simulation();
        checked::report::<Self, _>(
            simulation.ok_or_else(|| format!("{method}() needs the node to be in a running game's tree")),
        )
    }
}
