//! The child process that runs a Lua version. It speaks the same protocol as a `command` version.
//!
//! Lua runs in a process of its own so that the parent can kill it. No hook inside Lua can stop a pattern that takes
//! for ever to match, or a `__gc` that loops.

use super::interpreter::{Interpreter, OUT_OF_MEMORY, read_source};
use super::lua51::Lua51;
use super::lua54::Lua54;
use engine::base::json::Json;
use engine::base::limits::MAX_SILENCE;
use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// The hidden command that makes theorycheck a worker.
pub(crate) const WORKER_COMMAND: &str = "lua-worker";

const WATCHDOG_INTERVAL: Duration = Duration::from_secs(1);
/// The code with which theorycheck ends on any problem.
const PROBLEM_EXIT_CODE: i32 = 2;

/// Goes up by one when a call into Lua starts, and again when it ends. So it is odd while Lua is running.
static CALL_COUNTER: AtomicU64 = AtomicU64::new(0);

pub(crate) enum WorkerMode {
    Lua51,
    /// With `integers`, a reading's whole numbers are given to Lua as integers, and not as floats.
    Lua54 {
        integers: bool,
    },
}

/// Answers the readings on standard input until it ends. An error is meant for standard error.
pub(crate) fn run_worker(files: &[PathBuf], mode: WorkerMode) -> Result<(), String> {
    std::thread::spawn(exit_if_lua_hangs);
    let lua: Box<dyn Interpreter> = match mode {
        WorkerMode::Lua51 => Box::new(Lua51::new()?),
        WorkerMode::Lua54 { integers } => Box::new(Lua54::new(integers)?),
    };
    // The interpreter is never closed, since that would run finalisers, which need not end.
    let lua = Box::leak(lua);
    for file in files {
        under_watchdog(|| lua.load(file, &read_source(file)?))?;
    }
    if !under_watchdog(|| lua.find_predict()) {
        let last_file = files.last().map_or(Path::new("it"), PathBuf::as_path);
        return Err(format!("{} does not define the function `predict(reading)`", last_file.display()));
    }
    let mut output = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let line = line.map_err(|error| error.to_string())?;
        let reading = Json::parse(&line).map_err(|error| error.message)?;
        let answer = match under_watchdog(|| lua.predict(&reading, seed_for(&line))) {
            Ok(answer) => answer,
            Err(cause) if cause == OUT_OF_MEMORY => return Err(cause),
            Err(cause) => serde_json::json!({ "error": cause }).to_string(),
        };
        writeln!(output, "{answer}").map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn under_watchdog<T>(call: impl FnOnce() -> T) -> T {
    CALL_COUNTER.fetch_add(1, Relaxed);
    let result = call();
    CALL_COUNTER.fetch_add(1, Relaxed);
    result
}

/// The parent kills a worker that stays silent for too long. In case the parent is gone, the worker ends itself after
/// twice that time in one call.
fn exit_if_lua_hangs() {
    let mut last_count = 0;
    let mut last_change = Instant::now();
    loop {
        std::thread::sleep(WATCHDOG_INTERVAL);
        let count = CALL_COUNTER.load(Relaxed);
        let is_lua_running = count % 2 == 1;
        if count != last_count {
            last_count = count;
            last_change = Instant::now();
        } else if is_lua_running && last_change.elapsed() > 2 * MAX_SILENCE {
            std::process::exit(PROBLEM_EXIT_CODE);
        }
    }
}

/// The seed is a hash of the reading itself, so that its place in its file does not matter. The hash is FNV-1a, written
/// out here so that no update of a library can change it.
fn seed_for(line: &str) -> i64 {
    const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
    const FNV_PRIME: u64 = 0x100_0000_01b3;
    let mut hash = FNV_OFFSET_BASIS;
    for byte in line.bytes() {
        hash = (hash ^ u64::from(byte)).wrapping_mul(FNV_PRIME);
    }
    hash as i64
}
