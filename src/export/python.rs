//! Python 3.10, with types and nothing but the standard library.

use std::collections::{BTreeMap, BTreeSet};

use super::code::{
    Body, Code, Definition, Language, Module, Rank, VersionCode, Words, call, identifier, quoted,
};
use crate::signs::comparison_sign;
use engine::base::names::stable_hash;
use engine::base::wording::joined;
use engine::formula::Type;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::Model;

/// No attribute can have these names either, since the class's own notes on types use them.
const KEYWORDS: &str = "and as assert async await break class continue def del elif else except False finally for from global if import \
    in is lambda None nonlocal not or pass raise return True try while with yield bool list str object Number Callable cached_property";

const WORDS: Words = Words {
    title: "Python",
    comment: "#",
    helpers: include_str!("code/helpers.py"),
    renamed: &[
        ("round", "round_half_up"),
        ("sum", "total"),
        ("range", "steps"),
        ("any", "any_of"),
        ("sort", "sorted"),
        ("min", "min"),
        ("max", "max"),
        ("abs", "abs"),
    ],
    reserved: "and as assert async await break class continue def del elif else except False finally for from global if import \
        in is lambda None nonlocal not or pass raise return True try while with yield self text predict chances INPUTS VERSIONS \
        abs all bool cached_property dict enumerate float int isinstance len list map max min next object range reversed round sorted str sum \
        tuple type vars zip TypedDict",
    reading: "self",
    no: "False",
    yes: "True",
    nothing: "None",
    or: "or",
    and: "and",
    not: "not ",
    list: ["[", "]"],
    mixes_numbers: false,
    has_64_bits: true,
    // It allows 1,000 calls at once, and a step takes two.
    longest_chain: 400,
};

pub(super) struct Python;

/// The `TypedDict`s that the notes on types name, each with its definition.
struct Types<'a> {
    module: &'a Module,
    defined: BTreeSet<String>,
    code: Vec<String>,
}

/// The same for every record with these fields, whatever is known of their texts.
fn record_name(ty: &Type) -> String {
    fn shape(ty: &Type) -> String {
        match ty {
            Type::Record(fields) => format!(
                "{{{}}}",
                joined(fields.iter().map(|(name, own)| format!("{name}:{}", shape(own))), ",")
            ),
            Type::List(item) => format!("[{}]", shape(item)),
            other => other.describe().to_owned(),
        }
    }
    format!("Record_{:04x}", stable_hash(&shape(ty)) & 0xffff)
}

impl Types<'_> {
    fn define(&mut self, name: &str, fields: &[(String, Type, bool)], version: &VersionCode) {
        let mut member = |(name, ty, may_be_blank): &(String, Type, bool)| {
            (name.clone(), Code::atom(self.name(ty, version) + if *may_be_blank { " | None" } else { "" }))
        };
        let members = Python.mapping(&fields.iter().map(&mut member).collect::<Vec<_>>()).text;
        if self.defined.insert(name.to_owned()) {
            self.code.push(format!("{name} = TypedDict(\"{name}\", {members})\n"));
        }
    }

    fn name(&mut self, ty: &Type, version: &VersionCode) -> String {
        match ty {
            Type::Number | Type::Open(_) => "Number".to_owned(),
            Type::Bool | Type::Table(_) | Type::Column { .. } => "bool".to_owned(),
            Type::Text(_) | Type::Function(_) => "str".to_owned(),
            Type::Range => "list[Number]".to_owned(),
            Type::List(item) => format!("list[{}]", self.name(item, version)),
            Type::Row(table) | Type::Cell { table, .. } => {
                let name = format!("Row_{}", version.tables[*table].name);
                self.define(&name, &version.tables[*table].columns, version);
                name
            }
            Type::Record(fields) => {
                let fields: Vec<_> = fields
                    .iter()
                    .map(|(name, own)| {
                        (name.clone(), own.clone(), self.module.optional_fields.contains(name))
                    })
                    .collect();
                self.define(&record_name(ty), &fields, version);
                record_name(ty)
            }
        }
    }
}

impl Python {
    fn definition(&self, definition: &Definition, version: &VersionCode, types: &mut Types) -> String {
        let Definition { name, comments, parameters, ty, body: Body { branches, otherwise } } = definition;
        let mut typed = |(name, ty, is_lazy): &(String, Type, bool)| match types.name(ty, version) {
            ty if *is_lazy => format!(", {name}: Callable[[], {ty}]"),
            ty => format!(", {name}: {ty}"),
        };
        let arguments: String = parameters.iter().flatten().map(&mut typed).collect();
        let decorator = if parameters.is_none() { "    @cached_property\n" } else { "" };
        let tests: String = branches
            .iter()
            .map(|(condition, value)| {
                format!("        if {}:\n            return {}\n", condition.text, value.text)
            })
            .collect();
        let last = if otherwise.text == "fail()" {
            "fail()".to_owned()
        } else {
            format!("return {}", otherwise.text)
        };
        format!(
            "\n    {}\n{decorator}    def {}(self{arguments}) -> {}:\n{tests}        {last}\n",
            comments.join("\n    "),
            self.member_name(name),
            types.name(ty, version)
        )
    }

    fn version(&self, version: &VersionCode, types: &mut Types) -> String {
        let mut code = String::new();
        for (index, table) in version.tables.iter().enumerate().filter(|(_, table)| !table.rows.is_empty()) {
            let rows: String = table.rows.iter().map(|row| format!("    {},\n", row.text)).collect();
            code += &format!(
                "{}: list[{}] = [\n{rows}]\n\n\n",
                table.name,
                types.name(&Type::Row(index), version)
            );
        }
        code += &format!("class {}(Reading):\n", version.name);
        for (name, ty) in types
            .module
            .fields
            .iter()
            .filter(|(name, _)| version.definitions.iter().all(|own| own.name != *name))
        {
            code += &format!("    {}: {}\n", self.member_name(name), types.name(ty, version));
        }
        for ty in &version.records {
            types.name(ty, version);
        }
        code.extend(version.definitions.iter().map(|own| self.definition(own, version, types)));
        code + "\n\n"
    }

    fn entry(&self, version: &VersionCode) -> String {
        let applies =
            version.applies.as_ref().map(|applies| format!(", {}", applies.text)).unwrap_or_default();
        format!("    Version({}, {}{applies}),\n", version.name, self.mapping(&version.outputs).text)
    }
}

impl Language for Python {
    fn words(&self) -> &'static Words {
        &WORDS
    }

    fn text(&self, text: &str) -> String {
        quoted(text, |c| format!("\\u{:04x}", u32::from(c)))
    }

    fn takes_decimals(&self) -> bool {
        false
    }

    fn fraction(&self, native: &Code, model: Model) -> Code {
        match model {
            Model::Exact => call("Number", std::slice::from_ref(native)),
            _ if native.text.contains(['.', 'e', '(']) => Code::new(native.rank, native.text.clone()),
            _ => Code::new(native.rank, format!("{}.0", native.text)),
        }
    }

    fn arithmetic(&self, operator: Operator, left: &Code, right: &Code, _: Model) -> Code {
        left.infix(operator, right)
    }

    fn compare(&self, comparison: Comparison, [left, right]: [&Code; 2], _: &Type, _: Model) -> Code {
        Code::new(
            Rank::Comparison,
            format!(
                "{} {} {}",
                left.at(Rank::Sum),
                comparison_sign(comparison, ["==", "!="]),
                right.at(Rank::Sum)
            ),
        )
    }

    fn choose(&self, condition: &Code, [yes, no]: [&Code; 2], _: &Type) -> Code {
        Code::new(
            Rank::Choice,
            format!("{} if {} else {}", yes.at(Rank::Or), condition.at(Rank::Or), no.text),
        )
    }

    fn function(&self, parameters: &[String], body: &Code) -> Code {
        Code::new(
            Rank::Choice,
            format!("{}: {}", format!("lambda {}", parameters.join(", ")).trim_end(), body.text),
        )
    }

    fn each(&self, list: &Code, variable: &str, item: &Code, filter: Option<&Code>) -> Code {
        let filter = filter.map(|filter| format!(" if {}", filter.at(Rank::Or))).unwrap_or_default();
        Code::atom(format!("[{} for {variable} in {}{filter}]", item.text, list.at(Rank::Or)))
    }

    fn mapping(&self, members: &[(String, Code)]) -> Code {
        Code::atom(format!(
            "{{{}}}",
            joined(members.iter().map(|(name, value)| format!("{}: {}", self.text(name), value.text)), ", ")
        ))
    }

    fn record(&self, members: &[(String, Code)], ty: &Type) -> Code {
        call(&record_name(ty), &[self.mapping(members)])
    }

    fn field(&self, record: &Code, name: &str) -> Code {
        Code::atom(format!("{}[{}]", record.at(Rank::Atom), self.text(name)))
    }

    /// One that has to change gets a mark of its own, so that it meets no other.
    fn member_name(&self, name: &str) -> String {
        match identifier(name, |name| KEYWORDS.split_whitespace().any(|word| word == name)) {
            plain if plain == name => plain,
            plain => format!("{}_{:03x}", plain.trim_end_matches('_'), stable_hash(name) & 0xfff),
        }
    }

    fn member(&self, reading: &Code, name: &str) -> Code {
        Code::atom(format!("{}.{}", reading.text, self.member_name(name)))
    }

    fn call_defined(&self, _: &str, name: &str, arguments: &[Code]) -> Code {
        call(&format!("self.{}", self.member_name(name)), arguments)
    }

    fn input(&self, name: Code, read: Code, options: &[(String, Code)]) -> Code {
        let named = options.iter().map(|(name, value)| Code::atom(format!("{name}={}", value.text)));
        call("Input", &[name, read].into_iter().chain(named).collect::<Vec<_>>())
    }

    fn file(&self, module: &Module, helpers: &dyn Fn(&str) -> Vec<String>) -> String {
        let mut types = Types { module, defined: BTreeSet::new(), code: Vec::new() };
        let versions: String =
            module.versions.iter().map(|version| self.version(version, &mut types)).collect();
        let mut code = types.code.iter().map(|own| format!("{own}\n")).collect::<String>() + &versions;
        if let Some(texts) = &module.texts {
            code +=
                &format!("text = spelt_as([{}])\n\n", joined(texts.iter().map(|text| self.text(text)), ", "));
        }
        code += &format!(
            "INPUTS: list[Input] = [\n{}]\n\n",
            module.inputs.iter().map(|input| format!("    {},\n", input.text)).collect::<String>()
        );
        code += &format!(
            "VERSIONS = [\n{}]\n",
            module.versions.iter().map(|version| self.entry(version)).collect::<String>()
        );
        let entry = |name: &str, ty: &str, about: &str, asks: &str| {
            format!(
                "\n\ndef {name}(reading: Mapping[str, object]) -> dict[str, {ty} | None]:\n    \"\"\"{about}\"\"\"\n    return answers(VERSIONS, read_inputs(INPUTS, reading), {asks})\n"
            )
        };
        let about = "The outputs for these inputs. One that is drawn is a list of its possible values, and one with no answer is None.";
        code += &entry(
            "predict",
            if module.asks == "answer" { "Answer" } else { "Answer | list[Answer]" },
            about,
            module.asks,
        );
        if module.has_odds {
            code += &entry(
                "chances",
                "list[dict[str, Answer]]",
                "For each output, its possible values with their chances.",
                "odds",
            );
        }
        let (mut imports, helpers): (Vec<String>, Vec<String>) = helpers(&code)
            .into_iter()
            .partition(|block| block.starts_with("import ") || block.starts_with("from "));
        imports.extend(
            code.contains("    @cached_property").then(|| "from functools import cached_property".to_owned()),
        );
        imports.extend((!types.code.is_empty()).then(|| "from typing import TypedDict".to_owned()));
        format!(
            "{}\n# The formula is at the end, after its helpers.\n\n{}\n\n{}\n\n\n# The formula\n\n{code}",
            module.heading,
            merged(&imports),
            helpers.join("\n\n\n")
        )
    }
}

/// One line for each module.
fn merged(imports: &[String]) -> String {
    let mut by_module: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (from, name) in imports.iter().filter_map(|line| line.split_once("import ")) {
        by_module.entry(from).or_default().push(name);
    }
    joined(
        by_module.into_iter().map(|(from, names)| {
            format!("{from}import {}", names.join(if from.is_empty() { "\nimport " } else { ", " }))
        }),
        "\n",
    )
}
