//! Exports to a spreadsheet.

use super::running::{as_floats, exported, stored_values, targets_that_refuse};
use crate::helpers::formulas::{TABLES, WORKED_FORMULAS};
use crate::helpers::*;
use calamine::Reader;
use calamine::Xlsx;
use serde_json::json;

/// A project whose inputs all have defaults: `x` is 3, `zero` is 0 and `skill` is Bite.
pub fn with_defaults(formula: &str) -> Folder {
    let config = r#"[suites.hits]
        outputs = { y = {} }
        [suites.hits.inputs]
        x = { type = "int", default = 3 }
        zero = { type = "number", default = 0 }
        crit = { type = "bool", default = true }
        skill = { type = "text", default = "Bite" }"#;
    let folder = Folder::with(&[("validate.toml", config), (V1, formula)]);
    for (name, table) in TABLES {
        folder.write(&format!("formulas/hits/{name}"), table);
    }
    folder
}

/// The stored values are worked out by Excel's rules, under which `0^0` and `ATAN2(0,0)` are errors.
#[test]
fn a_sheet_stores_the_values_of_the_engine() {
    let deep = format!("y = {}x{}", "abs(".repeat(90), ")".repeat(90));
    let others = [
        ("y = zero ^ zero + (x - 3) ^ (x - 3) + 0 ^ 0", "3"),
        ("y = atan2(zero, x - 3) + 1", "1"),
        ("y = u8(x * 300000000000000 + 5) + i8(x * 100) + shift_right(x, 20 * x)", "49"),
        (
            "true_damage = x; rc1_bonus = 2; FalseHit = 3; r2d2 = 4; y = true_damage + rc1_bonus + FalseHit + r2d2",
            "12",
        ),
        ("y = if crit and skill == \"bite\" then floor(100 * 1.15) else 0", "115"),
        (&deep, "3"),
    ];
    let refused_name = regex::Regex::new(r"(?i)^(true|false|[rc]+\d)").unwrap();
    let mut compared = 0;
    let defines_x = |formula: &str| formula.starts_with("unknown x") || formula.starts_with("x =");
    for (formula, expected) in
        WORKED_FORMULAS.iter().copied().filter(|(formula, _)| !defines_x(formula)).chain(others)
    {
        let folder = with_defaults(formula);
        let run = folder.run("export -s hits --to xlsx -o f.xlsx");
        if targets_that_refuse(formula).contains(&"xlsx") {
            run.refuses("cannot have");
            continue;
        }
        run.exits(0);
        // A sheet gives an error for a whole number past 2^53.
        if formula.contains("2 ^ 70") {
            continue;
        }
        let (_, y) = stored_values(&folder, "Calculator").into_iter().find(|(name, _)| name == "y").unwrap();
        assert!(
            y.as_f64().is_some_and(|y| (y - expected.parse::<f64>().unwrap()).abs() < 1e-11),
            "{formula}: {y}"
        );
        assert!(
            stored_values(&folder, "Working")
                .iter()
                .all(|(_, value)| !["", "#NAME?", "#REF!"].iter().any(|bad| value == bad))
        );
        compared += 1;

        let mut book: Xlsx<_> = calamine::open_workbook(folder.path("f.xlsx")).unwrap();
        assert!(book.defined_names().iter().all(|(name, _)| !refused_name.is_match(name)));
        for sheet in ["Calculator", "Working"] {
            for (_, _, text) in book.worksheet_formula(sheet).unwrap().used_cells() {
                let depths = text.chars().scan(0, |depth, c| {
                    *depth += i32::from(c == '(') - i32::from(c == ')');
                    Some(*depth)
                });
                assert!(depths.max() <= Some(64), "{text}");
            }
        }
    }
    assert!(compared > 2 * others.len());
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_spreadsheet_recalculates_and_arrives_at_the_stored_values() {
    let formula = "table curve = \"curve.csv\" by level
        a = floor(x * 1.15) + ceil(x / 7, 2) + round_half_even(x / 2) + trunc(-x / 2) + away(x / 2) + x % 2 + sign(-x)
        b = sqrt(x / 27) + sqrt(x) + exp(x) + ln(x) + log2(x) + log10(x) + sin(x) + cos(pi() / x) + tan(x) + atan2(x, 2) + x ^ 0.3
        c = xor(x, 5) + bit_and(x, 6) + bit_or(x, 8) + shift_left(x, 2) + shift_right(x, 1) + i8(x * 50)
        d = interpolate(curve.bonus, x) + bracket(curve, x).bonus + (if has(curve, x) then 1 else 0)
        name = if crit and not zero > 0 then skill else \"say \\\"no\\\"\"
        code = if x > 0 then \"12\" else \"13\"
        share = x / zero
        y = a + b + c + d + (if name == \"BITE\" and code == \"12\" then 1 else 0) + (if zero == 0 then 0 else share)";
    let folder = with_defaults(formula);
    let readings = [
        json!({"ask": "change", "zero": 2}),
        json!({"ask": "change", "zero": 0}),
        json!({"ask": "recalculate"}),
    ];
    let answers = exported(&folder, "-s hits", "xlsx", &readings).unwrap();
    let engine = as_floats(&folder.run("calc -s hits zero=2 --format json").results()[0]["outputs"]["y"])[0];
    assert!((answers[0]["y"].as_f64().unwrap() - engine).abs() < 1e-9, "{} {engine}", answers[0]);
    let stored = stored_values(&folder, "Calculator");
    for (name, theirs) in answers[2].as_object().unwrap().iter().filter(|(name, _)| *name != "code") {
        let (_, ours) = stored.iter().find(|(stored_name, _)| stored_name == name).unwrap();
        let is_near = ours.as_f64().zip(theirs.as_f64()).is_some_and(|(a, b)| (a - b).abs() < 1e-12);
        assert!(is_near || ours == theirs, "{name}: {ours} {theirs}");
    }
}
