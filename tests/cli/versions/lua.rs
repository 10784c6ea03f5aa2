//! Versions written in Lua.

use crate::helpers::*;

const AS_54: &str = ", dialect = \"5.4\"";

fn lua(code: &str) -> Run {
    lua_with("", code)
}

fn lua_with(options: &str, code: &str) -> Run {
    let folder = hits_with_version(&format!("{{ lua = [\"other.lua\"]{options} }}"), 2);
    folder.write("other.lua", code);
    folder.run("-f other")
}

#[test]
fn lua_54_has_the_functions_of_51_and_gives_the_same_on_every_run() {
    let code = "function predict(r)
        local keys = ''
        for key in pairs({c = 1, a = 1, b = 1}) do keys = keys .. key end
        for key in next, {f = 1, e = 1, g = 1, d = 1} do keys = keys .. key end
        print(keys, math.type(r.STR), os.time(), math.random(1000000))
        return { damage = math.pow(2, 2) * r.STR + table.getn({1, 2}) * select(2, unpack({1, 6})) }
    end";
    assert_eq!(
        lua_with(AS_54, code).exits(0).says("abcdefg float 1577836800").err,
        lua_with(AS_54, code).err
    );
}

#[test]
fn all_that_lua_prints_is_passed_on() {
    // Lua writes these faster than they are passed on, so some may still be in the pipe when it ends.
    let code = "function predict(r)
        for _ = 1, 20000 do print('seen') end
        return { damage = 4 * r.STR + 12 }
    end";
    assert_eq!(lua(code).exits(0).err.matches("seen\n").count(), 2 * 20000);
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
        for (options, body) in [
            ("", "while true do pcall(function() while true do end end) end"),
            ("", "string.find(('a'):rep(9000), ('.-'):rep(9) .. 'b')"),
            (AS_54, "setmetatable({}, { __gc = function() while true do end end }) collectgarbage()"),
            (AS_54, "table.move({}, 1, 1e15, 2)"),
        ] {
            scope.spawn(move || {
                lua_with(options, &format!("function predict() {body} end"))
                    .refuses("no progress for 10 seconds")
            });
        }
    });
}

/// Expressions, each with what Lua 5.1 gives for it where `n` is 10.
const AS_IN_51: [(&str, &str); 21] = [
    ("debug.enabled and 1 or 2", "2"),
    ("unpack({1, n}, '2', '2')", "10"),
    (r#"({Lv10 = 7})["Lv" .. n] or 0"#, "7"),
    (r#"({Lv10 = 7})["Lv" .. tostring(n)] or 0"#, "7"),
    (r#"tonumber(n .. "01")"#, "1001"),
    ("math.floor(n * 1e9) * math.floor(n * 1e9) / 1e18", "100"),
    ("os.time{year = 2016, month = 1, day = 2} - os.time{year = 2016, month = 1, day = 1}", "86400"),
    (r#"os.date("*t", os.time{year = 2016, month = 14, day = n, hour = 0}).yday"#, "41"),
    (r#"tonumber(string.format("%d", n / 3))"#, "3"),
    ("table.maxn({[n] = 1})", "10"),
    ("table.foreach({n}, function(_, value) return 2 * value end)", "20"),
    ("setfenv(function() return k end, {k = n})()", "10"),
    (
        "(function() local n = n module('Dump', package.seeall) rate = n return require('Dump').rate end)()",
        "10",
    ),
    ("#tostring(n / 3) + #tostring(2 ^ 53) + #(n * 1e14 .. '')", "38"),
    ("(function(...) return arg.n end)(1, 2, n)", "3"),
    ("math.min(n % 0, 1) ~= 1 and 5 or 6", "5"),
    ("#string.rep('a', n / 4) + #string.sub('abcdef', n / 4)", "7"),
    ("#{1, nil, 3, nil, n}", "5"),
    ("(table.unpack or unpack)({n})", "10"),
    (
        "(function() local all = 0 for _, v in pairs({c = 1, a = 2, b = 3}) do all = n * all + v end return all end)()",
        "213",
    ),
    ("n / 3", "3.3333333333333335"),
];

fn predicted(options: &str, expression: &str) -> Run {
    let folder = hits_with_version(&format!("{{ lua = [\"other.lua\"]{options} }}"), 1);
    folder.write(
        "other.lua",
        format!("function predict(r) local n = r.STR return {{ damage = {expression} }} end"),
    );
    folder.run("calc -f other STR=10")
}

#[test]
fn a_dump_gives_the_numbers_of_lua_51() {
    for (expression, value) in AS_IN_51 {
        let run = predicted("", expression);
        assert_eq!((run.out.trim(), run.err.as_str()), (&*format!("damage = {value}"), ""), "{expression}");
    }
}

#[test]
#[ignore = "needs lua5.1"]
fn the_real_lua_51_gives_those_numbers_too() {
    for (expression, value) in AS_IN_51 {
        let code = format!("local n = 10 io.write(('%.17g'):format({expression}))");
        let output =
            std::process::Command::new("lua5.1").env("TZ", "UTC0").args(["-e", &code]).output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), value, "{expression}");
    }
}

/// The examples of LuaBitOp's manual.
#[test]
fn the_bit_library_is_that_of_luajit() {
    let checks = "bit.tobit(0xffffffff + 1) == 0 and bit.tobit(2 ^ 40 + 1234) == 1234 and bit.bnot(0) == -1 and bit.bor(1, 2, 4, 8) == 15 \
        and bit.lshift(1, 40) == 256 and bit.rshift(-256, 8) == 16777215 and bit.arshift(-256, 8) == -1 \
        and bit.tohex(bit.rol(0x12345678, 12)) == '45678123' and bit.tohex(-1, -4) == 'FFFF' and require('bit').band(n, 6) == 2";
    for options in ["", AS_54, ", integers = true"] {
        predicted(options, &format!("{checks} and 1 or 0")).says("damage = 1");
    }
    predicted(AS_54, "bit.band((1 << 60) + 5, 7)").says("damage = 5");
}

#[test]
fn nothing_in_the_code_changes_its_dialect() {
    for unused in ["table.pack(1)", "9007199254740993", "math.log(8, 2)", r#""\x41""#, "utf8.char(65)"] {
        let run = predicted("", &format!("n > 0 and tonumber(n .. '5') or {unused}"));
        assert_eq!((run.out.trim(), run.err.as_str()), ("damage = 105", ""), "{unused}");
    }
}

#[test]
fn an_error_in_code_for_a_later_lua_suggests_54() {
    for (expression, value) in [
        ("n // 3", "3"),
        ("table.unpack({n})", "10"),
        ("math.min(n, math.maxinteger)", "10"),
        ("(function() goto done ::done:: return require('bit').band(n, 6) + bit.bor(n, 1) end)()", "13"),
    ] {
        predicted("", expression).says("other.lua:1").says("set `dialect = \"5.4\"`");
        assert_eq!(predicted(AS_54, expression).says(&format!("damage = {value}")).err, "");
    }
    let run = predicted("", "error('no such skill')").says("no such skill");
    assert!(!format!("{}{}", run.out, run.err).contains("5.4"));
}

#[test]
fn a_table_can_be_cleared_while_lua_54_goes_through_it() {
    let cleared = "(function()
        local all, total = {a = 1, b = 2, [{}] = 4, [{}] = 8, [false] = 16, 32}, 0
        for key, value in pairs(all) do all[key] = nil total = total + value + (next(all) == nil and 100 or 0) end
        return total
    end)()";
    predicted(AS_54, cleared).says("damage = 163");
}

#[test]
fn both_dialects_can_require_an_earlier_file() {
    for options in ["", AS_54] {
        let folder = hits_with_version(&format!("{{ lua = [\"rates.lua\", \"other.lua\"]{options} }}"), 1);
        folder.write("rates.lua", "return { rate = 4 }");
        folder.write(
            "other.lua",
            "function predict(r) return { damage = require('game.rates').rate * r.STR } end",
        );
        folder.run("calc -f other STR=10").says("damage = 40");
    }
}

#[test]
fn the_config_chooses_the_dialect() {
    predicted(", integers = true", "math.type(n) == 'integer' and 1 or 0").says("damage = 1");
    predicted(", dialect = \"5.1\"", "n // 3").refuses("other.lua:1");
    predicted(", dialect = \"5.1\", integers = true", "n").refuses("Lua 5.1 has no integers");
    predicted(AS_54, "table.maxn({n})").says("set `dialect = \"5.1\"`");
    predicted(", dialect = \"5.4\"", "os.time{year = 1970, month = 1, day = 2, hour = 0}")
        .says("damage = 86400");
}

#[test]
fn both_dialects_draw_alike() {
    let draws = "math.random(1000000) + math.random() + math.random(5, 9)";
    assert_eq!(predicted("", draws).exits(0).out, predicted(", dialect = \"5.4\"", draws).out);
}

#[test]
fn the_functions_of_lua_51_give_no_way_out_of_the_sandbox() {
    for (expression, cause) in [
        ("package.loaded.io.open('x')", "attempt to index"),
        ("(function() module('os', package.seeall) return execute('true') end)()", "execute"),
        ("getfenv(print).io.open('x')", "io.open is not available"),
        ("loadstring('return 1')()", "loadstring is not available"),
        ("pcall(loadstring, 'return 1') and 1 or 2", "loadstring is not available"),
        ("require('game.math').pi", "require is not available"),
        ("unpack({}, 0, 2 ^ 31 - 1)", "too many results"),
    ] {
        predicted("", expression).says("no answer").says(cause);
    }
    lua("\x1bLuaQ").refuses("compiled Lua");
}
