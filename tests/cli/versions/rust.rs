//! Versions written in Rust, through the library.

use crate::helpers::*;

#[test]
fn a_version_in_rust_is_graded_through_the_library() {
    struct Late(Vec<i64>);
    impl theorycheck::Version for Late {
        fn predict(
            &mut self,
            readings: &[theorycheck::Inputs],
            _: &mut theorycheck::Answers,
        ) -> Result<(), String> {
            self.0.extend(readings.iter().filter_map(|reading| reading.integer("STR")));
            Ok(())
        }
        fn finish(&mut self, answers: &mut theorycheck::Answers) -> Result<(), String> {
            self.0.iter().for_each(|strength| answers.push([("damage", 5 * strength + 2)]));
            Ok(())
        }
    }
    let folder = hits("STR,damage\n10,52\n11,56\n20,92\n");
    let report = theorycheck::Project::load(folder.path(""))
        .unwrap()
        .check()
        .with_version("hits", "rust", Late(Vec::new()))
        .run();
    let counts = report.results()[1].counts();
    assert_eq!((counts.exact, counts.lenient, counts.failed, report.passed()), (1, 1, 1, false));
}
