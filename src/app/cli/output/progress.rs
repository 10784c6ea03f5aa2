//! The progress bar.

use crate::cli::interrupts::stop_search_on_interrupt;
use engine::base::progress::Progress;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::IsTerminal;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::Duration;

/// A run shorter than this needs no bar.
const DELAY_BEFORE_BAR: Duration = Duration::from_secs(1);
const REDRAW_INTERVAL: Duration = Duration::from_millis(100);

/// Runs `work`. If that takes long and standard error is a terminal, a bar with this label shows its progress.
pub(crate) fn with_progress_bar<T>(label: &'static str, progress: &Progress, work: impl FnOnce() -> T) -> T {
    if !std::io::stderr().is_terminal() {
        return work();
    }
    // Nothing is ever sent. Dropping the sender tells the other thread that the work is done.
    let (sender, receiver) = channel();
    std::thread::scope(|scope| {
        scope.spawn(move || draw_until_done(label, progress, &receiver));
        let result = work();
        drop(sender);
        result
    })
}

/// Runs a search with a progress bar, and lets Ctrl-C stop it early.
pub(crate) fn with_stoppable_search<T>(search: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    stop_search_on_interrupt(progress.clone());
    with_progress_bar("searching; Ctrl-C stops and keeps the best so far", &progress, || search(&progress))
}

fn draw_until_done(label: &'static str, progress: &Progress, done: &Receiver<()>) {
    let is_still_running_after = |wait| done.recv_timeout(wait) == Err(RecvTimeoutError::Timeout);
    if !is_still_running_after(DELAY_BEFORE_BAR) {
        return;
    }
    let style = ProgressStyle::with_template("{msg} {bar:40} {percent}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(1).with_style(style).with_message(label);
    while is_still_running_after(REDRAW_INTERVAL) {
        let (position, length) = progress.done_and_total();
        bar.set_length(length.max(1));
        bar.set_position(position);
    }
    bar.finish_and_clear();
}
