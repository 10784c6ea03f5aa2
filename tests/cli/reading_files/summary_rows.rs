//! Rows that sum up those above them, and readings that only look as if they did.

use crate::helpers::spreadsheets::{check_in_every_format, first_sheet, hits_in_xlsx};
use crate::helpers::*;
use rust_xlsxwriter::Formula;

#[test]
fn summaries_are_passed_over_with_a_warning() {
    let readings = "name,STR,damage\nRat,10,52\nBat,30,132\nCat,81,336\n";
    for summary in [
        "Median,30,132",
        "Min,10,52\nMax,81,336",
        "Average damage,,173.3",
        "Average (no crits),40.33333,173.33333",
        "STR total:,121,520",
        ",,520",
        ",Total,520",
    ] {
        for run in check_in_every_format(&format!("{readings}{summary}\n")) {
            assert_eq!(run.exits(0).says("is not graded").scores(), [[3, 0, 0]], "{summary}");
        }
    }
    for run in check_in_every_format(&format!(
        "{readings}Total,121,520\nOwl,1,16\nElk,2,20\nSubtotal,3,36\nGrand total,124,556\n"
    )) {
        assert_eq!(run.exits(0).scores(), [[5, 0, 0]]);
    }
    let json = r#"[{"STR": 10, "damage": 52}, {"STR": 30, "damage": 132}, {"STR": "Average", "damage": 92}]"#;
    assert_eq!(check_file("a.json", json, "").says("the average").scores(), [[2, 0, 0]]);
}

#[test]
fn readings_that_only_resemble_summaries_stay() {
    for last in ["Max,20,92", "Mean Look,20,92", "Elk,20,92"] {
        for run in check_in_every_format(&format!("name,STR,damage\nRat,10,52\nBat,30,132\n{last}\n")) {
            assert_eq!((run.scores(), run.err.as_str()), (vec![[3, 0, 0]], ""), "{last}");
        }
    }
    assert_eq!(check_file("a.csv", "STR,damage,note\n10,51,\n10,52,\n10,52,max\n", "").scores(), [[2, 1, 0]]);
}

#[test]
fn a_formula_over_its_own_column_is_a_summary() {
    let folder = hits_in_xlsx("STR,damage\n10,52\n30,132\n20\n", |book| {
        _ = first_sheet(book).write(3, 1, Formula::new("=AVERAGE(B2:B3)").set_result("92")).unwrap()
    });
    assert_eq!(folder.run("--format json").says("is not graded").scores(), [[2, 0, 0]]);
}

#[test]
fn a_formula_that_only_builds_on_the_rows_above_is_a_reading() {
    let folder = hits_in_xlsx("STR,damage\n10,52\n30,132\n40\n", |book| {
        _ = first_sheet(book).write(3, 1, Formula::new("=MAX(B2:B3)+40").set_result("172")).unwrap()
    });
    assert_eq!(folder.run("--format json").scores(), [[3, 0, 0]]);
}

#[test]
fn a_row_with_all_its_inputs_and_no_label_is_a_reading() {
    let folder = Folder::with(&[("a.csv", "level,xp\n1,100\n2,150\n3,250\n")]);
    assert_eq!(folder.run("a.csv -e 'xp = 50 * level + 50' --format json").exits(1).scores(), [[2, 0, 1]]);
    for run in check_in_every_format("name,STR,damage\nRat,10,52\nBat,30,132\n,40,184\n") {
        assert_eq!(run.exits(1).scores(), [[2, 0, 1]]);
    }
}

#[test]
fn a_name_with_a_summary_word_in_it_is_no_label() {
    for run in check_in_every_format("name,STR,damage\nBite,10,52\nClaw,20,92\nTotal Eclipse,30,144\n") {
        assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 1]], ""));
    }
    let folder =
        Folder::with(&[("a.csv", "enemy,damage\nAverage Joe,98\nAverage Joe,100\nAverage Joe,99\n")]);
    let run = folder.run("a.csv -e 'damage = random(98..100)' --format json").exits(0);
    assert_eq!((run.scores(), run.err.as_str()), (vec![[3, 0, 0]], ""));
}

#[test]
fn a_summary_word_that_names_another_reading_is_no_label() {
    let table = "size,STR,damage\nSmall,10,52\nLarge,30,132\nAverage,20,92\nSmall,1,16\nAverage,70,292\n";
    for run in check_in_every_format(table) {
        assert_eq!((run.scores(), run.err.as_str()), (vec![[5, 0, 0]], ""));
    }
    let folder = Folder::with(&[("hits.csv", table)]);
    folder.run("init hits.csv --outputs damage").exits(0);
    folder.write(V1, "damage = 4 * STR + 12");
    assert_eq!(folder.run("--format json").scores(), [[5, 0, 0]]);
}

#[test]
fn a_value_that_the_formula_names_is_no_label() {
    let folder = Folder::with(&[("a.csv", "size,y\nSmall,10\nLarge,30\nAverage,20\n")]);
    let formula = r#"y = match size { "Small" => 10; "Average" => 20; "Large" => 30 }"#;
    assert_eq!(folder.run(&format!("a.csv -e '{formula}' --format json")).scores(), [[3, 0, 0]]);
}

#[test]
fn a_total_with_the_wrong_numbers_is_graded_or_refused() {
    let readings = "foe,STR,damage\nRat,10,52\nBat,30,132\n";
    assert_eq!(check_file("a.csv", &format!("{readings}Total,40,999\n"), "").scores(), [[2, 0, 1]]);
    check_file("a.csv", &format!("{readings}Total,,999\n"), "").refuses("a.csv:4");
}

#[test]
fn a_set_may_say_that_it_has_no_summaries() {
    let folder = hits("foe,STR,damage\nRat,10,52\nBat,30,132\nAverage,20,92\n");
    assert_eq!(folder.run("--format json").says("summaries = false").scores(), [[2, 0, 0]]);
    folder.write(
        "validate.toml",
        format!("{CONFIG}[[suites.hits.sets]]\nfiles = '{SET}'\nsummaries = false\n"),
    );
    let run = folder.run("--format json");
    assert_eq!((run.scores(), run.err.as_str()), (vec![[3, 0, 0]], ""));
}

#[test]
fn a_large_file_has_the_summaries_of_a_small_one() {
    let strengths = || (0..12_000).map(|row| row % 2 * 2 + 1);
    let csv: String = strengths().map(|strength| format!("Rat,{strength},{}\n", 4 * strength + 12)).collect();
    let object = |foe: &str, strength: u32| {
        format!("{{\"foe\": \"{foe}\", \"STR\": {strength}, \"damage\": {}}}\n", 4 * strength + 12)
    };
    let json: String = strengths().map(|strength| object("Rat", strength)).collect();
    let average = object("Average", 2);
    for (name, text) in [
        ("a.csv", format!("foe,STR,damage\n{csv}Average,2,20\n{csv}Median,,20\n{csv},,720000\n")),
        ("a.jsonl", [&json, &average, &json, &average, &json].map(String::as_str).concat()),
    ] {
        assert_eq!(
            check_file(name, &text, "").exits(0).says("is not graded").scores(),
            [[36_000, 0, 0]],
            "{name}"
        );
    }
}

#[test]
fn many_readings_may_have_a_summary_word_as_their_name() {
    for name in ["Median Boss", "Median"] {
        let rows: String =
            (1..=20_000).map(|row| format!("{name},{},{}\n", row % 7 + 1, 4 * (row % 7) + 16)).collect();
        let run = hits_in_xlsx(&format!("foe,STR,damage\n{rows}"), |_| ()).run("--format json");
        assert_eq!((run.scores(), run.err.as_str()), (vec![[20_000, 0, 0]], ""), "{name}");
    }
}
