//! `PlatformerRoom`: several machines in one world, over Godot's MultiplayerAPI.

mod faults;
mod hub;
mod link;
mod opening;
mod seats;
mod session;
mod transport;

use std::rc::Rc;

use foothold_net::room::{MAX_PLAYERS, PeerId, Setup};
use godot::classes::Engine;
use godot::classes::notify::Node3DNotification;
use godot::global::Error;
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::node_class::node_class;
use crate::bindings::threads::MainThread;
use crate::nodes::character::PlatformerCharacter;
use hub::FootholdRoomHub;
use session::Session;
use transport::Transport;

const NEEDS_SCENE: &str = "Set player_scene to a scene whose root is a PlatformerCharacter.";

node_class! {
    /// Lets several machines play in one level, each with a character of its own.
    ///
    /// The server owns the truth. A client predicts its own character and the game's rules, so its controls act at once,
    /// and draws the other players smoothly. Call [method host] or [method join], or give [member Node.multiplayer] any
    /// peer yourself. While it is open it takes every step of its world, whatever the pause and the time scale. When the
    /// level changes, the next level's room takes over the connection.
    PlatformerRoom: Node3D {
        scene: Option<Gd<PackedScene>>,
        level: GString,
        #[init(val = 8)]
        seat_count: i64,
        #[init(val = true)]
        seats_host: bool,
        transport_index: i64,
        #[init(val = Setup::NEAR_DISTANCE)]
        near: f64,
        upload: f64,
        session: MainThread<Rc<Session>>,
        hub: MainThread<Gd<FootholdRoomHub>>,
        /// The game's peer that it last opened on, or could not.
        tried: Option<InstanceId>,
        on_physics_frame: Option<Callable>,
    }
    properties {
        /// What each player is: a scene whose root is a [PlatformerCharacter]. The room adds one for each as its own
        /// child, at its [Marker3D] children in turn or else in a row. In other people's copies it turns off the
        /// [JumpInput], cameras and interface.
        #[export]
        player_scene: Option<Gd<PackedScene>> = scene, then update_warnings;
        /// What the level is called. A peer in a level of another name is refused. Empty uses the file of the scene
        /// round the room; set it where a server and its clients load the same level from different scenes.
        #[export]
        level_name: GString = level;
        /// What [method host] and [method join] use. Auto is ENet, or WebSocket where there is none, as in a browser.
        /// A server that browsers are to join needs WebSocket, and so do its other clients.
        #[export(enum = (Auto, Enet, WebSocket))]
        transport: i64 = transport_index, then limit_transport;
        /// Within this many metres of a player, things are kept up to date with every update. Further off it is done less
        /// often, by the square of the distance. A value larger than the level turns that off.
        #[export(range = (1.0, 200.0, 1.0, or_greater, suffix = "m"))]
        near_distance: f64 = near, 1.0, 1e9;
        /// The most players, the host's own included. Any more are told that the room is full.
        #[export_group(name = "Server")]
        #[export(range = (1.0, 64.0, 1.0, suffix = "players"))]
        max_players: i64 = seat_count, then limit_seats;
        /// On, the server has a player of its own. Turn it off, before hosting, for a dedicated server.
        #[export]
        host_plays: bool = seats_host;
        /// The megabits a second that the server shares among its clients, once they have joined. What is nearest goes
        /// first. 0 suits it to their number.
        #[export(range = (0.0, 100.0, 0.1, or_greater, suffix = "Mbit/s"))]
        max_upload: f64 = upload, 0.0, 1e6;
    }
    api {
        /// A player's character has been added. On the server it has not stepped yet, so it may be put elsewhere.
        #[signal]
        fn player_joined(peer_id: i64, character: Gd<PlatformerCharacter>);
        /// A player has gone, or the room has closed. Their character is out of the tree, and about to be freed.
        #[signal]
        fn player_left(peer_id: i64, character: Gd<PlatformerCharacter>);
        /// On the server: a peer was turned away, because the room is full or its version, level or tick rate differs.
        #[signal]
        fn peer_refused(peer_id: i64, reason: GString);
        /// On a client: the server is in another level, with this [member level_name] or scene path. Load that level within
        /// a minute. A client that has this connected may join from any level.
        #[signal]
        fn level_changed(level_name: GString);
        /// The room could not connect, was refused, or lost its server. [method leave] does not fire it.
        #[signal]
        fn closed(reason: GString);

        /// Serves on `port`; 0 picks a free one. Only this machine can join unless `bind_address` is
        /// another of its addresses, or `"*"` for all of them.
        #[func(gd_self)]
        fn host(this: Gd<Self>, #[opt(default = 7777)] port: i32, #[opt(default = "127.0.0.1")] bind_address: GString) -> Error {
            Self::open_as_asked(this, true, &bind_address, port)
        }

        /// Connects to a server, by its address or a `ws://` or `wss://` URL.
        /// [signal player_joined] or [signal closed] follows within ten seconds.
        #[func(gd_self)]
        fn join(this: Gd<Self>, #[opt(default = "127.0.0.1")] address: GString, #[opt(default = 7777)] port: i32) -> Error {
            Self::open_as_asked(this, false, &address, port)
        }

        /// Closes the connection and removes every player. The world then steps as usual again.
        #[func(gd_self)]
        fn leave(mut this: Gd<Self>) {
            Self::take_over(this.clone());
            let session = this.bind_mut().session.take();
            if let Some(session) = session {
                session.link.hang_up();
                session.end();
            }
        }

        /// Whether it is serving, connecting or connected.
        #[func]
        fn is_open(&self) -> bool {
            self.session.is_some()
        }

        /// Whether it is open, and this machine owns the truth.
        #[func]
        fn is_server(&self) -> bool {
            self.session.as_ref().is_some_and(|session| session.link.is_server)
        }

        /// The port that it serves on; 0 on a client, or on a peer of the game's own that is not ENet.
        #[func]
        fn get_port(&self) -> i32 {
            self.session.as_ref().and_then(|session| session.link.port()).unwrap_or(0)
        }

        /// This machine's character, or null.
        #[func]
        fn get_local_player(&self) -> Option<Gd<PlatformerCharacter>> {
            self.session.as_ref().and_then(|session| session.seats.character(session.link.own_id()?))
        }

        /// A peer's character, or null.
        #[func]
        fn get_player(&self, peer_id: i64) -> Option<Gd<PlatformerCharacter>> {
            self.session.as_ref()?.seats.character(PeerId(peer_id.try_into().ok()?))
        }

        /// Every player's character, in order of peer id.
        #[func]
        fn get_players(&self) -> Array<Gd<PlatformerCharacter>> {
            self.players().map(|(_, character)| character).collect()
        }

        /// The id of the peer that plays `character`; 0 if none does.
        #[func]
        fn get_peer_of(&self, character: Option<Gd<Node>>) -> i64 {
            let wanted = character.map(|node| node.instance_id());
            self.players().find(|(_, it)| Some(it.instance_id()) == wanted).map_or(0, |(peer, _)| peer.0.into())
        }

        /// The seconds that a message takes to the server and back; 0 on the server.
        #[func]
        fn get_round_trip(&self) -> f64 {
            self.session.as_ref().map_or(0.0, |session| session.tally.get().round_trip)
        }

        /// How many times the server has corrected this client's prediction.
        #[func]
        fn get_correction_count(&self) -> i64 {
            self.session.as_ref().map_or(0, |session| session.tally.get().corrections as i64)
        }

        /// How many messages were dropped for being malformed, too large, too frequent or from the wrong peer.
        #[func]
        fn get_dropped_count(&self) -> i64 {
            self.session.as_ref().map_or(0, |session| session.tally.get().dropped)
        }
    }
}

#[godot_api]
impl INode3D for PlatformerRoom {
    fn on_notification(&mut self, what: Node3DNotification) {
        match what {
            _ if Engine::singleton().is_editor_hint() => {}
            Node3DNotification::ENTER_TREE => {
                let this = self.to_gd();
                let watch = self.to_gd().linked_callable("watch_room", move |_| Self::watch(this.clone()));
                self.base().get_tree().connect("physics_frame", &watch);
                // A message may come before the next physics frame.
                watch.call_deferred(&[]);
                (self.on_physics_frame, self.tried) = (Some(watch), None);
            }
            Node3DNotification::EXIT_TREE => {
                if let Some(watch) = self.on_physics_frame.take() {
                    self.base().get_tree().disconnect("physics_frame", &watch);
                }
                let this = self.to_gd();
                let _reentrant = self.base_mut();
                Self::hand_over(this);
            }
            _ => {}
        }
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.scene.is_none().then(|| NEEDS_SCENE.into()).into_iter().collect()
    }
}

impl PlatformerRoom {
    fn update_warnings(&mut self) {
        self.tried = None;
        self.base_mut().update_configuration_warnings();
    }

    fn limit_seats(&mut self) {
        let mut count = 1.0;
        checked::set_number::<Self>("max_players", &mut count, self.seat_count as f64, 1.0..=MAX_PLAYERS as f64);
        self.seat_count = count as i64;
    }

    fn limit_transport(&mut self) {
        if checked::choice::<Self, _>("transport", &Transport::ALL, self.transport_index).is_none() {
            self.transport_index = 0;
        }
    }

    fn players(&self) -> impl Iterator<Item = (PeerId, Gd<PlatformerCharacter>)> {
        self.session.iter().flat_map(|session| session.seats.all())
    }
}
