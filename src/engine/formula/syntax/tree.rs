//! A formula's text as a tree. Chains of operators are flat lists, so their length costs no depth.

use crate::number::{Model, Number};
use std::ops::Range;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Span {
    /// Which of the formula's files.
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
    /// The path, and the whole statement.
    pub extends: Option<(Name, Span)>,
    pub numbers: Option<(Model, Span)>,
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
    Step(Expr),
    Function(Vec<Name>, Expr),
    Param { value: Expr, choices: Option<Expr> },
    Table { path: Name, keys: Vec<Name> },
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
    /// At its span.
    Written,
    /// At its span, which includes brackets around it.
    Bracketed,
    /// Nowhere: an edit made it.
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
    /// `a ^ -b ^ c`, each exponent with whether a minus stands before it and all that follows.
    Power(Box<Expr>, Vec<(bool, Expr)>),
    Compare(Box<Expr>, Vec<(Relation, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Vec<(Expr, Expr)>, Box<Expr>),
    Match(Box<Expr>, Vec<Arm>),
    Pipeline(Box<Expr>, Vec<Call>),
    Call(Call),
    /// A step, with some inputs replaced.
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

#[derive(Clone, Debug)]
pub struct Arm {
    /// Empty for `_`.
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
        let (mut names, mut waiting) = (Vec::new(), vec![self]);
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
            ExprKind::List(all) | ExprKind::And(all) | ExprKind::Or(all) => all.iter().collect(),
            ExprKind::Each(each) => {
                let loops = each.loops.iter().flat_map(|own| std::iter::once(&own.list).chain(&own.filter));
                std::iter::once(&each.item).chain(loops).collect()
            }
            ExprKind::Index(owner, keys) => std::iter::once(&**owner).chain(keys).collect(),
            ExprKind::Range { low, high, step } => {
                [&**low, high].into_iter().chain(step.as_deref()).collect()
            }
            ExprKind::Negate(inner) | ExprKind::Not(inner) | ExprKind::Field(inner, _) => vec![inner],
            ExprKind::Arithmetic(first, rest) => chain(first, rest),
            ExprKind::Power(first, rest) => chain(first, rest),
            ExprKind::Compare(first, rest) => chain(first, rest),
            ExprKind::If(branches, otherwise) => {
                branches.iter().flat_map(|(a, b)| [a, b]).chain([&**otherwise]).collect()
            }
            ExprKind::Match(subject, arms) => std::iter::once(&**subject)
                .chain(arms.iter().flat_map(|arm| arm.patterns.iter().chain([&arm.value])))
                .collect(),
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
