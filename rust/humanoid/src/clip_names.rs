//! Tells which clip is for which pose from its name, and what stands in for a missing one.

use super::pose_names;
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
pub(super) const FILLER: &str =
    "armature rig root mixamo com take layer action anim animation loop cycle forward fwd f in place";
/// Words that make it another move altogether.
pub(super) const OTHER_MOVES: &str = "back backward backwards bwd strafe crouch crouched crouching crawl sit sitting lie swim \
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
pub(super) const DOUBT: usize = 3;

/// A clip's own name, and that of the file or library that holds it, which speaks for a clip called `mixamo.com`.
#[derive(Clone, Copy, Debug)]
pub struct ClipName<'a> {
    pub name: &'a str,
    pub holder: &'a str,
    /// Godot's importer takes `_Loop` off a name and makes the clip loop instead.
    pub loops: bool,
}

/// A list of clips, ready to be asked for the best for each pose.
pub struct Matches(Vec<Entry>);

struct Entry {
    /// The parts of its name, any of which may say what it is.
    names: Vec<String>,
    basic: Option<(Pose, usize)>,
}

impl Entry {
    fn rank(&self, pose: &str) -> Option<usize> {
        match pose_names::basic(pose) {
            Some(pose) => self.basic.filter(|&(own, _)| own == pose).map(|(_, rank)| rank),
            None => self.names.iter().filter_map(|name| pose_names::rank(pose, name)).min(),
        }
    }
}

impl Matches {
    pub fn new<'a>(clips: impl IntoIterator<Item = ClipName<'a>>) -> Self {
        let clips: Vec<_> = clips.into_iter().collect();
        let entry = |clip: &ClipName| {
            // What comes before a bar is the name of the armature, or after it that of a layer.
            let mut names: Vec<_> = clip.name.split('|').map(String::from).collect();
            let mut split_names: Vec<_> = names.iter().map(|name| split(name)).collect();
            if split_names.iter().flatten().all(|word| listed(FILLER, word)) {
                names.push(clip.holder.into());
                split_names.push(split(clip.holder));
            }
            Entry { names, basic: split_names.iter().filter_map(|name| classify(name)).min_by_key(|&(_, rank)| rank) }
        };
        let mut matches = Self(clips.iter().map(entry).collect());
        matches.find_jump_loop(&clips);
        matches
    }

    /// A looping `Jump` beside another jump was called `Jump_Loop`, and is the fall if no clip is more plainly so.
    fn find_jump_loop(&mut self, clips: &[ClipName]) {
        let plain = Some((Pose::Jump, 1));
        let Some(looped) = self.0.iter().zip(clips).position(|(entry, clip)| clip.loops && entry.basic == plain) else {
            return;
        };
        let is_take_off = |(index, entry): (usize, &Entry)| {
            index != looped && entry.rank("jump").is_some() && entry.rank("air_jump").is_none()
        };
        let has_fall = self.0.iter().any(|entry| entry.rank("fall").is_some_and(|rank| rank <= 1));
        if !has_fall && self.0.iter().enumerate().any(is_take_off) {
            self.0[looped].basic = Some((Pose::Fall, 1));
        }
    }

    /// The indices of the clips that fit a pose of any name, best first. The earlier wins a tie.
    pub fn ranked(&self, pose: &str) -> Vec<usize> {
        let mut ranks: Vec<_> =
            self.0.iter().zip(0..).filter_map(|(it, index)| Some((it.rank(pose)?, index))).collect();
        ranks.sort_unstable();
        ranks.into_iter().map(|(_, index)| index).collect()
    }

    /// For how many of the basic poses there is a clip.
    pub fn basic_count(&self) -> usize {
        Pose::ALL.into_iter().filter(|pose| !self.ranked(pose.name()).is_empty()).count()
    }
}

pub(super) fn split(name: &str) -> Vec<String> {
    split_fused(words(name), &|word| KNOWN.iter().any(|list| listed(list, word)))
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

/// Whether a name such as `Swim_Loop` says that its clip repeats.
pub fn says_loop(name: &str) -> bool {
    words(name).iter().any(|word| listed("loop cycle", word))
}
