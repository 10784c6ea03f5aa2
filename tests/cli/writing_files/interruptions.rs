//! Runs that are killed, and runs that write at the same time.

use super::all_files;
use crate::helpers::*;

#[test]
fn accept_and_add_clear_what_a_killed_run_left() {
    for command in ["accept", "add -s hits name=c STR=1 damage=16"] {
        let folder = accepted_hits();
        let left = ["snapshots/hits/.theorycheck-aaaaaa", "fixtures/hits/.theorycheck-aaaaaa"];
        for file in left {
            folder.write(file, "half a file");
        }
        folder.run(command).exits(0);
        assert!(left.iter().all(|file| !folder.path(file).exists()), "{command}");
    }
}

#[test]
fn a_killed_accept_leaves_each_snapshot_old_or_new() {
    let folder = hits(FOUR_READINGS);
    (0..600).for_each(|set| folder.write(&format!("fixtures/hits/{set}.csv"), "STR,damage\n1,16\n2,20\n"));
    let snapshots =
        || (0..600).map(|set| folder.read(&format!("snapshots/hits/{set}.csv@v1.snap"))).collect::<Vec<_>>();
    folder.run("accept -j 1").exits(0);
    let old = snapshots();
    // A kill can come too late, so it is tried until one lands among the writes.
    let lands_midway = |bonus: u32| {
        folder.write(V1, FORMULA);
        folder.run("accept").exits(0);
        folder.edit(V1, "+ 12", &format!("+ {bonus}"));
        let mut child = crate::support::command(&folder.path(""), "accept -j 1")
            .stdout(std::process::Stdio::null())
            .spawn()
            .unwrap();
        while folder.read("snapshots/hits/0.csv@v1.snap") == old[0] && child.try_wait().unwrap().is_none() {}
        child.kill().and_then(|()| child.wait()).unwrap();
        let halfway = snapshots();
        folder.run("accept -j 8").exits(0);
        let new = snapshots();
        assert!((0..600).all(|set| old[set] != new[set] && [&old[set], &new[set]].contains(&&halfway[set])));
        halfway != old && halfway != new
    };
    assert!((13..23).any(lands_midway));
}

#[test]
fn runs_at_the_same_time_lose_no_reading_and_leave_no_hidden_file() {
    let folder = hits("STR,damage\n");
    std::thread::scope(|scope| {
        for strength in 1..=12 {
            let folder = &folder;
            scope.spawn(move || folder.run(&format!("add -s hits STR={strength} damage=16")).exits(0));
        }
    });
    assert_eq!(folder.read(SET).lines().count(), 13);
    folder.run("accept").exits(0);
    folder.run(&format!("init {SET} --outputs damage -s other")).exits(0);
    let paths = all_files(&folder).into_keys();
    let hidden: Vec<_> = paths.filter(|path| path.to_string_lossy().contains(".theorycheck-")).collect();
    assert!(hidden.is_empty(), "{hidden:?}");
}
