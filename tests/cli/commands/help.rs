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

#[test]
fn accept_and_review_offer_only_what_can_have_a_snapshot() {
    for command in ["accept", "review"] {
        let run =
            run_in(root(), &format!("{command} --help")).exits(0).says("only these of the suite's files");
        assert!(!run.out.contains("--expression") && !run.out.contains("PATH"), "{}", run.out);
    }
}
