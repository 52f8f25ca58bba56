//! Checks a `.vrm` or `.vrma` file, reads its bone map, and hands back plain glTF that any reader can be trusted with.

use serde_json::{Value, json};

use super::{Bone, BoneMap, Take};

const MAX_JSON_BYTES: usize = 16 << 20;
const MAX_NODES: usize = 4096;
const MAX_DEPTH: usize = 128;
/// Sparse and shared accessors can describe far more numbers than a file holds.
const MAX_NUMBERS: u64 = 1 << 28;
const FLOAT: usize = 5126;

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
        let (mut json, data) = split_glb(bytes)?;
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
        Ok(Self { glb: join_glb(&json, data), nodes, frame_rate })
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

fn split_glb(bytes: &[u8]) -> Result<(Value, &[u8]), VrmError> {
    let word = |at: usize| Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?) as usize);
    match bytes {
        [] => return Err(VrmError::Empty),
        _ if bytes.starts_with(b"version https://git-lfs") => return Err(VrmError::LfsPointer),
        _ if !bytes.starts_with(b"glTF\x02\0\0\0") => return Err(VrmError::NotGlb),
        _ => {}
    }
    let length = word(8).unwrap_or(12);
    if bytes.len() < length {
        return Err(VrmError::CutShort(bytes.len(), length));
    }
    let chunk = |at: usize, tag: &[u8]| bytes.get(at + 4..)?.strip_prefix(tag)?.get(..word(at)?);
    let text = chunk(12, b"JSON").ok_or_else(|| damaged("it has no whole JSON chunk"))?;
    if text.len() > MAX_JSON_BYTES {
        return Err(VrmError::TooLarge(MAX_JSON_BYTES as u64 >> 20, "MiB of JSON"));
    }
    // Some exporters pad the chunk with zeros, not spaces.
    let end = text.iter().rposition(|&byte| byte != 0).map_or(0, |last| last + 1);
    let json: Value = serde_json::from_slice(&text[..end]).map_err(|error| damaged(format!("its JSON has {error}")))?;
    Ok((json, chunk(20 + text.len(), b"BIN\0").unwrap_or_default()))
}

fn join_glb(json: &Value, data: &[u8]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let total = word(28 + text.len() + data.len());
    [b"glTF\x02\0\0\0".as_slice(), &total, &word(text.len()), b"JSON", &text, &word(data.len()), b"BIN\0", data]
        .concat()
}

/// Returns each node's parent.
fn check_nodes(json: &Value) -> Result<Vec<Option<usize>>, VrmError> {
    let nodes = list(&json["nodes"]);
    if nodes.len() > MAX_NODES {
        return Err(VrmError::TooLarge(MAX_NODES as u64, "nodes"));
    }
    let mut parents = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        for (key, length) in [("translation", 3), ("rotation", 4), ("scale", 3), ("matrix", 16)] {
            let numbers = list(&node[key]);
            let finite = |it: &Value| it.as_f64().is_some_and(|it| (it as f32).is_finite());
            let no_rotation = key == "rotation" && numbers.iter().all(|it| it.as_f64() == Some(0.0));
            if !node[key].is_null() && (numbers.len() != length || !numbers.iter().all(finite) || no_rotation) {
                return Err(damaged(format!("node {index} has a bad {key}")));
            }
        }
        for child in list(&node["children"]) {
            match whole(child).and_then(|child| parents.get_mut(child)) {
                Some(parent @ None) => *parent = Some(index),
                _ => return Err(damaged(format!("child {child} of node {index} is missing or has two parents"))),
            }
        }
    }
    for index in 0..nodes.len() {
        let line = || std::iter::successors(parents[index], |&node| parents[node]).take(MAX_DEPTH + 1);
        if line().any(|node| node == index) {
            return Err(damaged(format!("node {index} is its own ancestor")));
        }
    }
    let deep = |index| std::iter::successors(Some(index), |&node: &usize| parents[node]).nth(MAX_DEPTH).is_some();
    if (0..nodes.len()).any(deep) {
        return Err(VrmError::TooLarge(MAX_DEPTH as u64, "nested nodes"));
    }
    Ok(parents)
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

/// The bytes of each element of an accessor that is not sparse, and how many numbers an element has.
fn elements<'a>(
    json: &Value,
    data: &'a [u8],
    accessor: &Value,
) -> Result<(impl Iterator<Item = &'a [u8]> + use<'a>, usize), VrmError> {
    let bad = || damaged("an accessor does not fit its data");
    let widths = [("SCALAR", 1), ("VEC2", 2), ("VEC3", 3), ("VEC4", 4), ("MAT2", 4), ("MAT3", 9), ("MAT4", 16)];
    let (_, width) = widths.into_iter().find(|(name, _)| accessor["type"] == *name).ok_or_else(bad)?;
    let size = match whole(&accessor["componentType"]) {
        Some(5120 | 5121) => width,
        Some(5122 | 5123) => width * 2,
        Some(5125 | 5126) => width * 4,
        _ => return Err(bad()),
    };
    let (mut bytes, mut stride, mut count): (&[u8], _, _) = (&[], size, 0);
    if !accessor["bufferView"].is_null() {
        let view = item(json, "bufferViews", &accessor["bufferView"])?;
        let from = |bytes: &'a [u8], it: &Value| bytes.get(whole(&it["byteOffset"]).unwrap_or(0)..);
        let slice = || from(from(data, view)?.get(..whole(&view["byteLength"])?)?, accessor);
        (bytes, count) = slice().zip(whole(&accessor["count"])).ok_or_else(bad)?;
        stride = whole(&view["byteStride"]).unwrap_or(0).max(size);
        if count > (bytes.len() + stride - size) / stride {
            return Err(bad());
        }
    }
    Ok((bytes.chunks(stride).take(count).map(move |element| &element[..size]), width))
}

fn check_accessors(json: &Value, data: &[u8]) -> Result<(), VrmError> {
    let mut numbers = 0;
    for accessor in list(&json["accessors"]) {
        let count = whole(&accessor["count"]).ok_or_else(|| damaged("an accessor has no count"))?;
        numbers += count as u64 * elements(json, data, accessor)?.1 as u64;
        if numbers > MAX_NUMBERS {
            return Err(VrmError::TooLarge(MAX_NUMBERS, "numbers"));
        }
    }
    Ok(())
}

/// Checks one channel's keys. Returns how many there are, and the time of the last.
fn check_sampler(json: &Value, data: &[u8], sampler: &Value, width: usize) -> Result<(usize, f64), VrmError> {
    let floats = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect::<Vec<_>>();
    let is_float = |accessor: &Value| whole(&accessor["componentType"]) == Some(FLOAT);
    let (input, output) = (item(json, "accessors", &sampler["input"])?, item(json, "accessors", &sampler["output"])?);
    let (times, time_width) = elements(json, data, input)?;
    let times: Vec<f32> = times.flat_map(floats).collect();
    let sound = is_float(input) && time_width == 1 && input["sparse"].is_null() && times.is_sorted();
    let Some(&last) = times.last().filter(|_| sound && times.iter().all(|time| time.is_finite())) else {
        return Err(damaged("a channel's key times are missing, out of order or not finite"));
    };
    if f64::from(last) > Take::MAX_SECONDS {
        return Err(VrmError::TooLarge(Take::MAX_SECONDS as u64, "seconds"));
    }
    let per_key = if sampler["interpolation"] == "CUBICSPLINE" { 3 } else { 1 };
    let (values, value_width) = elements(json, data, output)?;
    if value_width != width || whole(&output["count"]) != Some(times.len() * per_key) {
        return Err(damaged("a channel does not have one value for each key"));
    }
    for (index, value) in values.map(floats).enumerate().filter(|_| is_float(output)) {
        let is_rotation = width == 4 && index % per_key == per_key / 2;
        let length: f32 = value.iter().map(|it| it * it).sum();
        if !length.is_finite() || is_rotation && (length - 1.0).abs() > 0.1 {
            return Err(damaged("a key is not finite, or is not a rotation"));
        }
    }
    Ok((times.len(), last.into()))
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
    let frame_rate = (Take::frames_for(seconds, keys) - 1) as f64 / seconds;
    Ok((clip, if frame_rate.is_normal() { frame_rate } else { 30.0 }))
}
