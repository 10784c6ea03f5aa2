//! Reading a short cell as one machine word, in place of a byte at a time.
//!
//! A whole word is loaded from the cell's start, so these functions give up on a cell near the end of the text.

use engine::columns::Tag;
use engine::schema::Cell;

const WORD_BYTES: usize = size_of::<u64>();

/// Parses a cell of one to eight digits. Returns `None` for any other cell.
#[inline(always)]
pub(super) fn parse_digits(bytes: &[u8], start: usize, length: usize) -> Option<i64> {
    const ASCII_ZEROS: u64 = u64::from_le_bytes([b'0'; WORD_BYTES]);
    const HIGH_BITS: u64 = u64::from_le_bytes([0x80; WORD_BYTES]);
    /// Adding this sets the high bit of each byte that is 10 or more.
    const TEN_TO_HIGH_BIT: u64 = u64::from_le_bytes([0x80 - 10; WORD_BYTES]);

    if !(1..=WORD_BYTES).contains(&length) {
        return None;
    }
    let word = u64::from_le_bytes(*bytes.get(start..)?.first_chunk()?);
    // Each byte becomes its digit's value. The shift drops what follows the cell, and brings in leading zeros.
    let digits = (word ^ ASCII_ZEROS) << (64 - 8 * length);
    if (digits.wrapping_add(TEN_TO_HIGH_BIT) | digits) & HIGH_BITS != 0 {
        return None;
    }
    // Each step joins neighbours: digits into pairs, pairs into fours, and fours into the whole number.
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    Some((fours.wrapping_mul(10_000 << 32 | 1) >> 32) as i64)
}

/// A text of up to fifteen bytes as one number. The fast way reads no text with a NUL, so zeros can pad it.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct PackedText(u128);

impl PackedText {
    /// No cell has this value, since a cell's sixteenth byte is always padding.
    const NO_TEXT: Self = Self(u128::MAX);

    #[inline(always)]
    pub fn new(bytes: &[u8], start: usize, length: usize) -> Option<Self> {
        /// For each length, the mask that keeps that many bytes.
        const MASKS: [u128; 16] = {
            let mut masks = [0; 16];
            let mut length = 1;
            while length < masks.len() {
                masks[length] = masks[length - 1] << 8 | 0xff;
                length += 1;
            }
            masks
        };
        Some(Self(u128::from_le_bytes(*bytes.get(start..)?.first_chunk()?) & MASKS.get(length)?))
    }

    /// A hash of `CACHE_BITS` bits, by Fibonacci hashing.
    #[inline(always)]
    fn cache_index(self) -> usize {
        const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;
        /// This keeps two equal halves from cancelling each other.
        const ROTATION: u32 = 29;
        let halves = self.0 as u64 ^ ((self.0 >> 64) as u64).rotate_left(ROTATION);
        (halves.wrapping_mul(GOLDEN_RATIO) >> (u64::BITS - CACHE_BITS)) as usize
    }
}

const CACHE_BITS: u32 = 8;

/// Remembers how the short texts of one column were encoded, so that each is parsed only once. A new text simply
/// takes the place of an older one with the same hash.
pub(super) struct CellCache {
    entries: Box<[CacheEntry; 1 << CACHE_BITS]>,
    /// The cells that the entries' codes point to.
    pub pool: Vec<Cell>,
}

#[derive(Clone, Copy)]
struct CacheEntry {
    text: PackedText,
    tag: Tag,
    code: i64,
}

impl CellCache {
    pub fn new() -> Self {
        let empty = CacheEntry { text: PackedText::NO_TEXT, tag: Tag::Whole, code: 0 };
        Self { entries: Box::new([empty; 1 << CACHE_BITS]), pool: Vec::new() }
    }

    #[inline(always)]
    pub fn get(&self, text: PackedText) -> Option<(Tag, i64)> {
        let entry = &self.entries[text.cache_index()];
        if entry.text == text { Some((entry.tag, entry.code)) } else { None }
    }

    #[inline(always)]
    pub fn insert(&mut self, text: PackedText, tag: Tag, code: i64) {
        self.entries[text.cache_index()] = CacheEntry { text, tag, code };
    }
}

/// Remembers some short texts. Like `CellCache`, it may forget one, but never claims one that it was not given.
pub(super) struct SeenTexts(Box<[PackedText; 1 << CACHE_BITS]>);

impl SeenTexts {
    pub fn new() -> Self {
        Self(Box::new([PackedText::NO_TEXT; 1 << CACHE_BITS]))
    }

    #[inline(always)]
    pub fn contains(&self, text: PackedText) -> bool {
        self.0[text.cache_index()] == text
    }

    #[inline(always)]
    pub fn insert(&mut self, text: PackedText) {
        self.0[text.cache_index()] = text;
    }
}
