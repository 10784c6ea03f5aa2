//! Makes readings from a random formula, hides its constants, roundings and order, and sees whether `fit` recovers it.

use super::support::Folder;
use fastrand::Rng;
use std::ops::RangeInclusive;

/// How many readings the search sees.
const SEEN: usize = 150;
/// How many of those have a wrong value.
const TYPOS: usize = 3;
/// How many more readings test the formula that was found.
const FRESH: usize = 2000;
const HEADER: &str = "a,b,c,crit,y";
const ROUNDINGS: [&str; 4] = ["floor", "ceil", "round", "round_half_down"];

/// Two formulas of one shape, written line by line.
struct Planted {
    random: Rng,
    /// The formula that makes the readings.
    truth: String,
    /// The formula that the search starts from.
    start: String,
    /// The flags that `fit` needs to get from the start to the truth.
    flags: &'static str,
}

impl Planted {
    fn new(seed: u64) -> Self {
        let mut planted =
            Self { random: Rng::with_seed(seed), truth: String::new(), start: String::new(), flags: "" };
        match seed % 7 {
            0 => planted.weighted_sum(),
            1 => planted.armour_ratio(),
            2 => planted.three_roundings(),
            3 => planted.five_stages_in_any_order(),
            4 => planted.four_stages_with_roundings(),
            5 => planted.soft_cap(),
            _ => planted.two_roundings_and_a_divisor(),
        }
        planted
    }

    fn same_line(&mut self, line: &str) {
        self.different_lines(line, line);
    }

    fn different_lines(&mut self, truth: &str, start: &str) {
        self.truth += &format!("{truth}\n");
        self.start += &format!("{start}\n");
    }

    /// A constant in this range, in steps of one over `parts`. Each formula gets a random value for it.
    fn param(&mut self, name: &str, range: RangeInclusive<i32>, parts: i32) {
        let (low, high) = range.into_inner();
        let step = 1.0 / f64::from(parts);
        let [truth, start] = [(); 2].map(|()| {
            let value = f64::from(self.random.i32(low * parts..=high * parts)) / f64::from(parts);
            format!("param {name} = {value} in {low}..{high} step {step}")
        });
        self.different_lines(&truth, &start);
    }

    /// `~` marks a rounding that the start may lack or have wrong.
    fn rounded_line(&mut self, line: &str) {
        let truth = self.random.choice(ROUNDINGS).unwrap();
        let start = self.random.choice(["floor", "round", ""]).unwrap();
        self.different_lines(&line.replace('~', truth), &line.replace('~', start));
    }

    fn weighted_sum(&mut self) {
        for name in ["k1", "k2", "k3", "k4"] {
            self.param(name, 0..=5, 100);
        }
        self.param("k5", 0..=200, 1);
        self.same_line("y = floor(k1 * a + k2 * b - k3 * c + k4 * a * b / 100) + k5");
    }

    fn armour_ratio(&mut self) {
        self.param("k1", 1..=9, 20);
        self.param("k2", 0..=99, 1);
        self.param("k3", 20..=400, 1);
        self.param("k4", 1..=3, 100);
        self.same_line("y = floor(floor((k1 * a + k2) * k3 / (k3 + c)) * (if crit then k4 else 1))");
    }

    fn three_roundings(&mut self) {
        self.param("k1", 1..=4, 100);
        self.param("k2", 1..=2, 100);
        self.param("k3", 0..=50, 1);
        self.rounded_line("base = ~(k1 * a + b / 7)");
        self.rounded_line("hit = ~(base * (if crit then k2 else 1) * 1.37)");
        self.rounded_line("y = ~(hit * (300 - c) / 300) + k3");
        self.flags = "--rounding";
    }

    fn five_stages_in_any_order(&mut self) {
        self.shuffled_stages(5, |planted, line| planted.same_line(&line.replace('~', "floor")));
        self.flags = "--order";
    }

    fn four_stages_with_roundings(&mut self) {
        self.shuffled_stages(4, Self::rounded_line);
        self.flags = "--rounding --order";
    }

    /// A pipeline whose stages are in a random order in the truth. `add_stage` writes the stages that have a `~`.
    fn shuffled_stages(&mut self, count: usize, add_stage: fn(&mut Self, &str)) {
        self.param("k1", 1..=2, 20);
        self.param("k2", 0..=60, 1);
        add_stage(self, "boost(x) = ~(x * k1)");
        add_stage(self, "crit_hit(x) = if crit then ~(x * 1.5) else x");
        add_stage(self, "armour(x) = ~(x * (400 - c) / 400)");
        self.same_line("resist(x) = ceil(x * (100 + b) / 170)");
        self.same_line("flat(x) = x + k2");

        let pipeline = |stages: &[&str]| format!("y = floor(3 * a + b |> {})", stages.join(" |> "));
        let mut stages = ["boost", "crit_hit", "armour", "resist", "flat"][..count].to_vec();
        let start = pipeline(&stages);
        self.random.shuffle(&mut stages);
        self.different_lines(&pipeline(&stages), &start);
    }

    fn soft_cap(&mut self) {
        self.param("k1", 1..=6, 10);
        self.param("k2", 30..=170, 1);
        self.param("k3", 0..=3, 100);
        self.param("k4", 0..=80, 1);
        self.param("k5", 1..=3, 20);
        self.same_line("soft = min(a, k2) + max(0, a - k2) / 2");
        self.same_line("y = round(max(1, k1 * soft + k4 - k3 * c / 4) * (if crit then k5 else 1))");
    }

    fn two_roundings_and_a_divisor(&mut self) {
        self.param("k1", 1..=3, 100);
        self.param("k2", 1..=3, 100);
        self.param("k3", 0..=99, 1);
        self.param("k4", 2..=30, 1);
        self.rounded_line("power = ~(a * k1 + k3)");
        self.rounded_line("y = ~(power * k2) - b // k4");
        self.flags = "--rounding";
    }
}

/// Writes `seen.csv`, which has the typos, and `fresh.csv`, from the folder's `truth.formula`.
fn write_readings(folder: &Folder, random: &mut Rng) {
    let inputs: Vec<String> = (0..SEEN + FRESH)
        .map(|_| {
            format!("{},{},{},{}", random.u8(10..=200), random.u8(1..=100), random.u8(0..=150), random.bool())
        })
        .collect();
    folder.write("blank.csv", format!("{HEADER}\n{},0\n", inputs.join(",0\n")));
    let graded =
        folder.run("check blank.csv -f truth.formula --all --format json --fail-on never").exits(0).json();

    let mut rows = Vec::new();
    for (index, reading) in graded["results"][0]["readings"].as_array().unwrap().iter().enumerate() {
        let value = reading["outputs"]["y"]["predicted"].as_i64().unwrap();
        let typo = if index < TYPOS { random.i64(1..40) } else { 0 };
        rows.push(format!("{},{}\n", inputs[index], value + typo));
    }
    folder.write("seen.csv", format!("{HEADER}\n{}", rows[..SEEN].concat()));
    folder.write("fresh.csv", format!("{HEADER}\n{}", rows[SEEN..].concat()));
}

/// Whether the formula that `fit` saves is exact on readings that it has not seen.
pub fn is_recovered(seed: u64, options: &str) -> bool {
    let Planted { truth, start, flags, .. } = Planted::new(seed);
    let folder = Folder::with(&[("truth.formula", &truth), ("start.formula", &start)]);
    write_readings(&folder, &mut Rng::with_seed(!seed));
    let fit = folder
        .run(&format!("fit seen.csv -f start.formula --save found.formula --format json {flags} {options}"))
        .exits(0)
        .json();
    let is_exact = folder.run("check fresh.csv -f found.formula --fail-on lenient").code == 0;
    if !is_exact {
        println!(
            "seed {seed}: {} of {SEEN} exact, {} ties\n{truth}{}",
            fit["after"]["exact"],
            fit["tie_count"],
            fit["diff"].as_str().unwrap()
        );
    }
    is_exact
}
