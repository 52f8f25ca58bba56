//! `FootholdWatcher`: an internal node that tells when its parent moves.
//!
//! It is registered by hand: there is one for each shape in a level, and a gdext class is dearer to make.

use std::ffi::c_void;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};

use godot::classes::node::InternalMode;
use godot::classes::notify::Node3DNotification;
use godot::prelude::*;
use godot::sys;

const CLASS_NAME: &str = "FootholdWatcher";

#[derive(Default)]
struct Moves {
    subjects: Vec<InstanceId>,
    /// Counts the times that `subjects` was taken, so that a watcher speaks once between them.
    edition: u64,
}

struct Watcher {
    moves: Arc<Mutex<Moves>>,
    subject: InstanceId,
    spoke_in: AtomicU64,
}

unsafe extern "C" fn notify(instance: sys::GDExtensionClassInstancePtr, what: i32, _reversed: sys::GDExtensionBool) {
    if what == i32::from(Node3DNotification::TRANSFORM_CHANGED) {
        // SAFETY: it is the box that `Watchers::watch` gave Godot, which lives until `free`.
        let watcher = unsafe { &*instance.cast::<Watcher>() };
        if let Ok(mut moves) = watcher.moves.lock()
            && watcher.spoke_in.swap(moves.edition, Ordering::Relaxed) != moves.edition
        {
            moves.subjects.push(watcher.subject);
        }
    }
}

unsafe extern "C" fn free(_class: *mut c_void, instance: sys::GDExtensionClassInstancePtr) {
    // SAFETY: as above, and Godot calls this once.
    drop(unsafe { Box::from_raw(instance.cast::<Watcher>()) });
}

/// Adds the class to Godot as the library starts, or takes it away as it ends.
pub fn set_watcher_class(registered: bool) {
    let (name, base) = (StringName::from(CLASS_NAME), StringName::from("Node3D"));
    // SAFETY: all zeros is a class with no callbacks, and Godot copies what it is given.
    unsafe {
        let info = sys::GDExtensionClassCreationInfo4 {
            is_abstract: 1,
            notification_func: Some(notify),
            free_instance_func: Some(free),
            ..std::mem::zeroed()
        };
        let (library, name) = (sys::get_library(), name.string_sys());
        match registered {
            true => sys::interface_fn!(classdb_register_extension_class4)(library, name, base.string_sys(), &info),
            false => sys::interface_fn!(classdb_unregister_extension_class)(library, name),
        }
    }
}

/// Makes watchers, and hears from them.
pub struct Watchers {
    moves: Arc<Mutex<Moves>>,
    name: StringName,
    tree: Gd<SceneTree>,
}

impl Watchers {
    pub fn new(tree: &Gd<SceneTree>) -> Self {
        Self { moves: Arc::default(), name: CLASS_NAME.into(), tree: tree.clone() }
    }

    /// Swaps an empty list for the subjects that have moved since the last call.
    pub fn take_moves(&self, empty: &mut Vec<InstanceId>) {
        if let Ok(mut moves) = self.moves.lock() {
            std::mem::swap(&mut moves.subjects, empty);
            moves.edition += 1;
        }
    }

    /// Reports `subject` as moved whenever `host` moves. None while `host` cannot take a child.
    pub fn watch(&mut self, mut host: Gd<Node3D>, subject: InstanceId) -> Option<Watch> {
        if !host.is_node_ready() {
            return None;
        }
        let mut node = Node3D::new_alloc();
        let watcher = Box::new(Watcher { moves: self.moves.clone(), subject, spoke_in: AtomicU64::new(u64::MAX) });
        // SAFETY: the node is a new instance of the class's base, and takes over the box.
        unsafe {
            sys::interface_fn!(object_set_instance)(
                node.obj_sys(),
                self.name.string_sys(),
                Box::into_raw(watcher).cast(),
            );
        }
        node.set_name(&self.name);
        // The game's handlers must neither see the watcher nor run in the middle of a step.
        let (tree, host): (&mut Object, &mut Node) = (&mut self.tree, &mut host);
        let blocked = (tree.is_blocking_signals(), host.is_blocking_signals());
        tree.set_block_signals(true);
        host.set_block_signals(true);
        host.add_child_ex(&node).internal(InternalMode::BACK).done();
        tree.set_block_signals(blocked.0);
        host.set_block_signals(blocked.1);
        node.set_notify_transform(true);
        Some(Watch(node))
    }
}

/// Owns a watcher, unless its parent takes it along first.
pub struct Watch(Gd<Node3D>);

impl Watch {
    pub fn set_listening(&self, on: bool) {
        if self.is_alive() {
            self.0.clone().set_notify_transform(on);
        }
    }

    pub fn is_alive(&self) -> bool {
        self.0.is_instance_valid()
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        if self.is_alive() {
            self.0.queue_free();
        }
    }
}
