//! Classes that inherit one of ours, which gdext cannot declare.
//!
//! An instance of one holds its parent's Rust struct, so the parent's methods and casts work on it unchanged. All that
//! it adds is data: a name, help, numeric settings, signals and its own defaults.

use std::cell::Cell;
use std::ffi::c_void;
use std::ops::RangeInclusive;

use godot::meta::ClassId;
use godot::obj::bounds::DeclUser;
use godot::obj::{Bounds, cap};
use godot::prelude::*;
use godot::private::callbacks;
use godot::register::info::{PropertyHint, PropertyHintInfo, PropertyInfo};
use godot::sys;

/// The parent's methods through which settings are read and written, by their index.
const GETTER: &str = "_get_setting";
const SETTER: &str = "_set_setting";

#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub struct Subclass {
    pub name: String,
    pub help: &'static str,
    pub settings: &'static [foothold_sim::ready::Setting],
    pub signal: Option<SignalWithObject>,
}

#[cfg_attr(not(feature = "editor"), allow(dead_code))]
pub struct SignalWithObject {
    pub name: &'static str,
    pub help: &'static str,
    pub argument: &'static str,
    pub argument_class: ClassId,
}

/// A class with subclasses. It must have the methods [`GETTER`] and [`SETTER`], and of Godot's callbacks may use only
/// `on_notification` and virtual methods.
pub trait Parent: cap::GodotDefault + cap::GodotNotification + cap::ImplementsGodotVirtual {
    const SUBCLASSES: usize;

    fn subclass(index: usize) -> Subclass;

    /// Makes a new instance one of that subclass. Its node cannot be used yet.
    fn specialize(&mut self, index: usize);
}

thread_local! {
    /// The index of the subclass of which this thread is making an instance.
    static MAKING: Cell<usize> = const { Cell::new(0) };
}

/// A `T` under its subclass's name, only while gdext makes it. Made under the parent's name and then renamed, it would
/// be on both classes' lists of instances, and a hot reload would bring it back as the parent.
#[repr(transparent)]
struct Renamed<T>(T);

impl<T: Parent> GodotClass for Renamed<T> {
    type Base = T::Base;

    fn class_id() -> ClassId {
        ClassId::new_dynamic(T::subclass(MAKING.get()).name)
    }
}

// SAFETY: these are the bounds that gdext gives every user class with this base.
unsafe impl<T: Parent> Bounds for Renamed<T> {
    type Memory = <T::Base as Bounds>::Memory;
    type DynMemory = <T::Base as Bounds>::DynMemory;
    type Declarer = DeclUser;
    type Exportable = <T::Base as Bounds>::Exportable;
}

impl<T: Parent> cap::GodotDefault for Renamed<T> {
    fn __godot_user_init(base: Base<T::Base>) -> Self {
        let index = MAKING.get();
        let mut instance = T::__godot_user_init(base);
        instance.specialize(index);
        Self(instance)
    }
}

unsafe extern "C" fn create<T: Parent>(
    index: *mut c_void,
    notifies: sys::GDExtensionBool,
) -> sys::GDExtensionObjectPtr {
    MAKING.set(index.addr());
    // SAFETY: gdext's storage holds its instance by value and asks nothing else of its type, and `Renamed` is
    // transparent. So what this makes is the storage of a `T`, as every other callback takes it to be.
    unsafe { callbacks::create::<Renamed<T>>(index, notifies) }
}

unsafe extern "C" fn recreate<T: Parent>(
    index: *mut c_void,
    object: sys::GDExtensionObjectPtr,
) -> sys::GDExtensionClassInstancePtr {
    MAKING.set(index.addr());
    // SAFETY: as in `create`, and Godot passes a live object of the base class.
    unsafe { callbacks::recreate::<Renamed<T>>(index, object) }
}

/// Adds the subclasses of `T` to Godot, which must have `T` already.
pub fn register<T: Parent>() {
    for index in 0..T::SUBCLASSES {
        let subclass = T::subclass(index);
        let (name, getter, setter) =
            (StringName::from(&subclass.name), StringName::from(GETTER), StringName::from(SETTER));
        // SAFETY: zeros are callbacks that a class does not have, the others are those of `T`, which its instances hold,
        // and Godot copies each name and description before the call returns.
        unsafe {
            let (library, class) = (sys::get_library(), name.string_sys());
            let info = sys::GDExtensionClassCreationInfo4 {
                is_exposed: 1,
                create_instance_func: Some(create::<T>),
                recreate_instance_func: Some(recreate::<T>),
                free_instance_func: Some(callbacks::free::<T>),
                notification_func: Some(callbacks::notification::<T>),
                get_virtual_func: Some(callbacks::get_virtual::<T>),
                class_userdata: std::ptr::without_provenance_mut(index),
                ..std::mem::zeroed()
            };
            sys::interface_fn!(classdb_register_extension_class4)(library, class, T::class_id().string_sys(), &info);
            for (index, setting) in (0..).zip(subclass.settings) {
                let property = PropertyInfo::new_export::<f64>(setting.name)
                    .with_hint_info(slider(setting.default, &setting.limits));
                let add = sys::interface_fn!(classdb_register_extension_class_property_indexed);
                add(library, class, &property.property_sys(), setter.string_sys(), getter.string_sys(), index);
            }
            if let Some(signal) = &subclass.signal {
                let mut argument = PropertyInfo::new_var::<Option<Gd<Object>>>(signal.argument);
                argument.class_name = signal.argument_class.to_string_name();
                let (add, name) =
                    (sys::interface_fn!(classdb_register_extension_class_signal), StringName::from(signal.name));
                add(library, class, name.string_sys(), &argument.property_sys(), 1);
            }
        }
    }
}

/// Takes them away again, which must come before `T` goes.
pub fn unregister<T: Parent>() {
    for name in (0..T::SUBCLASSES).map(|index| StringName::from(&T::subclass(index).name)) {
        // SAFETY: the name outlives the call.
        unsafe { sys::interface_fn!(classdb_unregister_extension_class)(sys::get_library(), name.string_sys()) };
    }
}

/// The useful part of a setting's range is near its default.
fn slider(default: f64, limits: &RangeInclusive<f64>) -> PropertyHintInfo {
    let end = (default * 4.0).ceil().max(1.0).min(*limits.end());
    let more = if end < *limits.end() { ",or_greater" } else { "" };
    let hint_string = format!("{},{end},0.01{more}", limits.start()).as_str().into();
    PropertyHintInfo { hint: PropertyHint::RANGE, hint_string }
}

/// Gives the editor their help pages.
#[cfg(feature = "editor")]
pub fn register_help<T: Parent>() {
    let escaped = |text: &str| text.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;");
    let markup = |help: &str| -> String {
        let part = |(index, text)| if index % 2 == 1 { format!("[code]{text}[/code]") } else { String::from(text) };
        escaped(help).split('`').enumerate().map(part).collect()
    };
    for Subclass { name, help, settings, signal } in (0..T::SUBCLASSES).map(T::subclass) {
        let member = |it: &foothold_sim::ready::Setting| {
            format!(
                r#"<member name="{}" type="float" setter="" getter="" default="{:?}">{}</member>"#,
                it.name,
                it.default,
                markup(it.help)
            )
        };
        let signal = signal.map(|SignalWithObject { name, help, argument, argument_class }| {
            let argument = format!(r#"<param index="0" name="{argument}" type="{argument_class}" />"#);
            format!(r#"<signal name="{name}">{argument}<description>{}</description></signal>"#, markup(help))
        });
        let (help, members) = (markup(help), settings.iter().map(member).collect::<String>());
        let xml = format!(
            r#"<?xml version="1.0" encoding="UTF-8"?><class name="{name}" inherits="{}">
            <brief_description>{}</brief_description><description>{help}</description>
            <members>{members}</members><signals>{}</signals></class>"#,
            T::class_id(),
            help.split_inclusive(". ").next().unwrap_or_default(),
            signal.unwrap_or_default(),
        );
        // SAFETY: the pointer and the length are those of one UTF-8 string, which Godot copies.
        unsafe {
            sys::interface_fn!(editor_help_load_xml_from_utf8_chars_and_len)(xml.as_ptr().cast(), xml.len() as i64)
        };
    }
}
