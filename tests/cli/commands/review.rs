//! `review`: accepting changes one set at a time.

use crate::helpers::*;

#[test]
fn with_no_terminal_review_points_to_accept() {
    accepted_hits().run("review").refuses("theorycheck accept");
}

#[test]
fn review_does_not_suggest_an_accept_that_would_be_refused() {
    let folder = Folder::with(&[("h.csv", "STR,damage\n10,52\n")]);
    let run = folder.run("review h.csv -e 'damage = 4 * STR + 12'").refuses("cannot have a snapshot");
    assert!(!run.err.contains("theorycheck accept"), "{}", run.err);
}

#[cfg(unix)]
#[test]
fn review_accepts_only_the_sets_that_get_a_yes() {
    let folder = Folder::with(&[("validate.toml", CONFIG), (V1, FORMULA)]);
    let sets = ["a.csv", "b.csv", "c.csv", "d.csv"];
    for set in sets {
        folder.write(&format!("fixtures/hits/{set}"), "STR,damage\n1,16\n");
    }
    // The first answer is not one of the choices, so the question is asked again.
    folder.run_in_terminal("review", "maybe\nskip\naccept\nquit\n").exits(0).says("Set 3 of 4");
    let has_snapshot = |set| folder.path(&format!("snapshots/hits/{set}@v1.snap")).exists();
    assert_eq!(sets.map(has_snapshot), [false, true, false, false]);
}
