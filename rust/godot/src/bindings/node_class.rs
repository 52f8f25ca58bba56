//! Declares a node whose properties live in plain structs, one line for each.

use foothold_camera::Rect;
use foothold_sim::glam::DVec2;
use godot::prelude::*;

use crate::bindings::checked;
use crate::bindings::convert::{ToEngine, ToSim};

/// Declares a `tool` class, with its fields, its properties and the rest of its `#[godot_api]` block.
///
/// A property is `name: Type = path.to.field`, then optionally `, least, most` and `, then method` to call after a change.
///
/// A table of settings may follow, in the form of [`foothold_sim::movement_settings`]. They are the fields of the
/// struct that the method `read` returns and the method `edit` changes, and come before the properties.
macro_rules! node_class {
    (
        $(#[$($doc:tt)*])* $class:ident: $base:ident { $($fields:tt)* }
        properties {$(
            $(#[$($attribute:tt)*])*
            $name:ident: $type:ident $(<Gd<$class_of:ident>>)? = $($path:ident).+ $(, $least:literal, $most:literal)? $(, then $changed:ident)?;
        )*}
        api { $($api:tt)* }
        $(settings($read:ident, $edit:ident) {$(
            $(#[doc = $help:tt])* [$($hint:tt)*] $setting:ident: $script:ident $(as $own:ty)? $(= $default:expr $(, $limits:expr)?)?;
        )*})?
    ) => {
        pastey::paste! {
            $(#[$($doc)*])*
            #[derive(GodotClass)]
            #[class(tool, init, base = $base)]
            pub struct $class {
                $($fields)*
                $($(
                    $(#[doc = $help])*
                    $($hint)*
                    #[var(get, set)]
                    $setting: PhantomVar<$script>,
                )*)?
                $(
                    $(#[$($attribute)*])*
                    #[var(get, set)]
                    $name: PhantomVar<$type $(<Gd<$class_of>>)?>,
                )*
                base: Base<$base>,
            }

            #[godot_api]
            impl $class {
                $(
                    #[func]
                    pub fn [<get_ $name>](&self) -> $type $(<Gd<$class_of>>)? {
                        $crate::bindings::node_class::Property::read(&self.$($path).+)
                    }

                    #[func]
                    pub fn [<set_ $name>](&mut self, value: $type $(<Gd<$class_of>>)?) {
                        $(
                            let old = self.[<get_ $name>]();
                            let value = $crate::bindings::node_class::Checked::checked::<Self>(value, stringify!($name), old, $least..=$most);
                        )?
                        $crate::bindings::node_class::Property::write(&mut self.$($path).+, value);
                        $(self.$changed();)?
                    }
                )*
                $($(
                    #[func]
                    pub fn [<get_ $setting>](&self) -> $script {
                        $crate::bindings::checked::Setting::to_script(self.$read().$setting)
                    }

                    #[func]
                    pub fn [<set_ $setting>](&mut self, value: $script) {
                        if let Some(value) = $crate::bindings::checked::Setting::from_script::<Self>(stringify!($setting), value) {
                            self.$edit(|settings| settings.$setting = value);
                        }
                    }
                )*)?
                $($api)*
            }
        }
    };
}
pub(crate) use node_class;

/// A field that scripts see as a `Value`.
pub trait Property<Value> {
    fn read(&self) -> Value;
    fn write(&mut self, value: Value);
}

impl<Value: Clone> Property<Value> for Value {
    fn read(&self) -> Value {
        self.clone()
    }

    fn write(&mut self, value: Value) {
        *self = value;
    }
}

impl Property<Vector2> for DVec2 {
    fn read(&self) -> Vector2 {
        self.to_engine()
    }

    fn write(&mut self, value: Vector2) {
        *self = value.to_sim();
    }
}

impl Property<Rect2> for Rect {
    fn read(&self) -> Rect2 {
        Rect2::new(self.min.to_engine(), self.size().to_engine())
    }

    fn write(&mut self, value: Rect2) {
        let (corner, opposite) = (value.position.to_sim(), value.position.to_sim() + value.size.to_sim());
        *self = Self { min: corner.min(opposite), max: corner.max(opposite) };
    }
}

/// A node that may be freed at any time.
pub struct Weak<T: GodotClass>(Option<Gd<T>>);

impl<T: GodotClass> Weak<T> {
    pub fn to(node: Option<Gd<T>>) -> Self {
        Self(node)
    }

    pub fn get(&self) -> Option<Gd<T>> {
        self.0.as_ref().filter(|node| node.is_instance_valid()).cloned()
    }
}

impl<T: GodotClass> Default for Weak<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: GodotClass> Clone for Weak<T> {
    fn clone(&self) -> Self {
        Self(self.get())
    }
}

impl<T: GodotClass> Property<Option<Gd<T>>> for Weak<T> {
    fn read(&self) -> Option<Gd<T>> {
        self.get()
    }

    fn write(&mut self, value: Option<Gd<T>>) {
        self.0 = value;
    }
}

type Limits = std::ops::RangeInclusive<f64>;

/// A value made of numbers, each of which has limits.
pub trait Checked: Sized {
    /// The value with each number clamped, or `old` if one is not finite. A fault is logged once.
    fn checked<Owner: GodotClass>(self, name: &'static str, old: Self, limits: Limits) -> Self;
}

fn check_all<Owner: GodotClass, const N: usize>(
    name: &'static str,
    given: [f64; N],
    old: [f64; N],
    limits: Limits,
) -> [f64; N] {
    let (mut numbers, mut result) = (given, Ok(()));
    for (number, old) in numbers.iter_mut().zip(old) {
        result = result.and(foothold_sim::limit(name, number, old, limits.clone()));
    }
    checked::report::<Owner, _>(result);
    if given.iter().all(|number| number.is_finite()) { numbers } else { old }
}

impl Checked for f64 {
    fn checked<Owner: GodotClass>(self, name: &'static str, old: Self, limits: Limits) -> Self {
        check_all::<Owner, 1>(name, [self], [old], limits)[0]
    }
}

impl Checked for Vector2 {
    fn checked<Owner: GodotClass>(self, name: &'static str, old: Self, limits: Limits) -> Self {
        DVec2::from(check_all::<Owner, 2>(name, self.to_sim().into(), old.to_sim().into(), limits)).to_engine()
    }
}

impl Checked for Rect2 {
    fn checked<Owner: GodotClass>(self, name: &'static str, old: Self, limits: Limits) -> Self {
        let numbers = |rect: Self| [rect.position.x, rect.position.y, rect.size.x, rect.size.y].map(f64::from);
        let [x, y, width, height] =
            check_all::<Owner, 4>(name, numbers(self), numbers(old), limits).map(|it| it as f32);
        Self::from_components(x, y, width, height)
    }
}
