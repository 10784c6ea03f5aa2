//! The exported JavaScript, run in Node, against the engine.

use crate::engine::{MODELS, trial};
use crate::helpers::*;
use crate::mechanics::{TABLES, VALUES};
use serde_json::{Value, json};

/// What the module predicts for each of the readings.
fn predictions(module: &str, readings: &[Value]) -> Vec<Value> {
    let script = format!(
        "import {{ predict }} from './f.mjs';\nconsole.log(JSON.stringify({}.map(predict)));",
        Value::from(readings)
    );
    let folder = Folder::with(&[("f.mjs", module), ("run.mjs", &script)]);
    let output = std::process::Command::new("node").arg(folder.path("run.mjs")).output().unwrap();
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

fn as_floats(value: &Value) -> Vec<f64> {
    value
        .as_array()
        .map_or(vec![value], |items| items.iter().collect())
        .into_iter()
        .filter_map(|item| item.to_string().parse().ok())
        .collect()
}

#[test]
#[ignore = "needs Node"]
fn random_formulas_agree_in_every_number_model() {
    let (mut answered, mut all) = (0, 0);
    for (seed, model) in (100..112).flat_map(|seed| MODELS.map(|model| (seed, model))) {
        let trial = trial(seed, model);
        let readings: Vec<Value> = trial
            .rows
            .iter()
            .map(|row| json!({"a": row.inputs[0], "b": row.inputs[1], "c": row.inputs[2], "list": row.list, "rank": row.rank}))
            .collect();
        let exported = predictions(&trial.folder.run("export --to js -f f.formula").exits(0).out, &readings);
        for ((ours, theirs), reading) in trial.predicted.iter().zip(exported).zip(&readings) {
            for (index, tree) in trial.trees.iter().enumerate() {
                let name = format!("y{index}");
                let (ours, theirs) = (
                    ours[&name].predicted.get().parse::<f64>().ok().filter(|own| own.is_finite()),
                    as_floats(&theirs[&name]),
                );
                // The report has 17 digits of a fraction, which may round to the next double.
                let is_near = |a: f64, b: f64| {
                    (a - b).abs() <= a.abs() * if model == "exact" { 5e-16 } else { 2.3e-16 }
                };
                let is_same = match ours {
                    Some(ours) => theirs.iter().any(|theirs| is_near(ours, *theirs)),
                    // With draws, the one that suits the other outputs may be one that errs.
                    None => theirs.is_empty() || tree.to_string().contains("any("),
                };
                assert!(is_same, "{model}, seed {seed}: {tree} at {reading} gives {theirs:?}, not {ours:?}");
                answered += usize::from(ours.is_some());
                all += 1;
            }
        }
    }
    assert!(2 * answered > all, "only {answered} of {all} had an answer");
}

#[test]
#[ignore = "needs Node"]
fn every_bundled_formula_agrees() {
    let results = run_in(root(), "check --all --format json").results();
    assert_eq!(results.len(), 14);
    for result in results.iter().filter(|result| result["version"] != "client") {
        let module = run_in(
            root(),
            &format!(
                "export --to js -s {} -f {}",
                result["suite"].as_str().unwrap(),
                result["version"].as_str().unwrap()
            ),
        )
        .exits(0)
        .out;
        let readings = result["readings"].as_array().unwrap();
        for (reading, exported) in readings
            .iter()
            .zip(predictions(&module, &readings.iter().map(|own| own["inputs"].clone()).collect::<Vec<_>>()))
        {
            for (name, value) in reading["outputs"].as_object().unwrap() {
                if value["predicted"].is_string() {
                    assert!(exported[name].as_array().unwrap().contains(&value["predicted"]));
                    continue;
                }
                let possible = as_floats(&exported[name]);
                assert!(
                    possible.contains(&value["predicted"].as_f64().unwrap()),
                    "{reading} against {exported}"
                );
                assert_eq!(possible.len() as u64, value["outcomes"].as_u64().unwrap_or(1));
            }
        }
    }
}

#[test]
#[ignore = "needs Node"]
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
        let folder = Folder::with(&[("f.formula", formula), ("t.csv", "k,flag\n1,yes\n3,\n")]);
        let exported = predictions(
            &folder.run("export --to js -f f.formula").exits(0).out,
            &[json!({"x": 3, "unknown": 1})],
        );
        let ours = as_floats(&folder.run("calc -f f.formula x=3 --format json").results()[0]["outputs"]["y"]);
        assert!(!ours.is_empty(), "{formula}");
        let theirs = as_floats(&exported[0]["y"]);
        // serde_json may read a long decimal one unit in the last place off.
        let is_same = |(a, b): (&f64, &f64)| a == b || a.to_bits().abs_diff(b.to_bits()) <= 1;
        assert!(
            theirs.len() == ours.len() && theirs.iter().zip(&ours).all(is_same),
            "{formula}: {theirs:?} {ours:?}"
        );
    }
}

#[test]
fn a_lua_version_cannot_be_exported() {
    run_in(root(), "export --to js -s dragon-shield -f client").refuses("needs a .formula version");
}

#[test]
#[ignore = "needs Node"]
fn bits_lists_records_and_tables_agree() {
    for (formula, expected) in VALUES {
        let folder = Folder::with(&[TABLES[0], TABLES[1], ("f.formula", formula)]);
        let exported =
            predictions(&folder.run("export --to js -f f.formula").exits(0).out, &[json!({"x": 3})]);
        assert_eq!(exported[0]["y"].to_string(), expected, "{formula}");
    }
}
