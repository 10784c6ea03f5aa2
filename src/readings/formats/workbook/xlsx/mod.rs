//! Excel's format.

mod cells;
mod hidden_rows;
mod number_format;

pub(super) use cells::visit_sheets;
