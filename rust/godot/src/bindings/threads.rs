//! Games call nodes from other threads. What is not made for that refuses, with a message.

use std::ops::{Deref, DerefMut};
use std::sync::{Mutex, MutexGuard, PoisonError};

use godot::prelude::*;

#[inline]
pub fn is_main_thread() -> bool {
    thread_local!(static IS_MAIN: bool = godot::sys::is_main_thread());
    IS_MAIN.with(|is_main| *is_main)
}

/// Locks what a panic cannot leave half made.
#[inline]
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A callable that any thread may call.
pub fn sync_callable(name: &'static str, mut call: impl FnMut() + Send + Sync + 'static) -> Callable {
    // The web has one thread, and there gdext lacks the other constructor.
    #[cfg(target_family = "wasm")]
    return Callable::from_fn(name, move |_| call());
    #[cfg(not(target_family = "wasm"))]
    #[expect(clippy::disallowed_methods, reason = "the one place that may")]
    Callable::from_sync_fn(name, move |_| call())
}

/// A node's link to the running game. To any thread but the main one it is empty, and says so.
pub struct MainThread<T: 'static> {
    value: Option<T>,
    nothing: Option<T>,
}

impl<T> Default for MainThread<T> {
    fn default() -> Self {
        Self { value: None, nothing: None }
    }
}

impl<T> MainThread<T> {
    /// For a value that is never cloned, and of which only what is made for any thread is used.
    #[inline]
    pub fn on_any_thread(&self) -> Option<&T> {
        self.value.as_ref()
    }

    #[inline]
    fn is_refused(&self) -> bool {
        let is_refused = self.value.is_some() && !is_main_thread();
        if is_refused {
            godot_error!("Foothold: that works only on the main thread, and was ignored. Use call_deferred().");
        }
        is_refused
    }
}

impl<T> Deref for MainThread<T> {
    type Target = Option<T>;

    #[inline]
    fn deref(&self) -> &Option<T> {
        if self.is_refused() { &self.nothing } else { &self.value }
    }
}

impl<T> DerefMut for MainThread<T> {
    fn deref_mut(&mut self) -> &mut Option<T> {
        if self.is_refused() { &mut self.nothing } else { &mut self.value }
    }
}

impl<T> Drop for MainThread<T> {
    fn drop(&mut self) {
        if let Some(value) = self.value.take().map(Box::new) {
            let address = Box::into_raw(value).expose_provenance();
            // SAFETY: it is the box above, and this runs once, on the main thread.
            let free = move || drop(unsafe { Box::from_raw(std::ptr::with_exposed_provenance_mut::<T>(address)) });
            if !is_main_thread() {
                return sync_callable("free_on_main_thread", free).call_deferred(&[]);
            }
            free();
        }
    }
}
