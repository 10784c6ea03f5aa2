//! Versions that are another program, which the config names with `command`.

use crate::helpers::*;

#[cfg(unix)]
fn shell(script: &str, rows: usize) -> Folder {
    let folder = hits_with_version("{ command = [\"sh\", \"other.sh\"] }", rows);
    folder.write("other.sh", script);
    folder
}

#[cfg(unix)]
#[test]
fn a_command_may_answer_line_by_line_or_all_at_the_end() {
    let answer = r#"awk -F'"STR":' '{ print "{\"damage\": " 4 * $2 + 12 "}"; fflush() }'"#;
    for script in [answer.to_owned(), format!("{answer} > all; cat all")] {
        assert_eq!(
            shell(&script, 20_000).run("-f other --allow-commands --format json").exits(0).scores(),
            [[20_000, 0, 0]]
        );
    }
}

#[cfg(unix)]
#[test]
fn a_command_that_goes_wrong_is_a_problem_and_leaves_nothing_running() {
    let run = |script| shell(script, 2).run("-f other --allow-commands");
    run("echo 'no such module' >&2; exit 3").refuses("exit status: 3").says("no such module");
    run("cat > /dev/null; echo '{\"damage\": 16}'").refuses("1 answer for 2 readings");
    run("yes '{\"damage\": 16}'").refuses("at least 3 answers");
    run("echo hello; cat > /dev/null").refuses("not a JSON object");
    run("sed 's/.*/{\"error\": \"no idea\"}/'").exits(1).says("no idea");
    let folder = shell("(while :; do echo >> alive; sleep 0.1; done) & wait", 2);
    folder.run("-f other --allow-commands").refuses("no progress for 10 seconds");
    folder.remove("alive");
    std::thread::sleep(std::time::Duration::from_millis(400));
    assert!(!folder.path("alive").exists());
}

#[cfg(unix)]
#[test]
fn without_the_flag_no_program_starts() {
    let folder = shell("touch started", 2);
    folder.run("").exits(0).says("was not run");
    folder.run("-f other").refuses("--allow-commands");
    folder.run("calc -f other STR=1").refuses("--allow-commands");
    assert!(!folder.path("started").exists());
}

#[test]
#[ignore = "needs Node"]
fn the_wrapper_in_the_docs_runs() {
    let docs = std::fs::read_to_string(root().join("docs/versions.md")).unwrap();
    let folder = hits_with_version("{ command = [\"node\", \"site.mjs\"] }", 3);
    folder.write("site.mjs", docs.split("```js\n").nth(1).unwrap().split("```").next().unwrap());
    folder.write(
        "calculator.mjs",
        "export const damage = (strength, crit) => (4 * strength + 12) * (crit ? 2 : 1);",
    );
    folder.run("-f other --allow-commands").exits(0).says("3 values exact");
}
