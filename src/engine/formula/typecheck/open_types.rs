//! Works out the types that nothing declares, from how values are used.

use crate::base::stack::with_enough_stack;
use crate::formula::types::Type;

/// What is known of one open type.
#[derive(Clone)]
enum Knowledge {
    Nothing,
    /// It is the same as this type, which may itself be open.
    SameAs(Type),
    /// It is a record that has at least these fields.
    HasFields(Vec<(String, Type)>),
}

/// What is known of each `Type::Open`, by its index.
#[derive(Default)]
pub(super) struct OpenTypes(Vec<Knowledge>);

impl OpenTypes {
    /// A new open type, of which nothing is known.
    pub fn fresh(&mut self) -> Type {
        self.0.push(Knowledge::Nothing);
        Type::Open(self.0.len() - 1)
    }

    /// What an open type has turned out to be, if anything. The types of its items and fields are left as they are.
    pub fn known_so_far<'a>(&'a self, mut ty: &'a Type) -> Type {
        while let Type::Open(index) = ty
            && let Knowledge::SameAs(same) = &self.0[*index]
        {
            ty = same;
        }
        ty.clone()
    }

    /// The type with no part left open. A part of which nothing is known is taken to be a number.
    pub fn finalized(&self, ty: &Type) -> Type {
        with_enough_stack(|| match self.known_so_far(ty) {
            Type::Open(index) => match &self.0[index] {
                Knowledge::HasFields(fields) => self.finalized_record(fields),
                _ => Type::Number,
            },
            Type::List(item) => Type::list_of(self.finalized(&item)),
            Type::Record(fields) => self.finalized_record(&fields),
            simple => simple,
        })
    }

    fn finalized_record(&self, fields: &[(String, Type)]) -> Type {
        Type::Record(fields.iter().map(|(name, ty)| (name.clone(), self.finalized(ty))).collect())
    }

    pub fn is_fully_known(&self, ty: &Type) -> bool {
        match self.known_so_far(ty) {
            Type::Open(_) => false,
            Type::List(item) => with_enough_stack(|| self.is_fully_known(&item)),
            Type::Record(fields) => {
                fields.iter().all(|(_, field)| with_enough_stack(|| self.is_fully_known(field)))
            }
            _ => true,
        }
    }

    /// Notes that the open type is a record with this field, and returns the field's type.
    pub fn require_field(&mut self, open: usize, name: &str) -> Type {
        let mut fields = self.fields_of(open);
        if let Some(ty) = field_type(&fields, name) {
            return ty.clone();
        }
        let ty = self.fresh();
        fields.push((name.to_owned(), ty.clone()));
        self.0[open] = Knowledge::HasFields(fields);
        ty
    }

    fn fields_of(&self, open: usize) -> Vec<(String, Type)> {
        if let Knowledge::HasFields(fields) = &self.0[open] { fields.clone() } else { Vec::new() }
    }

    /// Whether the open type occurs anywhere in `ty`. Making the two the same would then give an endless type.
    fn occurs_in(&self, open: usize, ty: &Type) -> bool {
        let occurs_in_fields =
            |fields: &[(String, Type)]| fields.iter().any(|(_, field)| self.occurs_in(open, field));
        with_enough_stack(|| match self.known_so_far(ty) {
            Type::Open(index) => index == open || occurs_in_fields(&self.fields_of(index)),
            Type::List(item) => self.occurs_in(open, &item),
            Type::Record(fields) => occurs_in_fields(&fields),
            _ => false,
        })
    }

    /// Makes two types the same, and says whether that was possible.
    pub fn unify(&mut self, first: &Type, second: &Type) -> bool {
        with_enough_stack(|| match (self.known_so_far(first), self.known_so_far(second)) {
            (Type::Open(a), Type::Open(b)) if a == b => true,
            (Type::Open(a), Type::Open(b)) if self.occurs_in(b, first) || self.occurs_in(a, second) => false,
            (Type::Open(open), ty) | (ty, Type::Open(open)) => self.set_same_as(open, &ty),
            (Type::List(a), Type::List(b)) => self.unify(&a, &b),
            (Type::Record(a), Type::Record(b)) => self.unify_fields(&a, &b),
            (Type::Text(_), Type::Text(_)) => true,
            (a, b) => a == b,
        })
    }

    fn unify_fields(&mut self, first: &[(String, Type)], second: &[(String, Type)]) -> bool {
        first.len() == second.len()
            && first.iter().zip(second).all(|((first_name, first_type), (second_name, second_type))| {
                first_name == second_name && self.unify(first_type, second_type)
            })
    }

    /// Fails unless `ty` can have every field that the open type is known to have.
    fn set_same_as(&mut self, open: usize, ty: &Type) -> bool {
        if self.occurs_in(open, ty) {
            return false;
        }
        for (name, required) in self.fields_of(open) {
            let found = match ty {
                Type::Open(record) => Some(self.require_field(*record, &name)),
                Type::Record(fields) => field_type(fields, &name).cloned(),
                _ => None,
            };
            if !found.is_some_and(|found| self.unify(&required, &found)) {
                return false;
            }
        }
        self.0[open] = Knowledge::SameAs(ty.general());
        true
    }
}

pub(super) fn field_type<'a>(fields: &'a [(String, Type)], wanted: &str) -> Option<&'a Type> {
    fields.iter().find(|(name, _)| name == wanted).map(|(_, ty)| ty)
}
