//! Notices a tolerance so wide, beside the values seen, that nearly any prediction is lenient.

use crate::plan::{Judged, Subject};
use engine::base::problem::Problem;
use engine::grade::Grade;
use engine::number::Number;
use engine::schema::{Output, Tolerance};

/// Of each batch, so that a huge set is not slowed down.
const ROWS_SAMPLED: usize = 20;

/// For each output, how many values were sampled and how many of those the tolerance swallows.
#[derive(Default)]
pub(super) struct Looseness(Vec<(u64, u64)>);

impl Looseness {
    pub fn of(judged: &Judged) -> Self {
        let sample = |(index, output): (usize, &Output)| {
            let mut that_matter =
                judged.ran().filter(|(version, _)| judged.subject.versions[*version].matters());
            if !that_matter.any(|(_, graded)| graded.grades[index].contains(&Grade::Lenient)) {
                return (0, 0);
            }
            let rows = (0..judged.batch.len()).step_by(judged.batch.len().div_ceil(ROWS_SAMPLED));
            let seen: Vec<_> = rows
                .filter_map(|row| judged.batch.observed()[index].get(row).number())
                .filter(|seen| !seen.is_zero())
                .collect();
            let swallowed = seen.iter().filter(|seen| output.tolerance.allows(seen, None, &Number::ZERO));
            (seen.len() as u64, swallowed.count() as u64)
        };
        Self(judged.subject.schema().outputs.iter().enumerate().map(sample).collect())
    }

    pub fn add(&mut self, other: Self) {
        self.0.resize(other.0.len(), (0, 0));
        for (all, (sampled, swallowed)) in self.0.iter_mut().zip(other.0) {
            *all = (all.0 + sampled, all.1 + swallowed);
        }
    }

    pub fn warnings(&self, subject: &Subject) -> Vec<Problem> {
        let warning = |(output, (sampled, swallowed)): (&Output, &(u64, u64))| {
            let tolerance = match &output.tolerance {
                Tolerance::Default => "the default tolerance".to_owned(),
                most => format!("the tolerance of {most}"),
            };
            let message = format!(
                "{tolerance} is as large as most values seen of `{}`, so even 0 would be lenient",
                output.field.name
            );
            let help = if subject.in_project {
                "give that output a smaller one in the config, such as tolerance = \"1%\""
            } else {
                "give a smaller one, such as --tolerance 1%"
            };
            (2 * swallowed > *sampled).then(|| Problem::new(message).help(help).warning())
        };
        subject.schema().outputs.iter().zip(&self.0).filter_map(warning).collect()
    }
}
