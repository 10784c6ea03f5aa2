//! Names and texts as people type them: comparing them, hashing them, and suggesting the one that was meant.

mod folding;
mod hashing;
mod identifiers;
mod suggestions;

pub(crate) use folding::from_full_width;
pub use folding::{caseless, fold_name, fold_text, tidy, trim};
pub use hashing::{stable_hash, text_code};
pub use identifiers::{RESERVED_WORDS, continues_identifier, is_identifier, starts_identifier};
pub use suggestions::{closest, suggestion};
