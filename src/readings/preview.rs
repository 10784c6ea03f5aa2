//! The top of a file, as text.

/// A file's column names and first rows, as text, read with no schema.
#[derive(Default)]
pub(crate) struct Preview {
    pub names: Vec<String>,
    pub rows: Vec<Vec<String>>,
    pub semicolons: bool,
}

impl Preview {
    pub(super) const ROWS: usize = 5000;
}
