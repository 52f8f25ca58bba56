//! What must hold before a glTF reader sees a file. Godot's crashes or hangs on some of these faults.

use serde_json::Value;

use super::{VrmError, damaged, item, list, whole};
use crate::Clip;

const MAX_NODES: usize = 4096;
const MAX_DEPTH: usize = 128;
/// Sparse and shared accessors can describe far more numbers than a file holds.
const MAX_NUMBERS: u64 = 1 << 28;
const FLOAT: usize = 5126;
/// Each place that holds an index, and the array that it is an index of. `*` is every element or field.
const REFERENCES: [(&str, &str); 20] = [
    ("scene", "scenes"),
    ("scenes/*/nodes/*", "nodes"),
    ("nodes/*/mesh", "meshes"),
    ("nodes/*/skin", "skins"),
    ("nodes/*/camera", "cameras"),
    ("skins/*/joints/*", "nodes"),
    ("skins/*/skeleton", "nodes"),
    ("skins/*/inverseBindMatrices", "accessors"),
    ("meshes/*/primitives/*/attributes/*", "accessors"),
    ("meshes/*/primitives/*/targets/*/*", "accessors"),
    ("meshes/*/primitives/*/indices", "accessors"),
    ("meshes/*/primitives/*/material", "materials"),
    ("materials/*/*/index", "textures"),
    ("materials/*/pbrMetallicRoughness/*/index", "textures"),
    ("textures/*/source", "images"),
    ("textures/*/sampler", "samplers"),
    ("images/*/bufferView", "bufferViews"),
    ("accessors/*/sparse/*/bufferView", "bufferViews"),
    ("accessors/*/bufferView", "bufferViews"),
    ("bufferViews/*/buffer", "buffers"),
];

pub fn check_references(json: &Value) -> Result<(), VrmError> {
    for (path, array) in REFERENCES {
        let mut found = vec![json];
        for key in path.split('/') {
            found = found
                .into_iter()
                .flat_map(|value| -> Vec<&Value> {
                    match (key, value) {
                        ("*", Value::Object(fields)) => fields.values().collect(),
                        ("*", _) => list(value).iter().collect(),
                        _ => value.get(key).into_iter().collect(),
                    }
                })
                .collect();
        }
        // Old Unity exporters write -1 for a texture or a morph attribute that is absent.
        let optional = path.contains("targets") || array == "textures";
        for index in found.into_iter().filter(|index| !(optional && index.as_f64() == Some(-1.0))) {
            item(json, array, index)?;
        }
    }
    Ok(())
}

/// Returns each node's parent.
pub fn check_nodes(json: &Value) -> Result<Vec<Option<usize>>, VrmError> {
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

pub fn check_accessors(json: &Value, data: &[u8]) -> Result<(), VrmError> {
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
pub fn check_sampler(json: &Value, data: &[u8], sampler: &Value, width: usize) -> Result<(usize, f64), VrmError> {
    let floats = |bytes: &[u8]| bytes.as_chunks().0.iter().map(|&it| f32::from_le_bytes(it)).collect::<Vec<_>>();
    let is_float = |accessor: &Value| whole(&accessor["componentType"]) == Some(FLOAT);
    let (input, output) = (item(json, "accessors", &sampler["input"])?, item(json, "accessors", &sampler["output"])?);
    let (times, time_width) = elements(json, data, input)?;
    let times: Vec<f32> = times.flat_map(floats).collect();
    let sound = is_float(input) && time_width == 1 && input["sparse"].is_null() && times.is_sorted();
    let Some(&last) = times.last().filter(|_| sound && times.iter().all(|time| time.is_finite())) else {
        return Err(damaged("a channel's key times are missing, out of order or not finite"));
    };
    if f64::from(last) > Clip::MAX_SECONDS {
        return Err(VrmError::TooLarge(Clip::MAX_SECONDS as u64, "seconds"));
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
