//! Numbers, the formula language, and grading what a formula predicts against what was seen.
//!
//! Each module uses only those before it in this list.

// The blank lines keep rustfmt from sorting the list.
pub mod base;

pub mod files;

pub mod number;

pub mod schema;

pub mod columns;

pub mod tables;

pub mod formula;

pub mod odds;

pub mod grade;

pub mod unknowns;
