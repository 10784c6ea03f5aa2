//! The problems in `benches/discovery`: readings made from a known formula, for `discover` to find it from.

use crate::support::Folder;
use fastrand::Rng;
use toml_edit::{DocumentMut, Item, Value};

/// How many readings the search sees.
const SEEN: usize = 200;
/// How many of those have a wrong value.
const TYPOS: usize = 4;
/// How many more readings test the formula that was found.
const FRESH: usize = 2000;

pub struct Problem {
    pub name: String,
    /// Each input's name, with its range or its list of values.
    inputs: Vec<(String, Value)>,
    /// The formula that makes the readings.
    truth: String,
    /// A formula that is nearly right, as a guide might have it.
    rough: String,
}

/// What the search starts from.
#[derive(Clone, Copy)]
pub enum Start {
    /// The readings alone.
    Fresh,
    /// The problem's rough formula.
    Rough,
}

pub struct Attempt {
    /// Whether the formula that was found has no draws, and is exact on all the fresh readings.
    pub is_solved: bool,
    pub seconds: f64,
    pub status: String,
    pub formula: String,
}

/// The problems in `benches/discovery/NAME.toml`.
pub fn load(name: &str) -> Vec<Problem> {
    let path = format!("{}/benches/discovery/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    let document: DocumentMut = std::fs::read_to_string(path).unwrap().parse().unwrap();
    document.iter().map(|(name, table)| Problem::from_toml(name, table)).collect()
}

/// `values` is a list, or a table with a `min` and a `max`.
fn random_input(values: &Value, random: &mut Rng) -> String {
    if let Value::InlineTable(range) = values {
        let min = range["min"].as_integer().unwrap();
        let max = range["max"].as_integer().unwrap();
        return random.i64(min..=max).to_string();
    }
    let choices: Vec<&Value> = values.as_array().unwrap().iter().collect();
    random.choice(choices).unwrap().to_string().trim().to_owned()
}

impl Problem {
    fn from_toml(name: &str, table: &Item) -> Self {
        let inputs = table["inputs"].as_inline_table().unwrap();
        Self {
            name: name.to_owned(),
            inputs: inputs.iter().map(|(name, values)| (name.to_owned(), values.clone())).collect(),
            truth: table["truth"].as_str().unwrap().to_owned(),
            rough: table["rough"].as_str().unwrap().to_owned(),
        }
    }

    /// A folder with `truth.formula`, `rough.formula`, `seen.csv`, which has the typos, and `fresh.csv`.
    pub fn readings(&self, seed: u64) -> Folder {
        // The name goes into the seed, so that each problem gets other inputs.
        let seed = self.name.bytes().fold(seed, |hash, byte| hash.wrapping_mul(31).wrapping_add(byte.into()));
        let mut random = Rng::with_seed(seed);
        let header: String =
            self.inputs.iter().map(|(name, _)| format!("{name},")).chain(["out\n".into()]).collect();
        let inputs: Vec<String> = (0..SEEN + FRESH)
            .map(|_| self.inputs.iter().map(|(_, values)| random_input(values, &mut random) + ",").collect())
            .collect();
        let folder = Folder::with(&[
            ("truth.formula", &self.truth),
            ("rough.formula", &self.rough),
            ("blank.csv", &format!("{header}{}0\n", inputs.join("0\n"))),
        ]);
        let graded = folder
            .run("check blank.csv -f truth.formula --all --format json --fail-on never")
            .exits(0)
            .json();

        let mut rows = Vec::new();
        for (index, reading) in graded["results"][0]["readings"].as_array().unwrap().iter().enumerate() {
            let mut value = reading["outputs"]["out"]["predicted"].as_f64().unwrap();
            let typo_sizes =
                [random.i32(1..10), random.i32(10..100), (value.abs() / 2.0).min(1e9) as i32 + 2];
            if index < TYPOS {
                let size = typo_sizes[random.usize(..3)];
                value += f64::from(if random.bool() { size } else { -size });
            }
            rows.push(format!("{}{}\n", inputs[index], (value * 1e6).round() / 1e6));
        }
        folder.write("seen.csv", header.clone() + &rows[..SEEN].concat());
        folder.write("fresh.csv", header + &rows[SEEN..].concat());
        folder
    }

    pub fn attempt(&self, seed: u64, start: Start) -> Attempt {
        let folder = self.readings(seed);
        let options = match start {
            Start::Fresh => "--outputs out",
            Start::Rough => "-f rough.formula",
        };
        let clock = std::time::Instant::now();
        let found = folder
            .run(&format!("discover seen.csv {options} --save found.formula --format json"))
            .exits(0)
            .json();
        let seconds = clock.elapsed().as_secs_f64();
        let formula = found["formula"].as_str().unwrap_or_default().to_owned();
        let has_draws = formula.contains("random(") || formula.contains("happens(");
        let is_solved =
            !has_draws && folder.run("check fresh.csv -f found.formula --fail-on lenient").code == 0;
        Attempt { is_solved, seconds, status: found["status"].as_str().unwrap().to_owned(), formula }
    }
}
