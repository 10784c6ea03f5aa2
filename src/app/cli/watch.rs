//! The progress bar, and what Ctrl-C does.

use engine::base::progress::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{RecvTimeoutError, channel};
use std::time::Duration;

/// A run shorter than this needs no bar.
const PATIENCE: Duration = Duration::from_secs(1);
const REDRAW: Duration = Duration::from_millis(100);
const INTERRUPTED: i32 = 130;

/// Runs `work`, with a bar on a terminal if it takes long.
pub(super) fn watched<T>(doing: &'static str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    let (done, ending) = channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            if ending.recv_timeout(PATIENCE) != Err(RecvTimeoutError::Timeout) {
                return;
            }
            let style = ProgressStyle::with_template("{msg} {bar:40} {percent}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(1).with_style(style).with_message(doing);
            while ending.recv_timeout(REDRAW) == Err(RecvTimeoutError::Timeout) {
                let (position, length) = progress.done_and_total();
                bar.set_length(length.max(1));
                bar.set_position(position);
            }
            bar.finish_and_clear();
        });
        let result = work();
        drop(done);
        result
    })
}

/// Ctrl-C first asks `stoppable` to stop, if there is one; otherwise it ends the run and every program that it started.
pub(super) fn on_interrupt(stoppable: Option<Arc<Progress>>) {
    // Without a handler, Ctrl-C just ends the run, as it does for any program.
    let _ =
        ctrlc::set_handler(move || match stoppable.as_ref().filter(|progress| !progress.is_interrupted()) {
            Some(progress) => progress.interrupt(),
            None => end_run(),
        });
}

/// Makes Ctrl-C remove the files that are being written, unless it is already handled or ignored, as under `nohup`.
pub(super) fn tidy_on_interrupt() {
    let _ = ctrlc::try_set_handler(|| end_run());
}

fn end_run() -> ! {
    crate::process::end_all_programs();
    crate::disk::staging::discard_all_and_exit(INTERRUPTED)
}
