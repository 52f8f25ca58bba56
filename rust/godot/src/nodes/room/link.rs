//! The connection, on whatever peer the MultiplayerAPI has.

use foothold_net::room::PeerId;
use godot::classes::multiplayer_peer::ConnectionStatus;
use godot::classes::{MultiplayerApi, MultiplayerPeer, OfflineMultiplayerPeer};
use godot::prelude::*;

use super::transport::{self, Fault, Request};

pub const SERVER: PeerId = PeerId(1);
/// A property of `SceneMultiplayer`. Another MultiplayerAPI reads it as null.
const RELAY: &str = "server_relay";

#[derive(Clone)]
pub struct Link {
    pub is_server: bool,
    /// What a room made the peer for. It then closes it, and minds who stays on it.
    pub request: Option<Request>,
    api: Gd<MultiplayerApi>,
    peer: Gd<MultiplayerPeer>,
    port: Option<i32>,
    /// Whether the game had clients' calls to each other relayed.
    relayed: Option<bool>,
}

impl Link {
    /// Makes a peer, and gives it to the MultiplayerAPI of `room`, which is in the tree.
    pub fn open(room: &Gd<Node>, request: Request) -> Result<Self, Fault> {
        let ((peer, port), mut api) = (request.open()?, room.get_multiplayer().expect("it is in the tree"));
        // With a relay, one client could flood the others through the server.
        let relayed = api.get(RELAY).try_to().ok().inspect(|_| api.set(RELAY, &false.to_variant()));
        api.set_multiplayer_peer(&peer);
        Ok(Self { is_server: request.serves, request: Some(request), api, peer, port, relayed })
    }

    /// The peer that the game has set, if it is connected.
    pub fn found(room: &Gd<Node>) -> Option<Self> {
        let api = room.get_multiplayer()?;
        let peer = api.get_multiplayer_peer()?.try_cast::<OfflineMultiplayerPeer>().err()?;
        let peer = Some(peer).filter(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED)?;
        Some(Self { is_server: api.is_server(), request: None, api, peer, port: None, relayed: None })
    }

    pub fn id(&self) -> InstanceId {
        self.peer.instance_id()
    }

    fn is_current(&self) -> bool {
        self.api.get_multiplayer_peer().as_ref() == Some(&self.peer)
    }

    /// Whether it is connected, or still may be.
    pub fn is_alive(&self) -> bool {
        self.is_current() && self.peer.get_connection_status() != ConnectionStatus::DISCONNECTED
    }

    pub fn own_id(&self) -> Option<PeerId> {
        let is_connected = self.peer.get_connection_status() == ConnectionStatus::CONNECTED;
        is_connected.then(|| PeerId(self.peer.get_unique_id() as u32))
    }

    /// The others, once the game's own authentication has let them in.
    pub fn peers(&self) -> Vec<PeerId> {
        self.api.get_peers().as_slice().iter().map(|&id| PeerId(id as u32)).collect()
    }

    /// Who made the remote call that is under way.
    pub fn sender(&self) -> PeerId {
        PeerId(self.api.get_remote_sender_id() as u32)
    }

    pub fn port(&self) -> Option<i32> {
        (self.is_server && self.is_alive()).then(|| transport::enet_port(&self.peer).or(self.port))?
    }

    /// `to` is one of [`peers`](Self::peers).
    pub fn can_reach(&self, to: PeerId) -> bool {
        !transport::is_leaving(&self.peer, to)
    }

    pub fn stop_throttling(&self, peer: PeerId) {
        transport::stop_throttling(&self.peer, peer);
    }

    pub fn turn_away(&self, peer: PeerId) {
        self.peer.clone().disconnect_peer(peer.0 as i32);
    }

    pub fn hang_up(&self) {
        self.peer.clone().close();
        if self.is_current() {
            self.api.clone().set_multiplayer_peer(&OfflineMultiplayerPeer::new_gd());
        }
        self.relayed.inspect(|relayed| self.api.clone().set(RELAY, &relayed.to_variant()));
    }

    /// Hangs up, unless the peer is the game's own. That stays connected for its other uses.
    pub fn release(&self) {
        self.request.as_ref().inspect(|_| self.hang_up());
    }
}
