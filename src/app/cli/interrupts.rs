//! What Ctrl-C and a panic do.
//!
//! Setting a handler may fail. Ctrl-C then just ends the run, as it does for any program.

use engine::base::progress::Progress;
use std::sync::Arc;

/// The code that a shell gives a program that Ctrl-C ended: 128 plus the number of SIGINT.
const INTERRUPTED_EXIT_CODE: i32 = 130;
/// The code that Rust programs give after a panic.
const PANIC_EXIT_CODE: i32 = 101;

/// Makes the first Ctrl-C ask a search to stop with what it has found. A second ends the run.
pub(super) fn stop_search_on_interrupt(progress: Arc<Progress>) {
    let _ = ctrlc::set_handler(move || {
        if progress.is_interrupted() {
            clean_up_and_exit(INTERRUPTED_EXIT_CODE);
        }
        progress.interrupt();
    });
}

/// Makes Ctrl-C end the programs that the run starts, since they do not get the signal themselves.
pub(super) fn end_programs_on_interrupt() {
    let _ = ctrlc::set_handler(|| clean_up_and_exit(INTERRUPTED_EXIT_CODE));
}

/// Makes Ctrl-C remove the files that are being written, unless it is already handled or ignored, as under `nohup`.
pub(super) fn remove_unfinished_files_on_interrupt() {
    let _ = ctrlc::try_set_handler(|| clean_up_and_exit(INTERRUPTED_EXIT_CODE));
}

/// A release build does not unwind, so nothing else would end the programs or remove the files.
pub(super) fn clean_up_on_panic() {
    let print_panic = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        print_panic(panic);
        clean_up_and_exit(PANIC_EXIT_CODE)
    }));
}

fn clean_up_and_exit(code: i32) -> ! {
    crate::programs::end_all_programs();
    crate::disk::staging::discard_all_and_exit(code)
}
