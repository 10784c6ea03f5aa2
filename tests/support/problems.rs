//! The problems in `benches/discovery`: readings made from a known formula, for `discover` to find it from.

use crate::support::Folder;
use fastrand::Rng;
use toml_edit::{DocumentMut, Value};

const READINGS: usize = 200;
const SLIPS: usize = 4;
const FRESH: usize = 2000;

pub struct Problem {
    pub name: String,
    inputs: Vec<(String, Value)>,
    truth: String,
    rough: String,
}

pub struct Attempt {
    pub is_solved: bool,
    pub seconds: f64,
    pub status: String,
    pub formula: String,
}

pub fn load(name: &str) -> Vec<Problem> {
    let path = format!("{}/benches/discovery/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let document: DocumentMut = std::fs::read_to_string(path).unwrap().parse().unwrap();
    let problem = |(name, table): (&str, &toml_edit::Item)| Problem {
        name: name.to_owned(),
        inputs: table["inputs"]
            .as_inline_table()
            .unwrap()
            .iter()
            .map(|(name, values)| (name.to_owned(), values.clone()))
            .collect(),
        truth: table["truth"].as_str().unwrap().to_owned(),
        rough: table["rough"].as_str().unwrap().to_owned(),
    };
    document.iter().map(problem).collect()
}

fn drawn(values: &Value, random: &mut Rng) -> String {
    match values {
        Value::InlineTable(range) => {
            random.i64(range["min"].as_integer().unwrap()..=range["max"].as_integer().unwrap()).to_string()
        }
        list => random
            .choice(list.as_array().unwrap().iter().collect::<Vec<_>>())
            .unwrap()
            .to_string()
            .trim()
            .to_owned(),
    }
}

impl Problem {
    /// A folder with `seen.csv`, which has the slips, and `fresh.csv`.
    pub fn readings(&self, seed: u64) -> Folder {
        let mut random = Rng::with_seed(
            self.name.bytes().fold(seed, |all, byte| all.wrapping_mul(31).wrapping_add(byte.into())),
        );
        let header: String =
            self.inputs.iter().map(|(name, _)| format!("{name},")).chain(["out\n".into()]).collect();
        let inputs: Vec<String> = (0..READINGS + FRESH)
            .map(|_| self.inputs.iter().map(|(_, values)| drawn(values, &mut random) + ",").collect())
            .collect();
        let blank = format!("{header}{}0\n", inputs.join("0\n"));
        let folder = Folder::with(&[
            ("truth.formula", &self.truth),
            ("rough.formula", &self.rough),
            ("blank.csv", &blank),
        ]);
        let graded = folder
            .run("check blank.csv -f truth.formula --all --format json --fail-on never")
            .exits(0)
            .json();
        let row = |(index, reading): (usize, &serde_json::Value)| {
            let value = reading["outputs"]["out"]["predicted"].as_f64().unwrap();
            let sizes = [random.i32(1..10), random.i32(10..100), (value.abs() / 2.0).min(1e9) as i32 + 2];
            let slip =
                if index < SLIPS { sizes[random.usize(..3)] * if random.bool() { 1 } else { -1 } } else { 0 };
            format!("{}{}\n", inputs[index], ((value + f64::from(slip)) * 1e6).round() / 1e6)
        };
        let rows: Vec<String> =
            graded["results"][0]["readings"].as_array().unwrap().iter().enumerate().map(row).collect();
        folder.write("seen.csv", header.clone() + &rows[..READINGS].concat());
        folder.write("fresh.csv", header + &rows[READINGS..].concat());
        folder
    }

    /// It is solved when the saved text draws nothing, and is exact on all the fresh readings.
    pub fn attempt(&self, seed: u64, from_rough: bool) -> Attempt {
        let (folder, start) =
            (self.readings(seed), if from_rough { "-f rough.formula" } else { "--outputs out" });
        let clock = std::time::Instant::now();
        let found = folder
            .run(&format!("discover seen.csv {start} --save found.formula --format json"))
            .exits(0)
            .json();
        let (seconds, formula) =
            (clock.elapsed().as_secs_f64(), found["formula"].as_str().unwrap_or_default().to_owned());
        let is_solved = !["random(", "happens("].iter().any(|draw| formula.contains(draw))
            && folder.run("check fresh.csv -f found.formula --fail-on lenient").code == 0;
        Attempt { is_solved, seconds, status: found["status"].as_str().unwrap().to_owned(), formula }
    }
}
