//! Sheets with several tables: which one is read, and how `--sheet`, `--range` and `--column` choose.

use crate::helpers::spreadsheets::{check_in_every_format, fill_sheet, hits_in_xlsx, xlsx_bytes};
use crate::helpers::*;

const SIDE_BY_SIDE: &str = "STR,damage,,STR,damage\n10,52,,20,92\n11,56,,21,99\n12,60,,,\n";

fn with_set_keys(folder: &Folder, entries: &[&str]) {
    let entry = |keys: &&str| format!("[[suites.hits.sets]]\nfiles = \"fixtures/hits/*\"\n{keys}\n");
    folder.write("validate.toml", CONFIG.to_owned() + &entries.iter().map(entry).collect::<String>());
}

#[test]
fn the_one_table_with_the_columns_is_read_among_others() {
    for table in [
        "STR,damage,,level,xp\n10,52,,1,oops\n11,56,,2,150\n,,,3,250\n",
        "Costs,,\nlevel,xp,gold\n1,100,5\n2,150,6\n,,\nHits,,\nSTR,damage,\n10,52,\n11,56,\n",
        "STR,damage,\n10,52,\n11,56,\n,,\nLevels,,\nlevel,xp,gold\n1,100,5\n2,150,6\n",
        "STR,gold,,,\n1,5,,,\n2,6,,STR,damage\n3,7,,10,52\n4,8,,11,56\n",
    ] {
        for run in check_in_every_format(table) {
            assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""), "{table}");
        }
    }
}

#[test]
fn a_gap_alone_cuts_off_nothing() {
    for table in [
        "STR,,damage\n10,,52\n11,,56\n",
        "STR,DEF,,x,damage\n10,1,,1,52\n11,1,,1,56\n",
        "STR,damage\n10,52\n,\n,\n,\n11,56\n",
        "STR,damage\n10,52\n,\nSTR,damage\n11,56\n",
        "enemy,STR,damage\n,,\nRat,10,52\nBat,11,56\n",
        "enemy,STR,damage,x\nRat,10,52,94\n,,,\nBat,11,56,101\n",
    ] {
        for run in check_in_every_format(table) {
            assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""), "{table}");
        }
    }
}

#[test]
fn a_remark_that_looks_like_a_header_loses_no_reading_in_silence() {
    for title in ["", "Session 2,\n"] {
        for run in
            check_in_every_format(&format!("STR,damage\n10,52\n,\n{title}Day two,after patch\n11,56\n"))
        {
            run.says("are not read").says("--range");
        }
    }
    let run = check_file("a.csv", "enemy,STR,damage\nRat,10,52\n\nRat,lots,missed\nBat,11,56\n", "");
    assert_eq!(run.exits(2).scores(), [[2, 0, 0]]);
}

#[test]
fn a_choice_of_tables_lists_the_flags_that_pick_each() {
    check_file("a.csv", SIDE_BY_SIDE, "").refuses("--range A1:B").says("--range D1:E").says("inspect a.csv");
    assert_eq!(check_file("a.csv", SIDE_BY_SIDE, "--range d1:e").scores(), [[1, 1, 0]]);
    assert_eq!(check_file("a.csv", SIDE_BY_SIDE, "--range A1:B3").scores(), [[2, 0, 0]]);
    let folder = Folder::with(&[]);
    folder.write("a.xlsx", xlsx_bytes(SIDE_BY_SIDE));
    for command in ["init a.xlsx --outputs damage", "discover a.xlsx --outputs damage"] {
        folder.run(command).refuses("--sheet Sheet1 --range D1:E");
    }
}

#[test]
fn an_open_range_ends_at_the_next_table() {
    let stacked = "Swords,\nSTR,damage\n10,52\n\n11,56\n\n,Axes\nSTR,damage\n10,99\n";
    for range in ["A1:B", "A2:B"] {
        let run = check_file("a.csv", stacked, &format!("--range {range}"));
        assert_eq!(run.says("the rows of A8:B9 are not read").scores(), [[2, 0, 0]]);
        let run = check_file(
            "a.csv",
            &stacked.replace("Axes\nSTR,damage", "Costs\nlevel,xp"),
            &format!("--range {range}"),
        );
        assert_eq!((run.scores(), run.err.as_str()), (vec![[2, 0, 0]], ""));
    }
}

#[test]
fn a_range_of_a_csv_file_counts_rows_as_a_spreadsheet_does() {
    let run = check_file("a.csv", "\"a note\nof two lines\"\nSTR,damage\n10,60\n", "--range A2:B3");
    assert_eq!(run.readings()[0]["line"], 4);
    check_file("a.csv", "STR,damage\n1,200,4812\n", "--range A1:B").refuses("has 3 cells");
    check_file("a.csv", "bonus,STR,damage\n10,52\n1,10,52\n", "--range A1:C").says("cannot be graded");
}

#[test]
fn a_bad_sheet_or_range_shows_what_is_there() {
    let folder = hits_in_xlsx(SIDE_BY_SIDE, |_| ());
    for run in ["", "fixtures/hits/a.xlsx -e damage=STR"] {
        folder.run(&format!("{run} --sheet Shet1")).refuses("did you mean `Sheet1`");
        folder.run(&format!("{run} --range H9:K")).refuses("--range D1:E");
        folder.run(&format!("{run} --range A2:B")).refuses("--range A1:B");
        folder.run(&format!("{run} --range B3:A1")).refuses("top left");
    }
    check_file("a.csv", THREE_HITS, "--sheet one").refuses("not a workbook");
    check_file("a.json", r#"[{"STR": 1, "damage": 16}]"#, "--range A1:B").refuses("not made of cells");
}

#[test]
fn each_range_is_a_set_with_its_own_snapshot_and_facts() {
    let folder = hits_in_xlsx("STR,damage,,STR,damage\n10,52,,10,104\n", |_| ());
    with_set_keys(&folder, &["range = [\"A1:B\", \"D1:E\"]", "range = \"D1:E\"\ninputs = { crit = true }"]);
    assert_eq!(folder.run("--format json").exits(0).scores(), [[2, 0, 0]]);
    folder.run("accept").exits(0).says("a.xlsx#Sheet1!A1@v1.snap").says("a.xlsx#Sheet1!D1@v1.snap");
    assert_eq!(folder.run("--range D1:E --format json").exits(0).scores(), [[1, 0, 0]]);
    with_set_keys(&folder, &["range = \"A1:B\""]);
    folder.run("").exits(1).says("removed");
    with_set_keys(&folder, &["range = [\"A1:E2\", \"D1:E\"]"]);
    folder.run("").refuses("graded twice");
}

#[test]
fn a_sheet_keeps_its_snapshot_and_a_flag_removes_no_other() {
    let folder = hits_in_xlsx(THREE_HITS, |book| fill_sheet(book.add_worksheet(), "STR,damage\n1,16\n"));
    folder.run("accept").exits(0);
    for flags in ["--sheet sheet2", "--sheet Sheet1 --range A1:B2"] {
        assert_eq!(folder.run(&format!("{flags} --format json")).exits(0).scores(), [[1, 0, 0]]);
        folder.run(&format!("accept {flags}"));
        assert!(folder.read("snapshots/hits/a.xlsx#Sheet1@v1.snap").contains("STR=30"));
    }
    with_set_keys(&folder, &["sheet = \"Sheet1\"", "sheet = \"Sheet2\""]);
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}

#[test]
fn sheets_about_something_else_get_no_warning() {
    let folder = hits_in_xlsx(THREE_HITS, |book| {
        fill_sheet(book.add_worksheet(), "level,xp\n1,100\n2,150\n");
        fill_sheet(book.add_worksheet(), "STR,cost,STR,gold\n1,100,2,3\n2,150,3,4\n");
    });
    assert_eq!(folder.run("").exits(0).err, "");
}

#[test]
fn a_repeated_heading_matters_only_if_it_is_used() {
    let folder = Folder::with(&[("a.csv", "id,STR,id,note,note,damage\n1,10,x,a,b,52\n2,11,y,,,56\n")]);
    folder.run("discover a.csv --outputs damage --budget 1").exits(0);
    folder.run("a.csv -e damage=id").refuses("both read as `id`").says("theorycheck inspect a.csv");
    folder.run("init a.csv --outputs damage").exits(0);
    assert_eq!(folder.run("-s a -e 'damage = 4 * STR + 12' --format json").scores(), [[2, 0, 0]]);
}

#[test]
fn a_flag_says_which_column_is_which() {
    let table = "Power (total),damage,Dmg dealt\n10,1,52\n11,2,56\n";
    let flags = "--column 'STR=Power (total)' --column 'damage=Dmg dealt'";
    assert_eq!(check_file("a.csv", table, flags).scores(), [[2, 0, 0]]);
    assert_eq!(hits(table).run(&format!("{flags} --format json")).scores(), [[2, 0, 0]]);
    hits(THREE_HITS).run("--column crit=Critical").refuses("no column `Critical`");
    hits(THREE_HITS).run("--column SRT=STR").refuses("did you mean `STR`");

    let folder = Folder::with(&[("a.csv", "Power (total),Dmg dealt\n10,52\n11,56\n")]);
    folder.run(&format!("init a.csv {flags} --outputs damage")).exits(0);
    assert_eq!(folder.run("-s a -e 'damage = 4 * STR + 12' --format json").scores(), [[2, 0, 0]]);
}

#[test]
fn init_opens_a_range_so_that_new_rows_count() {
    let folder = Folder::with(&[("a.csv", "level,xp,,STR,damage\n1,5,,10,52\n2,6,,11,56\n3,7,,,\n")]);
    folder.run("init a.csv --outputs damage --as-shown --range D1:E3").exits(0);
    let config = folder.read("validate.toml");
    assert!(config.contains("range = \"D1:E\"") && config.contains("shown = true") && !config.contains("xp"));
    let folder = Folder::with(&[("a.csv", THREE_HITS)]);
    folder.run("init a.csv --outputs damage --range A1:B3").exits(0);
    assert!(folder.read("validate.toml").contains("range = \"A1:B3\""));
}

#[test]
fn an_aligned_table_may_have_several_parts() {
    let text = "time  STR damage info\n1.5s  10  52\n2.5s  11  56     killed\n> copy 2\n\
                time   STR  damage info\n100.5s 1000 4012\n> copy\n";
    let folder = Folder::with(&[("a.txt", text)]);
    assert_eq!(folder.run("inspect a.txt --format json").json()["tables"][0]["rows"], 3);
    folder.run("init a.txt --outputs damage").exits(0);
    assert_eq!(folder.run("-s a -e 'damage = 4 * STR + 12' --format json").exits(0).scores(), [[3, 0, 0]]);
}

#[test]
fn a_row_of_values_after_a_gap_is_no_header() {
    for seen in ["1.2k", ">=500", "100..200"] {
        let table =
            format!("enemy,STR,damage\nRat,10,52\n,,\nOgre,NA,\nBat,11,56\n,,\nImp,1,{seen}\nElf,12,60\n");
        for run in check_in_every_format(&table) {
            assert_eq!(run.scores(), [[3, 0, 1]], "{seen}");
        }
    }
}

#[test]
fn an_open_range_that_a_remark_cuts_short_gets_a_warning() {
    let table = "STR,damage\n10,52\n,\nDay two,after patch\n11,56\n";
    check_file("a.csv", table, "--range A1:B").says("the rows of A4:B5 are not read");
    assert_eq!(check_file("a.csv", table, "--range A1:B2").exits(0).err, "");
}

#[test]
fn a_number_cut_at_its_comma_is_refused_beside_another_table() {
    let rows = "10,52,,a,3\n".repeat(9);
    let run = check_file("a.csv", &format!("STR,damage,,item,price\n{rows}600,2,412,,b,4\n"), "");
    assert_eq!(run.refuses("has 6 cells").scores(), [[9, 0, 0]]);
}

#[test]
fn the_suggested_command_reads_every_sheet_with_the_same_columns() {
    let folder = hits_in_xlsx(THREE_HITS, |book| fill_sheet(book.add_worksheet(), THREE_HITS));
    let next = &folder.run("inspect fixtures/hits/a.xlsx --format json").json()["next"];
    assert_eq!(next, "theorycheck init fixtures/hits/a.xlsx --outputs damage");
}

#[test]
fn a_range_on_the_command_line_applies_to_each_sheet_of_the_config() {
    let folder = hits_in_xlsx(THREE_HITS, |book| fill_sheet(book.add_worksheet(), THREE_HITS));
    with_set_keys(&folder, &["sheet = [\"Sheet1\", \"Sheet2\"]"]);
    assert_eq!(folder.run("--range A1:B2 --format json").scores(), [[2, 0, 0]]);
}
