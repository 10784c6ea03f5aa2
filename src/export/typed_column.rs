//! A column of a formula's table, with the type that it is read as.

use engine::formula::{BoundTable, Type};

/// A formula may read one column in several ways, say as a number and as a text. An export holds the column once
/// for each.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct TypedColumn {
    pub index: usize,
    pub ty: Type,
}

impl TypedColumn {
    pub fn new(index: usize, ty: &Type) -> Self {
        Self { index, ty: ty.clone() }
    }

    /// The column with the type that its cells appear to have.
    pub fn as_written(table: &BoundTable, index: usize) -> Self {
        Self { index, ty: table.type_as_written(index) }
    }

    pub fn is_as_written(&self, table: &BoundTable) -> bool {
        self.ty == table.type_as_written(self.index)
    }

    /// Its name in plain code and in a sheet: `power` as written, or `power_text` where it is read as a text.
    pub fn title(&self, table: &BoundTable) -> String {
        let name = table.column_name(self.index);
        if name.is_empty() {
            return "key".to_owned();
        }
        if self.is_as_written(table) {
            return name.to_owned();
        }
        let suffix = match &self.ty {
            Type::Number => "number",
            Type::Bool => "flag",
            Type::Text(_) => "text",
            Type::List(item) if **item == Type::Number => "numbers",
            Type::List(item) if **item == Type::Bool => "flags",
            _ => "list",
        };
        format!("{name}_{suffix}")
    }
}
