//! Takes numbers from scripts and the inspector, and says when one is bad.

use std::fmt::Display;
use std::ops::RangeInclusive;

use foothold_sim::{DropInput, JumpStyle, Limited, Plane};
use godot::prelude::*;

/// Logs the error, if any, as one about a member of class `Owner`.
pub fn report<Owner: GodotClass, Value>(result: Result<Value, impl Display>) -> Option<Value> {
    result.map_err(|error| godot_error!("{}: {error}", Owner::class_id())).ok()
}

/// Sets `field` to `value`: clamped if it is out of `limits`, and not at all if it is not finite.
pub fn set_number<Owner: GodotClass>(name: &'static str, field: &mut f64, value: f64, limits: RangeInclusive<f64>) {
    let old = std::mem::replace(field, value);
    report::<Owner, _>(foothold_sim::limit(name, field, old, limits));
}

/// Changes `settings`, then brings them back within their limits.
pub fn edit<Owner: GodotClass, Settings: Limited + Copy>(settings: &mut Settings, change: impl FnOnce(&mut Settings)) {
    let old = *settings;
    change(settings);
    report::<Owner, _>(settings.limit(&old));
}

/// The choice that `index` names.
pub fn choice<Owner: GodotClass, Choice: Copy>(name: &str, choices: &[Choice], index: i64) -> Option<Choice> {
    let chosen = usize::try_from(index).ok().and_then(|index| choices.get(index).copied());
    let last = choices.len() - 1;
    report::<Owner, _>(chosen.ok_or_else(|| format!("{name} must be from 0 to {last}, not {index}; it was ignored")))
}

/// A setting as scripts see it.
pub trait Setting<Script>: Sized {
    fn to_script(self) -> Script;
    /// None, with a message about `Owner`, if the value means nothing.
    fn from_script<Owner: GodotClass>(name: &'static str, value: Script) -> Option<Self>;
}

/// Its struct knows its limits.
impl Setting<f64> for f64 {
    fn to_script(self) -> f64 {
        self
    }

    fn from_script<Owner: GodotClass>(_name: &'static str, value: f64) -> Option<Self> {
        Some(value)
    }
}

impl Setting<bool> for bool {
    fn to_script(self) -> bool {
        self
    }

    fn from_script<Owner: GodotClass>(_name: &'static str, value: bool) -> Option<Self> {
        Some(value)
    }
}

impl Setting<i64> for u32 {
    fn to_script(self) -> i64 {
        self.into()
    }

    fn from_script<Owner: GodotClass>(name: &'static str, value: i64) -> Option<Self> {
        let mut count = 0.0;
        set_number::<Owner>(name, &mut count, value as f64, 0.0..=u32::MAX.into());
        Some(count as u32)
    }
}

macro_rules! choices {
    ($($type:ident: $($choice:ident)*;)*) => {$(
        impl Setting<i64> for $type {
            fn to_script(self) -> i64 {
                self as i64
            }

            fn from_script<Owner: GodotClass>(name: &'static str, index: i64) -> Option<Self> {
                choice::<Owner, _>(name, &[$(Self::$choice),*], index)
            }
        }
    )*};
}

choices! {
    Plane: Free Side;
    JumpStyle: Ballistic Timed;
    DropInput: DownJump Down None;
}
