//! How many planted formulas `fit` recovers: `cargo bench --bench recovery`.

#[path = "../tests/support/planted.rs"]
mod planted;
#[path = "../tests/support/mod.rs"]
mod support;

const FORMULAS: u64 = 50;

fn main() {
    let start = std::time::Instant::now();
    let first: u64 = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let recovered = (first..first + FORMULAS).filter(|seed| planted::is_recovered(*seed, "")).count();
    println!("{recovered} of {FORMULAS} recovered in {:.0?}", start.elapsed());
}
