//! Types that nothing declares, worked out from how values are used.

use crate::base::stack::deeper;
use crate::formula::types::Type;

#[derive(Clone)]
enum Knowledge {
    Free,
    Bound(Type),
    /// A record, known so far by the fields that were asked of it.
    Fields(Vec<(String, Type)>),
}

/// What is known of each `Type::Open`.
#[derive(Default)]
pub(super) struct OpenTypes(Vec<Knowledge>);

impl OpenTypes {
    pub fn fresh(&mut self) -> Type {
        self.0.push(Knowledge::Free);
        Type::Open(self.0.len() - 1)
    }

    /// The type, as far as its outermost part is known.
    pub fn known(&self, ty: &Type) -> Type {
        let mut ty = ty;
        while let Type::Open(index) = ty
            && let Knowledge::Bound(bound) = &self.0[*index]
        {
            ty = bound;
        }
        ty.clone()
    }

    /// With no part left open; one that nothing constrains is a number.
    pub fn settled(&self, ty: &Type) -> Type {
        deeper(|| match self.known(ty) {
            Type::Open(index) => match &self.0[index] {
                Knowledge::Fields(fields) => self.settled_record(fields),
                _ => Type::Number,
            },
            Type::List(item) => Type::list_of(self.settled(&item)),
            Type::Record(fields) => self.settled_record(&fields),
            other => other,
        })
    }

    fn settled_record(&self, fields: &[(String, Type)]) -> Type {
        Type::Record(fields.iter().map(|(name, own)| (name.clone(), self.settled(own))).collect())
    }

    pub fn is_closed(&self, ty: &Type) -> bool {
        match self.known(ty) {
            Type::Open(_) => false,
            Type::List(item) => deeper(|| self.is_closed(&item)),
            Type::Record(fields) => fields.iter().all(|(_, own)| deeper(|| self.is_closed(own))),
            _ => true,
        }
    }

    /// The type of a field of an open type, which is thereby a record.
    pub fn field(&mut self, record: usize, name: &str) -> Type {
        let mut fields = self.fields_of(record);
        if let Some((_, ty)) = fields.iter().find(|(own, _)| own == name) {
            return ty.clone();
        }
        let ty = self.fresh();
        fields.push((name.to_owned(), ty.clone()));
        self.0[record] = Knowledge::Fields(fields);
        ty
    }

    fn fields_of(&self, index: usize) -> Vec<(String, Type)> {
        if let Knowledge::Fields(fields) = &self.0[index] { fields.clone() } else { Vec::new() }
    }

    fn contains(&self, ty: &Type, open: usize) -> bool {
        deeper(|| match self.known(ty) {
            Type::Open(index) => {
                index == open || self.fields_of(index).iter().any(|(_, own)| self.contains(own, open))
            }
            Type::List(item) => self.contains(&item, open),
            Type::Record(fields) => fields.iter().any(|(_, own)| self.contains(own, open)),
            _ => false,
        })
    }

    /// Makes two types the same, if they can be.
    pub fn unify(&mut self, first: &Type, second: &Type) -> bool {
        deeper(|| match (self.known(first), self.known(second)) {
            (Type::Open(a), Type::Open(b)) if a == b => true,
            (Type::Open(a), Type::Open(b)) if self.contains(first, b) || self.contains(second, a) => false,
            (Type::Open(index), other) | (other, Type::Open(index)) => self.bind(index, &other),
            (Type::List(a), Type::List(b)) => self.unify(&a, &b),
            (Type::Record(a), Type::Record(b)) => {
                a.len() == b.len()
                    && a.iter().zip(b.iter()).all(|(a, b)| a.0 == b.0 && self.unify(&a.1, &b.1))
            }
            (Type::Text(_), Type::Text(_)) => true,
            (a, b) => a == b,
        })
    }

    fn bind(&mut self, open: usize, ty: &Type) -> bool {
        if self.contains(ty, open) {
            return false;
        }
        for (name, own) in self.fields_of(open) {
            let theirs = match ty {
                Type::Open(record) => Some(self.field(*record, &name)),
                Type::Record(fields) => {
                    fields.iter().find(|(other, _)| *other == name).map(|(_, ty)| ty.clone())
                }
                _ => None,
            };
            if !theirs.is_some_and(|theirs| self.unify(&own, &theirs)) {
                return false;
            }
        }
        self.0[open] = Knowledge::Bound(ty.general());
        true
    }
}
