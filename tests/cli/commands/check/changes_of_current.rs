//! Changes when `current` names another version, or several.

use crate::helpers::doubling_project::{DOUBLING_SET, configure, doubling_project, write_formula};
use crate::helpers::*;

#[test]
fn a_switch_of_current_is_compared_with_the_old_one() {
    for (offset, under_regression) in [("0", 0), ("1", 1)] {
        let folder = hits(FOUR_READINGS);
        folder.write("formulas/hits/v2.formula", format!("damage = 4 * STR + 12 + {offset}"));
        folder.run("accept").exits(0);
        folder.edit("validate.toml", "current = \"v1\"", "current = \"v2\"");
        folder.run("").exits(1).says("v2 is now current in place of v1");
        folder.run("--fail-on regression").exits(under_regression);
        folder.run("accept").exits(0);
        folder.run("").exits(0);
    }
}

#[test]
fn a_reading_is_compared_with_the_version_that_was_current_for_it() {
    let folder = doubling_project();
    write_formula(&folder, "v2", "y = 2 * x + (if x < 50 then 1 else 0)");
    let split = |at| {
        format!(
            "current = [\"v1\", \"v2\"]\nversions = {{ v1 = {{ applies = \"x < {at}\" }}, v2 = {{ applies = \"x >= {at}\" }} }}"
        )
    };
    configure(&folder, "", &split(50));
    folder.run("accept").exits(0);
    configure(&folder, "", "current = \"v2\"\nversions = { v1 = { applies = \"x < 50\" } }");
    assert_eq!(changes(&folder.run("--fail-on regression --format json").exits(1)), "regressed 1");
    configure(&folder, "", &split(70));
    assert_eq!(changes(&folder.run("--fail-on regression --format json").exits(0)), "shifted 1");
}

#[test]
fn a_second_current_version_is_compared_with_the_first() {
    for accept in ["accept", "accept -f v1", "check"] {
        let base = doubling_project();
        write_formula(&base, "v2", "y = 3 * x");
        base.run(accept).exits(0);
        let head = base.copy();
        configure(&head, "", "current = [\"v1\", \"v2\"]");
        head.run("--fail-on regression").exits(1);
        check_against(&base, &head, "--fail-on regression").exits(1).says("v2 is now current in place of v1");
        head.run("accept").exits(0);
        check_against(&base, &head, "").exits(0);
    }
}

#[test]
fn a_hidden_input_may_belong_to_either_current_version() {
    let folder = doubling_project();
    write_formula(&folder, "v2", "y = 3 * x");
    configure(
        &folder,
        "",
        "current = [\"v1\", \"v2\"]\nversions.v1.applies = 'x < 70'\nversions.v2.applies = 'x >= 70'",
    );
    let readings = folder.read(DOUBLING_SET);
    for command in ["check", "accept"] {
        folder.write(DOUBLING_SET, &readings);
        folder.run(command).exits(0);
        for (seen, code) in [(134, 0), (216, 0), (170, 1)] {
            folder.write(DOUBLING_SET, format!("{readings}65..75,{seen}\n"));
            folder.run("").exits(code);
        }
    }
}
