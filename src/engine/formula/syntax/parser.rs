//! Statements, and the cursor over tokens that expressions share.
//!
//! ```text
//! file      = { statement (newline | ";") }
//! statement = "extends" text | "numbers" ("exact" | "f64" | "f32")
//!           | "table" name "=" text "by" name { "," name }
//!           | "param" name "=" sum [ "in" range ]
//!           | "unknown" name "in" range [ "by" name { "," name } ]
//!           | name [ "(" [ name { "," name } ] ")" ] "=" expression
//! ```

use super::lexer::{Kind, Token, tokens};
use super::tree::{Body, Definition, Expr, File, Name, Span};
use crate::base::names::suggestion;
use crate::base::problem::{Problem, Problems};
use crate::base::source::Source;
use crate::base::wording::quoted;
use crate::number::Model;

pub(super) type Parsed<T> = Result<T, Problem>;

pub(super) struct Parser<'a> {
    source: &'a Source,
    tokens: Vec<Token>,
    position: usize,
    /// Inside `()` or `[]`, where a line break means nothing.
    pub in_brackets: bool,
    pub nesting: usize,
}

pub fn parse_file(source: &Source, file: usize) -> Result<File, Problems> {
    let mut parser = Parser::new(source, file);
    let (mut parsed, mut problems) = (File::default(), Problems::default());
    while parser.peek().kind != Kind::End {
        if parser.take(";") {
            continue;
        }
        let start = parser.position;
        if let Err(problem) = parser.statement(&mut parsed).and_then(|()| parser.end_of_line()) {
            problems.push(problem);
            parser.recover(start);
        }
    }
    problems.or(parsed)
}

pub fn parse_expression(source: &Source, file: usize) -> Result<Expr, Problem> {
    let mut parser = Parser { in_brackets: true, ..Parser::new(source, file) };
    let expr = parser.expression()?;
    if parser.peek().kind == Kind::End { Ok(expr) } else { Err(parser.unexpected("an operator")) }
}

impl<'a> Parser<'a> {
    fn new(source: &'a Source, file: usize) -> Self {
        Self { source, tokens: tokens(&source.text, file), position: 0, in_brackets: false, nesting: 0 }
    }

    pub fn ahead(&self, count: usize) -> &Token {
        &self.tokens[(self.position + count).min(self.tokens.len() - 1)]
    }

    pub fn peek(&self) -> &Token {
        self.ahead(0)
    }

    pub fn advance(&mut self) -> Span {
        let span = self.peek().span;
        self.position = (self.position + 1).min(self.tokens.len() - 1);
        span
    }

    pub fn previous(&self) -> Span {
        self.tokens[self.position.saturating_sub(1)].span
    }

    /// From `start` to the last token taken.
    pub fn since(&self, start: Span) -> Span {
        start.to(self.previous())
    }

    pub fn is(&self, symbol: &str) -> bool {
        match &self.peek().kind {
            Kind::Symbol(own) => *own == symbol,
            Kind::Name(own) => own == symbol,
            _ => false,
        }
    }

    pub fn take(&mut self, symbol: &str) -> bool {
        let found = self.is(symbol);
        if found {
            self.advance();
        }
        found
    }

    pub fn on_same_line(&self) -> bool {
        self.in_brackets || !self.peek().starts_line
    }

    /// Takes a symbol that goes on with the line before it.
    pub fn take_infix(&mut self, symbol: &str) -> bool {
        self.on_same_line() && self.take(symbol)
    }

    pub fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.take(symbol) { Ok(()) } else { Err(self.unexpected(&format!("`{symbol}`"))) }
    }

    pub fn problem(&self, span: Span, message: impl Into<String>) -> Problem {
        self.source.problem(span.range(), message)
    }

    pub fn unexpected(&self, wanted: &str) -> Problem {
        let is_equals = &self.source.text[self.peek().span.range()] == "=" && self.position > 0;
        let problem = self.missing(wanted);
        if is_equals { problem.help("to compare, write ==") } else { problem }
    }

    /// The same, where `==` would be no better than `=`.
    fn missing(&self, wanted: &str) -> Problem {
        let token = self.peek();
        let found = &self.source.text[token.span.range()];
        let help = match found {
            "+" | "-" | "*" | "/" | "and" | "or" if token.starts_line && self.position > 0 => {
                Some("to continue a line, put the operator at the end of the line before")
            }
            "//" if token.starts_line => Some("a comment starts with #"),
            _ => None,
        };
        match &token.kind {
            Kind::Mistake(problem) => self.source.locate(token.span.range(), problem.clone()),
            Kind::End => self.problem(token.span, format!("expected {wanted}, but the text ends here")),
            _ => self
                .problem(token.span, format!("expected {wanted}, found {}", quoted(found)))
                .maybe_help(help.map(Into::into)),
        }
    }

    pub fn name(&mut self) -> Parsed<Name> {
        let Kind::Name(text) = self.peek().kind.clone() else { return Err(self.missing("a name")) };
        Ok(Name { text, span: self.advance() })
    }

    fn path(&mut self) -> Parsed<Name> {
        let Kind::Text(text) = self.peek().kind.clone() else {
            return Err(self.missing("a file name in quotes"));
        };
        Ok(Name { text, span: self.advance() })
    }

    pub fn separated<T>(&mut self, item: impl Fn(&mut Self) -> Parsed<T>) -> Parsed<Vec<T>> {
        let mut items = vec![item(self)?];
        while self.take_infix(",") && !self.is(")") && !self.is("]") {
            items.push(item(self)?);
        }
        Ok(items)
    }

    fn end_of_line(&mut self) -> Parsed<()> {
        if self.peek().starts_line || self.take(";") {
            Ok(())
        } else {
            Err(self.unexpected("an operator or a new line"))
        }
    }

    /// Whether the next tokens are the start of an unindented definition.
    pub fn at_definition(&self) -> bool {
        let token = self.peek();
        let unindented = self.source.text[..token.span.start].ends_with(['\n', '\r']);
        let is_head = |token: &&Token| matches!(token.kind, Kind::Name(_) | Kind::Symbol("(" | ")" | ","));
        let head = self.tokens[self.position..].iter().take(100).enumerate();
        let head =
            head.take_while(|(index, token)| is_head(token) && (*index == 0 || !token.starts_line)).count();
        unindented && matches!(token.kind, Kind::Name(_)) && self.ahead(head).kind == Kind::Symbol("=")
    }

    /// Moves on to the next definition after a mistake in the one at `start`.
    fn recover(&mut self, start: usize) {
        (self.position, self.in_brackets, self.nesting) = (start + 1, false, 0);
        while self.peek().kind != Kind::End && !self.at_definition() {
            self.advance();
        }
    }

    fn statement(&mut self, file: &mut File) -> Parsed<()> {
        let start = self.peek().span;
        let is_keyword =
            matches!(self.ahead(1).kind, Kind::Name(_) | Kind::Text(_)) && !self.ahead(1).starts_line;
        if !matches!(self.peek().kind, Kind::Name(_)) {
            return Err(self.unexpected("a definition, such as `damage = 4 * STR`"));
        }
        let first = self.name()?;
        let (name, body) = match first.text.as_str() {
            "extends" if is_keyword => {
                let extends = (self.path()?, self.since(start));
                return self.once(file.extends.replace(extends).is_none(), &first);
            }
            "numbers" if is_keyword => {
                let numbers = (self.model()?, self.since(start));
                return self.once(file.numbers.replace(numbers).is_none(), &first);
            }
            "table" if is_keyword => (self.name()?, self.table()?),
            "param" if is_keyword => (self.name()?, self.param()?),
            "unknown" if is_keyword => (self.name()?, self.unknown()?),
            word if is_keyword => {
                let help =
                    crate::base::names::closest(word, ["table", "param", "unknown", "numbers", "extends"]);
                let help = help.map_or("a name has no spaces".to_owned(), |keyword| {
                    format!("did you mean `{keyword}`?")
                });
                return Err(self.unexpected("`=`").help(help));
            }
            _ => (first, self.step_or_function()?),
        };
        file.definitions.push(Definition { name, body, span: self.since(start) });
        Ok(())
    }

    fn once(&self, is_first: bool, keyword: &Name) -> Parsed<()> {
        if is_first {
            Ok(())
        } else {
            Err(self.problem(keyword.span, format!("a file has only one `{}`", keyword.text)))
        }
    }

    fn model(&mut self) -> Parsed<Model> {
        let name = self.name()?;
        Model::ALL.into_iter().find(|model| model.name() == name.text).ok_or_else(|| {
            self.problem(name.span, format!("`{}` is not a kind of numbers", name.text))
                .maybe_help(suggestion(&name.text, Model::ALL.map(Model::name)))
        })
    }

    fn table(&mut self) -> Parsed<Body> {
        self.expect("=")?;
        let path = self.path()?;
        self.expect("by")?;
        Ok(Body::Table { path, keys: self.separated(Self::name)? })
    }

    fn param(&mut self) -> Parsed<Body> {
        self.expect("=")?;
        let value = self.sum()?;
        Ok(Body::Param { value, choices: self.take_infix("in").then(|| self.range()).transpose()? })
    }

    fn unknown(&mut self) -> Parsed<Body> {
        self.expect("in")
            .map_err(|problem| problem.help("say what it may be, as in `unknown DEF in 1..200 by target`"))?;
        let values = self.range()?;
        let by = if self.take_infix("by") { self.separated(Self::name)? } else { Vec::new() };
        Ok(Body::Unknown { values, by })
    }

    fn step_or_function(&mut self) -> Parsed<Body> {
        let names =
            |parser: &mut Self| if parser.is(")") { Ok(Vec::new()) } else { parser.separated(Self::name) };
        let parameters = self.is("(").then(|| self.bracketed(")", names)).transpose()?;
        self.expect("=").map_err(|problem| problem.help("a definition reads `name = formula`"))?;
        let value = self.expression()?;
        Ok(match parameters {
            Some(parameters) => Body::Function(parameters, value),
            None => Body::Step(value),
        })
    }
}
