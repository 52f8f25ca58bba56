//! Numbers and bytes, packed to the bit. Small numbers take few bits: they are exponential Golomb codes.

use super::Dropped;

#[derive(Clone, Debug, Default)]
pub(super) struct Writer {
    bytes: Vec<u8>,
    bits: usize,
}

impl Writer {
    pub fn bits(&self) -> usize {
        self.bits
    }

    pub fn as_bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The lowest `count` bits of `value`.
    fn put(&mut self, mut value: u128, mut count: usize) {
        while count > 0 {
            let used = self.bits % 8;
            if used == 0 {
                self.bytes.push(0);
            }
            let fits = count.min(8 - used);
            self.bytes[self.bits / 8] |= ((value & ((1 << fits) - 1)) as u8) << used;
            (value, count, self.bits) = (value >> fits, count - fits, self.bits + fits);
        }
    }

    pub fn flag(&mut self, flag: bool) -> bool {
        self.put(flag.into(), 1);
        flag
    }

    /// A number below 2 to the power of `usual` takes `usual + 1` bits, and each doubling takes two more.
    pub fn unsigned(&mut self, number: u64, usual: usize) {
        let shifted = u128::from(number) + (1 << usual);
        let width = shifted.ilog2() as usize;
        self.put(1 << (width - usual), width - usual + 1);
        self.put(shifted, width);
    }

    /// Zero takes one bit.
    pub fn signed(&mut self, number: i64, usual: usize) {
        if self.flag(number != 0) {
            self.flag(number < 0);
            self.unsigned(number.unsigned_abs() - 1, usual);
        }
    }

    pub fn bytes(&mut self, bytes: &[u8]) {
        self.unsigned(bytes.len() as u64, 4);
        bytes.iter().for_each(|&byte| self.put(byte.into(), 8));
    }

    pub fn append(&mut self, other: &Self) {
        for (index, &byte) in other.bytes.iter().enumerate() {
            self.put(byte.into(), (other.bits - index * 8).min(8));
        }
    }
}

pub(super) struct Reader<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Reader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: 0 }
    }

    fn take(&mut self, count: usize) -> Result<u128, Dropped> {
        let (mut value, mut done) = (0, 0);
        while done < count {
            let byte = self.bytes.get(self.at / 8).ok_or(Dropped::Implausible)? >> (self.at % 8);
            let fits = (count - done).min(8 - self.at % 8);
            value |= (u128::from(byte) & ((1 << fits) - 1)) << done;
            (done, self.at) = (done + fits, self.at + fits);
        }
        Ok(value)
    }

    pub fn flag(&mut self) -> Result<bool, Dropped> {
        Ok(self.take(1)? == 1)
    }

    /// Refuses a number that a `Number` cannot hold.
    pub fn unsigned<Number: TryFrom<u128>>(&mut self, usual: usize) -> Result<Number, Dropped> {
        let mut width = usual;
        while !self.flag()? {
            width += 1;
            super::require(width <= 64)?;
        }
        ((self.take(width)? | 1 << width) - (1 << usual)).try_into().or(Err(Dropped::Implausible))
    }

    pub fn signed(&mut self, usual: usize) -> Result<i64, Dropped> {
        if !self.flag()? {
            return Ok(0);
        }
        let (is_negative, size) = (self.flag()?, self.unsigned::<i64>(usual)?);
        Ok(if is_negative { !size } else { size.wrapping_add(1) })
    }

    pub fn bytes(&mut self) -> Result<Vec<u8>, Dropped> {
        (0..self.unsigned::<usize>(4)?).map(|_| Ok(self.take(8)? as u8)).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_written_is_read_back_and_no_more() {
        let numbers = (0..64).flat_map(|shift| [1 << shift, u64::MAX >> shift]).chain([0]);
        for (number, usual) in numbers.flat_map(|number| [0, 3, 16].map(|usual| (number, usual))) {
            let (mut whole, mut part) = (Writer::default(), Writer::default());
            whole.unsigned(number, usual);
            part.signed(number as i64, usual);
            part.bytes(&number.to_le_bytes());
            whole.append(&part);
            let mut reader = Reader::new(whole.as_bytes());
            assert_eq!((reader.unsigned(usual), reader.signed(usual)), (Ok(number), Ok(number as i64)));
            assert_eq!(reader.bytes().unwrap(), number.to_le_bytes());
            assert_eq!((reader.at, reader.bytes()), (whole.bits(), Err(Dropped::Implausible)));
        }
    }
}
