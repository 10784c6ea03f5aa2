//! Public mechanics that need bits, lists, records, grids or a text output.

use crate::gate::changes;
use crate::helpers::*;

pub const TABLES: [(&str, &str); 2] = [
    ("chart.csv", ",Fire,Water,Grass\nFire,0.5,1/2,2\nWater,2,0.5,0.5\nGrass,0.5,2,0.5\n"),
    ("curve.csv", "level,bonus\n1,10\n20,48\n50,60\n"),
];

/// Each with what `y` is where `x` is 3.
pub const VALUES: [(&str, &str); 17] = [
    ("y = shift_right(xor(38, 7719), x)", "960"),
    ("y = u32(0x343FD * x + 0x269EC3) + 0b101", "3173055"),
    ("y = bit_and(-x, 255) + bit_or(x, 8) + shift_left(x, 70) // 2 ^ 70", "267"),
    ("y = i8(100 * x) + i64(2 ^ 63 + x) + u64(-x) - 2 ^ 63", "44"),
    ("y = floor(9 * sin(x * pi())) + floor(9 * cos(pi() / 2)) + 4 * atan2(x, x) / pi() + sin(750 * pi() / 180)", "1.5"),
("y = sort([5, x, 4])[1] * 10 + reverse([5, x, 4])[1]", "34"),
    ("y = sum(a * b for a in 1..x for b in a..x if b != 2)", "19"),
    ("y = significant(12345.678 * x, 3) + significant(x / 700, 2)", "37000.0043"),
    ("y = round(sin(pi() / 2 / x) + cos(pi() / x) + tan(pi() / 4) + log2(2 ^ x) + atan2(x, x) / pi(), 6)", "5.25"),
    ("table chart = \"chart.csv\" by attacker; y = x * chart[\"grass\"][if x == 3 then \"WATER\" else \"Fire\"]", "6"),
    ("table curve = \"curve.csv\" by level; y = bracket(curve, 10 * x).bonus + bracket(curve, 17 + x).bonus", "96"),
    ("table curve = \"curve.csv\" by level; y = sum(interpolate(curve.bonus, k * x) for k in [0, 1, 100])", "84"),
    // A shield soaks hits before health does.
    ("take(now, hit) = { shield = max(0, now.shield - hit), health = now.health - max(0, hit - now.shield) }
      y = fold({ health = 90, shield = 20 }, take, [15, 10, x]).health", "82"),
    // pyfa-org/Pyfa, issue 1275
    ("bonuses = reverse(sort([0.3375, 0.6, 0.2 * x]))
      y = round(93.75 * product(1 + bonuses[i] * exp(-((i - 1) / 2.67) ^ 2) for i in 1..count(bonuses)), 2)", "272.17"),
    ("sort = x; pi = 2; unknown = 4; since = 1; previous(v) = v; y = sort + pi + unknown + previous(since)", "10"),
    ("unknown x in 1..9; y = 2 * x", "6"),
    ("x = since(stars == 5); y = 2 * x", "6"),
];

fn calc(formula: &str) -> Run {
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
fn each_addition_has_its_value() {
    for (formula, expected) in VALUES {
        assert_eq!(calc(formula).exits(0).out.trim(), format!("y = {expected}"), "{formula}");
    }
}

#[test]
fn misuse_is_named() {
    for (formula, message) in [
        ("y = [1, 2][x - 3]", "items count from 1"),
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
        calc(formula).refuses(message);
    }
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
fn where_and_by_take_steps_and_expressions() {
    let folder = Folder::with(&[("a.csv", "x,Kind,y\n1,a,2\n2,b,4\n3,a,7\n")]);
    let formula = "a.csv -e 'double = 2 * x; y = double'";
    assert_eq!(folder.run(&format!("{formula} --where 'double < y' --format json")).scores(), [[0, 1, 0]]);
    for (by, groups) in [("double", 3), ("'double > 3'", 2), ("kind", 2), ("'y - double'", 2)] {
        let results = folder.run(&format!("compare {formula} --by {by} --format json")).exits(0).results();
        assert_eq!(results[0]["by"]["groups"].as_array().unwrap().len(), groups, "{by}");
    }
}
