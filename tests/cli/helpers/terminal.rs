//! Running a command that asks questions, which it does only in a terminal.

#![allow(unsafe_code)]

use crate::support::{Folder, Run, command};
use std::ffi::{c_char, c_int, c_void};
use std::fs::File;
use std::io::{Error, Write};
use std::os::fd::FromRawFd;
use std::ptr::null_mut;

unsafe extern "C" {
    fn openpty(
        keyboard: *mut c_int,
        input: *mut c_int,
        name: *mut c_char,
        settings: *mut c_void,
        size: *mut c_void,
    ) -> c_int;
}

/// What is written to `keyboard` can be read from `input`, as if a person had typed it.
struct PseudoTerminal {
    keyboard: File,
    input: File,
}

impl PseudoTerminal {
    fn open() -> Self {
        let mut keyboard = 0;
        let mut input = 0;
        // SAFETY: the first two pointers are to live integers, and the other three may be null.
        let status = unsafe { openpty(&mut keyboard, &mut input, null_mut(), null_mut(), null_mut()) };
        assert_eq!(status, 0, "{}", Error::last_os_error());
        // SAFETY: both descriptors were just opened, and nothing else owns them.
        unsafe { Self { keyboard: File::from_raw_fd(keyboard), input: File::from_raw_fd(input) } }
    }
}

impl Folder {
    /// Runs with a terminal as standard input. `typed` must answer every question, or the command waits for ever.
    pub fn run_in_terminal(&self, line: &str, typed: &str) -> Run {
        let mut terminal = PseudoTerminal::open();
        terminal.keyboard.write_all(typed.as_bytes()).unwrap();
        Run::of(command(&self.path(""), line).stdin(terminal.input))
    }
}
