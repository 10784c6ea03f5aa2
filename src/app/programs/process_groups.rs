//! Ending a program together with everything that it started. A group has the id of the program that leads it.

use std::sync::{Mutex, MutexGuard, PoisonError};

/// The groups that are running now, so that an interrupt can end them.
static RUNNING_GROUPS: Mutex<Vec<u32>> = Mutex::new(Vec::new());

fn running_groups() -> MutexGuard<'static, Vec<u32>> {
    RUNNING_GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn register_group(id: u32) {
    running_groups().push(id);
}

/// Kills the group unless that has been done already, since its id may by now be another program's.
pub(super) fn end_group(id: u32) {
    let mut groups = running_groups();
    if let Some(index) = groups.iter().position(|running| *running == id) {
        groups.swap_remove(index);
        kill_group(id);
    }
}

pub(crate) fn end_all_programs() {
    for id in running_groups().drain(..) {
        kill_group(id);
    }
}

#[cfg(unix)]
pub(super) fn kill_group(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    if let Some(group) = Pid::from_raw(id as i32) {
        // This fails only if nothing is left of the group.
        let _ = kill_process_group(group, Signal::KILL);
    }
}

#[cfg(not(unix))]
pub(super) fn kill_group(id: u32) {
    let _ = std::process::Command::new("taskkill").args(["/F", "/T", "/PID", &id.to_string()]).output();
}
