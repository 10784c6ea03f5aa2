//! Whether a version that names no dialect needs Lua 5.4.

use std::collections::HashSet;
use std::path::PathBuf;

use super::interpreter::read_code;
use super::lua51::Lua51;
use super::lua54::Lua54;
use super::tokens::{Token, argument_count, tokens};
use crate::base::problem::{Place, Problem};
use crate::base::source::Source;
use crate::system::files::Fence;

const ONLY_IN_54: [&str; 21] = [
    "math.tointeger",
    "math.type",
    "math.ult",
    "math.maxinteger",
    "math.mininteger",
    "table.unpack",
    "table.pack",
    "table.move",
    "string.pack",
    "string.unpack",
    "string.packsize",
    "coroutine.isyieldable",
    "coroutine.close",
    "utf8",
    "rawlen",
    "warn",
    "_ENV",
    "__pairs",
    "__gc",
    "__close",
    "__len",
];

/// Lua 5.1 ignores any argument past this many.
const ARGUMENTS_IN_51: [(&str, usize); 4] =
    [("math.log", 1), ("math.atan", 1), ("string.rep", 2), ("xpcall", 2)];

/// `utf8.char` and `mt.__gc` count as `utf8` and `__gc`.
fn name_in_54(token: &str) -> Option<&'static str> {
    let is_named = |name: &&str| {
        token == *name
            || (*name == "utf8" && token.starts_with("utf8."))
            || (name.starts_with("__") && token.ends_with(name))
    };
    ONLY_IN_54.into_iter().find(is_named)
}

/// The names of Lua 5.4 that the code can do without: it defines them, or asks whether they are there.
fn optional_names(tokens: &[Token]) -> HashSet<&'static str> {
    let mut names = HashSet::new();
    for (index, token) in tokens.iter().enumerate() {
        let text_at =
            |offset: isize| tokens.get(index.wrapping_add_signed(offset)).map_or("", |own| own.text);
        if token.text == "newproxy" {
            names.extend(["__gc", "__len"]);
        }
        let Some(name) = name_in_54(token.text).filter(|name| !name.starts_with("__")) else { continue };
        let is_defined = name != "_ENV" && (text_at(1) == "=" || matches!(text_at(-1), "function" | "local"));
        let is_asked_for = match (text_at(-1), text_at(1)) {
            (_, "(") => false,
            (_, "or") | ("if" | "not", "then") | ("=" | "if", "and") => true,
            // A constant may stand after `or` as a value.
            (before, _) => before == "or" && !name.ends_with("integer"),
        };
        if is_defined || is_asked_for {
            names.insert(name);
        }
    }
    names
}

fn is_past_doubles(numeral: &str) -> bool {
    let whole = match numeral.strip_prefix("0x").or(numeral.strip_prefix("0X")) {
        Some(digits) => u64::from_str_radix(digits, 16).ok(),
        None => numeral.parse::<i64>().ok().map(i64::unsigned_abs),
    };
    whole.is_some_and(|whole| whole > 1 << 53)
}

/// Lua 5.1 reads `"\x41"` as `x41`, without a word.
fn has_newer_escape(text: &str) -> bool {
    let is_newer = |after: &str| {
        after.starts_with('z')
            || after.starts_with("u{")
            || after
                .strip_prefix('x')
                .is_some_and(|digits| digits.starts_with(|c: char| c.is_ascii_hexdigit()))
    };
    text.starts_with(['"', '\'']) && text.replace("\\\\", "").split('\\').skip(1).any(is_newer)
}

/// What the first of these tokens uses that Lua 5.1 lacks.
fn feature_of_54(tokens: &[Token], optional: &HashSet<&str>) -> Option<String> {
    let (text, is_called) = (tokens[0].text, tokens.get(1).is_some_and(|next| next.text == "("));
    match ARGUMENTS_IN_51.into_iter().find(|(name, _)| *name == text) {
        Some((_, most)) if is_called && argument_count(&tokens[1..]) > most => {
            Some(format!("`{text}` with more arguments than Lua 5.1 takes"))
        }
        _ if is_past_doubles(text) => Some(format!("the whole number {text}, which is above 2^53")),
        _ if has_newer_escape(text) => Some("an escape that Lua 5.1 lacks".to_owned()),
        // A variable may well be called `warn`.
        _ if matches!(text, "warn" | "rawlen" | "utf8") && !is_called => None,
        _ => name_in_54(text).filter(|name| !optional.contains(name)).map(|_| format!("`{text}`")),
    }
}

/// The line at which Lua 5.1 fails to compile the code, if Lua 5.4 gets further.
fn newer_syntax(code: &[u8]) -> Option<u64> {
    let line =
        |message: String| message.split(':').nth(1).and_then(|line| line.parse::<u64>().ok()).unwrap_or(1);
    let in_51 = line(Lua51::syntax_error(code)?);
    Lua54::syntax_error(code).is_none_or(|message| line(message) > in_51).then_some(in_51)
}

/// A warning that says why, if it does. A file that cannot be read is left for the run to report.
pub(crate) fn reason_for_54(files: &[PathBuf], fence: &Fence) -> Option<Problem> {
    let warning = |place: Place, what: String| {
        let problem = Problem::new(format!(
            "this uses {what}, so the whole version runs as Lua 5.4, whose numbers may differ from a game's"
        ));
        problem.at(place).help("say which it is in the config: dialect = \"5.4\" or \"5.1\"").warning()
    };
    let mut sources = Vec::new();
    for file in files {
        let (name, code) = (fence.name(file), read_code(file).ok()?);
        if let Some(line) = newer_syntax(&code) {
            return Some(warning(Place::file(name).at(line), "syntax that Lua 5.1 lacks".to_owned()));
        }
        sources.push(Source::new(name, String::from_utf8_lossy(&code)));
    }
    let all: Vec<Vec<Token>> = sources.iter().map(|source| tokens(&source.text)).collect();
    let optional: HashSet<&str> = all.iter().flat_map(|own| optional_names(own)).collect();
    let (source, offset, what) = sources.iter().zip(&all).find_map(|(source, own)| {
        (0..own.len())
            .find_map(|index| Some((source, own[index].offset, feature_of_54(&own[index..], &optional)?)))
    })?;
    // Lua 5.4 refuses some of what 5.1 allows, such as `goto` as a name.
    let compiles = sources.iter().all(|own| Lua54::syntax_error(own.text.as_bytes()).is_none());
    compiles.then(|| warning(source.place(offset), what))
}
