//! What Ctrl-C does.
//!
//! Setting a handler may fail. Ctrl-C then just ends the run, as it does for any program.

use engine::base::progress::Progress;
use std::sync::Arc;

/// The code that a shell gives a program that Ctrl-C ended: 128 plus the number of SIGINT.
const INTERRUPTED_EXIT_CODE: i32 = 130;

/// Makes the first Ctrl-C ask a search to stop with what it has found. A second ends the run.
pub(super) fn stop_search_on_interrupt(progress: Arc<Progress>) {
    let _ = ctrlc::set_handler(move || {
        if progress.is_interrupted() {
            clean_up_and_exit();
        }
        progress.interrupt();
    });
}

/// Makes Ctrl-C end the programs that the run starts, since they do not get the signal themselves.
pub(super) fn end_programs_on_interrupt() {
    let _ = ctrlc::set_handler(|| clean_up_and_exit());
}

/// Makes Ctrl-C remove the files that are being written, unless it is already handled or ignored, as under `nohup`.
pub(super) fn remove_unfinished_files_on_interrupt() {
    let _ = ctrlc::try_set_handler(|| clean_up_and_exit());
}

fn clean_up_and_exit() -> ! {
    crate::programs::end_all_programs();
    crate::disk::staging::discard_all_and_exit(INTERRUPTED_EXIT_CODE)
}
