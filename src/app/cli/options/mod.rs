//! The groups of options that several commands share. The doc comment of each option is its `--help` text.

mod calculator;
mod destination;
mod publishing;
mod scope;
mod search;

pub(super) use calculator::CalculatorOptions;
pub(super) use destination::{Destination, DestinationWithCsv, format_parser};
pub(super) use publishing::{PublishOptions, print_published_columns};
pub(super) use scope::{
    FileOptions, FormulaOptions, ReadingOptions, Scope, make_plan, split_values_and_files,
};
pub(super) use search::{ListLimits, SearchOptions, parse_budget, parse_share};
