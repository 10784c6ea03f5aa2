//! The work of the threads that serve a program's three pipes. Each pipe has its own, so that none can block another.

use crate::lua::PRINT_PREFIX;
use engine::base::escape::terminal_safe;
use engine::base::limits::MAX_RECORD_BYTES;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read, Write};
use std::sync::mpsc::{Receiver, SyncSender};
use std::sync::{Mutex, PoisonError};

/// Input is written in pieces this small, so that a program that reads slowly still shows progress.
const BYTES_PER_WRITE: usize = 4096;
const STDERR_BYTES_KEPT: usize = 4000;

pub(super) enum PipeEvent {
    /// The program has taken this many bytes of its input.
    Wrote(usize),
    /// The program has closed its input.
    InputClosed,
    Line(Vec<u8>),
    OutputEnded,
}

/// Writes whatever arrives on `input`, and closes the pipe when that channel is closed.
pub(super) fn write_input(mut stdin: impl Write, input: &Receiver<Vec<u8>>, events: &SyncSender<PipeEvent>) {
    // Sending fails only once nobody is waiting for events any more.
    for bytes in input {
        for piece in bytes.chunks(BYTES_PER_WRITE) {
            if stdin.write_all(piece).is_err() {
                let _ = events.send(PipeEvent::InputClosed);
                return;
            }
            let _ = events.send(PipeEvent::Wrote(piece.len()));
        }
    }
}

/// Passes on every line that is not blank.
pub(super) fn read_output(stdout: impl Read, events: &SyncSender<PipeEvent>) {
    let mut reader = BufReader::new(stdout);
    // One byte more than the limit is read, so that a line that is too long can be told by its length.
    while let Some(line) = read_line(&mut reader, MAX_RECORD_BYTES + 1) {
        if !line.trim_ascii().is_empty() && events.send(PipeEvent::Line(line)).is_err() {
            return;
        }
    }
    let _ = events.send(PipeEvent::OutputEnded);
}

/// Keeps the end of standard error in `tail`. With `forwards_prints`, what Lua's `print` wrote is shown at once instead.
pub(super) fn read_stderr(stderr: impl Read, tail: &StderrTail, forwards_prints: bool) {
    let mut reader = BufReader::new(stderr);
    while let Some(line) = read_line(&mut reader, MAX_RECORD_BYTES) {
        if forwards_prints && let Some(printed) = line.strip_prefix(PRINT_PREFIX.as_bytes()) {
            let _ =
                writeln!(std::io::stderr(), "{}", terminal_safe(String::from_utf8_lossy(printed).trim_end()));
        } else {
            tail.push(&line);
        }
    }
}

/// Returns `None` at the end of the pipe, or if it fails. A longer line comes in several pieces.
fn read_line(reader: &mut impl BufRead, most_bytes: usize) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let length = reader.take(most_bytes as u64).read_until(b'\n', &mut line).ok()?;
    (length > 0).then_some(line)
}

/// The last of what a program wrote to standard error, to be quoted if it fails.
#[derive(Default)]
pub(super) struct StderrTail(Mutex<VecDeque<u8>>);

impl StderrTail {
    fn push(&self, line: &[u8]) {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        bytes.extend(line);
        let excess = bytes.len().saturating_sub(STDERR_BYTES_KEPT);
        bytes.drain(..excess);
    }

    pub fn text(&self) -> String {
        let mut bytes = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        String::from_utf8_lossy(bytes.make_contiguous()).trim().to_owned()
    }
}
