//! Lua and command versions.

use crate::helpers::*;

fn with_version(declaration: &str, rows: usize) -> Folder {
    let folder = hits(&(0..rows).fold("STR,damage\n".to_owned(), |text, n| {
        text + &format!("{},{}\n", n % 99 + 1, 4 * (n % 99) + 16)
    }));
    folder.write("validate.toml", format!("{CONFIG}[suites.hits.versions]\nother = {declaration}\n"));
    folder
}

fn lua(code: &str) -> Run {
    let folder = with_version("{ lua = [\"other.lua\"] }", 2);
    folder.write("other.lua", code);
    folder.run("-f other")
}

#[test]
fn lua_sees_the_old_names_and_nothing_that_varies() {
    let code = "function predict(r)
        local keys = ''
        for key in pairs({c = 1, a = 1, b = 1}) do keys = keys .. key end
        print(keys, math.type(r.STR), os.time(), math.random(1000000))
        return { damage = math.pow(2, 2) * r.STR + table.getn({1, 2}) * select(2, unpack({1, 6})) }
    end";
    assert_eq!(lua(code).exits(0).says("abc float 1577836800").err, lua(code).err);
}

#[test]
fn a_dump_of_a_megabyte_loads() {
    let function = |n| {
        format!(
            "function CommonFun.calc_{n}(x)\n{}  return x\nend\n",
            "  if x > 1e9 then x = math.floor(x * 0.5) end\n".repeat(28)
        )
    };
    let code = format!(
        "CommonFun = {{}}\n{}function predict(r) return {{ damage = CommonFun.calc_799(4 * r.STR + 12) }} end",
        (0..800).map(function).collect::<String>()
    );
    assert!(code.len() > 1 << 20);
    lua(&code).exits(0).says("2 values exact");
}

#[test]
fn lua_mistakes_name_their_line() {
    lua("function predict(r)\n  return { damage = io.open('x') }\nend")
        .exits(1)
        .says("other.lua:2: io.open is not available");
    lua("\nrequire('os')").refuses("other.lua:2: require is not available");
    lua("x = = 1").refuses("other.lua:1");
    lua("x = 1").refuses("does not define the function");
    lua("function predict() local t = {} while true do t[#t + 1] = ('x'):rep(1e7) .. #t end end")
        .refuses("256 MiB");
}

#[test]
fn lua_that_never_ends_is_stopped() {
    std::thread::scope(|scope| {
        for body in [
            "while true do pcall(function() while true do end end) end",
            "string.find(('a'):rep(9000), ('.-'):rep(9) .. 'b')",
            "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()",
            "table.move({}, 1, 1e15, 2)",
        ] {
            scope.spawn(move || lua(&format!("function predict() {body} end")).refuses("limit of 10 s"));
        }
    });
}

#[cfg(unix)]
fn shell(script: &str, rows: usize) -> Folder {
    let folder = with_version("{ command = [\"sh\", \"other.sh\"] }", rows);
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
    folder.run("-f other --allow-commands").refuses("limit of 10 s");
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
    let folder = with_version("{ command = [\"node\", \"site.mjs\"] }", 3);
    folder.write("site.mjs", docs.split("```js\n").nth(1).unwrap().split("```").next().unwrap());
    folder.write(
        "calculator.mjs",
        "export const damage = (strength, crit) => (4 * strength + 12) * (crit ? 2 : 1);",
    );
    folder.run("-f other --allow-commands").exits(0).says("3 values exact");
}
