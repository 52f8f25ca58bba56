//! Structs as tagged sections: each field that is not blank as a tag byte and its value, and then a zero.

use std::fmt;
use std::marker::PhantomData;

use glam::{DAffine3, DVec2, DVec3, Quat, Vec2, Vec3};
use serde::de::{Error, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer};

use crate::Aabb;

/// The value that a field has when its section is missing.
pub trait Blank {
    fn blank() -> Self;
    /// To the bit: a negative zero is not blank.
    fn is_blank(&self) -> bool;
}

/// Implements [`Blank`] as `Type = value`, for types that hold no float.
#[macro_export]
macro_rules! blank {
    ($($type:ty = $value:expr),* $(,)?) => {$(
        impl $crate::format::Blank for $type {
            fn blank() -> Self {
                $value
            }

            #[inline]
            fn is_blank(&self) -> bool {
                *self == $value
            }
        }
    )*};
}

blank!(bool = false, i16 = 0, u16 = 0, u32 = 0, u64 = 0, usize = 0, String = String::new());

macro_rules! blank_if {
    ($($([$($generics:tt)*])? for $type:ty = $value:expr, if |$it:ident| $is_blank:expr;)*) => {$(
        impl<$($($generics)*)?> Blank for $type {
            fn blank() -> Self {
                $value
            }

            #[inline]
            fn is_blank(&self) -> bool {
                let $it = self;
                $is_blank
            }
        }
    )*};
}

blank_if! {
    for f32 = 0.0, if |it| it.to_bits() == 0;
    for f64 = 0.0, if |it| it.to_bits() == 0;
    for Vec2 = Self::ZERO, if |it| it.to_array().is_blank();
    for Vec3 = Self::ZERO, if |it| it.to_array().is_blank();
    for Quat = Self::IDENTITY, if |it| it.xyz().is_blank() && it.w == 1.0;
    for DVec2 = Self::ZERO, if |it| it.to_array().is_blank();
    for DVec3 = Self::ZERO, if |it| it.to_array().is_blank();
    for DAffine3 = Self::ZERO, if |it| it.to_cols_array().is_blank();
    for Aabb = Self::new(DVec3::ZERO, DVec3::ZERO), if |it| [it.min, it.max].is_blank();
    for serde_bytes::ByteBuf = Self::new(), if |it| it.is_empty();
    [T] for Option<T> = None, if |it| it.is_none();
    [T] for Vec<T> = Vec::new(), if |it| it.is_empty();
    [T: Blank, const N: usize] for [T; N] = std::array::from_fn(|_| T::blank()), if |it| it.iter().all(T::is_blank);
}

/// Gives structs their stored form: `Type { 1 field, 2 list[longest], ... }`.
///
/// Every field must be listed. A tag keeps its meaning for good, and a new field's blank value must mean what leaving
/// it out used to. A list of such structs needs its longest length, since a blank one takes a single byte.
#[macro_export]
macro_rules! sections {
    ($($type:ty { $($tag:literal $field:ident $([$longest:expr])?),* $(,)? })*) => {$(const _: () = {
        use $crate::format::serde::{self, de::SeqAccess, ser::SerializeTuple};
        use $crate::format::{Blank, Sections};

        impl Blank for $type {
            fn blank() -> Self {
                Self { $($field: Blank::blank()),* }
            }

            #[inline]
            fn is_blank(&self) -> bool {
                $(self.$field.is_blank())&&*
            }
        }

        impl Sections for $type {
            #[inline]
            fn read<'de, A: SeqAccess<'de>>(&mut self, tag: u8, input: &mut A) -> Result<bool, A::Error> {
                match tag {
                    $($tag => self.$field = $crate::sections!(@read input $($longest)?),)*
                    _ => return Ok(false),
                }
                Ok(true)
            }
        }

        impl serde::Serialize for $type {
            #[inline]
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                let mut output = serializer.serialize_tuple(usize::MAX)?;
                $(if !self.$field.is_blank() {
                    output.serialize_element::<(u8, _)>(&($tag, &self.$field))?;
                })*
                output.serialize_element(&0_u8)?;
                output.end()
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            #[inline]
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                Self::read_all(deserializer)
            }
        }
    };)*};
    (@read $input:ident) => { $input.next_element()?.unwrap_or_else(Blank::blank) };
    (@read $input:ident $longest:expr) => {
        $input.next_element::<$crate::format::Capped<_, { $longest }>>()?.map_or_else(Vec::new, |list| list.0)
    };
}

/// What [`sections!`](crate::sections) implements to read a struct.
pub trait Sections: Blank + Sized {
    /// Reads the value of one section. Returns whether the tag is known.
    fn read<'de, A: SeqAccess<'de>>(&mut self, tag: u8, input: &mut A) -> Result<bool, A::Error>;

    #[inline]
    fn read_all<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_tuple(usize::MAX, SectionReader(PhantomData))
    }
}

struct SectionReader<T>(PhantomData<T>);

impl<'de, T: Sections> Visitor<'de> for SectionReader<T> {
    type Value = T;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("sections")
    }

    #[inline]
    fn visit_seq<A: SeqAccess<'de>>(self, mut input: A) -> Result<T, A::Error> {
        let mut value = T::blank();
        while let Some(tag @ 1..) = input.next_element::<u8>()? {
            if !value.read(tag, &mut input)? {
                return Err(A::Error::custom("an unknown section"));
            }
        }
        Ok(value)
    }
}

/// A list that is refused once it is longer than `LONGEST`.
pub struct Capped<T, const LONGEST: usize>(pub Vec<T>);

impl<'de, T: Deserialize<'de>, const LONGEST: usize> Deserialize<'de> for Capped<T, LONGEST> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>, const LONGEST: usize> Visitor<'de> for Capped<T, LONGEST> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "at most {LONGEST} items")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut input: A) -> Result<Self, A::Error> {
        let length = input.size_hint().unwrap_or(0);
        if length > LONGEST {
            return Err(A::Error::invalid_length(length, &self));
        }
        self.0.reserve(length.min(1024));
        while let Some(item) = input.next_element()? {
            self.0.push(item);
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use crate::format::{DecodeError, decode, encode};

    #[derive(Debug, PartialEq)]
    struct Earlier {
        height: f64,
    }

    #[derive(Debug, PartialEq)]
    struct Later {
        marks: Vec<Earlier>,
        height: f64,
    }

    sections! {
        Earlier { 1 height }
        Later { 1 height, 2 marks[2] }
    }

    #[test]
    fn a_new_field_changes_no_bytes_until_it_is_used() {
        let (earlier, mut later) = (Earlier { height: 2.0 }, Later { marks: Vec::new(), height: 2.0 });
        assert_eq!(encode(&earlier), encode(&later));
        assert_eq!(decode(&encode(&earlier)).as_ref(), Ok(&later));
        later.marks.push(earlier);
        assert_eq!(decode(&encode(&later)).as_ref(), Ok(&later));
        assert_eq!(decode::<Earlier>(&encode(&later)), Err(DecodeError::Unknown));
    }

    #[test]
    fn the_sign_of_zero_is_kept_and_a_long_list_is_refused() {
        assert!(decode::<Earlier>(&encode(&Earlier { height: -0.0 })).unwrap().height.is_sign_negative());
        let long = Later { marks: (0..3).map(|_| Earlier { height: 0.0 }).collect(), height: 0.0 };
        assert_eq!(decode::<Later>(&encode(&long)), Err(DecodeError::Unknown));
    }
}
