//! JavaScript, as an ES module. It has no operators for fractions, so arithmetic is a chain of methods.

use super::code::{
    Body, Code, Definition, Language, Laziness, Module, Rank, VersionCode, Words, call, quoted,
};
use super::source::ExportSource;
use crate::signs::comparison_sign;
use engine::base::wording::joined;
use engine::formula::syntax::{Comparison, Operator};
use engine::formula::{Checked, Node, NodeKind, Type};
use engine::number::Model;

/// Plain code tries every way for the draws to fall, which more of them would make too slow.
const MOST_DRAWS: usize = 3;

const WORDS: Words = Words {
    title: "JavaScript",
    comment: "//",
    helpers: include_str!("code/helpers.js"),
    renamed: &[],
    reserved: "arguments await break case catch class const continue debugger default delete do else enum eval export extends false \
        finally for function if implements import in instanceof interface let new null package private protected public return static \
        super switch this throw true try typeof undefined var void while with yield r text predict chances INPUTS VERSIONS \
        Array BigInt Boolean Error Map Math Number Object Proxy RangeError String Symbol",
    reading: "r",
    no: "false",
    yes: "true",
    nothing: "null",
    or: "||",
    and: "&&",
    not: "!",
    list: ["[", "]"],
    mixes_numbers: true,
    has_64_bits: false,
    // Only the machine limits its stack.
    longest_chain: usize::MAX,
};

pub(super) struct JavaScript;

/// Whether plain code would lose something that the runtime gives: merged draws, correctly rounded powers of floats,
/// or a list that outlives an item with no answer.
pub(super) fn needs_runtime(source: &ExportSource) -> bool {
    source.parts.iter().any(|part| {
        let (tree, model): (&Checked, _) = (part.tree, part.tree.formula.model);
        let (nodes, laziness) = (tree.reached(&tree.results), Laziness::of(tree));
        let is_draw = |node: &&Node| matches!(node.kind, NodeKind::Draw(_));
        let is_beyond = |node: &&Node| match node.kind {
            NodeKind::Each(_) | NodeKind::Fold { .. } | NodeKind::Call(_) | NodeKind::Replace { .. } => {
                tree.reached([*node]).iter().any(is_draw)
            }
            NodeKind::Power(_) => model != Model::Exact,
            _ => false,
        };
        model == Model::F32
            || laziness.held.is_any()
            || nodes.iter().copied().filter(is_draw).count() > MOST_DRAWS
            || nodes.iter().any(is_beyond)
    })
}

fn is_plain_name(name: &str) -> bool {
    name.is_ascii() && engine::base::names::is_identifier(name) && name != "__proto__"
}

impl JavaScript {
    fn key(&self, name: &str) -> String {
        if is_plain_name(name) { name.to_owned() } else { format!("[{}]", self.text(name)) }
    }

    fn definition(&self, Definition { name, comments, parameters, body, .. }: &Definition) -> String {
        let parameters = joined(
            ["r"].into_iter().chain(parameters.iter().flatten().map(|(name, ..)| name.as_str())),
            ", ",
        );
        let Body { branches, otherwise } = body;
        let tests: String = branches
            .iter()
            .map(|(condition, value)| format!("    if ({}) return {};\n", condition.text, value.text))
            .collect();
        let body = if branches.is_empty() {
            arrow_body(otherwise)
        } else {
            format!("{{\n{tests}    return {};\n  }}", otherwise.text)
        };
        format!("  {}\n  {}: ({parameters}) => {body},\n", comments.join("\n  "), self.key(name))
    }

    fn version(&self, VersionCode { name, tables, definitions, .. }: &VersionCode) -> [String; 2] {
        let tables = tables.iter().filter(|table| !table.rows.is_empty());
        let tables = tables.map(|table| {
            format!(
                "const {} = [\n{}];\n\n",
                table.name,
                table.rows.iter().map(|row| format!("  {},\n", row.text)).collect::<String>()
            )
        });
        [
            format!(
                "const {name} = {{\n{}}};\n\n",
                joined(definitions.iter().map(|own| self.definition(own)), "\n")
            ),
            tables.collect(),
        ]
    }

    fn entry(&self, version: &VersionCode) -> String {
        let applies = version
            .applies
            .as_ref()
            .map(|applies| format!(" applies: {},", applies.text))
            .unwrap_or_default();
        format!(
            "  {{ formula: {},{applies} outputs: {} }},\n",
            version.name,
            self.mapping(&version.outputs).text
        )
    }
}

/// An object would be taken for a block.
fn arrow_body(body: &Code) -> String {
    if body.text.starts_with('{') { format!("({})", body.text) } else { body.text.clone() }
}

fn method(owner: &Code, name: &str, argument: &Code) -> Code {
    Code::atom(format!("{}.{name}({})", owner.at(Rank::Atom), argument.text))
}

impl Language for JavaScript {
    fn words(&self) -> &'static Words {
        &WORDS
    }

    fn text(&self, text: &str) -> String {
        quoted(text, |c| format!("\\u{:04x}", u32::from(c)))
    }

    fn takes_decimals(&self) -> bool {
        true
    }

    fn fraction(&self, native: &Code, _: Model) -> Code {
        call("exact", std::slice::from_ref(native))
    }

    fn arithmetic(&self, operator: Operator, left: &Code, right: &Code, _: Model) -> Code {
        let name = match operator {
            Operator::Add => "plus",
            Operator::Subtract => "minus",
            Operator::Multiply => "times",
            Operator::Divide => "over",
            _ => "mod",
        };
        method(left, name, right)
    }

    fn has_operators(&self) -> bool {
        false
    }

    fn negated(&self, number: &Code) -> Code {
        method(number, "times", &Code::atom("-1"))
    }

    fn compare(&self, comparison: Comparison, [left, right]: [&Code; 2], ty: &Type, model: Model) -> Code {
        let sign = comparison_sign(comparison, ["===", "!=="]);
        if *ty != Type::Number {
            return Code::new(
                Rank::Comparison,
                format!("{} {sign} {}", left.at(Rank::Sum), right.at(Rank::Sum)),
            );
        }
        let left = if left.is_native { self.fraction(left, model) } else { left.clone() };
        Code::new(Rank::Comparison, format!("{} {sign} 0", method(&left, "versus", right).text))
    }

    fn choose(&self, condition: &Code, [yes, no]: [&Code; 2], _: &Type) -> Code {
        Code::new(Rank::Choice, format!("{} ? {} : {}", condition.at(Rank::Or), yes.at(Rank::Or), no.text))
    }

    fn function(&self, parameters: &[String], body: &Code) -> Code {
        Code::new(Rank::Choice, format!("({}) => {}", parameters.join(", "), arrow_body(body)))
    }

    fn each(&self, list: &Code, variable: &str, item: &Code, filter: Option<&Code>) -> Code {
        let function = |body| self.function(&[variable.to_owned()], body);
        method(
            &filter.map_or(list.clone(), |filter| method(list, "filter", &function(filter))),
            "map",
            &function(item),
        )
    }

    fn mapping(&self, members: &[(String, Code)]) -> Code {
        Code::new(
            Rank::Sign,
            format!(
                "{{ {} }}",
                joined(
                    members.iter().map(|(name, value)| format!("{}: {}", self.key(name), value.text)),
                    ", "
                )
            ),
        )
    }

    fn field(&self, record: &Code, name: &str) -> Code {
        Code::atom(format!(
            "{}{}{}",
            record.at(Rank::Atom),
            if is_plain_name(name) { "." } else { "" },
            self.key(name)
        ))
    }

    fn file(&self, module: &Module, helpers: &dyn Fn(&str) -> Vec<String>) -> String {
        let entry = |name: &str, asks: &str| {
            format!(
                "export const {name} = (reading) => answers(VERSIONS, read_inputs(INPUTS, reading), {asks});\n\n"
            )
        };
        let mut top = "// The outputs for an object of inputs. One that is drawn is an array of its possible values, and one with no answer is null.\n".to_owned();
        top += &entry("predict", module.asks);
        if module.has_odds {
            top += &format!(
                "// For each output, its possible values with their chances.\n{}",
                entry("chances", "odds")
            );
        }
        // What is worked out as the module loads must come after the helpers.
        let mut data = String::new();
        for [formula, tables] in module.versions.iter().map(|version| self.version(version)) {
            top += &formula;
            data += &tables;
        }
        top += &format!(
            "const VERSIONS = [\n{}];\n\n",
            module.versions.iter().map(|version| self.entry(version)).collect::<String>()
        );
        if let Some(texts) = &module.texts {
            data += &format!(
                "const text = spelt_as([{}]);\n\n",
                joined(texts.iter().map(|text| self.text(text)), ", ")
            );
        }
        data += &format!(
            "const INPUTS = [\n{}];\n",
            module.inputs.iter().map(|input| format!("  {},\n", input.text)).collect::<String>()
        );
        format!(
            "{}\n\n{top}// Helpers\n\n{}\n\n// Tables and inputs\n\n{data}",
            module.heading,
            helpers(&format!("{top}{data}")).join("\n\n")
        )
    }
}
