//! `suggest`: which reading to take next.

use crate::helpers::unknowns_project::{two_targets_and_a_typo, unknowns_project};
use crate::helpers::*;
use serde_json::{Value, json};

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
        .says("No inputs can tell apart e1 and e2. All 200 combinations");
    folder.run("suggest -e y=2*x -e y=x+x").says("No inputs were found that tell apart");
    hits("STR,damage\n10,52\n")
        .run("suggest")
        .exits(0)
        .says("STR=10 crit=true")
        .says("tests the branch `2` in damage");
}

#[test]
fn suggestions_keep_to_lookups_and_count_every_draw() {
    let config = "[suites.s]\ncurrent = 'a'\noutputs.y = {}\n[suites.s.inputs]\ntarget.type = 'text'\nDEF = { type = 'int', lookup = { table = 'foes.csv', by = 'target' } }";
    let folder = Folder::with(&[
        ("validate.toml", config),
        ("foes.csv", "target,DEF\nRat,1\nOgre,40\n"),
        ("formulas/s/a.formula", "y = DEF"),
        ("formulas/s/b.formula", "y = 2 * DEF"),
        ("fixtures/s/a.csv", "target,y\nOgre,40\n"),
    ]);
    let readings =
        folder.run("suggest -f a -f b target=Rat --format json").exits(0).json()["readings"].clone();
    assert_eq!(readings.as_array().unwrap().len(), 1);
    assert!(matches!(readings[0]["inputs"]["DEF"].as_i64(), None | Some(1)));
    let run = Folder::with(&[])
        .run("suggest -e 'y = if any([false, true]) then 2 * x else x' x=1..5 --format json")
        .exits(0);
    assert_eq!(run.json()["unreached"], serde_json::json!([]));
}

/// Minecraft's Fortune, from issue 5757 of pmmp/PocketMine-MP.
#[test]
fn suggest_tells_versions_apart_by_their_odds() {
    let suggest = |rival: &str| {
        Folder::with(&[]).run(&format!("suggest -e 'drops = {rival}' -e 'drops = random(2..5)'")).exits(0)
    };
    suggest("min(5, random(2..6))").says("drops is 5: 40% under e1; 25% under e2").says("about 300 tries");
    suggest("1 + random(1..4)").says("No inputs can tell apart e1 and e2");
    suggest("any(2..5)").says("No inputs can tell apart e1 and e2");
}

#[test]
fn a_reading_is_suggested_that_narrows_an_unknown() {
    two_targets_and_a_typo()
        .run("suggest target=Bat ATK=100..110")
        .exits(0)
        .says("target=Bat")
        .says("Bat: DEF 68..70 has 3 possibilities; on average, this reading would leave 1.7");
}

#[test]
fn a_first_reading_is_suggested_for_a_group_that_has_none() {
    let run = unknowns_project("Rat,122,30\n")
        .run("suggest -s hits target=Imp ATK=300 --format json")
        .exits(0)
        .json();
    let narrows = &run["readings"][0]["narrows"];
    assert_eq!([&narrows["key"], &narrows["combinations"]], [&json!({"target": "Imp"}), &json!(200)]);
    // Sixty-six values of damage come from three values of DEF each, and one from two.
    assert!((narrows["expected_left"].as_f64().unwrap() - (66.0 * 9.0 + 4.0) / 200.0).abs() < 1e-9);
}

#[test]
fn a_suggestion_says_which_open_unknown_it_took_as_known() {
    let formula = "unknown ATK in 1..30 by who; unknown DEF in 1..20 by target; damage = ATK - DEF";
    let folder = Folder::with(&[("f.formula", formula), ("a.csv", "who,target,damage\nA,Rat,10\n")]);
    let run = folder.run("suggest a.csv -f f.formula who=A target=Imp --format json").json();
    let assumed: Vec<&Value> =
        run["readings"].as_array().unwrap().iter().map(|reading| &reading["narrows"]["assumes"]).collect();
    assert!(assumed.contains(&&json!({"ATK": 11})) && !assumed.contains(&&json!({})), "{assumed:?}");
    folder.run("suggest a.csv -f f.formula who=A target=Imp").says("this assumes ATK=11");
}

#[test]
fn each_new_key_in_a_range_gets_a_first_reading() {
    let formula = "unknown DEF in 1..9 by level; damage = level - DEF";
    let folder = Folder::with(&[("f.formula", formula), ("a.csv", "level,damage\n5,2\n")]);
    let run = folder.run("suggest a.csv -f f.formula level=5..7 --format json").json();
    let keys: Vec<&Value> = run["readings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|reading| &reading["narrows"]["key"]["level"])
        .collect();
    assert_eq!(keys, [6, 7]);
}

#[test]
fn suggest_claims_only_the_coverage_that_it_checked() {
    hits("STR,damage\n10,52\n")
        .run("suggest -e 'damage = max(1, 4*STR+12)'")
        .says("test every `if` branch, `match` case and table row that e1 has.");
}
