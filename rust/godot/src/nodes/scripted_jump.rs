//! `ScriptedJump`: lifts any node along the timed arc.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use foothold_sim::arc::{JumpArc, arc};
use foothold_sim::{Event, Limited, ScriptedJumpId, ScriptedJumpState, Subject};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use crate::bindings::actions::Action;
use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::relay::{self, Heard, Wants};
use crate::bindings::threads::MainThread;
use crate::nodes::jump_input::button::Button;
use crate::runtime::{Simulation, StepObserver};

const NEEDS_TARGET: &str = "It has nothing to lift. Put it under a Node3D, or set its target.";

node_class! {
    /// Lifts any [Node3D] along a set arc, with no physics.
    ///
    /// It writes only the target's local y, and lands exactly where it left. Aimed at a mesh, it leaves the body and the
    /// camera on the ground. It advances with the simulation's steps, so it rewinds with them.
    ScriptedJump: Node {
        /// The node to lift. Empty lifts the parent.
        #[export]
        #[var(get, set)]
        target: PhantomVar<Option<Gd<Node3D>>>,
        /// Whether a jump is under way.
        #[var(get, no_set)]
        airborne: PhantomVar<bool>,
        /// Seconds since take-off; 0 on the ground.
        #[var(get, no_set)]
        elapsed: PhantomVar<f64>,

        arc: JumpArc,
        chosen: Option<InstanceId>,
        #[init(val = Button::new(Action::jump()))]
        button: Button,
        lift: MainThread<(Rc<Simulation>, Rc<Lift>)>,
    }
    properties {
        /// The input action that starts it, which is added with Space and gamepad A if the project lacks it.
        /// Empty turns that off, and leaves it to [method request].
        #[export]
        action: StringName = button.action.name;
    }
    api {
        /// A jump has begun.
        #[signal]
        fn started(duration: f64, height: f64);
        /// The target is back where it left.
        #[signal]
        fn landed();

        /// Starts a jump. It does nothing in the air, during a pause, or with no target.
        #[func(gd_self)]
        fn request(this: Gd<Self>) {
            let (lift, arc) = (this.bind().lift.clone(), this.bind().arc);
            let Some((simulation, lift)) = lift.filter(|_| this.can_process()) else { return };
            let Some(ground) = lift.target().map(|target| target.get_position().y) else { return };
            if lift.with_state(&simulation, |jump| jump.start(ground.into())) != Some(true) {
                return;
            }
            if simulation.settings().auto_step() && !simulation.is_resimulating() {
                simulation.forget_future();
            }
            let (tick, jump) =
                (simulation.world().tick() + 1, Event::Jumped { height: arc.height, duration: arc.duration });
            if lift.is_new(&simulation, tick, &jump) {
                this.signals().started().emit(arc.duration, arc.height);
            }
        }

        /// The share of [member height] reached at progress `p`, from 0 to 1:
        /// `(1 - hang) * 4p(1 - p) + hang * sin(PI * p)`.
        #[func]
        fn arc(&self, p: f64) -> f64 {
            arc(p, self.arc.hang)
        }

        #[func]
        fn get_target(&self) -> Option<Gd<Node3D>> {
            Gd::try_from_instance_id(self.chosen?).ok()
        }

        #[func]
        fn set_target(&mut self, target: Option<Gd<Node3D>>) {
            self.chosen = target.map(|target| target.instance_id());
            self.update();
            self.base_mut().update_configuration_warnings();
        }

        #[func]
        fn get_airborne(&self) -> bool {
            self.air_time().is_some()
        }

        #[func]
        fn get_elapsed(&self) -> f64 {
            self.air_time().map_or(0.0, |air_time| air_time.elapsed)
        }
    }
    settings(settings, edit) {
        /// The apex in metres. 0 lifts nothing, and still fires the signals.
        [#[export(range = (0.0, 10.0, 0.05, or_greater, suffix = "m"))]]
        height: f64;
        /// The seconds from take-off to landing.
        [#[export(range = (0.05, 3.0, 0.01, or_greater, suffix = "s"))]]
        duration: f64;
        /// From 0 to 0.9, how much take-off and landing are softened. 0 is a parabola. It does not widen the top: for a
        /// floating apex see [member PlatformerMovement.apex_gravity_scale].
        [#[export(range = (0.0, 0.9, 0.01))]]
        hang: f64;
    }
}

/// Shows a jump on its target.
struct Lift {
    node: Gd<ScriptedJump>,
    id: ScriptedJumpId,
    target: Cell<Option<InstanceId>>,
    /// The node that is in the air, and the y that it left.
    lifted: RefCell<Option<(Gd<Node3D>, f32)>>,
    landed: Cell<bool>,
}

fn set_y(node: &mut Gd<Node3D>, y: f32) {
    if node.is_instance_valid() {
        let position = node.get_position();
        node.set_position(Vector3 { y, ..position });
    }
}

impl Lift {
    fn with_state<Answer>(
        &self,
        simulation: &Simulation,
        use_it: impl FnOnce(&mut ScriptedJumpState) -> Answer,
    ) -> Option<Answer> {
        simulation.world_mut().scripted_jump_mut(self.id).map(use_it)
    }

    /// Whether `event` has yet to be announced for `tick`. From now on it has been.
    fn is_new(&self, simulation: &Simulation, tick: u64, event: &Event) -> bool {
        simulation.with(|parts, _| parts.notices.announced.insert(tick, Subject::ScriptedJump(self.id), event))
    }

    fn target(&self) -> Option<Gd<Node3D>> {
        Gd::try_from_instance_id(self.target.get()?).ok()
    }

    fn put_down(&self) {
        if let Some((mut node, ground)) = self.lifted.take() {
            set_y(&mut node, ground);
        }
    }
}

impl StepObserver for Lift {
    fn show(&self, simulation: &Simulation) {
        let jump = self.with_state(simulation, |jump| *jump).unwrap_or_default();
        match (jump.air_time.zip(jump.height()), self.target()) {
            (Some((air_time, height)), Some(mut target)) => {
                self.lifted.replace(Some((target.clone(), air_time.ground as f32)));
                set_y(&mut target, height as f32);
            }
            _ => self.put_down(),
        }
    }

    fn after_step(&self, simulation: &Simulation) {
        let (tick, landing) = (simulation.world().tick(), Event::Landed { impact_speed: 0.0 });
        let landed = self.with_state(simulation, |jump| jump.has_landed()) == Some(true);
        self.landed.set(landed && self.is_new(simulation, tick, &landing));
    }

    fn announce(&self, _simulation: &Simulation) {
        if self.landed.take() && self.node.is_instance_valid() {
            self.node.signals().landed().emit();
        }
    }
}

#[godot_api]
impl INode for ScriptedJump {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::ENTER_TREE => self.enter(),
            NodeNotification::EXIT_TREE => self.leave(),
            NodeNotification::PAUSED | NodeNotification::UNPAUSED => {
                self.button.let_go();
                self.update();
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.target_node().is_none().then(|| NEEDS_TARGET.into()).into_iter().collect()
    }
}

impl ScriptedJump {
    fn settings(&self) -> JumpArc {
        self.arc
    }

    fn edit(&mut self, change: impl FnOnce(&mut JumpArc)) {
        let old = self.arc;
        change(&mut self.arc);
        match self.arc.limit(&old) {
            // Clamping is what `hang` promises, so a game may lean on it.
            Err(fault) if fault.name == "hang" && fault.given.is_finite() => godot_warn!("ScriptedJump: {fault}"),
            result => _ = checked::report::<Self, _>(result),
        }
        self.update();
    }

    fn air_time(&self) -> Option<foothold_sim::AirTime> {
        let (simulation, lift) = self.lift.as_ref()?;
        lift.with_state(simulation, |jump| jump.air_time)?
    }

    fn target_node(&self) -> Option<Gd<Node3D>> {
        if self.chosen.is_some() { self.get_target() } else { self.base().get_parent()?.try_cast().ok() }
    }

    /// Hands the settings to the simulation. Another target ends the jump of the one before.
    fn update(&mut self) {
        let Some((simulation, lift)) = self.lift.clone() else { return };
        let (target, paused) = (self.target_node().map(|target| target.instance_id()), !self.base().can_process());
        let retargeted = lift.target.replace(target) != target;
        lift.with_state(&simulation, |jump| {
            (jump.arc, jump.paused, jump.air_time) = (self.arc, paused, jump.air_time.filter(|_| !retargeted));
        });
        if retargeted {
            let _reentrant = self.base_mut();
            lift.put_down();
        }
    }

    fn enter(&mut self) {
        let this = self.to_gd();
        let Some(simulation) = Simulation::of_any(&this.clone().upcast()) else { return };
        let id = simulation.claim(&this.clone().upcast(), None, |node| node.cast::<Self>().bind_mut().leave());
        let id = simulation.world_mut().add_scripted_jump(Some(id.cast()), ScriptedJumpState::default());
        let (target, lifted, landed) = Default::default();
        let lift = Rc::new(Lift { node: this.clone(), id, target, lifted, landed });
        simulation.observe(Rc::<Lift>::downgrade(&lift));
        *self.lift = Some((simulation, lift));
        self.update();
        self.button.action.ensure();
        relay::attach(&mut self.base_mut(), Wants { frames: None, ticks: true, events: true }, move |heard| {
            if this.clone().bind_mut().is_pressed_on(&heard) {
                Self::request(this.clone());
            }
        });
    }

    fn leave(&mut self) {
        if let Some((simulation, lift)) = self.lift.take() {
            simulation.world_mut().remove_scripted_jump(lift.id);
            let _reentrant = self.base_mut();
            lift.put_down();
        }
    }

    fn is_pressed_on(&mut self, heard: &Heard) -> bool {
        let node = self.base().clone();
        self.button.hear(&node, heard);
        self.button.latch.take()
    }
}
