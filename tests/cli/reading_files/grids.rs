//! `--across`: a table whose headings are values of an input.

use crate::helpers::spreadsheets::xlsx_bytes;
use crate::helpers::*;

const PRODUCT: &str = "-e 'base = 10 * step; growth = base + level' --across level --format json";

fn check_grid(table: &str) -> [Run; 2] {
    let folder = Folder::with(&[("a.csv", table)]);
    folder.write("a.xlsx", xlsx_bytes(table));
    ["a.csv", "a.xlsx"].map(|file| folder.run(&format!("{file} {PRODUCT}")))
}

#[test]
fn each_cell_is_a_reading_and_its_heading_gives_a_number() {
    for header in
        ["step,1,2", "step,Lv. 1,Lv.2", "step,1x G,2xG", "step,level 1,level 2", ",+1,+2", "level,Lv-1,Lv-2"]
    {
        for run in check_grid(&format!("{header}\n1,11,12\n2,21,NA\n3,,\n4,41,49\n")) {
            assert_eq!((run.scores(), run.err.as_str()), (vec![[4, 0, 1]], ""), "{header}");
            assert_eq!(run.readings()[0]["inputs"], serde_json::json!({"step": 4, "level": 2}));
            assert!(run.readings()[0].get("try").is_none());
        }
    }
}

#[test]
fn remarks_and_summaries_are_no_values() {
    for run in check_grid("step,1,2,Total,note\n1,11,12,23,5\n2,21,22,43,\nTotal,32,34,66,\n") {
        assert_eq!(run.exits(0).scores(), [[4, 0, 0]]);
    }
}

#[test]
fn a_heading_that_is_no_value_is_refused() {
    for header in ["step,1,speed", "step,1,2-3"] {
        for run in check_grid(&format!("{header}\n1,11,12\n2,21,22\n")) {
            run.refuses("is not a value of `level`");
        }
    }
    let folder = Folder::with(&[("a.csv", "step,1,2\n1,11,12\n")]);
    folder.run("a.csv -e 'a = step; b = level' --across level").refuses("one output");
    hits("STR,1,2\n1,11,12\n").run("--across critt").refuses("did you mean `crit`");
}

#[test]
fn with_no_formula_the_first_column_is_the_other_input() {
    let folder = Folder::with(&[("a.csv", "Weapon,Rat,Snow Owl\nSword,10,20\nAxe,11,21\nTotal,21,41\n")]);
    folder.run("init a.csv --across enemy").refuses("--outputs");
    folder.run("init a.csv --across enemy --outputs damage").exits(0);
    folder.write(
        "formulas/a/v1.formula",
        "damage = (if enemy == \"Rat\" then 10 else 20) + (if Weapon == \"Axe\" then 1 else 0)",
    );
    assert_eq!(folder.run("--format json").exits(0).scores(), [[4, 0, 0]]);
    folder.run("add fixtures/a/a.csv Weapon=Axe enemy=Rat damage=1").refuses("cannot be added");

    let rows: String = (1..9).map(|row| format!("{row},{},{},{}\n", row * 2, row * 3, row * 5)).collect();
    let folder = Folder::with(&[("a.csv", &format!(",x2,x3,x5\n{rows}"))]);
    let found = folder.run("discover a.csv --across factor --outputs y --save y.formula");
    found.exits(0).says("exact on all 24");
    assert_eq!(folder.run("a.csv --across factor -f y.formula --format json").scores(), [[24, 0, 0]]);
}

#[test]
fn a_heading_that_is_blank_repeated_or_unlike_the_others_is_refused() {
    for (header, cause) in [
        ("step,1,,3", "has no heading"),
        ("step,1,2,2", "both give `2`"),
        ("step,1x,2x,ratio 3", "not written like the others"),
    ] {
        for run in check_grid(&format!("{header}\n1,11,12,13\n2,21,22,23\n")) {
            run.refuses(cause);
        }
    }
}

#[test]
fn a_name_that_sounds_like_a_summary_or_a_remark_is_a_value_if_its_cells_say_so() {
    for (table, readings) in [
        ("level,Ann,Max,Bo\n1,10,20,30\n2,20,40,60\n", 6),
        ("level,Ann,Bo,Max\n1,10,20,20\n2,20,40,40\n", 4),
        ("level,Ann,Bo,Max\n1,10g,10g,99g\n2,20g,20g,99g\n", 6),
        ("level,Zelda,Link\n1,10,\n2,20,40\n", 3),
        ("level,Ann,Bo,Link\n1,10,20,see wiki\n2,20,40,\n", 4),
    ] {
        let folder = Folder::with(&[("a.csv", table)]);
        folder.run("init a.csv --across hero --outputs HP").exits(0);
        assert_eq!(folder.run("--format json").json()["suites"][0]["readings"], readings, "{table}");
    }
}

#[test]
fn a_corner_may_name_both_inputs() {
    for run in check_grid("step \\ level,1,2\n1,11,12\n2,21,22\n") {
        assert_eq!(run.exits(0).scores(), [[4, 0, 0]]);
    }
}

#[test]
fn grids_with_blank_corners_may_be_stacked() {
    for run in check_grid(",1,2\n1,11,12\n2,21,22\n,,\n,3,4\n1,13,14\n2,23,24\n") {
        run.refuses("--range A5:C");
    }
}

#[test]
fn a_blank_column_cuts_nothing_off_a_grid() {
    for header in ["step,1,2,,3,4", "step,1x G,2x G,,3x G,4x G"] {
        for run in check_grid(&format!("{header}\n1,11,12,,13,14\n2,21,22,,23,24\n")) {
            assert_eq!(run.exits(0).scores(), [[8, 0, 0]], "{header}");
        }
    }
}

#[test]
fn numbers_with_no_heading_at_either_end_get_a_warning() {
    for table in ["step,1,2,\n1,11,12,99\n2,21,22,99\n", "step,,1,2\n1,99,11,12\n2,99,21,22\n"] {
        for run in check_grid(table) {
            assert_eq!(run.says("has no heading").scores(), [[4, 0, 0]], "{table}");
        }
    }
}
