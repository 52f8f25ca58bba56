//! The node that rooms call on each other. It is outside the level, so a connection outlasts a change of that.

use std::cell::RefCell;
use std::rc::{Rc, Weak};

use foothold_net::room::{MAX_MESSAGE_BYTES, PeerId};
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::TransferMode;
use godot::classes::node::{InternalMode, ProcessMode};
use godot::classes::notify::NodeNotification;
use godot::prelude::*;

use super::link::Link;
use super::session::{Role, Session};

const NAME: &str = "_FootholdRoom";
const METHOD: &str = "_room_message";

/// What a room that has left the tree leaves for the next.
pub struct Handover {
    pub link: Link,
    /// The tick in which the room left may still be using it.
    pub role: Rc<RefCell<Role>>,
    /// How many more seconds a connection that a room has made waits.
    pub patience: f64,
}

/// Carries a [PlatformerRoom]'s messages. Games have no use for it.
#[derive(GodotClass)]
#[class(init, internal, base = Node)]
pub struct FootholdRoomHub {
    pub(super) session: Weak<Session>,
    handover: Option<Handover>,
    /// How many rooms in the tree use it.
    rooms: u32,
    base: Base<Node>,
}

#[godot_api]
impl FootholdRoomHub {
    /// What rooms call on each other.
    #[func(gd_self)]
    fn _room_message(this: Gd<Self>, message: Variant) {
        let session = this.bind().session.upgrade();
        if let Some(session) = session {
            let bytes = message.try_to::<PackedByteArray>().ok().filter(|bytes| bytes.len() <= MAX_MESSAGE_BYTES);
            session.receive(bytes.unwrap_or_default().as_slice());
        }
    }
}

#[godot_api]
impl INode for FootholdRoomHub {
    fn on_notification(&mut self, what: NodeNotification) {
        match what {
            NodeNotification::PHYSICS_PROCESS => {
                let tick = 1.0 / f64::from(godot::classes::Engine::singleton().get_physics_ticks_per_second());
                let is_over = |Handover { link, patience, .. }: &mut Handover| {
                    *patience -= tick;
                    !link.is_alive() || link.request.is_some() && *patience < 0.0
                };
                let handover = self.handover.take_if(is_over);
                self.release(handover);
                if self.rooms == 0 && self.handover.is_none() {
                    // Its name is free at once for the next.
                    self.base_mut().set_name("_Closed");
                    self.base_mut().queue_free();
                }
            }
            NodeNotification::EXIT_TREE => {
                let handover = self.handover.take();
                self.release(handover);
            }
            _ => {}
        }
    }
}

impl FootholdRoomHub {
    fn release(&mut self, handover: Option<Handover>) {
        // Hanging up runs the game's scripts.
        let _reentrant = self.base_mut();
        handover.inspect(|handover| handover.link.release());
    }

    /// Its parent: the room's viewport, or the root of the room's MultiplayerAPI if that is nearer.
    fn home(room: &Gd<Node>) -> Option<Gd<Node>> {
        let (viewport, api) = (room.get_viewport()?.upcast::<Node>(), room.get_multiplayer()?);
        let line = std::iter::successors(Some(room.clone()), |node| node.get_parent().filter(|_| *node != viewport));
        line.take_while(|node| node.get_multiplayer().as_ref() == Some(&api)).last()
    }

    pub fn find(room: &Gd<Node>) -> Option<Gd<Self>> {
        Self::home(room)?.get_node_or_null(NAME)?.try_cast().ok()
    }

    /// Finds or adds the hub of a room, which is to [`leave`](Self::leave) it. The tree must not be busy.
    pub fn join(room: &Gd<Node>) -> Option<Gd<Self>> {
        let mut hub = Self::find(room).or_else(|| {
            let (mut home, mut hub) = (Self::home(room)?, Self::new_alloc());
            let config =
                vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => TransferMode::UNRELIABLE.ord() };
            hub.rpc_config(METHOD, &config.to_variant());
            hub.set_name(NAME);
            hub.set_process_mode(ProcessMode::ALWAYS);
            home.add_child_ex(&hub).internal(InternalMode::FRONT).done();
            hub.set_physics_process(true);
            Some(hub)
        })?;
        hub.bind_mut().rooms += 1;
        Some(hub)
    }

    pub fn leave(&mut self, handover: Option<Handover>) {
        self.rooms -= 1;
        self.handover = handover.or(self.handover.take());
    }

    pub fn take_handover(&mut self) -> Option<Handover> {
        self.handover.take()
    }

    pub fn open_session(&self) -> Option<Rc<Session>> {
        self.session.upgrade().filter(|session| !session.is_over())
    }

    pub fn send(hub: &Gd<Self>, to: PeerId, bytes: &[u8]) {
        hub.clone().upcast::<Node>().rpc_id(to.0.into(), METHOD, vslice![PackedByteArray::from(bytes)]);
    }
}
