//! The symbols that the library exports. They replace those of gdext's `#[gdextension]`.

use godot::sys;

use crate::Foothold;
use crate::bindings::lazy_methods;

/// The `entry_symbol` of foothold.gdextension.
// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
unsafe extern "C" fn gdext_rust_init(
    get_proc_address: sys::GDExtensionInterfaceGetProcAddress,
    library: sys::GDExtensionClassLibraryPtr,
    initialization: *mut sys::GDExtensionInitialization,
) -> sys::GDExtensionBool {
    // SAFETY: Godot calls this once each time that it loads the library, and the arguments are its own.
    unsafe {
        let Some(lazy) = get_proc_address.and_then(|direct| lazy_methods::install(direct)) else { return false.into() };
        godot::init::__gdext_load_library::<Foothold>(Some(lazy), library, initialization)
    }
}

/// glibc never unloads a library that has registered a thread-local's destructor, so a reload in the editor would keep
/// the old code. This takes the registrations and drops them, in a release build too, at the cost of a few bytes for
/// each thread that ends.
#[cfg(all(target_os = "linux", feature = "editor"))]
// SAFETY: it has the signature of the function in glibc that it hides from this library.
#[unsafe(no_mangle)]
extern "C" fn __cxa_thread_atexit_impl(_destructor: *mut u8, _object: *mut u8, _library: *mut u8) -> std::ffi::c_int {
    0
}
