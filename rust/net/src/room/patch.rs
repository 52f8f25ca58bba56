//! Bytes as a change to bytes that the other end has already.

use lz4_flex::block::{compress_with_dict, decompress_into_with_dict};

use super::bits::{Reader, Writer};
use super::{Dropped, MAX_THING_BYTES, require};

/// LZ4 cannot shorten fewer bytes than this.
const MIN_PACKED: usize = 13;
/// It looks no further back than this many bytes.
const WINDOW: usize = 60_000;

pub(super) fn write(out: &mut Writer, old: &[u8], new: &[u8]) {
    if !out.flag(old != new) {
        return;
    }
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (old, new) = (&old[head..old.len() - tail], &new[head..new.len() - tail]);
    out.unsigned(head as u64, 4);
    out.unsigned(tail as u64, 4);
    let packed = (new.len() >= MIN_PACKED).then(|| compress_with_dict(&masked(old, new), dictionary(old)));
    let packed = packed.filter(|packed| packed.len() + 2 < new.len());
    if out.flag(packed.is_some()) {
        out.unsigned(new.len() as u64, 6);
    }
    out.bytes(packed.as_deref().unwrap_or(new));
}

pub(super) fn read(input: &mut Reader, old: &[u8]) -> Result<Vec<u8>, Dropped> {
    if !input.flag()? {
        return Ok(old.to_vec());
    }
    let (head, rest) = old.split_at_checked(input.unsigned(4)?).ok_or(Dropped::Implausible)?;
    let (old, tail) = rest.split_at(rest.len().checked_sub(input.unsigned(4)?).ok_or(Dropped::Implausible)?);
    let middle = if input.flag()? {
        let (length, packed) = (input.unsigned(6)?, input.bytes()?);
        // LZ4 makes at most 255 bytes from one.
        require(length <= MAX_THING_BYTES.min(packed.len() * 255))?;
        let mut middle = vec![0; length];
        require(decompress_into_with_dict(&packed, &mut middle, dictionary(old)).is_ok_and(|size| size == length))?;
        masked(old, &middle)
    } else {
        input.bytes()?
    };
    require(head.len() + middle.len() + tail.len() <= MAX_THING_BYTES)?;
    Ok([head, &middle, tail].concat())
}

fn dictionary(old: &[u8]) -> &[u8] {
    if old.len() <= WINDOW { old } else { &[] }
}

/// Bytes too many for a dictionary are compared place by place instead, so that those which are the same become zeros.
fn masked(old: &[u8], bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    if old.len() > WINDOW {
        bytes.iter_mut().zip(old).for_each(|(byte, old)| *byte ^= old);
    }
    bytes
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_edit_comes_through_and_a_small_one_is_small() {
        let mut random = fastrand::Rng::with_seed(1);
        for length in (0..200).chain([5000, 100_000]) {
            let old: Vec<_> = (0..length).map(|_| random.u8(..)).collect();
            let mut new = old.clone();
            for _ in 0..random.usize(..3) + usize::from(length > 200) * 2 {
                let at = random.usize(..=new.len());
                let cut = if length > WINDOW { 3 } else { random.usize(..4) };
                new.splice(at..new.len().min(at + cut), [random.u8(..); 3]);
            }
            let mut out = Writer::default();
            write(&mut out, &old, &new);
            assert!(out.as_bytes().len() < 50 + length / 200, "{} bytes for {length}", out.as_bytes().len());
            assert_eq!(read(&mut Reader::new(out.as_bytes()), &old), Ok(new));
        }
    }
}
