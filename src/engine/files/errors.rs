//! Turning the system's file errors into problems.

use crate::base::problem::Problem;
use std::io;

/// Windows gives this for a file that is open or being deleted, and also for one that is really forbidden.
const ERROR_ACCESS_DENIED: i32 = 5;
/// Windows gives this for a file that another program has open.
pub const ERROR_SHARING_VIOLATION: i32 = 32;

/// Whether the cause may be that another program has the file open. That is an error only on Windows.
pub fn may_be_busy(error: &io::Error) -> bool {
    cfg!(windows) && matches!(error.raw_os_error(), Some(ERROR_ACCESS_DENIED | ERROR_SHARING_VIOLATION))
}

/// A problem such as "cannot read `a.csv`: it is a folder".
pub fn cannot(verb: &str, name: &str, error: &io::Error) -> Problem {
    let cause = match error.kind() {
        io::ErrorKind::NotFound => "no such file or folder".to_owned(),
        io::ErrorKind::IsADirectory => "it is a folder".to_owned(),
        io::ErrorKind::AlreadyExists => "a file with that name already exists".to_owned(),
        _ => error.to_string(),
    };
    let problem = Problem::new(format!("cannot {verb} `{name}`: {cause}")).in_file(name);
    if may_be_busy(error) {
        problem.help("if it is open in another program, such as Excel, close it there and try again")
    } else {
        problem
    }
}
