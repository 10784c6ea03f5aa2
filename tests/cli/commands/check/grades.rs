//! When a value is exact, lenient or failed.

use crate::helpers::spreadsheets::{first_sheet, hits_in_xlsx};
use crate::helpers::*;
use rust_xlsxwriter::Format;

fn scores(set: &str, formula: &str, options: &str) -> [u64; 3] {
    Folder::with(&[("a.csv", set), ("f.formula", formula)])
        .run(&format!("a.csv -f f.formula --format json {options}"))
        .scores()[0]
}

#[test]
fn tolerances_are_inclusive_and_a_percentage_is_of_the_value_seen() {
    let folder = Folder::with(&[("a.csv", "x,y\n103,100\n104,100\n97,100\n100,100\n1,\n5,<=4\n5,3..6\n")]);
    for (tolerance, expected) in [("3", [2, 3, 1]), ("0", [2, 0, 4]), ("3%", [2, 2, 2])] {
        assert_eq!(
            folder.run(&format!("a.csv -e y=x --tolerance {tolerance} --format json")).scores(),
            [expected]
        );
    }
}

#[test]
fn the_default_tolerance_fits_the_value_seen() {
    for (seen, lenient, failed) in [
        ("0.1626", "0.1674", "0.1675"),
        ("0.1626", "0.158", "0.9"),
        ("0.2", "0.5", "0.51"),
        ("52.5", "54.075", "54.08"),
        ("-52.5", "-54.075", "-54.08"),
        ("500.5", "503.5", "503.51"),
        ("52", "55", "55.01"),
        ("2", "0.5", "-1.5"),
        ("0", "3", "4"),
        ("0", "0.03", "0.04"),
        ("1", "0.97", "0.96"),
        ("1", "1.5", "4.5"),
    ] {
        let set = format!("x,p\n{lenient},{seen}\n{failed},{seen}\n");
        for formula in ["p = x", "p = x * any(1..1)"] {
            assert_eq!(scores(&set, formula, ""), [0, 1, 1], "{seen}, {formula}");
        }
    }
    assert_eq!(scores("x,p\n0.9,0.1626\n0.163,0.1626\n0.5,0\n", "numbers f32; p = x", ""), [0, 1, 2]);
    assert_eq!(scores("x,p\n0.9,0.1626\n0.5,0\n", "p = x", "--tolerance 3"), [0, 2, 0]);
}

#[test]
fn a_last_digit_of_zero_counts_for_the_default_tolerance() {
    let run = |command: &str, set: &str| {
        Folder::with(&[("a.csv", set)]).run(&format!("{command} a.csv -e p=x --format json"))
    };
    assert_eq!(run("check", "x,p\n0.75,0.50\n0.35,10%\n2.6,2.50\n").scores(), [[0, 0, 3]]);
    assert_eq!(run("check", "x,p\n0.52,0.50\n0.75,0.5\n0.5,0.50\n").scores(), [[1, 2, 0]]);
    assert_eq!(run("diagnose", "x,p\n0.5,0.50\n0.5,0.5\n").json()["contradictions"], serde_json::json!([]));
}

#[test]
fn a_tolerance_as_large_as_the_values_is_pointed_out() {
    let folder = Folder::with(&[("a.csv", "x,rate\n1,0.1626\n2,0.3252\n")]);
    folder
        .run("a.csv -e 'rate = 0 * x' --tolerance 3")
        .says("2 lenient")
        .says("as large as most values seen");
    folder.run("init a.csv --outputs rate").exits(0);
    assert!(!folder.read("validate.toml").contains("tolerance = 3"));
    assert_eq!(folder.run("--format json").scores(), [[0, 0, 2]]);
    assert_eq!(hits("STR,damage\n10,53\n").run("").err, "");
}

#[test]
fn an_error_touches_only_the_outputs_that_need_it() {
    let folder = Folder::with(&[("a.csv", "x,a,b,c\n0,1,1,1\n")]);
    let run = folder.run("a.csv -e 'bad = 1 / x; a = bad; b = if x == 0 then 1 else bad; c = match x { 1 => 1 }' --format json").exits(1);
    let outputs = &run.readings()[0]["outputs"];
    assert_eq!(["a", "b", "c"].map(|name| outputs[name]["grade"].clone()), ["error", "exact", "error"]);
    assert!(outputs["a"]["error"].as_str().unwrap().starts_with("division by zero, in `bad`"));
}

#[test]
fn one_draw_serves_all_of_a_readings_outputs() {
    let folder = Folder::with(&[("a.csv", "x,a,b\n0,10,20\n0,10,40\n1..5,14,24\n")]);
    let run =
        folder.run("a.csv -e 'roll = any([10, 20]); a = roll + x; b = 2 * roll + x' --all --format json");
    assert_eq!(run.scores(), [[5, 0, 1]]);
    assert_eq!(
        run.readings()[2]["hidden"],
        serde_json::json!([{"name": "x", "value": 4}, {"name": "roll", "value": 10}])
    );
    assert_eq!(run.readings()[2]["outputs"]["a"]["outcomes"], 10);
}

#[test]
fn a_value_equal_to_its_baseline_is_exact_only_if_predicted() {
    let folder = hits("STR,damage,disputed\n4,4,\n5,5,FALSE\n6,99,lag\n");
    folder.edit("validate.toml", "damage = {}", "damage = { baseline = \"STR\" }");
    folder.write(V1, "damage = 4");
    let counts = &folder.run("--format json").exits(0).results()[0]["counts"];
    assert_eq!(["exact", "unchanged", "lenient", "skipped"].map(|grade| counts[grade].clone()), [1, 1, 1, 1]);
    folder.run("").says("disputed: lag");
}

#[test]
fn a_text_output_is_exact_or_failed() {
    let folder = hits("");
    folder.edit(
        "validate.toml",
        "damage = {}",
        "result = { type = \"choice\", values = [\"Hit\", \"Near miss\"] }",
    );
    folder.write(SET, "STR,result\n5,near-miss\n50,hit\n9,Hit\n");
    folder.write(V1, "result = if STR > 9 then \"Hit\" else \"Near miss\"");
    assert_eq!(folder.run("--format json").exits(1).scores(), [[2, 0, 1]]);
    folder.run("accept").exits(0);
    assert!(
        folder.read("snapshots/hits/a.csv@v1.snap").contains(r#"STR=9 | result "Hit" -> "Near miss" failed"#)
    );
    folder.edit(V1, "> 9", "> 8");
    assert_eq!(changes(&folder.run("--format json")), "improved 1");
    folder.write(V1, "param least = 30 in 0..60; result = if STR > least then \"Hit\" else \"Near miss\"");
    folder.run("fit").exits(0).says("5 to 8");
}

#[test]
fn where_keeps_a_range_or_bound_that_could_meet_it() {
    let set = "x,y\n10,20\n30..33,999\n10,>=900\n";
    assert_eq!(scores(set, "y = 2 * x", "--where 'given(x) and given(y)'"), [1, 0, 2]);
    assert_eq!(scores(set, "y = 2 * x", "--where 'y > 5'"), [1, 0, 2]);
    assert_eq!(scores(set, "y = 2 * x", "--where 'y < 100'"), [1, 0, 0]);
    for condition in ["y / 2 == 750", "y > 1.2 * 1000 and y < 1.3 * 1000"] {
        assert_eq!(scores(set, "y = 2 * x", &format!("--where '{condition}'")), [0, 0, 1], "{condition}");
    }
}

#[test]
fn a_hyphen_counts_unless_it_only_joins_words() {
    assert_eq!(scores("rank,y\nA,10\nA-,8\n", "y = match rank { \"A\" => 10; \"A-\" => 8 }", ""), [2, 0, 0]);
    for (a, b, is_equal) in [
        ("-1", "1", "0"),
        ("A+", "A", "0"),
        ("1-11", "11-1", "0"),
        ("Fire-Ball", "fire ball", "1"),
        ("A−", "a-", "1"),
        ("Fire–Ball", "fireball", "1"),
    ] {
        assert_eq!(value_of_y(&format!("y = if \"{a}\" == \"{b}\" then 1 else 0"), ""), is_equal, "{a}, {b}");
    }
    let folder = Folder::with(&[("a.csv", "rank,y\nA-,10\nA,20\nA+,30\nA,20\n")]);
    folder.run(r#"a.csv -e 'y = match rank { "A" => 1; "a" => 2; _ => 3 }'"#).says("never reached");
    folder.run("init a.csv --outputs y").exits(0);
    assert!(folder.read("validate.toml").contains(r#"["A", "A+", "A-"]"#));
}

#[test]
fn a_value_as_shown_is_exact_for_what_rounds_or_cuts_to_it() {
    let grade = |formula: &str, cell: &str| {
        let run = Folder::with(&[("a.csv", &format!("n,y\n9139,{cell}\n"))])
            .run(&format!("a.csv -e '{formula}' --as-shown --tolerance 0 --format json"));
        run.scores() == [[1, 0, 0]]
    };
    // Slimmmo/Slimmmo.github.io, issue 76
    assert!(grade("numbers f64; y = 4 * 1.07 ^ n * 0.9 / 100000", "1.243e264"));
    for (cell, exact, missed) in [
        ("0.1626", ["0.16264", "0.16255", "0.162699"], ["0.1628", "0.1627", "0.162549"]),
        ("-2.50", ["-2.5", "-2.495", "-2.509"], ["-2.51", "-2.494", "2.5"]),
        ("8.522M", ["8522000", "8521500", "8522999"], ["8523000", "8521499", "8.522"]),
        ("12%", ["0.12", "0.115", "0.129"], ["0.13", "0.114", "12"]),
        ("52", ["52", "51.5", "52.9"], ["53", "51.4", "51"]),
    ] {
        for numbers in ["", "numbers f64; "] {
            assert_eq!(
                [exact, missed]
                    .map(|values| values.map(|value| grade(&format!("{numbers}y = {value}"), cell))),
                [[true; 3], [false; 3]],
                "{cell}"
            );
        }
    }
}

#[test]
fn a_number_shown_in_millions_does_not_take_the_decimals_of_its_format() {
    let grades = |format: &str| {
        let folder = hits_in_xlsx("STR,bonus,damage\n1,0\n", |book| {
            _ = first_sheet(book)
                .write_with_format(1, 2, 8_500_000, &Format::new().set_num_format(format))
                .unwrap()
        });
        folder.run("-s hits -e 'damage = 8500000.4' --as-shown --tolerance 0 --format json").scores()
    };
    assert_eq!([grades("0.0,,\"M\""), grades("#,##0.0")], [[[1, 0, 0]], [[0, 0, 1]]]);
}

#[test]
fn shown_values_work_with_snapshots_add_and_fit() {
    let folder = hits("STR,bonus,damage\n10,1,52.5\n900,0,3.6k\n");
    folder.run("accept").exits(0);
    folder.edit("validate.toml", "damage = {}", "damage = { shown = true }");
    assert_eq!(changes(&folder.run("--format json")), "improved 2");
    folder.run("add STR=20 bonus=0.1 damage=92.0").says("exact");
    assert!(folder.read(SET).ends_with(",92.0\n"));
    assert_eq!(folder.run("--where 'damage > 60' --format json").scores(), [[2, 0, 0]]);
    folder
        .run("fit -s hits -e 'numbers f64; param k = 1 in 1..30; damage = (4 * STR + k) * (1 + bonus / 100)'")
        .says("k = 12: only 12");
}
