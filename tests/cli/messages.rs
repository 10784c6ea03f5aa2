//! Each file in `tests/messages` holds mistakes, and its snapshot is what the user is told.

use crate::helpers::*;

#[test]
fn mistakes_are_shown_with_their_place_and_cause() {
    insta::glob!("../messages", "*.{formula,toml,csv}", |path| {
        let folder = hits("STR,damage\n10,52\n");
        let target = match path.extension().unwrap().to_str().unwrap() {
            "formula" => V1,
            "toml" => "validate.toml",
            _ => SET,
        };
        folder.write(target, std::fs::read(path).unwrap());
        insta::assert_snapshot!(folder.run("check").exits(2).err);
    });
}
