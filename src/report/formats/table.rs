//! A table of words, which a terminal, Markdown and the page each lay out in their own way.

use engine::schema::Field;

#[derive(Clone, Copy)]
pub struct Column<'a> {
    pub title: &'a str,
    /// Numbers are aligned to the right.
    pub is_numeric: bool,
}

impl<'a> Column<'a> {
    pub const fn text(title: &'a str) -> Self {
        Self { title, is_numeric: false }
    }

    pub const fn numeric(title: &'a str) -> Self {
        Self { title, is_numeric: true }
    }

    pub fn of_field(field: &'a Field) -> Self {
        Self { title: &field.name, is_numeric: field.kind.is_numeric() }
    }
}

pub struct Table<'a> {
    pub columns: Vec<Column<'a>>,
    pub rows: Vec<Vec<String>>,
}

impl<'a> Table<'a> {
    pub fn new(columns: impl IntoIterator<Item = Column<'a>>) -> Self {
        Self { columns: columns.into_iter().collect(), rows: Vec::new() }
    }
}
