//! Poses beyond the eight basic ones: which clip names match them, and how their clips are played.

use foothold_sim::Pose;

use super::clip_names::{DOUBT, FILLER, OTHER_MOVES, split};
use super::words::{listed, words};

/// Foothold's own poses: the basic pose that each is most like, and what else its clip is called, best first.
const KNOWN: &[(&str, Pose, &[&str])] = &[
    ("air_jump", Pose::Jump, &["double jump", "jump air", "flip", "somersault"]),
    ("wall_slide", Pose::Fall, &["wall cling", "wall grab", "wall"]),
    ("dash", Pose::Run, &["dodge"]),
    ("crouch", Pose::Idle, &["crouch idle", "duck"]),
    ("crawl", Pose::Run, &["crouch walk", "crouch fwd", "crouch forward", "sneak", "crouch"]),
    ("slide", Pose::Run, &[]),
    ("hang", Pose::Fall, &["hang idle", "ledge grab", "ledge idle"]),
    ("mantle", Pose::Jump, &["ledge climb", "climb up", "pull up", "vault"]),
    ("climb", Pose::Fall, &["ladder climb", "ladder"]),
    ("swim", Pose::Fall, &["tread"]),
    ("tread", Pose::Fall, &["swim idle", "float", "swim"]),
    ("glide", Pose::Fall, &[]),
    ("pound", Pose::Fall, &["ground pound", "slam", "stomp"]),
];
/// Words that make a clip the way into a pose or out of it, not the pose.
const TRANSITIONS: &str = "start begin enter end exit to from";

/// The basic pose of this name.
pub fn basic(pose: &str) -> Option<Pose> {
    Pose::ALL.into_iter().find(|basic| basic.name() == pose)
}

/// The basic pose that one of Foothold's own is most like.
pub fn nearest_basic(pose: &str) -> Option<Pose> {
    basic(pose).or_else(|| KNOWN.iter().find(|(name, ..)| *name == pose).map(|&(_, like, _)| like))
}

/// The basic pose whose rules its clip follows: an air jump is timed as a jump is, and a crawl as a run.
pub fn played_as(pose: &str) -> Option<Pose> {
    nearest_basic(pose).filter(|_| basic(pose).is_some() || matches!(pose, "air_jump" | "crawl"))
}

/// The names of Foothold's own poses that are not basic.
pub fn known() -> impl Iterator<Item = &'static str> {
    KNOWN.iter().map(|&(name, ..)| name)
}

/// How well a clip's name fits `pose`, if it does. Lower is better.
pub(super) fn rank(pose: &str, clip: &str) -> Option<usize> {
    let (wanted, number) = (split(pose), numbers(pose));
    if !number.is_empty() && !numbers(clip).starts_with(&number) {
        return None;
    }
    let name = split(clip);
    let letters = |words: &[String]| words.iter().filter(|word| !listed(FILLER, word)).cloned().collect::<String>();
    let moves_forward = name.iter().any(|word| listed("fwd forward", word));
    let is_same = name == wanted && !(name.is_empty() && number.is_empty());
    if is_same || !moves_forward && !letters(&wanted).is_empty() && letters(&name) == letters(&wanted) {
        return Some(usize::from(numbers(clip) != number));
    }
    let others = KNOWN.iter().filter(|(name, ..)| *name == pose).flat_map(|(.., others)| others.iter());
    // `Crouch_Idle` is a better crouch than `Crouch_Fwd`, though "fwd" says nothing elsewhere.
    let own = doubts(&wanted, &name).map(|doubts| doubts + usize::from(moves_forward && pose == "crouch") * DOUBT);
    let other = others.zip(1..).filter_map(|(other, order)| Some(order + doubts(&words(other), &name)?));
    own.into_iter().chain(other).min().map(|rank| rank + 2)
}

/// What the words of `name` that are not `wanted` cost. None if it lacks a wanted one, or is another move.
fn doubts(wanted: &[String], name: &[String]) -> Option<usize> {
    if wanted.is_empty() || !wanted.iter().all(|stem| name.iter().any(|word| is_form_of(word, stem))) {
        return None;
    }
    let extra = name.iter().filter(|word| !listed(FILLER, word) && !wanted.iter().any(|stem| is_form_of(word, stem)));
    let cost =
        |word: &String| (!listed(OTHER_MOVES, word)).then(|| if listed(TRANSITIONS, word) { 4 * DOUBT } else { DOUBT });
    extra.map(cost).sum()
}

/// `gliding`, `swimming` and `crouched` are forms of `glide`, `swim` and `crouch`.
fn is_form_of(word: &str, stem: &str) -> bool {
    let Some(root) = word.strip_suffix("ing").or_else(|| word.strip_suffix("ed")) else { return word == stem };
    let doubled = root.strip_prefix(stem).is_some_and(|rest| rest.len() <= 1 && stem.ends_with(rest));
    word == stem || doubled || stem.strip_suffix('e') == Some(root)
}

fn numbers(name: &str) -> Vec<u64> {
    name.split(|letter: char| !letter.is_ascii_digit()).filter_map(|digits| digits.parse().ok()).collect()
}
