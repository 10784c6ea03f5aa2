//! How far a long job has come.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

/// The job updates this as it works. Whoever started the job may watch it, and may ask the job to stop.
#[derive(Debug, Default)]
pub struct Progress {
    watcher: Option<fn(&Self)>,
    done: AtomicU64,
    total: AtomicU64,
    interrupted: AtomicBool,
}

impl Progress {
    /// For a job that has the only thread. `watcher` is called whenever the job asks whether it should stop.
    pub fn watched_by(watcher: fn(&Self)) -> Self {
        Self { watcher: Some(watcher), ..Self::default() }
    }

    /// Adds to the total amount of work.
    pub fn add_to_total(&self, amount: u64) {
        self.total.fetch_add(amount, Relaxed);
    }

    /// Adds to the amount of work that is done.
    pub fn advance(&self, amount: u64) {
        self.done.fetch_add(amount, Relaxed);
    }

    pub fn done_and_total(&self) -> (u64, u64) {
        (self.done.load(Relaxed), self.total.load(Relaxed))
    }

    pub fn interrupt(&self) {
        self.interrupted.store(true, Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        if let Some(watcher) = self.watcher {
            watcher(self);
        }
        self.interrupted.load(Relaxed)
    }
}
