//! The edits that shape resources announce, on whichever thread they are made.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use godot::classes::Shape3D;
use godot::classes::object::ConnectFlags;
use godot::prelude::*;

use crate::bindings::threads::lock;

/// Internal. Hears of edits to shapes for Foothold.
#[derive(GodotClass)]
#[class(no_init, tool, internal, base = RefCounted)]
pub struct FootholdShapeListener {
    edited: Arc<Mutex<BTreeSet<Rid>>>,
}

#[godot_api]
impl FootholdShapeListener {
    /// Internal.
    #[func]
    fn on_edited(&self, shape: Rid) {
        lock(&self.edited).insert(shape);
    }
}

pub struct ShapeEdits {
    edited: Arc<Mutex<BTreeSet<Rid>>>,
    /// Its connections end with it.
    _listener: Gd<FootholdShapeListener>,
    on_edited: Callable,
    changed: StringName,
}

impl ShapeEdits {
    pub fn new() -> Self {
        let edited = Arc::<Mutex<BTreeSet<Rid>>>::default();
        let listener = Gd::from_object(FootholdShapeListener { edited: edited.clone() });
        Self { edited, on_edited: listener.callable("on_edited"), _listener: listener, changed: "changed".into() }
    }

    pub fn follow(&self, shape: &mut Gd<Shape3D>, rid: Rid) {
        // Counted, so that following one twice is no error.
        shape.connect_flags(&self.changed, &self.on_edited.bind(vslice![rid]), ConnectFlags::REFERENCE_COUNTED);
    }

    /// The shapes that have been edited since the last call.
    pub fn take(&self) -> BTreeSet<Rid> {
        std::mem::take(&mut lock(&self.edited))
    }
}
