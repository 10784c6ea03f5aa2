//! Settings for `proptest!`.

use proptest::test_runner::{Config, RngSeed};

/// Runs this many cases, and the same ones every time.
pub fn seeded_cases(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    }
}
