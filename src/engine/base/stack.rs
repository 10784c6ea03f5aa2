//! Room for deep recursion.

/// Runs `work` with room to recurse: a formula may chain thousands of functions.
pub fn deeper<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(256 << 10, 4 << 20, work)
}
