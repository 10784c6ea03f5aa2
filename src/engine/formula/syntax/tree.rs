//! A formula's text as a tree. A chain such as `a + b + c` is a flat list, so that a long one makes no deep tree.

use crate::number::{Number, NumberModel};
use std::ops::Range;

/// A stretch of a formula's text, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// An index into the formula's files.
    pub file: usize,
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn range(self) -> Range<usize> {
        self.start..self.end
    }

    pub fn contains(self, inner: Self) -> bool {
        self.file == inner.file && self.start <= inner.start && inner.end <= self.end
    }

    /// The span from the start of this one to the end of `last`.
    pub fn to(self, last: Self) -> Self {
        Self { end: last.end, ..self }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct File {
    /// The path of the file that is extended, and the span of the whole statement.
    pub extends: Option<(Name, Span)>,
    /// The kind of numbers, and the span of the whole statement.
    pub numbers: Option<(NumberModel, Span)>,
    pub definitions: Vec<Definition>,
}

#[derive(Debug)]
pub struct Definition {
    pub name: Name,
    pub body: Body,
    pub span: Span,
}

#[derive(Debug)]
pub enum Body {
    /// `damage = 4 * STR`
    Step(Expr),
    /// `half(x) = x / 2`
    Function(Vec<Name>, Expr),
    /// `param flat = 12 in 0..40`
    Param { value: Expr, choices: Option<Expr> },
    /// `table moves = "moves.csv" by name`
    Table { path: Name, keys: Vec<Name> },
    /// `unknown DEF in 1..200 by target`
    Unknown { values: Expr, by: Vec<Name> },
}

#[derive(Clone, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub span: Span,
    pub layout: Layout,
}

/// Where an expression's text is to be found.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// The text is at its span.
    Written,
    /// The text is at its span, which includes brackets around it.
    Bracketed,
    /// There is no text, since the program made the expression.
    Made,
}

#[derive(Clone, Debug)]
pub enum ExprKind {
    Number(Number),
    Text(String),
    Bool(bool),
    Name(Name),
    List(Vec<Expr>),
    Each(Box<Each>),
    Range {
        low: Box<Expr>,
        high: Box<Expr>,
        step: Option<Box<Expr>>,
    },
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Arithmetic(Box<Expr>, Vec<(Operator, Expr)>),
    /// The base, then each exponent with whether it is negated. `a ^ -b ^ c` means `a ^ -(b ^ c)`.
    Power(Box<Expr>, Vec<(bool, Expr)>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    /// Each condition with its value, then the value after the last `else`.
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Pipeline(Box<Expr>, Vec<Call>),
    Call(Call),
    /// A step with some inputs replaced, as in `damage(roll = 100)`.
    Replace(Name, Vec<(Name, Expr)>),
    /// A table's row, a row's column or a list's item.
    Index(Box<Expr>, Vec<Expr>),
    Record(Vec<(Name, Expr)>),
    Field(Box<Expr>, Name),
}

#[derive(Clone, Debug)]
pub struct Call {
    pub name: Name,
    pub arguments: Vec<Expr>,
    pub span: Span,
}

/// A comprehension. Each loop after the first goes round inside the one before it.
#[derive(Clone, Debug)]
pub struct Each {
    pub item: Expr,
    pub loops: Vec<Loop>,
}

/// `for variable in list if filter`
#[derive(Clone, Debug)]
pub struct Loop {
    pub variable: Name,
    pub list: Expr,
    pub filter: Option<Expr>,
}

/// One `patterns => value` of a `match`.
#[derive(Clone, Debug)]
pub struct Arm {
    /// The arm `_` has none.
    pub patterns: Vec<Expr>,
    pub value: Expr,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    FloorDivide,
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Comparison {
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
}

impl Comparison {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, left: T, right: T) -> bool {
        match self {
            Self::Equal => left == right,
            Self::NotEqual => left != right,
            Self::Less => left < right,
            Self::LessOrEqual => left <= right,
            Self::Greater => left > right,
            Self::GreaterOrEqual => left >= right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Is(Comparison),
    In,
    NotIn,
}

impl Body {
    /// The expressions directly inside the definition, in the order written.
    pub fn expressions(&self) -> Vec<&Expr> {
        match self {
            Self::Step(value) | Self::Function(_, value) | Self::Unknown { values: value, .. } => vec![value],
            Self::Param { value, choices } => std::iter::once(value).chain(choices).collect(),
            Self::Table { .. } => Vec::new(),
        }
    }
}

impl Expr {
    /// An expression that is written in no file.
    pub fn made(kind: ExprKind) -> Self {
        Self { kind, span: Span::default(), layout: Layout::Made }
    }

    /// The value of a plain number such as `-1.5` or `4/3`.
    pub fn literal_number(&self) -> Option<Number> {
        match &self.kind {
            ExprKind::Number(number) => Some(number.clone()),
            ExprKind::Negate(inner) => Some(-&inner.literal_number()?),
            ExprKind::Arithmetic(top, rest) if let [(Operator::Divide, bottom)] = &rest[..] => {
                top.literal_number()?.divided_by(&bottom.literal_number()?)
            }
            _ => None,
        }
    }

    /// Every name that is used or called anywhere inside it.
    pub fn names(&self) -> Vec<&Name> {
        let mut names = Vec::new();
        let mut waiting = vec![self];
        while let Some(expr) = waiting.pop() {
            match &expr.kind {
                ExprKind::Name(name) | ExprKind::Replace(name, _) | ExprKind::Call(Call { name, .. }) => {
                    names.push(name)
                }
                ExprKind::Pipeline(_, stages) => names.extend(stages.iter().map(|stage| &stage.name)),
                _ => {}
            }
            waiting.extend(expr.children());
        }
        names
    }

    /// The expressions directly inside this one, in the order written.
    pub fn children(&self) -> Vec<&Self> {
        fn chain<'a, T>(first: &'a Expr, rest: &'a [(T, Expr)]) -> Vec<&'a Expr> {
            std::iter::once(first).chain(rest.iter().map(|(_, expr)| expr)).collect()
        }
        match &self.kind {
            ExprKind::Number(_) | ExprKind::Text(_) | ExprKind::Bool(_) | ExprKind::Name(_) => Vec::new(),
            ExprKind::List(exprs) | ExprKind::And(exprs) | ExprKind::Or(exprs) => exprs.iter().collect(),
            ExprKind::Each(comprehension) => {
                let mut children = vec![&comprehension.item];
                for Loop { list, filter, .. } in &comprehension.loops {
                    children.push(list);
                    children.extend(filter);
                }
                children
            }
            ExprKind::Index(owner, keys) => std::iter::once(&**owner).chain(keys).collect(),
            ExprKind::Range { low, high, step } => {
                [&**low, high].into_iter().chain(step.as_deref()).collect()
            }
            ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Field(inner, _) => vec![inner],
            ExprKind::Arithmetic(first, rest) => chain(first, rest),
            ExprKind::Power(first, rest) => chain(first, rest),
            ExprKind::Compare(first, rest) => chain(first, rest),
            ExprKind::If(branches, otherwise) => branches
                .iter()
                .flat_map(|(condition, value)| [condition, value])
                .chain([&**otherwise])
                .collect(),
            ExprKind::Match(subject, arms) => {
                let mut children = vec![&**subject];
                for arm in arms {
                    children.extend(&arm.patterns);
                    children.push(&arm.value);
                }
                children
            }
            ExprKind::Pipeline(first, stages) => {
                std::iter::once(&**first).chain(stages.iter().flat_map(|stage| &stage.arguments)).collect()
            }
            ExprKind::Call(call) => call.arguments.iter().collect(),
            ExprKind::Replace(_, named) | ExprKind::Record(named) => {
                named.iter().map(|(_, expr)| expr).collect()
            }
        }
    }
}

pub(super) const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];

pub(super) const PRODUCTS: [(&str, Operator); 4] = [
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("//", Operator::FloorDivide),
    ("%", Operator::Remainder),
];

/// `not` stands for the two words `not in`.
pub(super) const RELATIONS: [(&str, Relation); 8] = [
    ("==", Relation::Is(Comparison::Equal)),
    ("!=", Relation::Is(Comparison::NotEqual)),
    ("<", Relation::Is(Comparison::Less)),
    ("<=", Relation::Is(Comparison::LessOrEqual)),
    (">", Relation::Is(Comparison::Greater)),
    (">=", Relation::Is(Comparison::GreaterOrEqual)),
    ("in", Relation::In),
    ("not", Relation::NotIn),
];
