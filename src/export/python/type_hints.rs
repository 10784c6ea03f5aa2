//! Python's type hints for a formula's types. A record and a table's row are each a `TypedDict`.

use crate::code::{Code, Language, Module, TypedField, VersionCode};
use engine::base::names::stable_hash;
use engine::base::wording::joined;
use engine::formula::Type;
use indexmap::IndexMap;

/// The type as text, without what the checker knows about the values of its texts.
fn shape(ty: &Type) -> String {
    match ty {
        Type::Record(fields) => {
            let fields = fields.iter().map(|(name, field_type)| format!("{name}:{}", shape(field_type)));
            format!("{{{}}}", joined(fields, ","))
        }
        Type::List(item) => format!("[{}]", shape(item)),
        _ => ty.describe().to_owned(),
    }
}

/// A name such as `Record_3fa1`, which is the same for every record with these fields.
pub(super) fn record_type_name(ty: &Type) -> String {
    format!("Record_{:04x}", stable_hash(&shape(ty)) & 0xffff)
}

pub(super) struct TypeHints<'a> {
    python: &'a dyn Language,
    module: &'a Module,
    /// The statement that defines each `TypedDict`, by its name. Each comes after those that it uses.
    typed_dicts: IndexMap<String, String>,
}

impl<'a> TypeHints<'a> {
    pub fn new(python: &'a dyn Language, module: &'a Module) -> Self {
        Self { python, module, typed_dicts: IndexMap::new() }
    }

    /// The hint for this type. Any `TypedDict` that it names is defined along the way.
    pub fn hint(&mut self, ty: &Type, version: &VersionCode) -> String {
        match ty {
            Type::Number | Type::Open(_) => "Number".to_owned(),
            // In the code, a table that is passed around is just `True`, and a function is its name.
            Type::Bool | Type::Table(_) | Type::Column { .. } => "bool".to_owned(),
            Type::Text(_) | Type::Function(_) => "str".to_owned(),
            Type::Range => "list[Number]".to_owned(),
            Type::List(item) => format!("list[{}]", self.hint(item, version)),
            Type::Row(table) | Type::Cell { table, .. } => {
                let table = &version.tables[*table];
                self.define(format!("Row_{}", table.name), &table.columns, version)
            }
            Type::Record(fields) => {
                let typed_field = |(name, field_type): &(String, Type)| TypedField {
                    name: name.clone(),
                    ty: field_type.clone(),
                    may_be_blank: self.module.optional_fields.contains(name),
                };
                let fields: Vec<TypedField> = fields.iter().map(typed_field).collect();
                self.define(record_type_name(ty), &fields, version)
            }
        }
    }

    /// Defines a `TypedDict` unless there is one of this name, and returns the name.
    fn define(&mut self, name: String, fields: &[TypedField], version: &VersionCode) -> String {
        let mut members = Vec::new();
        for field in fields {
            let or_none = if field.may_be_blank { " | None" } else { "" };
            members.push((field.name.clone(), Code::atom(self.hint(&field.ty, version) + or_none)));
        }
        let statement = format!("{name} = TypedDict(\"{name}\", {})", self.python.mapping(&members).text);
        self.typed_dicts.entry(name.clone()).or_insert(statement);
        name
    }

    /// The statements that define every `TypedDict` that a hint has named.
    pub fn definitions(&self) -> String {
        self.typed_dicts.values().map(|statement| format!("{statement}\n\n")).collect()
    }
}
