//! The child process that runs a Lua version. It speaks the same protocol as a command, so that its
//! parent can kill it: no hook inside Lua stops a pattern bomb or a looping `__gc`.

use std::io::{BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::interpreter::{Interpreter, OUT_OF_MEMORY, read_code};
use super::lua51::Lua51;
use super::lua54::Lua54;
use engine::base::json::Json;
use engine::base::limits::SILENCE;

pub(crate) const WORKER_COMMAND: &str = "lua-worker";

/// Odd while Lua is running, and never the same for two pieces of work.
static ACTIVITY: AtomicU64 = AtomicU64::new(0);

/// Answers standard input's readings until it ends. An error is for standard error.
pub(crate) fn run_worker(files: &[PathBuf], is_51: bool, integers: bool) -> Result<(), String> {
    std::thread::spawn(watch);
    let lua: Box<dyn Interpreter> =
        if is_51 { Box::new(Lua51::new()?) } else { Box::new(Lua54::new(integers)?) };
    // Closing the state would run finalisers, which need not end.
    let lua = Box::leak(lua);
    for file in files {
        busy(|| lua.load(file, &read_code(file)?))?;
    }
    if !busy(|| lua.find_predict()) {
        let last = files.last().map_or(Path::new("it"), PathBuf::as_path);
        return Err(format!("{} does not define the function `predict(reading)`", last.display()));
    }
    let mut output = std::io::stdout().lock();
    for line in std::io::stdin().lock().lines() {
        let line = line.map_err(|error| error.to_string())?;
        let reading = Json::parse(&line).map_err(|error| error.message)?;
        let answer = match busy(|| lua.predict(&reading, seed(&line))) {
            Ok(answer) => answer,
            Err(cause) if cause == OUT_OF_MEMORY => return Err(cause),
            Err(cause) => serde_json::json!({ "error": cause }).to_string(),
        };
        writeln!(output, "{answer}").map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn busy<T>(work: impl FnOnce() -> T) -> T {
    ACTIVITY.fetch_add(1, Relaxed);
    let result = work();
    ACTIVITY.fetch_add(1, Relaxed);
    result
}

/// Ends this process if one piece of work far outlasts the limit, in case the parent is gone.
fn watch() {
    let (mut last, mut since) = (0, Instant::now());
    loop {
        std::thread::sleep(Duration::from_secs(1));
        let now = ACTIVITY.load(Relaxed);
        if now != last {
            (last, since) = (now, Instant::now());
        } else if now % 2 == 1 && since.elapsed() > 2 * SILENCE {
            std::process::exit(2);
        }
    }
}

/// From the reading itself, so that its place in its file does not matter. FNV-1a never changes.
fn seed(line: &str) -> i64 {
    line.bytes()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
        as i64
}
