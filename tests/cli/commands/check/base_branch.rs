//! `--base`: comparing a pull request with the branch that it will be merged into.

use crate::helpers::doubling_project::{DOUBLING_SET, FIELDS, configure, doubling_project, write_formula};
use crate::helpers::*;

#[test]
fn the_base_catches_changes_to_readings_that_nobody_accepted() {
    let base = accepted_hits();
    append_to_set(&base, "new,40,172,\nold miss,50,999,\n");
    let with = |change: &dyn Fn(&Folder)| {
        let branch = base.copy();
        change(&branch);
        branch.run(&format!("--format json --base '{}'", base.path("").display()))
    };
    with(&|_| {}).exits(0);
    assert_eq!(
        changes(&with(&|branch| branch.edit(V1, "12", "(if STR == 40 then 13 else 12)")).exits(1)),
        "regressed 1"
    );
    assert_eq!(changes(&with(&|branch| branch.edit(SET, "new,40,172", "new,41,176")).exits(1)), "edited 1");
    assert_eq!(changes(&with(&|branch| branch.edit(SET, "old miss,50,999,\n", "")).exits(1)), "removed 1");
    with(&|branch| append_to_set(branch, "newer,60,999,\n")).exits(0).says("just as badly");
    let breaks_new_reading = |branch: &Folder| {
        append_to_set(branch, "newer,60,252,\n");
        branch.edit(V1, "12", "(if STR == 60 then 13 else 12)");
    };
    assert_eq!(changes(&with(&breaks_new_reading).exits(1)), "regressed 1");
    let deletes_snapshot = |branch: &Folder| {
        branch.remove(SNAPSHOT);
        branch.edit(V1, "12", "(if STR == 10 then 13 else 12)");
    };
    assert_eq!(changes(&with(&deletes_snapshot).exits(1)), "regressed 1");
    base.run("--base nowhere").refuses("--base");
}

#[test]
fn a_deleted_suite_that_was_never_accepted_is_removed() {
    let base = doubling_project();
    let head = base.copy();
    base.write("validate.toml", base.read("validate.toml") + "[suites.t]\n" + FIELDS);
    base.write("formulas/t/v1.formula", "y = x");
    base.write("fixtures/t/a.csv", "x,y\n1,1\n");
    check_against(&base, &head, "")
        .exits(1)
        .says("1 reading removed")
        .says("accept it on the base branch first");
    base.run("accept -s t").exits(0);
    check_against(&base, &head, "").exits(0);
}

#[test]
fn a_branch_cannot_turn_off_snapshots_or_lower_fail_on_for_itself() {
    let base = doubling_project();
    for (top, suite, note) in [
        ("", "snapshots = false", "in a separate pull request"),
        ("fail-on = \"never\"", "", "the base branch's `change` is used"),
    ] {
        let head = base.copy();
        configure(&head, top, suite);
        check_against(&base, &head, "").exits(0);
        write_formula(&head, "v1", "y = 2 * x + 1");
        check_against(&base, &head, "").exits(1).says("2 readings regressed").says(note);
        check_against(&base, &head, "--fail-on never").exits(0);
    }
}

#[test]
fn a_renamed_version_and_an_emptied_set_can_be_accepted() {
    let base = doubling_project();
    base.write("fixtures/s/b.csv", "x,y\n5,10\n");
    base.run("accept").exits(0);
    let head = base.copy();
    head.remove("formulas/s/v1.formula");
    write_formula(&head, "v2", "y = 2 * x");
    configure(&head, "", "current = \"v2\"");
    head.write("fixtures/s/b.csv", "x,y\n");
    head.write(DOUBLING_SET, head.read(DOUBLING_SET) + "5,10\n");
    check_against(&base, &head, "").exits(1);
    head.run("accept").exits(0);
    check_against(&base, &head, "").exits(0);
}

#[test]
fn the_advice_on_removing_an_unaccepted_reading_works() {
    let base = doubling_project();
    base.run("accept").exits(0);
    let head = base.copy();
    let accepted = base.read(DOUBLING_SET);
    base.write(DOUBLING_SET, accepted + "7,99\n");
    let run = check_against(&base, &head, "").exits(1).says("in a `disputed` column");
    assert!(!run.out.contains("theorycheck accept"), "{run:?}");
    head.write(DOUBLING_SET, "x,y,disputed\n10,20,\n60,120,\n7,99,a slip\n");
    check_against(&base, &head, "").exits(1).says("theorycheck accept");
    head.run("accept").exits(0);
    check_against(&base, &head, "").exits(0);
}

#[test]
fn a_new_reading_with_a_misspelt_key_is_told_the_nearest_key() {
    let base = doubling_project();
    base.edit("validate.toml", "x = { type = \"int\" }", "x = { type = \"text\" }");
    write_formula(&base, "v1", "table t = \"t.csv\" by x; y = t[x].y");
    base.write("formulas/s/t.csv", "x,y\nMetagross,80\nMew,100\n");
    base.write(DOUBLING_SET, "x,y\nMew,100\n");
    let head = base.copy();
    head.write(DOUBLING_SET, "x,y\nMew,100\nMetagros,80\n");
    let run = check_against(&base, &head, "").exits(0);
    assert!(run.err.contains("Metagross") && !run.out.contains("did not break it"), "{run:?}");
}

fn rename(folder: &Folder, from: &str, to: &str) {
    std::fs::rename(folder.path(from), folder.path(to)).unwrap();
}

#[test]
fn a_renamed_suite_is_compared_with_the_suite_on_the_base() {
    for command in ["accept", "check"] {
        let base = doubling_project();
        base.run(command).exits(0);
        let head = doubling_project();
        rename(&head, "fixtures/s", "fixtures/t");
        rename(&head, "formulas/s", "formulas/t");
        head.edit("validate.toml", "suites.s", "suites.t");
        check_against(&base, &head, "").exits(0);
        head.write("formulas/t/v1.formula", "y = 2 * x + 1");
        check_against(&base, &head, "").exits(1).says("2 readings regressed");
        head.run("accept").exits(0);
        check_against(&base, &head, "").exits(0);
    }
}

#[test]
fn a_new_name_and_a_deleted_snapshot_hide_no_removed_reading() {
    let base = doubling_project();
    base.run("accept").exits(0);
    let head = doubling_project();
    head.remove(DOUBLING_SET);
    head.write("fixtures/s/b.csv", "x,y\n10,20\n");
    check_against(&base, &head, "").exits(1).says("1 reading removed").says("theorycheck accept");
    head.run("accept").exits(0);
    check_against(&base, &head, "").exits(0);

    let head =
        Folder::with(&[("formulas/t/v1.formula", "z = 2 * x + 1"), ("fixtures/t/a.csv", "x,z\n10,20\n")]);
    head.write("validate.toml", "[suites.t]\ninputs.x.type = 'int'\noutputs.z = {}");
    check_against(&base, &head, "").exits(1).says("2 readings removed");
    head.run("accept").exits(0);
    check_against(&base, &head, "").exits(0);
}

/// The lines of the readings that are listed as worse than on the base branch.
fn worse_lines(run: &Run) -> Vec<u64> {
    let listed = run.results()[0]["worse_than_base"].as_array().cloned().unwrap_or_default();
    listed.iter().map(|change| change["line"].as_u64().unwrap()).collect()
}

#[test]
fn a_reading_that_got_worse_is_listed_though_it_was_accepted() {
    for command in ["check", "accept"] {
        let base = doubling_project();
        base.run(command).exits(0);
        base.write(DOUBLING_SET, base.read(DOUBLING_SET) + "7,14\n");
        let head = base.copy();
        write_formula(&head, "v1", "y = 2 * x + (if x == 7 then 1 else 0)");
        let unaccepted = check_against(&base, &head, "--format json").exits(1);
        assert_eq!((changes(&unaccepted).contains("regressed 1"), worse_lines(&unaccepted)), (true, vec![]));
        head.run("accept").exits(0);
        assert_eq!(worse_lines(&check_against(&base, &head, "--format json").exits(0)), [4]);
        check_against(&base, &head, "")
            .says("1 reading is worse than on the base branch")
            .says("14 exact 15 lenient");
        check_against(&base, &head, "--format markdown")
            .says("Worse than on the base branch")
            .says("a.csv:4");
        check_against(&base, &head, "--format github")
            .says("::warning file=fixtures/s/a.csv,line=4,title=worse than on the base branch");
    }
}

#[test]
fn a_suite_with_no_snapshots_lists_what_got_worse_and_nothing_else() {
    let base = doubling_project();
    configure(&base, "", "current = \"v1\"\nsnapshots = false");
    base.write(DOUBLING_SET, "x,y\n10,20\n60,121\n");
    let head = base.copy();
    assert_eq!(worse_lines(&check_against(&base, &head, "--format json").exits(0)), [0; 0]);
    write_formula(&head, "v1", "y = 2 * x + 1");
    let run = check_against(&base, &head, "--format json").exits(0);
    assert_eq!((changes(&run), worse_lines(&run)), (String::new(), vec![2]));
    check_against(&base, &head, "--format github").says("line=2,title=worse than on the base branch");
}

#[test]
fn an_accepted_switch_lists_what_the_new_version_makes_worse() {
    let base = doubling_project();
    base.run("accept").exits(0);
    let head = base.copy();
    head.remove("formulas/s/v1.formula");
    write_formula(&head, "v2", "y = min(2 * x, 119)");
    configure(&head, "", "current = \"v2\"");
    head.run("accept").exits(0);
    assert_eq!(worse_lines(&check_against(&base, &head, "--format json").exits(0)), [3]);
}
