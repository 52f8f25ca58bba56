//! ENet and WebSocket. An export template may lack either, so they are made and called by name.

use foothold_net::room::{MAX_PLAYERS, PeerId};
use godot::classes::{ClassDb, MultiplayerPeer, Os};
use godot::global::Error;
use godot::prelude::*;

const ENET: &str = "ENetMultiplayerPeer";
const WEB_SOCKET: &str = "WebSocketMultiplayerPeer";
/// `ENetPacketPeer.STATE_CONNECTED`, `ENetPacketPeer.PACKET_THROTTLE_SCALE` and `WebSocketPeer.STATE_OPEN`.
const ENET_CONNECTED: i64 = 5;
const ENET_NO_THROTTLE: i64 = 32;
const WEB_SOCKET_OPEN: i64 = 1;

pub type Fault = (Error, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transport {
    Auto,
    ENet,
    WebSocket,
}

impl Transport {
    pub const ALL: [Self; 3] = [Self::Auto, Self::ENet, Self::WebSocket];
}

/// What `host()` or `join()` was asked for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Request {
    pub serves: bool,
    pub transport: Transport,
    pub address: String,
    pub port: i32,
}

impl Request {
    /// The peer, and the port that it serves on if it does.
    pub fn open(&self) -> Result<(Gd<MultiplayerPeer>, Option<i32>), Fault> {
        let Self { serves, address, port, .. } = self;
        let is_web = Os::singleton().has_feature("web");
        if *serves && is_web {
            return Err((Error::ERR_UNAVAILABLE, "a browser can join a room, but cannot host one".into()));
        }
        // Godot would listen on every address if it could not read this one.
        if *serves && address != "*" && address.parse::<std::net::IpAddr>().is_err() {
            let why = format!("bind_address must be an IP address or *, not \"{address}\"");
            return Err((Error::ERR_INVALID_PARAMETER, why));
        }
        if !(i32::from(!serves)..=65535).contains(port) {
            return Err((Error::ERR_INVALID_PARAMETER, format!("there is no port {port}")));
        }
        let is_url = address.starts_with("ws://") || address.starts_with("wss://");
        let uses_enet = match self.transport {
            Transport::Auto => !is_web && ClassDb::singleton().class_exists(ENET),
            other => other == Transport::ENet,
        };
        let uses_enet = uses_enet && !is_url;
        let mut peer = make::<MultiplayerPeer>(if uses_enet { ENET } else { WEB_SOCKET })?;
        let (host, mut port) = (GString::from(address), *port);
        let result = match (serves, uses_enet) {
            (true, true) => {
                peer.call("set_bind_ip", vslice![host]);
                // There are spare connections, on which to say that the room is full.
                peer.call("create_server", vslice![port, 2 * MAX_PLAYERS as i32])
            }
            (true, false) => {
                port = if port == 0 { free_port(&host)? } else { port };
                peer.call("create_server", vslice![port, host])
            }
            (false, true) => peer.call("create_client", vslice![host, port]),
            (false, false) if is_url => peer.call("create_client", vslice![host]),
            (false, false) if address.contains(':') => {
                peer.call("create_client", vslice![format!("ws://[{host}]:{port}")])
            }
            (false, false) => peer.call("create_client", vslice![format!("ws://{host}:{port}")]),
        };
        match result.try_to().unwrap_or(Error::FAILED) {
            Error::OK => Ok((peer, serves.then_some(port))),
            error if *serves => Err((error, format!("cannot serve on {address}, port {port}; it may be in use"))),
            error => Err((error, format!("cannot connect to {address}, port {port}"))),
        }
    }
}

fn make<Class: GodotClass>(name: &str) -> Result<Gd<Class>, Fault> {
    let classes = ClassDb::singleton();
    let made = (classes.class_exists(name) && classes.can_instantiate(name)).then(|| classes.instantiate(name));
    made.and_then(|made| made.try_to().ok())
        .ok_or((Error::ERR_UNAVAILABLE, format!("this build of Godot has no {name}")))
}

/// A WebSocket server does not tell which port it was given.
fn free_port(address: &GString) -> Result<i32, Fault> {
    let mut probe = make::<RefCounted>("TCPServer")?;
    let listens =
        probe.call("listen", vslice![0, address.clone()]).try_to().is_ok_and(|error: Error| error == Error::OK);
    let port = listens.then(|| probe.call("get_local_port", &[]).try_to().ok()).flatten();
    probe.call("stop", &[]);
    port.ok_or((Error::ERR_CANT_CREATE, format!("cannot serve on {address}")))
}

/// The connection to one machine, if `peer` is of that class.
fn connection(peer: &Gd<MultiplayerPeer>, class: &str, to: PeerId) -> Option<Gd<RefCounted>> {
    peer.is_class(class).then(|| peer.clone().call("get_peer", vslice![to.0]))?.try_to().ok()
}

/// Both list a machine until its goodbye has been answered, and log an error for anything sent to it meanwhile.
pub fn is_leaving(peer: &Gd<MultiplayerPeer>, to: PeerId) -> bool {
    [(ENET, "get_state", ENET_CONNECTED), (WEB_SOCKET, "get_ready_state", WEB_SOCKET_OPEN)].into_iter().any(
        |(class, method, open)| {
            connection(peer, class, to).is_some_and(|mut it| it.call(method, &[]) != open.to_variant())
        },
    )
}

/// ENet throws unreliable packets away whenever the delay varies. The room keeps to a budget of its own.
pub fn stop_throttling(peer: &Gd<MultiplayerPeer>, to: PeerId) {
    connection(peer, ENET, to).map(|mut it| it.call("throttle_configure", vslice![5000, ENET_NO_THROTTLE, 0]));
}

pub fn enet_port(peer: &Gd<MultiplayerPeer>) -> Option<i32> {
    let mut host: Gd<RefCounted> = peer.is_class(ENET).then(|| peer.clone().call("get_host", &[]))?.try_to().ok()?;
    host.call("get_local_port", &[]).try_to().ok()
}
