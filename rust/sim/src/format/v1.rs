//! Version 1 of a state, as release 0.1.0 wrote it: each struct's fields in order, in postcard. Never change a layout.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Blank, encode};
use crate::character::{SavedCharacter, SavedInput};
use crate::locomotion::{self, Timer};
use crate::world::{STATE, SavedPlatform};
use crate::{AirTime, CharacterId, GroundKind, PlatformId, Pose, ScriptedJumpId};

#[derive(Serialize, Deserialize)]
pub(crate) struct Snapshot {
    tick: u64,
    seconds: f64,
    /// With the waiting jump, dash and drop presses.
    characters: Vec<(u64, Character, [bool; 3])>,
    platforms: Vec<(u64, f64)>,
    /// With the height that each left, and the seconds since.
    scripted_jumps: Vec<(u64, Option<[f64; 2]>)>,
    game_bytes: ByteBuf,
    followers: Vec<(u64, Follower)>,
}

#[derive(Serialize, Deserialize)]
struct Character {
    feet: DVec3,
    ground: Option<(DVec3, DVec3, GroundKind)>,
    stuck: bool,
    placed: bool,
    passing_above: Option<f64>,
    stair_height: f64,
    velocity: DVec3,
    inherited: DVec2,
    floor_velocity: DVec3,
    facing: (f64, f64, [i16; 2]),
    air_time: f64,
    wall: Option<DVec2>,
    on_ceiling: bool,
    jump: (f64, f64, bool, bool, u32),
    timed: Option<[f64; 2]>,
    wall_jump: (DVec2, f64, f64),
    wall_sliding: bool,
    dash: (DVec2, f64, f64, bool),
    pose: (Pose, f64),
    respawn: DVec3,
}

/// A route under way. This crate only carries it, as a controller whose first byte is 1; the reach crate reads it.
#[derive(Serialize, Deserialize)]
pub struct Follower {
    pub map: u64,
    pub goal: Place,
    pub spots: Vec<u32>,
    pub stop: u64,
    pub driver: Option<LinkDriver>,
    pub aside: bool,
    pub banned: Vec<[u32; 2]>,
    pub stuck: f64,
    pub steps: u32,
    pub last: Option<DVec3>,
}

/// A point, and the moving platform that it is on.
pub type Place = (DVec3, Option<u32>);

#[derive(Serialize, Deserialize)]
pub struct LinkDriver {
    pub target: Place,
    pub phase: u8,
    pub maneuver: Maneuver,
    pub base: f64,
    pub peak: f64,
    pub kicked: Option<DVec2>,
    pub nearest: Option<f64>,
    pub stalled: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Maneuver {
    pub start: Start,
    pub speed_share: f64,
    pub via: Option<DVec2>,
    pub boosts: u8,
    pub walls: u8,
}

#[derive(Serialize, Deserialize)]
pub enum Start {
    Walk,
    Run,
    Drop,
    Jump(f64),
}

impl From<Snapshot> for crate::Snapshot {
    fn from(old: Snapshot) -> Self {
        let followers: std::collections::BTreeMap<_, _> = old.followers.into_iter().collect();
        let character = |(id, state, [jump, dash, drop]): (u64, Character, [bool; 3])| SavedCharacter {
            id: CharacterId(id),
            state: state.into(),
            input: crate::StepInput { jump, dash, drop, ..Blank::blank() },
            saved_input: SavedInput::Presses,
            controller: followers.get(&id).map(|follower| encode(&(1_u8, follower))).unwrap_or_default().into(),
            ..Blank::blank()
        };
        let mut new = Self { tick: old.tick, seconds: old.seconds, game_bytes: old.game_bytes, ..Blank::blank() };
        new.is_numbered = true;
        new.characters = old.characters.into_iter().map(character).collect();
        for (id, seconds) in old.platforms {
            new.platforms.push(SavedPlatform::blank());
            new.platforms.last_mut().into_iter().for_each(|it| (it.id, it.seconds) = (PlatformId(id), seconds));
        }
        let air_time = |[ground, elapsed]: [f64; 2]| AirTime { ground, elapsed };
        let jumps = old.scripted_jumps.into_iter();
        new.scripted_jumps = jumps.map(|(id, jump)| (ScriptedJumpId(id), jump.map(air_time))).collect();
        new
    }
}

impl From<Character> for crate::CharacterState {
    fn from(old: Character) -> Self {
        let mut new = Self { respawn: old.respawn, ..Blank::blank() };
        (new.pose.pose, new.pose.landed_for) = old.pose;
        let mover = &mut new.mover;
        (mover.feet, mover.stuck, mover.placed) = (old.feet, old.stuck, old.placed);
        (mover.passing_above, mover.stair_height) = (old.passing_above, old.stair_height);
        mover.ground = old.ground.map(|(point, normal, kind)| crate::Ground { point, normal, kind });
        let moves = &mut new.moves;
        (moves.velocity, moves.inherited, moves.floor_velocity) = (old.velocity, old.inherited, old.floor_velocity);
        (moves.facing.yaw, moves.facing.goal, moves.facing.steer) = old.facing;
        (moves.air_time, moves.wall) = (old.air_time, old.wall);
        (moves.on_ceiling, moves.wall_sliding) = (old.on_ceiling, old.wall_sliding);
        moves.timed = old.timed.map(|[elapsed, lift]| locomotion::TimedJump { elapsed, lift });
        let (jump, wall_jump, dash) = (&mut moves.jump, &mut moves.wall_jump, &mut moves.dash);
        (jump.coyote.0, jump.buffer.0, jump.jumping, jump.released, jump.air_jumps_used) = old.jump;
        (wall_jump.normal, wall_jump.reach.0, wall_jump.lock.0) = old.wall_jump;
        (dash.way, dash.left.0, dash.cooldown.0, dash.spent) = old.dash;
        new
    }
}

impl From<&crate::CharacterState> for Character {
    fn from(new: &crate::CharacterState) -> Self {
        let (mover, moves, seconds) = (&new.mover, &new.moves, Timer::seconds_left);
        let (jump, wall_jump, dash) = (moves.jump, moves.wall_jump, moves.dash);
        Self {
            feet: mover.feet,
            ground: mover.ground.map(|ground| (ground.point, ground.normal, ground.kind)),
            stuck: mover.stuck,
            placed: mover.placed,
            passing_above: mover.passing_above,
            stair_height: mover.stair_height,
            velocity: moves.velocity,
            inherited: moves.inherited,
            floor_velocity: moves.floor_velocity,
            facing: (moves.facing.yaw, moves.facing.goal, moves.facing.steer),
            air_time: moves.air_time,
            wall: moves.wall,
            on_ceiling: moves.on_ceiling,
            jump: (seconds(jump.coyote), seconds(jump.buffer), jump.jumping, jump.released, jump.air_jumps_used),
            timed: moves.timed.map(|timed| [timed.elapsed, timed.lift]),
            wall_jump: (wall_jump.normal, seconds(wall_jump.reach), seconds(wall_jump.lock)),
            wall_sliding: moves.wall_sliding,
            dash: (dash.way, seconds(dash.left), seconds(dash.cooldown), dash.spent),
            pose: (new.pose.pose, new.pose.landed_for),
            respawn: new.respawn,
        }
    }
}

/// The hash that version 1 gave this state, which its replays hold: the checksum of its file, without routes.
pub fn state_hash(new: &crate::Snapshot) -> u64 {
    let character = |it: &SavedCharacter| (it.id.0, (&it.state).into(), [it.input.jump, it.input.dash, it.input.drop]);
    let air_time = |jump: AirTime| [jump.ground, jump.elapsed];
    let old = Snapshot {
        tick: new.tick,
        seconds: new.seconds,
        characters: new.characters.iter().map(character).collect(),
        platforms: new.platforms.iter().map(|platform| (platform.id.0, platform.seconds)).collect(),
        scripted_jumps: new.scripted_jumps.iter().map(|(id, jump)| (id.0, jump.map(air_time))).collect(),
        game_bytes: new.game_bytes.clone(),
        followers: Vec::new(),
    };
    checksum(STATE.tag, &old)
}

/// The checksum of a version 1 file with this tag and body.
pub fn checksum(tag: [u8; 4], body: &impl Serialize) -> u64 {
    super::hash(&(tag, 1_u16.to_le_bytes(), body))
}
