//! How many planted formulas `fit` recovers: `cargo bench --bench recovery`. A number after `--` is the first seed.

#[path = "../tests/support/planted.rs"]
mod planted;
#[path = "../tests/support/mod.rs"]
mod support;

const FORMULAS: u64 = 50;

fn main() {
    let start = std::time::Instant::now();
    let first_seed: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let seeds = first_seed..first_seed + FORMULAS;
    let recovered = seeds.filter(|seed| planted::is_recovered(*seed, "")).count();
    println!("{recovered} of {FORMULAS} recovered in {:.0?}", start.elapsed());
}
