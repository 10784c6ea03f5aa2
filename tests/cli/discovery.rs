//! `discover`, and what `fit` and `diagnose` share with it. Every reading here is made from a known formula.

use crate::helpers::*;
use fastrand::Rng;
use serde_json::{Value, json};

fn readings(header: &str, count: usize, mut row: impl FnMut(&mut Rng) -> String) -> String {
    let mut random = Rng::with_seed(7);
    (0..count).fold(format!("{header}\n"), |text, _| text + &row(&mut random) + "\n")
}

/// `damage = attack * 100 // (100 + armour)`
fn armoured(count: usize) -> String {
    readings("attack,armour,level,zone,damage", count, |random| {
        let (attack, armour) = (random.i64(20..900), random.i64(0..300));
        format!("{attack},{armour},{},3,{}", random.i64(1..60), attack * 100 / (100 + armour))
    })
}

fn discovered(folder: &Folder, options: &str) -> Value {
    folder.run(&format!("discover a.csv {options} --format json")).exits(0).json()
}

#[test]
fn a_formula_is_found_despite_a_slip_and_saved_as_it_was_graded() {
    let folder = Folder::with(&[("a.csv", &(armoured(60) + "500,100,9,3,205\n"))]);
    let found = discovered(&folder, "--outputs damage --save f.formula");
    let output = &found["outputs"][0];
    assert_eq!(
        (&found["status"], &found["formula"]),
        (&json!("exact"), &json!("damage = 100 * attack // (armour + 100)\n"))
    );
    assert_eq!(
        (&output["slips"][0]["line"], &output["unused_inputs"], &output["confirmed"]),
        (&json!(62), &json!(["level"]), &json!(true))
    );
    assert_eq!(found["inputs_set_aside"][0]["input"], "zone");
    assert_eq!(folder.run("check a.csv -f f.formula --format json").results()[0]["counts"], found["after"]);
    assert_eq!(discovered(&folder, "--outputs damage --save f.formula -j 1"), found);
}

#[test]
fn mending_keeps_names_comments_and_layout() {
    let rough =
        "# From the guide.\nbase = 2 * skill  # doubled\n\n# What the menu shows.\nhit = base + weapon\n";
    let set = readings("skill,luck,weapon,hit", 60, |random| {
        let (skill, luck, weapon) = (random.i64(0..30), random.i64(0..30), random.i64(50..100));
        format!("{skill},{luck},{weapon},{}", 2 * skill + luck / 2 + weapon)
    });
    let folder = Folder::with(&[("a.csv", &set), ("r.formula", rough)]);
    let found = discovered(&folder, "-f r.formula");
    let text = found["formula"].as_str().unwrap();
    assert_eq!(found["after"]["exact"], 60);
    assert!(
        text.contains("luck // 2") && text.contains("# doubled\n\n# What the menu shows.\nhit = "),
        "{text}"
    );
    assert_eq!(text.lines().zip(rough.lines()).filter(|(new, old)| new != old).count(), 1, "{text}");
}

#[test]
fn the_end_of_a_range_is_moved() {
    let set: String = (1..30)
        .map(|level| format!("{level},{}\n", (1..level).map(|own| own * own / 3).sum::<i64>()))
        .collect();
    let folder = Folder::with(&[("a.csv", &format!("level,total\n{set}"))]);
    folder
        .run("discover a.csv -e 'total = sum(i * i // 3 for i in 1..level)'")
        .exits(0)
        .says("+ total = sum(i * i // 3 for i in 1..(level - 1))");
}

#[test]
fn five_readings_give_rivals_and_no_certainty() {
    let set: String =
        [40, 60, 87, 113, 150].map(|base| format!("{base},{}\n", base * 135 / 100 * 11 / 10)).concat();
    let found = discovered(&Folder::with(&[("a.csv", &format!("base,y\n{set}"))]), "--outputs y");
    let output = &found["outputs"][0];
    assert_eq!(output["confirmed"], false);
    assert!(
        !output["rivals"].as_array().unwrap().is_empty() && output["telling_reading"]["base"].is_number(),
        "{found}"
    );
}

#[test]
fn it_says_when_there_is_nothing_to_find() {
    let noise = readings("x,y", 80, |random| format!("{},{}", random.u8(..), random.u8(..)));
    for (set, said) in [
        (&noise[..], "explain nothing"),
        ("x,y\n1,2\n2,4\n", "too few"),
        ("x,y\n1,2\n2,2\n3,2\n4,2\n", "never varies"),
    ] {
        let folder = Folder::with(&[("a.csv", set)]);
        let found = discovered(&folder, "--outputs y --budget 300 --save f.formula");
        assert_eq!((&found["status"], &found["formula"]), (&json!("none"), &Value::Null));
        assert!(
            found["outputs"][0]["summary"].as_str().unwrap().contains(said)
                && !folder.path("f.formula").exists()
        );
    }
}

#[test]
fn readings_that_the_search_cannot_use_still_count_against_its_claim() {
    let exact: String = (1..=30).map(|x| format!("{x},{},1\n", 3 * x)).collect();
    let bounds = format!("x,y,n\n{exact}{}", "7,>=5000,1\n".repeat(10));
    for (set, options) in [(bounds, "--inputs x"), (format!("x,y,n\n{exact}40,7,5000\n"), "--times n")] {
        let found =
            discovered(&Folder::with(&[("a.csv", &set)]), &format!("--outputs y --budget 300 {options}"));
        assert_eq!((&found["status"], &found["after"]["exact"]), (&json!("approximate"), &json!(30)));
    }
}

#[test]
fn only_the_outputs_asked_for_are_changed() {
    let set: String = (1..=30).map(|a| format!("{a},{},{}\n", 3 * a, 5 * a + 2)).collect();
    let found = discovered(
        &Folder::with(&[("a.csv", &format!("a,x,y\n{set}"))]),
        "-e 'x = 3 * a + 1; y = 5 * a + 3' --outputs x --budget 300",
    );
    assert_eq!(found["formula"], "x = 3 * a; y = 5 * a + 3\n");
}

#[test]
fn a_saved_formula_finds_columns_with_symbols_in_their_names() {
    let set: String = (1..=30).map(|level| format!("{level},{}\n", 3 * level + 7)).collect();
    let folder = Folder::with(&[("a.csv", &format!("Lv.,Dmg (final)\n{set}"))]);
    assert_eq!(
        discovered(&folder, "--outputs 'Dmg (final)' --save f.formula")["formula"],
        "Dmg_final = 3 * Lv + 7\n"
    );
    folder.run("check a.csv -f f.formula --fail-on lenient").exits(0);
}

#[test]
fn names_that_are_not_there_are_refused() {
    let folder = Folder::with(&[("a.csv", &armoured(10))]);
    folder.run("discover a.csv").refuses("--outputs");
    folder.run("discover a.csv --outputs damge").refuses("did you mean `damage`");
    folder.run("discover a.csv --outputs damage --inputs atack").refuses("did you mean `attack`");
    folder.run("discover a.csv --outputs damage --save a.csv").refuses("will not be overwritten");
}

#[test]
fn init_leads_to_discover() {
    let folder = Folder::with(&[("a.csv", &armoured(40))]);
    folder
        .run("init a.csv --outputs damage")
        .exits(0)
        .says("theorycheck discover -s a --save formulas/a/v2.formula");
    folder
        .run("discover -s a --save formulas/a/v2.formula")
        .exits(0)
        .says("damage is exact on all 40 readings");
    folder.run("check -f v2 --fail-on lenient").exits(0);
}

#[test]
fn fit_takes_a_param_with_no_range_and_does_not_chase_chance_hits() {
    let set = |with_luck: i64| {
        readings("x,luck,y", 60, |random| {
            let (x, luck) = (random.i64(10..200), random.i64(-40..=40));
            format!("{x},{luck},{}", x * 135 / 100 + 17 + with_luck * luck)
        })
    };
    let folder = Folder::with(&[("a.csv", &set(0)), ("b.csv", &set(1))]);
    let fit = |line: &str| folder.run(&format!("fit {line} --format json")).exits(0).json();
    assert_eq!(fit("a.csv -e 'param k = 1; y = floor(k * x) + 17'")["constants"][0]["value"], 1.35);
    let rough = fit("b.csv -e 'param k = 1 in 0..3 step 0.01; y = floor(k * x) + 17'");
    assert_eq!(rough["by_error_size"], true);
    assert!((rough["constants"][0]["value"].as_f64().unwrap() - 1.35).abs() < 0.2, "{rough}");
}

#[test]
fn diagnose_opens_with_the_pattern_when_most_readings_miss() {
    let set = readings("attack,edge,zone,damage", 60, |random| {
        let (attack, edge) = (random.i64(100..900), random.usize(..3));
        format!("{attack},{},3,{}", ["dull", "keen", "rusty"][edge], attack * [100, 150, 50][edge] / 100)
    });
    let folder = Folder::with(&[("a.csv", &set), ("b.csv", &armoured(30))]);
    let run = folder
        .run("diagnose a.csv -e 'damage = attack'")
        .exits(0)
        .says("The formula ignores edge")
        .says("1.5 for keen")
        .says("No reading varies zone");
    assert!(run.out.find("ignores edge") < run.out.find("Is it the reading?"));
    folder
        .run("diagnose b.csv -e 'damage = attack * 100 // (101 + armour)'")
        .exits(0)
        .says("+ damage = attack * 100 // (100 + armour)");
}

#[test]
fn diagnose_tries_differences_of_inputs_as_conditions() {
    let set = readings("mine,theirs,y", 120, |random| {
        let (mine, theirs) = (random.i64(1..60), random.i64(1..60));
        format!("{mine},{theirs},{}", mine + theirs + if mine - theirs > 10 { 9 } else { 0 })
    });
    Folder::with(&[("a.csv", &set)])
        .run("diagnose a.csv -e 'y = mine + theirs'")
        .exits(0)
        .says("mine - theirs");
}

#[test]
#[ignore = "needs an optimised build"]
fn a_roll_and_a_critical_hit_are_found() {
    let set = readings("attack,damage", 2000, |random| {
        let attack = random.i64(10..200);
        format!(
            "{attack},{}",
            (3 * attack + 20) * random.i64(85..=100) / 100 * if random.u8(..16) == 0 { 2 } else { 1 }
        )
    });
    let found = discovered(&Folder::with(&[("a.csv", &set)]), "--outputs damage");
    let text = found["formula"].as_str().unwrap();
    assert!(text.contains("random(85..100)") && text.contains("happens("), "{text}");
    assert_eq!((&found["after"]["exact"], &found["odds"][0]["verdict"]), (&json!(2000), &json!("fits")));
}

#[test]
#[ignore = "needs an optimised build"]
fn some_of_the_benchmark_is_solved() {
    let all = crate::problems::load("known");
    for problem in
        all.iter().filter(|own| ["card-damage", "chip-damage", "building-price"].contains(&own.name.as_str()))
    {
        for from_rough in [false, true] {
            let crate::problems::Attempt { is_solved, status, formula, seconds } =
                problem.attempt(0, from_rough);
            assert!(is_solved && status == "exact", "{} after {seconds:.0} s: {formula}", problem.name);
        }
    }
}
