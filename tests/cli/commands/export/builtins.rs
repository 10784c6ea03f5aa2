//! Every built-in that has its own arithmetic, in every export. These tests cover a new one without being changed.

use super::running::{TARGETS, exported, stored_values};
use super::sheet::with_defaults;
use crate::helpers::*;
use engine::formula::builtins::{Action, BUILTINS, Unary};
use serde_json::{Value, json};

/// With this many draws, JavaScript is written for the same runtime that the page uses.
const STEP_THAT_NEEDS_THE_RUNTIME: &str = "rolls = any(0..1) + any(0..1) + any(0..1) + any(0..1)";

fn refused_by(target: &str) -> &'static [&'static str] {
    match target {
        "xlsx" => &["f32", "f64", "u64", "i64", "significant"],
        "lua" => &["f32", "f64", "u64", "i64", "significant"],
        _ => &[],
    }
}

/// Each built-in that the target takes, and a call of it that has an answer where `x` is 3.
fn calls(target: &str) -> Vec<(&'static str, String)> {
    let taken = BUILTINS.iter().filter(|builtin| !refused_by(target).contains(&builtin.name));
    let calls: Vec<_> = taken
        .filter_map(|builtin| {
            let arguments = match builtin.action {
                Action::Unary(Unary::Irrational(_)) => "x / 8",
                Action::Unary(_) | Action::Round(_) => "x * -50.5",
                Action::Pair(_) => "x * 41, 2",
                _ => return None,
            };
            Some((builtin.name, format!("{}({arguments})", builtin.name)))
        })
        .collect();
    assert!(calls.len() > 25);
    calls
}

fn assert_is_the_engines_value(exported: &Value, call: &str, target: &str) {
    let run = Folder::with(&[]).run(&format!("calc -e 'y = {call}' x=3 --format json")).exits(0);
    let expected = run.json()["results"][0]["outputs"]["y"].as_f64().unwrap();
    // An irrational result may differ in its twelfth digit.
    let is_right = |value: f64| (value - expected).abs() <= 1e-11 * expected.abs();
    assert!(exported.as_f64().is_some_and(is_right), "{target} gives {exported} for {call}, not {expected}");
}

#[test]
fn a_sheet_stores_the_value_of_every_builtin() {
    for (_, call) in calls("xlsx") {
        let folder = with_defaults(&format!("y = {call}"));
        folder.run("export -s hits --to xlsx -o f.xlsx").exits(0);
        let (_, y) = stored_values(&folder, "Calculator").into_iter().find(|(name, _)| name == "y").unwrap();
        assert_is_the_engines_value(&y, &call, "the stored cell");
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
        let answers = exported(&folder, "-f f.formula", target, &[json!({"x": 3})]).unwrap();
        for (name, call) in calls {
            assert_is_the_engines_value(&answers[0][format!("of_{name}")], &call, target);
        }
    }
}
