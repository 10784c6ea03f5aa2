//! Puts the suite together from the request's formulas and files.

use super::inference::Inferred;
use super::schema::infer_schema;
use crate::config::{Project, SuiteConfig};
use crate::plan::derived_inputs::finish_loading;
use crate::plan::ready_suite::ReadySuite;
use crate::plan::request::{Purpose, Request};
use crate::sets::{sets_at_paths, with_flags};
use crate::versions::{Implementation, ReadyVersion};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{listed, quoted};
use engine::files::{Files, with_slashes};
use engine::formula::Formula;
use engine::grade::CompiledFormula;
use engine::schema::Schema;
use std::path::Path;
use std::sync::Arc;

/// Returns the suite, and the problems that do not keep it from being graded.
pub(in crate::plan) fn standalone_suite(
    files: &Files,
    request: &Request,
) -> Result<(ReadySuite, Problems), Problems> {
    let mut inferred = Inferred::from_request(files, request)?;
    let mut problems = Problems::default();
    let mut sets = with_flags(&sets_at_paths(files, &request.files, None, &mut problems), &request.facts);
    if sets.is_empty() {
        if problems.has_errors() {
            return Err(problems);
        }
        if matches!(request.purpose, Purpose::Grading | Purpose::Studying) {
            return Err(no_sets(files, request).into());
        }
    }
    let schema = Arc::new(infer_schema(&mut inferred, &mut sets, request)?);
    let config = SuiteConfig { schema, keeps_snapshots: false, ..SuiteConfig::default() };
    let mut suite = ReadySuite::new(files, config, sets, request)?;
    for (position, formula) in inferred.formulas.iter().enumerate() {
        if let Some(compiled) = problems.ok_or_record(compile(formula, &inferred, suite.schema())) {
            let name = request.undeclared_name(position);
            suite.versions.push(ReadyVersion::undeclared(name, Implementation::Formula(compiled)));
        }
    }
    finish_loading(&mut suite, request)?;
    suite.reader.rows.formula_texts = suite.programs().map(|program| program.symbols.clone()).collect();
    Ok((suite, problems))
}

fn no_sets(files: &Files, request: &Request) -> Problem {
    if !request.files.is_empty() {
        let folders = listed(request.files.iter().map(|folder| quoted(&with_slashes(folder))), "or");
        return Problem::new(format!("no file of readings was found in {folders}"))
            .help("name the file itself");
    }
    let suites = Project::load(files, Path::new(".")).map(|project| project.suites).unwrap_or_default();
    let help = if suites.is_empty() {
        "name a file of readings".to_owned()
    } else {
        let options = listed(suites.iter().map(|suite| format!("-s {}", suite.name)), "or");
        format!("add {options}, or name a file of readings")
    };
    Problem::new("with -e or a formula file, you must also say which readings to use").help(help)
}

/// Compiles the formula without the `--where`, `--by` and `--show` that were added to it for the inference.
fn compile(
    formula: &Formula,
    inferred: &Inferred,
    schema: &Arc<Schema>,
) -> Result<CompiledFormula, Problems> {
    // The schema leaves out the inputs that no output needs, but a step of the formula may still name them.
    let unneeded_inputs = inferred.input_fields().filter(|input| {
        schema.input(&input.name).is_none() && !formula.definitions.contains_key(&input.name)
    });
    let formula = Arc::new(formula.without_questions(unneeded_inputs.cloned().collect()));
    CompiledFormula::new(&formula, schema, false)
}
