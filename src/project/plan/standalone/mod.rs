//! A suite with no config, as in `theorycheck check hits.csv -e 'damage = 4 * STR'`.
//!
//! Its schema is inferred. A name that the formulas use without defining it is an input, and a step that has a column
//! in the sets is an output.

mod inference;
mod needs;
mod other_columns;
mod schema;
mod suite;

pub(super) use suite::standalone_suite;
