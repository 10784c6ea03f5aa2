//! xlsx and ods.

use super::same_as_clean;
use crate::helpers::spreadsheets::{fill_sheet, first_sheet, hits_in_ods, hits_in_xlsx, ods_row, zipped};
use crate::helpers::*;
use rust_xlsxwriter::{Format, Workbook};

/// The readings of `CLEAN`, as a player might lay them out. `finish` may change the sheet first.
fn clean_xlsx(finish: impl FnOnce(&mut rust_xlsxwriter::Worksheet)) -> Folder {
    let mut book = Workbook::new();
    let percent = Format::new().set_num_format("0.0%");
    book.add_worksheet().set_name("About").unwrap().write(0, 0, "Notes").unwrap();
    let sheet = book.add_worksheet().set_name("Day 1").unwrap();
    sheet
        .write(0, 1, "My log")
        .unwrap()
        .write_row(2, 1, ["skill", "STR", "crit", "bonus", "damage"])
        .unwrap();
    for (row, skill, strength, crit, bonus, damage) in
        [(3, "Scratch", 10, true, 0.5, 156.0), (5, "Éclair", 1200, false, 0.025, 4_932.300_000_000_001)]
    {
        sheet.write(row, 1, skill).unwrap().write(row, 2, strength).unwrap().write(row, 3, crit).unwrap();
        sheet.write_with_format(row, 4, bonus, &percent).unwrap().write(row, 5, damage).unwrap();
    }
    finish(sheet);
    hits_with_file("a.xlsx", book.save_to_buffer().unwrap())
}

#[test]
fn a_sheet_is_a_set_and_reads_as_it_shows() {
    let folder = clean_xlsx(|sheet| _ = sheet.write(1_000_000, 16_000, "far away").unwrap());
    same_as_clean(folder.run("--all --format json"));
    folder.run("accept").exits(0).says("a.xlsx#Day 1@v1.snap");
    folder.run("explain 'fixtures/hits/a.xlsx:Day 1!F6'").exits(0).says("damage = 4932.3");
}

#[test]
fn a_bad_cell_is_named_and_a_merged_one_covers_its_rows() {
    clean_xlsx(|sheet| _ = sheet.write(5, 2, "many").unwrap()).run("").refuses("a.xlsx:Day 1!C6");
    let merged = clean_xlsx(|sheet| _ = sheet.merge_range(3, 3, 5, 3, "yes", &Format::new()).unwrap());
    assert_eq!(merged.run("--all --format json").readings()[1]["inputs"]["crit"], true);
    hits_with_file("a.xlsx", b"not a zip".to_vec()).run("").refuses("cannot be read");
}

#[test]
fn a_formula_with_no_stored_value_is_not_taken_for_a_blank() {
    let folder = clean_xlsx(|sheet| {
        _ = sheet.write_formula(5, 4, rust_xlsxwriter::Formula::new("=1+1").set_result("77")).unwrap()
    });
    let mut book =
        zip::ZipArchive::new(std::fs::File::open(folder.path("fixtures/hits/a.xlsx")).unwrap()).unwrap();
    let mut part = |index| {
        let entry = book.by_index(index).ok()?;
        Some((
            entry.name().unwrap().to_string(),
            std::io::read_to_string(entry).unwrap().replace("<v>77</v>", ""),
        ))
    };
    let parts: Vec<(String, String)> = (0..).map_while(&mut part).collect();
    let stripped =
        zipped(&parts.iter().map(|(name, text)| (name.as_str(), text.as_bytes())).collect::<Vec<_>>());
    hits_with_file("a.xlsx", stripped).run("").refuses("result was not saved").says("Day 1!E6");
}

#[test]
fn ods_reads_the_same() {
    let rows = [
        ods_row(&[], 3),
        ods_row(&["skill", "STR", "crit", "bonus", "damage"], 1),
        ods_row(&["Scratch", "10", "1", "%0.5", "156"], 1),
        ods_row(&["Éclair", "1200", "no", "%0.025", "4932.3"], 1),
        ods_row(&[], 1_000_000),
    ];
    same_as_clean(hits_in_ods(&rows.concat()).run("--all --format json"));
    hits_in_ods(&rows.concat().replace("1200", "0")).run("").refuses("a.ods:S!D6");
}

#[test]
fn workbooks_have_limits() {
    hits_in_ods(&ods_row(&["1", "2"], 900_000)).run("").refuses("limit of 1,000,000 cells");
    hits_with_file("a.xlsx", zipped(&[("xl/big.xml", &vec![0; 257 << 20])]))
        .run("")
        .refuses("limit of 256 MiB");
}

/// A plain cell, and then one that holds `value` and shows `text`.
fn ods_row_showing(first: &str, kind: &str, value: &str, text: &str) -> String {
    let end = format!(
        r#"<table:table-cell office:value-type="{kind}" office:value="{value}"><text:p>{text}</text:p></table:table-cell></table:table-row>"#
    );
    ods_row(&[first], 1).replace("</table:table-row>", &end)
}

#[test]
fn an_ods_cell_keeps_the_zeros_that_it_shows_in_any_language() {
    for (kind, value, text, exact, missed) in [
        ("float", "2.5", "2.50", "2.504", "2.52"),
        ("float", "2.5", "2,50", "2.504", "2.52"),
        ("float", "2.5", "2.50x", "2.504", "2.52"),
        ("float", "-1234.5", "-1.234,50", "-1234.504", "-1234.52"),
        ("float", "1234.5", "1\u{202f}234,50 s", "1234.504", "1234.52"),
        ("float", "12.5", "T2 12.50", "12.504", "12.52"),
        ("float", "1000", "1.000", "1000.4", "1001"),
        ("float", "1234.1", "1234.10000000000000", "1234.1", "1234.11"),
        ("currency", "2.5", "$2.50", "2.504", "2.52"),
        ("float", "1200", "1.200", "1200.4", "1201"),
        ("float", "1200", "1,200", "1200.4", "1201"),
        ("float", "8500000", "8.5M", "8500000.4", "8500001"),
        ("percentage", "0.125", "12,50 %", "0.12504", "0.1252"),
        ("percentage", "12", "1,200%", "12.004", "12.01"),
    ] {
        let folder = hits_in_ods(&(ods_row(&["n", "y"], 1) + &ods_row_showing("0", kind, value, text)));
        folder.remove("validate.toml");
        let scores = |predicted: &str| {
            folder
                .run(&format!(
                    "fixtures/hits/a.ods -e 'y = n + {predicted}' --as-shown --tolerance 0 --format json"
                ))
                .scores()
        };
        assert_eq!([scores(exact), scores(missed)], [[[1, 0, 0]], [[0, 0, 1]]], "{text}");
    }
}

#[test]
fn a_name_in_an_ods_keeps_its_zeros_after_a_decimal_comma() {
    let row = |text: &str, y: &str| ods_row_showing(y, "float", "1.1", text);
    let folder = hits_in_ods(&[ods_row(&["y", "stage"], 1), row("1,1", "10"), row("1,10", "30")].concat());
    folder.remove("validate.toml");
    let run = folder.run("fixtures/hits/a.ods -e 'unknown D in 1..50 by stage; y = D' --format json");
    assert_eq!(run.scores(), [[2, 0, 0]]);
}

#[test]
fn a_comment_in_an_ods_is_no_part_of_its_cell() {
    let comment = "<office:annotation><text:p>2.5 again</text:p></office:annotation><text:p>2.50";
    let row = ods_row_showing("0", "float", "2.5", "2.50").replace("<text:p>2.50", comment);
    let folder = hits_in_ods(&(ods_row(&["n", "y"], 1) + &row));
    let run = folder.run("fixtures/hits/a.ods -e 'y = n + 2.52' --as-shown --tolerance 0 --format json");
    assert_eq!(run.scores(), [[0, 0, 1]]);
}

#[test]
fn the_dates_in_a_workbooks_zip_need_not_agree() {
    // In each entry's header, and not in the list at the end.
    const DAY_OF_MONTH: usize = 12;
    let mut bytes = std::fs::read(clean_xlsx(|_| ()).path("fixtures/hits/a.xlsx")).unwrap();
    let headers: Vec<usize> = (0..bytes.len()).filter(|at| bytes[*at..].starts_with(b"PK\x03\x04")).collect();
    for header in headers {
        bytes[header + DAY_OF_MONTH] ^= 2;
    }
    same_as_clean(hits_with_file("a.xlsx", bytes).run("--all --format json"));
}

#[test]
fn a_cell_merged_across_columns_counts_for_each() {
    let folder = hits_in_xlsx("x,low,high\n5\n", |book| {
        let sheet = first_sheet(book);
        sheet.merge_range(1, 1, 1, 2, "", &Format::new()).unwrap().write(1, 1, 5).unwrap();
    });
    let run = folder.run("fixtures/hits/a.xlsx -e 'low = x; high = 9 * x' --format json");
    assert_eq!(run.scores(), [[1, 0, 1]]);
}

#[test]
fn what_is_skipped_or_hidden_is_named() {
    let table = "STR,damage\n10,52\n11,56\n";
    hits_in_xlsx(table, |book| fill_sheet(book.add_worksheet(), "Strength,Dmg\n10,52\n"))
        .run("")
        .exits(0)
        .says("Sheet2")
        .says("is skipped");
    hits_in_xlsx(table, |book| fill_sheet(book.add_worksheet().set_hidden(true), table))
        .run("")
        .exits(0)
        .says("Sheet2")
        .says("is hidden");
    hits_in_xlsx(table, |book| _ = first_sheet(book).set_row_hidden(2).unwrap())
        .run("")
        .exits(0)
        .says("1 hidden row (3), and hidden rows are graded too");
    let hidden = ods_row(&["10", "52"], 1)
        .replace("<table:table-row ", "<table:table-row table:visibility=\"filter\" ");
    hits_in_ods(&(ods_row(&["STR", "damage"], 1) + &hidden)).run("").exits(0).says("1 hidden row");
}
