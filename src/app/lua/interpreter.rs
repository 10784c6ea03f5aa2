//! What the two dialects have in common.

use crate::disk::files::Disk;
use engine::base::json::Json;
use engine::files::open_text;
use std::io::Read;
use std::path::Path;

pub(super) const OUT_OF_MEMORY: &str = "Lua is over the limit of 256 MiB of memory";
pub(super) const NOT_A_TABLE: &str = "`predict` must return a table of outputs, as in { damage = 52 }";

/// Each error is in words for the user.
pub(super) trait Interpreter {
    /// Runs one of the version's files.
    fn load(&mut self, file: &Path, source: &[u8]) -> Result<(), String>;

    /// Looks for the function `predict` in the files that were loaded, and returns whether there is one.
    fn find_predict(&mut self) -> bool;

    /// Returns the outputs as a JSON object. `seed` is for `math.random`.
    fn predict(&mut self, reading: &Json, seed: i64) -> Result<String, String>;
}

/// The source stays bytes, since code dumped from a game has comments in every encoding, and Lua does not mind.
pub(super) fn read_source(file: &Path) -> Result<Vec<u8>, String> {
    let mut source = Vec::new();
    open_text(&Disk::default(), file, None)
        .and_then(|mut reader| reader.read_to_end(&mut source))
        .map_err(|error| format!("cannot read {}: {error}", file.display()))?;
    // Lua's own loader skips a first line such as `#!/usr/bin/lua`. Here it is made a comment.
    if source.starts_with(b"#") {
        source.splice(..0, *b"--");
    }
    Ok(source)
}
