//! What code and sheets alike make of the language, and of awkward names and texts.

use super::running::{TARGETS, exported, targets_that_refuse, y_unless_refused};
use crate::helpers::formulas::{TABLES, WORKED_FORMULAS};
use crate::helpers::*;
use serde_json::{Value, json};

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn bits_lists_records_and_tables_agree() {
    for &(formula, expected) in WORKED_FORMULAS {
        let folder = Folder::with(&[TABLES[0], TABLES[1], ("f.formula", formula)]);
        let mut refused_by = Vec::new();
        for target in TARGETS {
            let Some(theirs) = y_unless_refused(&folder, target) else {
                refused_by.push(target);
                continue;
            };
            // Where a whole number passes 2^53, Lua and the sheet must give an error.
            if formula.contains("2 ^ 70") && matches!(target, "lua" | "xlsx") {
                assert_eq!(theirs.as_f64(), None, "{target}, {formula}");
                continue;
            }
            // An irrational result may differ in its twelfth digit.
            let is_right = |y: f64| (y - expected.parse::<f64>().unwrap()).abs() < 1e-11;
            assert!(theirs.as_f64().is_some_and(is_right), "{target}, {formula}: {theirs}");
        }
        assert_eq!(refused_by, targets_that_refuse(formula), "{formula}");
    }
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn arithmetic_is_exact_or_an_error_in_every_target() {
    let folder = Folder::with(&[("f.formula", "y = floor(x * 1.15); z = x * x * x + 1")]);
    for target in TARGETS {
        let answers =
            exported(&folder, "-f f.formula", target, &[json!({"x": 100}), json!({"x": 300_000})]).unwrap();
        assert_eq!(answers[0]["y"].as_f64(), Some(115.0), "{target}");
        match target {
            "lua" => assert!(answers[1]["refused"].as_str().unwrap().contains("2^53")),
            "xlsx" => assert_eq!(answers[1]["z"], Value::Null),
            "python" => assert_eq!(answers[1]["z"], 27_000_000_000_000_001_u64),
            _ => assert_eq!(answers[1]["z"].as_f64(), Some(2.7e16)),
        }
    }
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn a_text_cannot_become_code() {
    let texts = ["=1+1", "a\"]] .. os.exit() --", "</script>\\", "\"\"\" + x #", "*", "É${1}`", "@SUM(1)"];
    let table: String = texts
        .iter()
        .zip(1..)
        .map(|(text, number)| format!("\"{0}\",{number},\"{0}\"\n", text.replace('"', "\"\"")))
        .collect();
    let config = format!(
        "[suites.hits]\ntitle = \"a\\nos.exit() ]] */ \\\"\\\"\\\"\"\n\
         inputs = {{ end = {{ type = \"choice\", label = \"=2+2\", values = {} }} }}\n\
         outputs = {{ class = {{}}, echo = {{ type = \"choice\", values = {0} }} }}\n",
        json!(texts)
    );
    let formula = "table t = \"t.csv\" by k\nclass = t[end].n  # ]] */ \\\necho = t[end].same\n";
    let folder = Folder::with(&[
        ("validate.toml", &config),
        (V1, formula),
        ("formulas/hits/t.csv", &format!("k,n,same\n{table}")),
    ]);
    for target in TARGETS {
        let answers = exported(&folder, "-s hits", target, &texts.map(|text| json!({"end": text}))).unwrap();
        for ((answer, text), number) in answers.iter().zip(texts).zip(1..) {
            assert_eq!(
                (answer["class"].as_f64(), answer["echo"].as_str()),
                (Some(f64::from(number)), Some(text)),
                "{target}"
            );
        }
    }
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn several_current_versions_make_one_export() {
    let folder = hits("STR,damage\n10,52\n");
    folder.edit("validate.toml", "current = \"v1\"", "current = [\"v1\", \"v2\"]\nversions = { v1 = { applies = \"STR < 50\" }, v2 = { applies = \"STR >= 50 and not crit\" } }");
    folder.edit("validate.toml", "[\"v1\", \"v2\"]", "[\"v2\", \"v1\"]");
    folder.edit("validate.toml", "STR < 50", "STR < 50 or not crit");
    folder.write("formulas/hits/v2.formula", "damage = 5 * STR");
    let readings =
        [json!({"STR": 10}), json!({"STR": 50}), json!({"STR": 50, "crit": true}), json!({"STR": 0})];
    for target in TARGETS {
        let answers = exported(&folder, "-s hits", target, &readings).unwrap();
        assert_eq!(
            answers.iter().map(|answer| answer["damage"].as_f64()).collect::<Vec<_>>(),
            [Some(52.0), Some(250.0), None, None],
            "{target}"
        );
    }
}

/// Asserts that every target gives each reading its expected `y`. `versions` are formulas with their `applies`.
#[track_caller]
fn all_give(inputs: &str, versions: &[(&str, &str)], cases: &[(Value, Option<f64>)]) {
    let folder = Folder::with(&[("formulas/s/t.csv", "k,v\n1,5\n")]);
    let mut config = format!(
        "[suites.s]\ninputs = {{ {inputs} }}\noutputs = {{ y = {{}} }}\ncurrent = {}\n",
        json!(["v0", "v1"][..versions.len()])
    );
    for (index, (formula, applies)) in versions.iter().enumerate() {
        folder.write(&format!("formulas/s/v{index}.formula"), formula);
        config += &format!("versions.v{index}.applies = '{applies}'\n");
    }
    folder.write("validate.toml", config);
    let (readings, expected): (Vec<Value>, Vec<Option<f64>>) = cases.iter().cloned().unzip();
    for target in TARGETS {
        let answers = exported(&folder, "-s s", target, &readings).unwrap();
        assert_eq!(
            answers.iter().map(|answer| answer["y"].as_f64()).collect::<Vec<_>>(),
            expected,
            "{target}, {versions:?}"
        );
    }
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn the_rounding_errors_of_floats_change_no_result() {
    let formula = "y = match k {
        1 => floor((a - b) * 100); 2 => floor(a % 1 * 100); 3 => ceil(100000 * sin(a * pi() / 90)); 4 => tan(a * pi() / 180)
        5 => a ^ (1 / 3); 6 => bit_and(a / 2, 7); 7 => shift_left(b, a); 8 => if a * b > 0 then 1 else 2; 9 => floor(300 * (a / 3 - b / 3))
        10 => floor(b * sqrt(a * a / (b * b))); 11 => floor(min(a * 1.5 + b, 2147483647) * a); 12 => floor(min(a / b + a, 9999999999))
        13 => floor(sqrt(a - b) * 10); 14 => floor(1000 * (a - b) ^ 0.5); 15 => floor(log10(a - b)); 16 => floor(sqrt(a - b - 0.01))
        17 => floor(3 * sqrt(a / 9 + b)); 18 => floor(100 * sin((a - b) * pi() / 180))
    }";
    let cases = [
        (70000.01, 70000.0, Some(1.0)),
        (250_000.11, 0.0, Some(11.0)),
        (180.0, 0.0, Some(0.0)),
        (90.0, 0.0, None),
        (-8.0, 0.0, None),
        (5.0, 0.0, None),
        (-8.0, 1024.0, None),
        (1e-6, 1e-6, Some(1.0)),
        (700_000.02, 700_000.0, Some(2.0)),
        (1000.0, 3.0, Some(1000.0)),
        (300.0, 20.0, Some(141_000.0)),
        (99_999.0, 100_000.0, Some(99_999.0)),
        (70000.01, 70000.0, Some(1.0)),
        (70000.01, 70000.0, Some(100.0)),
        (1024.1, 1023.1, Some(0.0)),
        (72.16, 72.15, Some(0.0)),
        (7.0, 1.0, Some(4.0)),
        (65_550.1, 65_520.1, Some(50.0)),
    ];
    let cases: Vec<_> = (1..).zip(cases).map(|(k, (a, b, y))| (json!({"k": k, "a": a, "b": b}), y)).collect();
    all_give(
        "k = { type = \"int\" }, a = { type = \"number\" }, b = { type = \"number\" }",
        &[(formula, "true")],
        &cases,
    );
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn an_error_never_becomes_an_answer() {
    let input = "a = { type = \"int\", max = 10, optional = true }";
    let cases = |values: [Option<f64>; 4]| -> Vec<_> {
        [json!({"a": 1}), json!({"a": 0}), json!({}), json!({"a": 11})].into_iter().zip(values).collect()
    };
    all_give(input, &[("y = 1", "6 / a > 1"), ("y = 2", "true")], &cases([Some(1.0), None, None, None]));
    all_give(
        input,
        &[("table t = \"t.csv\" by k; y = if has(t, a) then t[a].v else 0", "true")],
        &cases([Some(5.0), Some(0.0), Some(0.0), None]),
    );
    all_give(
        input,
        &[("y = if given(a) then 1 else 0", "true")],
        &cases([Some(1.0), Some(1.0), Some(0.0), None]),
    );
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn texts_are_equal_where_the_engine_takes_them_to_be() {
    let formula = "y = match t { \"Fireball\" => 1; \"Ice-Beam\" => 2; \"Éclair\" => 3; \"A\" => 4; _ => 0 }";
    let cases = [
        ("Fire ball", 1.0),
        ("fire-ball\u{a0}", 1.0),
        ("Ice - Beam", 2.0),
        ("Ice–Be\u{200b}am", 2.0),
        ("ÉCLAIR", 3.0),
        ("A-", 0.0),
    ];
    all_give(
        "t = { type = \"text\" }",
        &[(formula, "true")],
        &cases.map(|(t, y)| (json!({"t": t}), Some(y))),
    );
}

#[test]
#[ignore = "needs Node, lua5.1, Python and LibreOffice"]
fn two_typed_texts_are_equal_where_the_engine_takes_them_to_be() {
    let cases = [("Fire ball", "fire-Ball", 1.0), ("Fire", "Ice", 0.0), ("Tier 2", "TIER 2", 1.0)];
    all_give(
        "a = { type = \"text\" }, b = { type = \"text\" }",
        &[("y = if a != b then 0 else 1", "true")],
        &cases.map(|(a, b, y)| (json!({"a": a, "b": b}), Some(y))),
    );
}
