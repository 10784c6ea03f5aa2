//! Numbers that stand for texts.

use super::folding::fold_text;

/// A hash of 60 bits, so it is never negative. Snapshots depend on it, so it must never change.
pub fn stable_hash(text: &str) -> i64 {
    const SEED: u64 = 0xcbf2_9ce4_8422_2325;
    const MULTIPLIER: u64 = 0x9e37_79b9_7f4a_7c15;
    const END_OF_TEXT: [u8; 2] = [0xff; 2];
    const BITS_KEPT: u32 = 60;

    let mut hash = SEED;
    for byte in text.bytes().chain(END_OF_TEXT) {
        hash = (hash ^ u64::from(byte)).wrapping_mul(MULTIPLIER);
        hash ^= hash >> 32;
    }
    (hash >> (u64::BITS - BITS_KEPT)) as i64
}

/// The number that stands for a text wherever only numbers can go. Texts that fold alike have the same code.
pub fn text_code(text: &str) -> i64 {
    stable_hash(&fold_text(text))
}
