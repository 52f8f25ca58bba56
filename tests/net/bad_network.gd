extends Node
## Passes one client's UDP packets to a server on this machine and back, late and with some lost.

const LOOPBACK := "127.0.0.1"

## Each way.
var delay_msec := 0
var loss := 0.0
var lost := 0

var _socket := UDPServer.new()
var _client: PacketPeerUDP
var _server := PacketPeerUDP.new()
var _held := []
var _rng := RandomNumberGenerator.new()


## Returns the port to connect to.
func open(server_port: int, chance_seed: int) -> int:
	_rng.seed = chance_seed
	_server.bind(0, LOOPBACK)
	_server.connect_to_host(LOOPBACK, server_port)
	_socket.listen(0, LOOPBACK)
	return _socket.get_local_port()


func _process(_delta: float) -> void:
	_socket.poll()
	if not _client and _socket.is_connection_available():
		_client = _socket.take_connection()
	if _client:
		_hold(_client, _server)
		_hold(_server, _client)
	while _held and _held[0].due <= Time.get_ticks_msec():
		var packet: Dictionary = _held.pop_front()
		packet.to.put_packet(packet.bytes)


func _hold(from: PacketPeerUDP, to: PacketPeerUDP) -> void:
	while from.get_available_packet_count() > 0:
		var bytes := from.get_packet()
		if _rng.randf() < loss:
			lost += 1
		else:
			_held.append({"due": Time.get_ticks_msec() + delay_msec, "to": to, "bytes": bytes})
