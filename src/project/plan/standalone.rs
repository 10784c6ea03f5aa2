//! A suite made from formulas and files alone, with no config.

use super::other_columns::{add_other_columns, note_units};
use super::request::{Purpose, Request, Wanted};
use super::subject::Subject;
use crate::config::Suite;
use crate::sets::sets_named;
use crate::versions::{Engine, ReadyVersion};
use engine::base::names::{closest, fold, trim};
use engine::base::problem::{Problem, Problems};
use engine::base::wording::{joined, listed, quoted};
use engine::files::Files;
use engine::formula::syntax::Span;
use engine::formula::{Formula, Goal, Options, check, compile, infer_inputs};
use engine::grade::Compiled;
use engine::schema::REMARK_COLUMNS;
use engine::schema::{Field, Kind, Output, Role, Schema};
use readings::guess::identifier;
use readings::split_number;
use readings::{Preview, Set, preview};
use std::sync::Arc;

/// The formulas, and what they have told of their inputs and steps so far.
#[derive(Default)]
struct Inferred {
    formulas: Vec<Arc<Formula>>,
    inputs: Vec<Field>,
    /// For each input, the formula that first uses it, and where.
    uses: Vec<(usize, Span)>,
    /// Each with whether some formula has no use for it but as a result.
    steps: Vec<(Field, bool)>,
}

/// When the outputs need an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Never,
    /// Only in a branch that no reading takes while the params are as written.
    UnderOtherParams,
    InSomeBranch,
    Always,
}

/// The one suite of such a run, and the problems that need not stop it.
pub(super) fn subject(files: &Files, request: &Request) -> Result<(Subject, Problems), Problems> {
    let mut problems = Problems::default();
    let mut inferred = Inferred::default();
    for position in 0..request.wanted.len() {
        problems.keep(inferred.add(files, request, position));
    }
    std::mem::take(&mut problems).or(())?;
    let sets = sets_named(files, &request.files, None, &mut problems);
    let needs_files = matches!(request.purpose, Purpose::Grading | Purpose::Studying);
    if sets.is_empty() && (needs_files || problems.any()) {
        let none = Problem::new("there are no readings to grade")
            .help("name a file of readings, or a suite with -s");
        return Err(if problems.any() { problems } else { none.into() });
    }
    let schema = Arc::new(inferred.schema(&sets, request)?);
    let suite = Suite {
        name: String::new(),
        title: None,
        schema,
        snapshots: false,
        versions: Vec::new(),
        sets: Vec::new(),
        patterns: None,
        tables: Vec::new(),
        publish: Vec::new(),
    };
    let mut subject = Subject::new(files, suite, sets, request)?;
    for (position, formula) in inferred.formulas.iter().enumerate() {
        let idle = inferred.inputs.iter().filter(|input| {
            subject.schema().input(&input.name).is_none() && !formula.definitions.contains_key(&input.name)
        });
        let formula = Arc::new(formula.without_questions(idle.cloned().collect()));
        let version = Compiled::new(&formula, subject.schema(), false).map(|compiled| {
            ReadyVersion::guest(request.guest_name(position, None), Engine::Formula(compiled))
        });
        subject.versions.extend(problems.keep(version));
    }
    subject.complete(request)?;
    let programs =
        subject.versions.iter().filter_map(ReadyVersion::compiled).map(|compiled| &compiled.program);
    subject.reader.rows.formula_texts = programs.map(|program| program.symbols.clone()).collect();
    Ok((subject, problems))
}

impl Inferred {
    fn add(&mut self, files: &Files, request: &Request, position: usize) -> Result<(), Problems> {
        if matches!(&request.wanted[position], Wanted::Path(path) if engine::files::extension(path) == "lua")
        {
            return Err(Problem::new("a Lua file does not say what its inputs are")
                .help("name a suite with -s")
                .into());
        }
        let mut formula = request.guest_formula(files, position, None)?;
        if position == 0
            && let Some(source) = request.condition_source()
        {
            formula = formula.with_condition(source)?;
        }
        for (number, source) in request.shown_sources().into_iter().enumerate() {
            formula = formula.with_question(&format!("shown {number}"), source)?;
        }
        if position == 0
            && let Some(text) = &request.by
        {
            formula = with_breakdown(formula, text);
        }
        let inference = infer_inputs(&formula)?;
        for (field, span) in inference.inputs {
            match self.inputs.iter_mut().find(|known| fold(&known.name) == fold(&field.name)) {
                None => {
                    self.inputs.push(field);
                    self.uses.push((self.formulas.len(), span));
                }
                Some(known) if known.name != field.name => {
                    let problem = formula.problem(
                        span,
                        format!("`{}` and `{}` would read the same column", known.name, field.name),
                    );
                    return Err(problem
                        .help("inside a formula, names are case-sensitive; spell them alike")
                        .into());
                }
                Some(known) => merge(known, &field).ok_or_else(|| {
                    formula
                        .problem(span, format!("`{}` is of another type in the formula before", field.name))
                })?,
            }
        }
        for (step, is_used) in inference.steps {
            match self.steps.iter_mut().find(|(known, _)| known.name == step.name) {
                Some((_, is_result)) => *is_result |= !is_used,
                None => self.steps.push((step, !is_used)),
            }
        }
        self.formulas.push(Arc::new(formula));
        Ok(())
    }

    /// A formula spells a column such as `Crit?` or `Bonus %` without its symbols.
    fn add_aliases(&mut self, columns: &[String]) {
        let has_column = |field: &Field| columns.iter().any(|column| field.answers_to(column));
        let has_output = self.steps.iter().any(|(step, _)| has_column(step));
        let results =
            self.steps.iter_mut().filter(|(_, is_result)| *is_result && !has_output).map(|(step, _)| step);
        for field in self.inputs.iter_mut().chain(results).filter(|field| !has_column(field)) {
            let spelt: Vec<&String> =
                columns.iter().filter(|column| field.answers_to(&identifier(column))).collect();
            if let [only] = spelt[..] {
                field.aliases.push(only.clone());
            }
        }
    }

    fn schema(&mut self, sets: &[Set], request: &Request) -> Result<Schema, Problems> {
        let columns = self.read_columns(sets, request)?;
        self.add_aliases(&columns);
        let has_column = |field: &Field| columns.iter().any(|column| field.answers_to(column));
        // A step that spells an input's column, such as `def = 2 * DEF`, is no output.
        let is_input = |step: &Field| self.inputs.iter().any(|input| input.answers_to(&step.name));
        let mut outputs: Vec<Output> = Vec::new();
        for (step, is_result) in &self.steps {
            let is_remark =
                step.kind.is_text() && REMARK_COLUMNS.iter().any(|remark| step.answers_to(remark));
            let is_output =
                if sets.is_empty() { *is_result } else { has_column(step) && !is_input(step) && !is_remark };
            if is_output
                && !outputs.iter().any(|output| !sets.is_empty() && output.field.answers_to(&step.name))
            {
                outputs.push(Output::new(step.clone(), request.tolerance.clone().unwrap_or_default()));
            }
        }
        if outputs.is_empty() {
            return Err(self.no_outputs(sets, &columns).into());
        }
        let mut schema = Schema { inputs: self.inputs.clone(), outputs, id: Vec::new(), times: None };
        let needs = self.needs(&Arc::new(schema.clone()), !sets.is_empty())?;
        let mut problems = Problems::default();
        for (index, mut input) in std::mem::take(&mut schema.inputs).into_iter().enumerate() {
            input.optional = needs[index] < Need::Always;
            let is_missing = !sets.is_empty() && !has_column(&input);
            match needs[index] {
                Need::Never => continue,
                Need::UnderOtherParams => input.needs_column = false,
                _ if is_missing => problems.push(self.no_column(index, &sets[0], &columns)),
                _ => {}
            }
            schema.inputs.push(input);
        }
        if request.reads_all_columns || request.by.is_some() {
            add_other_columns(&mut schema, sets, &columns, request);
        }
        if let Some(times) = &request.times {
            add_headings(&mut schema, &columns, times);
        }
        problems.or(schema)
    }

    fn no_column(&self, input: usize, set: &Set, columns: &[String]) -> Problem {
        let (name, (formula, span)) = (&self.inputs[input].name, self.uses[input]);
        let formula = &self.formulas[formula];
        let help = match closest(name, columns.iter().chain(formula.definitions.keys()).map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("the columns are {}", joined(columns, ", ")),
        };
        formula
            .problem(span, format!("`{name}` is not defined, and {} has no such column", set.name))
            .help(help)
    }

    /// The set's first readings, with one column for the tries of each output.
    fn preview(&self, set: &Set, request: &Request) -> Result<Preview, Problems> {
        let is_known = |name: &str| {
            request.times.iter().any(|times| fold(times) == fold(name))
                || self.inputs.iter().chain(self.steps.iter().map(|(step, _)| step)).any(|field| {
                    field.answers_to(name) || (!name.trim().is_empty() && field.answers_to(&identifier(name)))
                })
        };
        let is_step = |name: &str| self.steps.iter().any(|(step, _)| step.answers_to(name));
        let is_heading =
            |name: &str| is_known(name) || split_number(name).is_some_and(|(stem, _)| is_step(stem));
        let mut preview = preview(set, &is_heading)?;
        preview.keep_readings(&|name| is_step(name) || is_step(&identifier(name)));
        preview.merge_tries(&is_step, &is_known);
        Ok(preview)
    }

    /// The names that the sets' headers hold. The inputs and steps take their columns' units.
    fn read_columns(&mut self, sets: &[Set], request: &Request) -> Result<Vec<String>, Problems> {
        let (mut columns, mut problems) = (indexmap::IndexSet::new(), Problems::default());
        for mut set in sets.iter().cloned() {
            set.facts.overlay(&request.facts);
            let preview = problems.keep(self.preview(&set, request)).unwrap_or_default();
            let fields = self.inputs.iter_mut().chain(self.steps.iter_mut().map(|(step, _)| step));
            note_units(fields, &preview, preview.style(set.facts.decimal));
            columns.extend(
                preview.names.iter().map(|name| trim(name).to_owned()).filter(|name| !name.is_empty()),
            );
        }
        if !columns.is_empty() || sets.is_empty() {
            return Ok(columns.into_iter().collect());
        }
        problems.or(())?;
        Err(Problem::new("there are no readings in this file").in_file(&sets[0].name).into())
    }

    fn no_outputs(&self, sets: &[Set], columns: &[String]) -> Problem {
        let steps = || self.steps.iter().map(|(step, _)| step.name.as_str());
        let ([set, ..], [_, ..]) = (sets, &self.steps[..]) else {
            return Problem::new("the formula has no step that gives a number or text")
                .help("write one, as in damage = 4 * STR + 12");
        };
        let slip = steps().find_map(|step| Some((step, closest(step, columns.iter().map(String::as_str))?)));
        let help = slip.map_or_else(
            || format!("the columns are {}", joined(columns, ", ")),
            |(step, column)| format!("did you mean `{column}` by `{step}`?"),
        );
        let names = listed(steps().take(8).map(quoted), "or");
        Problem::new(format!("there is no column {names} for what was seen")).at(set.place().at(1)).help(help)
    }

    fn needs(&self, schema: &Arc<Schema>, has_sets: bool) -> Result<Vec<Need>, Problems> {
        let mut needs = vec![Need::Never; schema.inputs.len()];
        for formula in &self.formulas {
            let names = schema.output_names().filter(|name| formula.has_value(name));
            let goals: Vec<Goal> = names.chain(formula.questions()).map(|name| (name, None)).collect();
            let tree = Arc::new(check(formula, schema, &goals)?);
            let (program, _) = compile(&tree, Options::default())?;
            let outputs = goals.len() - formula.questions().count();
            // Unknowns and look backs are inputs past the end.
            let mut raise = |input: usize, need: Need| {
                if let Some(known) = needs.get_mut(input) {
                    *known = need.max(*known);
                }
            };
            for key in program.unknowns.iter().flat_map(|unknown| &unknown.by) {
                raise(*key, if has_sets { Need::Always } else { Need::UnderOtherParams });
            }
            if has_sets {
                let looked_at = tree.look_backs.iter().flat_map(|look_back| look_back.names(formula, schema));
                looked_at
                    .filter_map(|name| schema.input(name))
                    .for_each(|input| raise(input, Need::InSomeBranch));
            }
            tree.columns_used().for_each(|input| raise(input, Need::UnderOtherParams));
            program.block.arguments().for_each(|input| raise(input, Need::InSomeBranch));
            for input in program.block.unconditional_arguments(outputs) {
                raise(input, Need::Always);
            }
        }
        Ok(needs)
    }
}

/// A bare column is left to be typed by its cells, since the formula says nothing of it.
fn with_breakdown(formula: Formula, text: &str) -> Formula {
    let is_column = identifier(text) == text.trim() && !formula.has_value(text.trim());
    match formula.clone().with_question("the breakdown", Request::by_source(text)) {
        Ok(asked) if !is_column => asked,
        _ => formula,
    }
}

/// A tally's other columns say what its rows are, so the odds must hold for each of their values too.
fn add_headings(schema: &mut Schema, columns: &[String], times: &str) {
    for column in columns.iter().filter(|column| fold(column) != fold(times)) {
        if schema.objection_to_times(column).is_none() {
            schema.inputs.push(Field {
                optional: true,
                role: Role::Heading,
                ..Field::new(column, Kind::Text)
            });
        }
    }
}

/// None where the two cannot be one input.
fn merge(known: &mut Field, other: &Field) -> Option<()> {
    match (&mut known.kind, &other.kind) {
        (Kind::List(known), Kind::List(other)) => merge(known, other),
        (Kind::Record(known), Kind::Record(others)) => {
            for other in others {
                match known.iter_mut().find(|field| field.name == other.name) {
                    Some(field) => merge(field, other)?,
                    None => known.push(other.clone()),
                }
            }
            known.sort_by_key(|field| field.kind != Kind::Text);
            Some(())
        }
        (known, other) => (known == other).then_some(()),
    }
}
