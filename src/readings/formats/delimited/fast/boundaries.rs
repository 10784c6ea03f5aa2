//! Finding where cells and lines end, with vector instructions.

use engine::base::limits::MAX_RECORD_BYTES;
use wide::u8x16;

/// The text is searched in blocks, with one bit of a `u64` for each byte.
const BLOCK_BYTES: usize = 64;
const VECTOR_BYTES: usize = 16;

// These are guesses at how dense a text is. They change only the speed.
const BYTES_PER_CELL: usize = 3;
const BYTES_PER_LINE: usize = 16;
const CELLS_PER_BLOCK: usize = 16;
const LINES_PER_BLOCK: usize = BLOCK_BYTES / BYTES_PER_LINE;

/// The offset just before the text. Adding 1 wraps it round to 0.
const BEFORE_TEXT: u32 = u32::MAX;
/// The first byte of U+FFFD, the character that stands for bytes in a wrong encoding.
const REPLACEMENT_FIRST_BYTE: u8 = 0xef;

/// The offsets in a text at which cells and lines end.
pub(super) struct Boundaries {
    /// Starts with `BEFORE_TEXT`, so that every cell lies between two neighbours.
    pub cells: Vec<u32>,
    pub lines: Vec<u32>,
}

/// Whether the fast way can read this text. It must have no quote, no sign of a wrong encoding and no CR but before an
/// LF. It must also be too short to hold a record that is over the limit.
#[multiversion::multiversion(targets("x86_64+avx2"))]
pub(super) fn is_simple(text: &str) -> bool {
    let bytes = text.as_bytes();
    let mut is_unusual = matches!(bytes.last(), Some(b'"' | 0 | b'\r') | None);
    let mut may_have_replacement = false;
    // The loop has no branch, so that the compiler can vectorise it.
    for (byte, next) in bytes.iter().zip(bytes.get(1..).unwrap_or_default()) {
        is_unusual |= (*byte == b'"') | (*byte == 0) | ((*byte == b'\r') & (*next != b'\n'));
        may_have_replacement |= *byte == REPLACEMENT_FIRST_BYTE;
    }
    !(is_unusual || (may_have_replacement && text.contains('\u{fffd}')) || bytes.len() > MAX_RECORD_BYTES)
}

#[multiversion::multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
pub(super) fn find_boundaries(bytes: &[u8], separator: u8) -> Boundaries {
    let mut boundaries = Boundaries {
        cells: Vec::with_capacity(bytes.len() / BYTES_PER_CELL),
        lines: Vec::with_capacity(bytes.len() / BYTES_PER_LINE),
    };
    boundaries.cells.push(BEFORE_TEXT);
    let (blocks, rest) = bytes.as_chunks::<BLOCK_BYTES>();
    let mut last_block = [0; BLOCK_BYTES];
    last_block[..rest.len()].copy_from_slice(rest);
    if !bytes.ends_with(b"\n") {
        last_block[rest.len()] = b'\n';
    }
    for (block_index, block) in blocks.iter().chain([&last_block]).enumerate() {
        let mut separators = 0;
        let mut newlines = 0;
        for (index, vector) in block.as_chunks::<VECTOR_BYTES>().0.iter().enumerate() {
            let vector = u8x16::from(*vector);
            separators |=
                (vector.cmp_eq(u8x16::splat(separator)).move_mask() as u64) << (VECTOR_BYTES * index);
            newlines |= (vector.cmp_eq(u8x16::splat(b'\n')).move_mask() as u64) << (VECTOR_BYTES * index);
        }
        let block_start = (block_index * BLOCK_BYTES) as u32;
        push_offsets::<CELLS_PER_BLOCK>(separators | newlines, block_start, &mut boundaries.cells);
        push_offsets::<LINES_PER_BLOCK>(newlines, block_start, &mut boundaries.lines);
    }
    boundaries
}

/// Pushes the offset of each bit that is set. It writes `AT_ONCE` offsets at a time and then drops those too many,
/// because a loop over the exact count would end in a mispredicted branch.
#[inline(always)]
fn push_offsets<const AT_ONCE: usize>(mut bits: u64, block_start: u32, offsets: &mut Vec<u32>) {
    let final_length = offsets.len() + bits.count_ones() as usize;
    loop {
        let mut group = [0; AT_ONCE];
        for offset in &mut group {
            *offset = block_start + bits.trailing_zeros();
            // This clears the lowest bit that is set.
            bits &= bits.wrapping_sub(1);
        }
        offsets.extend_from_slice(&group);
        if bits == 0 {
            break;
        }
    }
    offsets.truncate(final_length);
}
