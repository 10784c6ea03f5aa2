//! A search that the user can stop.
//!
//! A worker takes no message while it runs, so the search must pause now and then. A browser can pause only a call
//! that has no JavaScript in between. So the search is set out first, run by a bare function, and collected afterwards.

use crate::search::{Search, SearchResult};
use crate::workspace::Workspace;
use engine::base::problem::{Problem, Problems};
use engine::base::progress::Progress;
use std::cell::Cell;
use wasm_bindgen::prelude::*;

// These take and give only floats, for which wasm-bindgen adds no JavaScript of its own.
#[wasm_bindgen(raw_module = "../src/engine/search-host")]
extern "C" {
    /// Is told how far the search has come, from 0 to 1. Gives 1 if it is time to pause.
    #[wasm_bindgen(js_name = noteProgress)]
    fn note_progress(share_done: f64) -> f64;

    /// Gives 1 if the search should stop.
    #[wasm_bindgen(js_name = pause)]
    fn pause() -> f64;
}

thread_local! {
    static WAITING: Cell<Option<(Workspace, Search)>> = const { Cell::new(None) };
    static RESULT: Cell<Option<Result<SearchResult, Problems>>> = const { Cell::new(None) };
}

pub fn prepare(workspace: Workspace, search: Search) {
    WAITING.set(Some((workspace, search)));
}

#[wasm_bindgen(js_name = runSearch)]
pub fn run() {
    let Some((workspace, search)) = WAITING.take() else { return };
    RESULT.set(Some(workspace.search(&search, &Progress::watched_by(pause_if_due))));
}

pub fn result() -> Result<SearchResult, Problems> {
    RESULT.take().ok_or_else(|| Problem::new("no search has run"))?
}

fn pause_if_due(progress: &Progress) {
    let (done, total) = progress.done_and_total();
    if note_progress(done as f64 / total.max(1) as f64) == 1.0 && pause() == 1.0 {
        progress.interrupt();
    }
}
