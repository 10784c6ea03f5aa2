//! LibreOffice's format.

mod cells;
mod survey;

pub(super) use cells::visit_sheets;
