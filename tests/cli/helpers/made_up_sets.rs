//! Sets of readings that are made from a known formula.

use super::Folder;
use fastrand::Rng;

/// A folder with `a.csv`, in which `x` counts from 1.
pub fn x_and_y(count: i64, y: impl Fn(i64) -> i64) -> Folder {
    Folder::with(&[(
        "a.csv",
        &(1..=count).fold("x,y\n".to_owned(), |text, x| text + &format!("{x},{}\n", y(x))),
    )])
}

/// A folder with `a.csv`, which has a row for each number from 1 to 20.
pub fn twenty_rows(header: &str, row: impl Fn(i64) -> String) -> Folder {
    Folder::with(&[("a.csv", &(1..=20).fold(format!("{header}\n"), |rows, x| rows + &row(x) + "\n"))])
}

/// The text of a CSV file. Its random rows are the same on every run.
pub fn random_set(header: &str, count: usize, mut row: impl FnMut(&mut Rng) -> String) -> String {
    let mut random = Rng::with_seed(7);
    (0..count).fold(format!("{header}\n"), |text, _| text + &row(&mut random) + "\n")
}

/// `damage = attack * 100 // (100 + armour)`
pub fn armoured_set(count: usize) -> String {
    random_set("attack,armour,level,zone,damage", count, |random| {
        let attack = random.i64(20..900);
        let armour = random.i64(0..300);
        format!("{attack},{armour},{},3,{}", random.i64(1..60), attack * 100 / (100 + armour))
    })
}

pub const ROLLED: &str = "damage = floor(base * random(85..100) / 100)";

/// The text of a CSV file of hits. Each is a random base, times the percentage that `roll` gives.
pub fn rolled_hits(count: usize, seed: u64, roll: impl Fn(&mut Rng) -> i64) -> String {
    let mut random = Rng::with_seed(seed);
    let hit = |_| {
        let base = random.i64(20..400);
        format!("{base},{}\n", base * roll(&mut random) / 100)
    };
    format!("base,damage\n{}", (0..count).map(hit).collect::<String>())
}

/// The roll that `ROLLED` claims.
pub fn fair_roll(random: &mut Rng) -> i64 {
    random.i64(85..=100)
}
