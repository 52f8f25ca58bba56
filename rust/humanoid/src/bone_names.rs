//! Tells which joint is which from the names that common tools give them.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use super::words::{listed, split_fused, words};
use super::{Bone, BoneMap, Skeleton};

/// Words that mark a control, a helper or a chain's end.
const HELPERS: &str = "ik fk pole target ctrl control mch tweak twist roll end tip nub top share corrective socket \
                       attach weapon prop sec adj palm heel";
/// Words that say nothing about a joint.
const FILLER: &str = "mixamorig def bip j c b cc base armature joint jnt bone bn f finger";
const FINGER_WORDS: &str = "hand metacarpal proximal intermediate distal";
const SIDES: [(&str, &str); 2] = [("Left", "l left"), ("Right", "r right")];
/// Each spelling is a list of words. The first to fit names the part.
const PARTS: &[(&str, &[&str])] = &[
    ("Toes", &["toe", "toes", "ball"]),
    ("Thumb", &["thumb"]),
    ("Index", &["index"]),
    ("Middle", &["middle", "mid"]),
    ("Ring", &["ring"]),
    ("Little", &["little", "pinky", "pinkie"]),
    ("UpperLeg", &["upper leg", "up leg", "thigh"]),
    ("LowerLeg", &["lower leg", "low leg", "calf", "shin", "knee"]),
    ("Leg", &["leg"]),
    ("Foot", &["foot", "ankle"]),
    ("Clavicle", &["clavicle", "collar"]),
    ("Shoulder", &["shoulder", "shldr"]),
    ("LowerArm", &["lower arm", "low arm", "fore arm", "elbow"]),
    ("UpperArm", &["upper arm", "up arm", "arm"]),
    ("Hand", &["hand", "wrist"]),
    ("Eye", &["eye"]),
    ("Hips", &["hips", "hip", "pelvis"]),
    ("Spine", &["upper chest", "spine", "chest", "abdomen", "tummy", "waist", "torso"]),
    ("Neck", &["neck"]),
    ("Head", &["head"]),
    ("Jaw", &["jaw"]),
];

struct Candidate {
    joint: usize,
    side: &'static str,
    part: &'static str,
    /// How many words of its name are unexplained. `hair_head` loses to `head`.
    doubt: usize,
}

/// Maps the joints of Godot's humanoid profile, VRM, Mixamo, Unreal, Rigify and rigs named like them.
pub fn guess_bones(skeleton: &Skeleton) -> BoneMap {
    let names: Vec<_> = skeleton.joints().iter().map(|joint| split_fused(words(&joint.name), &is_known)).collect();
    let deforms = |name: &[String]| name.first().is_some_and(|word| word == "def");
    // A whole Rigify rig has controls named `head` and `hips` too, but only its DEF bones move the mesh.
    let rigify = names.iter().filter(|name| deforms(name)).count() > 8;
    let candidates: Vec<_> = (skeleton.order().iter())
        .filter(|&&joint| !rigify || deforms(&names[joint]))
        .filter_map(|&joint| candidate(joint, &names[joint]))
        .collect();
    let mut parts = vec![None; names.len()];
    candidates.iter().for_each(|it| parts[it.joint] = Some(it.part));
    // An IK target may have the very name of the bone that it steers, but it hangs from the root and not from the body.
    let parts_above = |joint: usize| {
        skeleton.lineage(joint).filter(|&above| parts[above].is_some() && parts[above] != parts[joint]).count()
    };
    // The joints that fit a part best, parents first.
    let chain = |side: &str, part: &str| -> Vec<usize> {
        let fitting = || candidates.iter().filter(|it| it.side == side && it.part == part);
        let least = fitting().map(|it| it.doubt).min();
        let mut joints: Vec<_> = fitting().filter(|it| Some(it.doubt) == least).map(|it| it.joint).collect();
        if !matches!(part, "Hips" | "Spine") {
            joints.sort_by_cached_key(|&joint| std::cmp::Reverse(parts_above(joint)));
        }
        joints
    };

    let mut map = BoneMap::default();
    for (side, _) in SIDES {
        let one = |part| chain(side, part).first().copied();
        let mut set = |part: &str, joint| {
            if let Some(bone) = Bone::from_name(&format!("{side}{part}")) {
                map[bone] = joint;
            }
        };
        for part in ["Foot", "Toes", "LowerArm", "Hand", "Eye"] {
            set(part, one(part));
        }
        // `leg` is the shin beside Mixamo's `up leg`, and the thigh beside a `knee`.
        let thigh = one("UpperLeg").or(one("Leg")).or(one("Hips"));
        set("UpperLeg", thigh);
        set("LowerLeg", one("LowerLeg").or(chain(side, "Leg").into_iter().find(|&leg| Some(leg) != thigh)));
        // Likewise `shoulder` is the upper arm where nothing else is.
        let arm = one("UpperArm").or(one("Shoulder"));
        set("UpperArm", arm);
        set("Shoulder", one("Clavicle").or(one("Shoulder")).filter(|&joint| Some(joint) != arm));
        for finger in ["Thumb", "Index", "Middle", "Ring", "Little"] {
            let thumb = finger == "Thumb";
            let segments =
                if thumb { ["Metacarpal", "Proximal", "Distal"] } else { ["Proximal", "Intermediate", "Distal"] };
            let in_finger = |&joint: &usize| thumb || !names[joint].iter().any(|word| word == "metacarpal");
            for (segment, joint) in segments.iter().zip(chain(side, finger).into_iter().filter(in_finger)) {
                set(&format!("{finger}{segment}"), Some(joint));
            }
        }
    }

    let one = |part| chain("", part).first().copied();
    let mut spine = chain("", "Spine");
    let holds_leg = |&hips: &usize| map[Bone::LeftUpperLeg].is_some_and(|leg| skeleton.is_under(leg, hips));
    let hips = chain("", "Hips").into_iter().find(holds_leg).or(one("Hips"));
    map[Bone::Hips] = hips.or_else(|| (!spine.is_empty()).then(|| spine.remove(0)));
    (map[Bone::Neck], map[Bone::Head], map[Bone::Jaw]) = (one("Neck"), one("Head"), one("Jaw"));
    if !rigify && spine.iter().any(|&joint| parts_above(joint) > 0) {
        // The trunk is one chain, so a head that hangs from none of it is what the real head looks at.
        map[Bone::Head].take_if(|head| parts_above(*head) == 0);
    }
    // Rigify numbers its spine right up to the head.
    if map[Bone::Head].is_none() && map[Bone::Neck].is_none() && spine.len() >= 5 {
        (map[Bone::Neck], map[Bone::Head]) = (Some(spine[3]), spine.pop());
        spine.truncate(3);
    }
    spine.retain(|&joint| map[Bone::Hips].is_none_or(|hips| !skeleton.is_under(hips, joint)));
    map[Bone::Spine] = spine.first().copied();
    map[Bone::Chest] = spine.get((spine.len() / 2).max(1)).copied();
    map[Bone::UpperChest] = spine.last().copied().filter(|_| spine.len() > 2);
    map
}

fn is_known(word: &str) -> bool {
    static KNOWN: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let spellings = PARTS.iter().flat_map(|(_, spellings)| spellings.iter().copied());
        let lists = [HELPERS, FILLER, FINGER_WORDS, "left right"].into_iter().chain(spellings);
        lists.flat_map(|list| list.split(' ')).collect()
    });
    KNOWN.contains(word)
}

fn candidate(joint: usize, name: &[String]) -> Option<Candidate> {
    let has = |word: &[u8]| name.iter().any(|it| it.as_bytes() == word);
    let (part, spelling) = PARTS.iter().find_map(|&(part, spellings)| {
        spellings
            .iter()
            .find(|spelling| spelling.as_bytes().split(|&byte| byte == b' ').all(has))
            .map(|spelling| (part, spelling))
    })?;
    let (side, side_words) =
        SIDES.into_iter().find(|(_, words)| name.iter().any(|word| listed(words, word))).unwrap_or(("", ""));
    let explained = [spelling, side_words, FILLER, FINGER_WORDS];
    let doubt = name.iter().filter(|word| !explained.iter().any(|list| listed(list, word))).count();
    // Character Creator's only necks are called `NeckTwist`.
    let helper = name.iter().any(|word| listed(HELPERS, word) && (part, word.as_str()) != ("Neck", "twist"));
    (!helper).then_some(Candidate { joint, side, part, doubt })
}
