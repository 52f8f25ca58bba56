//! Tells which clip is for which pose from its name, and what stands in for a missing one.

use super::words::{listed, split_fused, words};
use foothold_sim::Pose;

const IDLE: &str = "idle idling stand standing";
const RUN: &str = "run running";
const JOG: &str = "jog jogging";
const SPRINT: &str = "sprint sprinting";
const WALK: &str = "walk walking";
const TURN: &str = "turn turning";
const JUMP: &str = "jump jumping leap";
const FALL: &str = "fall falling";
const AIR: &str = "air airborne midair";
const LAND: &str = "land landing";
const LEFT: &str = "left l";
const RIGHT: &str = "right r";
/// Words that say nothing about a clip.
const FILLER: &str = "armature rig root mixamo com take layer action anim animation loop cycle forward fwd f in place";
/// Words that make it another move altogether.
const OTHER_MOVES: &str = "back backward backwards bwd strafe crouch crouched crouching crawl sit sitting lie swim \
                           swimming climb climbing wall hang death die dead dying hit hurt attack punch kick shoot \
                           slide roll stop anticipation";
const KNOWN: [&str; 15] =
    [IDLE, RUN, JOG, SPRINT, WALK, TURN, JUMP, FALL, AIR, LAND, LEFT, RIGHT, FILLER, OTHER_MOVES, "start end up down"];

/// A name is for the pose of the first rule from each of whose lists it has a word. A lower rank is a better fit.
const RULES: &[(Pose, usize, &[&str])] = &[
    (Pose::Land, 0, &[LAND]),
    (Pose::Land, 1, &[JUMP, "end"]),
    (Pose::Fall, 0, &[FALL]),
    (Pose::RunJump, 0, &[JUMP, "run running jog sprint"]),
    (Pose::Jump, 0, &[JUMP, "start up"]),
    (Pose::Fall, 1, &[JUMP, "loop idle down"]),
    (Pose::Jump, 1, &[JUMP]),
    (Pose::Fall, 2, &[AIR]),
    (Pose::Run, 0, &[RUN]),
    (Pose::Run, 1, &[JOG]),
    (Pose::Run, 2, &[SPRINT]),
    (Pose::Run, 20, &[WALK]),
    (Pose::TurnLeft, 0, &[TURN, LEFT]),
    (Pose::TurnRight, 0, &[TURN, RIGHT]),
    (Pose::Idle, 0, &["idle idling"]),
    (Pose::Idle, 4, &[IDLE]),
];
/// What each unexplained word adds to a rank, so that `Sprint` beats `Pistol_Run`.
const DOUBT: usize = 3;

/// A clip's own name, and that of the file or library that holds it, which speaks for a clip called `mixamo.com`.
#[derive(Clone, Copy, Debug)]
pub struct ClipName<'a> {
    pub name: &'a str,
    pub holder: &'a str,
}

/// The clips' poses, ready to be asked for the best of each.
pub struct Matches(Vec<Option<(Pose, usize)>>);

impl Matches {
    pub fn new<'a>(clips: impl IntoIterator<Item = ClipName<'a>>) -> Self {
        let split = |name: &str| split_fused(words(name), &|word| KNOWN.iter().any(|list| listed(list, word)));
        let pose = |clip: ClipName| {
            // What comes before a bar is the name of the armature, or after it that of a layer.
            let own = clip.name.split('|').filter_map(|part| classify(&split(part))).min_by_key(|&(_, rank)| rank);
            let nameless = || split(clip.name).iter().all(|word| listed(FILLER, word));
            own.or_else(|| nameless().then(|| classify(&split(clip.holder))).flatten())
        };
        Self(clips.into_iter().map(pose).collect())
    }

    /// The index of the clip that fits `pose` best. The first wins a tie.
    pub fn best(&self, pose: Pose) -> Option<usize> {
        let ranks = self.0.iter().enumerate().filter_map(|(index, it)| Some((it.filter(|it| it.0 == pose)?.1, index)));
        ranks.min().map(|(_, index)| index)
    }
}

fn classify(name: &[String]) -> Option<(Pose, usize)> {
    let has = |list: &str| name.iter().any(|word| listed(list, word));
    let &(pose, rank, lists) = RULES.iter().find(|(_, _, lists)| lists.iter().all(|list| has(list)))?;
    let sideways = pose == Pose::Run && (has(LEFT) || has(RIGHT) || has(TURN));
    let doubts = name.iter().filter(|word| !listed(FILLER, word) && !lists.iter().any(|list| listed(list, word)));
    (!sideways && !has(OTHER_MOVES)).then(|| (pose, rank + DOUBT * doubts.count()))
}

/// The poses whose clips stand in for a missing one, nearest first.
pub fn stand_ins(pose: Pose) -> [Pose; 7] {
    use Pose::*;
    match pose {
        Idle => [TurnLeft, TurnRight, Land, Run, Jump, RunJump, Fall],
        Run => [Idle, TurnLeft, TurnRight, RunJump, Jump, Fall, Land],
        TurnLeft => [Idle, TurnRight, Land, Run, Jump, RunJump, Fall],
        TurnRight => [Idle, TurnLeft, Land, Run, Jump, RunJump, Fall],
        Jump => [RunJump, Fall, Idle, Run, TurnLeft, TurnRight, Land],
        RunJump => [Jump, Fall, Run, Idle, TurnLeft, TurnRight, Land],
        Fall => [Jump, RunJump, Idle, Run, TurnLeft, TurnRight, Land],
        Land => [Idle, TurnLeft, TurnRight, Run, Jump, RunJump, Fall],
    }
}

/// Where to hold a clip for `owner` still, from 0 to 1, when playing it for `pose` would show a move that is not
/// being made: a run on the spot, or a second take-off in mid-fall.
pub fn held_at(pose: Pose, owner: Pose) -> Option<f64> {
    use Pose::*;
    match (pose, owner) {
        _ if pose == owner => None,
        (_, Idle) | (Jump | RunJump, Jump | RunJump | Fall) => None,
        (_, Land) => Some(1.0),
        (Fall, Jump | RunJump) => Some(0.5),
        _ => Some(0.0),
    }
}

/// Whether the clip for `pose` repeats.
pub fn loops(pose: Pose) -> bool {
    !matches!(pose, Pose::Jump | Pose::RunJump | Pose::Land)
}
