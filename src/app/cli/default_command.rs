//! Letting people leave the command out, or type options before it.

use engine::base::names::closest;
use std::ffi::OsString;
use std::path::Path;

/// Moves the command to the front, where clap expects it. If there is none, `check` is put there.
pub(super) fn with_command_first(mut arguments: Vec<OsString>, cli: &clap::Command) -> Vec<OsString> {
    // The first argument is the program's own name.
    let mut position = 1;
    while let Some(word) = arguments.get(position).map(|word| word.to_string_lossy().into_owned()) {
        match word.as_str() {
            "-h" | "--help" | "-V" | "--version" => return arguments,
            "--" => break,
            _ if word.starts_with('-') => position += if takes_value(&word, cli) { 2 } else { 1 },
            _ if is_meant_as_command(&word, cli) => {
                arguments[1..=position].rotate_right(1);
                return arguments;
            }
            _ => break,
        }
    }
    arguments.insert(arguments.len().min(1), "check".into());
    arguments
}

/// Whether some command has an option of this name that uses up the next word.
fn takes_value(word: &str, cli: &clap::Command) -> bool {
    let is_named_by_word = |option: &clap::Arg| {
        option.get_long().is_some_and(|long| word == format!("--{long}"))
            || option.get_short().is_some_and(|short| word == format!("-{short}"))
    };
    let mut options = cli.get_arguments().chain(cli.get_subcommands().flat_map(clap::Command::get_arguments));
    options.any(|option| is_named_by_word(option) && option.get_action().takes_values())
}

/// A misspelt command counts too, so that clap suggests the right one and the word is not taken for a file.
fn is_meant_as_command(word: &str, cli: &clap::Command) -> bool {
    let commands = || cli.get_subcommands().map(clap::Command::get_name).chain(["help"]);
    if commands().any(|command| command == word) {
        return true;
    }
    let may_be_file = word.contains(['.', '/']) || Path::new(word).exists();
    !may_be_file && closest(word, commands()).is_some()
}
