//! A quick run of the fuzzers' targets. `cargo xtask fuzz` is the long one.

use foothold_trials::fuzzing::{TARGETS, seeds};

#[test]
fn mutated_input_causes_no_panic_and_no_large_allocation() {
    let mut rng = fastrand::Rng::with_seed(1);
    for (name, seed) in seeds() {
        let (_, target) = TARGETS.into_iter().find(|target| name.starts_with(target.0)).unwrap();
        for _ in 0..100 {
            let mut bytes = seed.clone();
            for _ in 0..rng.usize(1..4) {
                let at = rng.usize(..bytes.len());
                match rng.u8(..4) {
                    0 => bytes[at..].iter_mut().take(rng.usize(1..9)).for_each(|byte| *byte = 0xff),
                    _ => bytes[at] = rng.u8(..),
                }
            }
            let most = allocation_counter::measure(|| target(&bytes)).bytes_max;
            assert!(most < 8 << 20, "{name} took {most} bytes");
        }
    }
}
