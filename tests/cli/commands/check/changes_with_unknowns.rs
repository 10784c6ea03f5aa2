//! Changes where the formula has unknowns.

use crate::helpers::unknowns_project::{UNKNOWN_DEF, UNKNOWNS_CONFIG, unknowns_project};
use crate::helpers::*;

const FIVE_HITS: &str = "Rat,122,30\nRat,152,40\nBat,100,28\nBat,131,38\nImp,90,10\n";

#[test]
fn new_readings_cannot_change_the_grades_of_accepted_ones() {
    let folder = unknowns_project("Rat,180,30\n");
    folder.run("accept").exits(0);
    let base = folder.copy();
    folder.run("add -s hits target=Rat ATK=100 damage=30").says("failed");
    folder.write("fixtures/hits/b.csv", "target,ATK,damage\nRat,103,31\n");
    assert_eq!(changes(&folder.run("--format json").exits(1)), "added 2");
    assert_eq!(
        changes(&folder.run(&format!("--format json --base '{}'", base.path("").display())).exits(0)),
        "added 2"
    );
    folder.run("accept").exits(0);
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
    folder.edit(V1, "1..200", "50..200");
    assert_eq!(changes(&folder.run("--format json").exits(1)), "regressed 2, improved 1");
}

#[test]
fn new_readings_cannot_change_the_grades_of_those_on_the_base() {
    let base = unknowns_project("Rat,180,30\n");
    let branch = unknowns_project("Rat,180,30\nRat,100,30\nRat,103,31\n");
    assert_eq!(
        changes(&branch.run(&format!("--format json --base '{}'", base.path("").display())).exits(0)),
        "added 2"
    );
}

#[test]
fn a_new_reading_does_not_take_the_place_of_an_accepted_one_like_it() {
    let folder = unknowns_project("Rat,180,30\nRat,183,31\nRat,100,30\n");
    folder.write("validate.toml", UNKNOWNS_CONFIG.replace("inputs =", "times = \"n\"\ninputs ="));
    folder.run("accept").exits(0);
    folder.write("fixtures/hits/0.csv", "target,ATK,damage,n\nRat,100,30,5\nRat,180,30,900\n");
    assert_eq!(changes(&folder.run("--format json")), "added 2");

    let folder = unknowns_project("Rat,100,30\nRat,100,40\n");
    folder.write(V1, "unknown DEF in 1..200 by target\ndamage = (ATK - DEF + previous(damage, 0)) // 3");
    folder.run("accept").exits(0);
    folder.write("fixtures/hits/0.csv", "target,ATK,damage\nRat,100,30\n");
    assert_eq!(changes(&folder.run("--format json").exits(0)), "added 1");
}

#[test]
fn unknowns_that_explain_nothing_are_a_regression() {
    let vacuous = "unknown DEF in 1..200 by target, ATK\ndamage = DEF";
    let known_def = "damage = (ATK - (match target { \"Rat\" => 31; \"Bat\" => 15; _ => 60 })) // 3";
    for (before, after) in
        [(UNKNOWN_DEF, vacuous), (known_def, UNKNOWN_DEF), (UNKNOWN_DEF, &UNKNOWN_DEF.replace("200", "999"))]
    {
        for command in ["accept", "check"] {
            let base = unknowns_project(FIVE_HITS);
            base.write(V1, before);
            base.run(command).exits(0);
            let head = base.copy();
            head.write(V1, after);
            let on_base = format!("--base '{}'", base.path("").display());
            let options = if command == "accept" { "" } else { &on_base };
            head.run(&format!("--fail-on regression {options}"))
                .exits(1)
                .says("5 shifted")
                .says("less likely under the formula");
            head.run("accept").exits(0);
            head.run(&on_base).exits(0).says("5 readings are worse than on the base branch");
        }
    }
}

#[test]
fn other_allowed_values_are_a_shift_and_another_name_is_no_change() {
    let folder = unknowns_project(FIVE_HITS);
    folder.run("accept").exits(0);
    for (formula, expected) in [
        (UNKNOWN_DEF.replace("DEF", "armour"), ""),
        (UNKNOWN_DEF.replace("ATK - DEF", "ATK - DEF + 1"), "shifted 5"),
        (UNKNOWN_DEF.replace("1..200", "1..100"), "shifted 5"),
        (UNKNOWN_DEF.replace("ATK - DEF", "ATK - DEF + (if target == \"Imp\" then 1 else 0)"), "shifted 1"),
    ] {
        folder.write(V1, formula);
        assert_eq!(changes(&folder.run("--fail-on regression --format json").exits(0)), expected);
    }
    folder.run("").exits(1).says("unknowns: the allowed values or the groups changed");
}

#[test]
fn new_readings_that_narrow_a_group_are_no_change_and_no_worsening() {
    let base = unknowns_project(FIVE_HITS);
    base.run("accept").exits(0);
    let on_base = format!("--base '{}'", base.path("").display());
    let narrowing = |set: &str, row: &str| {
        let head = base.copy();
        head.write(&format!("fixtures/hits/{set}"), format!("target,ATK,damage\n{row}\n"));
        assert_eq!(changes(&head.run("--format json").exits(0)), "added 1");
        head.run("accept").exits(0);
        assert!(!head.run(&on_base).exits(0).out.contains("worse"));
        head
    };
    // Two branches that each accepted a reading are merged.
    let merged = narrowing("b.csv", "Rat,153,40");
    let second_branch = narrowing("c.csv", "Rat,154,41");
    for file in ["fixtures/hits/c.csv", "snapshots/hits/c.csv@v1.snap"] {
        merged.write(file, second_branch.read(file));
    }
    merged.run("").exits(0).says("To update the snapshots");
}

#[test]
fn renaming_one_of_two_like_unknowns_is_no_change() {
    let folder = unknowns_project("Rat,10,23\nRat,20,43\nBat,10,35\nBat,20,65\n");
    let formula = "unknown m in 1..10 by target; unknown k in 1..10 by target; damage = ATK * m + k";
    folder.write(V1, formula);
    folder.run("accept").exits(0);
    folder.write(V1, formula.replace(" k", " z"));
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}

#[test]
fn a_roll_cannot_become_an_unknown_for_each_reading() {
    let folder = unknowns_project("Rat,10,11\nRat,20,23\nBat,30,32\nBat,40,44\n");
    folder.write(V1, "damage = ATK + random(1..4)");
    folder.run("accept").exits(0);
    folder.write(V1, "unknown k in 1..4 by ATK; damage = ATK + k");
    folder.run("--fail-on regression").exits(1).says("4 readings regressed");

    let folder = unknowns_project("Rat,10,11\nRat,20,21\nBat,30,34\nBat,40,44\n");
    folder.write(V1, "damage = ATK + random(1..4)");
    folder.run("accept").exits(0);
    folder.write(V1, "unknown k in 1..4 by target; damage = ATK + k");
    folder.run("--fail-on regression").exits(0).says("4 shifted");
}
