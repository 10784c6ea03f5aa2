//! A program that is running. Other threads serve its pipes, so this one only waits for their events, with a deadline.

use super::pipes::{PipeEvent, StderrTail, read_output, read_stderr, write_input};
use super::process_groups::{end_group, kill_group, register_group};
use engine::base::limits::{MAX_RECORD_BYTES, MAX_SILENCE};
use project::versions::Answers;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel, sync_channel};
use std::thread::{JoinHandle, sleep, spawn};
use std::time::{Duration, Instant};

/// With this many events waiting, a program that writes without end is held up, and cannot fill the memory.
const MOST_WAITING_EVENTS: usize = 1024;
/// How often a silent program is checked for having exited.
const SILENCE_CHECK_INTERVAL: Duration = Duration::from_millis(250);
/// How long a program has to exit once its output has ended, and to close its standard error once it is killed.
const GRACE_PERIOD: Duration = Duration::from_secs(1);
/// Most programs exit at once, so the pauses between checks for that start short, and then double.
const FIRST_EXIT_PAUSE: Duration = Duration::from_micros(50);
const LONGEST_EXIT_PAUSE: Duration = Duration::from_millis(20);
const STDERR_PAUSE: Duration = Duration::from_millis(1);

#[derive(Clone, Copy, PartialEq)]
pub(super) enum ProgramKind {
    Command,
    LuaWorker,
}

/// How to start a program.
pub(super) struct Invocation {
    pub kind: ProgramKind,
    /// The program, and then its arguments.
    pub words: Vec<OsString>,
    /// The folder in which it runs.
    pub folder: PathBuf,
}

impl Invocation {
    fn spawn(&self) -> Result<Child, String> {
        let program = Path::new(&self.words[0]);
        // A bare name is looked for on the PATH, and any other path is relative to the folder.
        let is_bare_name = program.components().count() <= 1;
        let mut command =
            Command::new(if is_bare_name { program.to_owned() } else { self.folder.join(program) });
        command.args(&self.words[1..]).current_dir(&self.folder);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        if self.kind == ProgramKind::LuaWorker {
            // This makes `os.time` and `os.date` the same on every machine.
            command.env("TZ", "UTC0");
        }
        // The program leads a new group, so that whatever it starts can be killed with it.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command.spawn().map_err(|error| format!("`{}` cannot be started: {error}", program.display()))
    }
}

/// Dropping this kills the program. Each error is a cause, in words for the user.
pub(super) struct RunningProgram {
    kind: ProgramKind,
    child: Child,
    /// Feeds the thread that writes the program's input. It is `None` once either side has closed that pipe.
    input: Option<Sender<Vec<u8>>>,
    events: Receiver<PipeEvent>,
    unwritten_bytes: usize,
    has_output_ended: bool,
    stderr_tail: Arc<StderrTail>,
    stderr_thread: JoinHandle<()>,
}

impl RunningProgram {
    pub fn start(invocation: &Invocation) -> Result<Self, String> {
        let mut child = invocation.spawn()?;
        register_group(child.id());
        let stdin = child.stdin.take().expect("it is piped");
        let stdout = child.stdout.take().expect("it is piped");
        let stderr = child.stderr.take().expect("it is piped");

        let (input, input_receiver) = channel();
        let (input_events, events) = sync_channel(MOST_WAITING_EVENTS);
        let output_events = input_events.clone();
        spawn(move || write_input(stdin, &input_receiver, &input_events));
        spawn(move || read_output(stdout, &output_events));

        let stderr_tail = Arc::new(StderrTail::default());
        let tail_to_fill = stderr_tail.clone();
        let forwards_prints = invocation.kind == ProgramKind::LuaWorker;
        let stderr_thread = spawn(move || read_stderr(stderr, &tail_to_fill, forwards_prints));
        Ok(Self {
            kind: invocation.kind,
            child,
            input: Some(input),
            events,
            unwritten_bytes: 0,
            has_output_ended: false,
            stderr_tail,
            stderr_thread,
        })
    }

    /// Waits until the program has taken these lines, and collects the answers that come meanwhile. It does not wait
    /// for the others, since a program may hold its answers until its input ends.
    pub fn send(&mut self, lines: Vec<u8>, answers: &mut Answers) -> Result<(), String> {
        self.unwritten_bytes += lines.len();
        if let Some(input) = &self.input {
            // If the program has closed its input, an event says so.
            let _ = input.send(lines);
        }
        self.wait_until(answers, |program| program.unwritten_bytes == 0 || program.has_output_ended)?;
        if self.has_output_ended { self.check_exit(answers) } else { Ok(()) }
    }

    /// Closes the program's input, and collects the rest of its answers.
    pub fn finish(&mut self, answers: &mut Answers) -> Result<(), String> {
        self.input = None;
        self.wait_until(answers, |program| program.has_output_ended)?;
        self.check_exit(answers)
    }

    /// Kills the program, and returns the cause together with what the program wrote to standard error.
    pub fn end_after_failure(mut self, cause: String) -> String {
        self.kill();
        self.wait_for_stderr();
        let stderr = self.stderr_tail.text();
        match self.kind {
            _ if stderr.is_empty() => cause,
            // The worker has written the real cause there.
            ProgramKind::LuaWorker => stderr,
            ProgramKind::Command => format!("{cause}. Its standard error:\n{stderr}"),
        }
    }

    fn wait_until(&mut self, answers: &mut Answers, is_done: impl Fn(&Self) -> bool) -> Result<(), String> {
        while !is_done(self) {
            match self.next_event() {
                Some(PipeEvent::Wrote(count)) => self.unwritten_bytes -= count,
                Some(PipeEvent::Line(line)) if line.len() > MAX_RECORD_BYTES => {
                    return Err("it wrote a line that is over the limit of 1 MiB".into());
                }
                Some(PipeEvent::Line(line)) => answers.push_line(line.trim_ascii()),
                Some(PipeEvent::InputClosed) => self.input = None,
                Some(PipeEvent::OutputEnded) => self.has_output_ended = true,
                // The program has answered everything, and has merely not exited.
                None if answers.shortfall().is_none() && self.input.is_none() => return Ok(()),
                None => {
                    return Err(format!(
                        "it made no progress for {} seconds, which is the limit",
                        MAX_SILENCE.as_secs()
                    ));
                }
            }
            if let Some(cause) = answers.failure() {
                return Err(cause.to_owned());
            }
        }
        Ok(())
    }

    /// Returns `None` if the program stays silent for too long.
    fn next_event(&mut self) -> Option<PipeEvent> {
        let deadline = Instant::now() + MAX_SILENCE;
        loop {
            match self.events.recv_timeout(SILENCE_CHECK_INTERVAL) {
                Ok(event) => return Some(event),
                Err(RecvTimeoutError::Disconnected) => return Some(PipeEvent::OutputEnded),
                Err(RecvTimeoutError::Timeout) => {}
            }
            // If the program has exited, something that it started is holding its output open.
            if matches!(self.child.try_wait(), Ok(Some(_))) {
                kill_group(self.child.id());
            }
            if Instant::now() >= deadline {
                return None;
            }
        }
    }

    /// Once the output has ended, it is an error if the program failed or left readings unanswered.
    fn check_exit(&mut self, answers: &Answers) -> Result<(), String> {
        let failed_status = self.wait_for_exit().filter(|status| !status.success());
        match (failed_status, answers.shortfall()) {
            (Some(status), Some(shortfall)) => Err(format!("it ended with {status}, and {shortfall}")),
            (Some(status), None) => Err(format!("it ended with {status}")),
            (None, Some(shortfall)) => Err(shortfall),
            (None, None) => Ok(()),
        }
    }

    /// Returns `None` if the program does not exit in time.
    fn wait_for_exit(&mut self) -> Option<ExitStatus> {
        let deadline = Instant::now() + GRACE_PERIOD;
        let mut pause = FIRST_EXIT_PAUSE;
        loop {
            let status = self.child.try_wait().ok()?;
            if status.is_some() || Instant::now() >= deadline {
                return status;
            }
            sleep(pause);
            pause = (pause * 2).min(LONGEST_EXIT_PAUSE);
        }
    }

    fn kill(&mut self) {
        end_group(self.child.id());
        if self.child.kill().is_ok() {
            let _ = self.child.wait();
        }
    }

    /// Something that a command started may hold the pipe open. Lua can start nothing, so it needs no deadline.
    fn wait_for_stderr(&self) {
        let deadline = Instant::now() + GRACE_PERIOD;
        while !self.stderr_thread.is_finished()
            && (self.kind == ProgramKind::LuaWorker || Instant::now() < deadline)
        {
            sleep(STDERR_PAUSE);
        }
    }
}

impl Drop for RunningProgram {
    fn drop(&mut self) {
        self.kill();
        if self.kind == ProgramKind::LuaWorker {
            // The last lines that Lua printed may still be in the pipe.
            self.wait_for_stderr();
        }
    }
}
