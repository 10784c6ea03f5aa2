//! What a target language must say of itself.

use unicode_normalization::UnicodeNormalization;

use engine::base::wording::joined;
use engine::formula::Type;
use engine::formula::syntax::{Comparison, Operator};
use engine::number::Model;

/// How tightly an expression holds together.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Rank {
    Choice,
    Or,
    And,
    Not,
    Comparison,
    Sum,
    Product,
    Sign,
    Atom,
}

#[derive(Clone)]
pub struct Code {
    pub text: String,
    pub rank: Rank,
    /// A number of the language's own, such as `4`, which does no exact arithmetic until it is made a fraction.
    pub is_native: bool,
    /// A double that may be infinite. Sums and products carry that on, and anything else must check it first.
    pub may_overflow: bool,
    /// Its draws are merged into one already.
    pub is_one_draw: bool,
}

impl Code {
    pub fn new(rank: Rank, text: String) -> Self {
        Self { text, rank, is_native: false, may_overflow: false, is_one_draw: false }
    }

    pub fn atom(text: impl Into<String>) -> Self {
        Self::new(Rank::Atom, text.into())
    }

    /// Its text, in brackets unless it holds together at least this tightly.
    pub fn at(&self, rank: Rank) -> String {
        if self.rank >= rank { self.text.clone() } else { format!("({})", self.text) }
    }

    /// With one of `+ - * / %`.
    pub fn infix(&self, operator: Operator, right: &Self) -> Self {
        let (sign, rank, tighter) = match operator {
            Operator::Add => ("+", Rank::Sum, Rank::Product),
            Operator::Subtract => ("-", Rank::Sum, Rank::Product),
            Operator::Multiply => ("*", Rank::Product, Rank::Sign),
            Operator::Divide => ("/", Rank::Product, Rank::Sign),
            _ => ("%", Rank::Product, Rank::Sign),
        };
        Self::new(rank, format!("{} {sign} {}", self.at(rank), right.at(tighter)))
    }
}

pub fn call(name: &str, arguments: &[Code]) -> Code {
    Code::atom(format!("{name}({})", joined(arguments.iter().map(|own| &own.text), ", ")))
}

/// In double quotes. `escape` writes a character that could not be seen, or could end a page's `<script>`.
pub fn quoted(text: &str, escape: impl Fn(char) -> String) -> String {
    let one = |c: char| match c {
        '"' | '\\' => format!("\\{c}"),
        _ if c == '<' || engine::base::escape::is_unsafe(c) => escape(c),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(one).collect::<String>())
}

/// A name of plain letters that is none of those `taken`. Different names stay different, but for their accents.
pub fn identifier(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let one = |c: char| match c {
        _ if c.is_ascii_alphanumeric() || c == '_' => c.to_string(),
        _ if c.is_ascii() => "_".to_owned(),
        _ => {
            c.to_string().nfd().next().filter(char::is_ascii_alphabetic).map(String::from).unwrap_or_default()
                + &format!("_{:x}", u32::from(c))
        }
    };
    let mut plain: String = name.chars().map(one).collect();
    if !plain.starts_with(|c: char| c.is_ascii_alphabetic()) {
        plain.insert(0, 'n');
    }
    while is_taken(&plain) {
        plain.push('_');
    }
    plain
}

/// The constants of a language.
pub struct Words {
    pub title: &'static str,
    pub comment: &'static str,
    pub helpers: &'static str,
    /// The helpers that go by another name, since theirs is the language's own.
    pub renamed: &'static [(&'static str, &'static str)],
    /// Names that a variable cannot have, beside those of the helpers.
    pub reserved: &'static str,
    /// What holds the inputs and steps.
    pub reading: &'static str,
    pub no: &'static str,
    pub yes: &'static str,
    pub nothing: &'static str,
    pub or: &'static str,
    pub and: &'static str,
    pub not: &'static str,

    pub list: [&'static str; 2],
    /// Whether its helpers take native numbers as well as fractions.
    pub mixes_numbers: bool,
    /// Whether its helpers can wrap a whole number to 64 bits.
    pub has_64_bits: bool,
    /// How many steps and functions may be waiting for each other before its stack is full.
    pub longest_chain: usize,
}

/// Conditions with their values, and the value where none holds.
pub struct Body {
    pub branches: Vec<(Code, Code)>,
    pub otherwise: Code,
}

/// A step or a function.
pub struct Definition {
    pub name: String,
    /// The formula's own text, as comment lines.
    pub comments: Vec<String>,
    /// None for a step. Each with its type, and whether it is passed as a function that works it out.
    pub parameters: Option<Vec<(String, Type, bool)>>,
    pub ty: Type,
    pub body: Body,
}

pub struct TableCode {
    pub name: String,
    /// Each with its type, and whether some cell is blank.
    pub columns: Vec<(String, Type, bool)>,
    pub rows: Vec<Code>,
}

pub struct VersionCode {
    /// Of what holds its definitions.
    pub name: String,
    /// In the order of the checked tree.
    pub tables: Vec<TableCode>,
    pub definitions: Vec<Definition>,
    /// The types of the records that it makes.
    pub records: Vec<Type>,
    /// Functions of the reading.
    pub applies: Option<Code>,
    pub outputs: Vec<(String, Code)>,
}

pub struct Module {
    pub heading: String,
    pub versions: Vec<VersionCode>,
    /// The name and type of each input.
    pub fields: Vec<(String, Type)>,
    /// The fields of records that may be blank.
    pub optional_fields: Vec<String>,
    pub inputs: Vec<Code>,
    /// Every text, if some input is free text.
    pub texts: Option<Vec<String>>,
    /// The letters beyond ASCII that the texts have.
    pub letters: std::collections::BTreeSet<char>,
    /// The helper that works out one output for `predict`.
    pub asks: &'static str,
    pub has_odds: bool,
}

pub trait Language {
    fn words(&self) -> &'static Words;
    fn text(&self, text: &str) -> String;
    /// Whether the language's own numbers are read as they are written, so that `1.15` can stand as it is.
    fn takes_decimals(&self) -> bool;
    /// From a native number, or from a text of digits.
    fn fraction(&self, native: &Code, model: Model) -> Code;
    /// With one of `+ - * / %`, where the left is a fraction or, in a language with operators, either is.
    fn arithmetic(&self, operator: Operator, left: &Code, right: &Code, model: Model) -> Code;
    fn has_operators(&self) -> bool {
        true
    }
    fn negated(&self, number: &Code) -> Code {
        Code::new(Rank::Sign, format!("-{}", number.at(Rank::Atom)))
    }
    fn compare(&self, comparison: Comparison, sides: [&Code; 2], ty: &Type, model: Model) -> Code;
    fn choose(&self, condition: &Code, values: [&Code; 2], ty: &Type) -> Code;
    fn function(&self, parameters: &[String], body: &Code) -> Code;
    fn each(&self, list: &Code, variable: &str, item: &Code, filter: Option<&Code>) -> Code;
    fn mapping(&self, members: &[(String, Code)]) -> Code;
    fn record(&self, members: &[(String, Code)], _ty: &Type) -> Code {
        self.mapping(members)
    }
    fn field(&self, record: &Code, name: &str) -> Code;
    fn table(&self, name: &str) -> Code {
        Code::atom(name)
    }
    /// What the reading calls an input, a step or a function.
    fn member_name(&self, name: &str) -> String {
        name.to_owned()
    }
    fn member(&self, reading: &Code, name: &str) -> Code {
        self.field(reading, name)
    }
    fn call_defined(&self, version: &str, name: &str, arguments: &[Code]) -> Code {
        let arguments = [&[Code::atom(self.words().reading)], arguments].concat();
        call(&self.field(&Code::atom(version), name).text, &arguments)
    }
    /// One entry of the list of inputs.
    fn input(&self, name: Code, read: Code, options: &[(String, Code)]) -> Code {
        call(
            "input",
            &[name, read]
                .into_iter()
                .chain((!options.is_empty()).then(|| self.mapping(options)))
                .collect::<Vec<_>>(),
        )
    }
    /// The whole file. `helpers` gives those that some code needs.
    fn file(&self, module: &Module, helpers: &dyn Fn(&str) -> Vec<String>) -> String;
}
