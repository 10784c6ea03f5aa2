//! Exports to JavaScript, Lua and Python.

use super::running::{LANGUAGES, as_floats, exported, y_unless_refused};
use crate::helpers::*;
use serde_json::{Value, json};

#[test]
fn a_call_whose_value_is_used_twice_is_written_once() {
    let folder = Folder::with(&[("f.formula", "slow(v) = v - 5; y = 1 + sign(slow(x))")]);
    for language in LANGUAGES {
        let code = folder.run(&format!("export -f f.formula --to {language}")).exits(0).out;
        assert_eq!(
            code.matches("Formula.slow(r, r.x)").count() + code.matches("self.slow(self.x)").count(),
            1,
            "{code}"
        );
    }
}

#[test]
fn an_export_holds_only_the_helpers_that_it_uses() {
    for target in LANGUAGES {
        let code = Folder::with(&[]).run(&format!("export -e y=floor(x/3) --to {target}")).exits(0).out;
        assert!(
            code.contains("y=floor(x/3)")
                && code.contains("floor")
                && !code.contains("sqrt")
                && !code.contains("draws"),
            "{code}"
        );
    }
}

/// The languages in `takers` must give the values of `y` that `calc` does where `x` is 3. The others must refuse.
#[track_caller]
fn agrees_only_in(takers: &[&str], formula: &str) {
    let folder = Folder::with(&[("f.formula", formula), ("t.csv", "k,flag\n1,yes\n3,\n")]);
    let ours = as_floats(&folder.run("calc -f f.formula x=3 --format json").results()[0]["outputs"]["y"]);
    assert!(!ours.is_empty(), "{formula}");

    // serde_json may read a long decimal one unit in the last place off.
    let is_same = |(a, b): (&f64, &f64)| a == b || a.to_bits().abs_diff(b.to_bits()) <= 1;
    let mut taken_by = Vec::new();
    for language in LANGUAGES {
        let Some(theirs) = y_unless_refused(&folder, language) else { continue };
        taken_by.push(language);
        let theirs = as_floats(&theirs);
        assert!(
            theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_same),
            "{language}, {formula}: {theirs:?} {ours:?}"
        );
    }
    assert_eq!(taken_by, takers, "{formula}");
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn draws_replaced_inputs_and_awkward_names_agree() {
    for formula in [
        "new = any(1..x); class(input) = input * any([1, 1.5]); y = class(new) + class(1)",
        "hit = x * any(1..2); y = hit(x = 10) + hit + sum(any(0..1) for i in 1..2)",
        "param cut = ceil in [floor, ceil]; y = cut(x / 7, 2) + sqrt(x) + u8(x * 100) + count(i > 1 for i in 1..x)",
        "y = match x { 1..2 => 1; 3, 4 => if 1 < x <= 3 and x not in [5] then -2 ^ -x else 0 }",
        "f(v) = v + x; g = f; h = g(x = 100); y = h(1) + x",
        "table t = \"t.csv\" by k; y = t[x].k",
        "table t = \"t.csv\" by k; cell = t[x].k; same(v) = v; y = same(cell(x = x - 2))",
        "y = if (if x == 3 then \"A−\" else \"b\") == \"a-\" then 1 else 2",
        "numbers f64; y = floor(125 ^ (1 / x))",
        "table t = \"t.csv\" by k; y = if given(t[x].flag) then (if t[x].flag then 1 else 2) else 3",
        "y = match (if x == 3 then \"A-\" else \"A\") { \"A\" => 1; \"a-\" => 2 }",
    ] {
        agrees_only_in(&LANGUAGES, formula);
    }
}

#[test]
#[ignore = "needs Node"]
fn chance_mean_and_again_agree_in_javascript_and_are_refused_elsewhere() {
    for formula in [
        "roll = random(85..100); hit = floor(34 * x * roll / 100); y = chance(sum(again(hit) for i in 1..5) >= 470)",
        "hit = floor(x * random(85..100) * (if happens(1/24) then 1.5 else 1)); y = sum(again(hit) for i in 1..5) + hit",
        "d = random(1..20); y = again(d) + again(d) + again(d) + again(d) + again(d) + again(d) + x",
        "d = random(1..20); a = x + again(d); b = a + again(d); c = b + again(d); e = c + again(d); y = max(e, 9) + e + again(d)",
        "turn(hp, t) = if hp <= 0 then 0 else min(30, hp - random(1..9) + x); y = chance(fold(30, turn, 1..12) <= 0)",
        "d = any([0, 10]) + random(0..x); y = d - again(d) + 100 * chance(d > 2)",
        "f(k) = any([0, k]); d = sum(f(10 * i) + random(0..1) for i in 1..3); y = d - again(d) + x",
        "d = random(1..x); beats(v) = chance(d > v); y = beats(d) + mean(beats(random(1..x)))",
        "d = random([1, 2, 5], [x, 0.5, 1]); twice = 2 * d; y = twice(d = 10) + twice + (d |> mean) + (d |> again)",
        "d = random(1..4) * x; y = mean(sum(d + i for i in 1..random(1..3) if happens(1 / x))) + mean(d(x = d))",
        "y = mean(max(random(1..20) for i in 1..x)) + count(happens(0.5) for i in 1..x)",
        "y = chance(successes(10 ^ 9, x * 1e-9) >= 2) + successes(x, 0.5)",
        "l = [random(1..6) for i in 1..4 * x]; y = chance(sum(l) > 40) + chance(sum(random(1..20) for i in 1..100) >= 1100)",
        "numbers f32; y = mean(random([0.1, 0.7]) * x) + random([0.1, 0.2])",
    ] {
        agrees_only_in(&["js"], formula);
    }
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn code_reads_awkward_letters_and_records_as_the_engine_does() {
    let config = r#"[suites.hits]
        outputs = { y = {} }
        [suites.hits.inputs]
        t = { type = "text", default = "none" }
        tiers = { type = "list", fields = [{ name = "tier", type = "choice", values = ["Tier 2", "Ice"], default = "Ice" }, { name = "n", type = "int" }] }
        spells = { type = "list", fields = [{ name = "spell", type = "text" }, { name = "n", type = "int" }] }"#;
    let formula = r#"y = sum(own.n for own in tiers) + sum(own.n for own in spells) + match t { "ΟΔΟΣ" => 1; "Straße" => 2; "Ёж" => 3; "Fireball" => 4; _ => 0 }"#;
    let folder = Folder::with(&[("validate.toml", config), (V1, formula)]);
    let cases = [
        ("t", "οδος", Some(1.0)),
        ("t", "STRASSE", Some(2.0)),
        ("t", "Е\u{308}Ж", Some(3.0)),
        ("t", "\u{feff}fi\u{ad}re\u{3000}ba\u{202f}ll", Some(4.0)),
        ("tiers", "Tier 2 10; Ice 4; 1", Some(15.0)),
        ("spells", "Big Fire 3; Ice 4", Some(7.0)),
        ("spells", "Ice 3 Ice 4", None),
    ];
    for target in LANGUAGES {
        let answers =
            exported(&folder, "-s hits", target, &cases.map(|(name, text, _)| json!({name: text}))).unwrap();
        for ((name, text, expected), answer) in cases.iter().zip(answers) {
            let engine = folder.run(&format!("calc -s hits '{name}={text}' --format json"));
            let ours = (engine.code == 0).then(|| as_floats(&engine.results()[0]["outputs"]["y"])[0]);
            assert_eq!([ours, answer["y"].as_f64()], [*expected; 2], "{target}, {text}");
        }
    }
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn a_list_of_texts_is_split_as_the_reader_splits_it() {
    let config = r#"[suites.hits]
        outputs = { y = {} }
        [suites.hits.inputs]
        buffs = { type = "list", of = "text" }
        gear = { type = "list", of = "choice", values = ["Sword", "Shield", "Sword, Rusty"] }"#;
    let cases = [
        ("buffs", "Rage, Well Fed", 102),
        ("buffs", "Rage, Well Fed; Haste", 2),
        ("buffs", "Haste,\nRage,,Slow", 103),
        ("gear", "Sword, Shield", 20),
        ("gear", "sword, rusty", 10),
        ("gear", "Sword, Rusty\nShield,Sword", 30),
        ("gear", "Sword, Rusty; Shield", 20),
    ];
    let formula = "y = count(buffs) + 10 * count(gear) + (if \"Rage\" in buffs then 100 else 0)";
    // With f32, JavaScript comes in its longer form.
    for numbers in ["exact", "f32"] {
        let folder =
            Folder::with(&[("validate.toml", config), (V1, &format!("numbers {numbers}; {formula}"))]);
        for language in LANGUAGES {
            let answers =
                exported(&folder, "-s hits", language, &cases.map(|(name, text, _)| json!({name: text})));
            for (answer, (_, text, expected)) in answers.unwrap().iter().zip(cases) {
                assert_eq!(answer["y"], expected, "{language}, {numbers}: {text}");
            }
        }
    }
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn code_gives_chances_and_reads_a_false_flag_under_its_alias() {
    let folder = hits("");
    folder.edit("validate.toml", "default = false", "default = true, aliases = [\"critical\"]");
    folder.write(V1, "damage = STR * (if crit then 2 else 1) + random([0, 1], [3, 1])");
    for target in LANGUAGES {
        let answers =
            exported(&folder, "-s hits", target, &[json!({"ask": "chances", "STR": 10, "critical": false})])
                .unwrap();
        assert_eq!(
            answers[0]["damage"],
            json!([{"value": 10, "chance": 0.75}, {"value": 11, "chance": 0.25}]),
            "{target}"
        );
    }
}

/// Every language that is named gives `y` the values and chances that `calc` does, for `x` = 3.
#[track_caller]
fn agrees_with_calc(languages: &[&str], formula: &str) {
    let folder = Folder::with(&[("f.formula", formula)]);
    let run = folder.run("calc -f f.formula x=3 --format json");
    let engine = &run.results()[0];
    let chances_in = |list: &Value| -> Vec<f64> {
        list.as_array().into_iter().flatten().map(|entry| entry["chance"].as_f64().unwrap()).collect()
    };
    let chances = chances_in(&engine["chances"]["y"]);
    let mut readings = vec![json!({"x": 3})];
    if !chances.is_empty() {
        readings.push(json!({"x": 3, "ask": "chances"}));
    }
    let are_near = |ours: &[f64], theirs: &[f64]| {
        ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| (a - b).abs() <= 1e-9 * a.abs())
    };
    for language in languages {
        let answers = exported(&folder, "-f f.formula", language, &readings).unwrap();
        let is_same = answers[0]["refused"].is_null()
            && are_near(&as_floats(&engine["outputs"]["y"]), &as_floats(&answers[0]["y"]))
            && answers.get(1).is_none_or(|answer| are_near(&chances, &chances_in(&answer["y"])));
        assert!(is_same, "{language}, {formula}: {answers:?}, not {engine}");
    }
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn a_value_with_no_answer_spoils_only_what_uses_it() {
    for formula in [
        "f(s, i) = if i == 4 then 6 else s / (i - x); y = fold(1, f, 1..4)",
        "f(s, i) = if i == 1 then 6 else s / (i - x); y = fold(1, f, 1..4)",
        "y = [6 / (i - x) for i in 1..3][2]",
        "y = [6 / (i - x) for i in 1..3][3]",
        "l = [1, 1 / (x - 3)]; y = count(l)",
        "l = [1, 1 / (x - 3)]; y = sum(2 for v in l) + (if 1 in l then 10 else 0)",
        "y = { a = x, b = 1 / (x - 3) }.a",
        "hit = if x > 0 then 7 else bonus; bonus = 1; y = hit(bonus = 1 / (x - 3))",
        "y = random([1, 1 / (x - 3), 2])",
        "d = 6 / random(0..x); y = [d, d][2] + [d, 0][2]",
    ] {
        agrees_with_calc(&LANGUAGES, formula);
    }
}

/// Most of these can fall in far more than the 1,000,000 ways that exported code would try one by one.
const DICE: [&str; 20] = [
    "pick(c, v) = if c > 0 then v else 0; base = pick(x, 100 // x); y = base * random(1..2) + random(1..3)",
    "crit(v) = if x > 0 then v else 0; base = floor(x ^ 2 * 100) |> crit; y = base * random(1..2) + random(1..3)",
    "pick(c, v) = if c then v else 1; both(v) = pick(happens(0.5), v) + pick(happens(0.5), v); y = both(6 // random(0..x))",
    "y = sum(random(1..6) for i in 1..6) + x",
    "y = sum(random(1..6) for i in 1..20 * x)",
    "y = random(1..1000) + random(1..100) - x",
    "y = random(1..20) + random(1..20) - random(1..20) + random(1..20) + random(1..20) + random(1..20) + x",
    "d(sides) = random(1..sides); y = sum([d(20), d(20), d(20), d(20), d(20), d(x)])",
    "a = random(1..20); b = random(1..20); c = random(1..20); d = random(1..20); e = random(1..20); y = a + b + c + d + e + x",
    "dice = [random(1..6) / 2 for i in 1..12]; y = sum(dice) * x",
    "luck = random(0..x); y = sum(random(1..6) + luck for i in 1..10 if i > luck) - luck",
    "y = sum(random(1..4) for i in 1..random(1..x) for j in 1..4)",
    "y = count(happens(1 / x) for i in 1..40) + max(random(1..8) for i in 1..10)",
    "pool(n) = sum(random(1..6) for i in 1..n); y = if pool(8) > pool(9) then x else 0",
    "hit(s, i) = { hp = max(0, s.hp - random(1..4)), n = s.n + 1 }; y = fold({ hp = 10 * x, n = 0 }, hit, 1..12).hp",
    "roll = random(1..6); hit = roll * x + roll; y = sum(hit(x = i) for i in 1..9) + hit + roll",
    "f(bonus) = sum(if happens(0.5) then bonus else 0 for i in 1..24); y = f(6 / random(0..x))",
    "up(v) = v + random(1..9); y = x |> up |> up |> up |> up |> up |> up |> up",
    "y = sum(any(1..6) for i in 1..10) + x",
    "numbers f64; y = sum(random([0.1, 0.25]) for i in 1..24) * x",
];

#[test]
#[ignore = "needs lua5.1 and Python"]
fn code_merges_draws_as_the_engine_does() {
    for formula in DICE {
        agrees_with_calc(&["lua", "python"], formula);
    }
}

#[test]
fn only_a_lua_module_that_is_too_slow_gets_a_warning() {
    let is_slow = |formula: &str| {
        let run = Folder::with(&[("f.formula", formula)]).run("export -f f.formula --to lua").exits(0);
        run.err.contains("this module will be too slow")
    };
    for formula in DICE.iter().filter(|formula| !formula.contains("20 * x")) {
        assert!(!is_slow(formula), "{formula}");
    }
    assert!(is_slow("y = sort([random(1..6) for i in 1..x])[2]"));
    assert!(is_slow("y = match k { \"Bite\" => random(1..999) * random(1..999) }"));
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn many_tables_and_long_chains_of_steps_run() {
    let tables: String = (1..=250).map(|index| format!("table t{index} = \"t.csv\" by k\n")).collect();
    let terms: Vec<String> = (1..=250).map(|index| format!("t{index}[x].v")).collect();
    let steps: String = (1..=390).map(|index| format!("s{index} = s{} + 1\n", index - 1)).collect();
    for (formula, expected) in [
        (format!("{tables}y = sum([{}])", terms.join(", ")), 1250),
        (format!("s0 = x\n{steps}y = s390"), 393),
    ] {
        let folder = Folder::with(&[("f.formula", &formula), ("t.csv", "k,v\n3,5\n")]);
        for language in LANGUAGES {
            assert_eq!(
                exported(&folder, "-f f.formula", language, &[json!({"x": 3})]).unwrap()[0]["y"],
                expected
            );
        }
    }
}

#[test]
#[ignore = "needs Node, lua5.1 and Python"]
fn code_has_the_limits_of_the_engine() {
    for formula in [
        "numbers f32; y = xor(2 ^ 24, x)",
        "numbers f32; y = xor(2 ^ 24 - 1, x)",
        "numbers f32; y = shift_left(x, 23)",
        "numbers f64; y = bit_or(2 ^ 53, x)",
        "numbers f64; y = shift_left(x, 52)",
        "numbers f64; y = shift_right(-x, 2000) + shift_left(0, 2000)",
        "y = shift_right(-x, 5000) + shift_left(0, 5000)",
        "numbers f64; y = min(1e308 * x, 5)",
        "numbers f64; y = 1 / (1e308 * x)",
        "numbers f64; y = if -(1e308 * x) < 0 then 1 else 2",
        "numbers f64; y = 1e308 * x * 0 // 2",
        "numbers f64; y = sign(sum(1e308 for i in 1..x))",
    ] {
        agrees_with_calc(&LANGUAGES, formula);
    }
    let folder = Folder::with(&[("f.formula", "y = 2 ^ x")]);
    folder.run("export -f f.formula --to python -o f.py").exits(0);
    let check =
        "from f import predict; assert [predict({'x': x})['y'] for x in (1024, 4096)] == [2 ** 1024, None]";
    assert!(
        std::process::Command::new("python3")
            .args(["-c", check])
            .current_dir(folder.path(""))
            .status()
            .unwrap()
            .success()
    );
}
