//! `init` and `add`.

use crate::helpers::*;

#[test]
fn a_spreadsheet_becomes_a_passing_project() {
    let sheet =
        "My hits;;;;\nSkill;Max STR;Crit?;Bonus;Damage\nBite;10;x;2,5%;104\nClaw;11;;;56\nBite;12;;5%;60\n";
    let folder = Folder::with(&[("My Hits.csv", sheet)]);
    folder.run("init 'My Hits.csv'").refuses("--outputs Damage");
    folder.run("init 'My Hits.csv' --outputs damage").exits(0);
    folder.edit(
        "formulas/my-hits/v1.formula",
        "Damage = 0",
        "Damage = (4 * Max_STR + 12) * (if Crit then 2 else 1)",
    );
    folder.run("accept").exits(0);
    assert_eq!(folder.run("").exits(0).says("3 values exact").err, "");
    insta::assert_snapshot!(folder.read("validate.toml"));
}

#[test]
fn init_adds_a_suite_and_overwrites_nothing() {
    let folder = hits("STR,damage\n1,16\n");
    folder.write("validate.toml", format!("# mine\n{CONFIG}"));
    folder.write("heals.json", r#"[{"INT": 1, "buffs": [{"kind": "a", "size": 2}], "healing": 22}]"#);
    folder.run("init heals.json --outputs healing -s hits").refuses("already has a suite");
    folder.write("bad.csv", "x,y\n1,2\n3,4\n5,\"1,234\"\n");
    folder.run("init bad.csv --outputs y").refuses("could be");
    assert!(!folder.path("fixtures/bad").exists());
    folder.run("init heals.json --outputs healing").exits(0);
    assert!(folder.read("validate.toml").starts_with(&format!("# mine\n{CONFIG}")));
    assert_eq!(folder.run("--format json").scores(), [[1, 0, 0], [0, 0, 1]]);
}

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
        let (folder, set) = (hits(""), format!("fixtures/hits/{name}"));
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
    folder.run("add -s hits STR=0 damage=1").refuses("below the least");
    folder.run("add -s hits damage=1").refuses("STR: a value is needed");
    folder.run("add -s hits STR=1").refuses("a value that the game showed");
    folder.run("add -s hits STR=1 damage=16 name=x").refuses("already that of");
    folder.run("add -s hits STR=1 damage=16").exits(0).says("duplicate of fixtures/hits/a.csv:2");
    folder.run("add -s hits STR=2 damage=99 'note==odd, é'").exits(0).says("failed").says("a.csv:4");
    let run = folder.run("--format json");
    assert_eq!((run.scores(), &run.readings()[0]["note"]), (vec![[2, 0, 1]], &"=odd, é".into()));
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
