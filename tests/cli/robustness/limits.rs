//! Going over a limit gives a refusal that names it. The limits on workbooks and programs are tested with those.

use crate::helpers::*;

fn check(formula: &str) -> Run {
    Folder::with(&[("f.formula", formula), ("a.csv", "x,y\n2000000,1\n")]).run("a.csv -f f.formula")
}

#[test]
fn a_formula_over_a_limit_is_refused() {
    let doubling: String = (0..40).map(|n| format!("f{}(v) = f{n}(v) + f{n}(v + 1)\n", n + 1)).collect();
    for (formula, limit) in [
        (format!("y = x # {}", "-".repeat(1 << 20)), "1 MiB"),
        (format!("y = {}x{}", "(".repeat(201), ")".repeat(201)), "200 levels"),
        (format!("y = {}x", "-".repeat(100_000)), "200 levels"),
        (format!("f0(v) = v\n{doubling}y = f40(x)"), "1,000,000 operations"),
        ("y = x + sum(1..2000000)".into(), "1,000,000 operations"),
        ("y = sum(1..x)".into(), "1,000,000 operations"),
        ("y = x + any(1..2000) * any(1..2000)".into(), "1,000,000 combinations of draws"),
        ("y = any(1..x)".into(), "1,000,000 possible values for one draw"),
        (format!("y = any(1..x / 4){}", " * x / 3".repeat(200)), "100,000,000 operations"),
        ("y = x + 1e999999999".into(), "4,096 bits"),
        ("y = x + 9 ^ 9 ^ 9".into(), "4,096 bits"),
        ("y = round(x, 1e9)".into(), "4,096 bits"),
        ("f(g) = g(g); y = f(f) + x".into(), "cannot call itself"),
    ] {
        check(&formula).refuses(limit);
    }
    check("y = x ^ x").exits(1).says("4,096 bits");
}

#[test]
fn long_chains_are_within_the_limits() {
    let steps: String = (0..20_000).map(|n| format!("s{} = s{n} + 1\n", n + 1)).collect();
    let functions: String = (0..5_000).map(|n| format!("f{}(v) = f{n}(v)\n", n + 1)).collect();
    for formula in [
        format!("y = {}x / x{}", "(".repeat(200), ")".repeat(200)),
        format!("y = 1{}", " + x - x".repeat(30_000)),
        format!("s0 = x / x - 20000\n{steps}y = s20000"),
        format!("f0(v) = v / v\n{functions}y = f5000(x)"),
        format!("y = {}1", "if x < 0 then 0 else ".repeat(5_000)),
    ] {
        check(&formula).exits(0).says("1 value exact");
    }
}

#[test]
fn files_over_a_limit_are_refused() {
    let folder = hits(&format!("STR,damage,note\n1,16,{}\n2,20,\n", "n".repeat(3 << 20)));
    assert_eq!(folder.run("--format json").refuses("limit of 1 MiB").scores(), [[1, 0, 0]]);
    folder.write("fixtures/hits/a.csv", format!("STR,damage\n{}", "x,1\n".repeat(150)));
    assert_eq!(
        folder.run("--format json").refuses("50 more problems").json()["problems"].as_array().unwrap().len(),
        100
    );
    for (name, mebibytes) in [("t.csv", 64), ("v.lua", 16)] {
        std::fs::File::create(folder.path(name)).unwrap().set_len((mebibytes << 20) + 1).unwrap();
    }
    folder.run("calc -e 'table t = \"t.csv\" by k; y = 1'").refuses("64 MiB");
    folder.run("-s hits -f v.lua").refuses("16 MiB");
    folder.run("calc -e y=a*b a=1..4000 b=1..4000").refuses("10,000,000 combinations");
    folder.write("validate.toml", "#".repeat(2 << 20));
    folder.run("").refuses("1 MiB");
}

#[test]
fn a_project_stays_inside_its_folder() {
    let folder = hits("STR,damage\n1,16\n");
    let outside = Folder::with(&[("secret.formula", FORMULA), ("a.csv", "STR,damage\n1,16\n")]);
    folder.write(V1, format!("extends {:?}", outside.path("secret.formula")));
    folder.run("").refuses("outside the project");
    folder.write(V1, FORMULA);
    #[cfg(unix)]
    for (target, link) in [("secret.formula", "formulas/hits/v2.formula"), ("a.csv", "fixtures/hits/b.csv")] {
        std::os::unix::fs::symlink(outside.path(target), folder.path(link)).unwrap();
        folder.run("").refuses("outside the project");
        folder.remove(link);
    }
}
