//! A version that is another program.

use super::running::{Invocation, RunningProgram};
use project::versions::{Answers, Inputs, Version};

/// The program is started when it is first asked to predict, and again after it has finished or failed.
pub(super) struct Program {
    invocation: Invocation,
    running: Option<RunningProgram>,
}

impl Program {
    pub fn new(invocation: Invocation) -> Self {
        Self { invocation, running: None }
    }
}

impl Version for Program {
    fn predict(&mut self, readings: &[Inputs], answers: &mut Answers) -> Result<(), String> {
        let mut lines = Vec::new();
        for reading in readings {
            reading.write_line(&mut lines);
        }
        let mut running = match self.running.take() {
            Some(running) => running,
            None => RunningProgram::start(&self.invocation)?,
        };
        if let Err(cause) = running.send(lines, answers) {
            return Err(running.end_after_failure(cause));
        }
        self.running = Some(running);
        Ok(())
    }

    fn finish(&mut self, answers: &mut Answers) -> Result<(), String> {
        let Some(mut running) = self.running.take() else { return Ok(()) };
        running.finish(answers).map_err(|cause| running.end_after_failure(cause))
    }
}
