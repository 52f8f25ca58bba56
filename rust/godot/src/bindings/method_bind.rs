//! Calls to the engine straight through their method binds, for the few that are made for every body on every tick.
//! gdext's own calls take a global lock to name their class, which costs more than these methods do.
//!
//! The crate is built for size, so what is on that path is inlined by force.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::ptr::from_ref;

use godot::prelude::*;
use godot::sys;

use super::lazy_methods::direct;

#[derive(Clone, Copy)]
pub struct Method(sys::GDExtensionMethodBindPtr);

impl Method {
    /// `hash` is the one in Godot's `extension_api.json`, which stands for the method's signature.
    pub fn find(class: &str, name: &str, hash: i64) -> Self {
        let (class_name, method_name) = (StringName::from(class), StringName::from(name));
        // SAFETY: both names outlive the call.
        let bind = unsafe { (direct().find)(class_name.string_sys(), method_name.string_sys(), hash) };
        assert!(!bind.is_null(), "this Godot has no {class}.{name}");
        Self(bind)
    }

    /// Calls a method of up to two integer or RID arguments.
    ///
    /// # Safety
    /// As for [`call_with`](Self::call_with).
    #[inline(always)]
    pub unsafe fn call<R: Copy>(self, object: sys::GDExtensionObjectPtr, arguments: &[i64]) -> R {
        let first = arguments.as_ptr();
        let pointers = [first.cast(), first.wrapping_add(1).cast()];
        // SAFETY: as the caller promises.
        unsafe { self.call_with(object, &pointers) }
    }

    /// # Safety
    /// `object` is alive and of the method's class, and `arguments` and `R` are its types as Godot passes them by
    /// pointer: 64 bits for each integer and RID.
    #[inline(always)]
    pub unsafe fn call_with<R: Copy>(self, object: sys::GDExtensionObjectPtr, arguments: &[*const c_void]) -> R {
        let mut result = MaybeUninit::<R>::zeroed();
        // SAFETY: as the caller promises; Godot fills in the result.
        unsafe {
            self.call_into(object, arguments, result.as_mut_ptr().cast());
            result.assume_init()
        }
    }

    /// # Safety
    /// As for [`call_with`](Self::call_with), and `result` points to a valid value of the method's return type.
    #[inline(always)]
    pub unsafe fn call_into(
        self,
        object: sys::GDExtensionObjectPtr,
        arguments: &[*const c_void],
        result: sys::GDExtensionTypePtr,
    ) {
        // SAFETY: as the caller promises.
        unsafe { (direct().ptrcall)(self.0, object, arguments.as_ptr().cast(), result) }
    }
}

#[inline(always)]
pub fn pointer<T>(argument: &T) -> *const c_void {
    from_ref(argument).cast()
}

#[inline(always)]
pub fn alive<T: GodotClass>(object: &Gd<T>) -> sys::GDExtensionObjectPtr {
    assert!(object.is_instance_valid(), "a node was freed without leaving the tree");
    object.obj_sys()
}

/// Calls a method of the script on the object `id`, if both exist. Godot itself reports an error in the script.
pub fn call_script(id: InstanceId, method: &StringName, argument: Option<&Variant>) -> Option<Variant> {
    // SAFETY: any id may be looked up.
    let object = unsafe { sys::interface_fn!(object_get_instance_from_id)(id.to_i64() as u64) };
    if object.is_null() {
        return None;
    }
    let arguments = [argument.map_or(std::ptr::null(), Variant::var_sys)];
    let (mut result, mut error) = (MaybeUninit::<Variant>::uninit(), sys::default_call_error());
    // SAFETY: the object is alive, the count is that of the arguments, and Godot always constructs the result.
    let result = unsafe {
        let (call, count) = (sys::interface_fn!(object_call_script_method), argument.is_some().into());
        call(object, method.string_sys(), arguments.as_ptr(), count, result.as_mut_ptr().cast(), &mut error);
        result.assume_init()
    };
    (error.error == sys::GDEXTENSION_CALL_OK).then_some(result)
}

/// Asks objects whether a signal of theirs is connected.
pub struct Connections(Method);

impl Connections {
    pub fn new() -> Self {
        Self(Method::find("Object", "has_connections", 2619796661))
    }

    /// # Safety
    /// `object` is alive.
    #[inline(always)]
    pub unsafe fn exist(&self, object: sys::GDExtensionObjectPtr, signal: &StringName) -> bool {
        // SAFETY: as the caller promises; the hash pins the argument and the result.
        unsafe { self.0.call_with::<u8>(object, &[signal.string_sys().cast()]) != 0 }
    }
}
