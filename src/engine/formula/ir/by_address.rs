//! A shared value that is compared and hashed by its address.

use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::sync::Arc;

/// With this an operation can be hashed cheaply, whatever it carries. Two are equal only if one is a clone of the
/// other.
#[derive(Debug)]
pub struct ByAddress<T>(Arc<T>);

impl<T> ByAddress<T> {
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }

    pub fn to_arc(&self) -> Arc<T> {
        self.0.clone()
    }
}

impl<T> Deref for ByAddress<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T> Clone for ByAddress<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> PartialEq for ByAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl<T> Eq for ByAddress<T> {}

impl<T> Hash for ByAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}
