//! Parses a file's statements.
//!
//! ```text
//! file      = { statement (newline | ";") }
//! statement = "extends" text | "numbers" ("exact" | "f64" | "f32")
//!           | "table" name "=" text "by" name { "," name }
//!           | "param" name "=" sum [ "in" range ]
//!           | "unknown" name "in" range [ "by" name { "," name } ]
//!           | name [ "(" [ name { "," name } ] ")" ] "=" expression
//! ```

use super::cursor::{Parsed, Parser};
use super::lexer::TokenKind;
use super::tree::{Body, Definition, File, Name};
use crate::base::names::{closest, suggestion};
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::number::NumberModel;

pub const KEYWORDS: [&str; 5] = ["table", "param", "unknown", "numbers", "extends"];

/// `file` is the index that the spans are to carry. Parsing goes on after a mistake, to report the others too.
pub fn parse_file(source: &Source, file: usize) -> Result<File, Problems> {
    let mut parser = Parser::new(source, file);
    let mut parsed = File::default();
    let mut problems = Problems::default();
    while !parser.at_end() {
        if parser.take(";") {
            continue;
        }
        let start = parser.position;
        if let Err(problem) = parser.statement(&mut parsed).and_then(|()| parser.end_of_line()) {
            problems.push(problem);
            parser.skip_to_definition_after(start);
        }
    }
    problems.into_result(parsed)
}

impl Parser<'_> {
    fn end_of_line(&mut self) -> Parsed<()> {
        if self.peek().starts_line || self.take(";") {
            Ok(())
        } else {
            Err(self.unexpected_after_value("an operator or a new line"))
        }
    }

    fn skip_to_definition_after(&mut self, position: usize) {
        self.position = position + 1;
        self.in_brackets = false;
        self.nesting = 0;
        while !self.at_end() && !self.at_definition() {
            self.advance();
        }
    }

    fn statement(&mut self, file: &mut File) -> Parsed<()> {
        if !matches!(self.peek().kind, TokenKind::Name(_)) {
            return Err(self.unexpected("a definition, such as `damage = 4 * STR`"));
        }
        let first = self.name()?;
        let start = first.span;
        // Keywords are not reserved, so `table = 3` is a step. A word is a keyword only before a name or a text.
        let next = self.peek();
        let is_keyword = matches!(next.kind, TokenKind::Name(_) | TokenKind::Text(_)) && !next.starts_line;
        let (name, body) = match first.text.as_str() {
            _ if !is_keyword => (first, self.step_or_function()?),
            "table" => (self.name()?, self.table()?),
            "param" => (self.name()?, self.param()?),
            "unknown" => (self.name()?, self.unknown()?),
            "extends" => {
                let path = self.path()?;
                return self.set_once(&mut file.extends, (path, self.span_since(start)), &first);
            }
            "numbers" => {
                let model = self.model()?;
                return self.set_once(&mut file.numbers, (model, self.span_since(start)), &first);
            }
            word => return Err(self.not_a_keyword(word)),
        };
        file.definitions.push(Definition { name, body, span: self.span_since(start) });
        Ok(())
    }

    fn not_a_keyword(&self, word: &str) -> Problem {
        let help = match closest(word, KEYWORDS) {
            Some(keyword) => format!("did you mean `{keyword}`?"),
            None => "a name cannot have spaces; join the words with _, as in max_health".to_owned(),
        };
        self.unexpected("`=`").help(help)
    }

    /// Records a statement that a file may have only once.
    fn set_once<T>(&self, setting: &mut Option<T>, value: T, keyword: &Name) -> Parsed<()> {
        match setting.replace(value) {
            None => Ok(()),
            Some(_) => {
                Err(self.problem(keyword.span, format!("a file can have only one `{}` line", keyword.text)))
            }
        }
    }

    fn path(&mut self) -> Parsed<Name> {
        let TokenKind::Text(text) = self.peek().kind.clone() else {
            return Err(self.missing("a file name in quotes"));
        };
        Ok(Name { text, span: self.advance() })
    }

    fn model(&mut self) -> Parsed<NumberModel> {
        let name = self.name()?;
        NumberModel::ALL.into_iter().find(|model| model.name() == name.text).ok_or_else(|| {
            self.problem(name.span, format!("`{}` is not a setting of `numbers`", name.text))
                .maybe_help(suggestion(&name.text, NumberModel::ALL.map(NumberModel::name)))
        })
    }

    fn table(&mut self) -> Parsed<Body> {
        self.expect("=")?;
        let path = self.path()?;
        self.expect("by")?;
        Ok(Body::Table { path, keys: self.comma_separated(Self::name)? })
    }

    fn param(&mut self) -> Parsed<Body> {
        self.expect("=")?;
        let value = self.sum()?;
        let choices = if self.take_on_same_line("in") { Some(self.range()?) } else { None };
        Ok(Body::Param { value, choices })
    }

    fn unknown(&mut self) -> Parsed<Body> {
        self.expect("in").map_err(|problem| {
            problem.help("give the values that the unknown may have, as in `unknown DEF in 1..200 by target`")
        })?;
        let values = self.range()?;
        let by = if self.take_on_same_line("by") { self.comma_separated(Self::name)? } else { Vec::new() };
        Ok(Body::Unknown { values, by })
    }

    fn step_or_function(&mut self) -> Parsed<Body> {
        let parameters = if self.at("(") { Some(self.bracketed(")", Self::parameters)?) } else { None };
        self.expect("=").map_err(|problem| problem.help("write a definition as `name = formula`"))?;
        let value = self.expression()?;
        Ok(match parameters {
            Some(parameters) => Body::Function(parameters, value),
            None => Body::Step(value),
        })
    }

    fn parameters(&mut self) -> Parsed<Vec<Name>> {
        if self.at(")") { Ok(Vec::new()) } else { self.comma_separated(Self::name) }
    }
}
