//! Lua 5.1, as a module that MediaWiki can load.

use super::code::{Body, Code, Definition, Language, Module, Rank, VersionCode, Words, call, quoted};
use crate::signs::comparison_sign;
use engine::base::names::caseless;
use engine::base::wording::joined;
use engine::formula::Type;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::Model;
use unicode_normalization::UnicodeNormalization;

const KEYWORDS: &str = "and break do else elseif end false for function goto if in local nil not or repeat return then true until while";

const WORDS: Words = Words {
    title: "Lua",
    comment: "--",
    helpers: include_str!("code/helpers.lua"),
    renamed: &[],
    reserved: "and break do else elseif end false for function goto if in local nil not or repeat return then true until while \
        r p text INPUTS TABLES VERSIONS",
    reading: "r",
    no: "false",
    yes: "true",
    nothing: "nil",
    or: "or",
    and: "and",
    not: "not ",
    list: ["{", "}"],
    mixes_numbers: true,
    has_64_bits: false,
    // It allows 20,000 calls at once, and a step takes up to three.
    longest_chain: 5000,
};

pub(super) struct Lua;

fn is_plain_name(name: &str) -> bool {
    name.is_ascii()
        && engine::base::names::is_identifier(name)
        && !KEYWORDS.split(' ').any(|word| word == name)
}

impl Lua {
    fn definition(
        &self,
        version: &str,
        Definition { name, comments, parameters, body, .. }: &Definition,
    ) -> String {
        let parameters = joined(
            ["r"].into_iter().chain(parameters.iter().flatten().map(|(name, ..)| name.as_str())),
            ", ",
        );
        let head = match self.field(&Code::atom(version), name).text {
            member if is_plain_name(name) => format!("function {member}({parameters})"),
            member => format!("{member} = function({parameters})"),
        };
        let Body { branches, otherwise } = body;
        let tests = joined(
            branches
                .iter()
                .map(|(condition, value)| format!("if {} then\n    return {}\n", condition.text, value.text)),
            "  else",
        );
        let tests = if branches.is_empty() { tests } else { format!("  {tests}  end\n") };
        format!("{}\n{head}\n{tests}  return {}\nend\n\n", comments.join("\n"), otherwise.text)
    }

    fn version(&self, VersionCode { name, tables, definitions, .. }: &VersionCode) -> String {
        let mut code = String::new();
        for table in tables.iter().filter(|table| !table.rows.is_empty()) {
            code += &format!(
                "{} = {{\n{}}}\n\n",
                self.table(&table.name).text,
                table.rows.iter().map(|row| format!("  {},\n", row.text)).collect::<String>()
            );
        }
        code + &format!("local {name} = {{}}\n\n")
            + &definitions.iter().map(|own| self.definition(name, own)).collect::<String>()
    }

    fn entry(&self, version: &VersionCode) -> String {
        let applies = version
            .applies
            .as_ref()
            .map(|applies| format!("    applies = {},\n", applies.text))
            .unwrap_or_default();
        let outputs: String =
            version.outputs.iter().map(|output| format!("      {},\n", self.pair(output))).collect();
        format!("  {{\n    formula = {},\n{applies}    outputs = {{\n{outputs}    }},\n  }},\n", version.name)
    }

    fn pair(&self, (name, value): &(String, Code)) -> String {
        if is_plain_name(name) {
            format!("{name} = {}", value.text)
        } else {
            format!("[{}] = {}", self.text(name), value.text)
        }
    }

    /// Lua's own `lower` knows only ASCII.
    fn small_letters(&self, module: &Module) -> Code {
        let mut pairs = std::collections::BTreeMap::new();
        for letter in module.letters.iter().flat_map(|letter| letter.nfd().chain([*letter])) {
            let plain: String = caseless(&letter.to_string()).nfd().collect();
            for form in [letter.to_uppercase().to_string(), letter.to_lowercase().to_string()] {
                if !form.is_ascii() && form != plain {
                    pairs.insert(form, Code::atom(self.text(&plain)));
                }
            }
        }
        self.mapping(&Vec::from_iter(pairs))
    }
}

impl Language for Lua {
    fn words(&self) -> &'static Words {
        &WORDS
    }

    fn text(&self, text: &str) -> String {
        quoted(text, |c| c.to_string().bytes().map(|byte| format!("\\{byte:03}")).collect())
    }

    fn takes_decimals(&self) -> bool {
        true
    }

    fn fraction(&self, native: &Code, model: Model) -> Code {
        if model == Model::Exact {
            call("exact", std::slice::from_ref(native))
        } else {
            Code::new(native.rank, native.text.clone())
        }
    }

    fn arithmetic(&self, operator: Operator, left: &Code, right: &Code, model: Model) -> Code {
        match operator {
            _ if model == Model::Exact => left.infix(operator, right),
            Operator::Divide if !right.text.parse::<f64>().is_ok_and(|divisor| divisor != 0.0) => {
                call("divide", &[left.clone(), right.clone()])
            }
            Operator::Remainder => call("remainder", &[left.clone(), right.clone()]),
            _ => left.infix(operator, right),
        }
    }

    /// Lua compares a fraction only with another.
    fn compare(&self, comparison: Comparison, sides: [&Code; 2], _: &Type, model: Model) -> Code {
        let [left, right] = sides
            .map(|side| if side.is_native { self.fraction(side, model) } else { side.clone() }.at(Rank::Sum));
        Code::new(Rank::Comparison, format!("{left} {} {right}", comparison_sign(comparison, ["==", "~="])))
    }

    fn choose(&self, condition: &Code, [yes, no]: [&Code; 2], ty: &Type) -> Code {
        let condition = condition.at(Rank::And);
        // `and` with `or` takes false for no value at all, so a condition travels in a table.
        if *ty == Type::Bool {
            return Code::atom(format!("({condition} and {{{}}} or {{{}}})[1]", yes.text, no.text));
        }
        Code::new(Rank::Choice, format!("{condition} and {} or {}", yes.at(Rank::And), no.text))
    }

    fn function(&self, parameters: &[String], body: &Code) -> Code {
        Code::new(Rank::Choice, format!("function({}) return {} end", parameters.join(", "), body.text))
    }

    fn each(&self, list: &Code, variable: &str, item: &Code, filter: Option<&Code>) -> Code {
        let functions =
            [item].into_iter().chain(filter).map(|body| self.function(&[variable.to_owned()], body));
        call("each", &[list.clone()].into_iter().chain(functions).collect::<Vec<_>>())
    }

    fn mapping(&self, members: &[(String, Code)]) -> Code {
        Code::new(Rank::Sign, format!("{{{}}}", joined(members.iter().map(|member| self.pair(member)), ", ")))
    }

    fn field(&self, record: &Code, name: &str) -> Code {
        let record = record.at(Rank::Atom);
        Code::atom(if is_plain_name(name) {
            format!("{record}.{name}")
        } else {
            format!("{record}[{}]", self.text(name))
        })
    }

    /// Not a variable of its own, since a function can use only 60 of those.
    fn table(&self, name: &str) -> Code {
        Code::atom(format!("TABLES.{name}"))
    }

    fn file(&self, module: &Module, helpers: &dyn Fn(&str) -> Vec<String>) -> String {
        let mut code: String = module.versions.iter().map(|version| self.version(version)).collect();
        if module.versions.iter().any(|version| !version.tables.is_empty()) {
            code.insert_str(0, "local TABLES = {}\n\n");
        }
        if let Some(texts) = &module.texts {
            code += &format!(
                "local text = spelt_as({{{}}})\n\n",
                joined(texts.iter().map(|text| self.text(text)), ", ")
            );
        }
        code += &format!(
            "local INPUTS = {{\n{}}}\n\n",
            module.inputs.iter().map(|input| format!("  {},\n", input.text)).collect::<String>()
        );
        code += &format!(
            "local VERSIONS = {{\n{}}}\n\nlocal p = {{}}\n\n",
            module.versions.iter().map(|version| self.entry(version)).collect::<String>()
        );
        let entry = |name: &str, asks: &str| {
            format!(
                "function p.{name}(reading)\n  return answers(VERSIONS, read_inputs(INPUTS, reading), {asks})\nend\n\n"
            )
        };
        code += "-- The outputs for a table of inputs. One that is drawn is a list of its possible values, and one with no answer is nil.\n";
        code += &entry("predict", module.asks);
        if module.has_odds {
            code += &format!(
                "-- For each output, its possible values with their chances.\n{}",
                entry("chances", "odds")
            );
        }
        // The notes on types are for the checker of the helpers' own file.
        let helpers = helpers(&code)
            .join("\n\n")
            .replace("SMALL_LETTERS = {}", &format!("SMALL_LETTERS = {}", self.small_letters(module).text));
        let helpers = joined(helpers.lines().filter(|line| !line.starts_with("---@")), "\n");
        format!(
            "{}\n-- The formula is at the end, since Lua needs its helpers first.\n\n{helpers}\n\n-- The formula\n\n{code}return p\n",
            module.heading
        )
    }
}
