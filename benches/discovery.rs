//! How many formulas `discover` finds: `cargo bench --bench discovery`.
//!
//! These words may follow `--`:
//! - `unseen` takes the problems that the search was not tuned on.
//! - `fresh` or `rough` runs only the searches that start from nothing, or only those that start from a rough formula.
//! - A number seeds other readings.

#[path = "../tests/support/problems.rs"]
mod problems;
#[path = "../tests/support/mod.rs"]
mod support;

use problems::{Problem, Start};

fn main() {
    let has_argument = |word: &str| std::env::args().any(|argument| argument == word);
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let problems = problems::load(if has_argument("unseen") { "unseen" } else { "known" });
    if !has_argument("rough") {
        println!("fresh: {}\n", attempt_each(&problems, seed, Start::Fresh));
    }
    if !has_argument("fresh") {
        println!("rough: {}\n", attempt_each(&problems, seed, Start::Rough));
    }
}

/// Prints a line for each problem, and returns a summary.
fn attempt_each(problems: &[Problem], seed: u64, start: Start) -> String {
    let mut solved = 0;
    let mut times = Vec::new();
    for problem in problems {
        let attempt = problem.attempt(seed, start);
        let verdict = if attempt.is_solved { "solved" } else { "MISSED" };
        println!(
            "{verdict} {:18} {:5.1} s  {:11}  {}",
            problem.name,
            attempt.seconds,
            attempt.status,
            attempt.formula.trim().replace('\n', "; ")
        );
        solved += usize::from(attempt.is_solved);
        times.push(attempt.seconds);
    }
    times.sort_by(f64::total_cmp);
    let median = times[times.len() / 2];
    let longest = times[times.len() - 1];
    format!("{solved} of {} solved; median {median:.1} s, longest {longest:.1} s", problems.len())
}
