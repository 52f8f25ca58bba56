//! Takes numbers from scripts and the inspector, and says when one is bad.

use std::fmt::Display;
use std::ops::RangeInclusive;

use foothold_sim::Limited;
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

/// Writes the getter and setter of each number in a settings struct, for properties with `#[var(get, set)]`.
/// The class reads the struct with its method `$read`, and changes it with `$edit`.
macro_rules! accessors {
    ($class:ident, $read:ident, $edit:ident: $($field:ident),* $(,)?) => {
        pastey::paste! {
            #[godot_api(secondary)]
            impl $class {$(
                #[func]
                pub fn [<get_ $field>](&self) -> f64 {
                    self.$read().$field
                }

                #[func]
                pub fn [<set_ $field>](&mut self, value: f64) {
                    self.$edit(|settings| settings.$field = value);
                }
            )*}

            // gdext looks a property's methods up here, and lists only those of the primary block itself.
            #[allow(non_upper_case_globals)]
            impl [<__godot_ $class _Funcs>] {$(
                const [<get_ $field>]: &str = concat!("get_", stringify!($field));
                const [<set_ $field>]: &str = concat!("set_", stringify!($field));
            )*}
        }
    };
}
pub(crate) use accessors;
