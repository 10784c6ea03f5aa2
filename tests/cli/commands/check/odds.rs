//! The test of a formula's odds, and surprise. Readings here are simulated, unless credited.

use crate::helpers::made_up_sets::{ROLLED, fair_roll, rolled_hits};
use crate::helpers::*;
use fastrand::Rng;
use serde_json::{Value, json};

fn check_result(set: &str, formula: &str, options: &str) -> Value {
    Folder::with(&[("a.csv", set), ("f.formula", formula)])
        .run(&format!("check a.csv -f f.formula --format json {options}"))
        .results()
        .remove(0)
}

fn verdict(set: &str, formula: &str, options: &str) -> Value {
    check_result(set, formula, options)["odds"][0]["verdict"].clone()
}

/// The verdict on each of many sets, from one run in which each is a suite.
fn verdicts(inputs: &str, formula: &str, sets: impl Iterator<Item = String>) -> Vec<Value> {
    let folder = Folder::with(&[]);
    let mut config = String::new();
    for (number, set) in sets.enumerate() {
        config += &format!(
            "[suites.s{number}]\ninputs = {{ {inputs} = {{ type = \"int\" }} }}\noutputs = {{ damage = {{}} }}\n"
        );
        folder.write(&format!("formulas/s{number}/v.formula"), formula);
        folder.write(&format!("fixtures/s{number}/a.csv"), set);
    }
    folder.write("validate.toml", config);
    folder
        .run("check --format json")
        .results()
        .iter()
        .map(|result| result["odds"][0]["verdict"].clone())
        .collect()
}

#[test]
fn a_true_formula_is_seldom_doubted() {
    let rare = |seed| {
        let mut random = Rng::with_seed(seed);
        let row = |_| {
            let base = random.u32(1..40);
            format!("{base},{}\n", u8::from(random.u32(..1000) < base))
        };
        format!("base,damage\n{}", (0..500).map(row).collect::<String>())
    };
    for judged in [
        verdicts("base", ROLLED, (0..200).map(|seed| rolled_hits(300, seed, fair_roll))),
        verdicts("base", "damage = if happens(base / 1000) then 1 else 0", (0..200).map(rare)),
    ] {
        assert!(judged.iter().filter(|verdict| *verdict == "fits").count() >= 196, "{judged:?}");
        assert!(!judged.contains(&json!("rejected")));
    }
}

#[test]
fn a_top_roll_that_comes_twice_as_often_is_caught_in_1500_hits() {
    let judged = verdicts(
        "base",
        ROLLED,
        (0..20).map(|seed| rolled_hits(1500, seed, |random| random.i64(85..=101).min(100))),
    );
    assert!(judged.iter().all(|verdict| verdict == "doubtful" || verdict == "rejected"), "{judged:?}");
}

#[test]
fn the_bundled_swings_reject_one_dodge_rate_and_fit_another() {
    let run = run_in(root(), "check -s attack-table -f expected --fail-on failed").exits(1);
    run.says("rejected swing = dodge: seen 5.93%, predicted 6.5%");
    let by_default = run_in(root(), "check -s attack-table").exits(0).out;
    assert!(!by_default.contains("Odds under") && !by_default.contains("bits"), "{by_default}");
    run_in(root(), "check -s attack-table --fail-on failed --all")
        .exits(0)
        .says("bits")
        .says("fits swing = dodge: seen 5.93%, predicted 6%");
    let counted = "swings,dodges\n118593,7036\n";
    assert_eq!(verdict(counted, "dodges = successes(swings, 0.065)", ""), "rejected");
    assert_eq!(verdict(counted, "dodges = successes(swings, 0.06)", ""), "fits");
}

#[test]
fn odds_are_untested_until_enough_events_are_expected() {
    let tally = |times: u64| format!("drop,n\nno,{times}\nyes,0\n");
    let untested = &check_result(&tally(100_000), "drop = happens(1e-6)", "--times n")["odds"][0];
    assert_eq!((&untested["verdict"], &untested["p"]), (&json!("untested"), &Value::Null));
    assert_eq!(verdict(&tally(100_000_000), "drop = happens(1e-6)", "--times n"), "rejected");
}

#[test]
fn only_unbiased_observed_readings_test_the_odds() {
    let set = rolled_hits(600, 1, fair_roll);
    assert_eq!(verdict(&set, ROLLED, "--where 'base > 100'"), "fits");
    assert_eq!(verdict(&set, ROLLED, "--where 'damage > 0.95 * base'"), "untested");
    let with_misses = set + &"100,500\n100,>=99\n".repeat(30);
    assert_eq!(check_result(&with_misses, ROLLED, "")["odds"][0]["tries"], 600);
    assert_eq!(check_result(&with_misses, &ROLLED.replace("random", "any"), "")["odds"], json!([]));
    assert_eq!(
        run_in(root(), "-s pokemon-damage --format json").results()[0]["odds"][0]["verdict"],
        "untested"
    );
}

#[test]
fn values_that_only_any_tells_apart_are_pooled() {
    let set = "y,n\n10,700\n11,50\n20,10\n21,240\n";
    let formula = |rate: &str| format!("y = (if happens({rate}) then 20 else 10) + any(0..1)");
    assert_eq!(verdict(set, &formula("0.25"), "--times n"), "fits");
    assert_eq!(verdict(set, &formula("0.5"), "--times n"), "rejected");
    let odds = &check_result(set, &formula("any([0.25, 0.5])"), "--times n")["odds"][0];
    assert_eq!((&odds["verdict"], &odds["left_out"]), (&json!("untested"), &json!(4)));
}

#[test]
fn a_rate_that_is_right_only_on_average_is_rejected() {
    let set = "level,crit,n\n1,yes,100\n1,no,900\n2,yes,300\n2,no,700\n";
    assert_eq!(verdict(set, "crit = happens(0.2 * level - 0.1)", "--times n"), "fits");
    Folder::with(&[("a.csv", set)])
        .run("a.csv --times n -e 'crit = happens(0.2)'")
        .exits(1)
        .says("crit where level is");
}

#[test]
fn surprise_is_in_bits() {
    for (set, formula, bits) in [
        ("y\n5\n", "y = 5", 0.0),
        ("y\n90\n", "y = random(85..100)", 4.0),
        ("y\n90\n", "y = any(85..100) + 0", 4.0),
        ("y\n103\n", "y = random(85..100)", 24.0),
        ("y\n5.25\n", "y = 5.18", 26.0),
        ("y\n>=93\n", "y = random(85..100)", 1.0),
        ("x,y\n1..8,3\n", "y = x", 3.0),
        ("y,z\n2,4\n", "y = random(1..4); z = 2 * y", 2.0),
        ("y\n2000\n", "y = successes(2000, 0.5)", 2000.0),
    ] {
        let surprise = check_result(set, formula, "")["surprise"].as_f64().unwrap();
        assert!((surprise - bits).abs() < 1e-6, "{formula}: {surprise}");
    }
}

#[test]
fn a_second_output_that_is_never_seen_changes_no_result() {
    let set = rolled_hits(3000, 2, |random| random.i64(84..=100));
    // A formula with one output takes a quicker path through the engine than one with two.
    let [quick, general] = [
        (set.clone(), ROLLED.to_owned()),
        (set.replace('\n', ",\n").replacen(",\n", ",z\n", 1), format!("{ROLLED}; z = 1")),
    ]
    .map(|(set, formula)| check_result(&set, &formula, "--all"));
    assert_eq!((&quick["counts"], &quick["readings"]), (&general["counts"], &general["readings"]));
    assert_eq!(quick["odds"][0]["summary"], general["odds"][0]["summary"]);
    assert!(
        (quick["surprise"].as_f64().unwrap() / general["surprise"].as_f64().unwrap() - 1.0).abs() < 1e-10
    );
}

#[test]
fn a_tally_counts_in_the_odds_and_not_in_the_grades() {
    let tallied = check_result("y,n\n1,\"1,080\"\n2,3\n9,0\n", "y = random(1..2)", "--times n");
    assert_eq!(
        (&tallied["counts"]["exact"], &tallied["counts"]["skipped"], &tallied["surprise"]),
        (&json!(2), &json!(1), &json!(1083.0))
    );
    for (tally, cause) in
        [("-1", "is negative"), ("2.5", "is not a whole number"), ("", "is blank"), ("many", "many")]
    {
        let folder = Folder::with(&[("a.csv", &format!("y,n\n1,2\n2,{tally}\n"))]);
        folder.run("a.csv --times n -e 'y = random(1..2)'").refuses(cause).says("a.csv:3");
    }
    let folder = Folder::with(&[("a.csv", "y,n\n1,2\n"), ("a.json", r#"[{"y": 1, "n": 6}]"#)]);
    folder.run("a.csv --times count -e 'y = random(1..2)'").refuses("no column `count`");
    folder.run("a.csv --times y -e 'y = random(1..2)'").refuses("cannot be the column that counts");
    folder.run("a.json --times n -e 'y = random(1..2)' --all").exits(0).says("6.0 bits");
}

#[test]
fn bounds_and_near_misses_raise_no_false_alarm() {
    let die = "y,n\n1,100\n2,100\n3,100\n4,100\n>=5,200\n";
    assert_eq!(verdict(die, "y = random(1..6)", "--times n"), "untested");
    assert_eq!(
        verdict("y,n\n0.33,100\n0.67,100\n1,100\n", "y = random(1..3) / 3", "--times n --tolerance 0.01"),
        "untested"
    );
    assert_eq!(verdict(&die.replace("1,100", "1,900"), "y = random(1..6)", "--times n"), "rejected");
    assert_eq!(
        verdict(
            "parity,y,n\nodd,1,500\neven,2,500\nodd,3,500\neven,4,500\nodd,5,500\neven,6,500\n",
            "y = random(1..6)",
            "--times n"
        ),
        "fits"
    );
}

#[test]
fn successes_that_come_in_streaks_are_rejected() {
    assert_eq!(verdict("y,n\n0,100\n10,100\n", "y = successes(10, 0.5)", "--times n"), "rejected");
    assert_eq!(
        verdict("y,n\n0,100\n1,400\n2,600\n3,400\n4,100\n", "y = successes(4, 0.5)", "--times n"),
        "fits"
    );
}

#[test]
fn pooling_does_not_depend_on_the_rows_around() {
    let formula = "y = 10 * sum(random(1..6) for i in 1..dice) + any(0..1)";
    for set in ["dice,y,n\n1,10,200\n7,70,1\n", "dice,y,n\n7,70,1\n1,10,200\n"] {
        assert_eq!(verdict(set, formula, "--times n"), "rejected");
    }
}

#[test]
fn draws_with_no_answer_are_reported_and_add_to_the_surprise() {
    let formula = "y = match random(1..4) { 1 => 10; 2 => 50 }";
    let folder = Folder::with(&[("a.csv", "y\n10\n"), ("f.formula", formula)]);
    folder.run("calc -f f.formula").exits(0).says("10 25%").says("no answer for 50% of the random draws");
    folder.run("a.csv -f f.formula --all").exits(0).says("some random draws have no answer").says("2.0 bits");
    assert_eq!(verdict("y,n\n10,500\n50,500\n", formula, "--times n"), "untested");
    assert_eq!(verdict("y,n\n10,900\n50,100\n", formula, "--times n"), "rejected");
    folder.run("calc -e 'y = random(0.85..1)'").says("holds only 0.85");
}

#[test]
fn odds_do_not_fit_where_many_values_miss() {
    let possible = "1,0\n2,0\n".repeat(20);
    for (miss, count, expected) in [
        ("500,0", 1443, "untested"),
        ("3,0", 1443, "untested"),
        ("1,1", 1443, "untested"),
        ("500,0", 10, "untested"),
        ("500,0", 2, "fits"),
    ] {
        let set = format!("y,x\n{possible}{}", format!("{miss}\n").repeat(count));
        let odds = &check_result(&set, "y = random(1..2) / (1 - x)", "")["odds"][0];
        assert_eq!((&odds["verdict"], &odds["misses"]), (&json!(expected), &json!(count)), "{miss}");
    }
    assert_eq!(verdict("y,n\n1,20\n2,20\n500,1443\n", "y = random(1..2)", "--times n"), "untested");
    assert_eq!(verdict("y,n\n1,200\n2,200\n500,1\n", "y = random(1..2)", "--times n"), "fits");
    assert_eq!(verdict("y,n\n1,200\n2,2\n500,1443\n", "y = random(1..2)", "--times n"), "rejected");
}
