//! Cells that could be misread: decimal marks, units, times, lists and choices.

use super::check_set;
use crate::helpers::spreadsheets::{first_sheet, hits_in_xlsx};
use crate::helpers::*;
use rust_xlsxwriter::Format;

#[test]
fn the_decimal_mark_settles_what_is_in_doubt() {
    let text = "STR;bonus;damage\n1;1.250;16,2\n";
    check_set("a.csv", text, "").refuses("could be 1.25 or 1250");
    assert_eq!(check_set("a.csv", text, "--decimal .").readings()[0]["inputs"]["bonus"], 1.25);
    assert_eq!(check_set("a.csv", text, "--decimal ,").readings()[0]["inputs"]["bonus"], 1250);
    assert_eq!(check_set("a.csv", "STR,bonus,damage\n1,−50,8\n", "").scores(), [[1, 0, 0]]);
}

#[test]
fn a_point_in_a_whole_number_groups_thousands() {
    assert_eq!(hits("STR\tdamage\n1.200\t4812\n").run("--format json").scores(), [[1, 0, 0]]);
    hits("STR\tdamage\n1.000\t4012\n").run("").refuses("could be 1 or 1000");
    assert_eq!(
        hits_in_xlsx("STR,damage\n,4812\n", |book| _ = first_sheet(book).write(1, 0, "1.200").unwrap())
            .run("--format json")
            .scores(),
        [[1, 0, 0]]
    );
}

#[test]
fn a_decimal_comma_puts_the_points_of_its_table_in_doubt() {
    let check = "-e 'damage = STR * rate' --format json";
    for (name, text) in [
        ("a.tsv", "STR\trate\tdamage\n10\t1,5\t15\n1.200\t0,25\t300\n"),
        ("a.csv", "STR,rate,damage\n1.200,1,1200\n10,\"1,5\",15\n"),
        ("a.md", "| STR | rate | damage |\n|-|-|-|\n| 10 | 1,5 | 15 |\n| 1.200 | 0,25 | 300 |\n"),
        ("a.txt", "STR    rate  damage\n10     1,5   15\n1.200  0,25  300\n"),
        (
            "a.json",
            r#"[{"STR": 10, "rate": "1,5", "damage": 15}, {"STR": "1.200", "rate": 1, "damage": 1200}]"#,
        ),
    ] {
        let folder = Folder::with(&[(name, text)]);
        folder.run(&format!("{name} {check}")).refuses("could be 1.2 or 1200");
        assert_eq!(folder.run(&format!("{name} {check} --decimal ,")).scores(), [[2, 0, 0]], "{name}");
    }
    let as_text = hits_in_xlsx("STR,rate,damage\n,,300\n", |book| {
        _ = first_sheet(book).write_row(1, 0, ["1.200", "0,25"]).unwrap()
    });
    as_text.run(&format!("fixtures/hits/a.xlsx {check}")).refuses("could be 1.2 or 1200");
    let points_only = Folder::with(&[("a.tsv", "STR\trate\tdamage\n10\t1.5\t15\n1.200\t5\t6\n")]);
    assert_eq!(points_only.run(&format!("a.tsv {check}")).scores(), [[2, 0, 0]]);
}

#[test]
fn a_decimal_comma_counts_beside_a_unit_a_bound_or_a_currency() {
    for (first, second) in
        [("1 200,5", "1.200"), (">= 1,5", "1.200"), ("€ 1,5", "€ 1.200"), ("1,5 mana", "1.200 mana")]
    {
        let folder = Folder::with(&[("a.tsv", &format!("x\ty\n1\t{first}\n1\t{second}\n"))]);
        folder.run("a.tsv -e y=x").refuses("could be 1.2 or 1200");
    }
}

#[test]
fn a_decimal_comma_in_one_pasted_table_counts_for_the_others() {
    let table = |cell| format!("| x | y |\n|-|-|\n| {cell} | 1 |\n\n");
    Folder::with(&[("a.md", &(table("1,5") + &table("1.200")))])
        .run("a.md -e y=x")
        .refuses("could be 1.2 or 1200");
}

#[test]
fn a_comma_in_a_note_or_in_chat_is_no_decimal_comma() {
    let check = "-e 'damage = STR * rate' --format json";
    for (name, text) in [
        ("a.csv", "STR,rate,damage,note\n10,1.125,11.25,\"3,4 were crits\"\n"),
        ("a.tsv", "STR\trate\tdamage\tnote\n10\t1.125\t11.25\ttries 3,4\n"),
        ("a.md", "| STR | rate | damage | note |\n|-|-|-|-|\n| 10 | 1.125 | 11.25 | 3,4 were crits |\n"),
    ] {
        assert_eq!(
            Folder::with(&[(name, text)]).run(&format!("{name} {check}")).scores(),
            [[1, 0, 0]],
            "{name}"
        );
    }
    let config = "[suites.hits]\npatterns = ['^hit for (?<damage>\\S+)']\noutputs.damage = {}";
    let folder = Folder::with(&[("validate.toml", config), (V1, "damage = 1.125")]);
    folder.write("fixtures/hits/a.log", "hit for 1.125\nAnn: meet at 12,40\n");
    assert_eq!(folder.run("--format json").scores(), [[1, 0, 0]]);
    folder.write("fixtures/hits/a.log", "hit for 1.125\nhit for 1,5\n");
    folder.run("").refuses("could be 1.125 or 1125");
}

#[test]
fn times_and_magnitudes_are_numbers() {
    let config = "[suites.hits]\ninputs = { x = { type = \"number\" } }\noutputs = { y = { unit = \"s\", tolerance = 0 } }\n";
    let set =
        "x,y\n2133,35:33\n3723,1:02:03\n2585,43m 5s\n62.5,1:02.5\n12k,3h 20min\n1.5B,1500000000\n2T,2e12 s\n";
    let folder = Folder::with(&[("validate.toml", config), (V1, "y = x"), (SET, set)]);
    assert_eq!(folder.run("--format json").scores(), [[7, 0, 0]]);
    assert_eq!(folder.run(&format!("{SET} -e y=x --format json")).scores(), [[7, 0, 0]]);
    let with_time = |format: &str| {
        let timed = hits_in_xlsx("x,y\n3720\n", |book| {
            _ = first_sheet(book)
                .write_with_format(1, 1, 3720.0 / 86400.0, &Format::new().set_num_format(format))
                .unwrap()
        });
        folder.write("a.xlsx", std::fs::read(timed.path("fixtures/hits/a.xlsx")).unwrap());
        folder.run("a.xlsx --format json")
    };
    assert_eq!(
        ["[h]:mm:ss", "h:mm:ss", "[mm]:ss"].map(|format| with_time(format).scores()),
        [[[1, 0, 0]]; 3]
    );
    with_time("h:mm").refuses("stored as hours and minutes");
    folder.edit("validate.toml", "\"number\" }", "\"number\", unit = \"k\" }");
    folder.write(SET, "x,y\n12k,12\n");
    folder.run("").exits(0);
}

#[test]
fn times_in_one_set_settle_the_unit_of_all() {
    let folder = Folder::with(&[("a.csv", "time,y\n10m,600\n"), ("b.csv", "time,y\n1m 30s,90\n")]);
    for files in ["a.csv b.csv", "b.csv a.csv"] {
        assert_eq!(folder.run(&format!("{files} -e y=time --format json")).scores(), [[2, 0, 0]]);
    }
}

#[test]
fn a_unit_is_kept_and_never_converted() {
    for unit in ["m", "h", " min", "g", " yd"] {
        let rows: String = [10, 20, 30, 40, 55].map(|far| format!("{far}{unit},{}\n", 100 - far)).concat();
        let folder = Folder::with(&[("hits.csv", &format!("distance,damage\n{rows}"))]);
        let run = folder.run("hits.csv -e 'damage = 100 - distance' --format json");
        assert_eq!(run.scores(), [[5, 0, 0]], "{unit}");
        folder.run("discover hits.csv --outputs damage").says("damage = 100 - distance\n").says("exact");
        folder.run("init hits.csv --outputs damage").exits(0);
        assert!(folder.read("validate.toml").contains(&format!("unit = \"{}\"", unit.trim())));
        folder.write(V1, "damage = 100 - distance");
        assert_eq!(folder.run("--format json").scores(), [[5, 0, 0]], "{unit}");
    }
    let prices = Folder::with(&[("a.csv", "n,price\n1,$120\n2,$240\n")]);
    assert_eq!(prices.run("a.csv -e 'price = 120 * n' --format json").scores(), [[2, 0, 0]]);
    Folder::with(&[("a.csv", "x,y\n10m,10\n2km,2000\n")]).run("a.csv -e y=x").refuses("a.csv:3");
}

#[test]
fn commas_separate_the_texts_of_a_list() {
    let count = |declaration: &str, cell: &str| {
        let config =
            format!("[suites.hits]\ninputs.buffs = {{ type = 'list', {declaration} }}\noutputs.y = {{}}");
        let set = format!("buffs,y\n\"{cell}\",0\n");
        let folder = Folder::with(&[("validate.toml", &config), (V1, "y = count(buffs)"), (SET, &set)]);
        folder.run("--all --format json").readings()[0]["inputs"]["buffs"].as_array().unwrap().len()
    };
    assert_eq!(count("of = 'text'", "Rage, Well Fed"), 2);
    assert_eq!(count("of = 'text'", "Rage, greater; Well Fed"), 2);
    let choices = "of = 'choice', values = ['Rage', 'Well Fed', 'Rage, greater']";
    assert_eq!([count(choices, "Rage, Well Fed"), count(choices, "Rage, greater")], [2, 1]);
    assert_eq!(value_of_y("y = if \"Rage\" in buffs then 1 else 0", "'buffs=Well Fed, Rage'"), "1");
}

#[test]
fn a_choice_takes_its_values_from_a_table() {
    let folder = hits("skill,STR,damage\nbite,10,52\nBight,10,52\n");
    folder.write("fixtures/hits/moves.csv", "move,power\nScratch,1\nBite,2\nBITE,3\n");
    folder.edit(
        "validate.toml",
        r#"["Scratch", "Éclair"]"#,
        r#"{ table = "fixtures/hits/moves.csv", column = "move" }"#,
    );
    assert_eq!(
        folder.run("--format json").refuses("`Bight` is not one of the choices").scores(),
        [[1, 0, 0]]
    );
    folder.edit("validate.toml", "\"move\"", "\"moves\"");
    folder.run("").refuses("no column `moves`");
}

#[test]
fn na_is_blank_where_a_number_belongs() {
    let table = "STR,bonus,damage,damage 2\n10,NA,52,n/a\n11,-,56,null\nN/A,,—,\n";
    let run = hits(table).run("--format json").exits(0);
    assert_eq!(run.scores(), [[2, 0, 0]]);
    run.says("1 row cannot be graded");
    hits("STR,damage\nNA,52\n").run("").refuses("a value is needed");
    hits("STR,crit,damage\n10,NA,52\n").run("").refuses("not yes or no");
    let folder = Folder::with(&[("a.csv", "region,damage\nNA,1\nEU,2\n")]);
    assert_eq!(
        folder.run("a.csv -e 'damage = if region == \"NA\" then 1 else 2' --format json").scores(),
        [[2, 0, 0]]
    );
}

#[test]
fn a_unit_holds_down_a_column_with_gaps_and_thousands() {
    for cells in
        [["950g", "\"1,050g\"", "NA"], ["$950", "\"$1,050\"", "-"], ["950 {{gold}}", "1050 {{gold}}", ""]]
    {
        let [small, large, blank] = cells;
        let folder =
            Folder::with(&[("a.csv", &format!("level,price\n19,{small}\n21,{large}\n22,{blank}\n"))]);
        assert_eq!(folder.run("a.csv -e 'price = 50 * level' --format json").exits(0).scores(), [[2, 0, 0]]);
    }
    let folder = Folder::with(&[("a.csv", "level,mass\n1,2kg\n2,\"1,050kg\"\n")]);
    folder.run("a.csv -e 'mass = level'").refuses("could be 1050 or 1.05");
}

#[test]
fn a_column_that_is_not_used_is_never_a_problem() {
    let table = "STR,junk,damage\n10,1,52\n11,#REF!,56\n12,3,60\n13,4,64\n";
    assert_eq!(check_file("a.csv", table, "").exits(0).scores(), [[4, 0, 0]]);
    Folder::with(&[("a.csv", table)]).run("discover a.csv --outputs damage --inputs STR").exits(0);
}
