//! Waiting for a file that another program has open.
//!
//! Windows refuses to replace or remove such a file. A virus scanner or a search indexer opens every new
//! file for a moment, so the first refusal means little.

use engine::files::may_be_busy;
use std::io;
use std::time::Duration;

const PAUSE: Duration = Duration::from_millis(10);
/// With the pauses, this makes two seconds in all.
const MOST_RETRIES: u32 = 200;

pub(crate) fn retry_while_busy<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    for _ in 0..MOST_RETRIES {
        match attempt() {
            Err(error) if may_be_busy(&error) => std::thread::sleep(PAUSE),
            outcome => return outcome,
        }
    }
    attempt()
}
