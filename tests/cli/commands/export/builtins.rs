//! Every built-in that has its own arithmetic, in every export. These tests cover a new one without being changed.

use super::running::{TARGETS, exported, stored_values};
use super::sheet::with_defaults;
use crate::helpers::*;
use engine::formula::builtins::{Action, BUILTINS, Unary};
use serde_json::{Value, json};

/// With this many draws, JavaScript is written for the same runtime that the page uses.
const STEP_THAT_NEEDS_THE_RUNTIME: &str = "rolls = any(0..1) + any(0..1) + any(0..1) + any(0..1)";

/// An irrational function is given an eighth of each: the edges of the usual domains, and a fraction.
const XS: [i64; 6] = [-16, -8, 0, 3, 8, 16];

fn refused_by(target: &str) -> &'static [&'static str] {
    match target {
        "xlsx" => &["f32", "f64", "u64", "i64", "significant"],
        "lua" => &["f32", "f64", "u64", "i64", "significant"],
        _ => &[],
    }
}

/// Each built-in that the target takes, and a call of it.
fn calls(target: &str) -> Vec<(&'static str, String)> {
    let taken = BUILTINS.iter().filter(|builtin| !refused_by(target).contains(&builtin.name));
    let calls: Vec<_> = taken
        .filter_map(|builtin| {
            let arguments = match builtin.action {
                Action::Unary(Unary::Irrational(_)) => "x / 8",
                Action::Unary(_) | Action::Round(_) => "x * -50.5",
                Action::Pair(_) => "abs(x) * 41, 2",
                _ => return None,
            };
            Some((builtin.name, format!("{}({arguments})", builtin.name)))
        })
        .collect();
    assert!(calls.len() > 25);
    calls
}

/// None if the call has no answer.
fn engines_value(call: &str, x: i64) -> Option<f64> {
    let run = Folder::with(&[]).run(&format!("calc -e 'y = {call}; other = x' x={x} --format json"));
    run.json()["results"][0]["outputs"]["y"].as_f64()
}

fn assert_is_the_engines_value(exported: &Value, call: &str, x: i64, target: &str) {
    let expected = engines_value(call, x);
    // The tolerance is far below the twelfth digit, so that a helper which does not round is caught.
    let is_right = match (exported.as_f64(), expected) {
        (Some(value), Some(expected)) => (value - expected).abs() <= 1e-14 * expected.abs(),
        (value, expected) => value == expected,
    };
    assert!(is_right, "{target} gives {exported} for {call} where x is {x}, not {expected:?}");
}

#[test]
fn a_sheet_stores_the_value_of_every_builtin() {
    assert_eq!([engines_value("x / 8", 3), engines_value("1 / x", 0)], [Some(0.375), None]);
    for (_, call) in calls("xlsx") {
        let folder = with_defaults(&format!("y = {call}"));
        folder.run("export -s hits --to xlsx -o f.xlsx").exits(0);
        let (_, y) = stored_values(&folder, "Calculator").into_iter().find(|(name, _)| name == "y").unwrap();
        assert_is_the_engines_value(&y, &call, 3, "the stored cell");
    }
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn every_builtin_has_its_value_in_every_target() {
    let plain = TARGETS.map(|target| (target, ""));
    for (target, extra_step) in plain.into_iter().chain([("js", STEP_THAT_NEEDS_THE_RUNTIME)]) {
        let calls = calls(target);
        let steps: String = calls.iter().map(|(name, call)| format!("of_{name} = {call}\n")).collect();
        let folder = Folder::with(&[("f.formula", &(steps + extra_step))]);
        let answers = exported(&folder, "-f f.formula", target, &XS.map(|x| json!({"x": x}))).unwrap();
        for (answer, x) in answers.iter().zip(XS) {
            for (name, call) in &calls {
                assert_is_the_engines_value(&answer[format!("of_{name}")], call, x, target);
            }
        }
    }
}
