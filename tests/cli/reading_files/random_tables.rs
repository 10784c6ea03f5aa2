//! Seeded random tables, in every format. Each must read back as it was written.
//!
//! Some rows are made to look like summaries. Each row must be graded, unless the manual calls it a summary.

use crate::helpers::property_tests::seeded_cases;
use crate::helpers::spreadsheets::{hits_in_ods, hits_in_xlsx, ods_row};
use crate::helpers::*;
use fastrand::Rng;
use proptest::prelude::{Strategy, any, prop_assert_eq, proptest};
use serde_json::json;
use std::collections::BTreeSet;

const HEADER: [&str; 4] = ["row", "foe", "STR", "damage"];

const NAMES: [&str; 10] = [
    "Rat",
    "",
    "Average Joe",
    "Total Eclipse",
    "Median Boss",
    "Max Payne",
    "Sum of Fears",
    "Count Orlok",
    "Min 2",
    "STR",
];

type Statistic = fn(&[u32]) -> f64;

const SUM: Statistic = |values| values.iter().sum::<u32>().into();
const MEAN: Statistic = |values| SUM(values) / values.len() as f64;
const LEAST: Statistic = |values| (*values.iter().min().unwrap()).into();
const MOST: Statistic = |values| (*values.iter().max().unwrap()).into();

const LABELS: [(&str, Statistic); 6] = [
    ("Total", SUM),
    ("Average", MEAN),
    ("Avg. damage", MEAN),
    ("Min", LEAST),
    ("Max", MOST),
    ("Max (no crits)", MOST),
];

#[derive(Debug)]
struct Row {
    foe: &'static str,
    /// Its STR and its damage.
    numbers: [u32; 2],
}

fn column(rows: &[&Row], index: usize) -> Vec<u32> {
    rows.iter().map(|row| row.numbers[index]).collect()
}

/// Half the rows are some statistic of those above, whatever their name.
fn random_table(random: &mut Rng) -> Vec<Row> {
    let mut rows: Vec<Row> = Vec::new();
    for _ in 0..random.usize(1..9) {
        let (label, statistic) = random.choice(LABELS).unwrap();
        let foe = match random.u8(..4) {
            0 => label,
            1 => random.choice(LABELS).unwrap().0,
            _ => random.choice(NAMES).unwrap(),
        };
        let above: Vec<&Row> = rows.iter().collect();
        let numbers = if above.is_empty() || random.bool() {
            [random.u32(1..5), random.u32(1..40)]
        } else {
            [0, 1].map(|index| statistic(&column(&above, index)).round() as u32)
        };
        rows.push(Row { foe, numbers });
    }
    rows
}

/// The manual's rule: it has a label, and its numbers are that statistic of the readings above or of those since a summary.
fn is_summary(row: &Row, readings_above: &[&Row]) -> bool {
    let Some((_, statistic)) = LABELS.iter().find(|(label, _)| *label == row.foe) else { return false };
    (0..readings_above.len().saturating_sub(1)).any(|start| {
        let [strengths, damages] = [0, 1].map(|index| column(&readings_above[start..], index));
        let comes_to = |values: &[u32], number: u32| (statistic(values) - f64::from(number)).abs() < 1.0;
        let is_repeated = strengths.iter().all(|strength| *strength == row.numbers[0]);
        (is_repeated || comes_to(&strengths, row.numbers[0])) && comes_to(&damages, row.numbers[1])
    })
}

/// The table in each format, by the file's name.
fn saved(rows: &[Row]) -> Vec<(&'static str, Folder)> {
    let cells = |(index, row): (usize, &Row)| {
        [format!("r{index}"), row.foe.to_owned(), row.numbers[0].to_string(), row.numbers[1].to_string()]
    };
    let table: Vec<[String; 4]> =
        [HEADER.map(String::from)].into_iter().chain(rows.iter().enumerate().map(cells)).collect();
    let lines = |start: &str, between: &str, end: &str| -> Vec<String> {
        table.iter().map(|cells| format!("{start}{}{end}\n", cells.join(between))).collect()
    };
    let object = |(index, row): (usize, &Row)| {
        json!({ "row": format!("r{index}"), "foe": row.foe, "STR": row.numbers[0], "damage": row.numbers[1] })
            .to_string()
    };
    let objects: Vec<String> = rows.iter().enumerate().map(object).collect();
    let csv = lines("", ",", "").concat();
    let barred = lines("| ", " | ", " |");
    let aligned = table.iter().map(|cells| cells.each_ref().map(|cell| format!("{cell:20}")).concat() + "\n");
    let texts = [
        ("a.csv", csv.clone()),
        ("semicolons.csv", lines("", ";", "\r").concat()),
        ("a.tsv", lines("", "\t", "").concat()),
        ("a.json", format!("[{}]", objects.join(",\n"))),
        ("a.jsonl", objects.join("\n")),
        ("a.md", format!("{}|-|-|-|-|\n{}", barred[0], barred[1..].concat())),
        ("a.wiki", format!("{{|\n{}|}}\n", lines("|-\n| ", " || ", "").concat())),
        ("a.txt", aligned.collect()),
        ("a.log", lines("hit <", "> <", ">")[1..].concat()),
    ];
    let in_folder = |(name, text): (&'static str, String)| {
        (name, Folder::with(&[(&format!("fixtures/hits/{name}"), &text)]))
    };
    let ods_rows: String =
        table.iter().map(|cells| ods_row(&cells.each_ref().map(String::as_str), 1)).collect();
    let books = [("a.xlsx", hits_in_xlsx(&csv, |_| ())), ("a.ods", hits_in_ods(&ods_rows))];
    texts.into_iter().map(in_folder).chain(books).collect()
}

fn config(file: &str, reads_foe: bool) -> String {
    let patterns = r"patterns = ['hit <(?<row>\w+)> <(?<foe>.*)> <(?<STR>\d+)> <(?<damage>\d+)>']";
    let is_log = file.ends_with(".log");
    let foe = if reads_foe || is_log { "inputs.foe = { type = 'text', optional = true }" } else { "" };
    format!(
        "[suites.hits]\nid = 'row'\ninputs.STR.type = 'int'\noutputs.damage = {{}}\n{foe}\n{}\n\
         [[suites.hits.sets]]\nfiles = 'fixtures/hits/{file}'\n",
        if is_log { patterns } else { "" }
    )
}

#[test]
fn every_row_is_graded_unless_it_is_a_summary() {
    let mut summaries_met = 0;
    for seed in 0..60 {
        let mut random = Rng::with_seed(seed);
        let rows = random_table(&mut random);
        let reads_foe = random.bool();
        let mut graded_by_format = BTreeSet::new();
        for (file, folder) in saved(&rows) {
            folder.write("validate.toml", config(file, reads_foe));
            folder.write(V1, "damage = 4 * STR + 12");
            let run = folder.run("--all --format json");
            let context = format!("seed {seed}, {file}: {rows:?}\n{}", run.err);
            assert_ne!(run.code, 2, "{context}");
            let graded = run.readings();
            let mut readings = Vec::new();
            for (index, row) in rows.iter().enumerate() {
                match graded.iter().find(|reading| reading["id"] == format!("r{index}")) {
                    Some(reading) => {
                        let read = [&reading["inputs"]["STR"], &reading["outputs"]["damage"]["observed"]];
                        assert_eq!(read, row.numbers, "{context}");
                        readings.push(row);
                    }
                    None => {
                        assert!(
                            is_summary(row, &readings) && run.err.contains("is not graded"),
                            "row {index}, {context}"
                        );
                        summaries_met += 1;
                    }
                }
            }
            // A log has no summaries.
            if file == "a.log" {
                assert_eq!(readings.len(), rows.len(), "{context}");
            } else {
                graded_by_format.insert(format!("{readings:?}"));
            }
        }
        assert_eq!(graded_by_format.len(), 1, "seed {seed}: {graded_by_format:#?}");
    }
    assert!(summaries_met > 0);
}

/// The ways in which a text file may be saved.
#[derive(Clone, Copy, Debug)]
struct TextStyle {
    is_crlf: bool,
    quotes_all: bool,
    is_utf16: bool,
}

fn text_style() -> impl Strategy<Value = TextStyle> {
    any::<(bool, bool, bool)>().prop_map(|(is_crlf, quotes_all, is_utf16)| TextStyle {
        is_crlf,
        quotes_all,
        is_utf16,
    })
}

fn notes_as_xlsx(rows: &[(f64, &str)]) -> Vec<u8> {
    let mut book = rust_xlsxwriter::Workbook::new();
    let sheet = book.add_worksheet().write_row(0, 0, ["x", "y", "note"]).unwrap();
    for (row, (x, note)) in (1..).zip(rows) {
        sheet.write_row(row, 0, [*x, 1.0]).unwrap().write(row, 2, *note).unwrap();
    }
    book.save_to_buffer().unwrap()
}

fn notes_as_csv(rows: &[(f64, &str)], separator: &str, style: TextStyle) -> String {
    let mut writer = csv::WriterBuilder::new()
        .delimiter(separator.as_bytes()[0])
        .terminator(if style.is_crlf { csv::Terminator::CRLF } else { csv::Terminator::Any(b'\n') })
        .quote_style(if style.quotes_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary })
        .from_writer(Vec::new());
    let decimal_mark = if separator == ";" { "," } else { "." };
    writer.write_record(["x", "y", "note"]).unwrap();
    for (x, note) in rows {
        writer.write_record([&x.to_string().replace('.', decimal_mark), "1", *note]).unwrap();
    }
    String::from_utf8(writer.into_inner().unwrap()).unwrap()
}

/// A file with an `x` and a note in each row. `form` is the file's extension, or the separator of a CSV file.
fn notes_in_form(rows: &[(f64, &str)], form: &str, style: TextStyle) -> Vec<u8> {
    let objects: Vec<_> =
        rows.iter().map(|(x, note)| json!({"x": x, "y": 1, "note": note}).to_string()).collect();
    let text = match form {
        "xlsx" => return notes_as_xlsx(rows),
        "json" => format!("[{}]", objects.join(",\n")),
        "jsonl" => objects.join(if style.is_crlf { "\r\n" } else { "\n" }),
        separator => notes_as_csv(rows, separator, style),
    };
    if style.is_utf16 {
        format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        text.into_bytes()
    }
}

proptest! {
    #![proptest_config(seeded_cases(150))]

    #[test]
    fn a_table_reads_back_the_same_in_any_form(
        rows in proptest::collection::vec((-99_999..99_999_i32, "[a-zé]([a-z ,;\"\t\n]{0,12}[a-z])?"), 1..20),
        form in proptest::sample::select(&[",", ";", "\t", "json", "jsonl", "xlsx"][..]),
        style in text_style(),
    ) {
        let written: Vec<(f64, &str)> =
            rows.iter().map(|(hundredths, note)| (f64::from(*hundredths) / 100.0, note.as_str())).collect();
        let folder = Folder::with(&[]);
        let name = format!("a.{}", if form.len() > 1 { form } else { "csv" });
        folder.write(&name, notes_in_form(&written, form, style));
        let readings = folder.run(&format!("{name} -e y=x --all --format json --fail-on never")).exits(0).readings();
        let read: Vec<(f64, &str)> = readings
            .iter()
            .map(|reading| (reading["inputs"]["x"].as_f64().unwrap(), reading["note"].as_str().unwrap()))
            .collect();
        prop_assert_eq!(read, written);
    }
}
