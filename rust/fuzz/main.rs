//! Fuzzes the decoder that the environment variable `FOOTHOLD_FUZZ` names.

#![no_main]

use std::sync::LazyLock;

use foothold_trials::fuzzing::{TARGETS, Target};

static TARGET: LazyLock<Target> = LazyLock::new(|| {
    let name = std::env::var("FOOTHOLD_FUZZ").unwrap_or_default();
    TARGETS.into_iter().find(|target| target.0 == name).expect("FOOTHOLD_FUZZ names a target")
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| TARGET.1(bytes));
