//! A seeded property test: no command panics, whatever bytes a project's files hold.

use crate::helpers::property_tests::seeded_cases;
use crate::helpers::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

/// Texts that mean something in a formula, a config, a set or a snapshot.
const AWKWARD_TEXTS: [&str; 32] = [
    "\"",
    "\n",
    "\r",
    ",",
    ";",
    "(",
    ")",
    "[",
    "]",
    "{",
    "}",
    "=",
    "..",
    "?",
    "-",
    "e9",
    "é",
    "\u{feff}",
    "\0",
    "%",
    "|>",
    " for x in ",
    "any(",
    " | ",
    " -> ",
    "^",
    "if ",
    "\\u{",
    "99999999999999999999",
    ".",
    "[]",
    "fold(",
];

const FORMULA_WITH_DRAWS: &str = "param k = 1 in 0..3
f(a, b) = a + b * k
base = match skill { \"Scratch\" => fold(0, f, 1..3); _ => any([1, 2]) }
damage = sum(x ^ 2 for x in [base, STR] if x in 1..9) |> round(1) |> max(base(STR = 2))";

/// A sheet cannot have draws, so its export needs a formula of its own.
const FORMULA_FOR_A_SHEET: &str = "f(a, b) = a + b * 2
base = match skill { \"Scratch\" => fold(0, f, 1..3); _ => 2 }
damage = sum(x ^ 2 for x in [base, STR] if x > 1) / 7 |> round(1) |> max(base(STR = 2))";

/// The project, as the name and the text of each file.
const FILES: [(&str, &str); 7] = [
    ("validate.toml", CONFIG),
    (V1, FORMULA_WITH_DRAWS),
    ("sheet.formula", FORMULA_FOR_A_SHEET),
    (SET, "name,STR,skill,damage,note\na,1,Scratch,>=16,\"x\ny\"\nb,2..4,?,20.5,\n"),
    ("fixtures/hits/b.csv", "STR,crit,damage\n1,yes,16\n22,no,200\n333,no,5\n"),
    ("fixtures/hits/c.json", "[{\"STR\": 1, \"x\": [{\"y\": \"\\u00e9\"}], \"damage\": 16}]"),
    (
        SNAPSHOT,
        "---\ndescription: x\n---\nformat: 1\ncurrent: true\n\"a\" | STR=1; skill=\"Scratch\" | damage >=16 -> 16 exact\nend\n",
    ),
];

const COMMANDS: &[&str] = &[
    "check --all",
    "check --format json",
    "check --format html",
    "check --format markdown",
    "check --format csv",
    "check --base . --format github",
    "check --format junit --where damage>9",
    "accept",
    // It needs a terminal, which these tests can make only on Unix.
    #[cfg(unix)]
    "review",
    "compare -f v1 -e damage=STR -s hits",
    "explain a",
    "calc STR=1..3",
    "solve STR=1..9 --where damage>9 --possible",
    "fit --rounding --order --budget 20",
    "discover --budget 1",
    "diagnose",
    "inspect fixtures/hits/a.csv",
    "suggest",
    "export --to js",
    "export --to lua",
    "export --to python",
    "export -s hits -f sheet.formula --to xlsx -o sheet.xlsx",
    "add -s hits fixtures/hits/a.csv STR=2 damage=20",
    "init fixtures/hits/b.csv --outputs damage -s other",
    "completions bash",
];

/// Every error about the command line itself ends with this.
const BAD_ARGUMENTS: &str = "For more information, try '--help'";

fn run_command(folder: &Folder, command: &str) -> Run {
    #[cfg(unix)]
    if command == "review" {
        // This accepts all three sets. It quits at any further question, so that the test cannot hang.
        return folder.run_in_terminal(command, "accept\naccept\naccept\nquit\n");
    }
    folder.run(command)
}

/// One change to a file: some bytes are cut out, and others are put in their place.
#[derive(Clone, Debug)]
struct Damage {
    /// Any number. It wraps around at the end of the file.
    position: usize,
    cut_length: usize,
    replacement: Vec<u8>,
}

fn damage() -> impl Strategy<Value = Damage> {
    let syntax = select(&AWKWARD_TEXTS[..]).prop_map(|text| text.as_bytes().to_vec());
    let noise = vec(any::<u8>(), 0..6);
    (any::<usize>(), 0..5_usize, prop_oneof![4 => syntax, 1 => noise])
        .prop_map(|(position, cut_length, replacement)| Damage { position, cut_length, replacement })
}

fn damaged(text: &str, damages: Vec<Damage>) -> Vec<u8> {
    let mut bytes = text.as_bytes().to_vec();
    for damage in damages {
        let start = damage.position % (bytes.len() + 1);
        let end = bytes.len().min(start + damage.cut_length);
        bytes.splice(start..end, damage.replacement);
    }
    bytes
}

/// A command that was refused whatever the files held would pass the test below without reading them.
#[test]
fn every_command_does_its_work_on_the_undamaged_files() {
    for command in COMMANDS {
        let run = run_command(&Folder::with(&FILES), command);
        // The formula misses most of the readings, so `check` fails.
        let expected_code = if command.starts_with("check") { 1 } else { 0 };
        assert_eq!(run.code, expected_code, "{command}: {run:?}");
    }
    Folder::with(&FILES).run("export --to nothing").refuses(BAD_ARGUMENTS);
}

#[test]
fn no_command_is_left_out() {
    for name in command_names() {
        let is_run = COMMANDS.iter().any(|command| command.split(' ').next() == Some(&name));
        assert!(is_run || (name == "review" && !cfg!(unix)), "add `{name}` to COMMANDS");
    }
}

proptest! {
    #![proptest_config(seeded_cases(1500))]

    #[test]
    fn no_bytes_cause_a_panic(
        (name, text) in select(&FILES[..]),
        command in select(COMMANDS),
        damages in vec(damage(), 1..4),
    ) {
        let folder = Folder::with(&FILES);
        folder.write(name, damaged(text, damages));
        let run = run_command(&folder, command);
        let ends_well = matches!(run.code, 0 | 1) || (run.code == 2 && run.err.contains("error"));
        prop_assert!(ends_well && !run.err.contains(BAD_ARGUMENTS), "{run:?}");
    }
}
