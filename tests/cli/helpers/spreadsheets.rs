//! Making xlsx and ods files.

use super::{FORMULA_AND_JSON, Folder, Run, hits, hits_with_file};
use rust_xlsxwriter::{Workbook, Worksheet};
use std::io::Write;

/// Writes a comma-separated table into the sheet, with numbers as numbers.
pub fn fill_sheet(sheet: &mut Worksheet, table: &str) {
    for (row, line) in (0..).zip(table.lines()) {
        for (column, cell) in (0..).zip(line.split(',')).filter(|(_, cell)| !cell.is_empty()) {
            match cell.parse::<f64>() {
                Ok(number) => sheet.write(row, column, number),
                Err(_) if cell == "FALSE" => sheet.write(row, column, false),
                Err(_) => sheet.write(row, column, cell),
            }
            .unwrap();
        }
    }
}

/// A workbook that holds this comma-separated table.
pub fn xlsx_bytes(table: &str) -> Vec<u8> {
    let mut book = Workbook::new();
    fill_sheet(book.add_worksheet(), table);
    book.save_to_buffer().unwrap()
}

/// The `hits` project with this comma-separated table as `a.xlsx`. `finish` may change the workbook first.
pub fn hits_in_xlsx(table: &str, finish: impl FnOnce(&mut Workbook)) -> Folder {
    let mut book = Workbook::new();
    fill_sheet(book.add_worksheet(), table);
    finish(&mut book);
    hits_with_file("a.xlsx", book.save_to_buffer().unwrap())
}

pub fn first_sheet(book: &mut Workbook) -> &mut Worksheet {
    book.worksheet_from_index(0).unwrap()
}

pub fn zipped(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, bytes) in files {
        archive
            .start_file(*name, zip::write::SimpleFileOptions::default().compression_level(Some(1)))
            .unwrap();
        archive.write_all(bytes).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

/// The `hits` project with these rows of XML as `a.ods`.
pub fn hits_in_ods(rows: &str) -> Folder {
    let content = format!(
        r#"<office:document-content><office:body><office:spreadsheet><table:table table:name="S">{rows}</table:table></office:spreadsheet></office:body></office:document-content>"#
    );
    let files: [(&str, &[u8]); 3] = [
        ("mimetype", b"application/vnd.oasis.opendocument.spreadsheet"),
        ("META-INF/manifest.xml", b"<manifest:manifest/>"),
        ("content.xml", content.as_bytes()),
    ];
    hits_with_file("a.ods", zipped(&files))
}

/// The XML of a row that starts in the third column. A cell such as `%0.5` is shown as a percentage.
pub fn ods_row(cells: &[&str], repeats: u64) -> String {
    let cell = |text: &&str| match (text.strip_prefix('%'), text.parse::<f64>()) {
        (Some(share), _) => {
            format!(r#"<table:table-cell office:value-type="percentage" office:value="{share}"/>"#)
        }
        (_, Ok(_)) => format!(r#"<table:table-cell office:value-type="float" office:value="{text}"/>"#),
        _ => format!(
            r#"<table:table-cell office:value-type="string"><text:p>{text}</text:p></table:table-cell>"#
        ),
    };
    let cells: String = cells.iter().map(cell).collect();
    format!(
        r#"<table:table-row table:number-rows-repeated="{repeats}"><table:table-cell table:number-columns-repeated="2"/>{cells}</table:table-row>"#
    )
}

/// Grades the table as CSV, xlsx and ods, each once in the `hits` project and once with no config.
pub fn check_in_every_format(table: &str) -> Vec<Run> {
    let rows: String = table.lines().map(|line| ods_row(&line.split(',').collect::<Vec<_>>(), 1)).collect();
    let folders = [(hits(table), "csv"), (hits_in_xlsx(table, |_| ()), "xlsx"), (hits_in_ods(&rows), "ods")];
    folders
        .iter()
        .flat_map(|(folder, extension)| {
            [
                folder.run("--format json"),
                folder.run(&format!("fixtures/hits/a.{extension} {FORMULA_AND_JSON}")),
            ]
        })
        .collect()
}
