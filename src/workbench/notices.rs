//! Problems and warnings, as the app shows them.

use engine::base::problem::{Place, Problem, Problems};
use engine::base::wording::counted;
use serde::{Deserialize, Serialize};
use tsify::Tsify;

#[derive(Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Notice {
    message: String,
    is_warning: bool,
    file: Option<String>,
    line: Option<u64>,
    /// Such as `hits.xlsx:Bosses!C7`.
    place: Option<String>,
    /// The text at fault, and what comes before it on its line.
    marked: Option<(String, String)>,
}

impl Notice {
    pub fn of(problem: &Problem) -> Self {
        let place = problem.0.place.as_ref();
        let marked = problem.0.excerpt.as_ref().map(|excerpt| {
            (excerpt.text[excerpt.span.clone()].to_owned(), excerpt.text[..excerpt.span.start].to_owned())
        });
        Self {
            message: problem.full_message(),
            is_warning: problem.0.is_warning,
            file: problem.file().map(String::from),
            line: problem.line(),
            place: place
                .map(|place| Place { file: file_name(&place.file).into(), ..place.clone() }.to_string()),
            marked,
        }
    }

    /// The errors, and then the warnings.
    pub fn list(problems: &Problems) -> Vec<Self> {
        let mut notices = Vec::from_iter(problems.iter().map(Self::of));
        if problems.errors.unlisted > 0 {
            let more = counted(problems.errors.unlisted, "more problem");
            notices.push(Self::of(&Problem::new(format!("… and {more}"))));
        }
        notices.extend(problems.warnings.listed.iter().map(Self::of));
        notices
    }
}

/// What a method throws when it cannot do its job.
#[derive(Serialize, Tsify)]
pub struct Refusal {
    pub notices: Vec<Notice>,
}

pub fn file_name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
