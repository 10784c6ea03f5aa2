//! What Lua code can ask Rust to do for it.

use engine::base::limits::MIB;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Starts each line of standard error that comes from Lua's `print`, so that the parent can tell it from an error.
pub(crate) const PRINT_PREFIX: &str = "print: ";
const MOST_BYTES_PRINTED: u64 = MIB as u64;

pub(super) fn print(text: &str) {
    static BYTES_PRINTED: AtomicU64 = AtomicU64::new(0);
    for line in text.split('\n') {
        let length = line.len() as u64;
        let printed_before = BYTES_PRINTED.fetch_add(length + 1, Relaxed);
        if printed_before + length < MOST_BYTES_PRINTED {
            eprintln!("{PRINT_PREFIX}{line}");
        } else if printed_before <= MOST_BYTES_PRINTED {
            eprintln!("{PRINT_PREFIX}(the rest of what Lua prints is left out)");
        }
    }
}

/// One operation of LuaJIT's `bit` library, on signed 32-bit numbers.
pub(super) fn bit_operation(name: &[u8], a: f64, b: f64) -> i32 {
    let a = to_bit(a);
    let b = to_bit(b);
    match name {
        b"band" => a & b,
        b"bor" => a | b,
        b"bxor" => a ^ b,
        b"lshift" => a.wrapping_shl(b as u32),
        b"rshift" => (a as u32).wrapping_shr(b as u32) as i32,
        b"arshift" => a.wrapping_shr(b as u32),
        b"rol" => a.rotate_left(b as u32),
        b"ror" => a.rotate_right(b as u32),
        b"bnot" => !a,
        b"bswap" => a.swap_bytes(),
        // This is `tobit`.
        _ => a,
    }
}

/// Rounds the number and keeps its lowest 32 bits, just as LuaJIT does.
fn to_bit(number: f64) -> i32 {
    /// 2^52 + 2^51. A sum with this has no fraction left, and its lowest bits are those of the whole number.
    const ROUNDING_BIAS: f64 = 6_755_399_441_055_744.0;
    (number + ROUNDING_BIAS).to_bits() as i32
}
