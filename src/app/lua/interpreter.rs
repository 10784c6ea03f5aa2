//! What the two dialects have in common.

use crate::disk::files::Disk;
use std::io::Read;
use std::path::Path;

use engine::base::json::Json;
use engine::files::open_text;

pub(super) const OUT_OF_MEMORY: &str = "Lua is past the limit of 256 MiB of memory";
pub(super) const NOT_A_TABLE: &str = "`predict` must return a table of outputs, as in { damage = 52 }";

/// Each error is in words for the user.
pub(super) trait Interpreter {
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String>;

    /// Whether the files define `predict`.
    fn find_predict(&mut self) -> bool;

    /// A JSON object of outputs. `seed` is for `math.random`.
    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String>;
}

/// As bytes: game dumps have comments in every encoding, and Lua does not mind.
pub(super) fn read_code(file: &Path) -> Result<Vec<u8>, String> {
    let mut source = Vec::new();
    let read = open_text(&Disk::default(), file, None).and_then(|mut reader| reader.read_to_end(&mut source));
    read.map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    // Lua itself passes over a first line such as `#!/usr/bin/lua`.
    if source.starts_with(b"#") {
        source.splice(..0, *b"--");
    }
    Ok(source)
}
