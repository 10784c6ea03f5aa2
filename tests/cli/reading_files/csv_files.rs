//! Text with commas, semicolons or tabs between its cells.

use super::{CLEAN, check_set, same_as_clean};
use crate::helpers::*;

#[test]
fn ordinary_delimited_files_read_the_same() {
    let semicolons = CLEAN.replace(',', ";");
    for text in [
        semicolons.replace('.', ","),
        format!("sep=;\r\n{semicolons}"),
        CLEAN.replace(',', "\t"),
        CLEAN.replace("10,", "１０,").replace("STR", "ＳＴＲ"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', "\r\n\r\n"),
        CLEAN.trim_end().to_owned(),
        format!("\u{feff}My damage log,,\n\"by me, 2024\"\n\n{CLEAN},,,,\n"),
        CLEAN.lines().map(|line| format!(",{line},,\n")).collect(),
        CLEAN.lines().map(|line| format!("\"{}\"\n", line.replace(',', "\", \""))).collect(),
        format!("{CLEAN}{}\n", CLEAN.lines().next().unwrap()),
        "Damage , B O N U S,\u{a0}Strength,CRIT,skill,other\n156.0,50%, 1e1 ,x,SCRATCH,5\" sword\n\"4,932.3\",2.5 %,\"1,200\",,e\u{301}clair,\n".to_owned(),
        "skill,STR,crit,bonus,damage,note\nScratch,+10,TRUE,5E1,156\nÉclair,1\u{a0}200,0,\"2,5\",4932.30,\"two\nlines, and a comma\"\n".to_owned(),
    ] {
        println!("{text}");
        same_as_clean(check_set("a.csv", text, ""));
    }
}

#[test]
fn encodings_are_read_by_their_mark_or_by_name() {
    let marked = format!("\u{feff}{CLEAN}");
    same_as_clean(check_set(
        "a.tsv",
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
        "",
    ));
    same_as_clean(check_set(
        "a.csv",
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(),
        "",
    ));
    let latin = encoding_rs::WINDOWS_1252.encode(CLEAN).0;
    same_as_clean(check_set("a.csv", &latin, "--encoding windows-1252"));
    check_set("a.csv", &latin, "").refuses("a.csv:3").says("--encoding");
    check_set("a.csv", [b"\xef\xbb\xbf", &*latin].concat(), "").refuses("not text");
    check_set("a.csv", CLEAN.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), "")
        .refuses("not text");
}

#[test]
fn a_doubtful_row_is_a_problem_and_the_others_are_graded() {
    for (row, cause) in [
        ("10,\"1,234\",", "could be 1234 or 1.234"),
        ("\"1,000\",52,", "could be 1000 or 1"),
        ("10,#REF!,", "spreadsheet left the error"),
        ("10,52,\"never closed", "quote mark is never closed"),
        ("\"1\"2,52,", "quote mark is never closed"),
        ("Total,52,", "`Total` is not a number"),
        ("0,52,", "below the minimum of"),
        ("10.5,52,", "not a whole number"),
        ("10%,52,", "is a percentage"),
        (",52,", "a value is needed"),
        ("10,50-54,", "50..54"),
        ("10,4/3,", "not a number"),
        ("10", "this row has 1 cell"),
        ("10,1,234,x", "this row has 4 cells"),
    ] {
        for end in ["\n", "\r\n", "\r"] {
            let run = check_set(
                "a.csv",
                format!("STR,damage,note\n\n1,16,\n{row}\n2,20,\n").replace('\n', end),
                "",
            )
            .refuses(cause);
            assert_eq!(
                (run.scores(), &run.json()["problems"][0]["line"]),
                (vec![[2, 0, 0]], &4.into()),
                "{row}"
            );
        }
    }
}

#[test]
fn stray_quotes_that_pair_up_swallow_no_rows() {
    for marks in [["\"", "\""], ["\"5 inch", "6 inch\""]] {
        let run = check_set(
            "a.csv",
            format!("STR,damage,note\n1,16,{}\n2,20,fine\n3,24,{}\n", marks[0], marks[1]),
            "",
        )
        .refuses("a.csv:2");
        assert!(run.readings().iter().any(|reading| reading["line"] == 3));
    }
}

#[test]
fn lines_stay_right_across_chunks_and_threads() {
    let row = |index: usize| match index % 9000 {
        17 => "1,99,\"a note\r\nof two lines\"\r\n".to_owned(),
        _ => format!("{0},{1},\r\n", index % 900 + 1, 4 * (index % 900 + 1) + 12),
    };
    let folder = hits(&format!(
        "STR,damage,note\r\n{}1,98,\r\n",
        (0..120_000).map(|index| row(if index < 60_000 { index } else { 0 })).collect::<String>()
    ));
    let run = folder.run("--format json -j 8").exits(1);
    let lines: Vec<u64> = run.readings().iter().map(|reading| reading["line"].as_u64().unwrap()).collect();
    assert_eq!(lines, (0..7).map(|nth| 19 + 9001 * nth).chain([120_009]).collect::<Vec<_>>());
    assert_eq!((run.scores(), run.out), (vec![[119_993, 0, 8]], folder.run("--format json -j 1").out));
}
