//! Running the binary, and looking at what it printed.

use super::{Folder, Run, root, run_in};
use serde_json::Value;

impl Run {
    /// Asserts that the text is in the output or the errors, however their lines are wrapped.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        let flat = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(
            flat(&format!("{} {}", self.out, self.err)).contains(&flat(text)),
            "expected `{text}` in\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    /// Asserts that the run ended with an error that has this text.
    #[track_caller]
    pub fn refuses(self, text: &str) -> Self {
        self.exits(2).says(text)
    }

    /// How many values are exact, lenient and failed under each version. It needs `--format json`.
    pub fn scores(&self) -> Vec<[u64; 3]> {
        self.results()
            .iter()
            .map(|result| {
                ["exact", "lenient", "failed"].map(|grade| result["counts"][grade].as_u64().unwrap())
            })
            .collect()
    }

    pub fn results(&self) -> Vec<Value> {
        self.json()["results"].as_array().unwrap().clone()
    }

    /// The readings that the JSON report lists for the first version.
    pub fn readings(&self) -> Vec<Value> {
        self.results()[0]["readings"].as_array().unwrap().clone()
    }
}

/// The kinds of change that the JSON report counts, such as `regressed 2, improved 1`.
pub fn changes(run: &Run) -> String {
    let results = run.results();
    let counts = results
        .iter()
        .flat_map(|result| result["changes"].as_object().unwrap())
        .filter(|(_, count)| **count != 0);
    counts.map(|(kind, count)| format!("{kind} {count}")).collect::<Vec<_>>().join(", ")
}

/// What `calc` prints for `y`, on its first line.
#[track_caller]
pub fn value_of_y(formula: &str, inputs: &str) -> String {
    let run = Folder::with(&[("f.formula", formula)]).run(&format!("calc -f f.formula {inputs}")).exits(0);
    run.out.lines().find_map(|line| line.strip_prefix("y = ")).unwrap_or_else(|| panic!("{run:?}")).to_owned()
}

pub fn calc_formula(formula: &str, rest: &str) -> Run {
    Folder::with(&[("f.formula", formula)]).run(&format!("calc -f f.formula {rest}"))
}

pub const FORMULA_AND_JSON: &str = "-e 'damage = 4 * STR + 12' --format json";

/// Grades one file with no project, by the formula of `FORMULA_AND_JSON`.
pub fn check_file(name: &str, text: &str, options: &str) -> Run {
    Folder::with(&[(name, text)]).run(&format!("{name} {FORMULA_AND_JSON} {options}"))
}

/// Checks the branch with `base` as its base branch.
pub fn check_against(base: &Folder, branch: &Folder, options: &str) -> Run {
    branch.run(&format!("--base '{}' {options}", base.path("").display()))
}

/// The name of every command that `--help` lists.
pub fn command_names() -> Vec<String> {
    let help = run_in(root(), "--help").exits(0).out;
    let list = help.split("Commands:\n").nth(1).unwrap().split("\n\n").next().unwrap();
    // A name is indented by two spaces, and a description that runs on to another line by more.
    let first_words = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
    let names: Vec<String> =
        first_words.filter(|word| !["", "help"].contains(word)).map(String::from).collect();
    assert!(names.len() >= 15, "{help}");
    names
}
