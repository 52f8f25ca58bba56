//! Rust code that takes part in steps and in saving. Nothing is borrowed while it runs.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::Simulation;

/// Takes part in each step, re-simulated ones too.
pub trait StepObserver {
    /// Before the game's `step_started`: the place to set inputs.
    fn before_step(&self, _simulation: &Simulation) {}
    /// Once the inputs are set for a step of `seconds`, and before the game's `step_started`.
    fn read_inputs(&self, _simulation: &Simulation, _seconds: f64) {}
    /// Whenever nodes are made to show the world's state: in a step, and after a state is loaded.
    fn show(&self, _simulation: &Simulation) {}
    /// After the game's `step_ended`, and before the characters' signals.
    fn after_step(&self, _simulation: &Simulation) {}
    /// After the step, with the characters' signals.
    fn announce(&self, _simulation: &Simulation) {}
}

/// Keeps a part of the state outside the world, in a script's variables.
pub trait Saver {
    /// Copies it into the world.
    fn save(&self, simulation: &Simulation);
    /// Copies it back if the world's is no longer what was saved, and returns whether it did.
    fn load(&self, simulation: &Simulation) -> bool;
}

/// Steps a simulation in place of its clock and of the game.
pub trait Director {
    /// Called at the end of each physics tick, paused or not.
    fn direct(&self, simulation: &Simulation);
}

/// Those in it are called for as long as they live, and may add to it.
pub(super) struct WeakList<T: ?Sized> {
    items: RefCell<Vec<Weak<T>>>,
    /// How many walks are under way.
    walks: Cell<u32>,
}

impl<T: ?Sized> Default for WeakList<T> {
    fn default() -> Self {
        Self { items: RefCell::default(), walks: Cell::new(0) }
    }
}

impl<T: ?Sized> WeakList<T> {
    fn push(&self, item: Weak<T>) {
        let list = &mut *self.items.borrow_mut();
        // The dead are cleared out as it grows, and never while it is walked.
        if list.len() == list.capacity() && self.walks.get() == 0 {
            list.retain(|item| item.strong_count() > 0);
            list.reserve(list.len());
        }
        list.push(item);
    }

    pub fn each(&self, mut call: impl FnMut(&T)) {
        if self.walks.replace(self.walks.get() + 1) == 0 {
            self.items.borrow_mut().retain(|item| item.strong_count() > 0);
        }
        for index in 0.. {
            let Some(item) = self.items.borrow().get(index).map(Weak::upgrade) else { break };
            item.inspect(|item| call(item));
        }
        self.walks.update(|walks| walks - 1);
    }
}

#[derive(Default)]
pub(super) struct Hooks {
    pub observers: WeakList<dyn StepObserver>,
    pub savers: WeakList<dyn Saver>,
    director: RefCell<Option<Weak<dyn Director>>>,
}

impl Simulation {
    pub fn observe(&self, observer: Weak<dyn StepObserver>) {
        self.hooks.observers.push(observer);
    }

    pub fn add_saver(&self, saver: Weak<dyn Saver>) {
        self.hooks.savers.push(saver);
    }

    /// Puts `director` in charge until it is dropped or dismissed, unless another is.
    pub fn appoint(&self, director: Weak<dyn Director>) -> Result<(), &'static str> {
        if self.director().is_some() {
            return Err("another replay or room is stepping this world");
        }
        self.hooks.director.replace(Some(director));
        Ok(())
    }

    pub fn dismiss_director(&self) {
        self.hooks.director.take();
    }

    pub(super) fn director(&self) -> Option<Rc<dyn Director>> {
        self.hooks.director.borrow().as_ref()?.upgrade()
    }
}
