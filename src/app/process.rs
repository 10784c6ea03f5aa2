//! A version that is another program. Each of its three pipes has a thread, so that none can block
//! another, and this thread only waits for news, with a deadline.

use engine::base::limits::{RECORD_BYTES, SILENCE};
use project::versions::{Answers, Inputs, Version};
use std::collections::VecDeque;
use std::ffi::OsString;
use std::io::{BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, SyncSender, channel, sync_channel};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread::{JoinHandle, sleep, spawn};
use std::time::{Duration, Instant};

/// Input goes in pieces this small, so that a slow reader still shows progress.
const WRITE_BYTES: usize = 4096;
const STDERR_BYTES: usize = 4000;
const GRACE: Duration = Duration::from_secs(1);

/// The process groups now running, for an interrupt to end.
static RUNNING: Mutex<Vec<u32>> = Mutex::new(Vec::new());

pub(crate) fn end_all_programs() {
    RUNNING.lock().unwrap_or_else(PoisonError::into_inner).drain(..).for_each(kill_group);
}

#[cfg(unix)]
fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    // Fails only where nothing is left.
    let _ = Pid::from_raw(id as i32).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_group(id: u32) {
    let _ = Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}

enum News {
    Wrote(usize),
    InputClosed,
    Line(Vec<u8>),
    OutputEnded,
}

pub(crate) struct Process {
    words: Vec<OsString>,
    folder: PathBuf,
    is_lua: bool,
    running: Option<Running>,
}

struct Running {
    child: Child,
    input: Option<Sender<Vec<u8>>>,
    news: Receiver<News>,
    unwritten: usize,
    output_ended: bool,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: JoinHandle<()>,
    is_lua: bool,
}

impl Process {
    pub fn new(words: Vec<OsString>, folder: &Path) -> Self {
        Self { words, folder: folder.to_owned(), is_lua: false, running: None }
    }

    /// What Lua prints is passed on as it comes.
    pub fn running_lua(self) -> Self {
        Self { is_lua: true, ..self }
    }

    fn start(&self) -> Result<Running, String> {
        let program = Path::new(&self.words[0]);
        let mut command = Command::new(if program.components().count() > 1 {
            self.folder.join(program)
        } else {
            program.to_owned()
        });
        command
            .args(&self.words[1..])
            .current_dir(&self.folder)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        if self.is_lua {
            // For `os.time` and `os.date`.
            command.env("TZ", "UTC0");
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child =
            command.spawn().map_err(|error| format!("`{}` cannot be started: {error}", program.display()))?;
        RUNNING.lock().unwrap_or_else(PoisonError::into_inner).push(child.id());
        let (Some(stdin), Some(stdout), Some(errors)) =
            (child.stdin.take(), child.stdout.take(), child.stderr.take())
        else {
            unreachable!("all three are piped")
        };
        let ((input, to_write), (tell, news)) = (channel(), sync_channel(1024));
        let (also_tell, stderr, is_lua) = (tell.clone(), Arc::default(), self.is_lua);
        let tail = Arc::clone(&stderr);
        spawn(move || write_all(stdin, &to_write, &tell));
        spawn(move || read_lines(stdout, &also_tell));
        let stderr_reader = spawn(move || keep_tail(errors, &tail, is_lua));
        Ok(Running {
            child,
            input: Some(input),
            news,
            unwritten: 0,
            output_ended: false,
            stderr,
            stderr_reader,
            is_lua,
        })
    }

    /// Runs `work` on the program; any failure ends it, and is told with what it wrote to standard error.
    fn attend(&mut self, work: impl FnOnce(&mut Running) -> Result<(), String>) -> Result<(), String> {
        let mut running = self.running.take().map_or_else(|| self.start(), Ok)?;
        let Err(cause) = work(&mut running) else {
            self.running = Some(running);
            return Ok(());
        };
        running.end();
        running.wait_for_stderr();
        let tail = String::from_utf8_lossy(
            running.stderr.lock().unwrap_or_else(PoisonError::into_inner).make_contiguous(),
        )
        .trim()
        .to_owned();
        Err(match (tail.is_empty(), self.is_lua) {
            (true, _) => cause,
            (false, true) => tail,
            (false, false) => format!("{cause}. Its standard error:\n{tail}"),
        })
    }
}

fn write_all(mut stdin: impl Write, to_write: &Receiver<Vec<u8>>, tell: &SyncSender<News>) {
    for bytes in to_write {
        for piece in bytes.chunks(WRITE_BYTES) {
            if stdin.write_all(piece).is_err() {
                return drop(tell.send(News::InputClosed));
            }
            drop(tell.send(News::Wrote(piece.len())));
        }
    }
}

fn read_lines(stdout: impl Read, tell: &SyncSender<News>) {
    let mut reader = BufReader::new(stdout);
    loop {
        let mut line = Vec::new();
        let read = reader.by_ref().take(RECORD_BYTES as u64 + 1).read_until(b'\n', &mut line).unwrap_or(0);
        let news = if read == 0 { News::OutputEnded } else { News::Line(line) };
        let is_blank = matches!(&news, News::Line(line) if line.trim_ascii().is_empty());
        if (!is_blank && tell.send(news).is_err()) || read == 0 {
            return;
        }
    }
}

fn keep_tail(errors: impl Read, tail: &Mutex<VecDeque<u8>>, is_lua: bool) {
    let mut reader = BufReader::new(errors);
    let mut line = Vec::new();
    while reader.by_ref().take(RECORD_BYTES as u64).read_until(b'\n', &mut line).unwrap_or(0) > 0 {
        match line.strip_prefix(super::lua::PRINTED.as_bytes()) {
            Some(printed) if is_lua => drop(writeln!(
                std::io::stderr(),
                "{}",
                engine::base::escape::plain(String::from_utf8_lossy(printed).trim_end())
            )),
            _ => {
                let mut tail = tail.lock().unwrap_or_else(PoisonError::into_inner);
                tail.extend(&line);
                let excess = tail.len().saturating_sub(STDERR_BYTES);
                tail.drain(..excess);
            }
        }
        line.clear();
    }
}

impl Running {
    fn wait_until(&mut self, answers: &mut Answers, is_done: impl Fn(&Self) -> bool) -> Result<(), String> {
        let mut deadline = Instant::now() + SILENCE;
        while !is_done(self) {
            match self.news.recv_timeout(GRACE / 4) {
                Ok(News::Wrote(count)) => self.unwritten -= count,
                Ok(News::Line(line)) if line.len() > RECORD_BYTES => {
                    return Err("it wrote a line past the limit of 1 MiB".into());
                }
                Ok(News::Line(line)) => answers.push_line(line.trim_ascii()),
                Ok(News::InputClosed) => self.input = None,
                Ok(News::OutputEnded) | Err(RecvTimeoutError::Disconnected) => self.output_ended = true,
                Err(RecvTimeoutError::Timeout) => {
                    // Something that it started may be holding its output open.
                    if matches!(self.child.try_wait(), Ok(Some(_))) {
                        kill_group(self.child.id());
                    }
                    if Instant::now() < deadline {
                        continue;
                    }
                    return match answers.shortfall() {
                        None if self.input.is_none() => Ok(()),
                        _ => Err(format!("it made no progress within the limit of {} s", SILENCE.as_secs())),
                    };
                }
            }
            answers.failure().map_or(Ok(()), |cause| Err(cause.to_owned()))?;
            deadline = Instant::now() + SILENCE;
        }
        Ok(())
    }

    /// How the program ended, once its output has.
    fn outcome(&mut self, answers: &Answers) -> Result<(), String> {
        let deadline = Instant::now() + GRACE;
        let mut pause = Duration::from_micros(50);
        let status = loop {
            match self.child.try_wait() {
                Ok(None) if Instant::now() < deadline => sleep(pause),
                other => break other.ok().flatten(),
            }
            pause = (pause * 2).min(Duration::from_millis(20));
        };
        match (status.filter(|status| !status.success()), answers.shortfall()) {
            (Some(status), Some(shortfall)) => Err(format!("it ended with {status}, and {shortfall}")),
            (Some(status), None) => Err(format!("it ended with {status}")),
            (None, shortfall) => shortfall.map_or(Ok(()), Err),
        }
    }

    fn end(&mut self) {
        let mut running = RUNNING.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = running.iter().position(|id| *id == self.child.id()) {
            kill_group(running.swap_remove(index));
        }
        drop(running);
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }

    /// Something that a command started may hold the pipe open. Lua can start nothing, so it needs no deadline.
    fn wait_for_stderr(&self) {
        let deadline = Instant::now() + GRACE;
        while !self.stderr_reader.is_finished() && (self.is_lua || Instant::now() < deadline) {
            sleep(Duration::from_millis(1));
        }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.end();
        if self.is_lua {
            // Its last prints may still be in the pipe.
            self.wait_for_stderr();
        }
    }
}

impl Version for Process {
    fn predict(&mut self, readings: &[Inputs], answers: &mut Answers) -> Result<(), String> {
        let mut bytes = Vec::new();
        readings.iter().for_each(|reading| reading.write_line(&mut bytes));
        self.attend(|running| {
            running.unwritten += bytes.len();
            if let Some(input) = &running.input {
                // If the program has closed its input, that comes as news.
                let _ = input.send(bytes);
            }
            running.wait_until(answers, |running| running.unwritten == 0 || running.output_ended)?;
            if running.output_ended { running.outcome(answers) } else { Ok(()) }
        })
    }

    fn finish(&mut self, answers: &mut Answers) -> Result<(), String> {
        if self.running.is_some() {
            self.attend(|running| {
                running.input = None;
                running.wait_until(answers, |running| running.output_ended)?;
                running.outcome(answers)
            })?;
        }
        self.running = None;
        Ok(())
    }
}
