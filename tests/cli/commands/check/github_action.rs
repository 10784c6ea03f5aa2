//! The GitHub action's script, against a folder of releases and a shallow checkout.

use crate::helpers::*;
use crate::support::{BINARY, program};

const ARCHIVE: &str = "theorycheck-x86_64-unknown-linux-gnu.tar.gz";

const GIT: &str = "git() { command git -c user.name=test -c user.email=test@example.com \"$@\"; }
    commit() { git add -A && git commit -qm change; }";

fn shell(folder: &Folder, script: &str) -> Run {
    let mut bash = program("bash", &folder.path(""));
    bash.args(["-ec", &format!("{GIT}\n{script}")]);
    Run::of(bash.env("BINARY", BINARY).env("SOURCE", root()))
}

/// A release, and a repository whose last commit breaks a reading that nobody has accepted.
fn prepared() -> Folder {
    let folder = hits("STR,damage\n10,52\n");
    let script = format!(
        "mkdir -p releases/v1 origin/data && mv validate.toml f*s origin/data
        printf '#!/bin/sh\\nexec \"%s\" \"$@\"\\n' \"$BINARY\" > theorycheck && chmod +x theorycheck
        tar -czf releases/v1/{ARCHIVE} theorycheck && (cd releases/v1 && sha256sum theorycheck-* > SHA256SUMS)
        cd origin && git init -q && commit
        echo 'damage = 4 * STR + 13' > data/formulas/hits/v1.formula && commit
        git clone -q --depth 1 \"file://$PWD\" ../checkout"
    );
    shell(&folder, &script).exits(0);
    folder
}

fn action(folder: &Folder, settings: &str) -> Run {
    let script = format!(
        "export RUNNER_OS=Linux RUNNER_ARCH=X64 RUNNER_TEMP=$PWD GITHUB_PATH=$PWD/path GITHUB_STEP_SUMMARY=$PWD/summary \
        GITHUB_EVENT_NAME=pull_request RELEASES=file://$PWD/releases VERSION=v1 DIRECTORY=data FAIL_ON= PULL_HEAD= PAGE=$PWD/page.html \
        BASE=$(git -C origin rev-parse HEAD~) {settings}
        cd checkout && bash \"$SOURCE/action/check\""
    );
    shell(folder, &script)
}

#[test]
#[ignore = "needs bash, git and curl"]
fn the_action_grades_a_pull_request_against_its_base() {
    let folder = prepared();
    action(&folder, "").exits(1).says("::error file=data/fixtures/hits/a.csv,line=2");
    assert!(folder.read("summary").contains("1 reading regressed") && folder.path("page.html").exists());
    action(&folder, "FAIL_ON=never").exits(0);
    action(&folder, "GITHUB_EVENT_NAME=push BASE=0000").exits(0);
    action(&folder, "BASE=1234").refuses("cannot be fetched");
}

#[test]
#[ignore = "needs bash, git and curl"]
fn the_action_runs_only_a_binary_with_the_published_checksum() {
    let folder = prepared();
    action(&folder, "VERSION=v2").refuses("a release called v2");
    action(&folder, "RUNNER_ARCH=ARM").refuses("no release for Linux on ARM");
    shell(&folder, &format!("tar -czf releases/v1/{ARCHIVE} theorycheck origin/data")).exits(0);
    action(&folder, "").refuses("published checksum");
    assert!(!folder.path("summary").exists());
}

fn add_workbench_to_release(folder: &Folder) {
    folder.write("releases/v1/theorycheck.html", "the workbench");
    shell(folder, "cd releases/v1 && sha256sum theorycheck-* theorycheck.html > SHA256SUMS").exits(0);
}

#[test]
#[ignore = "needs bash, git and curl"]
fn the_action_puts_the_workbench_beside_the_page_if_the_release_has_one() {
    let folder = prepared();
    action(&folder, "").exits(1);
    assert!(
        !folder.path("theorycheck.html").exists() && !folder.read("page.html").contains("data-workbench")
    );

    add_workbench_to_release(&folder);
    action(&folder, "PAGE=").exits(1);
    assert!(!folder.path("checkout/data/theorycheck.html").exists());
    action(&folder, "PAGE='new site/index.html'").exits(1);
    assert_eq!(folder.read("checkout/data/new site/theorycheck.html"), "the workbench");
    assert!(
        folder.read("checkout/data/new site/index.html").contains(r#"data-workbench="theorycheck.html""#)
    );
}

#[test]
#[ignore = "needs bash, git and curl"]
fn a_page_with_the_name_of_the_workbench_keeps_it() {
    let folder = prepared();
    add_workbench_to_release(&folder);
    action(&folder, "PAGE=$PWD/theorycheck.html").exits(1);
    assert!(folder.read("theorycheck.html").contains(r#"data-workbench="theorycheck-workbench.html""#));
    assert_eq!(folder.read("theorycheck-workbench.html"), "the workbench");
}

#[test]
#[ignore = "needs bash, git and curl"]
fn the_action_publishes_only_a_workbench_with_the_published_checksum() {
    let folder = prepared();
    add_workbench_to_release(&folder);
    folder.write("releases/v1/theorycheck.html", "something else");
    action(&folder, "").refuses("theorycheck.html does not have its published checksum");
    assert!(!folder.path("theorycheck.html").exists());
}

/// The formula changes on main after a pull request starts. Its event still names the older commit as its base.
fn merged(pull_request: &str) -> Folder {
    let folder = prepared();
    let script = format!(
        "rm -rf checkout && cd origin && git branch -M main && git checkout -q -b pull main~
        {pull_request} && commit
        git checkout -q -b merge main && git merge -q --no-ff pull -m merge
        git clone -q --depth 1 \"file://$PWD\" ../checkout"
    );
    shell(&folder, &script).exits(0);
    folder
}

const PULL_REQUEST: &str = "BASE=$(git -C origin rev-parse main~) PULL_HEAD=$(git -C origin rev-parse pull)";

#[test]
#[ignore = "needs bash, git and curl"]
fn a_pull_request_is_not_blamed_for_a_change_on_main() {
    action(&merged("echo 11,57 >> data/fixtures/hits/a.csv"), PULL_REQUEST).exits(0);
    action(&merged("printf 'STR,damage\\n11,57\\n' > data/fixtures/hits/a.csv"), PULL_REQUEST)
        .exits(1)
        .says("removed");
}

#[test]
#[ignore = "needs bash, git and curl"]
fn a_merge_that_the_contributor_made_is_compared_with_the_events_base() {
    let settings = "BASE=$(git -C origin rev-parse main~) PULL_HEAD=$(git -C origin rev-parse merge)";
    action(&merged("echo notes > README"), settings).exits(1).says("regressed");
}
