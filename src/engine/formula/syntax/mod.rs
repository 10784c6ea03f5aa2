//! From text to a tree, and back.

mod edits;
mod expressions;
mod lexer;
mod parser;
mod print;
mod tree;

pub use edits::Edits;
pub use parser::{parse_expression, parse_file};
pub use print::quoted_literal;
pub use tree::Layout;
pub use tree::{
    Arm, Body, Call, Comparison, Definition, Each, Expr, ExprKind, Loop, Name, Operator, Relation, Span,
};
