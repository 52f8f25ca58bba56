//! gdext, with one copy of the code that reports a failed call.
//!
//! gdext's macros wrap each `#[func]` twice, and each wrapper gets its own copy of that code, which is most of its size.
//! They reach it through the name `godot`, so the extension depends on this crate under that name.

#![forbid(unsafe_code)]

pub use godot::*;

#[doc(hidden)]
pub mod private {
    use std::panic::{AssertUnwindSafe, UnwindSafe};

    use godot::meta::error::CallError;
    pub use godot::private::*;
    use godot::sys::GDExtensionCallError;

    type Answer = Result<(), CallError>;

    #[inline(always)]
    pub fn handle_fallible_varcall(
        context: &CallContext,
        error: &mut GDExtensionCallError,
        call: impl FnOnce() -> Answer + UnwindSafe,
    ) {
        run(context, Some(error), call);
    }

    #[inline(always)]
    pub fn handle_fallible_ptrcall(context: &CallContext, call: impl FnOnce() -> Answer + UnwindSafe) {
        run(context, None, call);
    }

    #[inline(always)]
    fn run(
        context: &CallContext,
        error: Option<&mut GDExtensionCallError>,
        call: impl FnOnce() -> Answer + UnwindSafe,
    ) {
        match handle_panic(|| format!("{context}()"), call) {
            Ok(Ok(())) => {}
            failure => report(context, error, failure),
        }
    }

    /// Has gdext meet the failure again. A resumed panic is not printed twice.
    #[cold]
    #[inline(never)]
    fn report(context: &CallContext, error: Option<&mut GDExtensionCallError>, failure: Result<Answer, PanicPayload>) {
        let failure = AssertUnwindSafe(failure);
        let again = move || { failure }.0.unwrap_or_else(|panic| panic.repanic());
        match error {
            Some(error) => godot::private::handle_fallible_varcall(context, error, again),
            None => godot::private::handle_fallible_ptrcall(context, again),
        }
    }
}
