//! Keeping what was read, for a program that grades the same files again and again.

use crate::formats::Piece;
use crate::sets::Set;
use engine::schema::Schema;
use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

/// Its owner must drop it when a file of readings, a lookup's table or the config changes.
#[derive(Default)]
pub struct ReadingMemory(Mutex<HashMap<String, Remembered>>);

struct Remembered {
    /// A formula's unknowns and look-backs are inputs too, so the schema can change with the formula.
    schema: String,
    pieces: Vec<Piece>,
}

impl ReadingMemory {
    pub(super) fn pieces(&self, set: &Set, schema: &Schema, read: impl FnOnce() -> Vec<Piece>) -> Vec<Piece> {
        let key = format!("{:?}", (&set.name, &set.facts.sheet, set.facts.range));
        let schema = format!("{schema:?}");
        let by_set = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(remembered) = by_set().get(&key).filter(|remembered| remembered.schema == schema) {
            return remembered.pieces.clone();
        }
        let pieces = read();
        by_set().insert(key, Remembered { schema, pieces: pieces.clone() });
        pieces
    }
}
