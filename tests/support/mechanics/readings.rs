//! Making a mechanic's readings.

use super::{FRESH, Mechanic};
use crate::support::Folder;
use fastrand::Rng;
use toml_edit::Item;

const TYPING_MISTAKES: [f64; 4] = [9.0, 10.0, 90.0, 100.0];
const READINGS_PER_MISTAKE: usize = 100;
const BUILDS_BY_HAND: usize = 3;

pub struct Input {
    name: String,
    values: Vec<String>,
}

impl Input {
    /// `values` is a list, or a table with a `min`, a `max` and perhaps a `step`.
    pub fn from_toml(name: &str, values: &Item) -> Self {
        let values = if let Some(list) = values.as_array() {
            list.iter().map(|value| value.to_string().trim().to_owned()).collect()
        } else {
            let number = |key: &str| {
                values.get(key).map_or(1.0, |value| value.to_string().trim().parse::<f64>().unwrap())
            };
            let steps = ((number("max") - number("min")) / number("step")).round() as u32;
            (0..=steps).map(|step| (number("min") + f64::from(step) * number("step")).to_string()).collect()
        };
        Self { name: name.to_owned(), values }
    }

    fn pick(&self, random: &mut Rng) -> String {
        random.choice(&self.values).unwrap().clone()
    }
}

/// The formula with each draw made from an input of its own, which lies between 0 and 1. Returns how many there are.
fn with_draws_as_inputs(formula: &str) -> (String, usize) {
    let mut formula = formula.to_owned();
    let mut count = 0;
    while let Some(start) = formula.find("random(").or(formula.find("happens(")) {
        let open = start + formula[start..].find('(').unwrap();
        let mut depth = 0;
        let is_end = |c: char| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        };
        let close = open + formula[open..].find(is_end).unwrap();
        let argument = &formula[open + 1..close];
        let made = match argument.split_once("..") {
            Some((low, high)) => format!("({low} + floor(luck{count} * ({high} - ({low}) + 1)))"),
            None => format!("(luck{count} < {argument})"),
        };
        formula.replace_range(start..=close, &made);
        count += 1;
    }
    (formula, count)
}

impl Mechanic {
    fn random_row(&self, random: &mut Rng) -> Vec<String> {
        self.inputs.iter().map(|input| input.pick(random)).collect()
    }

    fn rows_by_hand(&self, random: &mut Rng) -> Vec<Vec<String>> {
        let mut rows = Vec::new();
        for _ in 0..BUILDS_BY_HAND {
            let build = self.random_row(random);
            for index in (0..self.inputs.len()).cycle().take(self.reading_count / BUILDS_BY_HAND) {
                let mut row = build.clone();
                row[index] = self.inputs[index].pick(random);
                rows.push(row);
            }
        }
        rows
    }

    /// A folder with `truth.formula`, `seen.csv`, which has the typing mistakes, and `fresh.csv`.
    pub fn readings(&self, seed: u64) -> Folder {
        // The name goes into the seed, so that each problem gets other inputs.
        let seed = self.name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let random = &mut Rng::with_seed(seed);
        let random_rows =
            |count, random: &mut Rng| (0..count).map(|_| self.random_row(random)).collect::<Vec<_>>();
        let whole_table = || self.inputs[0].values.iter().map(|value| vec![value.clone()]).collect();
        let (seen, fresh) = match self.kind.as_str() {
            "curve" => (whole_table(), whole_table()),
            "by hand" => (self.rows_by_hand(random), random_rows(FRESH, random)),
            _ => (random_rows(self.reading_count, random), random_rows(FRESH, random)),
        };

        let folder = Folder::with(&[("truth.formula", &self.truth)]);
        self.tables.iter().for_each(|(name, text)| folder.write(name, text));
        let mut values = self.results(&folder, &seen, random);
        for row in random.choose_multiple(0..seen.len(), seen.len() / READINGS_PER_MISTAKE) {
            values[row] += random.choice(TYPING_MISTAKES).unwrap();
        }
        folder.write("seen.csv", self.set(&seen, &values));
        folder.write("fresh.csv", self.set(&fresh, &self.results(&folder, &fresh, random)));
        folder
    }

    fn header(&self) -> String {
        self.inputs.iter().map(|input| format!("{},", input.name)).collect()
    }

    fn set(&self, rows: &[Vec<String>], values: &[f64]) -> String {
        let line = |(row, value): (&Vec<String>, &f64)| {
            format!("{},{}\n", row.join(","), (value * 1e6).round() / 1e6)
        };
        format!("{}out\n{}", self.header(), rows.iter().zip(values).map(line).collect::<String>())
    }

    /// What the truth gives in each row.
    fn results(&self, folder: &Folder, rows: &[Vec<String>], random: &mut Rng) -> Vec<f64> {
        let (formula, draws) = with_draws_as_inputs(&self.truth);
        let mut set =
            self.header() + &(0..draws).map(|draw| format!("luck{draw},")).collect::<String>() + "out\n";
        for row in rows {
            let lucks: String = (0..draws).map(|_| format!("0.{:06},", random.u32(..1_000_000))).collect();
            set += &format!("{},{lucks}0\n", row.join(","));
        }
        folder.write("drawn.formula", formula);
        folder.write("blank.csv", set);
        let graded = folder
            .run("check blank.csv -f drawn.formula --all --format json --fail-on never")
            .exits(0)
            .json();
        let readings = graded["results"][0]["readings"].as_array().unwrap();
        assert_eq!(readings.len(), rows.len());
        readings.iter().map(|reading| reading["outputs"]["out"]["predicted"].as_f64().unwrap()).collect()
    }
}
