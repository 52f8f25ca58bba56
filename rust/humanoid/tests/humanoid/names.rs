use foothold_humanoid::clip_names::{ClipName, Matches, stand_ins};
use foothold_humanoid::{Bone, Joint, Local, Skeleton, guess_bones};
use foothold_sim::Pose;
use foothold_sim::glam::{DQuat, DVec3};

/// `rig` lists joints, parents first. `name=Bone` is one that must be found, and no other may be. A `*` in a name
/// stands for `sides`, and in a bone for Left and Right.
fn check_bones(sides: [&str; 2], rig: &str) {
    let both = |entry: &str| -> Vec<(String, Option<Bone>)> {
        let (name, bone) = entry.split_once('=').unwrap_or((entry, ""));
        let one = |(side, word)| (name.replace('*', side), Bone::from_name(&bone.replace('*', word)));
        sides.into_iter().zip(["Left", "Right"]).take(if name.contains('*') { 2 } else { 1 }).map(one).collect()
    };
    let entries: Vec<_> = rig.split(',').map(str::trim).flat_map(both).collect();
    let rest = Local { translation: DVec3::Y, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
    for spell in [str::to_owned, str::to_lowercase, str::to_uppercase] {
        let joint = |index: usize| Joint { name: spell(&entries[index].0), parent: index.checked_sub(1), rest };
        let map = guess_bones(&Skeleton::new((0..entries.len()).map(joint).collect()));
        for (index, (name, bone)) in entries.iter().enumerate() {
            assert_eq!(map.pairs().find(|&(_, joint)| joint == index).map(|(bone, _)| bone), *bone, "{}", spell(name));
        }
    }
}

#[test]
fn godots_profile() {
    check_bones(["", ""], &Bone::ALL.iter().map(|bone| format!("{0}={0}", bone.name())).collect::<Vec<_>>().join(","));
}

#[test]
fn mixamo() {
    let rig = "@Hips=Hips, @Spine=Spine, @Spine1=Chest, @Spine2=UpperChest, @Neck=Neck, @Head=Head, @HeadTop_End,
        @*Shoulder=*Shoulder, @*Arm=*UpperArm, @*ForeArm=*LowerArm, @*Hand=*Hand, @*HandThumb1=*ThumbMetacarpal,
        @*HandThumb2=*ThumbProximal, @*HandThumb3=*ThumbDistal, @*HandThumb4, @*HandPinky1=*LittleProximal,
        @*UpLeg=*UpperLeg, @*Leg=*LowerLeg, @*Foot=*Foot, @*ToeBase=*Toes, @*Toe_End";
    for prefix in ["mixamorig:", "mixamorig_", "mixamorig9_", "mixamorig", "", "Knight_"] {
        check_bones(["Left", "Right"], &rig.replace('@', prefix));
    }
}

#[test]
fn unreal() {
    let rig = "root, ik_foot_*, ik_hand_*, pelvis=Hips, spine_01=Spine, spine_02, spine_03=Chest, spine_04,
        spine_05=UpperChest, neck_01=Neck, neck_02, head=Head, clavicle_*=*Shoulder, upperarm_twist_01_*,
        upperarm_*=*UpperArm, lowerarm_in_*, lowerarm_*=*LowerArm, hand_*=*Hand, index_metacarpal_*,
        index_01_*=*IndexProximal, index_02_*=*IndexIntermediate, thigh_*=*UpperLeg, calf_*=*LowerLeg, calf_knee_*,
        foot_*=*Foot, ankle_fwd_*, ball_*=*Toes";
    check_bones(["l", "r"], rig);
}

#[test]
fn rigify() {
    let rig = "@spine=Hips, @spine.001=Spine, @spine.002=Chest, @spine.003=UpperChest, @spine.004=Neck, @spine.005,
        @spine.006=Head, @pelvis.*, @breast.*, @shoulder.*=*Shoulder, @upper_arm.*=*UpperArm, @upper_arm.*.001,
        @forearm.*=*LowerArm, @hand.*=*Hand, @palm.01.*, @f_ring.01.*=*RingProximal, @thigh.*=*UpperLeg, @thigh.*.001,
        @shin.*=*LowerLeg, @foot.*=*Foot, @toe.*=*Toes, @heel.02.*";
    check_bones(["L", "R"], &rig.replace('@', ""));
    check_bones(["L", "R"], &format!("root, torso, hips, head, ORG-thigh.*, hand_ik.*, {}", rig.replace('@', "DEF-")));
}

#[test]
fn vroid_and_biped() {
    let vroid = "Root, J_Bip_C_Hips=Hips, J_Bip_C_Spine=Spine, J_Bip_C_Chest=Chest, J_Bip_C_UpperChest=UpperChest,
        J_Bip_C_Head=Head, J_Sec_Hair1_01, J_Bip_*_UpperArm=*UpperArm, J_Bip_*_Little1=*LittleProximal,
        J_Sec_*_UpperLeg, J_Bip_*_UpperLeg=*UpperLeg, J_Bip_*_ToeBase=*Toes";
    check_bones(["L", "R"], vroid);
    check_bones(["L", "R"], "Bip01, Bip01 Pelvis=Hips, Bip01 * Thigh=*UpperLeg, Bip01 * Calf=*LowerLeg, Bip01 HeadNub");
    check_bones(["Left", "Right"], "Hips=Hips, * leg=*UpperLeg, * knee=*LowerLeg, * arm=*UpperArm, * elbow=*LowerArm");
}

#[test]
fn a_target_with_the_name_of_a_bone_is_not_taken_for_it() {
    let found = |rig: &[(&str, Option<usize>)]| {
        let rest = Local { translation: DVec3::Y, rotation: DQuat::IDENTITY, scale: DVec3::ONE };
        let joints = rig.iter().map(|&(name, parent)| Joint { name: name.into(), parent, rest });
        let map = guess_bones(&Skeleton::new(joints.collect()));
        [Bone::Hips, Bone::Head, Bone::LeftFoot].map(|bone| map[bone])
    };
    let mut rig = vec![("ROOT", None), ("HEAD", Some(0)), ("l-FOOT", Some(0)), ("HIPS", Some(0)), ("hips", Some(0))];
    rig.extend([("chest", Some(4)), ("head", Some(5)), ("l-thigh", Some(4)), ("l-foot", Some(7))]);
    assert_eq!(found(&rig), [Some(4), Some(6), Some(8)]);
    rig[6].0 = "skull";
    assert_eq!(found(&rig), [Some(4), None, Some(8)]);
}

/// The clip chosen for each of `poses`. A name is `holder/name` or just a name, with a `~` after it if the clip loops.
fn chosen_for(poses: &str, names: &str) -> String {
    let names: Vec<_> = names.split(',').map(str::trim).collect();
    let matches = Matches::new(names.iter().map(|full| {
        let (holder, name) = full.split_once('/').unwrap_or(("", full));
        ClipName { name: name.trim_end_matches('~'), holder, loops: name.ends_with('~') }
    }));
    let best = |pose| matches.ranked(pose).first().map_or("-", |&index| names[index]);
    poses.split(' ').map(best).collect::<Vec<_>>().join(", ")
}

fn chosen(names: &str) -> String {
    chosen_for(&Pose::ALL.map(Pose::name).join(" "), names)
}

#[test]
fn a_looping_jump_is_the_fall_only_beside_a_take_off() {
    for (names, expected) in [
        ("Jump~, Jump_Start, NinjaJump_Idle~", "Jump_Start, Jump~"),
        ("Jump~, Jump_Full", "Jump_Full, Jump~"),
        ("Jump~, Double_Jump", "Jump~, -"),
        ("Jump~, Jump_Spin, Fall~", "Jump~, Fall~"),
        ("Jump, Jump_Start", "Jump_Start, -"),
    ] {
        assert_eq!(chosen_for("jump fall", names), expected);
    }
}

#[test]
fn a_pose_of_any_name_finds_its_clip() {
    for (poses, names) in [
        ("glide swim wall_slide slide", "Armature|Gliding, Swimming/mixamo.com, WALLSLIDE, Slide_Loop"),
        ("wallrun attack2 attack1 attack action", "Wall_Run, Attack_02, Attack_01, Attack, Action"),
        ("crouch crawl swim tread", "Crouch_Idle_Loop, Crouch_Fwd_Loop, Swim_Fwd_Loop, Swim_Idle_Loop"),
        ("air_jump hang mantle climb pound", "DoubleJump, Hanging Idle, Ledge_Climb, Climbing Ladder, GroundPound"),
        ("滑空 рывок", "滑空, Рывок"),
    ] {
        let reversed = names.rsplit(", ").collect::<Vec<_>>().join(", ");
        assert_eq!([chosen_for(poses, names), chosen_for(poses, &reversed)], [names; 2]);
    }
    assert_eq!(chosen_for("slide hang attack3 air_jump ", "Wall_Slide, Change, Attack1, Jump, 7"), "-, -, -, -, -");
    assert_eq!(chosen_for("glide", "Glide_Start, Glide_Fast_Loop, Glide_End"), "Glide_Fast_Loop");
}

#[test]
fn each_makers_names_find_their_poses() {
    for names in [
        "idle, run, turn_left, turn_right, jump, run_jump, fall, land",
        "IDLE, RUN, TURNLEFT, TURNRIGHT, JUMP, RUNJUMP, FALL, LAND",
        "Breathing Idle, Running, Left Turn, Right Turn 90, Jumping Up, Running Jump, Falling Idle, Falling To Landing",
        "Armature|Idle, Armature|Run, Armature|TurnL, Armature|TurnR, Armature|Jump, -, Armature|InAir, Armature|Land",
        "Idle_Loop, Sprint_Loop, -, -, Jump_Start, -, Jump_Loop, Jump_Land",
        "MM_Idle, MM_Run_Fwd, -, -, MM_Jump, -, MM_Fall_Loop, MM_Land",
        "Idle/mixamo.com, Fast Run/mixamo_com, -, -, Jump/Armature|mixamo.com|Layer0, -, Falling/Take 001, -",
        "jump_pack/idle, jump_pack/walk, -, -, -, -, -, -",
        "-, -, -, -, -, -, -, -",
    ] {
        assert_eq!(chosen(names), names);
    }
}

#[test]
fn the_plainest_clip_wins_and_other_moves_are_never_taken() {
    let names = "fight_idle, Crouch_Idle, idle, Walk, Run_Back, Run_Left, Pistol_Run, Jog_Fwd, jump_anticipation,
        Jump_Full_Long, Jump_Start, Wall_Jump, Jump_Idle, Death_Fall, Island, Prune, run_pack/Wave";
    assert_eq!(chosen(names), "idle, Jog_Fwd, -, -, Jump_Start, -, Jump_Idle, -");
}

#[test]
fn every_other_pose_can_stand_in() {
    for pose in Pose::ALL {
        assert!(Pose::ALL.iter().all(|other| (*other == pose) != stand_ins(pose).contains(other)));
    }
}
