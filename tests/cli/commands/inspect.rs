//! `theorycheck inspect`

use crate::helpers::spreadsheets::{first_sheet, hits_in_xlsx};
use crate::helpers::*;
use rust_xlsxwriter::Formula;
use serde_json::{Value, json};

fn inspect(name: &str, text: &str) -> Value {
    Folder::with(&[(name, text)]).run(&format!("inspect {name} --format json")).exits(0).json()
}

fn each(list: &Value, key: &str) -> Value {
    list.as_array().unwrap().iter().map(|item| item[key].clone()).collect()
}

/// Made-up lines in which about one hit in four is critical. Returns the log, and its counts of hits and crits.
fn made_up_log(players: &[&str], enemies: &[&str]) -> (String, usize, usize) {
    let mut random = fastrand::Rng::with_seed(7);
    let mut log = String::new();
    let mut hits = 0;
    let mut crits = 0;
    for second in 0..600 {
        let player = random.choice(players).unwrap();
        let enemy = random.choice(enemies).unwrap();
        log += &format!("[12:{:02}:{:02}] ", second / 60, second % 60);
        log += &match random.u32(0..10) {
            0 => format!("{player} heals {player} for {} health.\n", random.u32(10..99)),
            1 => format!("{player} says: anyone selling {} potions?\n", random.u32(2..9)),
            2 => format!("{enemy} looks angry.\n"),
            _ => {
                let is_crit = random.u32(0..4) == 0;
                hits += 1;
                crits += usize::from(is_crit);
                let damage = engine::base::wording::with_commas(random.u32(600..2000));
                format!(
                    "{player} hits {enemy} for {damage} damage.{}\n",
                    if is_crit { " Critical!" } else { "" }
                )
            }
        };
    }
    (log, hits, crits)
}

#[test]
fn a_log_goes_to_a_project_and_a_crit_rate_with_no_regular_expression() {
    for (players, enemies) in [
        (&["Aria", "Old Tom", "Sir Bors II"][..], &["Rat", "Snow Owl", "the Eye of Doom"][..]),
        (&["aria", "old tom", "bob", "xx_sniper"], &["rat", "cave troll", "big bad wolf", "Yeti"]),
    ] {
        let (log, hits, crits) = made_up_log(players, enemies);
        let folder = Folder::with(&[("a.log", &log)]);
        let lines = &folder.run("inspect a.log --format json").json()["lines"];
        let template = "[{}] {actor} hits {target} for {damage} damage.{crit? Critical!}";
        assert_eq!((&lines[0]["template"], &lines[0]["count"]), (&json!(template), &json!(hits)));
        assert_eq!(lines.as_array().unwrap().len(), 3, "{lines}");

        folder.run(&format!("init a.log --line '{template}' --outputs crit")).exits(0);
        folder.write("formulas/a/v1.formula", "param p = 0.5 in 0..1 step 0.01\ncrit = happens(p)");
        folder.run("fit --save fitted.formula").exits(0);
        let rate = (100.0 * crits as f64 / hits as f64).round() / 100.0;
        assert!(folder.read("fitted.formula").contains(&format!("p = {rate} ")), "{rate}");
    }
}

#[test]
fn remarks_become_flags_wherever_they_stand() {
    for (plain, marked, template) in [
        (
            "# hits Rat for @",
            "# critically hits Rat for @",
            "{actor}{crit? critically} hits Rat for {amount}",
        ),
        (
            "# hits for @ damage.",
            "Critical! # hits for @ damage.",
            "{crit?Critical! }{actor} hits for {damage} damage.",
        ),
        (
            "# hits for @ damage.",
            "# hits for @ damage (CRITICAL).",
            "{actor} hits for {damage} damage{crit? (CRITICAL)}.",
        ),
        (
            "# hits for @ damage.",
            "Critical Strike!# hits for @ damage.",
            "{crit?Critical Strike!}{actor} hits for {damage} damage.",
        ),
        (
            "# takes @ damage.",
            "# takes @ damage (blocked).",
            "{actor} takes {damage} damage{blocked? (blocked)}.",
        ),
    ] {
        let mut log = String::new();
        for (number, name) in (10..).zip(["Ann", "Old Tom", "Bo", "Ann", "Bo", "Old Tom"]) {
            for line in [plain, marked] {
                log += &(line.replace('#', name).replace('@', &number.to_string()) + "\n");
            }
        }
        let lines = &inspect("a.txt", &log)["lines"];
        assert_eq!((each(lines, "template"), each(lines, "count")), (json!([template]), json!([12])));
    }
}

#[test]
fn a_log_with_commas_or_a_banner_is_no_table() {
    let row = |second: u32| {
        format!("4/9 7:00:{second}.100  SPELL_HIT,0x1F,\"Ann\",{second},-1,nil,{}\n", second * 7)
    };
    let rows: String = (10..40).map(row).collect();
    let sentences = "Ann hits Rat for 1,234 damage\nBo hits Bat for 1,500 damage\n".repeat(9);
    for log in [rows, format!("----------\nWelcome, traveller\n----------\n{sentences}")] {
        let found = inspect("a.txt", &log);
        assert_eq!((&found["tables"], found["lines"].as_array().unwrap().len()), (&json!([]), 1), "{found}");
    }
}

#[test]
fn sentences_whose_words_line_up_are_no_table() {
    let swing =
        |strength: u32| format!("You swing with {strength} strength and deal {} damage.\n", strength + 42);
    let found = inspect("a.log", &(10..16).map(swing).collect::<String>());
    assert_eq!((&found["tables"], &found["lines"][0]["count"]), (&json!([]), &json!(6)), "{found}");
}

#[test]
fn a_column_may_repeat_its_heading() {
    let found = inspect("a.txt", "STR\thit\tdamage\n10\thit\t52\n20\thit\t92\n30\tmiss\t0\n40\thit\t172\n");
    assert_eq!(found["tables"].as_array().map(Vec::len), Some(1), "{found}");
}

#[test]
fn tables_are_shown_with_their_types_units_and_formulas() {
    let table =
        "Notes\n,range,price,twice,,step,Lv. 1,Lv. 2\n,14.3m,$5,,,1,10,20\n,NA,$6,,,2,11,21\n,15m,$7\n";
    let folder = hits_in_xlsx(table, |book| {
        for row in 2..5 {
            first_sheet(book).write_formula(row, 3, Formula::new("=2*7").set_result("14")).unwrap();
        }
    });
    let tables = &folder.run("inspect fixtures/hits/a.xlsx --format json").json()["tables"];
    assert_eq!(each(tables, "range"), json!(["B2:D5", "F2:H4"]));
    assert_eq!((each(tables, "rows"), each(tables, "sheet")), (json!([3, 2]), json!(["Sheet1", "Sheet1"])));
    let columns = &tables[0]["columns"];
    assert_eq!(each(columns, "type"), json!(["number", "int", "int"]));
    assert_eq!(each(columns, "unit"), json!(["m", "$", null]));
    assert_eq!(each(columns, "computed"), json!([false, false, true]));
    assert_eq!(
        tables[1]["command"],
        "theorycheck init fixtures/hits/a.xlsx --range F2:H --across Lv --outputs value"
    );
}

#[test]
fn the_suggested_command_works() {
    for (name, text, readings) in [
        ("a.csv", "STR,hit 1,hit 2\n10,52,53\n11,56,57\n", 4),
        ("a.csv", "level,xp\n1,950\n2,\"1,050\"\n", 2),
        ("a.log", "Ann hits Rat for 1,230 damage\nBo hits Bat for 30 damage\n", 2),
        ("a.log", "Ann hits Rat for 1.230 damage\nBo hits Bat for 930 damage\n", 2),
        ("a.csv", "level;weight\n1;1.125\n2;1.250\n", 2),
        ("a.csv", "enemy,HP,ATK\nRat,10,52\nBat,11,56\nRat,12,60\n", 3),
        ("a.md", "| a | b |\n|-|-|\n| 1 | 2 |\n\ntext\n\n| level | xp |\n|-|-|\n| 1 | 5 |\n| 2 | 6 |\n", 2),
        (
            "a.xml",
            "Coins, gems, and more, too\n{|\n! level !! cost\n|-\n| 1 || 50 {{gold}}\n|-\n| 2 || 60 {{gold}}\n|}\n",
            2,
        ),
        ("a.json", r#"[{"name": "Ann", "stats": [{"level": 1, "HP": 5}, {"level": 2, "HP": 6}]}]"#, 2),
    ] {
        let folder = Folder::with(&[(name, text)]);
        let shown = folder.run(&format!("inspect {name}")).exits(0).out;
        folder.run(shown.lines().last().unwrap().trim().strip_prefix("theorycheck ").unwrap()).exits(0);
        assert_eq!(folder.run("--format json").json()["suites"][0]["readings"], readings, "{shown}");
    }
}

#[test]
fn it_refuses_an_empty_file_and_never_writes_over_the_one_that_it_reads() {
    let folder = Folder::with(&[("a.txt", "hello\n"), ("a.csv", THREE_HITS)]);
    folder.run("inspect a.txt").refuses("no table");
    folder.run("inspect a.csv -o a.csv --force").exits(2);
    assert_eq!(folder.read("a.csv"), THREE_HITS);
}

#[test]
fn a_remark_is_found_wherever_in_the_log_it_starts() {
    let log = "Ann hits for 5 damage.\n".repeat(8000) + &"Ann hits for 9 damage. Critical!\n".repeat(100);
    assert_eq!(
        each(&inspect("a.log", &log)["lines"], "template"),
        json!(["Ann hits for {damage} damage.{crit? Critical!}"])
    );
}

#[test]
fn text_in_another_encoding_is_refused_until_it_is_named() {
    let folder = Folder::with(&[]);
    folder.write("a.log", b"Ann hits for 1\xa0230 damage\nBo hits for 930 damage\n");
    folder.run("inspect a.log").refuses("--encoding");
    folder.run("inspect a.log --encoding windows-1252").exits(0).says("{actor} hits for {damage} damage");
}
