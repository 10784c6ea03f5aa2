//! Plants a random formula, hides its constants, roundings and order, and sees whether `fit` recovers it.

use super::support::Folder;
use fastrand::Rng;

const READINGS: usize = 150;
const WRONG: usize = 3;
const FRESH: usize = 2000;
const ROUNDINGS: [&str; 4] = ["floor", "ceil", "round", "round_half_down"];

/// The formula as planted, as the search starts from it, and the flags that the search needs.
struct Plant {
    truth: String,
    start: String,
    flags: &'static str,
}

struct Planter {
    random: Rng,
    truth: String,
    start: String,
}

impl Planter {
    fn both(&mut self, line: &str) {
        self.apart(line, line);
    }

    fn apart(&mut self, truth: &str, start: &str) {
        self.truth += &format!("{truth}\n");
        self.start += &format!("{start}\n");
    }

    /// A constant from `low` to `high`, in steps of one over `parts`.
    fn param(&mut self, name: &str, low: i32, high: i32, parts: i32) {
        let [truth, start] =
            [(); 2].map(|()| f64::from(self.random.i32(low * parts..=high * parts)) / f64::from(parts));
        let line = |value| format!("param {name} = {value} in {low}..{high} step {}", 1.0 / f64::from(parts));
        self.apart(&line(truth), &line(start));
    }

    /// `~` marks a rounding that the start lacks or has wrong.
    fn rounded(&mut self, line: &str) {
        let (truth, start) =
            (self.random.choice(ROUNDINGS).unwrap(), self.random.choice(["floor", "round", ""]).unwrap());
        self.apart(&line.replace('~', truth), &line.replace('~', start));
    }

    fn pipeline(&mut self, first: &str, count: usize) {
        let mut stages = ["boost", "crit_hit", "armour", "resist", "flat"][..count].to_vec();
        let start = stages.join(" |> ");
        self.random.shuffle(&mut stages);
        self.apart(
            &format!("y = floor({first} |> {})", stages.join(" |> ")),
            &format!("y = floor({first} |> {start})"),
        );
    }
}

fn plant(seed: u64) -> Plant {
    let mut p = Planter { random: Rng::with_seed(seed), truth: String::new(), start: String::new() };
    let flags = match seed % 7 {
        0 => {
            ["k1", "k2", "k3", "k4"].into_iter().for_each(|name| p.param(name, 0, 5, 100));
            p.param("k5", 0, 200, 1);
            p.both("y = floor(k1 * a + k2 * b - k3 * c + k4 * a * b / 100) + k5");
            ""
        }
        1 => {
            [("k1", 1, 9, 20), ("k2", 0, 99, 1), ("k3", 20, 400, 1), ("k4", 1, 3, 100)]
                .into_iter()
                .for_each(|(n, l, h, s)| p.param(n, l, h, s));
            p.both("y = floor(floor((k1 * a + k2) * k3 / (k3 + c)) * (if crit then k4 else 1))");
            ""
        }
        2 => {
            [("k1", 1, 4, 100), ("k2", 1, 2, 100), ("k3", 0, 50, 1)]
                .into_iter()
                .for_each(|(n, l, h, s)| p.param(n, l, h, s));
            [
                "base = ~(k1 * a + b / 7)",
                "hit = ~(base * (if crit then k2 else 1) * 1.37)",
                "y = ~(hit * (300 - c) / 300) + k3",
            ]
            .into_iter()
            .for_each(|line| p.rounded(line));
            "--rounding"
        }
        3 | 4 => {
            let has_roundings = seed % 7 == 4;
            [("k1", 1, 2, 20), ("k2", 0, 60, 1)].into_iter().for_each(|(n, l, h, s)| p.param(n, l, h, s));
            for line in [
                "boost(x) = ~(x * k1)",
                "crit_hit(x) = if crit then ~(x * 1.5) else x",
                "armour(x) = ~(x * (400 - c) / 400)",
            ] {
                if has_roundings { p.rounded(line) } else { p.both(&line.replace('~', "floor")) }
            }
            p.both("resist(x) = ceil(x * (100 + b) / 170)\nflat(x) = x + k2");
            p.pipeline("3 * a + b", if has_roundings { 4 } else { 5 });
            if has_roundings { "--rounding --order" } else { "--order" }
        }
        5 => {
            [("k1", 1, 6, 10), ("k2", 30, 170, 1), ("k3", 0, 3, 100), ("k4", 0, 80, 1), ("k5", 1, 3, 20)]
                .into_iter()
                .for_each(|(n, l, h, s)| p.param(n, l, h, s));
            p.both("soft = min(a, k2) + max(0, a - k2) / 2\ny = round(max(1, k1 * soft + k4 - k3 * c / 4) * (if crit then k5 else 1))");
            ""
        }
        _ => {
            [("k1", 1, 3, 100), ("k2", 1, 3, 100), ("k3", 0, 99, 1), ("k4", 2, 30, 1)]
                .into_iter()
                .for_each(|(n, l, h, s)| p.param(n, l, h, s));
            ["power = ~(a * k1 + k3)", "y = ~(power * k2) - b // k4"]
                .into_iter()
                .for_each(|line| p.rounded(line));
            "--rounding"
        }
    };
    Plant { truth: p.truth, start: p.start, flags }
}

/// Whether the saved formula is exact on fresh readings.
pub fn is_recovered(seed: u64, options: &str) -> bool {
    let (plant, mut random) = (plant(seed), Rng::with_seed(!seed));
    let inputs: Vec<String> = (0..READINGS + FRESH)
        .map(|_| {
            format!("{},{},{},{}", random.u8(10..=200), random.u8(1..=100), random.u8(0..=150), random.bool())
        })
        .collect();
    let blank: String = inputs.iter().map(|row| format!("{row},0\n")).collect();
    let folder = Folder::with(&[
        ("truth.formula", &plant.truth),
        ("start.formula", &plant.start),
        ("blank.csv", &format!("a,b,c,crit,y\n{blank}")),
    ]);
    let graded =
        folder.run("check blank.csv -f truth.formula --all --format json --fail-on never").exits(0).json();
    let values = graded["results"][0]["readings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|reading| reading["outputs"]["y"]["predicted"].as_i64().unwrap());
    let row = |(index, (inputs, value)): (usize, (&String, i64))| {
        format!("{inputs},{}\n", value + if index < WRONG { random.i64(1..40) } else { 0 })
    };
    let rows: Vec<String> = inputs.iter().zip(values).enumerate().map(row).collect();
    folder.write("seen.csv", format!("a,b,c,crit,y\n{}", rows[..READINGS].concat()));
    folder.write("fresh.csv", format!("a,b,c,crit,y\n{}", rows[READINGS..].concat()));
    let fit = folder
        .run(&format!(
            "fit seen.csv -f start.formula --save found.formula --format json {} {options}",
            plant.flags
        ))
        .exits(0)
        .json();
    let is_exact = folder.run("check fresh.csv -f found.formula --fail-on lenient").code == 0;
    if !is_exact {
        println!(
            "seed {seed}: {} of {READINGS} exact, {} ties\n{}{}",
            fit["after"]["exact"],
            fit["tie_count"],
            plant.truth,
            fit["diff"].as_str().unwrap()
        );
    }
    is_exact
}
