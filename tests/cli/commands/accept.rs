//! `accept`: which snapshots it writes and removes, and what it refuses.

use crate::helpers::doubling_project::{DOUBLING_SET, configure, doubling_project, write_formula};
use crate::helpers::*;

#[test]
fn accept_says_when_a_new_reading_fails_and_check_says_why_it_then_passes() {
    let folder = hits("STR,damage\n10,52\n20,500\n");
    folder.run("accept").exits(0).says("2 added (this version fails or has no answer on 1 new reading)");
    folder.run("check").exits(0).says("The check passes because these failures were accepted earlier.");
}

#[test]
fn accept_removes_what_is_gone_and_rewrites_nothing_else() {
    let folder = hits(FOUR_READINGS);
    folder.write("formulas/hits/v2.formula", FORMULA);
    folder.write("fixtures/hits/deep/b.csv", "STR,damage\n1,16\n");
    folder.run("accept").exits(0);
    let modified = || folder.path(SNAPSHOT).metadata().unwrap().modified().unwrap();
    let before = modified();
    ["formulas/hits/v2.formula", "fixtures/hits/deep/b.csv"].into_iter().for_each(|name| folder.remove(name));
    assert_eq!(changes(&folder.run("--format json").exits(1)), "removed 1, removed 5");
    folder.run("accept").exits(0).says("3 snapshots changed");
    assert_eq!((folder.path("snapshots/hits").read_dir().unwrap().count(), modified()), (1, before));
}

#[test]
fn a_narrowed_run_judges_and_accepts_only_what_it_covers() {
    let folder = hits(FOUR_READINGS);
    folder.write("fixtures/hits/b.csv", "STR,damage\n1,16\n");
    folder.run("accept").exits(0);
    folder.edit(V1, "+ 12", "+ 11");
    assert_eq!(changes(&folder.run("--where 'STR == 30' --format json")), "regressed 2");
    folder.run("accept --where 'STR == 30'").exits(0);
    folder.run("accept fixtures/hits/b.csv").exits(0);
    folder.run("fixtures/hits/b.csv").exits(0);
    assert_eq!(changes(&folder.run("--format json")), "regressed 2");
}

#[test]
fn a_set_with_unreadable_rows_is_never_accepted() {
    let folder = accepted_hits();
    let before = folder.read(SNAPSHOT);
    folder.edit(SET, "a,10", "a,ten");
    folder.run("accept").refuses("was not accepted");
    assert_eq!((folder.read(SNAPSHOT), changes(&folder.run("--format json"))), (before, String::new()));
}

#[test]
fn a_damaged_snapshot_says_how_to_repair_it() {
    for (from, to, cause) in [
        ("end\n", "", "part of it may be missing"),
        ("\"b\"", "<<<<<<< HEAD\n\"b\"", "merge-conflict"),
        (" exact", " exa", "this line cannot be read"),
    ] {
        let folder = accepted_hits();
        folder.edit(SNAPSHOT, from, to);
        folder.run("").refuses(cause).says("theorycheck accept");
        folder.run("accept").exits(0);
        folder.run("").exits(0);
    }
    let folder = accepted_hits();
    folder.edit(SNAPSHOT, "format: 1", "format: 4");
    folder.run("accept").refuses("newer theorycheck");
}

#[test]
fn two_branches_that_each_add_a_set_merge_cleanly() {
    let folder = accepted_hits();
    let git = |line: &str| {
        let words =
            crate::support::words(&format!("-c user.name=test -c user.email=test@example.com {line}"));
        assert!(
            std::process::Command::new("git")
                .args(words)
                .current_dir(folder.path(""))
                .output()
                .unwrap()
                .status
                .success(),
            "{line}"
        );
    };
    ["init -b main", "add -A", "commit -m start"].into_iter().for_each(git);
    for branch in ["one", "two"] {
        git(&format!("checkout -b {branch} main"));
        folder.write(&format!("fixtures/hits/{branch}.csv"), "STR,damage\n1,16\n");
        folder.run("accept").exits(0);
        ["add -A", "commit -m add"].into_iter().for_each(git);
    }
    git("merge one -m merge");
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}

#[test]
fn the_old_current_version_is_not_accepted_without_the_new_one() {
    let folder = doubling_project();
    write_formula(&folder, "v2", "y = 2 * x + 1");
    folder.run("accept").exits(0);
    configure(&folder, "", "current = \"v2\"");
    folder.run("accept -f v1").refuses("accept both versions together");
    folder.run("--fail-on regression").exits(1);
    folder.run("accept -f v2").exits(0);
    folder.run("accept -f v1").exits(0);
    folder.run("").exits(0);
}

#[test]
fn a_reading_accepted_under_one_current_version_is_new_to_the_other() {
    let folder = doubling_project();
    write_formula(&folder, "v2", "y = 2 * x + 1");
    configure(&folder, "", "current = [\"v1\", \"v2\"]");
    folder.run("accept").exits(0);
    folder.write(DOUBLING_SET, folder.read(DOUBLING_SET) + "7,14\n");
    folder.run("accept -f v1").exits(0);
    assert_eq!(changes(&folder.run("--format json").exits(0)), "added 1");
}

#[test]
fn a_set_renamed_in_case_or_accents_keeps_its_settings_and_snapshot() {
    let folder = hits_with_file("Épée.csv", "damage\n52\n".into());
    folder.write(
        "validate.toml",
        format!(
            "{CONFIG}[[suites.hits.sets]]\nfiles = \"fixtures/hits/Épée.csv\"\ninputs = {{ STR = 10 }}\n"
        ),
    );
    folder.run("accept").exits(0);
    std::fs::rename(
        folder.path("fixtures/hits/Épée.csv"),
        folder.path("fixtures/hits/e\u{301}pe\u{301}e.csv"),
    )
    .unwrap();
    folder.run("accept").exits(0);
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}

#[test]
fn accepting_some_readings_claims_nothing_about_the_others() {
    let folder = accepted_hits();
    append_to_set(&folder, "c,40,172,\n");
    folder
        .run("accept --where 'STR == 10'")
        .exits(0)
        .says("There is nothing to accept for the readings and versions that this run covered.");
}
