//! Problems and warnings as JSON.

use super::values::is_zero;
use engine::base::problem::{Place, Problem, Problems};
use serde::Serialize;

#[derive(Serialize)]
pub struct ProblemsJson<'a> {
    problems: Vec<ProblemJson<'a>>,
    #[serde(skip_serializing_if = "is_zero")]
    more_problems: u64,
    warnings: Vec<ProblemJson<'a>>,
}

impl<'a> ProblemsJson<'a> {
    pub fn new(problems: &'a Problems) -> Self {
        Self {
            problems: problems.errors.listed.iter().map(ProblemJson::new).collect(),
            more_problems: problems.errors.unlisted,
            warnings: problems.warnings.listed.iter().map(ProblemJson::new).collect(),
        }
    }
}

#[derive(Serialize)]
struct ProblemJson<'a> {
    file: Option<&'a str>,
    line: Option<u64>,
    message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    sheet: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cell: Option<String>,
}

impl<'a> ProblemJson<'a> {
    fn new(problem: &'a Problem) -> Self {
        let place = problem.0.place.as_ref();
        Self {
            file: problem.file(),
            line: problem.line(),
            message: problem.full_message(),
            sheet: place.and_then(|place| place.sheet.as_deref()),
            cell: place.and_then(Place::cell_name),
        }
    }
}
