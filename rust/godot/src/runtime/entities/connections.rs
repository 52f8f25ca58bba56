//! Cuts and mends signal connections. Handlers run in the order in which they were connected, and a step that is
//! repeated must run them in the order that it did before.

use godot::classes::object::ConnectFlags;
use godot::obj::EngineBitfield;
use godot::prelude::*;

use super::paths::subtree;

#[derive(Clone)]
pub struct Connection {
    signal: Signal,
    pub handler: Callable,
    flags: ConnectFlags,
    /// How many handlers came before it, if that is known.
    place: Option<usize>,
}

impl Connection {
    fn read(entry: VarDictionary) -> Option<Self> {
        let (signal, handler) = (entry.get("signal")?.try_to().ok()?, entry.get("callable")?.try_to().ok()?);
        Some(Self {
            signal,
            handler,
            flags: ConnectFlags::try_from_ord(entry.get("flags")?.try_to::<i64>().ok()? as u64)?,
            place: None,
        })
    }

    /// Those of one signal, in order.
    pub fn all_of(signal: &Signal) -> Vec<Self> {
        signal.connections().iter_shared().filter_map(Self::read).collect()
    }

    /// Cuts those from the tree, and from the nodes outside `root`, to the nodes under it.
    pub fn cut_all(root: &Gd<Node>, keeps_order: bool) -> Vec<Self> {
        let is_outside = |source: Gd<Object>| match source.try_cast::<Node>() {
            Ok(node) => node != *root && !root.is_ancestor_of(&node),
            Err(other) => other.is_class("SceneTree"),
        };
        let mut all = Vec::new();
        for node in subtree(root) {
            let incoming = node.get_incoming_connections();
            all.extend(
                incoming.iter_shared().filter_map(Self::read).filter(|it| it.signal.object().is_some_and(is_outside)),
            );
        }
        for connection in &mut all {
            // The order matters only to the rules of a step.
            if keeps_order && connection.signal.name().to_string().starts_with("step_") {
                connection.place =
                    Self::all_of(&connection.signal).iter().position(|it| it.handler == connection.handler);
            }
            connection.signal.disconnect(&connection.handler);
        }
        all
    }

    /// Connects it again, in its old place.
    pub fn mend(&self) {
        if self.signal.object().is_some() && self.handler.is_valid() && !self.signal.is_connected(&self.handler) {
            let later = self.place.map(|place| Self::all_of(&self.signal).into_iter().skip(place));
            self.connect();
            Self::move_to_end(&later.into_iter().flatten().collect::<Vec<_>>());
        }
    }

    fn connect(&self) {
        self.signal.connect_flags(&self.handler, self.flags);
    }

    /// Makes these the last of their signal's, in this order.
    pub fn move_to_end(connections: &[Self]) {
        for connection in connections.iter().filter(|it| it.handler.is_valid()) {
            connection.signal.disconnect(&connection.handler);
            if !connection.signal.is_connected(&connection.handler)
                || connection.flags.is_set(ConnectFlags::REFERENCE_COUNTED)
            {
                connection.connect();
            }
        }
    }
}
