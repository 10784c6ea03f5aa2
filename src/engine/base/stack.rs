//! Room for deep recursion.

/// The stack grows when less than this is left.
const MIN_FREE_BYTES: usize = 256 * 1024;
const GROWTH_BYTES: usize = 4 * 1024 * 1024;

/// Runs `work`, growing the stack first if it is nearly full. Recursive code needs this, because a formula may chain
/// thousands of functions.
pub fn with_enough_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(MIN_FREE_BYTES, GROWTH_BYTES, work)
}
