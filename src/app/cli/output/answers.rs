//! Writing the answers of `calc` and `solve` as they are found, so that no long table is held in memory.

use super::console::Console;
use super::progress::with_progress_bar;
use crate::cli::exit::CommandResult;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use engine::base::wording::{counted, percent, shell_word};
use project::calculator::{Answer, Calculator, PassedOver};
use report::Format;
use std::path::Path;

pub(crate) fn stream_answers(
    calculators: &[Calculator],
    condition: Option<&str>,
    format: Format,
    path: Option<&Path>,
    console: &Console,
) -> CommandResult {
    let progress = Progress::default();
    let mut problems = Problems::default();
    let mut seen = AnswersSeen::default();
    console.write(path, |out, color| {
        let mut writer = report::calc::Writer::new(format, out, color, calculators)?;
        for calculator in calculators {
            let mut outcome = writer.begin(calculator);
            let mut write_answer = |answer: Answer| {
                seen.add(&answer);
                outcome = writer.answer(&answer);
                outcome.is_ok()
            };
            let mut run = || calculator.run(true, &progress, &mut write_answer);
            // A bar would be drawn through results that go to the same terminal.
            let passed_over =
                if path.is_some() { with_progress_bar("calculating", &progress, run) } else { run() };
            outcome?;
            if let Some(passed_over) = problems.ok_or_record(passed_over) {
                problems.extend(unanswered_condition(calculator, &passed_over));
                writer.end(calculator, passed_over.not_applicable)?;
            }
        }
        problems.absorb(writer.finish()?);
        Ok(())
    })?;
    seen.report(calculators, condition, &mut problems);
    console.finish(&problems)
}

/// What the answers so far have held, for the problems that follow the table.
#[derive(Default)]
struct AnswersSeen {
    has_value: bool,
    /// Why the first output with no answer had none.
    first_failure: Option<String>,
    /// The warning for the first output that had no answer on some of its draws.
    first_partial_failure: Option<Problem>,
}

impl AnswersSeen {
    fn add(&mut self, answer: &Answer) {
        for output in &answer.outputs {
            match output {
                Ok(prediction) => {
                    self.has_value = true;
                    if self.first_partial_failure.is_none()
                        && let Some((chance, cause)) = &prediction.unanswered
                    {
                        let message = format!(
                            "the formula has no answer for {} of the random draws: {cause}",
                            percent(*chance)
                        );
                        self.first_partial_failure = Some(Problem::new(message).into_warning());
                    }
                }
                Err(cause) => {
                    self.first_failure.get_or_insert_with(|| cause.to_string());
                }
            }
        }
    }

    fn report(self, calculators: &[Calculator], condition: Option<&str>, problems: &mut Problems) {
        problems.extend(self.first_partial_failure);
        if self.has_value {
            return;
        }
        match self.first_failure {
            Some(cause) if !calculators[0].has_condition() => {
                problems.push(Problem::new(format!("no output has an answer: {cause}")));
            }
            None if !problems.has_errors() && calculators.iter().any(Calculator::demands_every_draw) => {
                let mut problem =
                    Problem::new("none of these inputs meets the condition for every outcome of the draws");
                if let Some(condition) = condition
                    && !calculators.iter().any(uses_any)
                {
                    let chance = shell_word(&format!("chance({condition})"));
                    problem = problem.help(format!(
                        "to see how likely it is, run `calc` with --show {chance} in place of --where"
                    ));
                }
                problems.push(problem.into_warning());
            }
            _ => {}
        }
    }
}

/// `any` has no odds, so `chance` may refuse a formula that uses it.
fn uses_any(calculator: &Calculator) -> bool {
    let Some(compiled) = calculator.version.compiled() else { return false };
    (0..compiled.program.schema().outputs.len()).any(|output| compiled.drawing(output).any)
}

/// Reports the combinations for which the condition had no answer. It is an error only if that is all of them.
pub(crate) fn unanswered_condition(calculator: &Calculator, passed_over: &PassedOver) -> Option<Problem> {
    let (count, cause) = passed_over.unanswered.as_ref()?;
    let problem = Problem::new(format!(
        "the condition has no answer for {} of inputs: {cause}",
        counted(count, "combination")
    ));
    let applicable_count = calculator.count - passed_over.not_applicable;
    Some(if *count < applicable_count { problem.into_warning() } else { problem })
}
