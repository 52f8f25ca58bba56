//! The binary glTF container: a chunk of JSON and a chunk of data.

use serde_json::Value;

use super::{VrmError, damaged};

const MAX_JSON_BYTES: usize = 16 << 20;

pub fn split(bytes: &[u8]) -> Result<(Value, &[u8]), VrmError> {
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

pub fn join(json: &Value, data: &[u8]) -> Vec<u8> {
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |value: usize| (value as u32).to_le_bytes();
    let total = word(28 + text.len() + data.len());
    [b"glTF\x02\0\0\0".as_slice(), &total, &word(text.len()), b"JSON", &text, &word(data.len()), b"BIN\0", data]
        .concat()
}
