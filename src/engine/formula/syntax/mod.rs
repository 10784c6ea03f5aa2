//! Parses a formula's text into a tree, and prints a tree as text again.

mod cursor;
mod edits;
mod expressions;
mod lexer;
mod print;
mod renaming;
mod slips;
mod statements;
mod tree;

pub use edits::Edits;
pub use expressions::parse_expression;
pub use print::quoted_literal;
pub use renaming::with_name_changed;
pub use statements::{KEYWORDS, parse_file};
pub use tree::Layout;
pub use tree::{
    Arm, Body, Call, Comparison, Definition, Each, Expr, ExprKind, Loop, Name, Operator, Relation, Span,
};
