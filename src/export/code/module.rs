//! Gathers all that goes into a file of code.

use std::collections::BTreeSet;

use super::inputs::{has_free_text, optional_fields};
use super::language::{Body, Code, Definition, Language, Module, VersionCode, call};
use super::library::Library;
use super::writer::{Context, Writer, Written};
use crate::source::{ExportSource, Part, comment_text, condition_of};
use crate::spellings::Spellings;
use engine::base::problem::Problems;
use engine::base::wording::joined;
use engine::formula::builtins::Law;
use engine::formula::{Node, NodeKind, Type};
use engine::number::Model;

/// Lua and Python refuse to load code with about twice as many.
const DEEPEST_BRACKETS: i32 = 90;
/// A step that merges its draws takes about fifteen of Python's 1,000 calls, and three of Lua's 200 protected ones.
const LONGEST_MERGED_CHAIN: usize = 50;

fn comment(language: &dyn Language, line: &str) -> String {
    format!("{} {}", language.words().comment, comment_text(line)).trim_end().to_owned()
}

fn depth(body: &Body) -> i32 {
    let texts =
        body.branches.iter().flat_map(|(condition, value)| [condition, value]).chain([&body.otherwise]);
    let levels = texts.flat_map(|code| code.text.chars()).scan(0, |level, c| {
        *level += i32::from(c == '(') - i32::from(c == ')');
        Some(*level)
    });
    levels.max().unwrap_or(0)
}

impl Writer<'_, '_> {
    fn definition(
        &mut self,
        index: usize,
        name: String,
        parameters: Option<&[(usize, Type)]>,
        value: &Node,
    ) -> Written<Definition> {
        self.locals.clear();
        let mut declare = |(variable, ty): &(usize, Type)| {
            let is_lazy = self.laziness.is_doubtful(*variable);
            (self.declare(*variable, is_lazy), ty.clone(), is_lazy)
        };
        let parameters: Option<Vec<_>> = parameters.map(|all| all.iter().map(&mut declare).collect());
        let body = if parameters.is_none() && self.is_shared(index, value) {
            self.shared_step(&name, value)?
        } else {
            self.within(value, |writer| writer.body(value))?
        };
        if depth(&body) > DEEPEST_BRACKETS {
            return Err(self
                .refusal(value, "an expression that is nested this deeply")
                .help("split it into steps"));
        }
        let formula = &self.tree.formula;
        let comments = formula
            .text(formula.definitions[index].span)
            .lines()
            .map(|line| comment(self.language, line))
            .collect();
        Ok(Definition { name, comments, parameters, ty: value.ty.clone(), body })
    }

    fn refuse_long_chain(&self) -> Written<()> {
        let room = self.language.words().longest_chain;
        let limit = if self.merging.is_some() { room.min(LONGEST_MERGED_CHAIN) } else { room };
        if self.longest_chain <= limit {
            return Ok(());
        }
        let what = format!("a chain of more than {limit} steps that each need the next");
        Err(self.refusal(&self.tree.results[0], &what).help("join some steps, or use `fold`"))
    }

    /// Those that the results need, in the formula's order.
    fn definitions(&mut self) -> Written<Vec<Definition>> {
        let tree = self.tree;
        let (mut needed, mut waiting): (_, Vec<&Node>) = (BTreeSet::new(), tree.results.iter().collect());
        while let Some(node) = waiting.pop() {
            waiting.extend(if matches!(node.kind, NodeKind::Param) {
                &node.operands[..1]
            } else {
                &node.operands
            });
            match node.kind {
                NodeKind::Step(step) | NodeKind::Replace { step, .. }
                    if tree.stand_in(step).is_none() && needed.insert((step, None)) =>
                {
                    waiting.extend(&tree.steps[step])
                }
                NodeKind::Call(instance) => {
                    let first = self.laziness.written_as[instance];
                    waiting.extend(
                        needed
                            .insert((tree.instances[first].definition, Some(first)))
                            .then_some(&tree.instances[first].body),
                    );
                }
                _ => {}
            }
        }
        let one = |(index, instance): (usize, Option<usize>)| match (instance, &tree.steps[index]) {
            (Some(instance), _) => self.definition(
                index,
                self.instance_name(instance),
                Some(&tree.instances[instance].parameters),
                &tree.instances[instance].body,
            ),
            (None, Some(value)) => {
                let parameters = self.is_called(index).then_some(&[][..]);
                self.definition(index, tree.definition_name(index).to_owned(), parameters, value)
            }
            (None, None) => unreachable!("every step has a value"),
        };
        needed.into_iter().map(one).collect()
    }

    fn of_reading(&mut self, node: &Node) -> Written {
        let mut value = self.value(node)?;
        if self.context.model == Model::F32 && node.ty == Type::Number {
            value = call("printed_single", &[value]);
        }
        Ok(self.language.function(&[self.reading().text], &value))
    }
}

fn version<'a>(context: &mut Context<'a>, part: &Part<'a>, name: String) -> Result<VersionCode, Problems> {
    let applies = part
        .applies
        .map(|tree| Writer::new(context, tree, &name).of_reading(condition_of(tree)))
        .transpose()?;
    let mut writer = Writer::new(context, part.tree, &name);
    writer.refuse_long_chain()?;
    let definitions = writer.definitions()?;
    let outputs = part
        .outputs
        .iter()
        .map(|(name, node)| Ok(((*name).to_owned(), writer.of_reading(node)?)))
        .collect::<Written<Vec<(String, Code)>>>()?;
    let records = part
        .tree
        .reached(&part.tree.results)
        .into_iter()
        .filter(|node| matches!(node.kind, NodeKind::Record))
        .map(|node| node.ty.clone())
        .collect();
    Ok(VersionCode { records, tables: writer.tables()?, name, definitions, applies, outputs })
}

pub fn module(source: &ExportSource, language: &dyn Language) -> Result<String, Problems> {
    let (model, words) = (source.model()?, language.words());
    let library = Library::new(words.helpers, words.comment, model);
    let optional_fields: Vec<String> =
        source.fields().flat_map(|(_, field)| optional_fields(field)).collect();
    let mut context = Context {
        language,
        library: &library,
        model,
        spellings: Spellings::of(source),
        optional_fields,
        globals: Default::default(),
    };
    let name_of = |part: &Part| {
        if source.parts.len() == 1 { "Formula".to_owned() } else { format!("Formula_{}", part.name) }
    };
    let mut versions = Vec::new();
    for part in &source.parts {
        let name = context.global(&name_of(part));
        versions.push(version(&mut context, part, name)?);
    }
    let inputs = source.fields().map(|(input, field)| context.input(field, source.roster(input))).collect();
    let laws: Vec<Law> = source
        .nodes()
        .filter_map(|(_, node)| if let NodeKind::Draw(law) = node.kind { Some(law) } else { None })
        .collect();
    let module = Module {
        heading: joined(source.heading().iter().map(|line| comment(language, line)), "\n"),
        versions,
        fields: source.fields().map(|(_, field)| (field.name.clone(), Type::of_field(field))).collect(),
        inputs,
        texts: source
            .fields()
            .any(|(_, field)| has_free_text(field))
            .then(|| context.spellings.all().map(String::from).collect()),
        letters: context.spellings.all().flat_map(str::chars).filter(|c| !c.is_ascii()).collect(),
        optional_fields: context.optional_fields,
        asks: if laws.is_empty() { "answer" } else { "possible" },
        has_odds: laws.iter().any(|law| *law != Law::Any),
    };
    Ok(language.file(&module, &|code| library.needed_by(code).into_iter().map(String::from).collect()))
}
