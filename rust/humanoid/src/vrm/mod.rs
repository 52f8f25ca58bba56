//! Checks a `.vrm` or `.vrma` file, reads its bone map, and hands back plain glTF that any reader can be trusted with.

mod checks;
mod glb;

use serde_json::{Value, json};

use super::{Bone, BoneMap, Clip};
use checks::{check_accessors, check_nodes, check_references, check_sampler};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A `.vrm`, 0.x or 1.0.
    Body,
    /// A `.vrma`.
    Clip,
}

impl Kind {
    /// Refuses a file that is too large, before it is read.
    pub fn check_size(self, bytes: u64) -> Result<(), VrmError> {
        let limit = if self == Kind::Body { 256 } else { 64 };
        if bytes > limit << 20 { Err(VrmError::TooLarge(limit, "MiB")) } else { Ok(()) }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VrmError {
    #[error("it is empty")]
    Empty,
    #[error("it is a Git LFS pointer, not the file itself: run `git lfs pull`")]
    LfsPointer,
    #[error("it is not binary glTF 2.0")]
    NotGlb,
    #[error("it is cut short: it has {0} of its {1} bytes")]
    CutShort(usize, usize),
    #[error("it is damaged: {0}")]
    Damaged(String),
    #[error("it is over the limit of {0} {1}")]
    TooLarge(u64, &'static str),
    #[error("it is plain glTF, with no {0} extension: name it .glb")]
    PlainGltf(&'static str),
    #[error("it is a VRM body, not a clip: name it .vrm")]
    IsBody,
    #[error("it is a VRM clip, not a body: name it .vrma")]
    IsClip,
    #[error("it is not a humanoid: it has no humanBones")]
    NoHumanoid,
    #[error("it has no animation of a humanoid bone")]
    NoAnimation,
    #[error("it refers to another file, and must hold all its own data")]
    External,
}

fn damaged(what: impl Into<String>) -> VrmError {
    VrmError::Damaged(what.into())
}

/// A file that passed the checks.
#[derive(Clone, Debug)]
pub struct Vrm {
    /// Binary glTF with no VRM extension. A clip keeps only its nodes and its first animation.
    pub glb: Vec<u8>,
    /// The glTF node of each bone.
    pub nodes: BoneMap,
    /// How many frames a second keep a clip's detail.
    pub frame_rate: f64,
}

impl Vrm {
    pub fn read(bytes: &[u8], kind: Kind) -> Result<Self, VrmError> {
        kind.check_size(bytes.len() as u64)?;
        let (mut json, data) = glb::split(bytes)?;
        let parents = check_nodes(&json)?;
        let nodes = human_bones(&json, kind, parents.len())?;
        if list(&json["buffers"]).iter().chain(list(&json["images"])).any(|it| !it["uri"].is_null()) {
            return Err(VrmError::External);
        }
        check_accessors(&json, data)?;
        let mut frame_rate = 30.0;
        match kind {
            Kind::Clip => (json, frame_rate) = clip_only(&json, data, &nodes, &parents)?,
            Kind::Body => {
                check_references(&json)?;
                let plain = |name: &&Value| !name.as_str().is_some_and(|name| name.starts_with("VRM"));
                for key in ["extensionsUsed", "extensionsRequired"] {
                    json[key] = list(&json[key]).iter().filter(plain).cloned().collect();
                }
                if let Some(extensions) = json["extensions"].as_object_mut() {
                    extensions.retain(|name, _| !name.starts_with("VRM"));
                }
                json["animations"] = json!([]);
            }
        }
        Ok(Self { glb: glb::join(&json, data), nodes, frame_rate })
    }
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// A count, offset or index. glTF lets a whole number be written as `1.0`.
fn whole(value: &Value) -> Option<usize> {
    value.as_f64().filter(|it| (0.0..=f64::from(u32::MAX)).contains(it) && it.fract() == 0.0).map(|it| it as usize)
}

fn item<'a>(json: &'a Value, key: &str, index: &Value) -> Result<&'a Value, VrmError> {
    whole(index).and_then(|index| json[key].get(index)).ok_or_else(|| damaged(format!("{key} has no entry {index}")))
}

fn human_bones(json: &Value, kind: Kind, node_count: usize) -> Result<BoneMap, VrmError> {
    let extensions = &json["extensions"];
    let body = extensions.get("VRMC_vrm").or(extensions.get("VRM"));
    let extension = match (kind, body, extensions.get("VRMC_vrm_animation")) {
        (Kind::Body, Some(found), _) | (Kind::Clip, _, Some(found)) => found,
        (Kind::Body, None, Some(_)) => return Err(VrmError::IsClip),
        (Kind::Clip, Some(_), None) => return Err(VrmError::IsBody),
        (Kind::Body, None, None) => return Err(VrmError::PlainGltf("VRM")),
        (Kind::Clip, None, None) => return Err(VrmError::PlainGltf("VRMC_vrm_animation")),
    };
    let entries: Vec<(&str, &Value)> = match &extension["humanoid"]["humanBones"] {
        Value::Object(bones) => bones.iter().map(|(name, it)| (name.as_str(), &it["node"])).collect(),
        Value::Array(bones) => bones.iter().filter_map(|it| Some((it["bone"].as_str()?, &it["node"]))).collect(),
        _ => return Err(VrmError::NoHumanoid),
    };
    // VRM 0.x counts the thumb's segments from one further out.
    let old_thumbs = entries.iter().any(|(name, _)| name.ends_with("ThumbIntermediate"));
    let mut map = BoneMap::default();
    for (name, node) in entries {
        let renamed = name.replace("ThumbProximal", "ThumbMetacarpal").replace("ThumbIntermediate", "ThumbProximal");
        // Unity writes -1 for a bone that the body lacks.
        let unused = node.is_null() || node.as_f64() == Some(-1.0);
        if let Some(bone) = Bone::from_name(if old_thumbs { &renamed } else { name }).filter(|_| !unused) {
            let found = whole(node).filter(|&node| node < node_count);
            map[bone] = Some(found.ok_or_else(|| damaged(format!("its {name} is node {node}, which it lacks")))?);
        }
    }
    Ok(map)
}

/// The nodes, and the channels of the first animation that move the body. Also returns the frame rate.
fn clip_only(json: &Value, data: &[u8], bones: &BoneMap, parents: &[Option<usize>]) -> Result<(Value, f64), VrmError> {
    let mut in_body = vec![false; parents.len()];
    for (_, node) in bones.pairs() {
        std::iter::successors(Some(node), |&node| parents[node]).for_each(|node| in_body[node] = true);
    }
    let animation = &json["animations"][0];
    let (mut channels, mut seen) = (Vec::new(), std::collections::BTreeSet::new());
    let (mut keys, mut seconds) = (0, 0.0_f64);
    for channel in list(&animation["channels"]) {
        let node = whole(&channel["target"]["node"]).filter(|&node| in_body.get(node) == Some(&true));
        let path = channel["target"]["path"].as_str().filter(|&path| path == "rotation" || path == "translation");
        if let Some((node, path)) = node.zip(path).filter(|&target| seen.insert(target)) {
            let sampler = item(animation, "samplers", &channel["sampler"])?;
            let (count, last) = check_sampler(json, data, sampler, if path == "rotation" { 4 } else { 3 })?;
            (keys, seconds) = (keys.max(count), seconds.max(last));
            channels.push(json!({"sampler": channel["sampler"], "target": {"node": node, "path": path}}));
        }
    }
    if channels.is_empty() {
        return Err(VrmError::NoAnimation);
    }
    let bare = |(index, node): (usize, &Value)| {
        let kept = ["children", "translation", "rotation", "scale", "matrix"];
        let fields = kept.into_iter().filter_map(|key| Some((key, node.get(key)?.clone())));
        fields.chain([("name", format!("n{index}").into())]).collect::<Value>()
    };
    let clip = json!({
        "asset": {"version": "2.0"},
        "scene": 0,
        "scenes": [{"nodes": (0..parents.len()).filter(|&node| parents[node].is_none()).collect::<Value>()}],
        "nodes": list(&json["nodes"]).iter().enumerate().map(bare).collect::<Value>(),
        "animations": [{"name": "clip", "channels": channels, "samplers": animation["samplers"]}],
        "buffers": [{"byteLength": data.len()}],
        "bufferViews": json["bufferViews"],
        "accessors": json["accessors"],
    });
    let frame_rate = (Clip::frames_for(seconds, keys) - 1) as f64 / seconds;
    Ok((clip, if frame_rate.is_normal() { frame_rate } else { 30.0 }))
}
