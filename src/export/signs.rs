//! The signs that every target shares.

use engine::formula::syntax::Comparison;

/// Targets differ only in how they write "equal" and "not equal".
pub(super) fn comparison_sign(comparison: Comparison, [equal, unequal]: [&str; 2]) -> &str {
    match comparison {
        Comparison::Equal => equal,
        Comparison::NotEqual => unequal,
        Comparison::Less => "<",
        Comparison::LessOrEqual => "<=",
        Comparison::Greater => ">",
        Comparison::GreaterOrEqual => ">=",
    }
}
