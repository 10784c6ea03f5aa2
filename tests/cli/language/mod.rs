//! The formula language.

mod draws;
mod earlier_rows;
mod expressions;
mod plain_evaluator;
mod real_bugs;
