//! `--help` and `completions`.

use crate::helpers::*;

#[test]
fn every_command_has_an_example_and_completions() {
    for command in command_names() {
        run_in(root(), &format!("{command} --help"))
            .exits(0)
            .says("Example")
            .says(&format!("theorycheck {command}"));
    }
    run_in(root(), "completions bash").exits(0).says("--fail-on");
    run_in(root(), "chekc").refuses("check");
}
