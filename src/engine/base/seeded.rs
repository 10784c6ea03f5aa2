//! Random choices and hashes that come out the same on every machine.
//!
//! fastrand's `usize`, `choice` and `shuffle`, and rustc-hash's hasher, all give other results where `usize` has
//! 32 bits, as in WebAssembly. So whatever may change a result goes through this file.

use std::ops::RangeBounds;

/// Random choices that depend only on the seed.
#[derive(Clone, Debug)]
pub struct Seeded(fastrand::Rng);

impl Seeded {
    pub fn new(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// A random position in a list of this length, which must not be 0.
    pub fn index(&mut self, length: usize) -> usize {
        self.0.u64(..length as u64) as usize
    }

    pub fn choice<I: IntoIterator<IntoIter: ExactSizeIterator>>(&mut self, items: I) -> Option<I::Item> {
        let mut items = items.into_iter();
        if items.len() == 0 { None } else { items.nth(self.index(items.len())) }
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in 1..items.len() {
            items.swap(last, self.index(last + 1));
        }
    }

    pub fn u64(&mut self, range: impl RangeBounds<u64>) -> u64 {
        self.0.u64(range)
    }

    pub fn i64(&mut self, range: impl RangeBounds<i64>) -> i64 {
        self.0.i64(range)
    }

    /// A number that is at least 0 and less than 1.
    pub fn f64(&mut self) -> f64 {
        self.0.f64()
    }

    pub fn bool(&mut self) -> bool {
        self.0.bool()
    }
}

/// A hash with 64 bits on every machine, which is wide enough to be compared in place of the words themselves.
pub fn fingerprint(words: impl IntoIterator<Item = u64>) -> u64 {
    let step = |so_far: u64, word: u64| xxhash_rust::xxh3::xxh3_64_with_seed(&word.to_le_bytes(), so_far);
    words.into_iter().fold(0, step)
}
