//! Projects as each release stored them. Their files are never updated.

use crate::gate::changes;
use crate::helpers::*;

#[test]
fn a_project_of_format_1_passes_unchanged() {
    let stored = root().join("tests/released/format-1");
    let folder = Folder::copy_of(&stored);
    for options in [String::new(), format!("--base '{}'", stored.display())] {
        let run = folder.run(&format!("--format json {options}")).exits(0);
        assert_eq!((changes(&run), run.err.as_str()), (String::new(), ""));
        assert_eq!(run.scores(), [[7, 2, 1], [1, 0, 0]]);
    }
    folder.run("accept").exits(0).says("wrote snapshots/hits/new.csv@after.snap");
    assert!(folder.read("snapshots/hits/new.csv@after.snap").contains("format: 2"));
    assert_eq!(changes(&folder.run("--format json").exits(0)), "");
}
