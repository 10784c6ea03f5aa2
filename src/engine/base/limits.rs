//! The bounds that make a stranger's files safe to run. `docs/limits.md` lists them for users.

use std::time::Duration;

pub const MIB: usize = 1 << 20;

pub const SOURCE_BYTES: usize = MIB;
pub const LUA_SOURCE_BYTES: usize = 16 * MIB;
pub const TABLE_BYTES: usize = 64 * MIB;
pub const RECORD_BYTES: usize = MIB;
pub const WORKBOOK_BYTES: usize = 256 * MIB;
pub const LUA_MEMORY_BYTES: usize = 256 * MIB;
pub const ODS_CELLS: u64 = 1_000_000;

pub const NESTING: usize = 200;
pub const OPERATIONS: u64 = 1_000_000;
pub const OPERATIONS_OVER_DRAWS: u64 = 100_000_000;
pub const DRAWS: u64 = 1_000_000;
pub const STATES: u64 = 1_000_000;
pub const COMBINATIONS: u64 = 10_000_000;
/// In simple operations, for each set of unknowns that readings tie together.
pub const SOLVING_EFFORT: u64 = 100_000_000_000;
pub const NUMBER_BITS: u64 = 4096;
/// The largest power of ten that fits in `NUMBER_BITS`.
pub const NUMBER_DIGITS: i64 = 1233;

pub const SILENCE: Duration = Duration::from_secs(10);
pub const PROBLEMS_LISTED: usize = 100;

pub const TOO_LARGE: &str = "the number is past the limit of 4,096 bits";
pub const USE_FLOATS: &str = "if the game uses floating point, start the formula with `numbers f64`";
pub const TOO_MANY_OPERATIONS: &str = "past the limit of 1,000,000 operations for one reading";
pub const TOO_LARGE_EXPANDED: &str =
    "with its functions expanded, this formula is past the limit of 1,000,000 operations for one reading";
pub const TOO_MANY_DRAWS: &str = "past the limit of 1,000,000 draws for one reading";
pub const TOO_MANY_STATES: &str = "past the limit of 1,000,000 different running states for one reading";
pub const TOO_UNLIKELY: &str = "past the limit of 1,000,000 draws for one reading: it needs values of `successes` that are too unlikely to be tried";
pub const NOT_TRIED: &str = "not tried, since those before it are all past a limit";
pub const TOO_MANY_COMBINATIONS: &str = "these ranges are past the limit of 10,000,000 combinations";
pub const TOO_MUCH_DRAWING: &str =
    "past the limit of 100,000,000 operations over all the draws of one reading";
pub const RECORD_TOO_LONG: &str = "this record is past the limit of 1 MiB";
pub const TOO_MUCH_SOLVING: &str = "past the limit on work, as there are too many combinations to try";
