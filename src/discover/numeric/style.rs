//! Whether a search is free to rewrite the formula, or is mending an author's.

use super::algebra::{loose, short, trimmed};
use super::signs::positive;
use super::term::{Op, Term};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Style {
    /// Every constant is fitted anew after each change.
    Fresh,
    /// Only what a change brings in is fitted, and the rest stays as it is written.
    Mending,
}

impl Style {
    pub fn to_fit(self, term: &Term) -> Term {
        if self == Self::Fresh { loose(&short(term)) } else { trimmed(term) }
    }

    /// In bits, what a change must save.
    pub fn least_gain(self) -> f64 {
        if self == Self::Fresh { 0.01 } else { 8.0 }
    }

    /// An author's cap stays even if no reading reaches it, since it may be known from elsewhere.
    pub fn may_lessen(self, node: &Term) -> bool {
        self == Self::Fresh || !matches!(node.op, Op::Min | Op::Max)
    }

    pub fn tidied(self, term: &Term) -> Term {
        if self == Self::Fresh { short(&positive(&short(term))) } else { trimmed(term) }
    }
}
