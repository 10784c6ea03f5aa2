//! How players lay out a table, in any format: headers, several tries in a row, and templates.

use super::{CLEAN, check_set};
use crate::helpers::spreadsheets::{check_in_every_format, first_sheet, hits_in_xlsx, zipped};
use crate::helpers::*;
use rust_xlsxwriter::Format;

#[test]
fn headers_and_ids_are_checked() {
    check_set("a.csv", "STR,strength,damage\n1,1,16\n", "").refuses("are both read as `STR`");
    check_set("a.csv", "SRT,damage\n1,16\n", "").refuses("a misspelling of `STR`");
    check_set("a.csv", "STR,damage,skill\n1,16,Scrach\n", "").refuses("did you mean `Scratch`");
    check_set("a.csv", "name,STR,damage\nx,1,16\n,1,16\n,1,16\nx,2,20\n", "")
        .refuses("already used by the reading at fixtures/hits/a.csv:2");
    check_set("a.csv", "2,20\nSTR,damage\n1,16\n", "").refuses("above the row that names the columns");
    check_set("a.csv", "STR,critcal,damage\n1,no,16\n", "").exits(0).says("did you mean `crit`");
    check_set("a.jsonl", "{\"STR\": 1, \"critcal\": true, \"damage\": 16}", "")
        .exits(0)
        .says("did you mean `crit`");
    check_set("a.csv", "STR,damage\n1,16\n2,\n", "").exits(0).says("1 row cannot be graded");
    check_set("a.csv", "STR,damage\n", "").refuses("no readings");
}

#[test]
fn a_header_may_have_two_rows() {
    for run in check_in_every_format("STR,Buffs,,damage\n,rally,haste,\n10,no,no,52\n") {
        assert_eq!(run.exits(0).scores(), [[1, 0, 0]]);
    }
    let merged = hits_in_xlsx(",Buffs\n,crit,haste\n10,yes,no,104\n", |book| {
        first_sheet(book)
            .merge_range(0, 0, 1, 0, "STR", &Format::new())
            .unwrap()
            .merge_range(0, 3, 1, 3, "damage", &Format::new())
            .unwrap();
    });
    assert_eq!(merged.run("--format json").exits(0).scores(), [[1, 0, 0]]);
    assert_eq!(
        hits("STR,Buffs,,damage\n,crit,haste,\n10,yes,no,104\n").run("--format json").scores(),
        [[1, 0, 0]]
    );
}

#[test]
fn a_header_may_come_again_only_in_the_same_order() {
    for run in check_in_every_format("STR,damage\n10,52\nSTR,damage\n11,56\n") {
        assert_eq!(run.exits(0).scores(), [[2, 0, 0]]);
    }
    for run in check_in_every_format("STR,damage\n10,52\ndamage,STR\n56,11\n") {
        run.refuses("in a different order");
    }
}

#[test]
fn the_empty_rows_of_a_template_are_passed_over() {
    for table in [
        "STR,damage,predicted\n10,52,52\n,,12\n,,12\n",
        "#,STR,damage\n1,10,52\n2,,\n3\n",
        "name,STR,crit,damage\n1,10,FALSE,52\n2,,FALSE,\n3,,FALSE,\n",
    ] {
        for run in check_in_every_format(table) {
            assert_eq!((run.scores(), run.err.as_str()), (vec![[1, 0, 0]], ""), "{table}");
        }
    }
}

#[test]
fn each_try_is_a_reading() {
    for table in [
        "STR,damage,damage 2,damage 3\n10,52,60,52\n",
        "STR,Damage #1,Damage #2,Damage #3,Damage #4\n10,52,60,,52\n",
        "STR 1,damage 1,STR 2,damage 2\n10,52,11,56\n1,99,,\n",
        "STR,damage\n10,52; 60; 52\n",
        "STR,damage,,\n,1,2,3\n10,52,60,52\n",
    ] {
        for run in check_in_every_format(table) {
            assert_eq!(run.scores(), [[2, 0, 1]], "{table}");
        }
    }
    for object in [
        r#"{"STR": 10, "damage": [52, 60, 52]}"#,
        r#"{"STR": 10, "damage": 52, "damage2": 60, "damage3": 52}"#,
    ] {
        assert_eq!(check_file("a.jsonl", object, "").scores(), [[2, 0, 1]]);
    }
    assert_eq!(
        hits("name,STR,damage,damage 2\nx,10,52,60\n").run("--format json").readings()[0]["id"],
        "x (try 2)"
    );
    check_file("a.csv", "STR,damage,damage 50\n10,52,60\n", "").exits(0).says("`damage 50` is ignored");
    assert_eq!(
        check_file("a.csv", "STR,damage,damage 2\n10,52,60\n", "-e 'damage = 52; damage2 = 60'").scores()[1],
        [2, 0, 0]
    );
}

#[test]
fn a_first_row_of_1_2_3_under_different_names_is_not_half_a_header() {
    let run = check_file("a.csv", "STR,damage\n1,2,3\n10,52\n", "").exits(2);
    assert_eq!(run.json()["problems"][0]["line"], 2);
    assert_eq!(run.scores(), [[1, 0, 0]]);
}

#[test]
fn no_try_is_dropped_in_silence() {
    for header in ["damage,damage try 2", "damage,damage.1", "1st damage,2nd damage"] {
        assert_eq!(
            check_file("a.csv", &format!("STR,{header}\n10,52,60\n"), "").scores(),
            [[1, 0, 1]],
            "{header}"
        );
    }
    for header in ["damage,", "damage,Try 2"] {
        for run in check_in_every_format(&format!("STR,{header}\n10,52,60\n")) {
            run.says("name the columns `damage 1`");
        }
    }
    check_file("a.jsonl", r#"{"STR": 10, "damage": 52, "damage9": 60}"#, "").says("`damage9` is ignored");
}

#[test]
fn a_file_that_cannot_be_read_says_why() {
    for run in check_in_every_format("STR,10,30\ndamage,52,132\n") {
        run.refuses("is sideways");
    }
    let locked = zipped(&[("META-INF/manifest.xml", b"<manifest:encryption-data/>")]);
    hits_with_file("a.ods", locked).run("").refuses("protected by a password");
    check_file("a.json", r#"[{"STR": 1, "STR": 2, "damage": 20}]"#, "").refuses("`STR` appears twice");
}

#[test]
fn only_sets_are_read_from_a_fixtures_folder() {
    let folder = hits(CLEAN);
    [".hidden.csv", "~$a.xlsx", "README.md", "notes.txt"]
        .into_iter()
        .for_each(|name| folder.write(&format!("fixtures/hits/{name}"), "junk"));
    assert_eq!(folder.run("").exits(0).err, "");
    folder.write("fixtures/hit/b.csv", CLEAN);
    folder.write("fixtures/hits/c.txt", CLEAN);
    folder.run("").says("in no suite's folder").says("looks like readings");
    folder.write("fixtures/hits/d.xls", "junk");
    folder.run("").refuses("save it as .xlsx");
}
