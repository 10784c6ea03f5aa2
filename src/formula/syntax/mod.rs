//! From text to a tree, and back.

mod edits;
mod expressions;
mod lexer;
mod parser;
mod print;
mod tree;

pub(crate) use edits::Edits;
pub(crate) use parser::{parse_expression, parse_file};
pub(crate) use print::quoted_literal;
pub(crate) use tree::{
    Arm, Body, Call, Comparison, Definition, Each, Expr, ExprKind, Loop, Name, Operator, Relation, Span,
};
