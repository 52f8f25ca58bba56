//! Callbacks for a node that a script may extend.
//!
//! A script's `_input` or `_process` replaces the Rust one, so such a node listens through a hidden child instead.

use std::rc::Rc;

use godot::classes::node::InternalMode;
use godot::classes::notify::NodeNotification;
use godot::classes::{Engine, InputEvent, Window};
use godot::prelude::*;

/// Frame priorities. Cameras come after the game, and what depends on cameras after them.
pub const CAMERAS: i32 = 1 << 20;
pub const AFTER_CAMERAS: i32 = CAMERAS + 1;
/// Ticks are heard before any of the game's scripts, which may step the world themselves.
const BEFORE_GAME: i32 = -(1 << 20);

pub enum Heard {
    Frame(f64),
    Tick,
    /// An event on its way to the interface. A press or release can be heard twice, the first time in window pixels.
    Event(Gd<InputEvent>),
    /// An event that the interface had no use for.
    Unhandled(Gd<InputEvent>),
    Paused,
    Unpaused,
    FocusLost,
}

#[derive(Clone, Copy, Default)]
pub struct Wants {
    /// The priority at which to hear frames.
    pub frames: Option<i32>,
    pub ticks: bool,
    pub events: bool,
}

/// Passes the engine's callbacks on to the Foothold node above it. Games have no use for it.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct FootholdRelay {
    listener: Option<Rc<dyn Fn(Heard)>>,
    wants: Wants,
    base: Base<Node>,
}

/// Whether a notification says that releases will no longer arrive.
pub fn is_focus_loss(notification: i32) -> bool {
    use NodeNotification as Note;
    matches!(notification.into(), Note::APPLICATION_FOCUS_OUT | Note::APPLICATION_PAUSED | Note::WM_WINDOW_FOCUS_OUT)
}

/// Gives `owner` its relay, once and only in a running game. `listener` is called with no borrow of the owner held.
pub fn attach(owner: &mut Node, wants: Wants, listener: impl Fn(Heard) + 'static) {
    let first = (owner.get_child_count_ex().include_internal(true).done() > 0)
        .then(|| owner.get_child_ex(0).include_internal(true).done())
        .flatten();
    if Engine::singleton().is_editor_hint() || first.is_some_and(|child| child.try_cast::<FootholdRelay>().is_ok()) {
        return;
    }
    let relay = Gd::from_init_fn(|base| FootholdRelay { listener: Some(Rc::new(listener)), wants, base });
    owner.add_child_ex(&relay).internal(InternalMode::FRONT).done();
    owner.move_child(&relay, 0);
}

#[godot_api]
impl FootholdRelay {
    /// Hears the window's presses and releases before any node can mark them as handled.
    #[func(gd_self)]
    fn hear_window(this: Gd<Self>, event: Gd<InputEvent>) {
        if (event.is_action_type() || event.is_class("InputEventScreenTouch")) && this.can_process() {
            Self::tell(&this, Heard::Event(event));
        }
    }

    /// Passes on a frame or a tick that a thread group has had on another thread.
    #[func(gd_self)]
    fn hear_later(this: Gd<Self>, delta: f64, is_tick: bool) {
        if this.is_inside_tree() {
            Self::tell(&this, if is_tick { Heard::Tick } else { Heard::Frame(delta) });
        }
    }

    fn tell(this: &Gd<Self>, heard: Heard) {
        if !super::threads::is_main_thread() {
            let delta = if let Heard::Frame(delta) = heard { delta } else { 0.0 };
            if matches!(heard, Heard::Frame(_) | Heard::Tick) {
                this.clone().call_deferred("hear_later", vslice![delta, matches!(heard, Heard::Tick)]);
            }
            return;
        }
        let listener = this.bind().listener.clone();
        if let Some(listener) = listener {
            listener(heard);
        }
    }

    fn watch_window(&self, watch: bool) {
        let window = self.base().get_viewport().and_then(|viewport| viewport.try_cast::<Window>().ok());
        if let Some(mut window) = window.filter(|_| self.wants.events) {
            let callable = self.base().callable("hear_window");
            if watch {
                window.connect("window_input", &callable);
            } else {
                window.disconnect("window_input", &callable);
            }
        }
    }
}

#[godot_api]
impl INode for FootholdRelay {
    fn on_notification(&mut self, what: NodeNotification) {
        let heard = match what {
            NodeNotification::ENTER_TREE => return self.watch_window(true),
            NodeNotification::EXIT_TREE => return self.watch_window(false),
            NodeNotification::READY => {
                let wants = self.wants;
                let mut node = self.base_mut();
                node.set_process(wants.frames.is_some());
                node.set_process_priority(wants.frames.unwrap_or(0));
                node.set_physics_process(wants.ticks);
                node.set_physics_process_priority(BEFORE_GAME);
                node.set_process_input(wants.events);
                return node.set_process_unhandled_input(wants.events);
            }
            NodeNotification::PAUSED => Heard::Paused,
            NodeNotification::UNPAUSED => Heard::Unpaused,
            _ if is_focus_loss(what.into()) => Heard::FocusLost,
            _ => return,
        };
        let this = self.to_gd();
        let _reentrant = self.base_mut();
        Self::tell(&this, heard);
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        Self::tell(&this, Heard::Frame(delta));
    }

    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, _delta: f64) {
        Self::tell(&this, Heard::Tick);
    }

    #[func(gd_self)]
    fn input(this: Gd<Self>, event: Gd<InputEvent>) {
        Self::tell(&this, Heard::Event(event));
    }

    #[func(gd_self)]
    fn unhandled_input(this: Gd<Self>, event: Gd<InputEvent>) {
        Self::tell(&this, Heard::Unhandled(event));
    }
}
