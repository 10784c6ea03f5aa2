//! `fit`, `diagnose` and `suggest`.

use crate::helpers::*;

fn readings(count: i64, y: impl Fn(i64) -> i64) -> Folder {
    Folder::with(&[(
        "a.csv",
        &(1..=count).fold("x,y\n".to_owned(), |text, x| text + &format!("{x},{}\n", y(x))),
    )])
}

#[test]
fn planted_formulas_are_recovered() {
    assert!([3, 5].into_iter().all(|seed| crate::planted::is_recovered(seed, "--budget 150000")));
}

#[test]
fn a_complete_search_reports_ranges_ties_and_what_is_free() {
    let folder = readings(12, |x| if x == 5 { 999 } else { x * 4 / 3 + 7 });
    let formula = "param k = 1 in 1..2 step 0.01; param b = 0 in 0..9; param far = 3 in 0..9; y = floor(k * x) + (if x > 99 then far else b)";
    insta::assert_snapshot!(folder.run(&format!("fit a.csv -e '{formula}' --limit 2")).exits(0).out);
    folder.run(&format!("suggest a.csv -e '{formula}' --ties x=1..99")).exits(0).says("under best");
    folder.run(&format!("fit a.csv -e '{formula}' --only b --format json")).says("\"candidates\": 10,");
    folder.run("fit a.csv -e y=x").refuses("nothing to search");
}

#[test]
fn each_freedom_is_found_and_saved_so_that_check_agrees() {
    type Case = (fn(i64) -> i64, &'static str, &'static str);
    let cases: [Case; 6] = [
        (|x| (x * 9 + 9) / 10 * 3, "part = x * 0.9\ny = part * 3", "--rounding"),
        (
            |x| x * 5 / 4 * 13 / 10,
            "a(v) = floor(v * 1.25); b(v) = floor(v * 1.3); y = x |> b |> a",
            "--order",
        ),
        (|x| (x as f64 * 20.0 * 1.15) as i64, "y = floor(x * 20 * 1.15)", "--numbers"),
        (
            |x| x * [3, 7][x as usize % 2] / 2,
            "table t = \"t.csv\" by k\ny = floor(x * t[x % 2].power)",
            "--vary 't.power in 1..4 step 0.5'",
        ),
        (|x| (x + 1) / 2, "param cut = floor in [floor, ceil]\ny = cut(x / 2)", ""),
        (|x| 10 * x + x % 3, "param k = 1 in 1..20\ny = k * x + any(0..2)", ""),
    ];
    for (truth, formula, flags) in cases {
        let folder = readings(40, truth);
        [
            ("base.formula", formula),
            ("f.formula", "extends \"base.formula\""),
            ("t.csv", "k,power\n0,1\n1,1\n"),
        ]
        .into_iter()
        .for_each(|(name, text)| folder.write(name, text));
        let elsewhere = Folder::with(&[]);
        let saved = elsewhere.path("new/g.formula");
        let fit = folder
            .run(&format!(
                "fit a.csv -f f.formula {flags} --holdout 20% --format json --save '{}'",
                saved.display()
            ))
            .exits(0)
            .json();
        assert_eq!([&fit["after"]["exact"], &fit["holdout"]["after"]["exact"]], [32, 8], "{formula}");
        assert_eq!(
            folder.run(&format!("a.csv -f '{}' --format json", saved.display())).scores(),
            [[40, 0, 0]]
        );
    }
}

#[test]
fn a_guided_search_repeats_and_thin_support_is_flagged() {
    let folder = readings(30, |x| 17 * x * x + 251 * x + 4242);
    let fit = |threads| {
        folder.run(&format!("fit a.csv -j {threads} --budget 60000 -e 'param a = 0 in 0..9999; param b = 0 in 0..9999; param c = 0 in 0..9999; y = a*x*x + b*x + c'"))
    };
    assert_eq!(fit(1).says("1,000,000,000,000 candidates").says("b = 251").out, fit(4).out);
    readings(9, |x| x + i64::from(x == 4))
        .run("fit a.csv -e 'param b = 0 in 0..3; y = x + (if x == 4 then b else 0)'")
        .says("rests on only 1 reading");
}

#[test]
fn diagnose_finds_slips_and_repeats_and_changes_no_set() {
    let set = "STR,crit,damage\n10,no,52\n21,no,60\n30,no,264\n10,no,52\n10,no,53\n";
    let folder = hits(set);
    let run = folder
        .run("diagnose")
        .exits(0)
        .says("STR 12 in place of 21 (swapped digits)")
        .says("crit true in place of false (a flipped flag)");
    run.says("a.csv:2 (damage 52), fixtures/hits/a.csv:6 (damage 53)").says("Duplicates (1 group)");
    assert_eq!(folder.read(SET), set);
}

#[test]
fn diagnose_finds_what_the_misses_share() {
    let diagnose = |truth: fn(i64) -> i64, formula| {
        readings(60, truth).run(&format!("diagnose a.csv -e '{formula}'")).exits(0)
    };
    diagnose(|x| if x > 44 { 3 * x + 9 } else { 3 * x }, "y = 3 * x")
        .says("9 too low: a constant offset")
        .says("x >= 45 16 missed and 0 exact; elsewhere 0 missed and 44 exact");
    diagnose(|x| 11 * x, "y = 8 * x").says("1.375 times the prediction");
    diagnose(|x| (x + 1) / 2, "y = if x < 99 then floor(x / 2) else 7")
        .says("fit --rounding")
        .says("floor() meets a tie")
        .says("No reading exercises 1 arm or branch `7` in y");
}

#[test]
fn suggest_separates_versions_or_says_that_nothing_does() {
    let reading = &run_in(root(), "suggest -s flight-rising-damage -f guide -f wiki --format json")
        .exits(0)
        .json()["readings"][0];
    assert!(reading["inputs"]["exhausted"] == true && reading["inputs"]["INT"].is_number(), "{reading}");
    let folder = Folder::with(&[]);
    assert_eq!(folder.run("suggest -e 'y = min(x, 199)' -e y=x x=1..200 --format csv").out, "x,y\n200,\n");
    folder
        .run("suggest -e y=2*x -e y=x+x x=1..200")
        .exits(0)
        .says("No inputs tell apart e1 and e2. All 200 combinations");
    folder.run("suggest -e y=2*x -e y=x+x").says("which is not all");
    hits("STR,damage\n10,52\n")
        .run("suggest")
        .exits(0)
        .says("STR=10 crit=true")
        .says("exercises `2` in damage");
}
