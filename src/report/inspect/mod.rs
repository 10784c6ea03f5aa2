//! What `inspect` prints.

mod json;
mod terminal;

pub use json::to_json;
pub use terminal::table;

use engine::base::wording::shell_word;
use readings::guess::identifier;
use readings::inspect::Suggestion;

/// The command that starts a project from one table or kind of line. A table with no numbers has none.
fn init_command(file: &str, reading: &Suggestion) -> Option<String> {
    let output = reading.output.as_ref()?;
    // `--outputs` splits at commas.
    let output = if output.contains([',', '\n']) { identifier(output) } else { output.clone() };
    Some(format!(
        "theorycheck init {}{} --outputs {}",
        shell_word(file),
        reading.flags.as_flags(),
        shell_word(&output)
    ))
}
