//! Looks each engine method up when it is first called.
//!
//! gdext looks them all up at the start, and gives up if one is missing, as many are from an export template that was
//! built without some module or class. Its own lazy tables cannot be used with threads. So it is handed three functions
//! of ours in place of Godot's: one gives out a [`LazyMethod`] as a method bind, and two make calls through it.

use std::ffi::{CStr, c_char, c_void};
use std::mem::transmute;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicPtr, Ordering};

use godot::prelude::*;
use godot::sys::{self, GodotFfi};

type GetProcAddress = unsafe extern "C" fn(*const c_char) -> sys::GDExtensionInterfaceFunctionPtr;
type AnyFunction = unsafe extern "C" fn();
type Find = sys::GDExtensionInterfaceClassdbGetMethodBind;
type Call = sys::GDExtensionInterfaceObjectMethodBindCall;
type Ptrcall = sys::GDExtensionInterfaceObjectMethodBindPtrcall;

const FIND: &CStr = c"classdb_get_method_bind";
const CALL: &CStr = c"object_method_bind_call";
const PTRCALL: &CStr = c"object_method_bind_ptrcall";

/// Godot's own functions, which take and give its own method binds.
pub struct Direct {
    get_proc_address: GetProcAddress,
    pub find: Find,
    call: Call,
    pub ptrcall: Ptrcall,
}

static DIRECT: OnceLock<Direct> = OnceLock::new();

#[inline(always)]
pub fn direct() -> &'static Direct {
    // SAFETY: `install` sets it in the library's entry point, before any other code of ours runs.
    unsafe { DIRECT.get().unwrap_unchecked() }
}

/// Returns the `get_proc_address` to start gdext with, or nothing if this Godot lacks one of the three functions.
///
/// # Safety
/// `get_proc_address` is the one that Godot gave to the library's entry point.
pub unsafe fn install(get_proc_address: GetProcAddress) -> Option<GetProcAddress> {
    // SAFETY: each type is the one that Godot's interface declares for that name.
    let direct = unsafe {
        Direct {
            get_proc_address,
            find: transmute::<AnyFunction, Find>(get_proc_address(FIND.as_ptr())?),
            call: transmute::<AnyFunction, Call>(get_proc_address(CALL.as_ptr())?),
            ptrcall: transmute::<AnyFunction, Ptrcall>(get_proc_address(PTRCALL.as_ptr())?),
        }
    };
    DIRECT.get_or_init(|| direct);
    Some(substitute)
}

unsafe extern "C" fn substitute(name: *const c_char) -> sys::GDExtensionInterfaceFunctionPtr {
    // SAFETY: gdext passes a C string, and casts the result back to the type that goes with that name.
    unsafe {
        match CStr::from_ptr(name) {
            name if name == FIND => Some(transmute::<Find, AnyFunction>(find)),
            name if name == CALL => Some(transmute::<Call, AnyFunction>(call)),
            name if name == PTRCALL => Some(transmute::<Ptrcall, AnyFunction>(ptrcall)),
            _ => (direct().get_proc_address)(name),
        }
    }
}

/// It lasts as long as gdext's tables, and so is never freed. Its names are Rust's strings, since Godot would report
/// its own as leaked.
struct LazyMethod {
    bind: AtomicPtr<c_void>,
    class: Box<str>,
    name: Box<str>,
    hash: i64,
}

impl LazyMethod {
    /// Godot's bind for a method, if this Godot has the method.
    ///
    /// # Safety
    /// `lazy` came from [`find`].
    #[inline(always)]
    unsafe fn resolve(lazy: sys::GDExtensionMethodBindPtr) -> Option<sys::GDExtensionMethodBindPtr> {
        // SAFETY: as the caller promises, it is a leaked box.
        let method = unsafe { &*lazy.cast::<Self>() };
        let known = method.bind.load(Ordering::Acquire);
        if known.is_null() { method.look_up() } else { Some(known.cast_const().cast()) }
    }

    /// Two threads may do this at once, and will store the same bind.
    #[cold]
    fn look_up(&self) -> Option<sys::GDExtensionMethodBindPtr> {
        let (class, name) = (StringName::from(&*self.class), StringName::from(&*self.name));
        // SAFETY: both names outlive the call.
        let bind = unsafe { (direct().find)(class.string_sys(), name.string_sys(), self.hash) };
        if bind.is_null() {
            godot_error!("Foothold: this build of Godot has no {class}.{name}(). Export with a template that has it.");
            return None;
        }
        self.bind.store(bind.cast_mut().cast(), Ordering::Release);
        Some(bind)
    }
}

unsafe extern "C" fn find(
    class: sys::GDExtensionConstStringNamePtr,
    name: sys::GDExtensionConstStringNamePtr,
    hash: sys::GDExtensionInt,
) -> sys::GDExtensionMethodBindPtr {
    // SAFETY: both point to names, and gdext can copy names before it loads its first class.
    let [class, name] = [class, name].map(|name| unsafe { StringName::new_from_sys(name.cast()) }.to_string().into());
    Box::into_raw(Box::new(LazyMethod { bind: AtomicPtr::default(), class, name, hash })).cast_const().cast()
}

unsafe extern "C" fn call(
    lazy: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstVariantPtr,
    count: sys::GDExtensionInt,
    result: sys::GDExtensionUninitializedVariantPtr,
    error: *mut sys::GDExtensionCallError,
) {
    // SAFETY: gdext has its binds from `find`, and the rest is what it would have passed to Godot.
    unsafe {
        match LazyMethod::resolve(lazy) {
            Some(bind) => (direct().call)(bind, object, arguments, count, result, error),
            None => sys::interface_fn!(variant_new_nil)(result),
        }
    }
}

/// A missing method leaves the result at its type's default, where gdext has set it.
unsafe extern "C" fn ptrcall(
    lazy: sys::GDExtensionMethodBindPtr,
    object: sys::GDExtensionObjectPtr,
    arguments: *const sys::GDExtensionConstTypePtr,
    result: sys::GDExtensionTypePtr,
) {
    // SAFETY: gdext has its binds from `find`, and the rest is what it would have passed to Godot.
    unsafe {
        if let Some(bind) = LazyMethod::resolve(lazy) {
            (direct().ptrcall)(bind, object, arguments, result);
        }
    }
}
