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
