use foothold_humanoid::Bone;
use foothold_humanoid::vrm::{Kind, Vrm, VrmError};
use serde_json::{Value, json};

const KEYS: [f32; 10] = [0.0, 1.0, 0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0];

fn document() -> Value {
    json!({
        "asset": {"version": "2.0"},
        "nodes": [{"children": [1]}, {}, {}],
        "buffers": [{"byteLength": 40}],
        "bufferViews": [{"buffer": 0, "byteLength": 40}],
        "accessors": [
            {"bufferView": 0, "componentType": 5126, "type": "SCALAR", "count": 2},
            {"bufferView": 0, "byteOffset": 8, "componentType": 5126, "type": "VEC4", "count": 2},
        ],
        "animations": [{
            "samplers": [{"input": 0, "output": 1}],
            "channels": [{"sampler": 0, "target": {"node": 1, "path": "rotation"}}],
        }],
        "extensions": {"VRMC_vrm_animation": {"humanoid": {"humanBones": {"hips": {"node": 1}}}}},
    })
}

fn glb(json: &Value, keys: [f32; 10]) -> Vec<u8> {
    let (text, word) = (json.to_string().into_bytes(), |it: usize| (it as u32).to_le_bytes());
    let data = keys.map(f32::to_le_bytes).concat();
    [
        b"glTF\x02\0\0\0".as_slice(),
        &word(68 + text.len()),
        &word(text.len()),
        b"JSON",
        &text,
        &word(40),
        b"BIN\0",
        &data,
    ]
    .concat()
}

fn refusal(bytes: &[u8]) -> String {
    Vrm::read(bytes, Kind::Clip).unwrap_err().to_string()
}

#[test]
fn a_clip_gives_its_bones() {
    let vrm = Vrm::read(&glb(&document(), KEYS), Kind::Clip).unwrap();
    assert_eq!(vrm.nodes.pairs().collect::<Vec<_>>(), [(Bone::Hips, 1)]);
    assert_eq!(vrm.frame_rate, 30.0);
}

#[test]
fn an_old_body_has_its_thumbs_renamed_and_its_unused_bones_skipped() {
    let bones = [("leftThumbProximal", 0), ("leftThumbIntermediate", 1), ("jaw", -1)];
    let bones = bones.map(|(bone, node)| json!({"bone": bone, "node": node}));
    let mut json = document();
    json["extensions"] = json!({"VRM": {"humanoid": {"humanBones": bones}}});
    let vrm = Vrm::read(&glb(&json, KEYS), Kind::Body).unwrap();
    assert_eq!(vrm.nodes.pairs().collect::<Vec<_>>(), [(Bone::LeftThumbMetacarpal, 0), (Bone::LeftThumbProximal, 1)]);
    assert_eq!(Vrm::read(&glb(&json, KEYS), Kind::Clip).unwrap_err(), VrmError::IsBody);
    assert_eq!(Vrm::read(&glb(&document(), KEYS), Kind::Body).unwrap_err(), VrmError::IsClip);
}

#[test]
fn a_body_may_not_refer_to_what_it_lacks() {
    for (key, value, cause) in [
        ("scenes", json!([{"nodes": [0, 3]}]), "nodes has no entry 3"),
        ("scene", json!(1e30), "scenes has no entry"),
        ("meshes", json!([{"primitives": [{"attributes": {"POSITION": 2}}]}]), "accessors has no entry 2"),
    ] {
        let mut json = document();
        json["extensions"]["VRMC_vrm"] = json["extensions"]["VRMC_vrm_animation"].take();
        json[key] = value;
        assert!(Vrm::read(&glb(&json, KEYS), Kind::Body).unwrap_err().to_string().contains(cause), "{cause}");
    }
}

#[test]
fn each_kind_of_damage_is_named() {
    let chain: Value =
        (0..200).map(|node| if node < 199 { json!({"children": [node + 1]}) } else { json!({}) }).collect();
    for (pointer, value, cause) in [
        ("/extensions", json!({}), "no VRMC_vrm_animation"),
        ("/extensions/VRMC_vrm_animation", json!({"expressions": {}}), "not a humanoid"),
        ("/extensions/VRMC_vrm_animation/humanoid/humanBones/hips/node", json!(9), "hips is node 9"),
        ("/nodes/1", json!({"children": [0]}), "its own ancestor"),
        ("/nodes/2", json!({"children": [1]}), "two parents"),
        ("/nodes/2", json!({"rotation": [0, 0, 0, 0]}), "bad rotation"),
        ("/nodes", chain, "128 nested nodes"),
        ("/nodes", vec![json!({}); 5000].into(), "4096 nodes"),
        ("/buffers/0", json!({"uri": "other.bin"}), "another file"),
        ("/accessors/1/count", json!(3), "does not fit"),
        ("/accessors/1/count", json!(1), "one value for each key"),
        ("/accessors/1", json!({"componentType": 5126, "type": "VEC4", "count": 2e9}), "numbers"),
        ("/animations/0/samplers/0/input", json!(7), "accessors has no entry 7"),
        ("/animations/0/channels/0/target/node", json!(2), "no animation"),
    ] {
        let mut json = document();
        *json.pointer_mut(pointer).unwrap() = value;
        let message = refusal(&glb(&json, KEYS));
        assert!(message.contains(cause), "{pointer}: {message}");
    }
    for (index, value, cause) in [(1, 1e9, "600 seconds"), (0, 2.0, "out of order"), (3, f32::NAN, "not finite")] {
        let mut keys = KEYS;
        keys[index] = value;
        assert!(refusal(&glb(&document(), keys)).contains(cause), "{cause}");
    }
    assert!(refusal(b"version https://git-lfs.github.com/spec/v1").contains("git lfs pull"));
    assert_eq!(Kind::Clip.check_size(65 << 20), Err(VrmError::TooLarge(64, "MiB")));
}

#[test]
fn no_cut_or_changed_byte_panics() {
    let whole = glb(&document(), KEYS);
    assert!((0..whole.len()).all(|length| Vrm::read(&whole[..length], Kind::Clip).is_err()));
    let mut rng = fastrand::Rng::with_seed(4);
    let refused = (0..3000).filter(|_| {
        let mut bytes = whole.clone();
        bytes[rng.usize(..whole.len())] = if rng.bool() { rng.u8(..) } else { rng.digit(10) as u8 };
        Vrm::read(&bytes, Kind::Clip).is_err()
    });
    assert!(refused.count() > 1500);
}
