//! A formula written in Rust, graded beside a bundled suite's own: `cargo run --example rust_version`.

use theorycheck::{Answers, Inputs, Problems, Project, Version};

/// How many touches end a round.
struct Clock;

impl Version for Clock {
    fn predict(&mut self, readings: &[Inputs], answers: &mut Answers) -> Result<(), String> {
        for reading in readings {
            match reading.number("life").zip(reading.number("damage")) {
                Some((life, damage)) => {
                    answers.push([("touches", (life / damage).ceil()), ("share", 100.0 * damage / life)])
                }
                None => answers.push_error("life or damage is blank"),
            }
        }
        Ok(())
    }
}

fn main() -> Result<(), Problems> {
    let report = Project::load(".")?.check().suite("clock").with_version("clock", "rust", Clock).run();
    for result in report.results() {
        println!("{}: {} exact, {} failed", result.version(), result.counts().exact, result.counts().failed);
    }
    Ok(())
}
