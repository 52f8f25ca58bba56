//! Finds the simulation of a `World3D`, and keeps its mirrored level for as long as a viewport shows it.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use foothold_sim::level::Level;
use godot::classes::object::ConnectFlags;
use godot::classes::{Engine, Viewport, World3D};
use godot::prelude::*;

use super::Simulation;
use super::entities::Entities;
use crate::bindings::threads::is_main_thread;
use crate::mirror::Mirror;

/// What outlives a simulation, so that a death and a respawn do not mirror the level again.
pub(super) struct Kept {
    pub mirror: RefCell<Mirror>,
    pub entities: Entities,
    /// None while a simulation has it.
    pub level: RefCell<Option<Level>>,
}

impl Kept {
    fn new(world: &Gd<World3D>, tree: &Gd<SceneTree>) -> Rc<Self> {
        let (mirror, entities) = (Mirror::new(world, tree).into(), Entities::new(tree));
        let kept = Rc::new(Self { mirror, entities, level: RefCell::default() });
        let this = Rc::downgrade(&kept);
        // With no simulation to do it, this lets go of a level that has been freed.
        kept.mirror.borrow().on_each_tick(tree, move || {
            if let Some(kept) = this.upgrade()
                && let Some(level) = &mut *kept.level.borrow_mut()
            {
                kept.mirror.borrow_mut().start_tick(level, true);
            }
        });
        kept
    }
}

struct Entry {
    world: InstanceId,
    viewport: InstanceId,
    kept: Option<Rc<Kept>>,
    simulation: Weak<Simulation>,
    /// It has just lost a character from under this node. It lasts until that goes too, or deferred calls are made.
    held: Option<(Rc<Simulation>, Gd<Node>)>,
}

thread_local! {
    static ENTRIES: RefCell<Vec<Entry>> = const { RefCell::new(Vec::new()) };
}

/// What `take` takes from each entry is dropped with the list let go, since dropping may come back here.
fn take_from_each<T>(take: impl FnMut(&mut Entry) -> T) {
    drop(ENTRIES.with_borrow_mut(|all| all.iter_mut().map(take).collect::<Vec<_>>()));
}

impl Simulation {
    /// The simulation of the world that `node` is in. There is none in the editor, outside the tree or on another thread.
    pub fn of(node: &Gd<Node3D>) -> Option<Rc<Self>> {
        is_running(node).then(|| Self::of_world(&node.get_world_3d()?, node.get_viewport()?))?
    }

    /// As [`of`](Self::of), for a node of any kind.
    pub fn of_any(node: &Gd<Node>) -> Option<Rc<Self>> {
        let viewport = is_running(node).then(|| node.get_viewport())??;
        Self::of_world(&viewport.find_world_3d()?, viewport)
    }

    fn of_world(world: &Gd<World3D>, mut viewport: Gd<Viewport>) -> Option<Rc<Self>> {
        let (id, viewport_id) = (world.instance_id(), viewport.instance_id());
        take_from_each(|entry| {
            entry.held.take_if(|(_, parent)| !parent.is_instance_valid() || !parent.is_inside_tree())
        });
        let known = ENTRIES.with_borrow(|all| all.iter().find(|it| it.world == id).map(|it| it.simulation.upgrade()));
        if let Some(Some(simulation)) = known {
            return Some(simulation);
        }
        // A viewport that has been given another world has no more use for the level of the last.
        let (mut kept, mut is_watched) = (None, false);
        take_from_each(|entry| {
            is_watched |= entry.viewport == viewport_id && entry.kept.is_some();
            kept = entry.kept.take_if(|_| entry.world == id).or(kept.take());
            entry.kept.take_if(|_| entry.viewport == viewport_id)
        });
        let tree = viewport.get_tree();
        let kept = kept.unwrap_or_else(|| Kept::new(world, &tree));
        let simulation = Rc::new_cyclic(|this| Self::new(kept.clone(), &tree, this));
        ENTRIES.with_borrow_mut(|all| {
            all.retain(|entry| entry.kept.is_some() || entry.simulation.strong_count() > 0);
            let simulation = Rc::downgrade(&simulation);
            all.push(Entry { world: id, viewport: viewport_id, kept: Some(kept), simulation, held: None });
        });
        if !is_watched {
            let forget = move |entry: &mut Entry| {
                (entry.viewport == viewport_id).then(|| (entry.kept.take(), entry.held.take()))
            };
            let forget = Callable::from_fn("forget_level", move |_| take_from_each(forget));
            viewport.connect_flags("tree_exited", &forget, ConnectFlags::ONE_SHOT);
        }
        Some(simulation)
    }

    /// Keeps it going to the end of the frame, so that reparenting its only character does not start it anew.
    pub(super) fn hold(self: &Rc<Self>, parent: Gd<Node>) {
        let is_new = ENTRIES.with_borrow_mut(|all| {
            let entry =
                all.iter_mut().find(|entry| entry.kept.is_some() && entry.simulation.as_ptr() == Rc::as_ptr(self));
            entry.is_some_and(|entry| entry.held.replace((self.clone(), parent)).is_none())
        });
        if is_new {
            Callable::from_fn("release_simulation", |_| take_from_each(|entry| entry.held.take())).call_deferred(&[]);
        }
    }
}

fn is_running(node: &Node) -> bool {
    is_main_thread() && node.is_inside_tree() && !Engine::singleton().is_editor_hint()
}
