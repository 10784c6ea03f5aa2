//! The inputs that formulas and conditions ask for beyond a suite's columns: unknowns, `previous` and `since`.

use std::sync::Arc;

use indexmap::IndexMap;

use super::given::give_steps;
use super::questions::Questions;
use super::{Purpose, Request, Subject};
use crate::versions::{Engine, ReadyVersion};
use engine::base::problem::{Problem, Problems};
use engine::formula::builtins::Looking;
use engine::formula::{Checked, Formula, LookBack, NodeKind, Unknown};
use engine::grade::{Compiled, Condition};
use engine::number::Number;
use engine::schema::{Choices, Field, Kind, Role, Schema};
use readings::{History, Recall};

/// A look back, with the formula that it is written in.
struct Call {
    look_back: LookBack,
    formula: Arc<Formula>,
}

impl Call {
    fn problem(&self, message: String) -> Problem {
        self.formula.problem(self.look_back.subject.span, message)
    }

    fn condition(&self, schema: &Schema) -> Result<Condition, Problems> {
        let formula =
            Formula::clone(&self.formula).with_step(Formula::CONDITION, self.look_back.subject.clone());
        Condition::on_readings(formula, schema)
    }

    fn recall(&self, schema: &Schema) -> Result<Recall, Problems> {
        if self.look_back.looking == Looking::Since {
            return Ok(Recall::Since(Box::new(self.condition(schema)?)));
        }
        let lacking = || {
            self.problem(format!(
                "`previous` takes what a reading recorded, and `{}` is no input or output",
                self.look_back.subject
            ))
        };
        Ok(Recall::Previous(self.look_back.column(schema).ok_or_else(lacking)?.0))
    }
}

#[derive(Default)]
struct Derived {
    inputs: Vec<Field>,
    /// By name.
    calls: IndexMap<String, Call>,
}

impl Derived {
    fn note(&mut self, tree: &Checked) -> Result<(), Problem> {
        for field in tree.schema.inputs.iter().filter(|field| field.role.is_derived()) {
            match self.inputs.iter().find(|known| known.name == field.name) {
                None => self.inputs.push(field.clone()),
                Some(known) if known.kind == field.kind => {}
                Some(_) => {
                    return Err(Problem::new(format!(
                        "`{}` is of another type in another formula",
                        field.name
                    ))
                    .in_file(&tree.formula.parts[0].source.name));
                }
            }
        }
        for look_back in &tree.look_backs {
            let call = || Call { look_back: look_back.clone(), formula: tree.formula.clone() };
            self.calls.entry(look_back.name.clone()).or_insert_with(call);
        }
        Ok(())
    }

    /// What `since` looks for may itself look back.
    fn note_nested(&mut self, schema: &Schema) -> Result<(), Problems> {
        let mut next = 0;
        while let Some((_, call)) = self.calls.get_index(next) {
            if call.look_back.looking == Looking::Since {
                self.note(&call.condition(schema)?.program().tree)?;
            }
            next += 1;
        }
        Ok(())
    }

    fn history(&self, schema: &Schema) -> Result<History, Problems> {
        let (mut waiting, mut history) = (Vec::new(), History::default());
        for (name, call) in &self.calls {
            waiting.push((schema.input(name).unwrap_or_default(), call.recall(schema)?, call));
        }
        while let Some((.., first)) = waiting.first() {
            let is_ready = |(_, recall, _): &(usize, Recall, &Call)| match recall {
                Recall::Previous(_) => true,
                Recall::Since(condition) => {
                    !waiting.iter().any(|(input, ..)| condition.program().reads(*input))
                }
            };
            let in_circle = || first.problem("this condition depends on the count that it is for".to_owned());
            let (input, recall, _) = waiting.remove(waiting.iter().position(is_ready).ok_or_else(in_circle)?);
            history.0.push((input, recall));
        }
        Ok(history)
    }
}

/// An unknown as an input that must be given, within the values that it is declared with.
fn as_given(field: &mut Field, declarations: &[&Unknown]) {
    field.optional = false;
    let [first, others @ ..] = declarations else { return };
    if others.iter().any(|other| other.values != first.values) {
        return;
    }
    match &first.values {
        Choices::Listed(cells) if field.kind.is_text() => {
            field.kind = Kind::Choice(cells.iter().map(|cell| cell.to_string().into()).collect());
        }
        values if field.kind.is_numeric() => {
            [field.min, field.max] = values.ends();
            if matches!(values, Choices::Steps(steps) if steps.low.is_whole() && steps.step == Number::ONE) {
                field.kind = Kind::Int;
            } else {
                field.unknown_values = Some(values.clone());
            }
        }
        _ => {}
    }
}

/// The steps in which `previous` or `since` is written.
fn steps_looking_back(tree: &Checked) -> impl Iterator<Item = String> {
    let looks_back = |step: &usize| {
        tree.steps[*step]
            .iter()
            .flat_map(|node| node.written())
            .any(|node| matches!(node.kind, NodeKind::History(_)))
    };
    (0..tree.steps.len()).filter(looks_back).map(|step| tree.definition_name(step).to_owned())
}

impl Subject {
    /// Gives the schema every input that the versions and the request's questions need, and compiles them for it.
    pub(super) fn complete(&mut self, request: &Request) -> Result<(), Problems> {
        let (mut questions, mut derived) = (Questions::new(self, request)?, Derived::default());
        let programs =
            self.versions.iter().filter_map(ReadyVersion::compiled).map(|compiled| &compiled.program);
        for program in programs.chain(questions.programs()) {
            derived.note(&program.tree)?;
        }
        if !derived.inputs.is_empty() {
            if request.purpose == Purpose::Calculating {
                return self.take_as_given(derived);
            }
            let has_sets = !self.sets.is_empty();
            if has_sets {
                derived.note_nested(self.schema())?;
            }
            self.add_inputs(std::mem::take(&mut derived.inputs))?;
            let history = if has_sets { derived.history(self.schema())? } else { History::default() };
            self.reader = self.suite.reader(&self.files, history)?;
            questions = Questions::new(self, request)?;
        }
        (self.condition, self.breakdown) = (questions.condition, questions.breakdown);
        Ok(())
    }

    fn add_inputs(&mut self, inputs: Vec<Field>) -> Result<(), Problems> {
        Arc::make_mut(&mut self.suite.schema).inputs.extend(inputs);
        self.recompile_versions()
    }

    fn recompile_versions(&mut self) -> Result<(), Problems> {
        for version in &mut self.versions {
            if let Engine::Formula(compiled) = &mut version.engine {
                *compiled = Compiled::new(compiled.program.formula(), &self.suite.schema, false)?;
            }
        }
        Ok(())
    }

    /// With no readings there is nothing to solve from or to look back at, so the user gives the values.
    fn take_as_given(&mut self, mut derived: Derived) -> Result<(), Problems> {
        let programs =
            || self.versions.iter().filter_map(ReadyVersion::compiled).map(|compiled| &compiled.program);
        for field in &mut derived.inputs {
            if field.role == Role::Unknown {
                let declarations: Vec<&Unknown> = programs()
                    .flat_map(|program| &program.unknowns)
                    .filter(|own| own.name == field.name)
                    .collect();
                as_given(field, &declarations);
            } else if derived.calls[&field.name].look_back.looking == Looking::Since {
                field.optional = false;
            }
        }
        let mut steps: Vec<String> =
            programs().flat_map(|program| steps_looking_back(&program.tree)).collect();
        steps.retain(|step| self.schema().output_names().all(|output| output != step));
        self.add_inputs(derived.inputs)?;
        let first_step = self.schema().inputs.len();
        give_steps(&steps, &mut self.suite.schema, &mut self.versions)?;
        Arc::make_mut(&mut self.suite.schema).inputs[first_step..]
            .iter_mut()
            .for_each(|step| step.optional = false);
        self.recompile_versions()?;
        self.reader = self.suite.reader(&self.files, History::default())?;
        Ok(())
    }
}
