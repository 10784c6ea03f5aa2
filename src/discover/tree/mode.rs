//! Whether a search is free to rewrite the formula, or is mending an author's.

use super::loosen::loosened;
use super::node::Tree;
use super::signs::with_fewest_minus_signs;
use super::simplify::{simplified, trimmed};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Mode {
    /// Every constant is fitted anew after each change.
    Fresh,
    /// Only what a change brings in is fitted, and the rest stays as it is written.
    Mending,
}

impl Mode {
    /// The form in which a tree has its constants fitted.
    pub fn ready_to_fit(self, tree: &Tree) -> Tree {
        match self {
            Self::Fresh => loosened(&simplified(tree)),
            Self::Mending => trimmed(tree),
        }
    }

    /// The form in which a tree is judged and shown.
    pub fn tidied(self, tree: &Tree) -> Tree {
        match self {
            Self::Fresh => simplified(&with_fewest_minus_signs(&simplified(tree))),
            Self::Mending => trimmed(tree),
        }
    }

    /// An author's cap stays even if no reading reaches it, since it may be known from elsewhere.
    pub fn may_shrink(self, node: &Tree) -> bool {
        self == Self::Fresh || !node.is_limit()
    }
}
