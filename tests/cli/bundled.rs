//! The suites that ship with the project.

use crate::helpers::*;

#[test]
fn check_passes_and_every_reading_is_accepted() {
    let report = run_in(root(), "check --format json").exits(0).json();
    assert_eq!(report["warnings"], serde_json::json!([]));
    let suites = report["suites"].as_array().unwrap();
    assert!(!suites.is_empty() && suites.iter().all(|suite| suite["unguarded"] == 0));
    Folder::copy_of(root()).run("accept").exits(0).says("nothing to accept");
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
