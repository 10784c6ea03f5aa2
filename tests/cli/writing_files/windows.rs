//! Files that another program has open, and lock files.

use super::{READINGS, refuses_and_changes_nothing};
use crate::helpers::*;
use std::os::windows::fs::OpenOptionsExt;

const FILE_SHARE_READ: u32 = 1;

#[test]
fn a_set_that_excel_has_open_is_left_whole() {
    let folder = hits(READINGS);
    let excel = std::fs::File::options().read(true).share_mode(FILE_SHARE_READ).open(folder.path(SET));
    let line = "add -s hits STR=1 damage=16";
    refuses_and_changes_nothing(&folder, line, "has it open");
    drop(excel);
    folder.run(line).exits(0);
}

#[test]
fn a_lock_file_that_a_power_cut_left_blocks_nothing() {
    let folder = hits(READINGS);
    let locks = [".theorycheck-lock", "fixtures/hits/.theorycheck-lock"];
    locks.iter().for_each(|lock| folder.write(lock, ""));
    folder.run("add -s hits STR=1 damage=16").exits(0);
    assert!(locks.iter().all(|lock| !folder.path(lock).exists()));
}
