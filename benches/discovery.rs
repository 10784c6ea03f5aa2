//! How many formulas `discover` finds: `cargo bench --bench discovery`. After `--`, `unseen` takes the problems
//! that the search was not tuned on, `fresh` or `rough` runs only that half, and a number draws other readings.

#[path = "../tests/support/problems.rs"]
mod problems;
#[path = "../tests/support/mod.rs"]
mod support;

fn main() {
    let has = |word: &str| std::env::args().any(|argument| argument == word);
    let seed = std::env::args().find_map(|argument| argument.parse().ok()).unwrap_or(0);
    let all = problems::load(if has("unseen") { "unseen" } else { "known" });
    for (start, other) in [("fresh", "rough"), ("rough", "fresh")] {
        if has(other) {
            continue;
        }
        let (mut solved, mut times) = (0, Vec::new());
        for problem in &all {
            let attempt = problem.attempt(seed, start == "rough");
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
        println!(
            "{start}: {solved} of {} solved; median {:.1} s, longest {:.1} s\n",
            all.len(),
            times[times.len() / 2],
            times[times.len() - 1]
        );
    }
}
