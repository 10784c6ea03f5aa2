//! What Lua code can ask of its host.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// Starts each line of standard error that comes from Lua's `print`.
pub(crate) const PRINTED: &str = "print: ";
const PRINTED_BYTES: u64 = 1 << 20;

pub(super) fn print(text: &str) {
    static SO_FAR: AtomicU64 = AtomicU64::new(0);
    for line in text.split('\n') {
        match SO_FAR.fetch_add(line.len() as u64 + 1, Relaxed) {
            before if before > PRINTED_BYTES => {}
            before if before + line.len() as u64 >= PRINTED_BYTES => {
                eprintln!("{PRINTED}(the rest of what Lua prints is left out)")
            }
            _ => eprintln!("{PRINTED}{line}"),
        }
    }
}

/// One operation of LuaJIT's `bit` library, on signed 32-bit numbers.
pub(super) fn bit_operation(name: &[u8], a: f64, b: f64) -> i32 {
    // As LuaJIT does it: the sum has no fraction left, and its lowest bits are the whole number's.
    let [a, b] = [a, b].map(|number| (number + 6_755_399_441_055_744.0).to_bits() as i32);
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
        _ => a,
    }
}
