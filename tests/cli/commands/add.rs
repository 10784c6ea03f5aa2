//! `add`: writing one more reading into a set.

use crate::helpers::*;

#[test]
fn add_keeps_the_style_of_its_set() {
    for (name, before, after) in [
        (
            "a.csv",
            "Damage;STR;crit;bonus\r\n32,8;1;x;2,5",
            "Damage;STR;crit;bonus\r\n32,8;1;x;2,5\r\n40,45;2;x;1,1250\r\n",
        ),
        ("a.csv", "STR,damage\n1,16\n", "STR,damage,crit,bonus\n1,16,,\n2,40.45,yes,1.125\n"),
        (
            "a.jsonl",
            "{\"STR\":1,\"damage\":16}",
            "{\"STR\":1,\"damage\":16}\n{\"STR\": 2, \"crit\": true, \"bonus\": 1.125, \"damage\": 40.45}\n",
        ),
        (
            "a.json",
            "[\n {\"STR\":1,\"damage\":16}\n]",
            "[\n {\"STR\":1,\"damage\":16},\n {\"STR\": 2, \"crit\": true, \"bonus\": 1.125, \"damage\": 40.45}\n]",
        ),
    ] {
        let folder = hits("");
        let set = format!("fixtures/hits/{name}");
        folder.remove(SET);
        folder.write(&set, before);
        folder.run("add -s hits strength=2 crit=yes bonus=1.125% damage=40.45").exits(0).says("exact");
        assert_eq!(folder.read(&set), after);
    }
}

#[test]
fn add_checks_the_reading_and_keeps_a_miss() {
    let folder = hits("");
    folder.write(
        SET,
        "\u{feff}name\tSTR\tdamage\nx\t1\t16\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(),
    );
    folder.run("add -s hits STR=0 damage=1").refuses("below the minimum");
    folder.run("add -s hits damage=1").refuses("STR: a value is needed");
    folder.run("add -s hits STR=1").refuses("a value that the game showed");
    folder.run("add -s hits STR=1 damage=16 name=x").refuses("already used by");
    folder.run("add -s hits STR=1 damage=16").exits(0).says("the same as the one at fixtures/hits/a.csv:2");
    folder.run("add -s hits STR=2 damage=99 'note==odd, é'").exits(0).says("failed").says("a.csv:4");
    let run = folder.run("--format json");
    assert_eq!((run.scores(), &run.readings()[0]["note"]), (vec![[2, 0, 1]], &"=odd, é".into()));
}

#[test]
fn add_stores_what_was_typed() {
    let config = "[suites.s]\nid = ['a', 'b']\ninputs.k = { type = 'int', default = 0 }\noutputs.y = {}";
    let folder = Folder::with(&[
        ("validate.toml", config),
        ("formulas/s/v1.formula", "y = k"),
        ("fixtures/s/a.csv", "a,b,y\np,q,0\n"),
    ]);
    folder.run("add -s s 'a=m / n' b=o k=0 y=0").exits(0);
    assert_eq!(folder.read("fixtures/s/a.csv"), "a,b,y,k\np,q,0,\nm / n,o,0,0\n");
    let mut permissions = folder.path("fixtures/s/a.csv").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(folder.path("fixtures/s/a.csv"), permissions).unwrap();
    folder.run("add -s s a=r b=s y=0").refuses("read-only");
}

#[test]
fn add_keeps_a_last_digit_of_zero() {
    for (name, set, typed, written) in [
        ("a.csv", "STR,damage\n1,16\n", "1.250", "1,1.250"),
        ("a.csv", "STR;damage\n1;0,5\n", "1.125", "1;1,1250"),
        ("a.jsonl", "{\"STR\": 1, \"damage\": 16}\n", "70%", "\"damage\": 0.70}"),
    ] {
        let set_path = format!("fixtures/hits/{name}");
        let folder = Folder::with(&[("validate.toml", CONFIG), (V1, FORMULA), (&set_path, set)]);
        folder.run(&format!("add -s hits STR=1 damage={typed}")).exits(0);
        assert!(folder.read(&set_path).contains(written), "{}", folder.read(&set_path));
    }
}

#[test]
fn add_writes_a_tally() {
    let folder = hits("STR,damage\n10,52\n");
    folder.edit("validate.toml", "id = ", "times = \"n\"\nid = ");
    folder.run("add -s hits STR=11 damage=56 n=4").exits(0);
    folder.run("add -s hits STR=12 damage=60").exits(0);
    assert_eq!(folder.read(SET), "STR,damage,n\n10,52,1\n11,56,4\n12,60,1\n");
}

#[test]
fn concurrent_adds_lose_nothing() {
    let folder = hits("STR,damage\n1,16\n");
    std::thread::scope(|scope| {
        for strength in 2..18 {
            let folder = &folder;
            scope.spawn(move || {
                folder.run(&format!("add -s hits STR={strength} damage={}", 4 * strength + 12)).exits(0)
            });
        }
    });
    assert_eq!(folder.run("--format json").scores(), [[17, 0, 0]]);
}

#[test]
fn with_no_project_add_points_to_init() {
    let folder = Folder::with(&[("h.csv", "STR,damage\n10,52\n")]);
    for options in ["", "-e 'damage = STR'"] {
        let run = folder.run(&format!("add h.csv STR=5 damage=32 {options}"));
        run.refuses("`add` needs a project").says("theorycheck init FILE");
    }
    folder.run("init h.csv --outputs damage").exits(0);
    folder.run("add STR=5 damage=32").exits(0).says("fixtures/h/h.csv:3");
}

#[test]
fn a_column_that_the_config_does_not_list_is_put_down_to_the_config() {
    hits("STR,damage,Notes\n10,52,lag\n")
        .run("add STR=5 damage=32 Notes=hello")
        .refuses("`Notes` is not an input or output in validate.toml")
        .says("list it under [suites.hits.inputs]");
}
