//! Version 2 of a state: the tag of every stored field. Enums are stored by position, so add variants last.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Capped;
use crate::character::{LaneState, MAX_SIDE_CONTACTS, MAX_ZONES, Pull, SavedCharacter, SavedInput, Swing, Up};
use crate::level::LaneId;
use crate::locomotion::{
    Dash, Facing, JumpState, Launch, Limits, Locomotion, Scales, TimedJump, Timer, WallJump, ZoneEffect,
};
use crate::mover::{Anchor, MoverState};
use crate::moves::{ActiveMove, MAX_MOVES, SavedMove};
use crate::path::Phase;
use crate::pose::PoseState;
use crate::props::{Hold, MAX_WARM_STARTS, PropId, SavedProp, SavedProxy};
use crate::world::{EntityId, Gone, MAX_LEVELS, MAX_OBJECTS, MAX_SPAWNED, Roster, SavedPlatform, Spawn};
use crate::{
    Action, ActionSet, AirTime, CharacterId, CharacterState, Ground, GroundKind, MAX_ACTIONS, MoveKey, PlatformId,
    Pose, Snapshot, StepInput, blank, sections,
};

sections! {
    Snapshot {
        1 tick, 2 seconds, 3 characters[MAX_OBJECTS], 4 platforms[MAX_OBJECTS], 5 scripted_jumps[MAX_OBJECTS],
        6 game_bytes, 7 variables[MAX_OBJECTS], 8 next_ids, 9 roster, 10 is_numbered, 11 props[MAX_OBJECTS],
    }
    SavedProp {
        1 id, 2 position, 3 rotation, 4 velocity, 5 spin, 6 kick, 7 rested, 8 sleep, 9 hold,
        10 warm_starts[MAX_WARM_STARTS],
    }
    Hold { 1 character, 2 offset, 3 turn, 4 nearest }
    SavedProxy { 1 fallen, 2 solved, 3 is_pressed, 4 driver, 5 impact_speed, 6 warm_starts[MAX_WARM_STARTS] }
    Roster { 1 levels[MAX_LEVELS], 2 spawned[MAX_SPAWNED], 3 gone[MAX_OBJECTS] }
    Spawn { 1 id, 2 scene, 3 position, 4 basis }
    Gone { 1 id, 2 within, 3 was_freed }
    SavedPlatform { 1 id, 2 seconds, 3 phase }
    Phase { 1 leg, 2 along, 3 waited, 4 bob, 5 spin }
    AirTime { 1 ground, 2 elapsed }
    SavedCharacter {
        1 id, 2 state, 3 input, 4 saved_input, 5 size, 6 moves[MAX_MOVES], 7 variables[MAX_MOVES], 8 controller,
        9 side_contacts[MAX_SIDE_CONTACTS], 10 zones[MAX_ZONES], 11 proxy, 20 plane,
    }
    SavedMove { 1 key, 2 disabled, 3 pose, 4 state, 5 variables }
    StepInput { 1 steer, 2 jump, 3 jump_held, 4 down, 5 dash, 6 drop, 7 buttons, 8 actions, 9 steer_y }
    CharacterState { 1 mover, 2 moves, 3 pose, 4 respawn, 5 moved_by_game, 6 landed_in_game, 7 active_move, 8 up, 20 lane }
    Up { 1 frame, 2 own, 3 uses_areas, 4 pull, 5 swing }
    Pull { 1 up, 2 strength }
    Swing { 1 turn, 2 pivot, 3 offset }
    LaneState { 1 id, 2 offset, 3 checksum, 4 aside, 5 merge_speed, 6 height, 7 is_missing }
    ActiveMove { 1 key, 2 seconds, 3 must_stop, 4 scales_before }
    PoseState { 1 pose, 2 landed_for }
    MoverState { 1 feet, 2 ground, 3 stuck, 4 placed, 5 passing_above, 6 stair_height, 7 cramped, 8 anchor }
    Ground { 1 point, 2 normal, 3 kind }
    Locomotion {
        1 velocity, 2 inherited, 3 floor_velocity, 4 facing, 5 air_time, 6 wall, 7 on_ceiling, 8 jump, 9 timed,
        10 wall_jump, 11 wall_sliding, 12 dash, 13 scales, 14 launch, 15 zone, 16 limits,
    }
    ZoneEffect { 1 scales, 2 flow }
    Limits { 1 height, 2 fall_speed, 3 coasts }
    Facing { 1 yaw, 2 goal, 3 steer }
    JumpState { 1 coyote, 2 buffer, 3 jumping, 4 released, 5 air_jumps_used, 6 from_air, 7 is_full }
    Launch { 1 is_kept, 2 lock, 3 bounce, 4 is_full }
    Anchor { 1 point, 2 character }
    TimedJump { 1 elapsed, 2 lift }
    WallJump { 1 normal, 2 reach, 3 lock }
    Dash { 1 way, 2 left, 3 cooldown, 4 spent }
}

blank! {
    CharacterId = CharacterId(0),
    EntityId = EntityId::ROOT,
    PlatformId = PlatformId(0),
    PropId = PropId(0),
    LaneId = LaneId(0),
    MoveKey = MoveKey::default(),
    SavedInput = SavedInput::Actions,
    ActionSet = ActionSet::default(),
    GroundKind = GroundKind::Solid,
    crate::Frame = crate::Frame::IDENTITY,
    Pose = Pose::Idle,
    Scales = Scales::default(),
    Timer = Timer::CLOSED,
}

impl Serialize for ActionSet {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.iter())
    }
}

impl<'de> Deserialize<'de> for ActionSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let (mut set, Capped(list)) =
            (Self::default(), Capped::<(Action, _, _), MAX_ACTIONS>::deserialize(deserializer)?);
        list.into_iter()
            .try_for_each(|(action, held, pressed)| set.set(action, held, pressed))
            .map_err(Error::custom)?;
        Ok(set)
    }
}
