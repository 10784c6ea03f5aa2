//! What `check` and `compare` share in writing the page.

use engine::base::escape::plain;
use engine::base::problem::{Problem, Problems};
use engine::base::wording::quoted;
use project::plan::Plan;

#[derive(clap::Args)]
pub(super) struct Publishing {
    /// Further columns for the page to show; it holds no others that the formulas do not read
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    publish: Vec<String>,
}

impl Publishing {
    /// Adds the columns to those of each suite, and warns of any that no suite has.
    pub fn add_to(&self, plan: &mut Plan) {
        let mut warnings = Problems::default();
        for name in &self.publish {
            if !plan.subjects.iter().any(|subject| subject.has_column(name)) && !plan.problems.any() {
                warnings
                    .push(Problem::new(format!("--publish: there is no column {}", quoted(name))).warning());
            }
        }
        plan.problems.absorb(warnings);
        for subject in &mut plan.subjects {
            subject.suite.publish.extend(self.publish.iter().cloned());
        }
    }
}

/// On standard error, since the page itself may be going to standard output.
pub(super) fn name_published_columns(sentences: &[String]) {
    for sentence in sentences {
        anstream::eprintln!("{}", plain(sentence));
    }
}
