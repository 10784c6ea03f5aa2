//! `previous` and `since`, which look at the earlier rows of a set.

use crate::helpers::*;

#[test]
fn previous_and_since_look_at_every_earlier_row_of_their_set() {
    let set = "x,before,wait,disputed\n5,0,1,\n1,5,1,lag\n2,,,\n5,2,3,\n3,5,1,\n";
    let folder = Folder::with(&[("a.csv", set), ("b.csv", set)]);
    let check = "a.csv b.csv -e 'before = previous(x, 0); wait = since(x == 5)' --format json";
    assert_eq!(folder.run(check).exits(0).scores(), [[12, 0, 0]]);
    assert_eq!(folder.run(&format!("{check} --where 'x == 3'")).exits(0).scores(), [[4, 0, 0]]);
    assert_eq!(
        folder.run(&format!("{check} --where 'since(before == 5) == 2'")).exits(0).scores(),
        [[4, 0, 0]]
    );
}

#[test]
fn grades_are_the_same_across_chunks_and_threads() {
    let mut set = String::from("gain,total,wait\n");
    let mut random = fastrand::Rng::with_seed(1);
    let mut total = 0;
    let mut wait = 1;
    for _ in 0..120_000 {
        let gain = random.u32(..3000);
        total += gain;
        set += &format!("{gain},{total},{wait}\n");
        wait = if gain == 7 { 1 } else { wait + 1 };
    }
    let folder = Folder::with(&[("a.csv", &set)]);
    for threads in [1, 2, 7] {
        let run = folder.run(&format!(
            "a.csv -e 'total = previous(total, 0) + gain; wait = since(gain == 7)' -j {threads} --format json"
        ));
        assert_eq!(run.scores(), [[240_000, 0, 0]]);
    }
}

#[test]
fn snapshots_hold_what_was_looked_back_at() {
    let folder = hits("STR,damage\n10,10\n20,20\n20,30\n");
    folder.write(V1, "damage = STR");
    folder.run("accept").exits(0);
    folder.write(V1, "damage = STR + previous(damage, 0) - 10 * sign(previous(STR, 0))");
    assert_eq!(changes(&folder.run("--format json")), "improved 1");
    folder.run("accept").exits(0);
    assert!(
        folder
            .read("snapshots/hits/a.csv@v1.snap")
            .contains(r#"STR=20; "previous(STR)"=20; "previous(damage)"=20 | damage 30 -> 30 exact"#)
    );
    folder.run("add -s hits STR=5 damage=25").exits(0).says("exact");
    assert_eq!(changes(&folder.run("--format json").exits(0)), "added 1");
    folder.write(SET, "STR,damage\n10,10\n20,30\n20,20\n");
    assert_eq!(changes(&folder.run("--format json")), "edited 2");
}

#[test]
fn calc_takes_a_step_that_looks_back_as_an_input() {
    let folder = Folder::with(&[("a.csv", "x,y\n1,1\n")]);
    let formula = "-e 'pity = since(stars == 5); y = 2 * pity'";
    folder.run(&format!("calc {formula} pity=80")).exits(0).says("y = 160");
    folder.run(&format!("calc {formula}")).refuses("a value is needed for `pity`");
    folder
        .run("a.csv -e 'wait = since(wait > x); y = wait'")
        .refuses("depends on the result of the same `since`");
    folder.run("a.csv -e 'z = 2 * x; y = previous(z, 0)'").refuses("`z` is neither");
}

#[test]
fn what_since_could_not_follow_is_refused() {
    let folder = Folder::with(&[("a.csv", "x,y\n1,1\n")]);
    folder.run("a.csv -e 'param k = 1 in 1..5; y = since(x > k)'").refuses("cannot use the param `k`");
    folder.run("a.csv -e 'k = 1; wait = since(x > k); y = wait(k = 2)'").refuses("`k` is used by `since`");
}

#[test]
fn conditions_with_the_same_text_and_another_meaning_are_counted_apart() {
    let folder = Folder::with(&[("a.csv", "x,y\n1,1\n5,1\n5,2\n")]);
    let version = |parameters| format!("-e 'f({parameters}) = a < b; y = since(f(x, 3))'");
    let run =
        folder.run(&format!("a.csv {} {} --tolerance 0 --format json", version("a, b"), version("b, a")));
    assert_eq!(run.scores(), [[3, 0, 0], [1, 0, 2]]);
}

#[test]
fn with_no_config_since_may_count_an_output_that_a_param_decides() {
    let folder = Folder::with(&[("a.csv", "stars\n3\n3\n5\n3\n5\n")]);
    let formula = "param p = 0.1 in 0..1 step 0.1; pity = since(stars == 5); stars = if happens(min(1, p * pity)) then 5 else 3";
    let run = folder.run(&format!("a.csv -e '{formula}' --format json")).exits(0);
    let chance: f64 = 0.9 * 0.8 * 0.3 * 0.9 * 0.2;
    assert!((run.results()[0]["surprise"].as_f64().unwrap() + chance.log2()).abs() < 1e-9);
    folder.run(&format!("fit a.csv -e '{formula}'")).exits(0).says("p = 0.3:");
    folder.run(&format!("calc -e '{formula}' pity=3")).exits(0).says("5 30%");
    folder.run(&format!("calc -e '{formula}; gems = 2 * stars' pity=3")).exits(0).says("10 30%");
    let through_a_step =
        formula.replace("pity = since(stars == 5)", "top = 50 * p; pity = since(stars == top)");
    folder.run(&format!("a.csv -e '{through_a_step}'")).refuses("cannot use the param `p`");
}
