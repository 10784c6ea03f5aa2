//! Changes since the snapshots were accepted, and which of them fail the run.

use crate::helpers::doubling_project::{DOUBLING_SET, doubling_project, write_formula};
use crate::helpers::*;

#[test]
fn each_kind_of_change_has_its_exit_code_at_each_fail_on_level() {
    fn off(folder: &Folder, by: &str) {
        folder.write(V1, format!("damage = 4 * STR + 12 + (match STR {{ {by}; _ => 0 }})"));
    }
    type Case = (fn(&Folder), &'static str, [i32; 5]);
    // The exit codes are for change, regression, failed, lenient and never.
    let cases: [Case; 14] = [
        (|_| {}, "", [0, 0, 0, 1, 0]),
        (|folder| off(folder, "10 => 1"), "regressed 1", [1, 1, 0, 1, 0]),
        (|folder| off(folder, "10 => 1 / 0"), "regressed 1", [1, 1, 1, 1, 0]),
        (|folder| off(folder, "20 => 2"), "improved 1", [1, 0, 0, 0, 0]),
        (|folder| off(folder, "20 => 4"), "shifted 1", [1, 0, 0, 1, 0]),
        (|folder| off(folder, "10 => -2; 20 => 2"), "regressed 1, improved 1", [1, 1, 0, 1, 0]),
        (|folder| folder.edit(SET, "b,20,94", "b,20,92"), "edited 1", [1, 1, 0, 0, 0]),
        (|folder| folder.edit(SET, "b,20,94,", "b,20,94,lag"), "edited 1", [1, 1, 0, 0, 0]),
        (|folder| append_to_set(folder, "c,1,17,\n"), "added 1", [0, 0, 0, 1, 0]),
        (|folder| append_to_set(folder, "c,1,99,\n"), "added 1", [1, 1, 1, 1, 0]),
        (|folder| folder.edit(SET, ",30,132,\n", ""), "removed 1", [1, 1, 0, 1, 0]),
        (
            |folder| std::fs::rename(folder.path(SET), folder.path("fixtures/hits/b.csv")).unwrap(),
            "moved 4",
            [0, 0, 0, 1, 0],
        ),
        (
            |folder| {
                folder.edit(
                    "validate.toml",
                    "[suites.hits.outputs]",
                    "luck = { type = \"int\", default = 1 }\n[suites.hits.outputs]",
                )
            },
            "",
            [0, 0, 0, 1, 0],
        ),
        (|folder| folder.write(SNAPSHOT, folder.read(SNAPSHOT).replace('\n', "\r\n")), "", [0, 0, 0, 1, 0]),
    ];
    for (index, (change, expected, codes)) in cases.into_iter().enumerate() {
        let folder = accepted_hits();
        change(&folder);
        assert_eq!(changes(&folder.run("--format json")), expected, "case {index}");
        assert_eq!(
            ["change", "regression", "failed", "lenient", "never"]
                .map(|level| folder.run(&format!("--fail-on {level}")).code),
            codes,
            "case {index}"
        );
        folder.run("accept").exits(0);
        assert_eq!(changes(&folder.run("--format json").exits(0)), "", "case {index}");
    }
}

#[test]
fn the_diff_shows_what_moved_and_what_to_run() {
    let folder = accepted_hits();
    folder.edit(SET, "a,10,52", "a,11,56");
    folder.edit(V1, "+ 12", "+ 13");
    insta::assert_snapshot!(folder.run("check -s hits").exits(1).out);
}

#[test]
fn a_long_list_of_changes_is_cut_short() {
    let folder = doubling_project();
    folder.write(
        DOUBLING_SET,
        (0..1000).fold("x,y\n".to_owned(), |rows, x| rows + &format!("{x},{}\n", 2 * x)),
    );
    folder.run("accept").exits(0);
    write_formula(&folder, "v1", "y = 2 * x + 1");
    let run = folder.run("").exits(1).says("1,000 regressed").says("900 more. Add --all");
    assert!(run.out.lines().count() < 300);
    assert_eq!(folder.run("--all").out.matches("regressed fixtures").count(), 1000);
}

#[test]
fn equal_readings_keep_their_disputes_when_their_set_is_renamed() {
    let folder = doubling_project();
    folder.write(DOUBLING_SET, "x,y,disputed\n10,20,\n10,20,lag\n");
    folder.run("accept").exits(0);
    folder.remove(DOUBLING_SET);
    folder.write("fixtures/s/b.csv", "x,y,disputed\n10,20,lag\n10,20,\n");
    assert_eq!(changes(&folder.run("--format json").exits(0)), "moved 2");
}

#[test]
fn tries_that_an_older_snapshot_lacks_only_warn() {
    let folder = hits("STR,damage\n10,52\n");
    let snapshot = "snapshots/hits/a.csv@v1.snap";
    folder.run("accept").exits(0);
    folder.write(SET, "STR,damage,damage 2\n10,52,60\n");
    folder.run("").exits(1);
    folder.edit(snapshot, ", with no draws or unknowns", "");
    folder.run("").exits(0).says("only the first try");
    folder.write(SET, "STR,damage,damage 2\n10,52,60\n11,56,99\n");
    folder.run("").exits(1).says("1 new reading failed");
}
