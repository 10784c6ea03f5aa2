//! What `check` and `compare` share in writing the HTML page.

use crate::cli::output::print_note;
use engine::base::problem::Problem;
use engine::base::wording::quoted;
use project::plan::Plan;
use report::page::WorkbenchAddress;

#[derive(clap::Args)]
pub(crate) struct PublishOptions {
    /// Also put these columns on the HTML page, which leaves out most columns that no formula uses
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    publish: Vec<String>,
    /// Give the HTML page a button that opens it in the workbench. FILE is the workbench's path from the page, such as
    /// theorycheck.html
    #[arg(long, value_name = "FILE")]
    pub workbench: Option<WorkbenchAddress>,
}

impl PublishOptions {
    /// Adds the columns to those that each suite publishes, and warns of any that no suite has.
    pub fn add_to(&self, plan: &mut Plan) {
        for name in &self.publish {
            // A plan with problems may lack the suite that has the column.
            if !plan.suites.iter().any(|suite| suite.has_column(name)) && !plan.problems.has_errors() {
                let message = format!("--publish: there is no column {}", quoted(name));
                plan.problems.push(Problem::new(message).into_warning());
            }
        }
        for suite in &mut plan.suites {
            suite.config.publish.extend(self.publish.iter().cloned());
        }
    }
}

/// Prints the sentences that say which columns a page holds. They go to standard error, since the page itself may be
/// going to standard output.
pub(crate) fn print_published_columns(sentences: &[String]) {
    for sentence in sentences {
        print_note(sentence);
    }
}
