//! `fit`: searching for constants, roundings and orders, and the range that the readings allow.

use crate::helpers::made_up_sets::{fair_roll, random_set, rolled_hits, twenty_rows, x_and_y};
use crate::helpers::unknowns_project::two_targets_and_a_typo;
use crate::helpers::*;
use serde_json::json;

#[test]
fn planted_formulas_are_recovered() {
    assert!([3, 5].into_iter().all(|seed| crate::planted::is_recovered(seed, "--budget 150000")));
}

#[test]
fn a_complete_search_reports_ranges_ties_and_unconstrained_params() {
    let folder = x_and_y(12, |x| if x == 5 { 999 } else { x * 4 / 3 + 7 });
    let formula = "param k = 1 in 1..2 step 0.01; param b = 0 in 0..9; param far = 3 in 0..9; y = floor(k * x) + (if x > 99 then far else b)";
    insta::assert_snapshot!(folder.run(&format!("fit a.csv -e '{formula}' --limit 2")).exits(0).out);
    folder.run(&format!("suggest a.csv -e '{formula}' --ties x=1..99")).exits(0).says("under best");
    folder.run(&format!("fit a.csv -e '{formula}' --only b --format json")).says("\"candidates\": 10,");
    folder.run("fit a.csv -e y=x").refuses("nothing to change");
}

#[test]
fn each_kind_of_search_saves_a_formula_that_check_finds_exact() {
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
        let folder = x_and_y(40, truth);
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
fn a_large_search_is_repeatable_and_a_value_from_one_reading_is_flagged() {
    let folder = x_and_y(30, |x| 17 * x * x + 251 * x + 4242);
    let fit = |threads| {
        folder.run(&format!("fit a.csv -j {threads} --budget 60000 -e 'param a = 0 in 0..9999; param b = 0 in 0..9999; param c = 0 in 0..9999; y = a*x*x + b*x + c'"))
    };
    assert_eq!(fit(1).says("1,000,000,000,000 candidates").says("b = 251").out, fit(4).out);
    x_and_y(9, |x| x + i64::from(x == 4))
        .run("fit a.csv -e 'param b = 0 in 0..3; y = x + (if x == 4 then b else 0)'")
        .says("supported by only 1 reading");
}

#[test]
fn fit_takes_a_param_with_no_range_and_ignores_lucky_matches() {
    let set = |with_luck: i64| {
        random_set("x,luck,y", 60, |random| {
            let x = random.i64(10..200);
            let luck = random.i64(-40..=40);
            format!("{x},{luck},{}", x * 135 / 100 + 17 + with_luck * luck)
        })
    };
    let folder = Folder::with(&[("a.csv", &set(0)), ("b.csv", &set(1))]);
    let fit = |line: &str| folder.run(&format!("fit {line} --format json")).exits(0).json();
    assert_eq!(fit("a.csv -e 'param k = 1; y = floor(k * x) + 17'")["constants"][0]["value"], 1.35);
    let rough = fit("b.csv -e 'param k = 1 in 0..3 step 0.01; y = floor(k * x) + 17'");
    assert_eq!(rough["by_error_size"], true);
    assert!((rough["constants"][0]["value"].as_f64().unwrap() - 1.35).abs() < 0.2, "{rough}");
}

#[test]
fn an_input_is_read_even_if_only_another_value_of_a_param_uses_it() {
    let folder = twenty_rows("STR,INT,y", |x| format!("{x},{},{}", 30 + x, 60 + 2 * x));
    let formula = "-e 'param m = 0 in 0..1; y = 2 * (if m == 1 then INT else STR)'";
    assert_eq!(
        folder.run(&format!("fit a.csv {formula} --format json")).exits(0).json()["after"]["exact"],
        20
    );
    folder.run(&format!("calc {formula} STR=1 INT=5")).exits(0).says("y = 2");
}

#[test]
fn redefining_round_does_not_hide_a_rounding_from_the_search() {
    let folder = twenty_rows("x,y", |x| format!("{x},{}", (2 * 7 * x + 4) / 8 + 1));
    folder.run("fit a.csv -e 'round(v) = v + 1; part = x * 1.75; y = round(part)' --rounding --save best.formula").exits(0);
    assert_eq!(folder.run("a.csv -f best.formula --format json").scores(), [[20, 0, 0]]);
}

#[test]
fn the_budget_counts_draws() {
    let folder = twenty_rows("x,y", |x| format!("{x},{}", 1_000_003 * x * x));
    let tried = |draw: &str| {
        let formula = format!(
            "param a = 1 in 1..999; param b = 1 in 1..999; y = floor(floor(a * x * {draw} / 7) * b / 3)"
        );
        folder.run(&format!("fit a.csv -e '{formula}' --budget 600 --format json")).exits(0).json()["tried"]
            .as_u64()
            .unwrap()
    };
    assert!(tried("any(1..640)") * 4 < tried("640"));
}

#[test]
fn ties_are_listed_up_to_the_limit() {
    let folder = twenty_rows("x,y", |x| format!("{x},{x}"));
    let fit = |limit| {
        folder
            .run(&format!("fit a.csv -e 'param k = 20 in 20..29; y = min(x, k)' --limit {limit}"))
            .exits(0)
            .says("9 other candidates")
            .out
    };
    assert!(!fit(0).contains("with:"));
    assert!((21..=29).all(|k| fit(30).contains(&format!("  k = {k}\n"))));
    folder
        .run("suggest --ties a.csv -e 'param k = 1 in 1..9; y = x + 0 * k' x=1..20")
        .says("No inputs can tell apart any of these 9 versions.");
}

#[test]
fn a_constant_that_only_misses_use_says_so() {
    let folder = twenty_rows("x,y", |x| format!("{x},{}", if x > 18 { 999 } else { x }));
    let run = folder
        .run("fit a.csv -e 'param k = 1 in 1..5; y = if x > 18 then k * x else x' --format json")
        .exits(0);
    assert_eq!(run.json()["constants"][0]["only_misses"], 2);
}

#[test]
fn a_passed_builtin_can_be_fitted() {
    let folder = Folder::with(&[("a.csv", "x,y\n1,2\n6,5\n7,4\n")]);
    folder
        .run("fit a.csv -e 'param join = bit_or in [bit_or, bit_and, xor]; y = fold(0, join, [1, 2, x])' --save best.formula")
        .exits(0);
    assert!(folder.read("best.formula").contains("param join = xor"));
}

#[test]
fn a_param_is_fitted_beside_an_unknown() {
    two_targets_and_a_typo()
        .run("fit -s hits -e 'param k = 2 in 1..9; unknown DEF in 1..200 by target; damage = (ATK - DEF) // k'")
        .exits(0)
        .says("k = 3: only 3");
}

#[test]
fn fit_narrows_a_roll_and_gives_a_rate_with_its_range() {
    let formula =
        "param low = 70 in 70..99; param high = 120 in 95..120; damage = floor(base * any(low..high) / 100)";
    let folder = Folder::with(&[
        ("a.csv", &(rolled_hits(300, 4, fair_roll) + "200,236\n")),
        ("f.formula", formula),
        ("t.csv", "crit,n\nyes,200\nno,800\n"),
    ]);
    folder
        .run("fit a.csv -f f.formula --budget 600")
        .exits(0)
        .says("low = 85: only 85")
        .says("high = 100: only 100");
    // The likelihood-ratio interval of 200 in 1,000 is 0.17599 to 0.2256.
    let fitted = folder
        .run("fit t.csv --times n -e 'param rate = 0.9 in 0..1 step 0.001; crit = happens(rate)'")
        .exits(0);
    fitted.says("allow (with 95% confidence)").says("rate = 0.2: can be 0.176 to 0.225");
}

#[test]
fn fit_counts_the_misses_that_it_makes_worse() {
    Folder::with(&[("a.csv", "x,y\n10,30\n20,60\n30,90\n40,79\n")])
        .run("fit a.csv -e 'param k = 2 in 1..5; y = k * x'")
        .exits(0)
        .says("fixes 3 values and breaks none. Of those that still miss, it makes 1 value worse.");
}

#[test]
fn fit_widens_the_range_of_rates_that_trade_off() {
    let folder = Folder::with(&[("t.csv", "level,hit,n\n9,yes,190\n9,no,810\n11,yes,210\n11,no,790\n")]);
    let formula = "param flat = 0 in 0..0.3 step 0.005; param slope = 0 in 0..0.03 step 0.0005; hit = happens(flat + slope * level)";
    let flat =
        &folder.run(&format!("fit t.csv --times n -e '{formula}' --format json")).json()["constants"][0];
    assert_eq!((&flat["value"], &flat["allowed"]), (&json!(0.1), &json!({"min": 0.085, "max": 0.115})));
    assert!(flat["jointly"]["min"] == 0 && flat["jointly"]["max"].as_f64() >= Some(0.2), "{flat}");
}

/// The least and the most that `fit` allows for the first constant.
fn allowed_range(set: &str, options: &str) -> [f64; 2] {
    let run = Folder::with(&[("a.csv", set)]).run(&format!("fit a.csv {options} --format json")).exits(0);
    ["min", "max"].map(|end| run.json()["constants"][0]["allowed"][end].as_f64().unwrap())
}

const RATE: &str = "param p = 0.5 in 0..1 step 0.001";

fn range_of_tally(yes: u32, no: u32) -> [f64; 2] {
    allowed_range(
        &format!("drop,n\nyes,{yes}\nno,{no}\n"),
        &format!("--times n -e '{RATE}; drop = happens(p)'"),
    )
}

#[test]
fn a_rare_event_gets_the_exact_binomial_range() {
    // Clopper-Pearson, for 100 tries: 0 to 0.0362, 0.0003 to 0.0545, 0.0062 to 0.0852, and 0.9638 to 1.
    for (yes, expected) in [(0, [0.0, 0.036]), (1, [0.001, 0.054]), (3, [0.007, 0.085]), (100, [0.964, 1.0])]
    {
        assert_eq!(range_of_tally(yes, 100 - yes), expected);
        assert_eq!(
            allowed_range(&format!("y\n{yes}\n"), &format!("-e '{RATE}; y = successes(100, p)'")),
            expected
        );
    }
    let among_rolls: String = (0..100).map(|row| format!("{},{}\n", 10 + row, 10 + row + row % 4)).collect();
    let formula = format!("-e '{RATE}; y = x * (if happens(p) then 2 else 1) + random(0..3)'");
    assert_eq!(allowed_range(&format!("x,y\n{among_rolls}"), &formula), [0.0, 0.036]);
}

#[test]
fn the_range_of_a_rare_event_holds_the_truth_95_times_in_100() {
    let tries = 100;
    let ranges: Vec<[f64; 2]> = (0..=25).map(|yes| range_of_tally(yes, tries - yes)).collect();
    for rate in (1..=100).map(|thousandths| f64::from(thousandths) / 1000.0) {
        let mut chance = (1.0 - rate).powi(tries as i32);
        let mut coverage = 0.0;
        for (yes, [least, most]) in (0..).zip(&ranges) {
            if (*least..=*most).contains(&rate) {
                coverage += chance;
            }
            chance *= f64::from(tries - yes) / f64::from(yes + 1) * rate / (1.0 - rate);
        }
        assert!(coverage >= 0.95, "{rate}: {coverage}");
    }
}

#[test]
fn one_event_in_ten_million_is_not_taken_for_a_typo() {
    let formula = "--times n -e 'param p = 0 in 0..0.000001 step 0.00000001; drop = happens(p)'";
    assert_eq!(allowed_range("drop,n\nyes,1\nno,9999999\n", formula), [1e-8, 5.5e-7]);
}

#[test]
fn a_formula_that_does_not_fit_gets_no_range() {
    let half =
        twenty_rows("x,y,z", |x| format!("{x},{},{}", 2 * x + if x % 2 == 0 { 25 } else { 99 }, 3 * x));
    for roll in ["", "+ random(0..1)", "+ any(0..1)"] {
        let fit = format!("fit a.csv -e 'param flat = 0 in 0..50; y = 2 * x + flat {roll}'");
        let run = half
            .run(&fit)
            .exits(0)
            .says("no range can be given, because the formula misses 10 of the 20 values of y");
        assert!(!run.out.contains("95%") && !run.out.contains("only 2"), "{run:?}");
        assert!(half.run(&format!("{fit} --format json")).json()["constants"][0]["allowed"].is_null());
    }
    let both = "fit a.csv -e 'param flat = 0 in 0..50; param k = 1 in 1..9; y = 2 * x + flat; z = k * x'";
    half.run(both).says("flat = 25: no range").says("k = 3: only 3");
    Folder::with(&[("a.csv", "level,drop,n\n1,yes,100\n1,no,900\n2,yes,900\n2,no,100\n")])
        .run(&format!("fit a.csv --times n -e '{RATE}; drop = happens(p)'"))
        .says("p = 0.5: no range can be given, because the odds of drop are rejected");
}

#[test]
fn a_tie_at_the_end_of_a_range_calls_for_a_wider_one_if_values_still_miss() {
    let folder = Folder::with(&[("h.csv", THREE_HITS)]);
    let fit = |most: u32| folder.run(&format!("fit h.csv -e 'param b = 0 in 0..{most}; damage = 4*STR+b'"));
    fit(10)
        .says("1 other candidate gets the same score, with: b = 10")
        .says("Try a wider range for b, or a smaller step");
    fit(8).says("Try a wider range for b, or a smaller step");
    assert!(!fit(12).out.contains("wider"));
}

#[test]
fn each_of_two_ranges_says_when_it_holds() {
    Folder::with(&[("h.csv", "STR,damage\n10,52\n")]).run("fit h.csv -e 'param a = 1 in 1..5; param b = 0 in 0..50; damage = a*STR+b'").says("a = 1: only 1 if nothing else changes; 1 to 5 if other parts of the formula change too; values past the end");
}

#[test]
#[ignore = "needs an optimised build"]
fn roundings_are_found_beside_thirty_groups_of_unknowns() {
    let set = random_set("enemy,attack,level,damage", 1500, |random| {
        let (enemy, attack, level) = (random.i64(1..=30), random.i64(100..600), random.i64(1..60));
        let through = attack * (50 + level) / 50 * 100 / (100 + enemy * enemy % 211);
        format!("e{enemy},{attack},{level},{}", through * random.i64(95..=105) / 100)
    });
    let formula = "unknown DEF in 0..300 by enemy
scaled = attack * (50 + level) / 50
through = round(scaled * 100 / (100 + DEF))
damage = through * random(95..105) // 100";
    let folder = Folder::with(&[("a.csv", &set), ("f.formula", formula)]);
    let fitted = folder.run("fit a.csv -f f.formula --rounding --format json").exits(0).json();
    assert_eq!(
        (&fitted["after"]["exact"], &fitted["tried"]),
        (&json!(1500), &fitted["candidates"]),
        "{fitted}"
    );
}
