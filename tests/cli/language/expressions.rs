//! Operators, built-in functions, tables and `extends`.

use crate::helpers::formulas::{TABLES, WORKED_FORMULAS};
use crate::helpers::*;
use engine::formula::builtins::{Action, BUILTINS, Builtin, Unary};

#[test]
fn expressions_have_their_documented_values() {
    for (formula, expected) in [
        ("y = -2 ^ 2 + 2 ^ -1 + 2 ^ 3 ^ 2", "508.5"),
        ("y = -7 // 2 * 10 + -7 % 3", "-38"),
        ("y = floor(100 * 1.15)", "115"),
        ("numbers f64; y = floor(100 * 1.15)", "114"),
        ("y = 1 / 3", "0.3333… (1/3)"),
        ("y = sqrt(2) + sqrt(1 / 9) * 3 + 27 ^ (2 / 3) + log10(1000)", "14.41421356237"),
        ("y = round(1.255, 2) + floor(1299, -2) + round_half_even(2.5) + away(-0.1)", "1202.26"),
        ("y = chance(random([1, 9223372036854775807]) > 1)", "0.5 (1/2)"),
        ("y = u8(300) + i16(40000) + u16(-1)", "40043"),
        ("y = f32(0.1) - 0.1 > 0", "true"),
        ("y = if 20 <= 30 < 50 and not 3 in [1, 2] then 1 else 0", "1"),
        ("y = sum(x * x for x in 1..10 step 3 if x != 4) + count(x > 1 for x in 1..3) + product([])", "153"),
        ("weaken(previous, hit) = floor(previous * 0.92); y = fold(600, weaken, 2..5)", "428"),
        ("y = match 7 {\n 1, 2 => 0\n 5..9 => 1; _ => 2\n} +\n 10", "11"),
        ("y = 17.6\n |> floor\n |> max(3) |> clamp(0, 9)", "9"),
        ("param cut = ceil in [floor, ceil]; y = cut(1.2)", "2"),
        ("exp = 3; step = 2; table = 1; round(x) = x; y = round(exp + step + table + .5)", "6.5"),
        ("y = if true then 1 else 1 / 0", "1"),
        ("roll = any(1..2); y = roll + roll", "2, 4 (2 possible values)"),
        ("roll() = any(1..2); y = roll() + roll()", "2..4 (3 possible values)"),
        ("n = any(1..2); y = sum(any([0, 10]) for i in 1..n) + n", "1, 2, 11, 12, 22 (5 possible values)"),
        ("y = sign(-0.5) * 100 + sign(0) * 10 + sign(7)", "-99"),
        ("y = chance(sign(random([-2, 3])) == 0)", "0"),
        ("y = 6 / any(0..2)", "3, 6 (2 possible values)"),
    ] {
        assert_eq!(value_of_y(formula, ""), expected, "{formula}");
    }
}

fn calc_with_tables(formula: &str) -> Run {
    Folder::with(&[
        TABLES[0],
        TABLES[1],
        ("down.csv", "k,v\n5,1\n2,2\n"),
        ("none.csv", "k,v\n"),
        ("f.formula", formula),
    ])
    .run("calc -f f.formula x=3")
}

#[test]
fn bits_lists_records_and_tables_have_their_values() {
    for &(formula, expected) in WORKED_FORMULAS {
        assert_eq!(calc_with_tables(formula).exits(0).out.trim(), format!("y = {expected}"), "{formula}");
    }
}

#[test]
fn a_misused_list_or_table_says_what_is_wrong() {
    for (formula, message) in [
        ("y = [1, 2][x - 3]", "items are numbered from 1"),
        ("y = [1, 2][x]", "2 items"),
        ("y = [1, 2][x / 2]", "whole"),
        ("y = xor(x / 2, 1)", "whole"),
        ("table t = \"down.csv\" by k; y = bracket(t, x).v", "down.csv:3"),
        ("table t = \"none.csv\" by k; y = interpolate(t.v, x)", "has no rows"),
        ("table t = \"curve.csv\" by level; y = bracket(t, x - 3).bonus", "below the first key"),
        (
            "table t = \"chart.csv\" by a; y = t[\"Fire\"][if x == 3 then \"Ice\" else \"Fire\"]",
            "has no column",
        ),
    ] {
        calc_with_tables(formula).refuses(message);
    }
}

#[test]
fn a_power_in_doubles_is_inexact_and_a_huge_one_suggests_doubles() {
    assert_eq!(value_of_y("numbers f64; y = floor(125 ^ (1/3))", ""), "4");
    Folder::with(&[]).run("calc -e 'y = 4 * 1.07 ^ n' n=9139").says("numbers f64");
}

#[test]
fn an_untaken_branch_costs_nothing() {
    assert_eq!(
        value_of_y("y = if n <= 10 then sum(1..n) else sum(i * n for i in 1..100)", "n=999950"),
        "5049747500"
    );
}

#[test]
fn tables_and_extends_work_from_the_file_that_names_them() {
    let folder = Folder::with(&[
        ("base/t.csv", "Skill,Level,power,hits\nFire Ball,1,4/3,10; 20\nfire_ball,2,2,\n"),
        (
            "base/a.formula",
            "table t = \"t.csv\" by skill, level\nk = 1\ny = k * t[skill, level].power * 3 + sum(t[skill, level].hits)",
        ),
        ("b.formula", "extends \"base/a.formula\"\nk = 2"),
    ]);
    folder
        .run("calc -f b.formula skill=FIREBALL level=1..3")
        .exits(0)
        .says("1 38 2 12 3 error")
        .says("has no row");
}

#[test]
fn a_chart_may_write_its_multipliers_as_players_do() {
    let folder = Folder::with(&[("t.csv", ",Fire,Water\nFire,½,½×\nWater,2x,1\n")]);
    folder.run("calc -e 'table t = \"t.csv\" by a; y = t[a][b] * t[b][a] * 5' a=Fire b=Water").says("y = 5");
}

/// For each built-in that can be passed: a formula that calls it, and one that passes it. Both give `y` from `x`.
fn called_and_passed() -> Vec<[String; 2]> {
    const ONLY_CALLED: [&str; 8] =
        ["random", "happens", "successes", "again", "chance", "mean", "previous", "since"];
    let mut pairs = Vec::new();
    for &Builtin { name, parameters, action, .. } in BUILTINS.iter() {
        if ONLY_CALLED.contains(&name) {
            continue;
        }
        let (arguments, result): (&[&str], &str) = match (name, parameters) {
            ("sort" | "reverse", _) => (&["[5, x, 4]"], "RESULT[1]"),
            ("given", _) => (&["x"], "if RESULT then 1 else 0"),
            ("has", _) => (&["curve", "x"], "if RESULT then 1 else 0"),
            ("bracket", _) => (&["curve", "x"], "RESULT.bonus"),
            ("interpolate", _) => (&["curve.bonus", "x"], "RESULT"),
            ("fold", _) => (&["0", "xor", "[1, 5, x]"], "RESULT"),
            (_, "list" | "...") => (&["[5, x, 4]"], "RESULT"),
            (_, "") => (&[], "RESULT * x"),
            _ if matches!(action, Action::Unary(Unary::Irrational(_))) => (&["x / 8"], "RESULT"),
            (_, "x" | "x, places?") => (&["x * 100.5"], "RESULT"),
            _ if parameters.split(',').count() == 3 => (&["x", "4", "9"], "RESULT"),
            _ => (&["x * 41", "2"], "RESULT"),
        };
        let names = &["a", "b", "c"][..arguments.len()];
        let table = "table curve = \"curve.csv\" by level";
        let call = format!("{name}({})", arguments.join(", "));
        let apply = format!("apply({}) = f({})", [&["f"], names].concat().join(", "), names.join(", "));
        let passing = format!("apply({})", [&[name], arguments].concat().join(", "));
        pairs.push([
            format!("{table}; y = {}", result.replace("RESULT", &call)),
            format!("{table}; {apply}; y = {}", result.replace("RESULT", &passing)),
        ]);
    }
    assert!(pairs.len() > 50);
    pairs
}

#[test]
fn every_builtin_that_needs_no_odds_and_no_other_row_can_be_passed() {
    let folder = Folder::with(&TABLES);
    for formulas in called_and_passed() {
        let [called, passed] = formulas.each_ref().map(|formula| {
            folder.write("f.formula", formula);
            folder.run("calc -f f.formula x=3").exits(0).out
        });
        assert_eq!(called, passed, "{formulas:?}");
    }
    assert_eq!(value_of_y("y = fold(0, xor, [1, 2, x])", "x=7"), "4");
    assert_eq!(
        value_of_y("join = if x > 5 then bit_or else bit_and; y = fold(1, join, [2, x])", "x=8"),
        "11"
    );
    folder
        .run("calc -e 'y = fold(1, successes, [x])' x=1")
        .refuses("`successes` can only be called directly");
}

#[test]
fn an_input_may_have_the_name_of_a_builtin() {
    for (formula, inputs, expected) in [
        ("y = bracket", "bracket=3", "3"),
        ("y = if tan > 1 then pi else cos", "tan=2 pi=5 cos=7", "5"),
        ("y = if reverse then sum(sort) else sort[1]", "reverse=yes 'sort=4;5'", "9"),
        ("twice(v) = 2 * v; y = match bracket { \"Gold\" => twice(xor); _ => 0 }", "bracket=Gold xor=4", "8"),
        ("y = sum(hit.power for hit in sort)", "'sort=4;5'", "9"),
    ] {
        assert_eq!(value_of_y(formula, inputs), expected, "{formula}");
    }
}

#[test]
fn a_step_that_copies_an_input_named_like_a_builtin_is_graded() {
    for name in ["bracket", "abs"] {
        let folder = Folder::with(&[("a.csv", &format!("{name},y,z\n2,99,4\n"))]);
        assert_eq!(
            folder.run(&format!("a.csv -e 'y = {name}; z = y * 2' --format json")).scores(),
            [[1, 0, 1]]
        );
    }
}
