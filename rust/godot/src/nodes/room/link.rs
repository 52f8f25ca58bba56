//! The connection: one unreliable remote call, on whatever peer the MultiplayerAPI has.

use foothold_net::room::{MAX_PLAYERS, PeerId};
use godot::classes::enet_packet_peer::PeerState;
use godot::classes::multiplayer_api::RpcMode;
use godot::classes::multiplayer_peer::{ConnectionStatus, TransferMode};
use godot::classes::{
    ENetMultiplayerPeer, ENetPacketPeer, MultiplayerApi, MultiplayerPeer, OfflineMultiplayerPeer, SceneMultiplayer,
};
use godot::global::Error;
use godot::prelude::*;

pub const SERVER: PeerId = PeerId(1);
const METHOD: &str = "_room_message";

type Opened = Result<Gd<MultiplayerPeer>, (Error, String)>;

pub fn accept_messages(room: &mut Gd<Node>) {
    let config = vdict! { "rpc_mode" => RpcMode::ANY_PEER.ord(), "transfer_mode" => TransferMode::UNRELIABLE.ord() };
    room.rpc_config(METHOD, &config.to_variant());
}

pub fn listen(address: &GString, port: i32) -> Opened {
    // Godot would listen on every address if it could not read this one.
    if *address != "*" && address.to_string().parse::<std::net::IpAddr>().is_err() {
        return Err((
            Error::ERR_INVALID_PARAMETER,
            format!("bind_address must be an IP address or *, not \"{address}\""),
        ));
    }
    let mut peer = ENetMultiplayerPeer::new_gd();
    peer.set_bind_ip(address);
    // There are spare connections, on which to say that the room is full.
    let error = peer.create_server_ex(port).max_clients(2 * MAX_PLAYERS as i32).done();
    opened(peer, error, format!("cannot serve on {address}, port {port}; it may be in use"))
}

pub fn dial(address: &GString, port: i32) -> Opened {
    let mut peer = ENetMultiplayerPeer::new_gd();
    let error = peer.create_client(address, port);
    opened(peer, error, format!("cannot connect to {address}, port {port}"))
}

fn opened(peer: Gd<ENetMultiplayerPeer>, error: Error, why: String) -> Opened {
    if error == Error::OK { Ok(peer.upcast()) } else { Err((error, why)) }
}

pub struct Link {
    pub is_server: bool,
    /// The room made the peer, so it closes it and minds who stays on it.
    pub is_own: bool,
    room: Gd<Node>,
    api: Gd<MultiplayerApi>,
    peer: Gd<MultiplayerPeer>,
    /// Whether the game had clients' calls to each other relayed.
    relayed: Option<bool>,
}

impl Link {
    /// Gives `peer` to the MultiplayerAPI of `room`, which is in the tree.
    pub fn own(room: &Gd<Node>, peer: Gd<MultiplayerPeer>) -> Self {
        let mut api = room.get_multiplayer().expect("it is in the tree");
        // With a relay, one client could flood the others through the server.
        let relayed = api.clone().try_cast::<SceneMultiplayer>().ok().map(|mut api| {
            let relayed = api.is_server_relay_enabled();
            api.set_server_relay_enabled(false);
            relayed
        });
        api.set_multiplayer_peer(&peer);
        Self { is_server: api.is_server(), is_own: true, room: room.clone(), api, peer, relayed }
    }

    /// The peer that the game has set, if it is connected.
    pub fn found(room: &Gd<Node>) -> Option<Self> {
        let api = room.get_multiplayer()?;
        let peer = api.get_multiplayer_peer()?.try_cast::<OfflineMultiplayerPeer>().err()?;
        let peer = Some(peer).filter(|peer| peer.get_connection_status() == ConnectionStatus::CONNECTED)?;
        Some(Self { is_server: api.is_server(), is_own: false, room: room.clone(), api, peer, relayed: None })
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
        Some(self.enet().filter(|_| self.is_server && self.is_alive())?.get_host()?.get_local_port())
    }

    /// `to` is one of [`peers`](Self::peers).
    pub fn send(&self, to: PeerId, bytes: &[u8]) {
        // ENet lists a peer until its goodbye has been answered, and logs an error for anything sent to it meanwhile.
        if self.enet_peer(to).is_none_or(|peer| peer.get_state() == PeerState::CONNECTED) {
            self.room.clone().rpc_id(to.0.into(), METHOD, &[PackedByteArray::from(bytes).to_variant()]);
        }
    }

    /// ENet throws unreliable packets away whenever the delay varies. The room's rate is fixed and low already.
    pub fn stop_throttling(&self, peer: PeerId) {
        if let Some(mut peer) = self.enet_peer(peer) {
            peer.throttle_configure(5000, ENetPacketPeer::PACKET_THROTTLE_SCALE, 0);
        }
    }

    pub fn turn_away(&self, peer: PeerId) {
        self.peer.clone().disconnect_peer(peer.0 as i32);
    }

    pub fn hang_up(&self) {
        self.peer.clone().close();
        if self.is_current() {
            self.api.clone().set_multiplayer_peer(&OfflineMultiplayerPeer::new_gd());
        }
        if let (Ok(mut api), Some(relayed)) = (self.api.clone().try_cast::<SceneMultiplayer>(), self.relayed) {
            api.set_server_relay_enabled(relayed);
        }
    }

    fn enet(&self) -> Option<Gd<ENetMultiplayerPeer>> {
        self.peer.clone().try_cast().ok()
    }

    fn enet_peer(&self, peer: PeerId) -> Option<Gd<ENetPacketPeer>> {
        self.enet()?.get_peer(peer.0 as i32)
    }
}
