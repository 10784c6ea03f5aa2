//! Where a command's results, problems and progress go, and which files it may replace.

mod answers;
mod console;
mod overwriting;
mod progress;
mod saving;
mod signatures;

pub(super) use answers::{stream_answers, unanswered_condition};
pub(super) use console::{Console, print_note};
pub(super) use overwriting::OutputKind;
pub(super) use progress::{with_progress_bar, with_stoppable_search};
pub(super) use saving::{reserve_saved_formula, save_files};
