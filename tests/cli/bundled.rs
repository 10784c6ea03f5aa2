//! The suites that ship with the project.

use crate::helpers::*;

#[test]
fn the_gate_is_green_and_every_reading_is_accepted() {
    let report = run_in(root(), "check --format json").exits(0).json();
    assert_eq!(report["warnings"], serde_json::json!([]));
    assert!(report["suites"].as_array().unwrap().iter().all(|suite| suite["unguarded"] == 0));
    Folder::copy_of(root()).run("accept").exits(0).says("up to date");
}

#[test]
fn capsule_monsters_scores_as_published() {
    assert_eq!(
        run_in(root(), "-s capsule-monsters --format json").scores(),
        [[33, 19, 17], [54, 15, 0], [66, 3, 0]]
    );
}

#[test]
fn a_stage_fills_in_the_map() {
    let reading = "monster=Light symbol_rate=122 land_rate=100 map_rate=114 base_pp=198 base_at=102 base_df=29 symbol='Light 100' land='Earth 30'";
    run_in(root(), &format!("calc -s capsule-monsters {reading} stage=Bakura"))
        .exits(0)
        .says("pp = 198 at = 97 df = 66");
    run_in(root(), &format!("calc -s capsule-monsters {reading} stage=bakrua"))
        .refuses("did you mean `bakura`");
}

#[test]
fn the_client_shield_is_one_lower_in_doubles() {
    let calc = |version| {
        run_in(root(), &format!("calc -s dragon-shield -f {version} hp=5425 max_hp=13775 level=9")).exits(0)
    };
    calc("tooltip").says("shield = 7476");
    calc("client").says("shield = 7475");
}

#[test]
fn insta_reads_every_snapshot() {
    let files: Vec<_> = walkdir::WalkDir::new(root().join("snapshots"))
        .into_iter()
        .flatten()
        .filter(|entry| entry.file_type().is_file())
        .collect();
    assert!(files.len() > 10);
    for file in files {
        let snapshot = insta::Snapshot::from_file(file.path()).unwrap();
        assert!(snapshot.metadata().description().unwrap().starts_with("theorycheck grades"));
        assert!(snapshot.as_text().unwrap().to_string().starts_with("format: "));
    }
}

#[test]
fn the_report_fits_eighty_columns_and_has_colour_only_when_asked() {
    let run = run_in(root(), "check --all");
    assert!(run.out.lines().all(|line| unicode_width::UnicodeWidthStr::width(line) <= 80), "{}", run.out);
    assert!(!run.out.contains('\x1b'));
    assert!(run_in(root(), "--color always").out.contains('\x1b'));
    let forced = |no_color| {
        crate::support::command(root(), "check")
            .env("CLICOLOR_FORCE", "1")
            .env("NO_COLOR", no_color)
            .output()
            .unwrap()
            .stdout
            .contains(&0x1b)
    };
    assert_eq!([forced(""), forced("1")], [true, false]);
}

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
